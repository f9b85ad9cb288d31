#include "anim/scope.h"

#include "base/limits.h"

#include <string.h>

struct fxb_scope *fxb_scope_create(struct fxb_load *load)
{
    struct fxb_scope *scope = FXB_NEW(load->arena, struct fxb_scope, 1);
    *scope = (struct fxb_scope){
        .load = load, .arena = load->arena, .names = FXB_NEW(load->arena, struct fxb_names, 1)};
    return scope;
}

const struct fxb_scope *fxb_scope_on_clock(const struct fxb_scope *scope,
                                           const struct fxb_clock *clock)
{
    struct fxb_scope *copy = FXB_NEW(scope->arena, struct fxb_scope, 1);
    *copy = *scope;
    copy->clock = clock;
    return copy;
}

const struct fxb_scope *fxb_inner_scope(const struct fxb_scope *outer)
{
    struct fxb_scope *scope = FXB_NEW(outer->arena, struct fxb_scope, 1);
    *scope = *outer;
    scope->names = FXB_NEW(outer->arena, struct fxb_names, 1);
    scope->names->outer = outer->names;
    return scope;
}

void fxb_scope_define(const struct fxb_scope *scope, const char *name, const struct fxb_json *json,
                      struct fxb_value *value)
{
    struct fxb_var *var = FXB_NEW(scope->arena, struct fxb_var, 1);
    *var = (struct fxb_var){.name = name, .json = json, .home = scope, .value = value};
    *FXB_APPEND(scope->arena, scope->names->vars, scope->names->count) = var;
    fxb_map_put(&scope->names->map, scope->arena, name, var);
}

struct fxb_var *fxb_scope_find(const struct fxb_scope *scope, const char *name)
{
    struct fxb_var *var = NULL;
    for (const struct fxb_names *names = scope->names; names && !var; names = names->outer)
        var = fxb_map_get(&names->map, name);
    return var;
}

void fxb_scope_offer(const struct fxb_scope *scope, struct fxb_suggestion *suggestion)
{
    for (const struct fxb_names *names = scope->names; names; names = names->outer)
        for (int i = 0; i < names->count; i++)
            fxb_suggestion_offer(suggestion, names->vars[i]->name);
}

bool fxb_scope_reference(const struct fxb_scope *scope, const struct fxb_json *json,
                         struct fxb_var **out, struct fxb_error *err)
{
    *out = NULL;
    if (!fxb_load_has_room(scope->load, err))
        return false;
    if (json->type != FXB_JSON_STRING || json->string[0] != '$' || json->string[1] == '$')
        return true;
    *out = fxb_scope_find(scope, json->string + 1);
    if (*out) {
        (*out)->is_used = true;
        return true;
    }
    struct fxb_suggestion suggestion = {.typed = json->string + 1};
    fxb_scope_offer(scope, &suggestion);
    fxb_json_error(err, json, false, "there is no var \"%s\" (a plain $ is written $$)",
                   suggestion.typed);
    if (!suggestion.best[0] && strpbrk(suggestion.typed, "+-*/^<>?("))
        return fxb_hint(err, "an expression names a var without the $");
    return fxb_suggestion_hint(&suggestion, err);
}

static const struct fxb_json *with_plain_dollars(struct fxb_arena *arena,
                                                 const struct fxb_json *json)
{
    if (json->type != FXB_JSON_STRING || !strstr(json->string, "$$"))
        return json;
    char *to = FXB_NEW(arena, char, strlen(json->string) + 1);
    const struct fxb_json *plain = fxb_json_new_string(arena, to, json);
    for (const char *from = json->string; *from; from++) {
        from += from[0] == '$' && from[1] == '$';
        *to++ = *from;
    }
    return plain;
}

bool fxb_scope_follow(const struct fxb_scope *scope, const struct fxb_json **json,
                      struct fxb_error *err)
{
    struct fxb_var *var;
    if (!fxb_scope_reference(scope, *json, &var, err))
        return false;
    if (!var)
        return true;
    if (!var->json)
        return fxb_json_reject(err, *json, "\"%s\" is a number, which does not fit here",
                               var->name);
    if (!fxb_var_enter(var, err))
        return false;
    *json = var->json;
    const bool ok = fxb_scope_follow(scope, json, err);
    fxb_var_leave(var);
    return ok;
}

bool fxb_scope_resolve(const struct fxb_scope *scope, const struct fxb_json **json,
                       struct fxb_error *err)
{
    if (!fxb_scope_follow(scope, json, err))
        return false;
    *json = with_plain_dollars(scope->arena, *json);
    return true;
}

bool fxb_scope_resolve_value(const struct fxb_scope **scope, const struct fxb_json **json,
                             struct fxb_error *err)
{
    struct fxb_var *var;
    if (!fxb_scope_reference(*scope, *json, &var, err) || !fxb_scope_resolve(*scope, json, err))
        return false;
    *scope = var ? var->home : *scope;
    return true;
}

bool fxb_var_enter(struct fxb_var *var, struct fxb_error *err)
{
    if (var->is_being_read)
        return fxb_json_reject(err, var->json, "the var \"%s\" depends on itself", var->name);
    if (var->home->names->depth + var->height >= FXB_MAX_NESTING)
        return fxb_json_reject(
            err, var->json, "vars depend on each other past the limit of %d deep", FXB_MAX_NESTING);
    var->is_being_read = true;
    var->home->names->depth++;
    return true;
}

void fxb_var_leave(struct fxb_var *var)
{
    var->is_being_read = false;
    var->home->names->depth--;
}

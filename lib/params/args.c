/* A layer's parameters, read by their classes. */
#include "params/derived.h"

#include "shader/scan.h"

#include <string.h>

void fxb_dependencies_add(struct fxb_arena *arena, struct fxb_dependencies *dependencies,
                          struct fxb_value *value)
{
    if (!value->is_constant)
        *FXB_APPEND(arena, dependencies->animated, dependencies->animated_count) = value;
}

void fxb_arg_watch(const struct fxb_arg_reading *reading, struct fxb_value *value)
{
    fxb_dependencies_add(reading->scope->arena, reading->owner->dependencies, value);
}

bool fxb_arg_read_value(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                        struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err)
{
    if (!fxb_value_parse(reading->scope, json, shape, out, err))
        return false;
    fxb_arg_watch(reading, *out);
    return true;
}

struct fxb_link *fxb_arg_link(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                              bool is_placed, struct fxb_error *err)
{
    const struct fxb_arg_owner *owner = reading->owner;
    struct fxb_arena *arena = reading->scope->arena;
    struct fxb_link *link = FXB_NEW(arena, struct fxb_link, 1);
    if (!owner->parse_link(owner->context, json, is_placed, link, err))
        return NULL;
    link->index = owner->dependencies->link_count;
    *FXB_APPEND(arena, owner->dependencies->links, owner->dependencies->link_count) = link;
    return link;
}

const struct fxb_arg *fxb_arg_named(const struct fxb_args *args, const char *name)
{
    const struct fxb_arg *arg = args->args;
    while (strcmp(arg->param->name, name) != 0)
        arg++;
    return arg;
}

bool fxb_arg_check_constant(const struct fxb_arg *arg, struct fxb_error *err)
{
    return arg->value->is_constant ||
           fxb_json_reject(err, arg->json, "\"%s\" cannot change with time", arg->param->name);
}

/* Follows the names in the expressions, and in the derived values that those name. */
static const struct fxb_arg *animated_cause(const struct fxb_args *args,
                                            const struct fxb_json *json, int uniforms)
{
    const struct fxb_arg *cause = NULL;
    for (int i = 0; !cause && i < json->count; i++)
        cause = animated_cause(args, json->items[i], uniforms);
    for (const struct fxb_token *token = json->string ? fxb_scan(args->scope->arena, json->string)
                                                      : NULL;
         !cause && token && token->kind != FXB_TOKEN_END; token++) {
        for (int i = 0; i < args->arg_count; i++)
            if (fxb_token_is(token, args->args[i].param->name) && !args->args[i].value->is_constant)
                return &args->args[i];
        for (int i = 0; i < uniforms && args->uniforms[i].value; i++)
            if (fxb_token_is(token, args->uniforms[i].derived->name) &&
                !args->uniforms[i].value->is_constant)
                return animated_cause(args, args->uniforms[i].derived->of, i);
    }
    return cause;
}

bool fxb_reject_animated(const struct fxb_args *args, const struct fxb_json *json,
                         struct fxb_error *err)
{
    const struct fxb_arg *cause = animated_cause(args, json, args->uniform_count);
    return cause ? fxb_arg_check_constant(cause, err)
                 : fxb_json_reject(err, json, "this cannot change with time");
}

bool fxb_args_constant(const struct fxb_args *args, const struct fxb_scope *scope,
                       const struct fxb_json *json, struct fxb_shape shape, double *out,
                       struct fxb_error *err)
{
    struct fxb_value *value;
    if (!fxb_value_parse(scope, json, shape, &value, err))
        return false;
    *out = value->last[0];
    return value->is_constant || fxb_reject_animated(args, json, err);
}

struct fxb_shape fxb_param_shape(const struct fxb_param *param)
{
    return param->type->shape ? param->type->shape(param) : FXB_SCALAR;
}

static bool parse_arg(const struct fxb_arg_reading *reading, const struct fxb_json *given,
                      struct fxb_arg *arg, struct fxb_error *err)
{
    const struct fxb_param *param = arg->param;
    const struct fxb_json *json = fxb_json_get(given, param->name);
    struct fxb_arg_reading within = *reading;
    const bool reads_vars = param->type->shape;
    /* A var that is null leaves the parameter as if it were not written. */
    const struct fxb_json *resolved = json;
    const struct fxb_scope *home = reading->written;
    if (json && !fxb_scope_resolve_value(&home, &resolved, err) && !reads_vars)
        return false;
    arg->is_default = !json || resolved->type == FXB_JSON_NULL;
    if (arg->is_default && param->required) {
        fxb_json_error(err, given ? given : reading->owner->json, false,
                       "\"%s\" needs the parameter \"%s\"", reading->owner->effect_name,
                       param->name);
        return fxb_hint(err, "%s", param->help ? param->help : "");
    }
    if (arg->is_default) {
        json = param->def;
    } else {
        within.scope = reads_vars || param->type->is_read_in_place ? reading->written : home;
        json = reads_vars ? json : resolved;
    }
    arg->json = json;
    arg->is_set = json != NULL;
    if (json && !param->type->parse(&within, json, arg, err))
        return false;
    if (!arg->value) {
        const double numbers[FXB_VALUE_MAX] = {arg->is_set};
        arg->value =
            fxb_value_constant(reading->scope->arena, numbers, fxb_param_shape(param).size);
    }
    return true;
}

static bool complete(const struct fxb_arg_reading *reading, struct fxb_arg *arg,
                     struct fxb_error *err)
{
    return !arg->param->type->complete || arg->param->type->complete(reading, arg, err);
}

static bool check_names(const struct fxb_arg_reading *reading,
                        const struct fxb_signature *signature, const struct fxb_json *given,
                        struct fxb_error *err)
{
    if (given && !fxb_json_expect(given, FXB_JSON_OBJECT, err))
        return false;
    for (int i = 0; given && i < given->count; i++) {
        const struct fxb_json *item = given->items[i];
        if (fxb_param_find(signature, item->key))
            continue;
        struct fxb_suggestion suggestion = {.typed = item->key};
        for (int j = 0; j < signature->param_count; j++)
            fxb_suggestion_offer(&suggestion, signature->params[j].name);
        fxb_json_error(err, item, true, "\"%s\" has no such parameter",
                       reading->owner->effect_name);
        if (fxb_field_find(reading->owner->keys, item->key))
            return fxb_hint(err, "it is a key of the layer, outside \"params\"");
        return fxb_suggestion_hint(&suggestion, err);
    }
    return true;
}

/* Other particle editors take an array for a curve or for a random range. */
static bool hint_at_curve_or_range(struct fxb_arena *arena, const struct fxb_signature *signature,
                                   const struct fxb_arg *arg, struct fxb_error *err)
{
    if (!arg->json || arg->json->type != FXB_JSON_ARRAY || !arg->param->type->shape ||
        fxb_param_shape(arg->param).size != 1)
        return false;
    const char *curve = fxb_format(arena, "%s_over_life", arg->param->name);
    const char *range = fxb_format(arena, "%s_variation", arg->param->name);
    if (!fxb_param_find(signature, range))
        return false;
    if (!fxb_param_find(signature, curve))
        return fxb_hint(err, "for a random range, set \"%s\"", range);
    return fxb_hint(err, "for a curve, set \"%s\"; for a random range, \"%s\"", curve, range);
}

bool fxb_args_parse(const struct fxb_arg_reading *reading, const struct fxb_signature *signature,
                    const struct fxb_json *given, bool is_record, struct fxb_args *args,
                    struct fxb_error *err)
{
    struct fxb_arena *arena = reading->scope->arena;
    if (!check_names(reading, signature, given, err))
        return false;
    const struct fxb_scope *scope = fxb_inner_scope(reading->scope);
    struct fxb_arg_reading within = *reading;
    within.scope = within.manifest = scope;
    *args = (struct fxb_args){
        .args = FXB_NEW(arena, struct fxb_arg, signature->param_count),
        .arg_count = signature->param_count,
        .uniforms = FXB_NEW(arena, struct fxb_uniform, signature->derived_count),
        .uniform_count = signature->derived_count,
        .scope = scope,
    };
    const struct fxb_dependencies *dependencies = reading->owner->dependencies;
    struct fxb_arg *leader = NULL;
    for (int i = 0; i < args->arg_count; i++) {
        struct fxb_arg *arg = &args->args[i];
        const struct fxb_param *param = arg->param = &signature->params[i];
        arg->args = args;
        arg->stem = fxb_format(arena, "%c_%s", is_record ? 'r' : 'p', param->name);
        arg->uniform = param->uniform ? param->uniform : arg->stem;
        const int animated_count = dependencies->animated_count;
        arg->first_link = dependencies->link_count;
        if (!parse_arg(&within, given, arg, err))
            return hint_at_curve_or_range(arena, signature, arg, err);
        arg->end_link = dependencies->link_count;
        arg->is_animated = dependencies->animated_count > animated_count;
        /* An imported shader's parameters may not hide the names that its importer relies on. */
        if (!reading->owner->is_imported ||
            !(fxb_name_is_reserved(param->name) || fxb_scope_find(scope, param->name)))
            fxb_scope_define(scope, param->name, NULL, arg->value);
        /* One that has companions is completed after the last of them. */
        leader = param->companions ? arg : leader;
        if ((!param->companions && !complete(&within, arg, err)) ||
            (leader && arg == leader + leader->param->companions &&
             !complete(&within, leader, err)))
            return false;
    }
    for (int i = 0; i < args->uniform_count; i++) {
        struct fxb_uniform *uniform = &args->uniforms[i];
        const struct fxb_derived *derived = uniform->derived = &signature->derived[i];
        uniform->name = derived->uniform
                            ? derived->uniform
                            : fxb_format(arena, "%c_%s", is_record ? 'r' : 'd', derived->name);
        if (derived->layer && !fxb_param_is_state(signature, derived->layer->string))
            return fxb_json_reject(err, derived->layer, "expected a parameter of type state");
        if (!fxb_derived_parse(&within, args, uniform, err))
            return false;
        fxb_scope_define(scope, derived->name, NULL, uniform->value);
    }
    return true;
}

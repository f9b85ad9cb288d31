/* A uniform that is too much for one parameter: a struct gives one for each member, and a long
 * array one for each element. The renderer sets each by its name in GLSL, as `lights[1].color`. */
#include "import/glsl_adapter/adapter.h"

#include "base/limits.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_PATH = 250 }; /* of a uniform that the renderer can set */

struct members {
    struct fxb_declaration *items;
    int count;
};

struct exposure {
    struct fxb_glsl_adapter *adapter;
    struct fxb_adapter_numbers *initial; /* what is left of the uniform's initialiser; or NULL */
    bool is_read;
    int steps;
};

static void read_members(struct fxb_arena *arena, struct fxb_token *open, struct members *members)
{
    const struct fxb_token *close = fxb_token_close(open);
    for (struct fxb_token *token = fxb_token_next(open); token < close;)
        token = token->in_directive
                    ? fxb_token_next(token)
                    : fxb_declarations_read(arena, token, &members->items, &members->count);
}

/* A struct has the members of all the branches of an #if. Those that are left out go unread. */
void fxb_adapter_index_structs(struct fxb_glsl_adapter *adapter)
{
    struct fxb_arena *arena = adapter->load->arena;
    for (struct fxb_token *token = adapter->tokens; (token = fxb_token_find(token, "struct"));
         token++) {
        if (token->depth || token->in_directive || !fxb_token_is(fxb_token_next(token + 1), "{"))
            continue;
        struct members *members = fxb_map_get(&adapter->structs, token[1].text);
        if (!members)
            fxb_map_put(&adapter->structs, arena, token[1].text,
                        members = FXB_NEW(arena, struct members, 1));
        read_members(arena, fxb_token_next(token + 1), members);
    }
}

static struct members members_of(const struct fxb_glsl_adapter *adapter, struct fxb_token *type)
{
    const struct members *named = fxb_map_get(&adapter->structs, type->text);
    struct members members = named ? *named : (struct members){0};
    if (fxb_token_is(type, "struct"))
        read_members(adapter->load->arena, fxb_token_until(type, "{"), &members);
    return members;
}

/* `light.color` gives way to a uniform called `light_color`. NULL if the path has its parameter. */
static const char *free_name(const struct fxb_glsl_adapter *adapter, const char *name,
                             const char *path)
{
    for (;; name = fxb_format(adapter->load->arena, "%s_", name)) {
        const struct fxb_param *param = fxb_param_find(&adapter->effect->signature, name);
        if (param && param->uniform && strcmp(param->uniform, path) == 0)
            return NULL;
        const bool is_own = strncmp(path, name, strlen(name)) == 0;
        if (!param && (is_own || !fxb_adapter_uniform(adapter, name)))
            return name;
    }
}

static void add_leaf(const struct exposure *exposure, const struct fxb_declaration *variable,
                     const char *name, const char *path)
{
    const struct fxb_glsl_adapter *adapter = exposure->adapter;
    name = free_name(adapter, name, path);
    if (!name || (fxb_type_is_sampler(variable->type) && !exposure->is_read))
        return;
    struct fxb_param *param = fxb_adapter_add_variable(adapter, variable, name, exposure->initial);
    param->uniform = path;
    param->is_read = exposure->is_read;
}

static bool expose(struct exposure *exposure, struct fxb_declaration variable, const char *name,
                   const char *path)
{
    struct fxb_glsl_adapter *adapter = exposure->adapter;
    struct fxb_arena *arena = adapter->load->arena;
    if (++exposure->steps > 4 * FXB_MAX_UNIFORMS || strlen(path) > LONGEST_PATH ||
        adapter->effect->signature.param_count >= FXB_MAX_UNIFORMS)
        return false;
    variable.type = fxb_adapter_plain_type(adapter, variable.type);
    if (fxb_adapter_is_one_param(adapter, &variable)) {
        add_leaf(exposure, &variable, name, path);
        return true;
    }
    if (variable.bracket) {
        const int64_t length = fxb_adapter_array_length(adapter, variable.bracket, false);
        bool ok = length > 0;
        variable.bracket = NULL;
        for (int64_t i = 0; ok && i < length; i++) {
            const bool keeps_name = !i && fxb_type_is_sampler(variable.type);
            ok = expose(exposure, variable,
                        keeps_name ? name : fxb_format(arena, "%s_%" PRId64, name, i),
                        fxb_format(arena, "%s[%" PRId64 "]", path, i));
        }
        return ok;
    }
    const struct members members = members_of(adapter, variable.type);
    bool ok = members.count > 0;
    for (int i = 0; ok && i < members.count; i++) {
        const struct fxb_token *member = members.items[i].name;
        ok = expose(exposure, members.items[i], fxb_format(arena, "%s_%s", name, member->text),
                    fxb_format(arena, "%s.%s", path, fxb_tokens_text(arena, member, member + 1)));
    }
    return ok;
}

bool fxb_adapter_expose_parts(struct fxb_glsl_adapter *adapter,
                              const struct fxb_declaration *uniform,
                              struct fxb_adapter_numbers *initial)
{
    const struct fxb_token *name = uniform->name;
    struct exposure exposure = {adapter, initial, .is_read = fxb_adapter_uses(adapter, name->text)};
    return expose(&exposure, *uniform, name->text,
                  fxb_tokens_text(adapter->load->arena, name, name + 1));
}

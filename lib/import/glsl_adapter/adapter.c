#include "import/glsl_adapter/adapter.h"

#include <string.h>

const uint8_t fxb_opaque_black[] = {0, 0, 0, 255}, fxb_opaque_white[] = {255, 255, 255, 255};

static int *mentions_of(struct fxb_glsl_adapter *adapter, const char *word)
{
    int *count = fxb_map_get(&adapter->mentions, word);
    if (!count) {
        count = FXB_NEW(adapter->load->arena, int, 1);
        fxb_map_put(&adapter->mentions, adapter->load->arena, word, count);
    }
    return count;
}

static bool is_defined_here(const struct fxb_token *token)
{
    return fxb_token_is(token - 1, "define") && token[-2].kind == FXB_TOKEN_DIRECTIVE;
}

static void index_words(struct fxb_glsl_adapter *adapter)
{
    struct fxb_arena *arena = adapter->load->arena;
    for (struct fxb_token *token = adapter->tokens; token->kind != FXB_TOKEN_END; token++) {
        if (token->kind != FXB_TOKEN_WORD)
            continue;
        ++*mentions_of(adapter, token->text);
        if (!is_defined_here(token))
            continue;
        if (fxb_map_get(&adapter->macros, token->text))
            fxb_map_put(&adapter->redefined, arena, token->text, token);
        fxb_map_put(&adapter->macros, arena, token->text, token);
        if (token[1].kind == FXB_TOKEN_NUMBER && fxb_directive_end(token) == token + 2)
            fxb_map_put(&adapter->constants, arena, token->text, token + 1);
    }
}

/* Returns how many declare uniforms. */
static int index_globals(struct fxb_glsl_adapter *adapter)
{
    struct fxb_arena *arena = adapter->load->arena;
    struct fxb_token *token = adapter->tokens;
    while (token->kind != FXB_TOKEN_END)
        token =
            token->depth || token->in_directive
                ? fxb_token_next(token)
                : fxb_declarations_read(arena, token, &adapter->globals, &adapter->global_count);
    int uniform_count = 0;
    for (int i = 0; i < adapter->global_count; i++) {
        struct fxb_declaration *global = &adapter->globals[i];
        if (global->storage == FXB_STORAGE_UNIFORM) {
            uniform_count++;
            --*mentions_of(adapter, global->name->text);
            if (!fxb_adapter_uniform(adapter, global->name->text))
                fxb_map_put(&adapter->uniforms, arena, global->name->text, global);
        }
        if (global->storage == FXB_STORAGE_CONST && global->equals &&
            global->end == global->equals + 2 && global->equals[1].kind == FXB_TOKEN_NUMBER)
            fxb_map_put(&adapter->constants, arena, global->name->text, global->equals + 1);
    }
    return uniform_count;
}

bool fxb_adapter_open(struct fxb_glsl_adapter *adapter, const char *preamble,
                      const struct fxb_source *const *sources, struct fxb_error *err)
{
    struct fxb_buffer glsl = {0};
    fxb_glsl_mark(adapter->load->arena, &adapter->effect->files, NULL, 1, &glsl);
    fxb_buffer_text(&glsl, preamble);
    bool ok = true;
    for (; ok && *sources; sources++) {
        fxb_buffer_text(&glsl, "\n");
        ok = fxb_glsl_append(adapter->load, &adapter->effect->files, *sources, &glsl, err);
    }
    const char *text = fxb_buffer_finish(&glsl, adapter->load->arena);
    if (!ok)
        return false;
    adapter->tokens = fxb_scan(adapter->load->arena, text);
    if (adapter->translate) {
        if (!adapter->translate(adapter, adapter->tokens, err))
            return false;
        fxb_tokens_print(adapter->tokens, &glsl);
        adapter->tokens =
            fxb_scan(adapter->load->arena, fxb_buffer_finish(&glsl, adapter->load->arena));
    }
    index_words(adapter);
    if (index_globals(adapter) > FXB_MAX_UNIFORMS)
        return fxb_reject(err, adapter->effect->files.paths[0],
                          "there are more uniforms than the limit of %d", FXB_MAX_UNIFORMS);
    fxb_adapter_index_initialisers(adapter);
    fxb_adapter_index_structs(adapter);
    fxb_adapter_rename(adapter);
    adapter->effect->result = FXB_ENCODING_STRAIGHT;
    adapter->effect->repair = fxb_adapter_repair;
    return true;
}

bool fxb_adapter_uses(const struct fxb_glsl_adapter *adapter, const char *word)
{
    const int *count = fxb_map_get(&adapter->mentions, word);
    return count && *count;
}

const struct fxb_declaration *fxb_adapter_uniform(const struct fxb_glsl_adapter *adapter,
                                                  const char *name)
{
    return fxb_map_get(&adapter->uniforms, name);
}

struct fxb_token *fxb_adapter_plain_type(const struct fxb_glsl_adapter *adapter,
                                         struct fxb_token *type)
{
    struct fxb_token *macro = fxb_map_get(&adapter->macros, type->text);
    return macro && !macro[1].starts_line && macro[2].starts_line ? macro + 1 : type;
}

void fxb_adapter_supply(struct fxb_glsl_adapter *adapter, const char *name, const char *value)
{
    fxb_map_put(&adapter->supplied, adapter->load->arena, name, (void *)value);
}

void fxb_adapter_supply_mouse(struct fxb_glsl_adapter *adapter, const char *name)
{
    const struct fxb_declaration *uniform = fxb_adapter_uniform(adapter, name);
    const int size = uniform ? fxb_type_components(uniform->type) : 0;
    if (size < 2 || size > 4)
        return;
    fxb_adapter_supply(adapter, name,
                       fxb_format(adapter->load->arena, "p_%s * (fx_resolution / fx_size).%.*s",
                                  name, size, "xyxy"));
    if (!fxb_adapter_uses(adapter, name) || fxb_param_find(&adapter->effect->signature, name))
        return;
    struct fxb_param *param =
        fxb_adapter_add_param(adapter, name, &fxb_vector_class, "The mouse, from the bottom left.");
    param->unit = "px";
    param->size = size;
    param->def = fxb_adapter_json(adapter, "[%.*s]", 2 * size - 1, "0,0,0,0");
}

/* Hosts differ on these names, so each stays the user's to set. */
void fxb_adapter_offer_clock(struct fxb_glsl_adapter *adapter,
                             const struct fxb_declaration *uniform, const char *names)
{
    const char *name = uniform->name->text;
    if (fxb_token_among(uniform->name, names) && fxb_token_is(uniform->type, "float") &&
        !uniform->bracket && !uniform->equals && fxb_adapter_uses(adapter, name) &&
        !fxb_param_find(&adapter->effect->signature, name))
        fxb_adapter_add_param(adapter, name, &fxb_number_class, "The clock.")->def =
            fxb_adapter_json(adapter, "t");
}

static int last_line(const struct fxb_glsl_adapter *adapter)
{
    const struct fxb_token *token = adapter->tokens;
    while (token[1].kind != FXB_TOKEN_END)
        token++;
    return token->line;
}

bool fxb_adapter_rewrite(struct fxb_glsl_adapter *adapter, struct fxb_error *err)
{
    if (!fxb_adapter_zero_variables(adapter, err) || !fxb_adapter_rewrite_globals(adapter, err))
        return false;
    struct fxb_buffer text = {0};
    fxb_tokens_print(adapter->tokens, &text);
    /* A brace that is never closed is reported here, at the user's last line. */
    fxb_buffer_printf(&text, "\n#line %d\nvoid fx_adapter_end() {}", last_line(adapter));
    fxb_glsl_mark(adapter->load->arena, &adapter->effect->files, NULL, 1, &text);
    adapter->text = fxb_buffer_finish(&text, adapter->load->arena);
    return fxb_adapter_has_room(adapter, adapter->tokens, err);
}

const char *fxb_adapter_directive(const struct fxb_glsl_adapter *adapter,
                                  const struct fxb_token *token, const char *directive)
{
    return fxb_format(adapter->load->arena, "\n%s\n#line %d\n", directive, token->line);
}

struct fxb_param *fxb_adapter_add_param(const struct fxb_glsl_adapter *adapter, const char *name,
                                        const struct fxb_param_class *type, const char *help)
{
    struct fxb_param *param =
        fxb_signature_add(adapter->load->arena, &adapter->effect->signature, name);
    param->type = type;
    param->help = help;
    param->max = type == &fxb_color_class ? FXB_ADAPTER_BRIGHTEST : 0;
    param->encoding = FXB_ENCODING_STRAIGHT;
    return param;
}

struct fxb_param *fxb_adapter_add_image(const struct fxb_glsl_adapter *adapter, const char *name,
                                        const char *help, bool may_be_beneath)
{
    const struct fxb_signature *signature = &adapter->effect->signature;
    for (int i = 0; may_be_beneath && i < signature->param_count; i++)
        may_be_beneath &= !signature->params[i].beneath;
    struct fxb_param *param = fxb_adapter_add_param(adapter, name, &fxb_image_class, help);
    param->flip = !adapter->is_y_down;
    param->beneath = may_be_beneath;
    return param;
}

bool fxb_adapter_names_color(const char *name)
{
    return strcasestr(name, "color") || strcasestr(name, "colour") || strcasestr(name, "tint");
}

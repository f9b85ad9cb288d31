/* A shader's own uniforms as parameters, with defaults from an initialiser or a comment. */
#include "import/glsl_adapter/adapter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct fxb_token *as_number(const struct fxb_glsl_adapter *adapter,
                                         const struct fxb_token *token)
{
    return token->kind == FXB_TOKEN_NUMBER ? token : fxb_map_get(&adapter->constants, token->text);
}

/* Reads as far as the tokens are arithmetic, since prose may follow in a comment. */
static struct fxb_token *read_component(const struct fxb_glsl_adapter *adapter,
                                        struct fxb_token *token, struct fxb_adapter_numbers *out)
{
    struct fxb_buffer text = {0};
    const int depth = token->depth;
    bool is_whole = false, is_literal = true;
    for (; token->depth >= depth; token++) {
        const struct fxb_token *number = as_number(adapter, token);
        if (!is_whole && (number || fxb_token_among(token, "true false"))) {
            const double value = number ? strtod(number->text, NULL) : fxb_token_is(token, "true");
            fxb_buffer_printf(&text, "%.15g", value);
            is_whole = isfinite(value);
        } else if (fxb_token_among(token, is_whole ? "+ - * / )" : "- (") &&
                   (!is_whole || token[1].kind != FXB_TOKEN_WORD || as_number(adapter, token + 1) ||
                    fxb_token_is(token, ")"))) {
            is_literal &= !text.size && fxb_token_is(token, "-");
            is_whole = fxb_token_is(token, ")");
            fxb_buffer_text(&text, token->text);
        } else {
            break;
        }
    }
    const char *component = fxb_buffer_finish(&text, adapter->load->arena);
    if (!is_whole || out->count == FXB_VALUE_MAX)
        return NULL;
    out->items[out->count++] =
        is_literal ? component : fxb_format(adapter->load->arena, "\"%s\"", component);
    return token;
}

/* One number fills a vector, or a matrix's diagonal. */
static bool spread(const struct fxb_token *type, int first, struct fxb_adapter_numbers *out)
{
    const int size = fxb_type_components(type);
    const int rows = *type->text == 'm' ? size / (type->text[3] - '0') : 0;
    if (out->count != first + 1)
        return true;
    if (first + size > FXB_VALUE_MAX)
        return false;
    for (int i = 1; i < size; i++)
        out->items[out->count++] = rows && i / rows != i % rows ? "0" : out->items[first];
    return true;
}

/* Returns the token after the value, or NULL if it is more than constructors and arithmetic. */
static struct fxb_token *read_value(const struct fxb_glsl_adapter *adapter, struct fxb_token *token,
                                    struct fxb_adapter_numbers *out)
{
    const struct fxb_token *type = token;
    const bool is_struct = fxb_map_get(&adapter->structs, type->text);
    if (!fxb_type_components(type) && !is_struct)
        return read_component(adapter, token, out);
    const bool is_array = fxb_token_is(++token, "[");
    if (is_array)
        token = fxb_token_next(fxb_token_close(token));
    if (!fxb_token_is(token, "(") || token->depth > 8)
        return NULL;
    const int first = out->count;
    do
        token = read_value(adapter, token + 1, out);
    while (token && fxb_token_is(token, ","));
    return token && fxb_token_is(token, ")") && (is_array || is_struct || spread(type, first, out))
               ? token + 1
               : NULL;
}

static bool is_color(const struct fxb_declaration *uniform, const struct fxb_adapter_numbers *def)
{
    bool could_be = !uniform->bracket && fxb_token_among(uniform->type, "vec3 vec4") &&
                    fxb_adapter_names_color(uniform->name->text);
    for (int i = 0; i < def->count; i++)
        could_be &= !strchr("\"-", *def->items[i]) && strtod(def->items[i], NULL) <= 1;
    return could_be;
}

static const struct fxb_param_class *type_of(const struct fxb_declaration *uniform, int size,
                                             const struct fxb_adapter_numbers *def)
{
    if (size > 1)
        return is_color(uniform, def) ? &fxb_color_class : &fxb_vector_class;
    if (fxb_token_is(uniform->type, "bool"))
        return &fxb_bool_class;
    return fxb_token_is(uniform->type, "float") ? &fxb_number_class : &fxb_integer_class;
}

static const struct fxb_json *default_json(const struct fxb_glsl_adapter *adapter,
                                           const struct fxb_param *param,
                                           const struct fxb_adapter_numbers *def)
{
    const char *first = def->count ? def->items[0] : "0";
    if (param->type == &fxb_bool_class)
        return fxb_adapter_json(adapter, strcmp(first, "0") == 0 ? "false" : "true");
    if (param->type == &fxb_integer_class && *first != '"')
        return fxb_adapter_json(adapter, "%.0f", trunc(strtod(first, NULL)));
    if (param->size == 1)
        return fxb_adapter_json(adapter, "%s", first);
    struct fxb_buffer list = {0};
    for (int i = 0; i < param->size; i++)
        fxb_buffer_printf(&list, "%s,", i < def->count ? def->items[i] : first);
    const bool lacks_alpha = param->type == &fxb_color_class && param->size == 3;
    return fxb_adapter_json(adapter, "[%s%s]", fxb_buffer_finish(&list, adapter->load->arena),
                            lacks_alpha ? "1" : "");
}

/* 0 when it cannot be one parameter. */
static int size_of(const struct fxb_glsl_adapter *adapter, const struct fxb_declaration *variable)
{
    const int64_t length =
        variable->bracket ? fxb_adapter_array_length(adapter, variable->bracket, false) : 1;
    const int64_t size = length * fxb_type_components(variable->type);
    return size <= FXB_VALUE_MAX ? (int)size : 0;
}

bool fxb_adapter_is_one_param(const struct fxb_glsl_adapter *adapter,
                              const struct fxb_declaration *variable)
{
    return size_of(adapter, variable) ||
           (fxb_type_is_sampler(variable->type) && !variable->bracket);
}

static struct fxb_param *add_numbers(const struct fxb_glsl_adapter *adapter,
                                     const struct fxb_declaration *variable, const char *name,
                                     int size, struct fxb_adapter_numbers *initial)
{
    struct fxb_arena *arena = adapter->load->arena;
    const char *help = fxb_token_comment(arena, variable->name, variable->semicolon);
    struct fxb_adapter_numbers def = {0};
    while (initial && def.count < size && initial->taken < initial->count)
        def.items[def.count++] = initial->items[initial->taken++];
    if (!initial && *help == '=') {
        if (!read_value(adapter, fxb_scan(arena, help + 1), &def))
            def.count = 0;
        help = strstr(help, "//");
        help = help ? help + strspn(help, "/ ") : "";
    }
    struct fxb_param *param =
        fxb_adapter_add_param(adapter, name, type_of(variable, size, &def), help);
    param->size = size;
    param->def = default_json(adapter, param, &def);
    return param;
}

struct fxb_param *fxb_adapter_add_variable(const struct fxb_glsl_adapter *adapter,
                                           const struct fxb_declaration *variable, const char *name,
                                           struct fxb_adapter_numbers *initial)
{
    if (!fxb_type_is_sampler(variable->type))
        return add_numbers(adapter, variable, name, size_of(adapter, variable), initial);
    return fxb_adapter_add_image(
        adapter, name, fxb_token_comment(adapter->load->arena, variable->name, variable->semicolon),
        fxb_token_is(variable->type, "sampler2D"));
}

/* Arithmetic stays as it was written, for `show`. But our expressions would not cut off a division
 * of whole numbers, and know neither vectors nor GLSL's functions. */
static bool read_initialiser(const struct fxb_glsl_adapter *adapter,
                             const struct fxb_declaration *uniform, struct fxb_adapter_numbers *out)
{
    const bool is_read = read_value(adapter, uniform->equals + 1, out) == uniform->end;
    const bool is_whole = fxb_type_components(uniform->type) && strchr("iu", *uniform->type->text);
    return (is_read && !is_whole) || fxb_adapter_evaluate(adapter, uniform, out) || is_read;
}

static bool add_params(struct fxb_glsl_adapter *adapter, struct fxb_declaration uniform,
                       bool *is_set, struct fxb_error *err)
{
    const char *name = uniform.name->text;
    struct fxb_adapter_numbers numbers = {0}, *initial = uniform.equals ? &numbers : NULL;
    uniform.type = fxb_adapter_plain_type(adapter, uniform.type);
    if (initial && !read_initialiser(adapter, &uniform, initial))
        return fxb_token_reject(&adapter->effect->files, uniform.name, err,
                                "the default of \"%s\" is too long or too complex for a parameter",
                                name) ||
               fxb_hint(err, "write it as up to %d plain numbers", FXB_VALUE_MAX);
    if (initial && uniform.bracket && fxb_type_components(uniform.type))
        add_numbers(adapter, &uniform, name, initial->count, initial);
    else if (!fxb_adapter_is_one_param(adapter, &uniform))
        *is_set = fxb_adapter_expose_parts(adapter, &uniform, initial);
    else if (!fxb_type_is_sampler(uniform.type) || fxb_adapter_uses(adapter, name))
        fxb_adapter_add_variable(adapter, &uniform, name, initial);
    return true;
}

bool fxb_adapter_expose(struct fxb_glsl_adapter *adapter, const struct fxb_declaration *uniform,
                        bool *is_set, struct fxb_error *err)
{
    const struct fxb_signature *signature = &adapter->effect->signature;
    const char *name = uniform->name->text;
    const char *renamed = fxb_tokens_text(adapter->load->arena, uniform->name, uniform->name + 1);
    const int target = fxb_target_index(adapter->effect, name);
    *is_set = true;
    if (target >= 0) {
        adapter->effect->targets[target].uniform = renamed;
        return true;
    }
    if (!fxb_param_find(signature, name) && !add_params(adapter, *uniform, is_set, err))
        return false;
    const struct fxb_param *found = fxb_param_find(signature, name);
    struct fxb_param *param = found ? &signature->params[found - signature->params] : NULL;
    if (param && !param->uniform)
        param->uniform = renamed;
    if (param)
        param->is_read |= fxb_adapter_uses(adapter, name);
    return true;
}

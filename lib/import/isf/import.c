/* The Interactive Shader Format, versions 1 and 2. */
#include "import/dialects.h"

#include "base/path.h"
#include "import/isf/isf.h"

static const char shared_preamble[] =
    "#define vv_FragNormCoord isf_FragNormCoord\n"
    "varying vec2 isf_FragNormCoord;\n"
    "uniform float TIME, TIMEDELTA;\n"
    "uniform int FRAMEINDEX;\n"
    "uniform vec2 RENDERSIZE;\n"
    "uniform vec4 DATE;\n"
    "vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }\n"
    "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return texture(image, at); }\n"
    "vec4 IMG_PIXEL(sampler2D image, vec2 at) { return texture(image, at / IMG_SIZE(image)); }\n"
    "vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }\n"
    "vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }\n";

/* The user's gl_Position has y up, and row 0 of the layer's picture is its top. */
static const char vertex_preamble[] =
    "#define vv_vertShaderInit isf_vertShaderInit\n"
    "void isf_vertShaderInit()\n"
    "{\n"
    "    isf_FragNormCoord = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
    "    gl_Position = vec4(isf_FragNormCoord * 2.0 - 1.0, 0.0, 1.0);\n"
    "}\n"
    "void fx_adapter_emit(float up) { gl_Position.y *= up; }\n";

static const struct {
    const char *name, *value;
} supplies[] = {
    {"TIME", "fx_time"},
    {"TIMEDELTA", "fx_frame > 0 ? 1.0 / fx_fps : 0.0"},
    {"FRAMEINDEX", "fx_frame"},
    {"DATE", "2000.0, 1.0, 1.0, fx_time"},
    {"RENDERSIZE", "fx_resolution"},
};

/* "$WIDTH / $steps" as an expression of ours. */
static const struct fxb_json *size_of(struct fxb_arena *arena, const struct fxb_json *pass,
                                      const char *key, bool *is_fixed)
{
    const struct fxb_json *written = fxb_isf_get(pass, key);
    if (fxb_json_is(written, FXB_JSON_NUMBER))
        return written;
    const char *text =
        fxb_json_is(written, FXB_JSON_STRING) ? written->string : fxb_format(arena, "$%s", key);
    struct fxb_token *tokens = fxb_scan(arena, text), *token = tokens;
    for (; token->kind != FXB_TOKEN_END; token++) {
        if (fxb_token_is(token, "$"))
            token->replacement = "";
        if (fxb_token_among(token, "WIDTH HEIGHT")) {
            token->replacement = *token->text == 'W' ? "width" : "height";
            *is_fixed = false;
        }
    }
    return fxb_json_new_string(
        arena, fxb_format(arena, "max(1, %s)", fxb_tokens_text(arena, tokens, token)),
        written ? written : pass);
}

static void configure_target(struct fxb_arena *arena, const struct fxb_json *json,
                             struct fxb_target *target)
{
    target->keep |= fxb_isf_number(fxb_isf_get(json, "PERSISTENT"), 0) != 0;
    if (fxb_isf_number(fxb_isf_get(json, "FLOAT"), 0) != 0)
        target->precision = FXB_PRECISION_FLOAT;
    if (!fxb_isf_get(json, "WIDTH") && !fxb_isf_get(json, "HEIGHT"))
        return;
    struct fxb_json *size = fxb_json_new(arena, FXB_JSON_ARRAY, json);
    target->fixed = true;
    fxb_json_add(arena, size, NULL, size_of(arena, json, "WIDTH", &target->fixed));
    fxb_json_add(arena, size, NULL, size_of(arena, json, "HEIGHT", &target->fixed));
    target->size = size;
}

/* NULL when the pass draws the picture. */
static const char *target_of(const struct fxb_json *pass)
{
    const struct fxb_json *name = fxb_isf_get(pass, "TARGET");
    return fxb_json_is(name, FXB_JSON_STRING) && *name->string ? name->string : NULL;
}

static bool add_targets(struct fxb_glsl_adapter *adapter, const struct fxb_json *header,
                        struct fxb_buffer *glsl, struct fxb_error *err)
{
    struct fxb_effect *effect = adapter->effect;
    const struct fxb_json *passes = fxb_isf_get(header, "PASSES");
    if (passes && passes->count > FXB_MAX_PASSES)
        return fxb_json_reject(err, passes, "there are more than the limit of %d", FXB_MAX_PASSES);
    for (int i = 0; passes && i < passes->count; i++) {
        const char *name = target_of(passes->items[i]);
        if (!name)
            continue;
        if (!fxb_isf_name(passes->items[i], "TARGET", &name, err))
            return false;
        if (fxb_target_index(effect, name) < 0) {
            fxb_adapter_add_target(adapter, name)->precision = FXB_PRECISION_BYTE;
            fxb_isf_declare_image(adapter, name, glsl);
        }
        configure_target(adapter->load->arena, passes->items[i],
                         &effect->targets[fxb_target_index(effect, name)]);
    }
    /* ISF 1 lists the names, or keys their settings by them. */
    const struct fxb_json *kept = fxb_isf_get(header, "PERSISTENT_BUFFERS");
    for (int i = 0; kept && i < kept->count; i++) {
        const char *name = kept->items[i]->key ? kept->items[i]->key : kept->items[i]->string;
        const int index = name ? fxb_target_index(effect, name) : -1;
        if (index >= 0) {
            effect->targets[index].keep = true;
            configure_target(adapter->load->arena, kept->items[i], &effect->targets[index]);
        }
    }
    return true;
}

static bool adapt_stage(struct fxb_glsl_adapter *adapter, const char *declarations,
                        const struct fxb_source *source, struct fxb_error *err)
{
    const char *preamble = fxb_format(adapter->load->arena, "%s%s%s", shared_preamble,
                                      adapter->is_vertex ? vertex_preamble : "", declarations);
    return fxb_adapter_open(adapter, preamble, (const struct fxb_source *[]){source, NULL}, err) &&
           fxb_adapter_rewrite(adapter, err);
}

static void add_pass(const struct fxb_glsl_adapter *fragment, const struct fxb_glsl_adapter *vertex,
                     int index, const char *target)
{
    struct fxb_arena *arena = fragment->load->arena;
    struct fxb_adapter_pass pass = {.target = target,
                                    .defines = fxb_format(arena, "#define PASSINDEX %d", index)};
    struct fxb_pass *added = fxb_adapter_add_pass(fragment, pass);
    added->starts_clear = fragment->has_vertex_shader || fxb_adapter_uses(fragment, "discard");
    if (!fragment->has_vertex_shader)
        return;
    pass.body =
        fxb_format(arena, "    fx_adapter_main();\n    fx_adapter_emit(%s1.0);", target ? "" : "-");
    fxb_adapter_set_vertex(fragment, added, fxb_adapter_vertex(vertex, pass));
}

static bool add_passes(const struct fxb_glsl_adapter *fragment,
                       const struct fxb_glsl_adapter *vertex, const struct fxb_json *passes,
                       struct fxb_error *err)
{
    const int count = passes && passes->count ? passes->count : 1;
    const char *target = NULL;
    for (int i = 0; i < count; i++) {
        target = passes && passes->count ? target_of(passes->items[i]) : NULL;
        /* Only the last pass is shown. */
        if (target || i == count - 1)
            add_pass(fragment, vertex, i, target);
        if (!fxb_adapter_has_room(fragment, fragment->tokens, err))
            return false;
    }
    if (target)
        fxb_adapter_add_copy(fragment, target);
    return true;
}

static const char *vertex_path(struct fxb_load *load, const struct fxb_source *source)
{
    struct fxb_arena *arena = load->arena;
    static const char *const extensions[] = {"vs", "VS", "vert"};
    for (size_t i = 0; i < FXB_COUNT(extensions); i++) {
        const char *path = fxb_path_join(
            arena, source->folder,
            fxb_format(arena, "%s.%s", fxb_path_stem(arena, source->path), extensions[i]));
        if (fxb_load_look_for(load, path))
            return path;
    }
    return NULL;
}

bool fxb_import_isf(struct fxb_load *load, const struct fxb_source *source,
                    struct fxb_effect *effect, struct fxb_error *err)
{
    const struct fxb_json *header;
    if (!fxb_isf_read_header(load->arena, source, &header, err))
        return false;
    const struct fxb_json *description = fxb_isf_get(header, "DESCRIPTION");
    effect->description =
        fxb_json_is(description, FXB_JSON_STRING) ? description->string : "An ISF shader.";

    const char *path = vertex_path(load, source);
    struct fxb_glsl_adapter fragment = {
        .load = load, .effect = effect, .has_vertex_shader = path != NULL};
    for (size_t i = 0; i < FXB_COUNT(supplies); i++)
        fxb_adapter_supply(&fragment, supplies[i].name, supplies[i].value);
    struct fxb_buffer glsl = {0};
    const bool is_declared = fxb_isf_add_inputs(&fragment, header, &glsl, err) &&
                             add_targets(&fragment, header, &glsl, err);
    const char *declarations = fxb_buffer_finish(&glsl, load->arena);

    struct fxb_glsl_adapter vertex = {
        .load = load, .effect = effect, .is_vertex = true, .supplied = fragment.supplied};
    const struct fxb_source *vertex_source;
    if (!is_declared || !adapt_stage(&fragment, declarations, source, err) ||
        (path && !(fxb_load_text(load, path, &vertex_source, err) &&
                   adapt_stage(&vertex, declarations, vertex_source, err))))
        return false;
    return add_passes(&fragment, &vertex, fxb_isf_get(header, "PASSES"), err);
}

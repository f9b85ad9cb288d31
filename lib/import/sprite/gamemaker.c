/* GameMaker's GLSL ES shaders: a .fsh file, and the .vsh beside it. */
#include "base/path.h"
#include "import/dialects.h"
#include "import/sprite/sprite.h"

#include <string.h>

#define SHARED "#define _YY_GLSLES_ 1\nuniform sampler2D gm_BaseTexture;\n"

static const char fragment_preamble[] =
    SHARED "const bool gm_PS_FogEnabled = false, gm_AlphaTestEnabled = false;\n"
           "const vec4 gm_FogColour = vec4(0.0);\n"
           "const float gm_AlphaRefValue = 0.0;\n"
           "vec4 fx_adapter_outputs[8];\n";

static const char vertex_preamble[] = SHARED FXB_SPRITE_PROJECTION
    "#define MATRIX_VIEW 0\n#define MATRIX_PROJECTION 1\n#define MATRIX_WORLD 2\n#define "
    "MATRIX_WORLD_VIEW 3\n#define MATRIX_WORLD_VIEW_PROJECTION 4\n"
    "mat4 gm_Matrices[5] = mat4[](mat4(1), fx_adapter_projection(), mat4(1), mat4(1), "
    "fx_adapter_projection());\n";

/* What a new shader starts with. */
static const char usual_vertex_shader[] =
    "varying vec2 v_vTexcoord;\nvarying vec4 v_vColour;\n"
    "void main() {\n"
    "    v_vTexcoord = " FXB_SPRITE_CORNER ";\n"
    "    v_vColour = vec4(1.0);\n"
    "    gl_Position = fx_adapter_projection() * vec4(v_vTexcoord * fx_size, 0.0, 1.0);\n"
    "}\n";

static const char *attribute_value(const struct fxb_token *name)
{
    return fxb_token_is(name, "in_Position") ? "vec4(" FXB_SPRITE_CORNER " * fx_size, 0.0, 1.0)"
           : fxb_token_among(name, "in_TextureCoord in_TextureCoord0") ? "vec4(" FXB_SPRITE_CORNER
                                                                         ", 0.0, 1.0)"
           : fxb_token_among(name, "in_Colour in_Colour0 in_Color") ? "vec4(1.0)"
           : fxb_token_is(name, "in_Normal")                        ? "vec4(0.0, 0.0, 1.0, 0.0)"
                                                                    : "vec4(0.0)";
}

static bool translate(struct fxb_glsl_adapter *adapter, struct fxb_token *token,
                      struct fxb_error *err)
{
    (void)err;
    struct fxb_sprite_shader *shader = (struct fxb_sprite_shader *)adapter;
    for (; token->kind != FXB_TOKEN_END; token++) {
        shader->has_image |=
            token->line >= FXB_LINES_PER_FILE && fxb_token_is(token, shader->image);
        /* The editor folds these, and allows them in the middle of a line. */
        if (fxb_token_is(token, "#") && fxb_token_among(token + 1, "region endregion"))
            for (struct fxb_token *word = token;
                 word->kind != FXB_TOKEN_END && word->line == token->line; word++)
                word->replacement = "";
        /* Of several surfaces, the first is the picture. */
        if (fxb_token_is(token, "gl_FragData") && fxb_token_is(token + 1, "[") &&
            token[2].kind == FXB_TOKEN_NUMBER && !fxb_token_is(token + 2, "0"))
            token->replacement = "fx_adapter_outputs";
        struct fxb_token *end =
            fxb_token_is(token, "attribute") ? fxb_token_until(token, ";") : NULL;
        if (end && end > token + 2 && fxb_token_is(end, ";")) {
            token->replacement = "";
            end->replacement = fxb_format(adapter->load->arena, " = %s(%s);", end[-2].text,
                                          attribute_value(end - 1));
        }
    }
    return true;
}

static const char *vertex_path(struct fxb_load *load, const struct fxb_source *source)
{
    const char *path =
        fxb_format(load->arena, "%.*s.vsh", (int)(fxb_path_extension(source->path) - source->path),
                   source->path);
    return fxb_path_ends_with(source->path, ".fsh") && fxb_load_look_for(load, path) ? path : NULL;
}

bool fxb_is_gamemaker(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_token *tokens)
{
    const char *path = vertex_path(load, source);
    const struct fxb_source *vertex;
    struct fxb_error ignored;
    return fxb_token_find(tokens, "gm_BaseTexture") ||
           (fxb_path_ends_with(source->path, ".fsh") && fxb_token_find(tokens, "v_vTexcoord")) ||
           (path && fxb_load_text(load, path, &vertex, &ignored) &&
            strstr(vertex->bytes, "in_Position"));
}

bool fxb_import_gamemaker(struct fxb_load *load, const struct fxb_source *source,
                          struct fxb_effect *effect, struct fxb_error *err)
{
    const char *path = vertex_path(load, source);
    struct fxb_sprite_shader shader = {
        {load, effect, .translate = translate},
        {source, .preamble = fragment_preamble},
        {fxb_source_from_text(load->arena, source->path, source->folder, usual_vertex_shader),
         vertex_preamble,
         {.body = "    fx_adapter_main();\n    fx_adapter_emit(gl_Position);"}},
        .image = "gm_BaseTexture"};
    effect->description = "A GameMaker shader.";
    return (!path || fxb_load_text(load, path, &shader.vertex.source, err)) &&
           fxb_sprite_import(&shader, err);
}

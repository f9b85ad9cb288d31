/* LOVE's shaders: `effect`, and perhaps `position`, in one file. */
#include "import/dialects.h"
#include "import/sprite/sprite.h"

#define SHARED                                                                                     \
    "uniform sampler2D MainTex;\n"                                                                 \
    "vec4 love_ScreenSize = vec4(fx_size, 1.0, 0.0);\n"                                            \
    "#define gammaCorrectColor(c) (c)\n#define unGammaCorrectColor(c) (c)\n"
#define VARYINGS "varying vec4 VaryingTexCoord, VaryingColor;\n"
#define FRAGMENT                                                                                   \
    SHARED                                                                                         \
    "#define PIXEL\n#define love_PixelColor love_Canvases[0]\n"                                    \
    "vec2 love_PixelCoord = " FXB_SPRITE_UV " * fx_size;\nvec4 love_Canvases[8];\n"

static const char lone_preamble[] = FRAGMENT "vec4 VaryingTexCoord = vec4(" FXB_SPRITE_UV
                                             ", 0.0, 1.0), VaryingColor = vec4(1.0);\n";

static const char vertex_preamble[] = SHARED VARYINGS FXB_SPRITE_PROJECTION
    "#define VERTEX\n"
    "vec4 VertexTexCoord = vec4(" FXB_SPRITE_CORNER
    ", 0.0, 1.0), VertexColor = vec4(1.0), ConstantColor = vec4(1.0);\n"
    "vec4 VertexPosition = vec4(VertexTexCoord.xy * fx_size, 0.0, 1.0);\n"
    "mat4 TransformMatrix = mat4(1.0), ProjectionMatrix = fx_adapter_projection(), "
    "TransformProjectionMatrix = ProjectionMatrix;\n";

static const char vertex_body[] =
    "    VaryingTexCoord = VertexTexCoord;\n    VaryingColor = VertexColor;\n"
    "    fx_adapter_emit(position(TransformProjectionMatrix, VertexPosition));";

/* -1 if there is no such function. */
static int parameter_count(struct fxb_token *name)
{
    if (!name)
        return -1;
    int count = !fxb_token_among(name + 2, ") void");
    for (struct fxb_token *token = name + 1;
         fxb_token_is(token = fxb_token_until(token + 1, ","), ",");)
        count++;
    return count;
}

/* One of our own passes has an `effect` of one parameter. */
static bool has_effect(struct fxb_token *tokens)
{
    const int count = parameter_count(fxb_token_find_function(tokens, "effect"));
    return count == 0 || count == 4;
}

static bool has_position(struct fxb_token *tokens)
{
    struct fxb_token *name = fxb_token_find_function(tokens, "position");
    return parameter_count(name) == 2 && fxb_token_is(name - 1, "vec4");
}

bool fxb_is_love(struct fxb_token *tokens)
{
    return !fxb_token_find(tokens, "main") &&
           (has_effect(tokens) || (has_position(tokens) && !fxb_token_find(tokens, "mainImage")));
}

/* Whether the picture, which is its second parameter, is named again. */
static bool reads_image(struct fxb_token *effect)
{
    struct fxb_token *first = fxb_token_until(effect + 2, ","),
                     *name = fxb_token_until(first + 1, ",") - 1;
    const struct fxb_token *end = fxb_token_close(fxb_token_next(fxb_token_close(effect + 1))),
                           *again = fxb_token_find(name + 1, name->text);
    return again && again < end;
}

static bool translate(struct fxb_glsl_adapter *adapter, struct fxb_token *tokens,
                      struct fxb_error *err)
{
    (void)err;
    struct fxb_sprite_shader *shader = (struct fxb_sprite_shader *)adapter;
    struct fxb_token *effect = fxb_token_find_function(tokens, "effect");
    const int count = parameter_count(effect);
    shader->has_image =
        count < 0 ||
        (count == 4 ? reads_image(effect)
                    : fxb_token_find(fxb_token_find(tokens, "MainTex") + 1, "MainTex") != NULL);
    shader->fragment.pass.body =
        count < 0 ? "    return texture(MainTex, VaryingTexCoord.xy) * VaryingColor;"
        : count   ? "    return effect(VaryingColor, MainTex, VaryingTexCoord.xy, love_PixelCoord);"
                  : "    effect();\n    return love_Canvases[0];";
    fxb_tokens_replace(tokens, "extern", "uniform");
    fxb_tokens_replace(tokens, "number", "float");
    fxb_tokens_replace(tokens, "Image", "sampler2D");
    fxb_tokens_replace(tokens, "CubeImage", "samplerCube");
    fxb_tokens_replace(tokens, "VolumeImage", "sampler3D");
    fxb_tokens_replace(tokens, "Texel", "texture2D");
    return true;
}

bool fxb_import_love(struct fxb_load *load, const struct fxb_source *source,
                     struct fxb_effect *effect, struct fxb_error *err)
{
    struct fxb_arena *arena = fxb_arena_create();
    const bool has_vertex = has_position(fxb_scan(arena, source->bytes));
    fxb_arena_free(arena);
    struct fxb_sprite_shader shader = {
        {load, effect, .translate = translate},
        {source, .preamble = has_vertex ? FRAGMENT VARYINGS : lone_preamble},
        {has_vertex ? source : NULL, vertex_preamble, {.body = vertex_body}},
        .image = "MainTex"};
    effect->description = "A LOVE shader.";
    return fxb_sprite_import(&shader, err);
}

/* The layer is a Sprite2D that fills its rect, on a screen of that size with no lights. */
#include "import/dialects.h"
#include "import/godot/godot.h"

#define SHARED                                                                                     \
    "#define RENDERER_COMPATIBILITY 0\n#define RENDERER_MOBILE 1\n#define RENDERER_FORWARD_PLUS "  \
    "2\n#define CURRENT_RENDERER 2\n"                                                              \
    "const float PI = 3.14159265358979, TAU = 6.28318530717959, E = 2.71828182845905;\n"           \
    "const bool AT_LIGHT_PASS = false;\n"                                                          \
    "uniform float TIME;\nuniform sampler2D TEXTURE;\n"                                            \
    "vec2 TEXTURE_PIXEL_SIZE = 1.0 / (p_TEXTURE_size == vec2(1.0) ? fx_size : p_TEXTURE_size);\n"
#define VARYINGS "varying vec4 fx_adapter_place, fx_adapter_tint;\n"
#define FRAGMENT                                                                                   \
    SHARED                                                                                         \
    "uniform sampler2D NORMAL_TEXTURE : hint_normal;\n"                                            \
    "const vec4 REGION_RECT = vec4(0.0, 0.0, 1.0, 1.0), SPECULAR_SHININESS = vec4(1.0);\n"         \
    "vec2 SCREEN_UV = " FXB_SPRITE_UV                                                              \
    ", SCREEN_PIXEL_SIZE = 1.0 / fx_size, POINT_COORD = vec2(0.5);\n"                              \
    "vec4 FRAGCOORD = vec4(SCREEN_UV * fx_size, 0.0, 1.0);\n"                                      \
    "vec2 UV = fx_adapter_place.xy, VERTEX = fx_adapter_place.zw, SHADOW_VERTEX = VERTEX;\n"       \
    "vec3 LIGHT_VERTEX = vec3(VERTEX, 0.0), NORMAL = vec3(0.0, 0.0, 1.0), NORMAL_MAP = vec3(0.5, " \
    "0.5, 1.0);\n"                                                                                 \
    "float NORMAL_MAP_DEPTH = 1.0;\n"                                                              \
    "vec4 COLOR = fx_adapter_tint * texture(TEXTURE, UV);\n"

static const char lone_preamble[] =
    "vec4 fx_adapter_place = " FXB_SPRITE_UV
    ".xyxy * vec4(1.0, 1.0, fx_size), fx_adapter_tint = vec4(1.0);\n" FRAGMENT;

static const char vertex_preamble[] = VARYINGS SHARED
    "#define VERTEX_ID gl_VertexID\n"
    "const int INSTANCE_ID = 0;\n"
    "const vec4 INSTANCE_CUSTOM = vec4(0.0), CUSTOM0 = vec4(0.0), CUSTOM1 = vec4(0.0);\n"
    "mat4 MODEL_MATRIX = mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5 * fx_size, 0, 1), "
    "CANVAS_MATRIX = mat4(1.0);\n"
    "mat4 SCREEN_MATRIX = mat4(2.0 / fx_size.x, 0, 0, 0, 0, 2.0 / fx_size.y, 0, 0, 0, 0, 1, 0, -1, "
    "-1, 0, 1);\n"
    "vec2 UV = " FXB_SPRITE_CORNER ", VERTEX = (UV - 0.5) * fx_size;\n"
    "vec4 COLOR = vec4(1.0);\nfloat POINT_SIZE = 1.0;\n";

/* A shader that reads the screen is a filter, so it must let the screen show through by itself. */
static const char over_screen[] =
    "    vec4 fx_screen = fx_straight(fx_input(fx_adapter_position));\n"
    "    COLOR = clamp(COLOR, 0.0, 1.0);\n"
    "    COLOR = fx_straight(fx_premultiply(COLOR) + vec4(fx_to_srgb(fx_screen.rgb), 1.0) * "
    "max(fx_screen.a - COLOR.a, 0.0));\n";

static bool has_mode(const struct fxb_godot *godot, const char *mode)
{
    return fxb_map_get(&godot->modes, mode);
}

static enum fxb_blend blend_of(const struct fxb_godot *godot)
{
    return has_mode(godot, "blend_add")   ? FXB_BLEND_ADD
           : has_mode(godot, "blend_sub") ? FXB_BLEND_SUBTRACT
           : has_mode(godot, "blend_mul") ? FXB_BLEND_MULTIPLY
                                          : FXB_BLEND_NORMAL;
}

static void supply(struct fxb_sprite_shader *sprite)
{
    const struct fxb_godot *godot = (struct fxb_godot *)sprite;
    struct fxb_glsl_adapter *adapter = &sprite->adapter;
    struct fxb_arena *arena = adapter->load->arena;
    const bool is_in_world = has_mode(godot, "world_vertex_coords"),
               skips_transform = has_mode(godot, "skip_vertex_transform");
    const bool mixes = blend_of(godot) == FXB_BLEND_NORMAL && !has_mode(godot, "blend_disabled") &&
                       !has_mode(godot, "blend_premul_alpha");
    fxb_adapter_supply(adapter, "TIME", "fx_time");
    sprite->fragment.pass.body = fxb_format(arena, "%s%s    return vec4(COLOR.rgb, %s);",
                                            godot->has_fragment ? "    fragment();\n" : "",
                                            godot->screen && mixes ? over_screen : "",
                                            has_mode(godot, "blend_mul") ? "1.0" : "COLOR.a");
    sprite->vertex.pass.body = fxb_format(
        arena,
        "    VERTEX += %d.0 * 0.5 * fx_size;\n    vertex();\n    VERTEX += %d.0 * 0.5 * fx_size;\n"
        "    fx_adapter_place = vec4(UV, VERTEX);\n    fx_adapter_tint = COLOR;\n    gl_Position = "
        "fx_clip(VERTEX);",
        is_in_world, !is_in_world && !skips_transform);
}

bool fxb_import_godot(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_token *tokens, struct fxb_effect *effect, struct fxb_error *err)
{
    const struct fxb_token *type = fxb_token_find(tokens, "shader_type") + 1;
    if (!fxb_token_is(type, "canvas_item"))
        return fxb_token_reject(
            &effect->files, type, err,
            "this is a Godot \"%s\" shader, and fxbake reads only canvas_item ones", type->text);
    const bool has_vertex = fxb_token_find_function(tokens, "vertex");
    struct fxb_godot godot = {
        .sprite = {{load, effect, .translate = fxb_godot_translate},
                   {source, .preamble = has_vertex ? VARYINGS FRAGMENT : lone_preamble},
                   {has_vertex ? source : NULL, .preamble = vertex_preamble},
                   .image = "TEXTURE",
                   .supply = supply}};
    effect->description = "A Godot canvas_item shader.";
    if (!fxb_sprite_import(&godot.sprite, err))
        return false;
    fxb_godot_apply_hints(&godot);
    effect->result =
        has_mode(&godot, "blend_premul_alpha") ? FXB_ENCODING_PREMULTIPLIED : effect->result;
    effect->passes->layer_blend = blend_of(&godot);
    effect->passes->mixes_with_screen = blend_of(&godot) != FXB_BLEND_NORMAL;
    return true;
}

/* The shaders of Godot, GameMaker and LOVE, and those of dialects that are not read. */
#include "support/shader.h"

#include <sys/stat.h>

#define CANVAS "shader_type canvas_item;\n"

static struct test_picture godot(const char *text, const char *params, int frame)
{
    return test_shader("a.gdshader", test_format(CANVAS "%s", text), params, frame);
}

/* The card at 2x2, with the shader above it. */
static struct test_picture over_card(const char *path, const char *text)
{
    test_write_card();
    test_write_text(path, text);
    return test_render(test_format("{'size': [2, 2], 'layers': [{'effect': 'image', 'params': "
                                   "{'image': 'card.png'}}, {'effect': '%s'}]}",
                                   path),
                       0);
}

static void coordinates_have_y_down_in_each(void **state)
{
    (void)state;
    const struct test_picture pictures[] = {
        godot(
            "void fragment() { COLOR = vec4(UV.x, FRAGCOORD.y * SCREEN_PIXEL_SIZE.y, TIME, 1.0); }",
            "", 3),
        test_shader(
            "a.fsh",
            "varying vec2 v_vTexcoord; uniform float time;\n"
            "void main() { #region it\n"
            "gl_FragColor = vec4(v_vTexcoord.x, gl_FragCoord.y / 4.0, time, 1.0); }\n#endregion",
            "", 3),
        test_shader("a.glsl",
                    "extern number time;\n"
                    "vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {\n"
                    "    return tint * vec4(uv.x, at.y / love_ScreenSize.y, time, 1.0); }",
                    "", 3)};
    for (size_t i = 0; i < FXB_COUNT(pictures); i++)
        for (int y = 0; y < 4; y++)
            for (int x = 0; x < 8; x++)
                check_pixel(pictures[i], x, y, 255 * (x + 0.5) / 8, 255 * (y + 0.5) / 4, 255 * 0.3,
                            255);
}

static void the_sprite_is_what_lies_beneath(void **state)
{
    (void)state;
    const struct test_picture pictures[] = {
        over_card("a.gdshader", CANVAS "void fragment() { COLOR.rgb = COLOR.gbr; }"),
        over_card("a.fsh", "varying vec2 v_vTexcoord; varying vec4 v_vColour;\n"
                           "void main() { gl_FragColor = v_vColour * texture2D(gm_BaseTexture, "
                           "v_vTexcoord).gbra; }"),
        over_card("a.glsl", "vec4 effect(vec4 c, Image image, vec2 uv, vec2 at) { return "
                            "Texel(image, uv).gbra; }")};
    for (size_t i = 0; i < FXB_COUNT(pictures); i++) {
        check_pixel(pictures[i], 0, 0, 0, 0, 255, 255);
        check_pixel(pictures[i], 1, 0, 255, 0, 0, 255);
        check_pixel(pictures[i], 1, 1, 255, 255, 255, 128);
    }
}

static void godots_sprite_shows_wherever_color_may_go_unwritten(void **state)
{
    (void)state;
    /* Each makes the left column clear. The last four leave no pixel to the sprite, and so are
     * drawn over the card. */
    static const char *const bodies[] = {
        "if (UV.x < 0.5) { COLOR = vec4(0.0); }",
        "if (UV.x < 0.5) COLOR = vec4(0.0); else COLOR.a = 1.0;",
        "for (float x = UV.x; x < 0.5; x++) COLOR = vec4(0.0);",
        "if (UV.x < 0.5) COLOR = vec4(0.0); else if (UV.y < 0.5) { COLOR = vec4(0, 1, 0, 1); } "
        "else discard;",
        "COLOR.rgb = vec3(0, 1, 0); if (UV.x < 0.5) COLOR.a = 0.0; else COLOR.a = 1.0;",
        "do { COLOR = vec4(0, 1, 0, step(0.5, UV.x)); } while (false);",
        "switch (int(2.0 * UV.x)) { case 0: COLOR = vec4(0.0); break; default: COLOR = vec4(0, 1, "
        "0, 1); }"};
    for (size_t i = 0; i < FXB_COUNT(bodies); i++) {
        const struct test_picture picture =
            over_card("a.gdshader", test_format(CANVAS "void fragment() { %s }", bodies[i]));
        check_near(test_pixel(picture, 0, 0)[3], i < 3 ? 0 : 255, 0);
        check_pixel(picture, 1, 0, 0, 255, 0, 255);
    }
}

static void love_has_cube_and_volume_images(void **state)
{
    (void)state;
    test_write_column("a.png", (uint8_t[]){51, 0, 0, 0, 0, 102}, 6);
    check_pixel(test_shader("a.glsl",
                            "extern CubeImage sky; extern VolumeImage fog;\n"
                            "vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) {\n"
                            "    return vec4(Texel(sky, vec3(1, 0, 0)).r, Texel(fog, vec3(0.5, "
                            "0.5, 5.5 / 6.0)).r, 0, 1); }",
                            "'sky': 'a.png', 'fog': 'a.png'", 0),
                0, 0, 51, 102, 0, 255);
}

static void a_vertex_shader_moves_the_sprite_and_feeds_varyings(void **state)
{
    (void)state;
    test_write_text(
        "a.vsh",
        "attribute vec3 in_Position; attribute vec2 in_TextureCoord; varying float across;\n"
        "void main() { across = in_TextureCoord.x;\n"
        "gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position + vec3(2, 1, "
        "0), 1); }");
    const struct test_picture pictures[] = {
        godot("varying float across;\n"
              "void vertex() { across = UV.x; VERTEX += vec2(2.0, 1.0); }\n"
              "void fragment() { COLOR = vec4(across, 0.0, 0.0, 1.0); }",
              "", 0),
        test_shader("a.fsh",
                    "varying float across; void main() { gl_FragColor = vec4(across, 0, 0, 1); }",
                    "", 0),
        test_shader("a.glsl",
                    "varying float across;\n#ifdef VERTEX\n"
                    "vec4 position(mat4 m, vec4 at) { across = VertexTexCoord.x; return m * (at + "
                    "vec4(2, 1, 0, 0)); }\n"
                    "#endif\n#ifdef PIXEL\n"
                    "vec4 effect(vec4 c, Image i, vec2 uv, vec2 at) { return vec4(across, 0, 0, "
                    "1); }\n#endif",
                    "", 0)};
    for (size_t i = 0; i < FXB_COUNT(pictures); i++) {
        check_pixel(pictures[i], 1, 2, 0, 0, 0, 0);
        check_pixel(pictures[i], 5, 0, 0, 0, 0, 0);
        check_pixel(pictures[i], 5, 1, 255 * 3.5 / 8, 0, 0, 255);
    }
}

static void godots_hints_give_ranges_colours_and_sampling(void **state)
{
    (void)state;
    const char *const text = "uniform vec4 ink : source_color = vec4(1.0, 0.5, 0.0, 1.0);\n"
                             "uniform float gain : hint_range(0.0, 2.0, 0.1) = 0.5;\n"
                             "const float parts[] = {0.0, 1.0};\n"
                             "void fragment() { COLOR = vec4(ink.rgb * gain, parts[1]); }";
    check_pixel(godot(text, "", 0), 0, 0, 127.5, 63.75, 0, 255);
    check_pixel(godot(text, "'ink': 'blue', 'gain': 1", 0), 0, 0, 0, 0, 255, 255);
    check_contains(test_render_error(test_shader_document("a.gdshader", "'gain': 3"), 0), "0 to 2");
    test_write_card();
    const struct test_picture tiled =
        godot("uniform sampler2D map : filter_nearest, repeat_enable;\n"
              "uniform sampler2D extra : hint_default_black;\n"
              "void fragment() { COLOR = vec4(texture(map, 2.0 * UV).rgb + texture(extra, UV).rgb, "
              "1.0); }",
              "'map': 'card.png'", 0);
    check_pixel(tiled, 5, 2, 255, 0, 0, 255);
    check_pixel(tiled, 6, 2, 0, 255, 0, 255);
}

static void godots_screen_and_blend_modes_work_on_what_lies_beneath(void **state)
{
    (void)state;
    check_pixel(
        over_card("a.gdshader",
                  CANVAS "uniform sampler2D screen : hint_screen_texture;\n"
                         "void fragment() { COLOR = vec4(texture(screen, SCREEN_UV).bgr, 0.25); }"),
        0, 0, 255 * 0.75, 0, 255 * 0.25, 255);
    check_pixel(over_card("a.gdshader",
                          CANVAS "render_mode blend_add, unshaded;\n"
                                 "void fragment() { COLOR = vec4(0.0, 1.0, 0.0, 0.5); }"),
                0, 0, 255, 127.5, 0, 255);
}

static void godots_includes_start_from_the_project(void **state)
{
    (void)state;
    check(mkdir("shared", 0777) == 0 && mkdir("fx", 0777) == 0);
    test_write_text("project.godot", "");
    test_write_text("shared/ink.gdshaderinc", "vec4 ink() { return vec4(0.2, 0.4, 0.6, 1.0); }");
    check_pixel(test_shader("fx/a.gdshader",
                            CANVAS "#include \"res://shared/ink.gdshaderinc\"\n"
                                   "void fragment() { COLOR = ink(); }",
                            "", 0),
                0, 0, 51, 102, 153, 255);
}

static void a_backbuffer_is_the_last_frame(void **state)
{
    (void)state;
    const struct test_picture picture = test_shader(
        "a.frag",
        "uniform sampler2D backbuffer; uniform vec2 resolution;\n"
        "void main() { vec2 uv = gl_FragCoord.xy / resolution;\n"
        "gl_FragColor = vec4(texture2D(backbuffer, uv).r + 0.2 * step(0.5, uv.y), 0, 0, 1); }",
        "", 2);
    check_pixel(picture, 0, 0, 3 * 51, 0, 0, 255);
    check_pixel(picture, 0, 3, 0, 0, 0, 255);
}

static void a_dialect_that_is_not_read_is_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.gdshader", "shader_type spatial;", "\"spatial\""},
        {"a.gdshader", CANVAS "uniform vec4 ink : hint_color;", "Godot 3"},
        {"a.gdshader", CANVAS "void fragment() { COLOR = texture(SCREEN_TEXTURE, UV); }",
         "Godot 3"},
        {"a.shader", "Shader \"Unlit/Glow\" { SubShader { } }", "Unity"},
        {"a.metal", "#include <metal_stdlib>\n", "Metal"},
        {"a.wgsl", "@fragment fn main() {}", "WGSL"},
        {"a.fx", "#include \"ReShade.fxh\"\n", "ReShade"}};
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(test_shader_error(cases[i][0], cases[i][1], ""), cases[i][2]);
    check_pixel(test_shader("a.frag",
                            "// From Shader \"Glow\", its SubShader\n"
                            "void main() { gl_FragColor = vec4(1.0); }",
                            "", 0),
                0, 0, 255, 255, 255, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(coordinates_have_y_down_in_each),
        TEST(the_sprite_is_what_lies_beneath),
        TEST(godots_sprite_shows_wherever_color_may_go_unwritten),
        TEST(love_has_cube_and_volume_images),
        TEST(a_vertex_shader_moves_the_sprite_and_feeds_varyings),
        TEST(godots_hints_give_ranges_colours_and_sampling),
        TEST(godots_screen_and_blend_modes_work_on_what_lies_beneath),
        TEST(godots_includes_start_from_the_project),
        TEST(a_backbuffer_is_the_last_frame),
        TEST(a_dialect_that_is_not_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Files of data: channels, raw alpha, 16 bits and floats. FFmpeg reads the deep ones back. */
#include "support/cli.h"

#include <math.h>

static void write_shader(const char *color)
{
    test_write_text(
        "a.frag",
        test_format(
            "out vec4 color;\nvoid main() { float x = gl_FragCoord.x - 0.5; color = %s; }\n",
            color));
}

static const void *decode(const char *path, const char *format, size_t bytes)
{
    const struct test_run run =
        check_shell("ffmpeg -v error -i %s -f rawvideo -pix_fmt %s -", path, format);
    check_near(run.out_size, bytes, 0);
    return memcpy(fxb_arena_alloc(test_arena(), bytes, 1), run.out, bytes);
}

static double linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void a_ramp_has_16_bits_of_steps(void **state)
{
    (void)state;
    enum { COUNT = 2048, FIRST = 60000 };
    write_shader("vec4((x + 60000.0) / 65535.0, x / 65535.0, 0.0, 1.0)");
    /* Through a group and over another layer too, where half floats would keep 11 bits. */
    test_write_text("a.json", test_json("{'size': [2048, 1], 'frames': 1, 'layers': [{'effect': "
                                        "'shape'}, {'layers': [{'effect': './a.frag'}]}]}"));
    static const char *const bakes[] = {"a.frag --size 2048x1 --at 0 -o r0.png",
                                        "a.json -o r%d.png", "a.json -o r0.png"};
    for (size_t i = 0; i < FXB_COUNT(bakes); i++) {
        check_shell("rm -f r0.*; fxbake bake %s --bits 16", bakes[i]);
        const uint16_t *pixels = decode("r0.png", "rgba64", 8UL * COUNT);
        for (size_t x = 0; x < COUNT; x++) {
            check_near(pixels[4 * x], FIRST + x, 0);
            check_near(pixels[4 * x + 1], x, 0);
        }
    }
}

static void light_above_one_reaches_an_exr(void **state)
{
    (void)state;
    write_shader("vec4(3.0, 0.5, 0.0, 1.0)");
    check_shell("fxbake bake a.frag --size 1 --at 0 -o a.exr");
    /* The planes are green, blue, red and alpha. */
    const float *pixel = decode("a.exr", "gbrapf32", 16);
    check_near(pixel[2], linear(3), 0.02);
    check_near(pixel[0], linear(0.5), 0.001);

    test_write_text(
        "a.json",
        test_json(
            "{'size': [1, 1], 'color_space': 'linear', 'layers': [{'effect': 'shape', 'opacity': "
            "0.5}, {'effect': 'shape', 'blend': 'add'}, {'effect': 'shape', 'blend': 'add'}]}"));
    check_shell("fxbake bake a.json --frames 1 -o f_%%d.exr --maps emissive");
    pixel = decode("f_0.exr", "gbrapf32", 16);
    check_near(pixel[2], 2.5, 0.01);
    check_near(pixel[3], 0.5, 0.001);
    check_near(((const float *)decode("f_0.emissive.exr", "gbrapf32", 16))[2], 2.5, 0.01);

    check_shell("fxbake pack f_0.exr -o back.png && fxbake bake a.json --at 0 -o direct.png");
    check_near(test_compare(test_read_png("back.png"), test_read_png("direct.png")).largest, 0, 1);
}

/* What is drawn once for all frames, as a target with `from` and a layer's flipbook are, must not
 * pass from one output to another. */
static void an_exr_keeps_its_light_beside_a_png(void **state)
{
    (void)state;
    write_shader("vec4(3.0, 3.0, 0.0, 1.0)");
    test_write_text("e.frag", "vec4 hold(vec2 at) { return texture(p_still, vec2(0.5)); }\n"
                              "vec4 effect(vec2 at) {\n    return vec4(fx_read(t_held, at).r, "
                              "texture(p_book, vec2(0.5)).g, p_blue, 1);\n}\n");
    test_write_text(
        "e.json",
        test_json("{'params': {'still': {'type': 'image'}, 'book': {'type': 'flipbook'}, 'blue': "
                  "{}}, 'targets': {'held': {'from': ['still']}}, 'passes': [{'fragment': "
                  "'e.frag', 'entry': 'hold', 'target': 'held'}, {'fragment': 'e.frag'}]}"));
    test_write_text(
        "a.json",
        test_json("{'size': [1, 1], 'frames': 2, 'layers': [{'name': 'hot', 'effect': './a.frag', "
                  "'visible': false}, {'effect': './e.json', 'params': {'still': '@hot', 'book': "
                  "'@hot', 'frames': 1, 'blue': 't'}}]}"));
    check_shell("fxbake bake a.json -o f_%%d.png -o f_%%d.exr");
    const float *pixel = decode("f_1.exr", "gbrapf32", 16);
    check_near(pixel[2], linear(3), 0.02);
    check_near(pixel[0], linear(3), 0.02);
}

static void raw_alpha_keeps_what_the_shader_wrote(void **state)
{
    (void)state;
    write_shader("vec4(0.8, 0.4, 0.2, x * 0.2)");
    check_shell("fxbake bake a.frag --size 2x1 --frames 1 --alpha raw -o s.png -o f_%%d.png");
    static const char *const paths[] = {"s.png", "f_0.png"};
    for (size_t i = 0; i < FXB_COUNT(paths); i++) {
        check_pixel(test_read_png(paths[i]), 0, 0, 204, 102, 51, 0);
        check_pixel(test_read_png(paths[i]), 1, 0, 204, 102, 51, 51);
    }
    write_shader("vec4(-7.0, 300.0, 0.25, 0.0)");
    check_shell("fxbake bake a.frag --size 1 --at 0 --alpha raw -o a.exr");
    const float *pixel = decode("a.exr", "gbrapf32", 16);
    check(pixel[2] == -7 && pixel[0] == 300 && pixel[1] == 0.25 && pixel[3] == 0);
    check_fails(2, "this picture is a blend", "fxbake bake explosion --alpha raw -o e.png");
}

static void channels_come_from_the_colour_maps_and_layers(void **state)
{
    (void)state;
    test_write_text(
        "a.json",
        test_json("{'size': [8, 4], 'frames': 2, 'fps': 1, 'layers': [{'name': 'fade', 'effect': "
                  "'shape', 'visible': false, 'rect': [4, 0, 4, 4], 'params': {'color': ['t', 't', "
                  "'t', 0.4]}}, {'effect': 'shape', 'params': {'color': '#ff800080'}}]}"));
    check_shell("fxbake bake a.json --columns 2 --channels green,@fade,@fade.alpha,0 -o s.png");
    check_pixel(test_read_png("s.png"), 1, 1, 128, 0, 0, 0);
    check_pixel(test_read_png("s.png"), 5, 1, 128, 0, 102, 0);
    check_pixel(test_read_png("s.png"), 13, 1, 128, 102, 102, 0);
    check_contains(test_read("s.sheet.json", NULL),
                   "\"alpha\": \"raw\", \"channels\": [\"green\", ");

    const double luma = (0.2126 * 255 + 0.7152 * 128) * 128 / 255;
    check_shell("fxbake bake a.json --at 0 --channels luminance -o one.png");
    check_pixel(test_read_png("one.png"), 1, 1, luma, luma, luma, 255);
    check_shell("fxbake bake a.json --at 0 --channels normal.z,alpha -o two.png");
    check_pixel(test_read_png("two.png"), 1, 1, 255, 128, 0, 255);

    check_fails(2, "there is no layer \"fde\"", "fxbake bake a.json --channels @fde -o s.png");
    check_fails(2, "motion.x", "fxbake bake a.json --channels motion.z -o s.png");
    check_fails(2, "one to four", "fxbake bake a.json --channels 0,1,0,1,0 -o s.png");
    check_fails(2, "images have no layers", "fxbake pack one.png --channels @fade -o p.png");
}

static void a_sequence_takes_every_image_format(void **state)
{
    (void)state;
    static const char *const endings[] = {"tga", "webp", "dds --dds-format rgba"};
    test_write_counter("a.json", "");
    for (size_t i = 0; i < FXB_COUNT(endings); i++) {
        check_shell("rm -rf out; fxbake bake a.json -o out/f_%%d.%s && fxbake bake a.json --frames "
                    "3 --fps 10 -o out/f_%%d.%s && test $(ls out | wc -l) = 3",
                    endings[i], endings[i]);
        const uint8_t *pixels = decode("out/f_2.*", "rgba", 4UL * 8 * 8);
        check(pixels[0] == 20 && pixels[1] == 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_ramp_has_16_bits_of_steps),
        TEST(light_above_one_reaches_an_exr),
        TEST(an_exr_keeps_its_light_beside_a_png),
        TEST(raw_alpha_keeps_what_the_shader_wrote),
        TEST(channels_come_from_the_colour_maps_and_layers),
        TEST(a_sequence_takes_every_image_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

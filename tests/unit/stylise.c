/* Streaks, bands, rings and the further kinds of noise. */
#include "support/pictures.h"
#include "support/render.h"

#include <math.h>
#include <stdlib.h>

static struct test_picture render(const char *layers)
{
    return test_render_premultiplied(test_format("{'size': [64, 64], 'layers': [%s]}", layers), 0);
}

static double normal_integral(double z)
{
    return 0.5 * erfc(-z / sqrt(2));
}

#define RIGHT_OF(x) "{'effect': 'shape', 'rect': [" #x ", 0, 64, 64]}, "

static void a_streak_is_gaussian_along_its_way(void **state)
{
    (void)state;
    const struct test_picture slanted = render(RIGHT_OF(
        32) "{'effect': 'blur', 'params': {'kind': 'directional', 'radius': 10, 'angle': 60}}");
    const struct test_picture radial =
        render(RIGHT_OF(48) "{'effect': 'blur', 'params': {'kind': 'radial', 'radius': 8}}");
    const struct test_picture spun =
        render(RIGHT_OF(32) "{'effect': 'blur', 'params': {'kind': 'spin', 'radius': 8}}");
    for (int x = 24; x < 40; x++) {
        const double across = x + 0.5 - 32;
        check_near(test_pixel(slanted, x, 32)[3], 255 * normal_integral(across / 5), 4);
        check_near(test_pixel(radial, x + 16, 32)[3],
                   255 * normal_integral(log(1 + across / 16) * 4), 5);
        check_near(test_pixel(spun, x, 11)[3], 255 * normal_integral(atan(across / 20.5) * 4), 5);
    }
}

#define RAMP                                                                                       \
    "{'effect': 'shape', 'params': {'gradient': ['black', 'white'], 'gradient_angle': 0}}, "

static void bands_start_at_their_levels_with_smooth_edges(void **state)
{
    (void)state;
    /* The edges lie at 16.25, 32.25 and 48.25 pixels. */
    const struct test_picture bands =
        render(RAMP "{'effect': 'threshold', 'params': {'level': '16.25 / 64', 'top': '64.25 / "
                    "64', 'steps': 3, 'colors': ['red', 'lime', 'blue']}}");
    check_pixel(bands, 15, 9, 0, 0, 0, 0);
    check_pixel_within(bands, 16, 9, 191, 0, 0, 191, 6);
    check_pixel(bands, 24, 9, 255, 0, 0, 255);
    check_pixel_within(bands, 32, 9, 64, 191, 0, 255, 12);
    check_pixel(bands, 56, 9, 0, 0, 255, 255);
    const struct test_picture own = render("{'effect': 'shape', 'params': {'color': '#ff800099'}}, "
                                           "{'effect': 'threshold', 'params': {'by': 'alpha'}}");
    check_pixel(own, 9, 9, 255, 128, 0, 255);
}

static void a_strip_becomes_a_ring_and_a_strip_again(void **state)
{
    (void)state;
    const struct test_picture ring = render(RAMP "{'effect': 'polar', 'params': {'inner': 16}}");
    check_near(test_area(ring), M_PI * (32 * 32 - 16 * 16), 4);
    for (int y = 20; y < 44; y += 5) {
        const double turn = atan2(55.5 - 32, 32 - y - 0.5) / (2 * M_PI);
        check_pixel_within(ring, 55, y, 255 * turn, 255 * turn, 255 * turn, 255, 1.5);
    }
    const char *there =
        "{'effect': 'polar', 'params': {'inner': 12, 'angle': 50, 'twist': 90, 'to': '%s'}}";
    const struct test_picture back =
        render(test_format(RAMP "%s, %s", test_format(there, "ring"), test_format(there, "strip")));
    for (int x = 8; x < 56; x++)
        check_near(test_pixel(back, x, 30)[0], 255 * (x + 0.5) / 64, 1.5);
    check_contains(
        test_render_error(
            "{'size': [64, 64], 'layers': [{'effect': 'polar', 'params': {'inner': 40}}]}", 0),
        "wider than the ring");
}

static struct test_picture noise(const char *kind, const char *more)
{
    return render(test_format("{'effect': 'noise', 'params': {'kind': '%s' %s}}", kind, more));
}

static void every_noise_is_a_shifted_copy_of_itself(void **state)
{
    (void)state;
    static const char *const kinds[] = {"edges", "ridged", "caustics", "curl"};
    for (size_t i = 0; i < FXB_COUNT(kinds); i++) {
        const struct test_clip clip = test_open(
            test_format("{'size': [64, 64], 'fps': 1, 'frames': 2, 'layers': [{'effect': 'noise', "
                        "'params': {'kind': '%s', 'size': 16, 'scroll': [32, 32]}}]}",
                        kinds[i]),
            0, 1);
        const struct test_picture first = test_draw(clip, 0, true),
                                  second = test_draw(clip, 1, true);
        check(test_compare(first, second).mean > 5);
        for (int y = 0; y <= 32; y += 32)
            for (int x = 0; x <= 32; x += 32)
                check_same(test_crop(first, x, y, 32, 32),
                           test_crop(second, 32 - x, 32 - y, 32, 32), 1);
    }
}

static void curl_neither_gathers_nor_spreads(void **state)
{
    (void)state;
    const struct test_picture map = noise("curl", "");
    double divergence = 0, rotation = 0;
    for (int at = 0; at < 62 * 62; at++) {
        const int x = 1 + at % 62, y = 1 + at / 62;
        const uint8_t *left = test_pixel(map, x - 1, y), *right = test_pixel(map, x + 1, y),
                      *above = test_pixel(map, x, y - 1), *below = test_pixel(map, x, y + 1);
        divergence += abs(right[0] - left[0] + below[1] - above[1]);
        rotation += abs(right[1] - left[1] - below[0] + above[0]);
    }
    check(divergence < rotation / 10);
}

static void blue_noise_is_even_and_has_no_coarse_grain(void **state)
{
    (void)state;
    const struct test_picture blue = noise("blue", ""), coarse = test_reduce(blue, 8);
    int quarters[4] = {0};
    for (int at = 0; at < 64 * 64; at++)
        quarters[test_pixel(blue, at % 64, at / 64)[0] / 64]++;
    for (int i = 0; i < 4; i++)
        check_near(quarters[i], 1024, 100);
    double squares = 0;
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            squares += pow(test_pixel(coarse, x, y)[0] - 127.5, 2) / 64;
    /* White noise would leave 255 / sqrt(12 * 64). */
    check(sqrt(squares) < 0.5 * 255 / sqrt(12 * 64));
}

static void any_of_them_fills_or_masks_any_other(void **state)
{
    (void)state;
    static const char *const kinds[] = {
        "'effect': 'shape', 'params': {'kind': 'star'",
        "'effect': 'text', 'params': {'text': 'W', 'size': 60",
        "'effect': 'vector', 'params': {'path': 'M3 9L60 20L30 61z', 'fill': 'white'",
        "'effect': 'gradient', 'params': {'colors': ['white', '#ffffff00']"};
    for (size_t i = 0; i < FXB_COUNT(kinds) * FXB_COUNT(kinds); i++) {
        const char *a = kinds[i / FXB_COUNT(kinds)], *b = kinds[i % FXB_COUNT(kinds)];
        const struct test_picture first = render(test_format("{%s}}", a)),
                                  second = render(test_format("{%s}}", b));
        const struct test_picture masked = render(test_format("{%s}, 'mask': {%s}}}", a, b));
        for (int at = 0; at < 4 * 64 * 64; at++)
            check_near(masked.pixels[at], first.pixels[at] * second.pixels[at] / 255.0, 2);
        if (a != kinds[3])
            check_same(render(test_format("{%s, 'texture': {%s}}}}", a, b)), masked, 1);
    }
}

/* A ramp and a soft edge under grain that changes in every frame, as a block of the palette. */
static struct test_clip grainy(bool is_clean)
{
    return test_open(
        test_format(
            "{'size': [48, 48], 'fps': 10, 'frames': 12, 'loop': true, 'layers': ["
            "{'effect': 'gradient', 'params': {'kind': 'radial', 'colors': ['white', 'red', "
            "'#00000000']}},"
            "{'effect': 'noise', 'opacity': 0.2, 'params': {'size': 2, 'speed': 10}},"
            "{'effect': 'pixelate', 'params': {'size': 1, 'palette': ['white', 'red', 'maroon'], "
            "'alpha_threshold': 0.5, 'clean': %s}}]}",
            is_clean ? "true" : "false"),
        0, 1);
}

static bool is_lone(struct test_picture picture, int x, int y)
{
    int alike = 0;
    for (int i = 0; i < 9; i++)
        alike += !memcmp(test_pixel(picture, x, y),
                         test_pixel(picture, x + i % 3 - 1, y + i / 3 - 1), 4);
    return alike == 1;
}

static void clean_pixel_art_has_no_strays_and_no_flicker(void **state)
{
    (void)state;
    for (int is_clean = 0; is_clean < 2; is_clean++) {
        const struct test_clip clip = grainy(is_clean);
        struct test_picture frames[12];
        int lone = 0, flickers = 0;
        for (int i = 0; i < 12; i++)
            frames[i] = test_draw(clip, i, false);
        for (int i = 0; i < 12; i++) {
            for (int at = 0; at < 46 * 46; at++) {
                const int x = 1 + at % 46, y = 1 + at / 46;
                const uint8_t *before = test_pixel(frames[(i + 11) % 12], x, y);
                lone += is_lone(frames[i], x, y);
                flickers += memcmp(before, test_pixel(frames[i], x, y), 4) != 0 &&
                            memcmp(before, test_pixel(frames[(i + 1) % 12], x, y), 4) == 0;
            }
        }
        if (is_clean ? lone || flickers : !lone || flickers < 200)
            test_fail("clean %d: %d lone pixels, %d flickers", is_clean, lone, flickers);
        check_same(test_draw(grainy(is_clean), 7, false), frames[7], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_streak_is_gaussian_along_its_way),
        TEST(bands_start_at_their_levels_with_smooth_edges),
        TEST(a_strip_becomes_a_ring_and_a_strip_again),
        TEST(every_noise_is_a_shifted_copy_of_itself),
        TEST(any_of_them_fills_or_masks_any_other),
        TEST(clean_pixel_art_has_no_strays_and_no_flicker),
        TEST(curl_neither_gathers_nor_spreads),
        TEST(blue_noise_is_even_and_has_no_coarse_grain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

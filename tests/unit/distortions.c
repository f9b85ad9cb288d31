/* The shockwave, the beam, and displacement as a map. */
#include "support/pictures.h"
#include "support/render.h"

enum { WIDTH = 128, HEIGHT = 96 };

/* Red is 2x and green is 2y, so a pixel tells where it was read from. */
static int write_ramps(void **state)
{
    static uint8_t pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(pixels[y][x], (uint8_t[]){(uint8_t)(2 * x), (uint8_t)(2 * y), 0, 255}, 4);
    const int status = test_enter_folder(state);
    test_write_png("ramps.png", (struct test_picture){WIDTH, HEIGHT, **pixels});
    return status;
}

static const char ramps[] = "{'effect': 'image', 'params': {'image': 'ramps.png'}},";

static const char *layer(const char *effect, const char *params)
{
    return test_format("{'effect': '%s', 'seed': 1, 'params': {%s}}", effect, params);
}

static struct test_picture draw(const char *settings, const char *beneath, const char *top,
                                int frame)
{
    return test_render(test_format("{'size': [%d, %d], %s 'layers': [%s %s]}", WIDTH, HEIGHT,
                                   settings, beneath, top),
                       frame);
}

static void check_read_from(struct test_picture picture, int x, int y, double right, double down)
{
    const bool is_still = right == 0 && down == 0;
    check_pixel_within(picture, x, y, 2 * (x + right), 2 * (y + down), 0, 255, is_still ? 0 : 1);
}

static const char ring[] = "'center': [60, 50], 'radius': 30, 'thickness': 20, 'strength': 6";

static void a_shockwave_is_round_and_pushes_along_its_radius(void **state)
{
    (void)state;
    const struct test_picture picture = draw("", ramps, layer("shockwave", ring), 0);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double dx = x + 0.5 - 60, dy = y + 0.5 - 50, reach = hypot(dx, dy);
            const double push = 6 * pow(fmax(1 - pow((reach - 30) / 10, 2), 0), 2);
            check_read_from(picture, x, y, -push * dx / reach, -push * dy / reach);
        }
    }
}

static void its_extras_leave_the_outside_untouched(void **state)
{
    (void)state;
    const char *params = test_format("%s, 'rim': 1, 'fringe': 1, 'streaks': 0.5", ring);
    const struct test_picture picture = draw("", ramps, layer("shockwave", params), 0);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double reach = hypot(x + 0.5 - 60, y + 0.5 - 50);
            if (fabs(reach - 30) >= 10)
                check_read_from(picture, x, y, 0, 0);
            check(fabs(reach - 38.7) > 0.3 || test_pixel(picture, x, y)[2] > 240);
        }
    }
}

static void a_fringe_pushes_red_further(void **state)
{
    (void)state;
    const char *params = "'center': [60.5, 50.5], 'radius': 30, 'strength': 6, 'fringe': 0.5";
    const struct test_picture picture = draw("", ramps, layer("shockwave", params), 0);
    check_read_from(picture, 90, 50, -9, 0);
    check_read_from(picture, 60, 80, 0, -6);
}

/* Adds what a lens of radius 16 and strength 5 does, at a point measured from its middle. */
static void add_lens(double dx, double dy, double weight, double read[2])
{
    const double peak = pow(1 - 1.0 / 5, 2) / sqrt(5);
    const double gain = 5 * weight * pow(fmax(1 - (dx * dx + dy * dy) / 256, 0), 2) / 16 / peak;
    read[0] -= gain * dx;
    read[1] -= gain * dy;
}

/* 100 pixels long, heading (0.8, 0.6). */
static const char slant[] =
    "'from': [24, 18], 'to': [104, 78], 'bend': 5, 'bend_width': 32, 'thickness': 0, 'speed': 30";

static void a_strip_bends_evenly_along_the_beam(void **state)
{
    (void)state;
    const char *params = test_format("%s, 'bend_by': 'strip', 'energy': 0", slant);
    const struct test_picture picture = draw("", ramps, layer("beam", params), 7);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double dx = x + 0.5 - 24, dy = y + 0.5 - 18;
            const double along = fmin(fmax(0.8 * dx + 0.6 * dy, 0), 100);
            double read[2] = {0};
            add_lens(dx - 0.8 * along, dy - 0.6 * along, 1, read);
            check_read_from(picture, x, y, read[0], read[1]);
        }
    }
}

static void lenses_stream_along_the_beam(void **state)
{
    (void)state;
    const struct test_picture picture = draw("", ramps, layer("beam", slant), 7);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double read[2] = {0};
            for (int along = 7; along < 100; along += 24)
                add_lens(x + 0.5 - 24 - 0.8 * along, y + 0.5 - 18 - 0.6 * along,
                         fmin(fmin(along, 100 - along) / 16, 1), read);
            check_read_from(picture, x, y, read[0], read[1]);
        }
    }
}

static void a_beam_has_a_core_a_body_and_a_glow(void **state)
{
    (void)state;
    const char *top =
        layer("beam", "'from': [30, 48.5], 'to': [98, 48.5], 'thickness': 20, "
                      "'energy': 0, 'color': 'red', 'glow': 12, 'glow_color': 'blue'");
    const struct test_picture picture = draw("", "", top, 0);
    for (int x = 30; x < 98; x++) {
        check_pixel(picture, x, 48, 255, 255, 255, 255);
        check_pixel(picture, x, 54, 255, 0, 0, 255);
        check(test_pixel(picture, x, 60)[2] == 255 && test_pixel(picture, x, 60)[3] > 40);
        check_pixel(picture, x, 70, 0, 0, 0, 0);
    }
    /* A box with a half disc at each end, cut half-way through the soft edge. */
    check_near(test_area(draw("'pixel_art': true,", "", top, 0)), 68 * 17 + M_PI * 8.25 * 8.25, 12);
}

static void a_beam_s_energy_loops(void **state)
{
    (void)state;
    /* At 170 px/s nothing would come round in a second unless it were snapped. */
    const char *top = layer("beam", "'speed': 170, 'coils': 2, 'bend': 5");
    const char *loop = "'loop': true, 'fps': 1000,";
    const struct test_picture first = draw(loop, ramps, top, 0);
    check(test_compare(first, draw(loop, ramps, top, 999)).mean < 0.2);
    check(test_compare(first, draw(loop, ramps, top, 470)).mean > 1);
}

static void displace_reproduces_each_effect_from_its_map(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"shockwave", ring},
                                    {"beam", slant},
                                    {"beam", test_format("%s, 'bend_by': 'strip'", slant)},
                                    {"ripple", "'distortion': 3"},
                                    {"displace", "'strength': [7, 4]"}};
    const char *const spaces[] = {"", "'color_space': 'linear',"};
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const char *map =
            layer(cases[i][0], test_format("%s, 'output': 'map', 'map_scale': 8", cases[i][1]));
        const char *file = test_format("map%zu.png", i);
        const char *from_file = layer("displace", test_format("'map': '%s', 'strength': 8", file));
        const char *from_layer = layer("displace", test_format("'map': %s, 'strength': 8", map));
        test_write_png(file, draw("", "", map, 7));
        for (size_t j = 0; j < FXB_COUNT(spaces); j++) {
            const struct test_picture direct =
                draw(spaces[j], ramps, layer(cases[i][0], cases[i][1]), 7);
            check(test_compare(direct, test_read_png("ramps.png")).largest >= 6);
            check_same(draw(spaces[j], ramps, map, 7), test_read_png(file), 0);
            check_same(draw(spaces[j], ramps, from_file, 7), direct, 1);
            check_same(draw(spaces[j], ramps, from_layer, 7), direct, 1);
        }
    }
}

static void maps_rest_at_128_keep_their_scale_and_merge(void **state)
{
    (void)state;
    const char *wave = "{'effect': 'shockwave', 'params': {'center': [60.5, 50.5], 'radius': 30, "
                       "'strength': 8, 'rim': 1, 'output': '%s'}}%s";
    const char *first = test_format(wave, "merged", ",");
    const struct test_picture one = draw("", first, test_format(wave, "map", ""), 0);
    const struct test_picture two =
        draw("'color_space': 'linear',", first, test_format(wave, "merged", ""), 0);
    check_pixel_within(one, 0, 0, 128, 128, 128, 255, 0);
    check_pixel_within(two, 0, 0, 128, 128, 128, 255, 0);
    check_pixel_within(one, 90, 50, 128 - 127 * 8 / 32.0, 128, 128, 255, 0.5);
    check_pixel_within(one, 60, 20, 128, 128 + 127 * 8 / 32.0, 128, 255, 0.5);
    /* The second wave reads the first half-way to its inner edge. */
    check_pixel(two, 90, 50, 128 - 127 * 8 * (1 + 0.75 * 0.75) / 32, 128, 128, 255);
    check_contains(test_render_error("{'layers': [{'effect': 'shockwave', 'params': "
                                     "{'output': 'map', 'strength': 40}}]}",
                                     0),
                   "raise map_scale");
}

#define RAMPS_TEST(function) cmocka_unit_test_setup(function, write_ramps)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RAMPS_TEST(a_shockwave_is_round_and_pushes_along_its_radius),
        RAMPS_TEST(its_extras_leave_the_outside_untouched),
        RAMPS_TEST(a_fringe_pushes_red_further),
        RAMPS_TEST(a_strip_bends_evenly_along_the_beam),
        RAMPS_TEST(lenses_stream_along_the_beam),
        TEST(a_beam_has_a_core_a_body_and_a_glow),
        RAMPS_TEST(a_beam_s_energy_loops),
        RAMPS_TEST(displace_reproduces_each_effect_from_its_map),
        TEST(maps_rest_at_128_keep_their_scale_and_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* liquid, progress-bar and progress-ring. */
#include "support/pictures.h"
#include "support/render.h"

static double clamp(double x)
{
    return fmin(fmax(x, 0), 1);
}

static struct test_clip open_effect(const char *effect, int width, int height, const char *params)
{
    return test_open(test_format("{'size': [%d, %d], 'fps': 20, 'frames': 61, 'layers': "
                                 "[{'effect': '%s', 'params': {%s}}]}",
                                 width, height, effect, params),
                     0, 1);
}

static struct test_picture draw_bar(const char *params, int frame)
{
    return test_draw(open_effect("progress-bar", 60, 4, params), frame, false);
}

static void the_liquids_surface_follows_its_formula(void **state)
{
    (void)state;
    static const double fills[] = {0, 0.04, 0.6, 0.97, 1};
    for (int i = 0; i < 10; i++) {
        const double fill = fills[i / 2], weights = i % 2 ? 2 : 1, t = 0.75;
        const struct test_picture picture = test_draw(
            open_effect(
                "liquid", 200, 100,
                test_format(
                    "'fill': %g, 'amplitude': 0.05, 'frequency': 8, 'speed': '1 + t', 'waves': %d",
                    fill, i % 2 ? 3 : 1)),
            15, false);
        const double phase = 8 * (t + t * t / 2),
                     height = fmin(0.05, fmin(fill, 1 - fill) / weights);
        for (int x = 0; x < 200; x++) {
            const double angle = 8 * (x + 0.5) / 200;
            const double wave =
                sin(angle + phase) + i % 2 * (sin(angle / 2 + phase) + sin(2 * angle + phase)) / 2;
            check_near(test_sum(picture, 3, x, 0, 1, 100), 100 * (fill + height * wave), 0.1);
        }
        check_near(test_pixel(picture, 100, 99)[3], fill > 0 ? 255 : 0, 0);
    }
}

static void the_liquids_texture_rides_the_wave(void **state)
{
    (void)state;
    const struct test_picture picture = test_draw(
        open_effect(
            "liquid", 100, 100,
            "'fill': 0.8, 'amplitude': 0.1, 'frequency': 6, 'waves': 1, 'color': [1, 0.5, 0],"
            "'texture': {'effect': 'gradient', 'params': {'angle': 90, 'colors': ['black', "
            "'white']}}"),
        0, false);
    for (int x = 0; x < 100; x += 7) {
        const double v = 0.605 + 0.1 * sin(6 * (x + 0.5) / 100);
        check_pixel(picture, x, 60, 255 * v, 127.5 * v, 0, 255);
    }
}

static void the_liquids_extras_keep_its_level(void **state)
{
    (void)state;
    static const char *const directions[] = {"up", "right", "down", "left"};
    static const int wet[][2] = {{20, 38}, {1, 20}, {20, 1}, {38, 20}};
    for (int i = 0; i < 4; i++) {
        const struct test_picture picture =
            test_draw(open_effect("liquid", 40, 40,
                                  test_format("'fill': 0.25, 'amplitude': 0, 'direction': '%s', "
                                              "'foam': 2, 'bubbles': 1, 'depth': 9",
                                              directions[i])),
                      3, false);
        check_near(test_area(picture), 400, 0.5);
        assert_int_equal(test_pixel(picture, wet[i][0], wet[i][1])[3], 255);
    }
    const struct test_clip struck =
        open_effect("liquid", 40, 100, "'fill': 't < 0.2 ? 0.8 : 0.5', 'amplitude': 0, 'slosh': 1");
    const struct test_picture rocking = test_draw(struck, 7, false),
                              settled = test_draw(struck, 60, false);
    check_near(test_area(rocking), 2000, 2);
    check(fabs(test_sum(rocking, 3, 0, 0, 1, 100) - test_sum(rocking, 3, 39, 0, 1, 100)) > 10);
    check_near(test_sum(settled, 3, 0, 0, 1, 100), 50, 0.01);
}

static void write_map(int (*grey)(int x))
{
    uint8_t pixels[60][4];
    for (int x = 0; x < 60; x++)
        memcpy(pixels[x], (uint8_t[]){(uint8_t)grey(x), 0, 0, 255}, 4);
    test_write_png("map.png", (struct test_picture){60, 1, *pixels});
}

static int scattered(int x)
{
    return x * 67 % 256;
}

static void coverage_follows_the_map(void **state)
{
    (void)state;
    write_map(scattered);
    const struct test_clip clip =
        open_effect("progress-bar", 60, 4, "'fill_map': 'map.png', 'transition': 4");
    for (int frame = 0; frame <= 60; frame += 12) {
        const struct test_picture picture = test_draw(clip, frame, false);
        for (int x = 0; x < 60; x++) {
            const double m = scattered(x) / 255.0;
            check_near(test_pixel(picture, x, 1)[3],
                       255 * (m > 0) * clamp((m - 1 + frame / 60.0 * 1.25) * 4), 1);
        }
    }
}

static void fifteen_greys_fill_in_fifteen_steps(void **state)
{
    (void)state;
    /* The bands do not fall on whole pixels, and the colour space must not bend them. */
    const struct test_clip clip =
        test_open("{'size': [100, 2], 'frames': 200, 'color_space': 'linear', 'layers': "
                  "[{'effect': 'progress-bar', 'params': {'transition': 100000,"
                  "'fill_map': {'effect': 'gradient', 'params': {'steps': 15, 'colors': "
                  "['#f6f6f6', '#080808']}}}}]}",
                  0, 1);
    int steps = 0;
    double before = 0;
    for (int frame = 0; frame < 200; frame++) {
        const double filled = test_area(test_draw(clip, frame, false)) / 2;
        if (filled != before) {
            steps++;
            check_near(filled, steps * 100 / 15.0, 0.5);
            check_near(frame / 199.0, (steps - 0.5) / 15, 0.01);
        }
        before = filled;
    }
    assert_int_equal(steps, 15);
}

static void colour_follows_the_amount_and_is_clamped_before_coverage(void **state)
{
    (void)state;
    const char *colors = "'color_min': [0.8, 0, 0.2], 'color_max': [0, 0.4, 0.2], 'brightness': "
                         "1.5, 'amount_low': 0.25, 'amount_high':";
    for (int frame = 6; frame <= 60; frame += 9) {
        const double k = clamp((frame / 60.0 - 0.25) / 0.5);
        check_pixel(draw_bar(test_format("%s 0.75", colors), frame), 0, 0,
                    255 * clamp(1.2 * (1 - k)), 255 * 0.6 * k, 255 * 0.3, 255);
    }
    check_pixel(draw_bar(test_format("%s 0.25", colors), 14), 0, 0, 255, 0, 76.5, 255);
    check_pixel(draw_bar(test_format("%s 0.25", colors), 15), 0, 0, 0, 153, 76.5, 255);
    write_map(scattered);
    const struct test_picture soft = test_draw(
        open_effect("progress-bar", 60, 4,
                    "'fill_map': 'map.png', 'transition': 1, 'amount': 0.5, 'brightness': 9"),
        0, true);
    check_pixel(soft, 1, 0, 67, 67, 67, 67);
}

static void the_pulse_keeps_its_phase_while_its_speed_changes(void **state)
{
    (void)state;
    const struct test_clip clip =
        open_effect("progress-bar", 60, 4,
                    "'amount': 't / 3', 'brightness': 0.5, 'pulse_speed_min': 1, "
                    "'pulse_speed_max': 4, 'pulse_strength_min': 0.2, 'pulse_strength_max': 0.8");
    for (int frame = 2; frame <= 60; frame++) {
        const double t = frame / 20.0;
        check_near(test_pixel(test_draw(clip, frame, false), 0, 0)[0],
                   127.5 * (1 + (0.2 + 0.2 * t) * sin(2 * M_PI * (t + t * t / 2))), 1);
    }
}

static void the_foreground_tiles_and_pans(void **state)
{
    (void)state;
    static const struct {
        const char *params;
        double pan;
    } cases[] = {
        {"'pan_speed': [0.3, 0]", 0.3 * 2.25},
        {"'pan_speed': [0.3, 0], 'pan_step': 0.25", 0.5},
        {"'pan_speed': [-0.4, 0], 'pan_by': 'amount'", -0.4 * 0.75},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const struct test_picture picture =
            draw_bar(test_format("'foreground': {'effect': 'gradient', 'params': {'colors': "
                                 "['black', 'white']}}, 'tiling': [2, 1], %s",
                                 cases[i].params),
                     45);
        for (int x = 0; x < 40; x++) {
            const double u = fmod(2 * (x + 0.5) / 60 + cases[i].pan + 1, 1);
            if (u > 0.02 && u < 0.98)
                check_near(test_pixel(picture, x, 0)[0], 255 * u, 1);
        }
    }
}

static void motion_blur_widens_a_moving_edge(void **state)
{
    (void)state;
    write_map(scattered);
    const struct test_picture picture =
        draw_bar("'fill_map': 'map.png', 'transition': 20, 'motion_blur': 12", 30);
    const double contrast = 1 / (1 / 20.0 + 12 / 60.0), m = scattered(2) / 255.0;
    check_near(test_pixel(picture, 2, 0)[3],
               255 * clamp((m - 1 + 0.5 * (1 + 1 / contrast)) * contrast), 1);
}

static void one_texture_holds_foreground_map_and_background(void **state)
{
    (void)state;
    /* A margin, then three columns: filled, not yet filled, and outside the map. */
    static const uint8_t pixels[2][4][4] = {
        {{9, 9, 9, 9}, {10, 20, 200, 255}, {10, 20, 200, 40}, {10, 20, 200, 0}},
        {{9, 9, 9, 9}, {200, 200, 200, 255}, {200, 200, 200, 128}, {200, 200, 200, 255}}};
    test_write_png("bar.png", (struct test_picture){4, 2, **pixels});
    const char *params = "'texture': 'bar.png', 'texture_rect': [1, 0, 3, 2], 'amount': 0.5, "
                         "'inside_color': 'red', 'frame_color': 'lime'";
    struct test_picture picture = test_draw(open_effect("progress-bar", 3, 1, params), 0, false);
    check_pixel(picture, 0, 0, 10, 20, 200, 255);
    check_pixel(picture, 1, 0, 200, 0, 0, 128);
    check_pixel(picture, 2, 0, 0, 200, 0, 255);
    picture = test_draw(
        open_effect("progress-bar", 3, 1, test_format("%s, 'map_channel': 'blue'", params)), 0,
        false);
    check_pixel(picture, 2, 0, 10, 20, 200, 255);
}

static void a_ring_covers_its_share(void **state)
{
    (void)state;
    const struct test_clip flat = open_effect(
        "progress-ring", 80, 80, "'thickness': 10, 'caps': 'flat', 'colors': ['black', 'white']");
    const struct test_clip round = open_effect("progress-ring", 80, 80, "'thickness': 10");
    const double whole = M_PI * (40 * 40 - 30 * 30);
    for (int frame = 0; frame <= 60; frame += 15) {
        check_near(test_area(test_draw(flat, frame, false)), whole * frame / 60, 3);
        check_near(test_area(test_draw(round, frame, false)),
                   whole * frame / 60 + (frame % 60 ? M_PI * 25 : 0), 4);
    }
    const struct test_picture half = test_draw(flat, 30, false);
    check_near(test_sum(half, 3, 0, 0, 40, 80), 0, 0.5);
    check_pixel_within(half, 75, 40, 128, 128, 128, 255, 2);
    const struct test_clip spinner =
        open_effect("progress-ring", 80, 80, "'spinner': true, 'speed': 1, 'glow': 5");
    check_same(test_draw(spinner, 3, true), test_draw(spinner, 23, true), 1);
    check(test_compare(test_draw(spinner, 3, true), test_draw(spinner, 8, true)).largest == 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_liquids_surface_follows_its_formula),
        TEST(the_liquids_texture_rides_the_wave),
        TEST(the_liquids_extras_keep_its_level),
        TEST(coverage_follows_the_map),
        TEST(fifteen_greys_fill_in_fifteen_steps),
        TEST(colour_follows_the_amount_and_is_clamped_before_coverage),
        TEST(the_pulse_keeps_its_phase_while_its_speed_changes),
        TEST(the_foreground_tiles_and_pans),
        TEST(motion_blur_widens_a_moving_edge),
        TEST(one_texture_holds_foreground_map_and_background),
        TEST(a_ring_covers_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

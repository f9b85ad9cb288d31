#include "support/pictures.h"
#include "support/render.h"

static struct test_picture ribbon(const char *settings, const char *params, int frame)
{
    return test_render(test_format("{'size': [128, 96], %s 'layers': [{'effect': 'ribbon', "
                                   "'params': {'taper': 1, %s}}]}",
                                   settings, params),
                       frame);
}

static double segment_distance(double x, double y, const double from[2], const double to[2])
{
    const double dx = to[0] - from[0], dy = to[1] - from[1];
    const double along = ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy);
    const double share = fmin(fmax(along, 0), 1);
    return hypot(x - from[0] - share * dx, y - from[1] - share * dy);
}

/* A half-clear ribbon shows a gap as less than half, and a fold as more. */
static void check_covers(const double points[5][2], const char *params)
{
    const char *keys = "";
    for (int i = 0; i < 5; i++)
        keys = test_format("%s{'t': %g, 'value': [%g, %g]},", keys, i / 4.0, points[i][0],
                           points[i][1]);
    const struct test_picture picture = ribbon(
        "'duration': 2,",
        test_format("'target': {'keys': [%s]}, 'length': 1, 'alpha': 0.5, %s", keys, params), 30);
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            double away = INFINITY;
            for (int i = 0; i < 4; i++)
                away = fmin(away, segment_distance(x + 0.5, y + 0.5, points[i], points[i + 1]));
            check_near(test_pixel(picture, x, y)[3], 127.5 * fmin(fmax(8.5 - away, 0), 1), 2);
        }
    }
}

static void it_covers_a_hairpin_with_no_gap_or_fold(void **state)
{
    (void)state;
    const double points[5][2] = {{15, 20}, {110, 20}, {30, 20}, {112, 26}, {20, 80}};
    check_covers(points, "");
    check_covers(points, "'crossing': 'lighten'");
    check_covers(points, "'segments': 4");
}

static void it_covers_any_past_positions(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 20; round++) {
        double points[5][2];
        for (int i = 0; i < 5; i++) {
            points[i][0] = test_random(&seed, 128) + i / 8.0;
            points[i][1] = test_random(&seed, 96);
        }
        check_covers(points, "");
    }
}

static void the_head_lags_by_the_exponential_mean(void **state)
{
    (void)state;
    const char *params = "'length': 0.001, 'lag': 0.2, 'thickness': 8, 'target': [%s, 48]";
    for (int frame = 3; frame < 30; frame += 6) {
        /* The responses of a first-order filter to a ramp and to a step. */
        const double t = frame / 30.0, settled = 1 - exp(-t / 0.2);
        const double want[] = {10 + 100 * (t - 0.2 * settled), 10 + 20 * settled};
        const char *const moves[] = {"'10 + 100 * t'", "'t > 0 ? 30 : 10'"};
        for (int i = 0; i < 2; i++) {
            const struct test_picture picture = ribbon("", test_format(params, moves[i]), frame);
            double moment = 0;
            for (int x = 0; x < picture.width; x++)
                moment += (x + 0.5) * test_sum(picture, 3, x, 0, 1, picture.height);
            check_near(moment / test_area(picture), want[i], i ? 0.6 : 0.15);
        }
    }
}

static void width_colour_and_side_run_along_it(void **state)
{
    (void)state;
    const struct test_picture picture =
        test_render("{'size': [128, 96], 'layers': [{'effect': 'ribbon', 'params': {'thickness': "
                    "40, 'path': [[10, 30], [90, 30]], 'color': ['red', 'blue'], 'align': 1}}]}",
                    0);
    for (int x = 20; x < 90; x++) {
        const double near_head = (x + 0.5 - 10) / 80;
        check_near(test_sum(picture, 3, x, 30, 1, 66), 40 * near_head, 0.05);
        check_pixel(picture, x, 32, 255 * near_head, 0, 255 * (1 - near_head), 255);
        check_pixel(picture, x, 29, 0, 0, 0, 0);
    }
}

static void an_image_lies_upright_on_a_ribbon_that_heads_right(void **state)
{
    (void)state;
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255};
    test_write_png("four.png", (struct test_picture){2, 2, texels});
    const char *params = "'path': [[20, 48], [100, 48]], 'thickness': 20, 'image': 'four.png', %s";
    const struct test_picture once = ribbon("", test_format(params, ""), 0);
    check_pixel(once, 15, 42, 255, 0, 0, 255);
    check_pixel(once, 104, 42, 0, 255, 0, 255);
    check_pixel(once, 30, 54, 0, 0, 255, 255);
    const struct test_picture moved =
        ribbon("", test_format(params, "'tiling': 2, 'scroll': 1"), 15);
    check_pixel(moved, 88, 42, 255, 0, 0, 255);
    check_pixel(moved, 72, 42, 0, 255, 0, 255);
}

static void the_newer_part_lies_over_the_older(void **state)
{
    (void)state;
    const char *params = "'path': [[10, 40], [100, 40], [60, 10], [60, 90]], 'crossing': '%s', "
                         "'color': [[0.5, 'red'], [0.5, 'blue']]";
    check_pixel(ribbon("", test_format(params, "over"), 0), 60, 40, 255, 0, 0, 255);
    check_pixel(ribbon("", test_format(params, "lighten"), 0), 60, 40, 255, 0, 255, 255);
}

static void a_loop_carries_the_tail_over_and_a_still_target_is_a_dot(void **state)
{
    (void)state;
    const char *orbit = "'target': ['64 + 30 * cos(tau * t)', '48 + 30 * sin(tau * t)'], "
                        "'length': 0.5, 'thickness': 10";
    check_near(test_area(ribbon("'loop': true,", orbit, 0)), M_PI * (30 * 10 + 25), 3);
    check_near(test_area(ribbon("", orbit, 0)), M_PI * 25, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_covers_a_hairpin_with_no_gap_or_fold),
        TEST(it_covers_any_past_positions),
        TEST(the_head_lags_by_the_exponential_mean),
        TEST(width_colour_and_side_run_along_it),
        TEST(an_image_lies_upright_on_a_ribbon_that_heads_right),
        TEST(the_newer_part_lies_over_the_older),
        TEST(a_loop_carries_the_tail_over_and_a_still_target_is_a_dot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* shape, gradient and noise. */
#include "support/pictures.h"
#include "support/render.h"

static struct test_picture draw(const char *effect, const char *keys, const char *params,
                                double frame)
{
    return test_render(
        test_format("{'size': [96, 64], %s 'layers': [{'effect': '%s', 'params': {%s}}]}", keys,
                    effect, params),
        frame);
}

static void shapes_have_their_areas(void **state)
{
    (void)state;
    const struct {
        const char *params;
        double area;
    } cases[] = {
        {"", 96 * 64},
        {"'radius': 20", 96 * 64 - (4 - M_PI) * 400},
        {"'kind': 'ellipse'", M_PI * 48 * 32},
        {"'kind': 'polygon', 'sides': 6", 3 * sin(M_PI / 3) * 48 * 32},
        {"'kind': 'star', 'sides': 5, 'inner': 0.4", 5 * 0.4 * sin(M_PI / 5) * 48 * 32},
        {"'color': 'transparent', 'stroke': 3", 96 * 64 - 90 * 58},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_near(test_area(draw("shape", "", cases[i].params, 0)), cases[i].area, 4);
    check_near(test_area(test_render("{'size': [64, 64], 'layers': [{'effect': 'shape', 'params': "
                                     "{'kind': 'ring', 'thickness': 7}}]}",
                                     0)),
               M_PI * (32 * 32 - 25 * 25), 2);
    check_near(test_pixel(draw("shape", "", "'softness': 9", 0), 48, 4)[3], 127.5, 1);
}

static void gradients_follow_their_geometry(void **state)
{
    (void)state;
    static const char *const kinds[] = {"linear", "radial", "angular", "spiral", "rings"};
    const double x = 70.5 - 48, y = 44.5 - 32, reach = hypot(x / 48, y / 32);
    const double sweep = atan2(x / 48, -y / 32) / (2 * M_PI);
    const double want[] = {70.5 / 96, reach, sweep, (floor(3 * reach - sweep) + sweep) / 3,
                           (floor(3 * reach) + sweep) / 3};
    for (size_t i = 0; i < FXB_COUNT(kinds); i++)
        check_near(
            test_pixel(draw("gradient", "", test_format("'kind': '%s'", kinds[i]), 0), 70, 44)[0],
            255 - 254 * want[i], 1);
    check_near(test_pixel(draw("gradient", "", "'steps': 3, 'angle': 90", 0), 5, 30)[0], 128, 1);
    check_pixel_within(draw("gradient", "", "'steps': 4", 0), 95, 0, 1, 1, 1, 255, 0);
    check_near(test_area(test_render("{'size': [80, 80], 'layers': [{'effect': 'gradient', "
                                     "'params': {'kind': 'rings', 'turns': 4, 'band': 0.5}}]}",
                                     0)),
               M_PI * 40 * 40 / 2, 6);
}

static void noise_tiles_loops_and_follows_its_seed(void **state)
{
    (void)state;
    static const char *const kinds[] = {"simplex", "value", "cellular"};
    for (size_t i = 0; i < FXB_COUNT(kinds); i++) {
        const char *params = test_format("'kind': '%s', 'size': 13, 'octaves': 2", kinds[i]);
        const struct test_picture still = draw("noise", "", params, 0);
        check_near(test_sum(still, 0, 0, 0, 96, 64) / (96 * 64), 0.47, 0.1);
        check(test_compare(still, draw("noise", "'seed': 1,", params, 0)).mean > 15);

        /* Scrolled by half, the seam is in the middle, and must be no rougher than the rest. */
        const struct test_picture moved =
            draw("noise", "", test_format("%s, 'scroll': [48, 32]", params), 30);
        check_same(test_crop(moved, 48, 32, 48, 32), test_crop(still, 0, 0, 48, 32), 1);
        check(
            test_compare(test_crop(moved, 47, 0, 1, 64), test_crop(moved, 48, 0, 1, 64)).mean <
            2 * test_compare(test_crop(moved, 0, 0, 95, 64), test_crop(moved, 1, 0, 95, 64)).mean);
        check(
            test_compare(test_crop(moved, 0, 31, 96, 1), test_crop(moved, 0, 32, 96, 1)).mean <
            2 * test_compare(test_crop(moved, 0, 0, 96, 63), test_crop(moved, 0, 1, 96, 63)).mean);

        params = test_format("%s, 'speed': 1.3, 'scroll': [9, 0]", params);
        const struct test_picture first = draw("noise", "'loop': true,", params, 0);
        check(test_compare(first, draw("noise", "'loop': true,", params, 29.999)).mean < 0.2);
        check(test_compare(first, draw("noise", "'loop': true,", params, 15)).mean > 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shapes_have_their_areas),
        TEST(gradients_follow_their_geometry),
        TEST(noise_tiles_loops_and_follows_its_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

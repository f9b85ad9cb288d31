#include "support/render.h"

static struct test_picture fluid(const char *beneath, const char *params)
{
    return test_render(test_format("{'size': [129, 65], 'frames': 1, 'layers': [%s"
                                   "{'effect': 'metaballs', 'params': {%s}}]}",
                                   beneath, params),
                       0);
}

#define BALL "'balls': [{'position': [64.5, 32.5], 'radius': 20}]"

static void a_lone_blob_is_a_smooth_disc_of_its_radius(void **state)
{
    (void)state;
    static const char *const sources[] = {"'color': 'red', " BALL,
                                          "'color': 'red', 'burst': 1, 'size': 40, "
                                          "'size_over_life': 1"};
    for (int i = 0; i < 2; i++) {
        const struct test_picture picture = fluid("", sources[i]);
        for (int y = 0; y < picture.height; y++)
            for (int x = 0; x < picture.width; x++)
                check_near(test_pixel(picture, x, y)[3],
                           255 * fmin(fmax(20.5 - hypot(x - 64, y - 32), 0), 1), 8);
        check_pixel(picture, 64, 32, 255, 0, 0, 255);
    }
}

static void two_blobs_merge_where_their_fields_add_up_to_the_threshold(void **state)
{
    (void)state;
    for (int threshold = 1; threshold <= 2; threshold++) {
        /* Midway, 2 ((4 - (half / radius)^2) / 3)^3 = threshold. */
        const double merging = 20 * sqrt(4 - 3 * cbrt(threshold / 2.0));
        for (int side = -1; side <= 1; side += 2) {
            const double half = merging + 0.1 * side;
            const struct test_picture picture =
                fluid("", test_format("'threshold': %d, 'balls': [{'position': [%f, 32.5], "
                                      "'radius': 20}, {'position': [%f, 32.5], 'radius': 20}]",
                                      threshold, 64.5 - half, 64.5 + half));
            assert_int_equal(test_pixel(picture, 64, 32)[3], side < 0 ? 255 : 0);
        }
    }
}

static void a_negative_blob_carves_a_hole(void **state)
{
    (void)state;
    const struct test_picture picture =
        fluid("", "'balls': [{'position': [64, 32], 'radius': 30}, "
                  "{'position': [64, 32], 'radius': 6, 'weight': -2}]");
    assert_int_equal(test_pixel(picture, 64, 32)[3], 0);
    assert_int_equal(test_pixel(picture, 84, 32)[3], 255);
}

static void the_rim_and_highlight_lie_where_they_should(void **state)
{
    (void)state;
    const struct test_picture picture =
        fluid("", BALL
              ", 'color': 'blue', 'rim': 3, 'rim_color': 'red', 'specular': 1, 'light_angle': 180");
    check_pixel(picture, 82, 32, 255, 0, 0, 255);
    check_pixel(picture, 79, 32, 0, 0, 255, 255);
    int brightest = 44;
    for (int x = 44; x < 85; x++)
        if (test_pixel(picture, x, 32)[1] > test_pixel(picture, brightest, 32)[1])
            brightest = x;
    check(brightest > 47 && brightest < 62);
    check_pixel(picture, brightest, 32, 255, 255, 255, 255);
}

static void refraction_tints_and_magnifies_only_inside(void **state)
{
    (void)state;
    const char *scene = "{'effect': 'shape', 'params': {'color': '#404040'}}, "
                        "{'effect': 'shape', 'rect': [56, 0, 17, 65]},";
    const struct test_picture picture =
        fluid(scene, BALL ", 'color': [1, 0.5, 0], 'refraction': 10, 'murk': 0");
    check_pixel(picture, 64, 32, 255, 127.5, 0, 255);
    check_pixel(picture, 75, 32, 255, 127.5, 0, 255);
    check_pixel(picture, 75, 2, 64, 64, 64, 255);
    check_pixel(picture, 64, 2, 255, 255, 255, 255);
}

static void without_refraction_it_blends_like_any_generator(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        "{'size': [129, 65], 'layers': [{'effect': 'shape', 'params': {'color': '#404040'}}, "
        "{'effect': 'metaballs', 'blend': 'add', 'params': {'color': '#800000', " BALL "}}]}",
        0);
    check_pixel(picture, 64, 32, 192, 64, 64, 255);
    check_pixel(picture, 2, 2, 64, 64, 64, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_lone_blob_is_a_smooth_disc_of_its_radius),
        TEST(two_blobs_merge_where_their_fields_add_up_to_the_threshold),
        TEST(a_negative_blob_carves_a_hole),
        TEST(the_rim_and_highlight_lie_where_they_should),
        TEST(refraction_tints_and_magnifies_only_inside),
        TEST(without_refraction_it_blends_like_any_generator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The lighting effect, against the geometry of its lights. */
#include "support/render.h"

enum { SIDE = 128 };

/* A white floor, with the layer "wall" as something that may cast shadows. */
static const char *room(const char *settings, const char *wall, const char *params)
{
    return test_format("{'size': [%d, %d], %s 'layers': [{'effect': 'shape'}, "
                       "{'name': 'wall', 'effect': 'shape', 'visible': false, %s}, "
                       "{'effect': 'lighting', 'params': {'ambient': 'black', %s}}]}",
                       SIDE, SIDE, settings, wall, params);
}

static struct test_picture lit(const char *params)
{
    return test_render(room("", "'rect': [64, 0, 8, 64]", params), 0);
}

static double red(struct test_picture picture, int x, int y)
{
    return test_pixel(picture, x, y)[0];
}

static double falloff(double x, double y, double radius, double power)
{
    return pow(fmax(1 - hypot(x, y) / radius, 0), power);
}

static void lights_fall_off_and_add_at_any_density(void **state)
{
    (void)state;
    const char *source =
        "{'size': [128, 128], 'layers': [{'effect': 'shape', 'params': {'color': '#ff80ff'}}, "
        "{'effect': 'lighting', 'params': {'ambient': '#202020', 'lights': ["
        "{'position': [40, 50], 'radius': 60, 'color': 'yellow', 'intensity': 0.5}, "
        "{'position': [140, 70], 'radius': 110, 'falloff': 1, 'color': 'cyan'}]}}]}";
    for (int density = 1; density <= 2; density++) {
        const struct test_picture picture = test_draw(test_open(source, 0, density), 0, false);
        for (int y = 0; y < picture.height; y++) {
            for (int x = 0; x < picture.width; x++) {
                const double u = (x + 0.5) / density, v = (y + 0.5) / density;
                const double a = 0.5 * falloff(u - 40, v - 50, 60, 2);
                const double b = falloff(u - 140, v - 70, 110, 1);
                check_pixel(picture, x, y, 32 + 255 * a, 128 * (32 / 255.0 + a + b),
                            fmin(32 + 255 * b, 255), 255);
            }
        }
    }
}

/* The share of a ball that shows past the corner (64, 64) of a wall above it. */
static double ball_in_view(double light_x, double size, double x, double y)
{
    const double clear = (y - 64) * (64 - light_x) / hypot(x - 64, y - 64);
    const double side = fmin(fmax(clear / size, -1), 1);
    return 0.5 + (asin(side) + side * sqrt(1 - side * side)) / M_PI;
}

static void umbra_and_penumbra_lie_where_the_geometry_puts_them(void **state)
{
    (void)state;
    static const struct {
        double x, size;
        int density;
    } lights[] = {{24, 6, 1}, {24, 16, 1}, {34, 10, 2}, {-900, 150, 1}};
    for (size_t i = 0; i < FXB_COUNT(lights); i++) {
        const char *params =
            test_format("'occluder': '@wall', 'lights': [{'position': [%g, 64], 'size': %g, "
                        "'radius': 2000, 'falloff': 0}]",
                        lights[i].x, lights[i].size);
        const int density = lights[i].density, x = 120 * density;
        const struct test_picture picture =
            test_draw(test_open(room("", "'rect': [63, 0, 2, 64]", params), 0, density), 0, false);
        for (int y = 40 * density; y < picture.height; y++) {
            const double u = (x + 0.5) / density, v = (y + 0.5) / density;
            /* To within a pixel of the edge's place. */
            const double least = 255 * ball_in_view(lights[i].x, lights[i].size, u, v - 1);
            const double most = 255 * ball_in_view(lights[i].x, lights[i].size, u, v + 1);
            check_near(red(picture, x, y), (least + most) / 2, (most - least) / 2 + 1.5);
            /* A band would be a step that the smooth curve lacks. */
            if (least > 25 && most < 230)
                check_near(red(picture, x, y) - red(picture, x, y - 1),
                           (most - least) / 2 / density, 3.5);
        }
    }
}

static void a_small_occluder_only_dims_a_large_light(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        room("", "'rect': [63, 62, 2, 4]",
             "'occluder': '@wall', 'lights': [{'position': [8, 64], 'size': 16, 'radius': 999, "
             "'falloff': 0}]"),
        0);
    /* Halfway to the light, it hides a strip of 8 across a ball of 32. */
    const double hidden = 2 * (asin(0.25) + 0.25 * sqrt(1 - 0.0625)) / M_PI;
    check_near(red(picture, 120, 64), 255 * (1 - hidden), 8);
}

static void each_light_has_its_own_shadow_and_an_overhead_one_none(void **state)
{
    (void)state;
    const struct test_picture picture = lit(
        "'occluder': '@wall', 'lights': ["
        "{'position': [20, 20], 'color': 'red', 'radius': 999, 'falloff': 0}, "
        "{'position': [110, 20], 'color': 'lime', 'radius': 99, 'falloff': 0, 'size': 0}, "
        "{'position': [20, 20], 'color': 'blue', 'radius': 999, 'falloff': 0, 'overhead': true}]");
    check_pixel(picture, 40, 20, 255, 0, 255, 255);
    check_pixel(picture, 100, 20, 0, 255, 255, 255);
    check_pixel(picture, 68, 100, 255, 255, 255, 255);
    for (int i = 0; i < SIDE * SIDE; i++)
        check(test_pixel(picture, i % SIDE, i / SIDE)[2] == 255);
}

static void no_light_passes_a_wall_one_pixel_thin(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        room(
            "", "'rect': [64, 0, 1, 128]",
            "'occluder': '@wall', 'lights': [{'position': [30, 41], 'radius': 999, 'falloff': 0}]"),
        0);
    for (int y = 0; y < SIDE; y++)
        for (int x = 68; x < SIDE; x++)
            check_near(red(picture, x, y), 0, 0);
}

static void a_moving_occluder_takes_its_shadow_along(void **state)
{
    (void)state;
    const struct test_clip clip = test_open(
        room(
            "'frames': 2,", "'rect': [64, '64 * frame', 8, 64]",
            "'occluder': '@wall', 'lights': [{'position': [20, 64], 'radius': 999, 'falloff': 0}]"),
        0, 1);
    for (int frame = 0; frame < 2; frame++) {
        const struct test_picture picture = test_draw(clip, frame, false);
        check_near(red(picture, 100, 30), 255 * frame, 0);
        check_near(red(picture, 100, 98), 255 * (1 - frame), 0);
    }
}

static void a_spot_light_keeps_to_its_cone(void **state)
{
    (void)state;
    for (int cone = 10; cone < 360; cone += 80) {
        const struct test_picture picture =
            lit(test_format("'lights': [{'radius': 60, 'falloff': 0, 'cone': %d, 'direction': 120, "
                            "'cone_softness': 0}]",
                            cone));
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int x = i % SIDE, y = i / SIDE;
            const double away = hypot(x - 63.5, y - 63.5);
            const double off = fabs(remainder(atan2(y - 63.5, x - 63.5) - 2 * M_PI / 3, 2 * M_PI));
            const double inside = fmin((cone * M_PI / 360 - off) * away, 60 - away);
            if (fabs(inside) > 1)
                check_near(red(picture, x, y), inside > 0 ? 255 : 0, 0);
        }
    }
}

static void pixel_art_has_hard_edges(void **state)
{
    (void)state;
    const struct test_picture picture =
        test_render(room("'pixel_art': true,", "'rect': [80, 50, 8, 8]",
                         "'occluder': '@wall', 'lights': [{'radius': 60, 'falloff': 0, 'size': 0, "
                         "'cone': 200, 'cone_softness': 0}]"),
                    0);
    for (int i = 0; i < SIDE * SIDE; i++)
        check(test_pixel(picture, i % SIDE, i / SIDE)[0] % 255 == 0);
    check_near(red(picture, 104, 44), 0, 0);
    check_near(red(picture, 104, 74), 255, 0);
}

static void a_light_fades_in_and_out(void **state)
{
    (void)state;
    const struct test_clip clip =
        test_open(room("'duration': 4, 'fps': 4,", "'opacity': 1",
                       "'lights': [{'falloff': 0, 'begin': 0.5, 'fade_in': 1, 'fade_out': 2}]"),
                  0, 1);
    for (int frame = 0; frame < 16; frame++) {
        const double t = frame / 4.0;
        check_near(red(test_draw(clip, frame, false), 64, 64),
                   255 * fmax(fmin(fmin(t - 0.5, 1), (4 - t) / 2), 0), 1);
    }
}

static void flicker_keeps_to_its_share_and_loops(void **state)
{
    (void)state;
    const struct test_clip clip =
        test_open(room("'frames': 50, 'loop': true,", "'opacity': 1",
                       "'lights': [{'falloff': 0, 'flicker': 0.4, 'flicker_speed': 4}]"),
                  0, 1);
    double least = 255, most = 0;
    for (int frame = 0; frame < 50; frame++) {
        const double level = red(test_draw(clip, frame, false), 64, 64);
        least = fmin(least, level);
        most = fmax(most, level);
    }
    check(least >= 255 * 0.6 && most - least > 20);
    check_near(red(test_draw(clip, 49.99, false), 64, 64), red(test_draw(clip, 0, false), 64, 64),
               1);
}

static void normals_follow_lambert_and_blinn(void **state)
{
    (void)state;
    /* Both lean by (0.6, 0, 0.8): the bump falls by 96 over 128 pixels. */
    static const char *const surfaces[] = {
        "'normal_map': {'effect': 'shape', 'params': {'color': '#cc80e6'}}",
        "'bump': {'effect': 'gradient', 'params': {'colors': ['white', 'black']}}, 'bump_height': "
        "96"};
    for (int i = 0; i < 2; i++) {
        const struct test_picture picture = lit(
            test_format("%s, 'specular': 0.5, 'shininess': 8, 'lights': [{'position': [100, 64.5], "
                        "'radius': 999, 'falloff': 0, 'elevation': 40, 'intensity': 0.6}]",
                        surfaces[i]));
        for (int x = 4; x < 124; x++) {
            const double lean = atan2(0.6, 0.8), light = atan2(100 - (x + 0.5), 40);
            check_near(red(picture, x, 64),
                       255 * 0.6 * (cos(light - lean) + 0.5 * pow(cos(light / 2 - lean), 8)), 6);
        }
    }
}

static void light_leaves_alpha_alone_and_glow_shows_over_nothing(void **state)
{
    (void)state;
    const struct test_picture picture = test_render_premultiplied(
        "{'size': [64, 8], 'layers': [{'effect': 'shape', 'rect': [0, 0, 8, 8], 'opacity': 0.5}, "
        "{'effect': 'lighting', 'params': {'lights': [{'position': [40.5, 4.5], 'radius': 99, "
        "'intensity': 8, 'color': 'red', 'glow': 0.1, 'glow_radius': 20}]}}]}",
        0);
    check_pixel(picture, 4, 4, 127.5, 32, 40, 127.5);
    check_pixel(picture, 12, 4, 0, 0, 0, 0);
    check_pixel(picture, 50, 4, 255 * 0.8 * pow(0.5, 3), 0, 0, 0);
}

static void bright_pixels_light_their_neighbours(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        "{'size': [128, 64], 'layers': [{'effect': 'shape', 'params': {'color': 'gray'}}, "
        "{'effect': 'shape', 'rect': [28, 28, 8, 8], 'params': {'color': 'yellow'}}, "
        "{'effect': 'shape', 'rect': [92, 28, 8, 8], 'params': {'color': 'red'}}, "
        "{'effect': 'lighting', 'params': {'ambient': 'black', 'emission': 1, 'emission_radius': "
        "24}}]}",
        0);
    check_pixel(picture, 32, 32, 255, 255, 0, 255);
    check(red(picture, 37, 32) > 50);
    for (int x = 38; x < 52; x++) {
        const double level = red(picture, x, 32);
        check(level < red(picture, x - 1, 32));
        check_pixel(picture, 31, x, level, level, 0, 255);
    }
    check_pixel(picture, 96, 32, 0, 0, 0, 255);
    check_pixel(picture, 103, 32, 0, 0, 0, 255);
}

static void all_of_many_lights_shine(void **state)
{
    (void)state;
    const char *lights = "";
    for (int i = 0; i < 256; i++)
        lights = test_format("%s{'position': [%d.5, %d.5], 'radius': 4, 'size': 1}, ", lights,
                             i % 16 * 8 + 4, i / 16 * 8 + 4);
    const struct test_picture picture = lit(test_format("'lights': [%s]", lights));
    for (int i = 0; i < 256; i++)
        check_near(red(picture, i % 16 * 8 + 5, i / 16 * 8 + 4), 255 * falloff(1, 0, 4, 2), 1);
}

static void shadows_reach_across_the_widest_canvas(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        "{'size': [16384, 64], 'layers': [{'effect': 'shape'}, {'effect': 'lighting', 'params': "
        "{'ambient': 'black', 'shadow_detail': 4, 'occluder': {'layers': ["
        "{'effect': 'shape', 'rect': [0, 0, 16384, 4]}, "
        "{'effect': 'shape', 'rect': [16000, 0, 40, 64]}]}, "
        "'lights': [{'position': [4, 6], 'radius': 20000, 'falloff': 0, 'size': 0}]}}]}",
        0);
    check(red(picture, 15900, 60) > 250);
    check_near(red(picture, 16200, 60), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lights_fall_off_and_add_at_any_density),
        TEST(umbra_and_penumbra_lie_where_the_geometry_puts_them),
        TEST(a_small_occluder_only_dims_a_large_light),
        TEST(each_light_has_its_own_shadow_and_an_overhead_one_none),
        TEST(no_light_passes_a_wall_one_pixel_thin),
        TEST(a_moving_occluder_takes_its_shadow_along),
        TEST(a_spot_light_keeps_to_its_cone),
        TEST(pixel_art_has_hard_edges),
        TEST(a_light_fades_in_and_out),
        TEST(flicker_keeps_to_its_share_and_loops),
        TEST(normals_follow_lambert_and_blinn),
        TEST(light_leaves_alpha_alone_and_glow_shows_over_nothing),
        TEST(bright_pixels_light_their_neighbours),
        TEST(all_of_many_lights_shine),
        TEST(shadows_reach_across_the_widest_canvas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

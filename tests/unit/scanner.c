#include "support/render.h"

static struct test_picture scan(const char *settings, const char *beneath, const char *params,
                                int frame)
{
    return test_render(test_format("{'size': [120, 120], %s, 'layers': [%s{'effect': 'scanner', "
                                   "'params': {'color': 'lime', 'glow': 0, %s}}]}",
                                   settings, beneath, params),
                       frame);
}

static void the_wake_fades_with_the_time_since_the_line_passed(void **state)
{
    (void)state;
    /* The line comes back from the bottom at 120 px/s, and is at 40. */
    const struct test_picture picture =
        scan("'duration': 1", "",
             "'rate': 0, 'angle': 90, 'sweep': '1 - t', 'wake': 0.5, 'haze': 1", 20);
    for (int y = 0; y < 120; y++) {
        const double ago = (y + 0.5 - 40) / 120;
        const double wake = ago < 0 ? 0 : pow(fmax(1 - ago / 0.5, 0), 2);
        check_near(test_pixel(picture, 7, y)[3], y == 39 || y == 40 ? 255 : 255 * wake, 1.5);
    }
}

static void a_loop_carries_the_wake_over_but_its_jump_leaves_none(void **state)
{
    (void)state;
    const struct test_picture picture = scan("'loop': true", "", "'rate': 0, 'haze': 1", 3);
    check_near(test_pixel(picture, 110, 7)[3], 255 * pow(1 - (0.1 + 9.5 / 120) / 0.3, 2), 1.5);
    check_pixel(picture, 60, 7, 0, 0, 0, 0);
}

static void it_lights_what_it_has_passed_and_nothing_else(void **state)
{
    (void)state;
    const struct test_picture picture =
        scan("'duration': 1",
             "{'effect': 'shape', 'rect': [0, 0, 120, 60], 'params': {'color': '#404040'}},",
             "'rate': 0, 'sweep': 't', 'haze': 0", 15);
    check(test_pixel(picture, 55, 30)[1] > 160);
    check(test_pixel(picture, 55, 30)[1] > test_pixel(picture, 40, 30)[1]);
    check_pixel(picture, 70, 30, 64, 64, 64, 255);
    check_pixel(picture, 10, 30, 64, 64, 64, 255);
    check_pixel(picture, 55, 90, 0, 0, 0, 0);
}

static void fireflies_are_shed_where_the_line_was(void **state)
{
    (void)state;
    const struct test_picture picture =
        scan("'duration': 1", "",
             "'sweep': 't', 'thickness': 0, 'wake': 0, 'rate': 4000, 'life': 0.25, 'speed': 0, "
             "'turbulence': 0, 'size': 6, 'alpha': 1",
             15);
    for (int x = 0; x < 120; x++) {
        int lit = 0;
        for (int y = 0; y < 120; y++)
            lit += test_pixel(picture, x, y)[3] > 0;
        check(x < 32 || x > 58 || lit > 100);
        check((x >= 27 && x <= 63) || lit == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_wake_fades_with_the_time_since_the_line_passed),
        TEST(a_loop_carries_the_wake_over_but_its_jump_leaves_none),
        TEST(it_lights_what_it_has_passed_and_nothing_else),
        TEST(fireflies_are_shed_where_the_line_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

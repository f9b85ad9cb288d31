#include "support/pictures.h"
#include "support/render.h"

enum { SIDE = 128 };

static struct test_picture bolt(const char *settings, const char *params, int frame)
{
    return test_render(test_format("{'size': [%d, %d], %s 'layers': [{'effect': 'lightning', "
                                   "'params': {'from': [20.5, 30.5], 'to': [100.5, 90.5], %s}}]}",
                                   SIDE, SIDE, settings, params),
                       frame);
}

/* Marks the opaque pixels that are joined to one, and counts them. */
static int flood(struct test_picture picture, int x, int y, bool seen[SIDE][SIDE])
{
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || seen[y][x] ||
        test_pixel(picture, x, y)[3] < 255)
        return 0;
    seen[y][x] = true;
    int count = 1;
    for (int i = 0; i < 9; i++)
        count += flood(picture, x + i % 3 - 1, y + i / 3 - 1, seen);
    return count;
}

static void every_strike_is_one_piece_that_meets_both_ends(void **state)
{
    (void)state;
    for (int frame = 0; frame < 30; frame += 2) {
        const struct test_picture picture =
            bolt("'pixel_art': true,", "'thickness': 1, 'jitter': 14, 'fork_length': 0.25", frame);
        bool seen[SIDE][SIDE] = {0};
        /* No pixel is partly covered, or the area would be greater than the count. */
        check_near(flood(picture, 20, 30, seen), test_area(picture), 1e-6);
        check(seen[90][100]);
    }
}

static void with_no_roughness_it_is_a_line_that_grows(void **state)
{
    (void)state;
    const char *params = "'roughness': 0, 'forks': 0, 'glow': 0, 'thickness': 6, 'grow': %g";
    check_near(test_area(bolt("", test_format(params, 1.0), 0)), 100 * 6 + M_PI * 9, 2);
    check_near(test_area(bolt("", test_format(params, 0.4), 0)), 40 * 6 + M_PI * 9, 2);
    check_near(test_area(bolt("", "'grow': 0", 0)), 0, 0);
}

static void it_follows_a_path_within_its_jitter(void **state)
{
    (void)state;
    const char *params = "'path': [[20.5, 20.5], [20.5, 100.5], [110.5, 100.5]], 'jitter': 8, "
                         "'roughness': 1, 'detail': 1, 'forks': 0, 'thickness': 1";
    for (int frame = 0; frame < 30; frame += 6) {
        const struct test_picture picture = bolt("'pixel_art': true,", params, frame);
        bool seen[SIDE][SIDE] = {0};
        flood(picture, 20, 20, seen);
        check(seen[100][110]);
        double furthest = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                if (seen[y][x])
                    furthest = fmax(furthest, fmin(abs(x - 20), abs(y - 100)));
        check(furthest >= 4 && furthest <= 8);
    }
}

static void it_strikes_anew_at_its_rate(void **state)
{
    (void)state;
    const char *params = "'rate': 6, 'drift': 0, 'flicker': 0";
    for (int frame = 1; frame < 12; frame++) {
        const double change =
            test_compare(bolt("", params, frame - 1), bolt("", params, frame)).mean;
        check(frame % 5 ? change == 0 : change > 1);
    }
    check(test_compare(bolt("", params, 0), bolt("'seed': 1,", params, 0)).mean > 1);
    check_same(bolt("'loop': true,", "'rate': 6.3", 2), bolt("'loop': true,", "'rate': 6", 32), 1);
}

static void forks_add_to_the_same_main_bolt(void **state)
{
    (void)state;
    const struct test_picture bare = bolt("", "'forks': 0, 'glow': 0", 0);
    const struct test_picture forked = bolt("", "'forks': 8, 'glow': 0", 0);
    check(test_area(forked) > 1.15 * test_area(bare));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            check(test_pixel(forked, x, y)[3] >= test_pixel(bare, x, y)[3]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_strike_is_one_piece_that_meets_both_ends),
        TEST(with_no_roughness_it_is_a_line_that_grows),
        TEST(it_follows_a_path_within_its_jitter),
        TEST(it_strikes_anew_at_its_rate),
        TEST(forks_add_to_the_same_main_bolt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

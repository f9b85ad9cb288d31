/* The terrain effect, and maps of cells. */
#include "support/render.h"

static const char *land(const char *settings, const char *params)
{
    return test_format("{'size': [96, 96], %s 'layers': [{'effect': 'terrain', 'params': {%s}}]}",
                       settings, params);
}

#define BLUE "{'color': 'blue'}"

static void a_straight_border_lies_between_its_cells(void **state)
{
    (void)state;
    const char *source =
        land("", "'grounds': [" BLUE ", {'color': 'red', 'cells': ['##....', '##']}]");
    for (int density = 1; density <= 2; density++) {
        const struct test_picture picture = test_draw(test_open(source, 0, density), 0, false);
        for (int i = 0; i < picture.width * picture.height; i++) {
            const int x = i % picture.width, is_red = x < 32 * density;
            check_pixel_within(picture, x, i / picture.width, 255 * is_red, 0, 255 * !is_red, 255,
                               2);
        }
    }
}

static void borders_are_where_the_blobs_sum_to_the_threshold(void **state)
{
    (void)state;
    static const char *const rows[] = {"......", ".#..#.", ".###..", "..#...", "....#.", "......"};
    const struct test_picture picture =
        test_render(land("", "'grounds': [{'threshold': 0.4, 'cells': "
                             "['......', '.#..#.', '.###..', '..#...', '....#.', '......']}]"),
                    0);
    int soft = 0;
    for (int i = 0; i < 96 * 96; i++) {
        const int x = i % 96, y = i / 96, alpha = test_pixel(picture, x, y)[3];
        double filled = 0, total = 0;
        for (int row = -2; row < 8; row++) {
            for (int column = -2; column < 8; column++) {
                const double away = hypot(x - 7.5 - 16 * column, y - 7.5 - 16 * row) / 16;
                const double blob = pow(fmax(1 - pow(away / 1.5, 2), 0), 3);
                total += blob;
                if (row >= 0 && row < 6 && column >= 0 && column < 6 && rows[row][column] == '#')
                    filled += blob;
            }
        }
        if (fabs(filled / total - 0.4) > 0.04)
            check_near(alpha, filled / total > 0.4 ? 255 : 0, 0);
        soft += alpha % 255 != 0;
    }
    check(soft > 150);
}

static void many_types_share_one_map(void **state)
{
    (void)state;
    static const char *const symbols[] = {"a", "b", "é", "è", "≈", "0",
                                          ".", " ", "#", "🌲", "k", "l"};
    const char *row = "", *grounds = "";
    for (int i = 0; i < 12; i++) {
        row = test_format("%s%s", row, symbols[i]);
        grounds =
            test_format("%s{'cells': {'rows': '$map', 'where': '%s'}, 'color': 'rgb(%d, 0, 0)'}, ",
                        grounds, symbols[i], 20 * i);
    }
    const struct test_picture picture = test_render(
        land(test_format("'vars': {'map': ['%s']},", row), test_format("'grounds': [%s]", grounds)),
        0);
    for (int i = 0; i < 12; i++)
        check_pixel(picture, 8 * i + 4, 48, 20 * i, 0, 0, 255);
}

static void an_image_is_a_map_like_text(void **state)
{
    (void)state;
    const uint8_t pixels[] = {255, 255, 255, 255, 0, 0, 0, 255, 255, 255, 255, 0, 255, 0, 0, 255};
    test_write_png("map.png", (struct test_picture){2, 2, pixels});
    const struct test_picture text =
        test_render(land("", "'grounds': [{'cells': ['1 ', '0x']}]"), 0);
    check_pixel(text, 8, 8, 255, 255, 255, 255);
    check_pixel(text, 88, 8, 0, 0, 0, 0);
    check_near(
        test_compare(text, test_render(land("", "'grounds': [{'cells': 'map.png'}]"), 0)).largest,
        0, 0);
}

static void bad_maps_are_refused(void **state)
{
    (void)state;
    check_contains(test_render_error(land("", "'grounds': [{'cells': ['']}]"), 0),
                   "at least one cell");
    check_contains(test_render_error(land("", "'grounds': [{'cells': [[1, 0]]}]"), 0), "a string");
    check_contains(test_render_error(land("", "'grounds': [{'cells': {'where': 'a'}}]"), 0),
                   "rows");
    check_contains(
        test_render_error(land("", test_format("'grounds': [{'cells': ['%20000s']}]", "")), 0),
        "limit");
}

/* The mean difference between two columns, or two rows. */
static double gap(struct test_picture picture, int axis, int first, int second)
{
    double sum = 0;
    for (int i = 0; i < 96; i++)
        for (int channel = 0; channel < 3; channel++)
            sum += abs(test_pixel(picture, axis ? i : first, axis ? first : i)[channel] -
                       test_pixel(picture, axis ? i : second, axis ? second : i)[channel]);
    return sum / (96 * 3);
}

static void opposite_edges_match_under_wrap(void **state)
{
    (void)state;
    for (int wraps = 0; wraps < 2; wraps++) {
        const struct test_picture picture = test_render(
            land("", test_format(
                         "'wrap': %s, 'edge_noise': 6, 'edge_noise_size': 21, 'shadow_length': 30, "
                         "'grounds': [{'color': 'teal', 'waves': 0.3, 'specular': 1}, "
                         "{'cells': ['##.#.', '#..#.', '.....', '#....'], 'rise': 12, 'texture': "
                         "{'effect': 'noise', 'rect': [0, 0, 41, 37]}}]",
                         wraps ? "true" : "false")),
            0);
        for (int axis = 0; axis < 2; axis++) {
            const double beside = fmax(gap(picture, axis, 0, 1), gap(picture, axis, 94, 95));
            check((gap(picture, axis, 95, 0) < 1.5 * beside) == wraps);
        }
    }
}

static void a_wrapped_map_that_is_rolled_rolls_the_picture(void **state)
{
    (void)state;
    const char *const maps[] = {"'#..', '#..', '...'", "'...', '.#.', '.#.'"};
    struct test_picture pictures[2];
    for (int i = 0; i < 2; i++)
        pictures[i] =
            test_render(land("", test_format("'wrap': true, 'shadow_length': 40, 'grounds': [" BLUE
                                             ", {'rise': 20, 'cells': [%s]}]",
                                             maps[i])),
                        0);
    for (int i = 0; i < 96 * 96; i++) {
        const uint8_t *want = test_pixel(pictures[0], i % 96, i / 96);
        check_pixel_within(pictures[1], (i + 32) % 96, (i / 96 + 32) % 96, want[0], want[1],
                           want[2], 255, 2);
    }
}

static void textures_repeat_from_the_top_left(void **state)
{
    (void)state;
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255};
    test_write_png("tile.png", (struct test_picture){3, 1, pixels});
    const struct test_picture picture =
        test_render(land("", "'grounds': [{'texture': 'tile.png'}]"), 0);
    for (int x = 0; x < 96; x++)
        check_pixel(picture, x, 7, 255 * (x % 3 == 0), 255 * (x % 3 == 1), 255 * (x % 3 == 2), 255);
}

static void the_highlight_follows_the_light(void **state)
{
    (void)state;
    const struct test_clip clip =
        test_open(land("'frames': 7,", "'light_elevation': '30 + 10 * frame', 'shininess': 20, "
                                       "'grounds': [{'color': 'black', 'specular': 0.8}]"),
                  0, 1);
    for (int frame = 0; frame < 7; frame++)
        check_near(test_pixel(test_draw(clip, frame, false), 48, 48)[0],
                   255 * 0.8 * pow(cos((60 - 10 * frame) * M_PI / 360), 20), 1);
}

static void high_ground_shades_the_side_away_from_the_light(void **state)
{
    (void)state;
    const struct test_clip clip =
        test_open(land("'frames': 2,",
                       "'light_angle': '180 * frame', 'shade_color': 'black', 'shadow_length': 40, "
                       "'grounds': [{}, {'rise': 24, 'cells': ['..........####..........']}]"),
                  0, 1);
    /* At 45 degrees, the shadow of a ridge from 40 to 56 is about as long as that is high. */
    for (int frame = 0; frame < 2; frame++) {
        const struct test_picture picture = test_draw(clip, frame, false);
        const int away = frame ? 1 : -1;
        check_near(test_pixel(picture, 48 + 16 * away, 48)[0], 0, 1);
        check_near(test_pixel(picture, 48 + 44 * away, 48)[0], 255, 1);
        check_near(test_pixel(picture, 48 - 16 * away, 48)[0], 255, 1);
    }
}

static void grounds_may_change_from_frame_to_frame(void **state)
{
    (void)state;
    static const char *const grounds[] = {
        "{'color': ['frame', 0, 0, 1]}",
        "{'texture': {'effect': 'shape', 'params': {'color': ['frame', 0, 0, 1]}}}"};
    for (int i = 0; i < 2; i++) {
        const struct test_clip clip =
            test_open(land("'frames': 2,", test_format("'grounds': [%s]", grounds[i])), 0, 1);
        for (int frame = 0; frame < 2; frame++)
            check_pixel(test_draw(clip, frame, false), 48, 48, 255 * frame, 0, 0, 255);
    }
}

static void waves_move_and_loop(void **state)
{
    (void)state;
    const struct test_clip clip =
        test_open(land("'frames': 40, 'loop': true,",
                       "'grounds': [{'color': 'navy', 'waves': 0.3, 'specular': 2}]"),
                  0, 1);
    const struct test_picture first = test_draw(clip, 0, false);
    check(test_compare(first, test_draw(clip, 20, false)).mean > 2);
    check(test_compare(first, test_draw(clip, 39.999, false)).largest <= 1);
}

static void pixel_art_has_hard_edges(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        land("'pixel_art': true,",
             "'edge_noise': 5, 'grounds': [{'softness': 0.5, 'cells': ['#..', '.##']}]"),
        0);
    for (int i = 0; i < 96 * 96; i++)
        check(test_pixel(picture, i % 96, i / 96)[3] % 255 == 0);
    check_pixel(picture, 80, 80, 255, 255, 255, 255);
}

static void a_normal_map_gets_the_slopes_as_the_layer_lies(void **state)
{
    (void)state;
    /* The texture falls by 72 over 96 pixels, so it leans by 0.6: to the right, then down. */
    test_write_text(
        "slope.json",
        test_json(
            "{'size': [96, 96], 'frames': 2, 'layers': [{'effect': 'terrain', "
            "'rotation': '90 * frame', 'params': {'grounds': [{'bump': 72, 'texture': {'layers': "
            "[{'effect': 'gradient', 'params': {'colors': ['white', 'black']}}]}}]}}], "
            "'outputs': [{'path': 'out.png', 'columns': 2, 'normal_map': true}]}"));
    check_shell("fxbake bake slope.json --device software");
    const struct test_picture normals = test_read_png("out.normal.png");
    check_pixel_within(normals, 48, 48, 204, 127.5, 229.5, 255, 3);
    check_pixel_within(normals, 144, 48, 127.5, 51, 229.5, 255, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_straight_border_lies_between_its_cells),
        TEST(borders_are_where_the_blobs_sum_to_the_threshold),
        TEST(many_types_share_one_map),
        TEST(an_image_is_a_map_like_text),
        TEST(bad_maps_are_refused),
        TEST(opposite_edges_match_under_wrap),
        TEST(a_wrapped_map_that_is_rolled_rolls_the_picture),
        TEST(textures_repeat_from_the_top_left),
        TEST(the_highlight_follows_the_light),
        TEST(high_ground_shades_the_side_away_from_the_light),
        TEST(grounds_may_change_from_frame_to_frame),
        TEST(waves_move_and_loop),
        TEST(pixel_art_has_hard_edges),
        TEST(a_normal_map_gets_the_slopes_as_the_layer_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

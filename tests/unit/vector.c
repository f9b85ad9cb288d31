/* Paths: SVG's data, fills, strokes, trims, dashes and morphs. */
#include "support/pictures.h"
#include "support/render.h"

#include <math.h>
#include <stdlib.h>

static const char *document(const char *params)
{
    return test_format("{'size': [64, 64], 'fps': 4, 'frames': 5, 'layers': [{'effect': 'vector', "
                       "'params': {%s}}]}",
                       params);
}

static struct test_picture render(const char *params)
{
    return test_render_premultiplied(document(params), 0);
}

/* From librsvg, by way of FFmpeg. */
static struct test_picture reference(const char *style, const char *path)
{
    test_write_text("want.svg", test_format("<svg xmlns='http://www.w3.org/2000/svg' width='64' "
                                            "height='64'><path style='%s' d='%s'/></svg>",
                                            style, path));
    check_shell("ffmpeg -v error -y -i want.svg -pix_fmt rgba want.png");
    return test_read_png("want.png");
}

/* Each rasteriser has its own guess at a pixel in which the outline crosses itself. */
static void check_alike(struct test_picture got, struct test_picture want, int crossings)
{
    double sum = 0;
    for (int at = 0; at < 64 * 64; at++) {
        const int apart = abs(got.pixels[4 * at + 3] - want.pixels[4 * at + 3]);
        crossings -= apart > 32;
        sum += apart;
    }
    check(test_area(want) > 100 && crossings >= 0);
    check_near(sum / (64 * 64), 0, 0.8);
}

static void strokes_agree_with_another_rasteriser(void **state)
{
    (void)state;
    static const char *const paths[] = {
        "M10,50 L20,12 L34,48 H54 V14", "M 8 40 C 8 5 30 5 32 32 S 56 60 56 20",
        "m8,30 q12,-30 24,0 t24,0 m-40,24 l30,0", "M20,20 A20,12 30 1 0 44,30 Z"};
    static const char *const styles[][2] = {
        {"round", "round"}, {"butt", "miter"}, {"square", "bevel"}};
    for (size_t i = 0; i < FXB_COUNT(paths) * FXB_COUNT(styles); i++) {
        const char *path = paths[i / FXB_COUNT(styles)], *const *style =
                                                             styles[i % FXB_COUNT(styles)];
        check_alike(
            render(test_format(
                "'path': '%s', 'thickness': 5, 'cap': '%s', 'join': '%s', 'miter_limit': 10", path,
                style[0], style[1])),
            reference(test_format("fill:none;stroke:white;stroke-width:5;stroke-miterlimit:10;"
                                  "stroke-linecap:%s;stroke-linejoin:%s",
                                  style[0], style[1]),
                      path),
            0);
    }
    const char *star = "M32,4 L49,58 L4,24 L60,24 L15,58 Z";
    for (const char *const *rule = (const char *[]){"nonzero", "evenodd", NULL}; *rule; rule++)
        check_alike(
            render(test_format("'path': '%s', 'fill': 'red', 'fill_rule': '%s'", star, *rule)),
            reference(test_format("fill-rule:%s", *rule), star), 5);
}

#define CIRCLE "'path': 'M32 12a20 20 0 010 40a20 20 0 010-40z', 'cap': 'butt', "

static void areas_follow_from_the_geometry_at_any_density(void **state)
{
    (void)state;
    const double ring = 2 * M_PI * 20 * 3;
    check_near(test_area(render(CIRCLE "'fill': 'red'")), M_PI * 400, 1);
    check_near(test_area(render(CIRCLE "'thickness': 0.2")), ring / 15, 0.8);
    for (int density = 1; density < 10; density *= 3)
        check_near(test_area(test_draw(test_open(document(CIRCLE "'thickness': 3"), 0, density), 0,
                                       true)) /
                       density / density,
                   ring, 1);
    /* From three quarters round, through the start, to the right. */
    const struct test_picture top = render(CIRCLE "'thickness': 3, 'trim': [0.75, 1.25]");
    check_near(test_sum(top, 3, 0, 0, 64, 32), ring / 2, 1);
    check_near(test_sum(top, 3, 0, 33, 64, 31), 0, 0);
    check_near(test_area(render(CIRCLE "'trim': [0.3, 0.3]")), 0, 0);

    const struct test_picture dashes = render("'path': [[0, 8], [64, 8]], 'cap': 'butt', 'dash': "
                                              "[6, 4], 'dash_offset': 2, 'trim': [0, 0.5]");
    for (int x = 0; x < 64; x++)
        check_near(test_pixel(dashes, x, 8)[3], x < 32 && (x + 2) % 10 < 6 ? 255 : 0, 1);
    check_near(test_area(render("'path': 'M8 8H60', 'dash': [0, 16], 'thickness': 8")),
               4 * M_PI * 16, 6);
    /* The trim runs through the subpaths in turn. */
    check_near(test_sum(render("'path': 'M0 8h40M0 40h20', 'cap': 'butt', 'trim': [0, 0.75]"), 3, 0,
                        32, 64, 32),
               10, 0.1);
}

static void a_trim_that_ends_between_subpaths_leaves_no_dot(void **state)
{
    (void)state;
    /* The first line is 3 tenths of the length. */
    const struct test_picture got =
        render("'path': 'M8,10 h15 M8,40 h35', 'thickness': 6, 'trim': [0, 0.3]");
    check_near(test_area(got), 15 * 6 + M_PI * 3 * 3, 2);
}

static void a_path_morphs_and_things_move_along_it(void **state)
{
    (void)state;
    const char *morph = document(
        "'fill': 'white', 'path': {'keys': [{'t': 0, 'value': 'M8 8h16v16h-16z'}, {'t': 1, "
        "'value': {'points': [[8, 8], [32, 8], [56, 8], [56, 56], [8, 56]], 'closed': true}}]}");
    check_near(test_area(test_render(morph, 0)), 16 * 16, 0.1);
    check_near(test_area(test_render(morph, 4)), 48 * 48, 0.1);
    check_near(
        test_area(test_render(document("'fill': 'white', 'path': {'keys': [{'t': 0, 'value': 'M8 "
                                       "8h16v16h-16z'}, {'t': 1, 'value': 'M8 8h48v48h-48z'}]}"),
                              2)),
        32 * 32, 0.1);

    const struct test_picture dot =
        test_render("{'size': [64, 64], 'layers': [{'effect': 'shape', 'rect': [0, 0, 1, 1], "
                    "'offset': {'path': 'M0 8h40M0 40h20', 'along': 0.75}}]}",
                    0);
    check_pixel(dot, 5, 40, 255, 255, 255, 255);
}

static void bad_path_data_is_refused_at_its_character(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"L 1 2", "expected M at character 1"},
                                           {"M0 0 X", "MLHVCSQTAZ at character 6"},
                                           {"M0 0L1", "a number of up to a million at character 7"},
                                           {"M0 0L1 inf", "character 8"},
                                           {"M0 0L0x1 2", "character 6"},
                                           {"M0 0h1z 4", "character 9"},
                                           {"M1 2", "draws nothing"},
                                           {"M0 0H90000", "limit of 30000"}};
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(test_render_error(document(test_format("'path': '%s'", cases[i][0])), 0),
                       cases[i][1]);
    check_contains(test_render_error(document("'path': 'M0 0h60', 'dash': 0.0001"), 0), "dashes");
    check_same(render("'path': 'M10.5.5 20-1e1,3e1 30'"),
               render("'path': [[10.5, 0.5], [20, -10], [30, 30]]"), 0);
}

static struct test_picture letters(const char *text, const char *keys, double frame)
{
    return test_render_premultiplied(
        test_format("{'size': [96, 64], 'fps': 1, 'frames': 4, 'layers': [{'effect': 'text', "
                    "'params': {%s, 'letters': {%s}}}]}",
                    text, keys),
        frame);
}

static void each_letter_has_its_own_place_size_and_colour(void **state)
{
    (void)state;
    const char *text = "'text': 'I I', 'letter_spacing': 12";
    const struct test_picture plain = letters(text, "", 0);
    const double one = test_area(plain) / 2;
    const struct test_picture moved = letters(text,
                                              "'offset': [0, '8 * index'], 'color': ['index / "
                                              "count', 1, 0, 1], 'opacity': '1 - index / 2'",
                                              0);
    check_near(test_sum(moved, 3, 0, 0, 48, 64), one, 0.5);
    check_near(test_sum(moved, 0, 0, 0, 48, 64), 0, 0);
    check_near(test_sum(moved, 0, 48, 0, 48, 64), one / 4, 0.5);
    for (int y = 0; y < 56; y++)
        check_near(test_sum(moved, 3, 48, y + 8, 48, 1), test_sum(plain, 3, 48, y, 48, 1) / 2,
                   0.05);

    const char *growing =
        "'delay': 'index', 'scale': {'keys': [{'t': 0, 'value': 0}, {'t': 2, 'value': 1}]}";
    check_near(test_area(letters(text, growing, 0)), 0, 0);
    check_near(test_area(letters(text, growing, 2)), 1.25 * one, 1);
    check_same(letters(text, growing, 3), plain, 0);
    /* On its side, an I lies within the eight rows about its middle. */
    check_near(test_sum(letters(text, "'rotation': 90", 0), 3, 0, 27, 96, 9), 2 * one, 1);

    /* The count follows a number as it gains digits, so only the last one shows. */
    const char *last = "'opacity': 'index == count - 1'";
    check_near(test_area(letters("'number': 't ? 111 : 1'", last, 1)),
               test_area(letters("'text': '1'", "", 0)), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(strokes_agree_with_another_rasteriser),
        TEST(areas_follow_from_the_geometry_at_any_density),
        TEST(a_trim_that_ends_between_subpaths_leaves_no_dot),
        TEST(a_path_morphs_and_things_move_along_it),
        TEST(bad_path_data_is_refused_at_its_character),
        TEST(each_letter_has_its_own_place_size_and_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The image effect: fits and filters, then sequences, grids and sheets. */
#include "base/hash.h"
#include "support/cli.h"
#include "support/pictures.h"
#include "support/render.h"

static const char *image(const char *document, const char *params)
{
    return test_format("{%s, 'layers': [{'effect': 'image', 'params': {%s}}]}", document, params);
}

static struct test_picture paint(const char *path, int width, int height,
                                 uint32_t (*color)(int x, int y))
{
    uint8_t *pixels = FXB_NEW(test_arena(), uint8_t, 4 * width * height);
    for (int i = 0; i < 4 * width * height; i++)
        pixels[i] = (uint8_t)(color(i / 4 % width, i / 4 / width) >> (24 - i % 4 * 8));
    const struct test_picture picture = {width, height, pixels};
    test_write_png(path, picture);
    return picture;
}

/* Red counts columns, and green rows. */
static uint32_t ruler(int x, int y)
{
    return (uint32_t)x * 20 << 24 | (uint32_t)y * 20 << 16 | 255;
}

static uint32_t speckle(int x, int y)
{
    uint64_t state = fxb_hash((int[]){x, y}, 2 * sizeof(int), 0);
    const uint32_t rgb = (uint32_t)test_random(&state, 1 << 24);
    return rgb << 8 | (uint32_t)(1 + test_random(&state, 255));
}

static uint32_t opaque_speckle(int x, int y)
{
    return speckle(x, y) | 255;
}

static void test_each_fit_puts_the_picture_in_its_place(void **state)
{
    (void)state;
    paint("a.png", 8, 4, ruler);
    static const struct {
        const char *fit;
        double scale[2], corner[2];
    } fits[] = {{"stretch", {3, 6}, {0, 0}},
                {"contain", {3, 3}, {0, 6}},
                {"cover", {6, 6}, {-12, 0}},
                {"none", {1, 1}, {8, 10}},
                {"tile", {1, 1}, {0, 0}}};
    for (size_t i = 0; i < 2 * FXB_COUNT(fits); i++) {
        const bool is_nearest = i % 2, tiles = i / 2 == 4;
        const double *scale = fits[i / 2].scale, *corner = fits[i / 2].corner;
        const struct test_picture got =
            test_render(image("'size': [24, 24]",
                              test_format("'image': 'a.png', 'fit': '%s', 'filter': '%s'",
                                          fits[i / 2].fit, is_nearest ? "nearest" : "linear")),
                        0);
        for (int pixel = 0; pixel < 24 * 24; pixel++) {
            const int x = pixel % 24, y = pixel / 24;
            double u = (x + 0.5 - corner[0]) / scale[0], v = (y + 0.5 - corner[1]) / scale[1];
            u = tiles ? fmod(u, 8) : u;
            v = tiles ? fmod(v, 4) : v;
            const double red = is_nearest ? floor(u) : fmin(fmax(u - 0.5, 0), 7);
            const double green = is_nearest ? floor(v) : fmin(fmax(v - 0.5, 0), 3);
            if (u < 0 || u > 8 || v < 0 || v > 4)
                check_pixel(got, x, y, 0, 0, 0, 0);
            else
                check_pixel(got, x, y, 20 * red, 20 * green, 0, 255);
        }
    }
}

static void test_a_picture_at_its_own_size_comes_back_exactly(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        const struct test_picture want = paint("a.png", 3001, 7, i ? speckle : opaque_speckle);
        check_same(test_render(image("'size': [3001, 7]", "'image': 'a.png'"), 0), want, 0);
        check_same(test_render(image("'size': [3001, 7]", "'image': 'a.png', 'fit': 'tile'"), 0),
                   want, 0);
    }
}

static void test_tiles_blend_across_their_seams(void **state)
{
    (void)state;
    paint("a.png", 8, 4, ruler);
    const struct test_picture got =
        test_render(image("'size': [16, 8], 'density': 2", "'image': 'a.png', 'fit': 'tile'"), 0);
    check_pixel(got, 15, 3, 0.75 * 140, 25, 0, 255);
    check_pixel(got, 16, 3, 0.25 * 140, 25, 0, 255);
    check_pixel(got, 3, 8, 25, 0.25 * 60, 0, 255);
}

static uint32_t checker(int x, int y)
{
    return (x + y) % 2 ? 0xFFFFFFFF : 0x000000FF;
}

static uint32_t rows_and_thin_lines(int x, int y)
{
    return (x % 16 ? 0 : 0xF0000000) | (y % 2 ? 0x00FF0000 : 0) | 255;
}

static void test_a_reduced_picture_is_the_mean_of_its_pixels(void **state)
{
    (void)state;
    const struct test_picture source = paint("a.png", 64, 64, opaque_speckle);
    check_same(test_render(image("'size': [16, 16]", "'image': 'a.png'"), 0),
               test_reduce(source, 4), 2);
    paint("b.png", 200, 200, checker);
    const struct test_picture grey = test_render(image("'size': [37, 23]", "'image': 'b.png'"), 0);
    for (int i = 0; i < 37 * 23; i++)
        check_pixel_within(grey, i % 37, i / 37, 127.5, 127.5, 127.5, 255, 2);
}

static void test_squeezing_one_way_keeps_the_other_sharp(void **state)
{
    (void)state;
    paint("a.png", 64, 8, rows_and_thin_lines);
    const struct test_picture got = test_render(image("'size': [16, 8]", "'image': 'a.png'"), 0);
    for (int i = 0; i < 16 * 8; i++)
        check_pixel(got, i % 16, i / 16, i % 4 ? 0 : 60, i / 16 % 2 * 255, 0, 255);
}

static uint32_t faint_beside_clear(int x, int y)
{
    (void)y;
    return x < 2 ? 0xC8640A04 : 0x00FFFF00;
}

static void test_faint_pixels_keep_their_colour_and_clear_ones_give_none(void **state)
{
    (void)state;
    paint("a.png", 4, 1, faint_beside_clear);
    for (int i = 0; i < 2; i++) {
        const struct test_picture got =
            test_render(image(i ? "'size': [8, 2]" : "'size': [8, 2], 'color_space': 'linear'",
                              "'image': 'a.png', 'tint': '#ffff00'"),
                        0);
        check_pixel(got, 0, 0, 200, 100, 0, 4);
        check_pixel(got, 3, 0, 200, 100, 0, 3);
    }
}

/* Cells of 2x2 in three columns, each with a red of 10 times its number. */
static uint32_t cells(int x, int y)
{
    return (uint32_t)(y / 2 * 3 + x / 2) * 10 << 24 | 100 << 16 | 255;
}

/* `want` has a digit for each frame, or a dot where it is clear. Every pixel is checked. */
static void check_plays(const char *document, const char *params, const char *want)
{
    const struct test_clip clip = test_open(
        image(test_format("'size': [7, 7], 'fps': 10, 'frames': %zu%s", strlen(want), document),
              params),
        0, 1);
    for (int frame = 0; want[frame]; frame++) {
        const struct test_picture got = test_draw(clip, frame, false);
        const int shown = want[frame] != '.';
        for (int i = 0; i < 7 * 7; i++)
            check_pixel(got, i % 7, i / 7, shown * 10 * (want[frame] - '0'), shown * 100, 0,
                        shown * 255);
    }
}

#define GRID "'image': 'grid.png', 'columns': 3, 'rows': 2"

static void test_a_grid_plays_row_by_row_and_no_cell_bleeds(void **state)
{
    (void)state;
    paint("grid.png", 6, 4, cells);
    check_plays("", GRID, "01234501");
    check_plays("", GRID ", 'fit': 'tile', 'count': 4", "012301");
    check_plays("", GRID ", 'count': 3, 'fps': 5, 'after': 'hold'", "00112222");
    check_plays("", GRID ", 'count': 3, 'fps': 5, 'after': 'clear'", "001122..");
    check_plays("", GRID ", 'frame': '4 - frame'", "4321054");
    check_plays("", GRID ", 'frame': 'frame * 2 - 1', 'after': 'clear'", ".135.");
    check_plays("", GRID ", 'frame': 4.9", "44");
    check_plays("", GRID ", 'fps': 't < 0.2 ? 10 : 20'", "01240");
}

static void test_a_loop_holds_whole_cycles(void **state)
{
    (void)state;
    paint("grid.png", 6, 4, cells);
    check_plays(", 'loop': true", GRID ", 'count': 4, 'fps': 9", "01230123");
    check_plays(", 'loop': true", GRID ", 'count': 4, 'fps': 1", "00112233");
    check_plays(", 'loop': true", GRID ", 'count': 3, 'after': 'hold'", "01222222");
}

static void test_a_sequence_plays_from_its_lowest_number(void **state)
{
    (void)state;
    test_write_counter("count.json", "");
    check_shell("fxbake bake count.json -o run/f%%d.png --start-number 8 && touch run/f007.png");
    check_plays("", "'image': 'run/f%d.png'", "01234501");
    check_plays("", "'image': 'run/f#.png', 'count': 2, 'after': 'hold'", "0111");
    check_shell("rm run/f10.png");
    const char *error = test_render_error(image("'fps': 1", "'image': 'run/f%d.png'"), 0);
    check_contains(error, "run/f10.png");
    check_contains(error, "from 8 to 13");
}

static void test_a_stamp_follows_every_frame_and_the_next(void **state)
{
    (void)state;
    test_write_counter("count.json", "");
    test_write_text("a.json", test_json(image("'size': [8, 8], 'frames': 7",
                                              "'image': 'in/f_####.png', 'after': 'hold'")));
    const char *bake = "fxbake bake a.json -o out/%d.png --stamp stamp --depfile deps";
    check_shell("fxbake bake count.json -o in/f_%%04d.png && %s", bake);
    check_shell(TEST_NO_DRIVER "%s", bake);
    check_contains(test_read("deps", NULL), "in/f_0005.png");
    check(!strstr(test_read("deps", NULL), "f_0006"));
    check_shell("cp in/f_0001.png in/f_0006.png && %s", bake);
    check_counter("out/6.png", 1, 100);
    check_shell("cp in/f_0000.png in/f_0003.png && %s", bake);
    check_counter("out/3.png", 0, 100);
    check_fails(2, "input", "fxbake bake a.json -o in/f_%%04d.png");
}

static void test_our_sheets_play_as_the_frames_that_they_were_made_from(void **state)
{
    (void)state;
    test_write_text(
        "dot.json",
        test_json(
            "{'size': [24, 16], 'frames': 6, 'fps': 15, 'variants': {'a': {}, 'b': "
            "{'dot.color': '#20f080a0'}}, 'layers': [{'name': 'dot', 'effect': 'shape', "
            "'rect': ['2 * frame', 'frame', '8 + frame', 9], 'params': {'kind': 'ellipse'}}]}"));
    static const char *const layouts[] = {"", "--layout packed --max-size 26",
                                          "--layout packed --alpha premultiplied --density 2"};
    for (size_t i = 0; i < FXB_COUNT(layouts); i++) {
        check_shell("fxbake bake dot.json -o s%zu.png %s", i, layouts[i]);
        const struct test_clip source = test_open("dot.json", 1, i == 2 ? 2 : 1);
        const struct test_clip played = test_open(
            image("'size': [24, 16], 'fps': 30",
                  test_format("'image': 's%zu.sheet.json', 'clip': 'b', 'fit': 'none'", i)),
            0, i == 2 ? 2 : 1);
        for (int frame = 0; frame < 14; frame++)
            check_same(test_draw(played, frame, true), test_draw(source, fmin(frame >> 1, 5), true),
                       1);
    }
    check_shell("test -f s1.page2.png");
    check_contains(
        test_render_error(image("'fps': 1", "'image': 's0.sheet.json', 'clip': 'dot_c'"), 0),
        "no clip or frame \"dot_c\"");
}

static void test_a_wrong_clip_is_told_those_that_frames_make(void **state)
{
    (void)state;
    const char *frame = "{'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}}";
    test_write_png("a.png", (struct test_picture){1, 1, (uint8_t[]){9, 9, 9, 255}});
    test_write_text("a.json", test_json(test_format(
                                  "{'frames': {'run_01.png': %s, 'run_02.png': %s, 'orc/idle': %s},"
                                  " 'meta': {'image': 'a.png'}}",
                                  frame, frame, frame)));
    check_contains(test_render_error(image("'fps': 1", "'image': 'a.json', 'clip': 'jump'"), 0),
                   "use one of: orc/idle, run");
    check_contains(test_render_error(image("'fps': 1", "'image': 'a.json', 'clip': 'rnu'"), 0),
                   "did you mean \"run\"?");
}

static void test_premultiplied_light_survives(void **state)
{
    (void)state;
    test_write_png("a.png", (struct test_picture){1, 1, (uint8_t[]){200, 90, 0, 20}});
    const char *source = image("'size': [2, 2]", "'image': 'a.png', 'alpha': 'premultiplied'");
    check_pixel(test_render_premultiplied(source, 0), 1, 1, 200, 90, 0, 20);
}

static void write_atlas(const char *frames)
{
    paint("atlas.png", 8, 8, ruler);
    test_write_text("atlas.json",
                    test_json(test_format(
                        "{'frames': %s, 'meta': {'image': 'atlas.png', 'scale': '1'}}", frames)));
}

static void test_texturepackers_frames_are_turned_back_and_played_in_order(void **state)
{
    (void)state;
    write_atlas("{'run_10.png': {'frame': {'x': 1, 'y': 2, 'w': 3, 'h': 2}, 'rotated': true, "
                "'spriteSourceSize': {'x': 1, 'y': 2, 'w': 3, 'h': 2}, 'sourceSize': {'w': 4, "
                "'h': 4}}, 'runner.png': {'frame': {'x': 0, 'y': 0, 'w': 4, 'h': 4}}, "
                "'run_9.png': {'frame': {'x': 4, 'y': 4, 'w': 4, 'h': 4}}}");
    const char *source = image("'size': [4, 4]", "'image': 'atlas.json', 'clip': 'run'");
    check_pixel(test_render(source, 0), 1, 0, 100, 80, 0, 255);
    check_pixel(test_render(source, 2), 1, 0, 100, 80, 0, 255);
    /* Turned clockwise, the top left corner lies at the top right of 2x3 pixels. */
    const struct test_picture turned = test_render(source, 1);
    check_pixel(turned, 1, 2, 40, 40, 0, 255);
    check_pixel(turned, 3, 3, 20, 80, 0, 255);
    check_pixel(turned, 0, 2, 0, 0, 0, 0);
    check_pixel(turned, 1, 1, 0, 0, 0, 0);

    write_atlas("[{'filename': 'icon', 'frame': {'x': 2, 'y': 3, 'w': 4, 'h': 4}}]");
    check_pixel(test_render(image("'size': [4, 4]", "'image': 'atlas.json'"), 5), 0, 0, 40, 60, 0,
                255);
}

static void test_mistakes_are_named(void **state)
{
    (void)state;
    paint("grid.png", 6, 4, cells);
    write_atlas(
        "{'a': {'frame': {'x': 6, 'y': 0, 'w': 3, 'h': 1}}, 'b': {'frame': {'x': -1}}, "
        "'c': {'frame': {'x': 0, 'y': 0, 'w': 3, 'h': 1}, 'sourceSize': {'w': 2, 'h': 2}}}");
    test_write_text("other.json", "{}");
    test_write_text("bad0.png", "text");
    static const char *const cases[][2] = {
        {GRID ", 'count': 7", "only 6 frames"},
        {"'image': 'grid.png', 'columns': 7", "6x4 pixels cannot hold 7 columns"},
        {"'image': 'grid.png', 'rows': '1 + t'", "\"rows\" cannot change"},
        {GRID ", 'clip': 'a'", "\"clip\" needs a sheet"},
        {"'image': 'atlas.json', 'rows': 2", "\"rows\" needs one picture"},
        {"'image': {'effect': 'shape'}, 'fps': 2", "\"fps\" needs a file"},
        {"'image': 'atlas.json', 'clip': 'a'", "reaches past the 8x8 pixels"},
        {"'image': 'atlas.json', 'clip': 'b'", "frames.b.frame.x: expected a whole number"},
        {"'image': 'atlas.json', 'clip': 'c'", "does not fit its size"},
        {"'image': 'other.json'", "not a sprite sheet"},
        {"'image': 'none_%03d.png'", "no such file, with any number"},
        {"'image': 'bad%d.png'", "bad0.png: this is not an image"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(test_render_error(image("'fps': 1", cases[i][0]), 0), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_each_fit_puts_the_picture_in_its_place),
        TEST(test_a_picture_at_its_own_size_comes_back_exactly),
        TEST(test_tiles_blend_across_their_seams),
        TEST(test_a_reduced_picture_is_the_mean_of_its_pixels),
        TEST(test_squeezing_one_way_keeps_the_other_sharp),
        TEST(test_faint_pixels_keep_their_colour_and_clear_ones_give_none),
        TEST(test_a_grid_plays_row_by_row_and_no_cell_bleeds),
        TEST(test_a_loop_holds_whole_cycles),
        TEST(test_a_sequence_plays_from_its_lowest_number),
        TEST(test_a_stamp_follows_every_frame_and_the_next),
        TEST(test_our_sheets_play_as_the_frames_that_they_were_made_from),
        TEST(test_a_wrong_clip_is_told_those_that_frames_make),
        TEST(test_premultiplied_light_survives),
        TEST(test_texturepackers_frames_are_turned_back_and_played_in_order),
        TEST(test_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

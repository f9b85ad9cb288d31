/* The metadata formats. Real engines read most of them in tests/engines. */
#include "support/sheet.h"

static const char ALL_PACKED[] = "'json', 'phaser', 'aseprite', 'godot', 'libgdx', 'starling', 'c'";

/* 64x64 frames whose visible box is 10x20 at (5, 8), each of its own colour. */
static struct test_sheet_clip example(const char *name, int count)
{
    struct test_picture *frames = FXB_NEW(test_arena(), struct test_picture, count);
    for (int i = 0; i < count; i++)
        frames[i] = test_box(64, 64, (struct fxb_box){5, 8, 10, 20}, (uint32_t)i << 8 | 255);
    return (struct test_sheet_clip){{.name = name, .count = count}, frames, NULL};
}

static void bake(const char *keys, struct test_sheet_clip clip)
{
    test_sheet(
        test_format("{'path': 's.png', 'layout': 'packed', 'meta': [%s], %s}", ALL_PACKED, keys),
        &clip, 1);
}

#define check_file(path, part) check_contains(test_read(path, NULL), test_json(part))

static void test_each_format_states_the_trim_its_own_way(void **state)
{
    (void)state;
    bake("'alpha': 'premultiplied'", example("a", 1));
    const char *const files[][2] = {{"s.sheet.json", "frames/a_0000"},
                                    {"s.phaser.json", "textures/0/frames/0"},
                                    {"s.aseprite.json", "frames/0"}};
    for (size_t i = 0; i < FXB_COUNT(files); i++) {
        const struct fxb_json *frame = test_member(test_load_json(files[i][0]), files[i][1]);
        check_member(frame, "frame", "{'x': 2, 'y': 2, 'w': 10, 'h': 20}");
        check_member(frame, "trimmed", "true");
        check_member(frame, "spriteSourceSize", "{'x': 5, 'y': 8, 'w': 10, 'h': 20}");
        check_member(frame, "sourceSize", "{'w': 64, 'h': 64}");
        check(!fxb_json_get(frame, "pivot") && !fxb_json_get(frame, "anchor"));
    }
    check_file("s.tres", "[ext_resource type='Texture2D' path='s.png' id='page_0']");
    check_file("s.tres", "region = Rect2(2, 2, 10, 20)\nmargin = Rect2(5, 8, 54, 44)\n");
    check_file("s.tres", "'duration': 1.0,\n'texture': SubResource('frame_0')\n}],\n"
                         "'loop': false,\n'name': &'a',\n'speed': 30\n");
    check_file("s.atlas", "pma: true\na\n  rotate: false\n  xy: 2, 2\n  size: 10, 20\n"
                          "  orig: 64, 64\n  offset: 5, 36\n  index: 0\n");
    check_file("s.xml", "frameX='-5' frameY='-8' frameWidth='64' frameHeight='64'");
    check_file("s.h", "{0, 2, 2, 10, 20, 5, 8, 64, 64}");
}

static void test_pivot_and_nine_slice(void **state)
{
    (void)state;
    struct test_sheet_clip clip = example("a", 1);
    clip.info.density = 2;
    bake("'pivot': [0.25, 1], 'nine_slice': [1, 2, 3, 4]", clip);
    const struct fxb_json *json = test_load_json("s.sheet.json");
    check_member(json, "meta/scale", "2");
    check_member(json, "frames/a_0000/trimmed", "false");
    check_member(json, "frames/a_0000/anchor", "{'x': 0.25, 'y': 1}");
    check_member(json, "frames/a_0000/borders", "{'left': 1, 'top': 2, 'right': 3, 'bottom': 4}");
    check_member(test_load_json("s.phaser.json"), "textures/0/frames/0/scale9Borders",
                 "{'x': 2, 'y': 4, 'w': 56, 'h': 52}");
    check_member(test_load_json("s.aseprite.json"), "meta/slices/0/keys/0/pivot",
                 "{'x': 16, 'y': 64}");
    check_file("s.atlas", "split: 2, 6, 4, 8\n");
    check_file("s.xml", "pivotX='16' pivotY='64'");
}

static void test_each_clip_keeps_its_rate_and_durations_do_not_drift(void **state)
{
    (void)state;
    struct test_sheet_clip clips[] = {example("ntsc", 30), example("slow", 2), example("icon", 1)};
    clips[0].info.fps = (struct fxb_rate){30000, 1001};
    clips[0].info.loop = true;
    clips[1].info = (struct fxb_clip_info){
        .name = "slow", .first = 7, .count = 2, .fps = {4, 1}, .is_swept = true, .swept = 0.3};
    clips[2].info.is_lone_image = true;
    test_sheet("{'path': 's.png', 'meta': ['json', 'aseprite']}", clips, 3);

    const struct fxb_json *json = test_load_json("s.sheet.json");
    int total = 0;
    for (int i = 0; i < 30; i++)
        total += test_int(json, test_format("frames/ntsc_%04d/duration", i));
    check(total == 1001);
    check_near(test_member(json, "meta/clips/ntsc/fps")->number, 30000 / 1001.0, 1e-7);
    check_member(json, "meta/clips/ntsc/loop", "true");
    check_member(json, "meta/clips/slow",
                 "{'fps': 4, 'loop': false, 'size': {'w': 64, 'h': 64}, 'value': 0.3, "
                 "'frames': ['slow_0007', 'slow_0008']}");
    check(test_member(json, "frames/icon") && test_member(json, "animations")->count == 2);
    check_member(test_load_json("s.aseprite.json"), "meta/frameTags/1",
                 "{'name': 'slow', 'from': 30, 'to': 31, 'direction': 'forward', 'repeat': '1'}");
}

static void test_pixel_art_is_not_smoothed(void **state)
{
    (void)state;
    struct test_sheet_clip clip = example("a", 1);
    clip.info.is_pixel_art = true;
    test_sheet("{'path': 's.png', 'meta': ['css', 'libgdx']}", &clip, 1);
    check_file("s.css", "image-rendering: pixelated;");
    check_file("s.atlas", "filter: Nearest, Nearest");
}

static void test_a_name_stays_text(void **state)
{
    (void)state;
    const struct test_sheet_clip clip = example("a\"<b>&", 2);
    test_sheet(test_format("{'path': 'x y?.png', 'meta': [%s, 'css']}", ALL_PACKED), &clip, 1);
    check(test_member(test_load_json("x y?.sheet.json"), "animations/a\"<b>&")->count == 2);
    check_file("x y?.xml", "name='a&#34;&#60;b&#62;&#38;_0000'");
    check_file("x y?.css", ".a\\000022 \\00003c b\\00003e \\000026  {");
    check_file("x y?.css", "url('x%20y%3F.png')");
    check_file("x y?.tres", "'name': &'a\\'<b>&',");
    check_file("x y?.h", "{'a\\'<b>&', 0, 2,");
    check_file("x y?.h", "X_Y__ANIM_A__B__,");
}

static void test_what_a_format_cannot_hold_is_refused_at_once(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'path': 's.png', 'meta': ['css'], 'layout': 'packed'}", "needs layout \"grid\""},
        {"{'path': 's.png', 'meta': ['css'], 'alpha': 'premultiplied'}", "needs alpha"},
        {"{'path': 's.tga', 'meta': ['css']}", "needs a .png or .webp"},
        {"{'path': 's.png', 'meta': ['libgdx']}", "cannot hold the name \"size: 1\""},
    };
    const struct test_sheet_clip clip = example("size: 1", 1);
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        bool is_early;
        check_contains(test_sheet_error(cases[i][0], &clip, 1, &is_early), cases[i][1]);
        check(is_early);
    }
    const struct test_sheet_clip latin = example("caf\xe9", 1);
    check_contains(test_sheet_error("{'path': 's.png'}", &latin, 1, NULL), "is UTF-8");
}

static void test_every_format_retires_the_pages_that_it_listed(void **state)
{
    (void)state;
    static const char *const formats[][2] = {
        {"json", "s.sheet.json"},
        {"phaser", "s.phaser.json"},
        {"aseprite", "s.aseprite.json"},
        {"godot", "s.tres"},
        {"libgdx", "s.atlas"},
        {"starling", "s.xml"},
        {"css", "s.css"},
        {"c", "s.h"},
    };
    const struct test_sheet_clip clip = example("a", 3);
    for (size_t i = 0; i < FXB_COUNT(formats); i++) {
        const char *start = test_format("{'path': 's.png', 'meta': ['%s']", formats[i][0]);
        test_sheet(test_format("%s, 'max_size': 64}", start), &clip, 1);
        check(fxb_file_exists("s.page2.png"));
        test_write_text("s.page3.png", "the user's");
        test_sheet(test_format("%s}", start), &clip, 1);
        check_shell("rm s.png* s.page3.png %s", formats[i][1]);
        assert_string_equal(check_shell("ls -A").out, "");
    }
}

static void test_a_dropped_normal_map_is_retired(void **state)
{
    (void)state;
    bake("'max_size': 24, 'normal_map': true", example("a", 2));
    check(fxb_file_exists("s.page1.normal.png"));
    check_file("s.tres", "normal_texture = ExtResource('normal_1')");
    bake("'max_size': 24", example("a", 2));
    assert_string_equal(check_shell("ls *.png").out, "s.page1.png\ns.png\n");
}

static void test_old_metadata_cannot_name_other_files(void **state)
{
    (void)state;
    const char *const others[] = {"notes.txt", "other.sheet.json", "other.png", "s.page1.png"};
    for (size_t i = 0; i < FXB_COUNT(others); i++)
        test_write_text(others[i], test_json("{'meta': {'image': 'other.png'}}"));
    test_write_text("s.page1.sheet.json", test_json("{'meta': {'image': 'notes.txt'}}"));
    test_write_text(
        "s.sheet.json",
        test_json("{'meta': {'app': 'fxbake', 'image': 'notes.txt', 'related_multi_packs': "
                  "['s.page1.sheet.json', 'other.sheet.json', './notes.txt', 7"));
    bake("'bleed': 1", example("a", 1));
    for (size_t i = 0; i < FXB_COUNT(others); i++)
        check(fxb_file_exists(others[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_each_format_states_the_trim_its_own_way),
        TEST(test_pivot_and_nine_slice),
        TEST(test_each_clip_keeps_its_rate_and_durations_do_not_drift),
        TEST(test_pixel_art_is_not_smoothed),
        TEST(test_a_name_stays_text),
        TEST(test_what_a_format_cannot_hold_is_refused_at_once),
        TEST(test_every_format_retires_the_pages_that_it_listed),
        TEST(test_a_dropped_normal_map_is_retired),
        TEST(test_old_metadata_cannot_name_other_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

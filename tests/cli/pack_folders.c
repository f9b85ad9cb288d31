/* `pack` on folders as artists keep them. */
#include "support/aseprite.h"
#include "support/cli.h"

/* Each is "PATH=WxH". */
static void write_images(const char *images)
{
    check_shell(
        "for i in %s; do f=${i%%=*}; mkdir -p $(dirname $f); convert -size ${i#*=} xc:red $f; done",
        images);
}

static const char *packed_names(const char *arguments)
{
    return check_shell("fxbake pack %s -o s.png && sed -n 's/^    \"\\(.*\\)\": "
                       "{\"frame\".*/\\1/p' s.sheet.json | xargs",
                       arguments)
        .out;
}

static void a_nine_patch_loses_its_guides_and_keeps_its_borders(void **state)
{
    (void)state;
    write_images("ui/knob.png=8x8");
    check_shell(
        "convert -size 10x10 xc:none +antialias -fill blue -draw 'rectangle 1,1 8,8' -fill black "
        "-draw 'line 3,0 5,0 line 0,2 0,4 line 2,9 7,9' PNG32:ui/panel.9.png");
    assert_string_equal(packed_names("ui --meta json,libgdx"), "knob panel\n");
    const char *atlas = test_read("s.atlas", NULL);
    check_contains(atlas, "xy: 8, 0\n  size: 8, 8\n  split: 2, 3, 1, 4\n  pad: 1, 1, 1, 4\n");
    check(strstr(atlas, "split") > strstr(atlas, "panel"));
    check_contains(test_read("s.sheet.json", NULL),
                   "\"scale9Borders\": {\"x\": 2, \"y\": 1, \"w\": 3, \"h\": 3}");
    for (int i = 0; i < 64; i++)
        check_pixel(test_read_png("s.png"), 8 + i % 8, i / 8, 0, 0, 255, 255);
}

static void stills_whose_names_end_in_digits_keep_them(void **state)
{
    (void)state;
    write_images("a/icon_16.png=16x16 a/icon_32.png=32x32 a/icon_48.png=48x48 b/ship1.png=8x8 "
                 "b/ship2.png=8x8");
    assert_string_equal(packed_names("a"), "icon_16 icon_32 icon_48\n");
    assert_string_equal(packed_names("b"), "ship_0001 ship_0002\n");
    assert_string_equal(packed_names("b --keep-names"), "ship1 ship2\n");
}

static void no_image_is_skipped_silently(void **state)
{
    (void)state;
    write_images("a/one.bmp=8x8 a/two.gif=8x8 a/.three.png=8x8 a/four.tif=8x8 b/five.png=8x8");
    check_shell(
        "ln -s ../b a/linked && ln -s ../a b/back && ffmpeg -v error -i b/five.png a/six.mp4");
    assert_string_equal(packed_names("a"), "five one two\n");
    const char *notices = check_shell("fxbake pack a -o s.png").err;
    check_contains(notices, "a/.three.png");
    check_contains(notices, "a/four.tif");
    check_contains(notices, "a/six.mp4");
    write_images("c/f1.png=8x8 c/f2.png=8x8");
    check_shell("for i in 1 2; do fxbake pack c --fps 5 -o c/all.gif; done");
}

static void a_sheet_in_the_folder_is_no_input_of_the_next(void **state)
{
    (void)state;
    write_images("a/one.png=8x8 a/two.png=8x6");
    const char *pack = "fxbake pack a -o a/out/s.png --max-size 12 --maps normal";
    check_shell("%s && cp -r a/out first && %s && diff -r a/out first", pack, pack);
    check_shell("test -e a/out/s.page1.normal.png && %s --check", pack);
    /* Only its metadata tells a sheet from a sprite. */
    check_fails(2, "would replace the input", "fxbake pack a -o a/one.png --meta '[]'");
}

static void equal_names_in_several_folders_stay_apart(void **state)
{
    (void)state;
    write_images(
        "a/hero/walk_1.png=8x8 a/hero/walk_2.png=8x8 a/orc/walk_3.png=8x8 a/orc/walk_4.png=8x8 "
        "b/hero/big/face.png=8x8 b/orc/big/face.png=8x8 b/orc/big/face.bmp=8x8");
    assert_string_equal(packed_names("a"),
                        "hero_walk_0001 hero_walk_0002 orc_walk_0003 orc_walk_0004\n");
    assert_string_equal(packed_names("b"), "hero_big_face face_bmp orc_big_face\n");
}

static void mixed_sizes_are_packed_unless_a_grid_is_asked_for(void **state)
{
    (void)state;
    check_shell("mkdir a && convert -size 1920x1080 xc:red a/back.png && convert -size 32x6400 "
                "-seed 1 plasma: -depth 8 -crop 32x32 +repage a/%%d-icon.png");
    check_shell("mkdir out && fxbake pack a -o out/s.png");
    check_files("out", "s.png s.sheet.json ");
    write_images("b/big.png=16x16 b/small.png=4x4");
    check_shell("fxbake pack b --columns 2 -o s.png");
    assert_int_equal(test_read_png("s.png").width, 32);
}

static void each_tag_is_an_animation_and_blank_ends_can_go(void **state)
{
    (void)state;
    struct test_sprite sprite = {4, 4, 16, .flags = 0};
    for (int i = 0; i < 5; i++) {
        test_sprite_frame(&sprite, 50 + 100 * (i == 3));
        if (!i) {
            test_sprite_layer(&sprite, "only", 1, 0, 0, 0, 0);
            test_sprite_chunk(&sprite, 0x2018, "w8wwbw55swwbw55s", 2, 0, 1, 0, 0, "idle", 2, 4, 0,
                              1, "die");
        }
        test_sprite_cel(&sprite, 0, 0, 4, 0, (uint8_t[]){200, i % 2 ? 255 : 0});
    }
    test_sprite_save(&sprite, "orc.ase");
    assert_string_equal(packed_names("orc.ase --trim-blank"),
                        "orc_idle_0000 orc_idle_0001 orc_die_0000\n");
    check_contains(test_read("s.sheet.json", NULL), "\"duration\": 150");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_nine_patch_loses_its_guides_and_keeps_its_borders),
        TEST(stills_whose_names_end_in_digits_keep_them),
        TEST(no_image_is_skipped_silently),
        TEST(a_sheet_in_the_folder_is_no_input_of_the_next),
        TEST(equal_names_in_several_folders_stay_apart),
        TEST(mixed_sizes_are_packed_unless_a_grid_is_asked_for),
        TEST(each_tag_is_an_animation_and_blank_ends_can_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

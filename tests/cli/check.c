/* --check, --tolerance and --diff. */
#include "support/cli.h"
#include "support/sheet.h"

static const char outputs[] = "-o out/f/ -o out/s.png -o out/v.mp4 -o out/g.apng";

static void what_was_baked_passes_and_nothing_is_written(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_fails(3, "out/s.png: error: the file is missing", "fxbake bake a.json %s --check",
                outputs);
    check_shell("test ! -e out && fxbake bake a.json %s && touch -d @9 out out/f", outputs);
    check_shell("sed -i 's/$/\\r/' out/s.sheet.json && touch -d @9 out && mkdir tmp");
    check_shell("TMPDIR=tmp fxbake bake a.json %s --check --tolerance 0 --stamp st --diff d",
                outputs);
    check_shell("rmdir tmp && test ! -e st -a ! -e d -a $(stat -c %%Y out) = 9");
}

static void the_tolerance_parts_rounding_from_change(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json %s --stamp st", outputs);
    check_shell("fxbake bake a.json %s --check --set level=102", outputs);
    check_fails(3, "differs by up to 2 of 255",
                "fxbake bake a.json %s --check --set level=102 --tolerance 1", outputs);
    const char *said =
        check_fails(3, "out/f/a_0004.png: error: the picture differs by up to 20 of 255",
                    "fxbake bake a.json %s --check --stamp st --set 'level=frame == 4 ? 120 : 100'",
                    outputs)
            .err;
    check_contains(said, "out/s.png: error: a_0004 differs by up to 20");
    check_contains(said, "out/v.mp4: error: frame 4 differs");
    check_contains(said, "out/g.apng: error: frame 4 differs");
    check(!strstr(said, "0003") && !strstr(said, "frame 3"));
}

static void missing_and_leftover_frames_are_named(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json %s", outputs);
    const char *said = check_fails(3, "out/f/a_0005.png: error: the file is left over",
                                   "fxbake bake a.json %s --check --frames 5", outputs)
                           .err;
    check_contains(said, "out/s.png: error: a_0005 is left over");
    check_contains(said, "out/v.mp4: error: frames 5-5 are left over");
    said = check_fails(3, "out/f/a_0006.png: error: the file is missing",
                       "fxbake bake a.json %s --check --frames 8", outputs)
               .err;
    check_contains(said, "out/s.png: error: a_0007 is missing");
    check_contains(said, "out/g.apng: error: frames 6-7 are missing");
    check_fails(3, "out/s.sheet.json: error: the metadata differs",
                "fxbake bake a.json -o out/s.png --check --pivot 0,0");
    check_fails(3, "out/v.mp4: error", "echo > out/v.mp4; fxbake bake a.json %s --check", outputs);
}

static void diff_shows_old_new_and_their_difference(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json -o s.png");
    check_fails(
        3, "a_0002 differs",
        "fxbake bake a.json -o s.png --check --diff d --set 'level=frame == 2 ? 110 : 100'");
    check_files("d", "s.png.a_0002.diff.png s.png.a_0002.new.png s.png.a_0002.old.png ");
    check_counter("d/s.png.a_0002.old.png", 2, 100);
    check_counter("d/s.png.a_0002.new.png", 2, 110);
    check_pixel(test_read_png("d/s.png.a_0002.diff.png"), 0, 0, 0, 8 * 10, 0, 255);
}

/* A white box, and one more pixel of the given alpha. */
static void write_frame(int number, int left, int x, int y, uint8_t alpha)
{
    const struct test_picture picture =
        test_box(64, 64, (struct fxb_box){left, 20, 20, 20}, 0xffffffff);
    memcpy((uint8_t *)test_pixel(picture, x, y), (uint8_t[]){255, 255, 255, alpha}, 4);
    test_write_png(test_format("f%d.png", number), picture);
}

static void another_devices_noise_passes_and_a_visible_change_does_not(void **state)
{
    (void)state;
    const char *pack = "fxbake pack f0.png f1.png -o s.png --layout packed --meta json,godot";
    write_frame(0, 20, 25, 25, 255);
    write_frame(1, 30, 35, 25, 255);
    check_shell("%s", pack);
    check_fails(3, "the metadata differs", "%s --check --padding 3", pack);
    check_fails(3, "the colour under clear pixels differs", "%s --check --bleed 0", pack);

    write_frame(0, 20, 2, 2, 1); /* a faint pixel, which moves every frame of the sheet */
    check_shell("%s --check", pack);
    check_fails(3, "the metadata differs", "%s --check --fps 12", pack);
    check_fails(3, "f_0000 differs", "%s --check --tolerance 0", pack);
    write_frame(0, 20, 19, 25, 255); /* one pixel of a hard edge */
    check_shell("%s --check", pack);
    write_frame(0, 20, 2, 2, 40); /* a speck */
    check_fails(3, "f_0000 differs by up to 40", "%s --check", pack);
    write_frame(0, 21, 25, 25, 255); /* a move by one pixel */
    check_fails(3, "f_0000 differs", "%s --check", pack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_was_baked_passes_and_nothing_is_written),
        TEST(the_tolerance_parts_rounding_from_change),
        TEST(missing_and_leftover_frames_are_named),
        TEST(diff_shows_old_new_and_their_difference),
        TEST(another_devices_noise_passes_and_a_visible_change_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

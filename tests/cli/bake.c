/* Which frames go to which files. */
#include "support/cli.h"
#include "support/sheet.h"

static const char variants[] = "'variants': {'low': {'level': 50}, 'high': {'level': 200}}";

static void one_second_at_15_fps_has_15_frames(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json --duration 1 --fps 15 -o f/ && test ! -e f/a_0015.png");
    check_pixel(test_read_png("f/a_0014.png"), 0, 0, 100 * 14 / 15.0, 100, 0, 255);
}

static void raw_frames_come_in_order_and_alone(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    assert_int_equal(check_shell("fxbake bake - --size 4x4 --frames 3 -o - < a.json").out_size,
                     192);
    const struct test_run run = check_shell("fxbake bake a.json --frames 250 --fps 100 -j 8 -o -");
    assert_int_equal(run.out_size, 250 * 8 * 8 * 4);
    const struct test_picture strip = {8, 250 * 8, (const uint8_t *)run.out};
    for (int frame = 0; frame < 250; frame++)
        check_pixel_within(strip, 7, 8 * frame + 7, frame, 100, 0, 255, 0);
}

static void outputs_have_their_own_alpha_and_density(void **state)
{
    (void)state;
    test_write_text("a.json",
                    test_json("{'size': [4, 4], 'frames': 20, 'background': [1, 1, 1, 0.5], "
                              "'outputs': [{'path': 's/'}, {'path': 'x2/', 'density': 2}, "
                              "{'path': 'p/', 'alpha': 'premultiplied'}]}"));
    check_contains(check_shell("fxbake bake a.json --out-dir out").err, "20 frames, 60 files");
    check_pixel(test_read_png("out/s/a_0019.png"), 3, 3, 255, 255, 255, 128);
    check_pixel(test_read_png("out/p/a_0019.png"), 3, 3, 128, 128, 128, 128);
    check_pixel(test_read_png("out/x2/a_0019.png"), 7, 7, 255, 255, 255, 128);
}

static void at_gives_one_picture_between_frames_too(void **state)
{
    (void)state;
    test_write_counter("a.json", "'start': 0.2");
    check_shell("fxbake bake a.json --at 0.45 -o out/still.png");
    check_files("out", "still.png ");
    check_counter("out/still.png", 4.5, 100);
}

static void a_range_keeps_its_numbers(void **state)
{
    (void)state;
    test_write_counter("a.json", "'outputs': [{'path': 'a.png'}]");
    check_shell("fxbake bake a.json --range 2-3 -o 'out/f##.png' --start-number 1");
    check_files("out", "f03.png f04.png ");
    check_counter("out/f04.png", 3, 100);
    check_fails(2, "a.json:3:23: error: outputs[0].path: --range would cut \"a.png\" short",
                "fxbake bake a.json --range 2-3");
}

static void clips_share_a_sheet_and_name_other_files(void **state)
{
    (void)state;
    test_write_counter("fx/a.json", variants);
    check_shell("fxbake bake fx/a.json --frames 1 --out-dir out -o s.png -o v.gif -o d/ "
                "-o f%%02d.png -o '{dir}/{name}-{clip}.apng'");
    check_files("out", "d/a_high_0000.png d/a_low_0000.png f_high_00.png f_low_00.png "
                       "fx/a-high.apng fx/a-low.apng s.png s.sheet.json v_high.gif v_low.gif ");
    check_counter("out/f_high_00.png", 0, 200);
    check_member(test_load_json("out/s.sheet.json"), "animations",
                 "{'a_low': ['a_low_0000'], 'a_high': ['a_high_0000']}");
    check_shell("fxbake bake fx/a.json --clip low --at 0 -o one/a.png");
    check_files("one", "a.png ");
    check_counter("one/a.png", 0, 50);
}

static void one_clip_keeps_its_name_among_the_documents_outputs(void **state)
{
    (void)state;
    test_write_counter("a.json", test_format("%s, 'outputs': [{'path': 'v.gif'}]", variants));
    check_shell("fxbake bake a.json --clip high --out-dir out");
    check_files("out", "v_high.gif ");
    test_write_counter("a.json", test_format("%s, 'outputs': [{'path': 's.png'}]", variants));
    check_fails(2, "--clip would cut \"s.png\" short", "fxbake bake a.json --clip high");
}

static void a_document_cannot_leave_the_output_folder(void **state)
{
    (void)state;
    check_shell("mkdir out away && ln -s ../away out/link");
    const char *const paths[] = {"../away/a.png", "link/a.png", "x/../../away/",
                                 test_format("%s/a.png", check_shell("printf $PWD/away").out)};
    for (size_t i = 0; i < FXB_COUNT(paths); i++) {
        test_write_counter("a.json", test_format("'outputs': [{'path': '%s'}]", paths[i]));
        check_fails(2, "leaves the output folder", "fxbake bake a.json --out-dir out");
    }
    check_files("away", "");
}

static void names_are_text_in_a_path(void **state)
{
    (void)state;
    test_write_counter("a.json", "'name': '..', 'variants': {'../%05d': {'level': 1}}");
    check_shell("fxbake bake a.json --frames 1 -o 'out/{name}/{clip}#.png' -o out/");
    check_files("out", ".._..__05d_0000.png __/..__05d0.png ");
}

static void no_output_replaces_an_input(void **state)
{
    (void)state;
    test_write_png("texture.png", test_box(4, 4, (struct fxb_box){0, 0, 4, 4}, 0xff0000ff));
    test_write_text(
        "fx.sheet.json",
        test_json("{'layers': [{'effect': 'image', 'params': {'image': 'texture.png'}}]}"));
    check_shell("ln -s texture.png link.png && cksum * > .before");
    static const char *const outputs[] = {"-o fx.png", "-o texture.png", "-o link.png",
                                          "-o a.png --stamp fx.sheet.json",
                                          "-o a.png --depfile texture.png"};
    for (size_t i = 0; i < FXB_COUNT(outputs); i++)
        check_fails(2, "would replace the input", "fxbake bake fx.sheet.json %s", outputs[i]);
    check_shell("cksum * | cmp - .before");
}

static void bytes_do_not_depend_on_folder_or_threads(void **state)
{
    (void)state;
    const char *bake = "fxbake bake liquid-health-bar --frames 20 -o f/ -o s.png -o v.mp4";
    check_shell("mkdir a 'b c' && cd a && %s -j 1", bake);
    check_shell("cd 'b c' && %s -j 7 && diff -r . ../a", bake);
}

static void a_frame_that_repeats_is_written_like_any_other(void **state)
{
    (void)state;
    /* Only the first pixel changes, at every third frame. */
    test_write_text("a.frag",
                    "uniform float u_time;\nuniform vec2 u_resolution;\nvoid main() {\n"
                    "bool first = gl_FragCoord.x < 1. && gl_FragCoord.y > u_resolution.y - 1.;\n"
                    "float step = floor((u_time * 100. + .5) / 3.);\n"
                    "gl_FragColor = vec4(first ? step * 20. / 255. : 0., 0, 0, 1);\n}\n");
    check_shell("fxbake bake a.frag --size 6x4 --fps 100 --frames 30 -j 5 -o f/ -o s.png -o a.apng "
                "-o a.gif");
    const struct test_run apng =
        check_shell("ffmpeg -v error -i a.apng -f rawvideo -pix_fmt rgba -");
    const struct test_run gif = check_shell("convert a.gif -coalesce rgba:-");
    assert_int_equal(apng.out_size, 30 * 6 * 4 * 4);
    assert_int_equal(gif.out_size, 15 * 6 * 4 * 4);
    const struct test_picture sheet = test_read_png("s.png");
    for (int i = 0; i < 30; i++) {
        const int red = i / 3 * 20, columns = sheet.width / 6;
        check_pixel(test_read_png(fxb_format(test_arena(), "f/a_%04d.png", i)), 0, 0, red, 0, 0,
                    255);
        check_pixel(sheet, i % columns * 6, i / columns * 4, red, 0, 0, 255);
        assert_int_equal((uint8_t)apng.out[(size_t)i * 6 * 4 * 4], red);
        if (i % 2 == 0)
            assert_int_equal((uint8_t)gif.out[(size_t)i / 2 * 6 * 4 * 4], red);
    }
}

static void it_needs_no_standard_streams(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json -o f/ <&-");
    check_counter("f/a_0005.png", 5, 100);
    check_shell("fxbake bake a.json -o g/ <&- >&- 2>&- && diff -r f g");
    check_fails(2, "<stdin>: error", "fxbake bake - -o a.png <&-");
    check_fails(1, "cannot write to standard output", "fxbake bake a.json -o - >&-");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_second_at_15_fps_has_15_frames),
        TEST(raw_frames_come_in_order_and_alone),
        TEST(outputs_have_their_own_alpha_and_density),
        TEST(at_gives_one_picture_between_frames_too),
        TEST(a_range_keeps_its_numbers),
        TEST(clips_share_a_sheet_and_name_other_files),
        TEST(one_clip_keeps_its_name_among_the_documents_outputs),
        TEST(a_document_cannot_leave_the_output_folder),
        TEST(names_are_text_in_a_path),
        TEST(no_output_replaces_an_input),
        TEST(bytes_do_not_depend_on_folder_or_threads),
        TEST(a_frame_that_repeats_is_written_like_any_other),
        TEST(it_needs_no_standard_streams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `trim_blank` and `spacing`. */
#include "support/cli.h"
#include "support/pictures.h"

/* 20 frames at 10 fps. A white square shows with this opacity, and its red tells the time. */
static void write_clip(const char *opacity, const char *more)
{
    test_write_text("a.json",
                    test_json(test_format(
                        "{'size': [8, 8], 'fps': 10, 'frames': 20, %s 'layers': [{'effect': "
                        "'shape', 'opacity': '%s', 'params': {'color': ['t * 100 / 255', 1, 1]}}]}",
                        more, opacity)));
}

/* In hundredths of a second. */
static int time_in(const char *path, int x)
{
    return test_pixel(test_read_png(path), x + 4, 4)[0];
}

static double number_from(const char *command)
{
    return strtod(check_shell("%s", command).out, NULL);
}

static void blank_ends_are_dropped_and_a_blank_middle_stays(void **state)
{
    (void)state;
    write_clip("t > 0.35 && t < 1.55 && abs(t - 1) > 0.01", "'background': '#203040',");
    check_shell("fxbake bake a.json --trim-blank -o f/%%d.png -o s.png -o all.gif");
    check_files("f", "0.png 1.png 10.png 11.png 2.png 3.png 4.png 5.png 6.png 7.png 8.png 9.png ");
    check_near(time_in("f/0.png", 0), 40, 1);
    check_pixel(test_read_png("f/6.png"), 4, 4, 0x20, 0x30, 0x40, 255);
    check_near(time_in("f/11.png", 0), 150, 1);
    check_contains(test_read("s.sheet.json", NULL), "\"fps\": 10,");
    check_near(number_from("identify all.gif | wc -l"), 12, 0);
}

static void frames_are_shared_out_over_what_is_left(void **state)
{
    (void)state;
    write_clip("t > 0.35 && t < 1.55", "");
    check_shell("fxbake bake a.json --trim-blank --grid 4x1 -o s.png");
    for (int i = 0; i < 4; i++)
        check_near(time_in("s.png", 8 * i), 40 + 30 * i, 1);
    check_contains(test_read("s.sheet.json", NULL), "\"duration\": 300");
    check_shell("fxbake bake a.json --trim-blank --grid 4x1 -o s.png --check");
    check_fails(3, "differs", "fxbake bake a.json --grid 4x1 -o s.png --check");
}

static void loops_and_empty_clips_stay_whole(void **state)
{
    (void)state;
    write_clip("t > 0.35 && t < 1.55", "'loop': true,");
    check_shell("fxbake bake a.json --trim-blank -o loop/");
    write_clip("0 * t", "");
    check_shell("fxbake bake a.json --trim-blank -o empty/");
    check_near(number_from("ls loop/* empty/* | wc -l"), 40, 0);
}

static void a_range_and_shards_count_the_frames_that_are_left(void **state)
{
    (void)state;
    write_clip("t > 0.35 && t < 1.55", "");
    check_shell("fxbake bake a.json --trim-blank -o whole.png && for i in 0 1 2; do "
                "fxbake bake a.json --trim-blank --shard $i/3 -o f/; done && "
                "fxbake pack f -o joined.png && cmp whole.png joined.png");
    check_fails(2, "the frames are 0-11", "fxbake bake a.json --trim-blank --range 3-12 -o g/");
    check_fails(2, "only for sheets and animations", "fxbake bake a.json --spacing motion -o g/");
}

/* Grey rises eight times as fast in the first second, so frames should lie 8^(2/3) = 4 times as
 * densely there: 8 of 125 ms, and 2 of 500 ms. */
static void write_ramp(void)
{
    test_write_text("a.json",
                    test_json("{'size': [8, 8], 'fps': 16, 'frames': 32, 'vars': {'v': "
                              "'(t < 1 ? 128 * t : 112 + 16 * t) / 255'}, 'layers': [{'effect': "
                              "'shape', 'params': {'color': ['v', 'v', 'v']}}]}"));
}

static void motion_gives_frames_to_where_most_changes(void **state)
{
    (void)state;
    write_ramp();
    check_shell("fxbake bake a.json --spacing motion --grid 10x1 -o s.png");
    const char *json = test_read("s.sheet.json", NULL);
    double start = 0;
    int early = 0;
    for (int i = 0; i < 10; i++) {
        json = strstr(json, "\"duration\": ") + strlen("\"duration\": ");
        check_near(time_in("s.png", 8 * i), start < 1 ? 128 * start : 112 + 16 * start, 1);
        early += start < 0.95;
        start += strtod(json, NULL) / 1000;
    }
    check_near(start, 2, 1e-9);
    assert_int_equal(early, 8);
}

static void every_format_with_times_has_the_same_ones(void **state)
{
    (void)state;
    write_ramp();
    check_shell("fxbake bake a.json --spacing motion --frames 10 -o s.png -o a.gif -o a.apng "
                "--meta json,aseprite,phaser,godot,css,c && fxbake bake a.json --spacing motion "
                "--frames 10 -o a.webp --animated");
    static const struct {
        const char *command; /* prints each frame's length */
        double milliseconds, tolerance;
    } readers[] = {
        {"grep -o 'duration\": [0-9]*' s.aseprite.json | cut -d' ' -f2", 1, 0},
        {"grep -A1 '\"anims' s.phaser.json | grep -o 'duration\": [0-9.]*' | cut -d' ' -f2", 1, 1},
        {"grep -o 'duration\": [0-9.]*' s.tres | cut -d' ' -f2", 200, 1},
        {"sed -n '/s_durations/,/}/s/^ *\\(.*\\),/\\1/p' s.h", 1000, 1},
        {"grep -o '^  [0-9.]*%' s.css | awk 'NR > 1 {print $1 - at} {at = $1} END {print 100 - "
         "at}'",
         20, 1},
        {"identify -format '%T\\n' a.gif", 10, 10},
        {"identify -format '%T\\n' a.webp", 10, 10},
        {"ffprobe -v error -show_entries packet=duration_time -of csv=p=0 a.apng", 1000, 1},
    };
    for (size_t i = 0; i < FXB_COUNT(readers); i++) {
        char *want =
            (char *)check_shell("grep -o 'duration\": [0-9]*' s.sheet.json | cut -d' ' -f2").out;
        char *got = (char *)check_shell("%s", readers[i].command).out;
        for (int frame = 0; frame < 10; frame++) {
            const double length = strtod(got, &got) * readers[i].milliseconds;
            check_near(length, strtod(want, &want), readers[i].tolerance);
        }
    }
}

static void durations_are_not_lost_unseen(void **state)
{
    (void)state;
    write_ramp();
    check_fails(2, "add json to meta",
                "fxbake bake a.json --spacing motion -o s.png --meta "
                "libgdx,starling,cocos,unreal,gamemaker");
    check_shell(
        "fxbake bake a.json --spacing motion --frames 4 -o s.png -o a.apng --meta libgdx,json");
    check_fails(0, "differ in duration", "fxbake pack a.apng -o t.png --meta libgdx");
}

static void refusals_come_before_the_clip_is_measured(void **state)
{
    (void)state;
    write_clip("t > 0.35 && t < 1.55", "");
    test_write_text("s.h", "struct mine;\n");
    check_fails(2, "not fxbake's own",
                TEST_NO_DRIVER "fxbake bake a.json --trim-blank -o s.png --meta c");
    check_fails(2, "read-only",
                "echo > a.gif; chmod a-w a.gif; " TEST_NO_DRIVER
                "fxbake bake a.json --spacing motion -o a.gif");
    /* Only the untrimmed clip would need this name. */
    check_shell("mkdir -p f/a_0015.png && cp a.json b.json && fxbake bake a.json b.json "
                "--trim-blank -o f/");
}

static void the_best_frames_of_the_explosion_all_show_something(void **state)
{
    (void)state;
    check_shell(
        "fxbake bake explosion --size 64 --grid 16x1 --trim-blank --spacing motion -o s.png");
    const struct test_picture sheet = test_read_png("s.png");
    for (int i = 0; i < 16; i++)
        check(test_area(test_crop(sheet, 64 * i, 0, 64, 64)) > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(blank_ends_are_dropped_and_a_blank_middle_stays),
        TEST(frames_are_shared_out_over_what_is_left),
        TEST(loops_and_empty_clips_stay_whole),
        TEST(a_range_and_shards_count_the_frames_that_are_left),
        TEST(motion_gives_frames_to_where_most_changes),
        TEST(every_format_with_times_has_the_same_ones),
        TEST(durations_are_not_lost_unseen),
        TEST(refusals_come_before_the_clip_is_measured),
        TEST(the_best_frames_of_the_explosion_all_show_something),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

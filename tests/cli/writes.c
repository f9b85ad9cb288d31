/* A write fails at each point in turn, for every kind of output. */
#include "support/fault.h"

#include <errno.h>
#include <unistd.h>

static void fail_each_write(const char *command)
{
    static const int causes[] = {ENOSPC, EACCES, EFBIG, EIO};
    const int events = test_count_events("file", command);
    int failures = 0;
    for (int event = 1; event <= events; event++) {
        const struct test_fault fault = {"file", event, false, causes[event % 4]};
        const struct test_run run = test_run_with(fault, command);
        check_outcome(fault, run, strerror(fault.code));
        failures += run.status;
    }
    /* Only a hard link has a second way. */
    check(failures > events * 2 / 3);
}

static void a_write_of_images_fails_at_each_point(void **state)
{
    (void)state;
    fail_each_write(PACK "-o out/f/ -o out/s.png -o out/s2.webp -o out/s3.tga -o out/s4.dds");
}

static void a_write_of_animations_fails_at_each_point(void **state)
{
    (void)state;
    fail_each_write(PACK "-o out/a.gif -o out/a.apng -o out/a.webp --animated");
}

static void a_write_of_videos_fails_at_each_point(void **state)
{
    (void)state;
    fail_each_write(PACK "-o out/v.mp4 -o out/v.webm -o out/v.mov");
    fail_each_write(BAKE "--size 18 -o out/v.ogv"); /* the least that Theora takes */
}

static void a_write_of_maps_or_of_engines_files_fails_at_each_point(void **state)
{
    (void)state;
    fail_each_write(PACK ENGINE_OUTPUTS);
    fail_each_write(PACK DEEP_OUTPUTS);
}

static void a_write_of_a_still_or_a_page_fails_at_each_point(void **state)
{
    (void)state;
    fail_each_write(BAKE "--at 0 -o out/still.png");
    fail_each_write("fxbake preview a.json -q -o out/p.html");
}

/* The kernel refuses these, so they also reach the writes that stdio makes. */
static void each_kind_of_output_meets_a_size_limit(void **state)
{
    (void)state;
    static const char *const outputs[] = {"f/",
                                          "s.png",
                                          "s.webp",
                                          "s.tga",
                                          "s.dds",
                                          "v.mp4",
                                          "v.webm",
                                          "v.mov",
                                          "a.gif",
                                          "a.apng",
                                          "a.webp --animated",
                                          "s.exr",
                                          "s.ktx",
                                          "v.ogv",
                                          "s.png --colors 4"};
    test_write_counter("a.json", "");
    check_shell(BAKE "--size 18 -o in/ && mkdir out");
    for (size_t i = 0; i < FXB_COUNT(outputs); i++) {
        /* Through a pipe, since the limit would cut the message short too. */
        check_contains(check_shell("{ prlimit --fsize=40 " PACK
                                   "-o out/%s; echo status $?; } 2>&1 | cat",
                                   outputs[i])
                           .out,
                       "File too large\nstatus 1");
        check_shell("rmdir out && mkdir out");
    }
}

static void a_folder_without_permission_changes_nothing(void **state)
{
    (void)state;
    test_count_events("file", PACK OUTPUTS);
    /* Without its capabilities, root is refused like anyone. */
    const char *as_user = geteuid() ? "" : "setpriv --bounding-set=-all --inh-caps=-all";
    check_fails(1, "Permission denied",
                "cp -a old out; chmod a-w out/f; %s " PACK OUTPUTS
                "; s=$?; chmod u+w out/f; exit $s",
                as_user);
    check_shell("diff -r old out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_write_of_images_fails_at_each_point),
        TEST(a_write_of_animations_fails_at_each_point),
        TEST(a_write_of_videos_fails_at_each_point),
        TEST(a_write_of_maps_or_of_engines_files_fails_at_each_point),
        TEST(a_write_of_a_still_or_a_page_fails_at_each_point),
        TEST(each_kind_of_output_meets_a_size_limit),
        TEST(a_folder_without_permission_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* One thing goes wrong, at each point in turn or at random ones, while outputs of every kind are
 * replaced. The files must be all the old ones or all the new, and the status must say which. */
#include "support/cli.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define OUTPUTS                                                                                    \
    "-o out/f/ -o out/s.png -o out/s2.webp -o out/s3.tga -o out/s4.dds -o out/v.mp4 "              \
    "-o out/v.webm -o out/v.mov -o out/a.gif -o out/a.apng"
/* It needs no driver, so it is cheap enough to run hundreds of times. */
#define PACK "fxbake pack in --fps 10 -q -j 2 "
#define BAKE "fxbake bake a.json --frames 2 --set level=7 -q -j 2 "

enum { GL_OUT_OF_MEMORY = 0x505, GL_CONTEXT_LOST = 0x507 };

struct fault {
    const char *kind;
    int event;
    bool is_lasting;
    int code;
};

static struct test_run run_with(struct fault fault, const char *command)
{
    return test_shell("rm -rf out && cp -a old out && "
                      "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 SABOTAGE='%s %d %d %d' "
                      "LD_PRELOAD='" FXB_BUILD_DIR "/tests/saboteur.so' %s",
                      fault.kind, fault.event, fault.is_lasting, fault.code, command);
}

/* Makes the folders "old", with other pictures than the command's, and "new", with its own. Returns
 * how many events of the kind it has. */
static int rehearse(const char *kind, const char *command)
{
    test_write_counter("a.json", "");
    check_shell("rm -rf in old new out && " BAKE "-o in/ && cp -a in fresh && " BAKE
                "--set level=200 -o in/ && sed -i s/0.0,/0.5,/ count.frag && %s && mv out old && "
                "rm -r in && mv fresh in",
                command);
    test_write_counter("a.json", "");
    const struct test_run run = run_with((struct fault){.kind = kind}, command);
    assert_int_equal(run.status, 0);
    check_shell("mv out new && ! diff -r old new");
    const int events = (int)strtol(test_read("events", NULL), NULL, 10);
    check(events > 0);
    return events;
}

static void check_outcome(struct fault fault, struct test_run run, const char *message)
{
    const struct test_run diff = test_shell("diff -r %s out", run.status ? "old" : "new");
    if (diff.status || run.status > 1 || (run.status && !strstr(run.err, message)))
        test_fail("%s %d: status %d: %s%s", fault.kind, fault.event, run.status, run.err, diff.out);
}

static void fail_each_write(const char *command)
{
    static const int causes[] = {ENOSPC, EACCES, EFBIG, EIO};
    const int events = rehearse("file", command);
    int failures = 0;
    for (int event = 1; event <= events; event++) {
        const struct fault fault = {"file", event, false, causes[event % 4]};
        const struct test_run run = run_with(fault, command);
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
    static const char *const outputs[] = {"f/",    "s.png",  "s.webp",           "s.tga",
                                          "s.dds", "v.mp4",  "v.webm",           "v.mov",
                                          "a.gif", "a.apng", "a.webp --animated"};
    test_write_counter("a.json", "");
    check_shell(BAKE "-o in/ && mkdir out");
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
    rehearse("file", PACK OUTPUTS);
    /* Without its capabilities, root is refused like anyone. */
    const char *as_user = geteuid() ? "" : "setpriv --bounding-set=-all --inh-caps=-all";
    check_fails(1, "Permission denied",
                "cp -a old out; chmod a-w out/f; %s " PACK OUTPUTS
                "; s=$?; chmod u+w out/f; exit $s",
                as_user);
    check_shell("diff -r old out");
}

static void a_signal_at_any_moment_tears_nothing(void **state)
{
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    signal(SIGINT, SIG_DFL);
    const int events = rehearse("signal", BAKE OUTPUTS);
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        /* One from each twelfth of the bake, so that publishing gets its share. */
        const int event = 1 + (i * events + test_random(&seed, events)) / 12;
        const struct fault fault = {"signal", event, false, signals[i % 3]};
        assert_int_equal(run_with(fault, BAKE OUTPUTS).status, 128 + fault.code);
        if (fault.code != SIGKILL) {
            check_shell("diff -r old out || diff -r new out");
            continue;
        }
        check_shell("cd old && for f in * f/*; do test -d $f || cmp $f ../out/$f || "
                    "cmp ../new/$f ../out/$f || exit; done");
        check_shell(BAKE OUTPUTS " && diff -r new out");
    }
}

static void two_bakes_share_a_folder(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    test_write_counter("b.json", "'seed': 1");
#define SHARED "--frames 25 -q -o 'out/{name}.gif' -o out/ -o out/same/%%d.png -o out/same.png"
    check_shell("fxbake bake a.json " SHARED " && fxbake bake b.json " SHARED " && mv out apart");
    check_shell("fxbake bake a.json " SHARED " & fxbake bake b.json " SHARED " && wait $!");
    /* Both write the same frames to same/; the sheet's metadata names whichever came last. */
    check_shell("diff -r -x same.sheet.json apart out");
}

static void a_device_that_fails_gives_no_blank_frame(void **state)
{
    (void)state;
    const int events = rehearse("device", BAKE "-o out/f/ -o out/s.png");
    for (int event = 1; event <= events; event++) {
        const bool is_lost = event % 2;
        const struct fault fault = {"device", event, is_lost,
                                    is_lost ? GL_CONTEXT_LOST : GL_OUT_OF_MEMORY};
        const struct test_run run = run_with(fault, BAKE "-o out/f/ -o out/s.png");
        assert_int_equal(run.status, 1);
        check_outcome(fault, run, is_lost ? "was reset" : "ran out of memory");
    }
}

#ifndef FXB_SANITIZED
static void fail_allocations(const char *command)
{
    const int events = rehearse("memory", command);
    uint64_t seed = 1;
    int failures = 0;
    for (int i = 0; i < 16; i++) {
        /* Spread by powers, since our own first ones are few beside the driver's. */
        const int event = (int)pow(events, (i + test_random(&seed, 100) / 100.0) / 16);
        const struct fault fault = {"memory", i % 4 ? event : 1 + test_random(&seed, events), i % 2,
                                    ENOMEM};
        const struct test_run run = run_with(fault, command);
        /* Memory may run out once the outputs are in place. */
        if (run.status == 1 && strstr(run.err, "out of memory") &&
            test_shell("diff -r new out").status == 0)
            continue;
        check_outcome(fault, run, "fxbake: error: out of memory");
        failures += run.status;
    }
    check(failures >= 12);
}

static void a_failed_allocation_in_any_library_is_a_message(void **state)
{
    (void)state;
    fail_allocations(BAKE OUTPUTS);
    fail_allocations(PACK OUTPUTS);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_write_of_images_fails_at_each_point),
        TEST(a_write_of_animations_fails_at_each_point),
        TEST(a_write_of_videos_fails_at_each_point),
        TEST(a_write_of_a_still_or_a_page_fails_at_each_point),
        TEST(each_kind_of_output_meets_a_size_limit),
        TEST(a_folder_without_permission_changes_nothing),
        TEST(a_signal_at_any_moment_tears_nothing),
        TEST(two_bakes_share_a_folder),
        TEST(a_device_that_fails_gives_no_blank_frame),
#ifndef FXB_SANITIZED
        TEST(a_failed_allocation_in_any_library_is_a_message),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

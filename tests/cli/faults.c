/* Signals, rival bakes, a failing device and failing allocations, at seeded moments. */
#include "support/fault.h"

#include <errno.h>
#include <signal.h>

enum { GL_OUT_OF_MEMORY = 0x505, GL_CONTEXT_LOST = 0x507 };

/* One from each part of the run, so that publishing gets its share. */
static int event_in_part(int part, int parts, int events, uint64_t *seed)
{
    return 1 + (part * events + test_random(seed, events)) / parts;
}

static void send_signals(const char *command, int count)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    signal(SIGINT, SIG_DFL);
    const int events = test_count_events("signal", command);
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) {
        const int event = event_in_part(i, count, events, &seed);
        const struct test_fault fault = {"signal", event, false, signals[i % 3]};
        assert_int_equal(test_run_with(fault, command).status, 128 + fault.code);
        if (fault.code != SIGKILL) {
            check_shell("diff -r old out || diff -r new out");
            continue;
        }
        check_shell("cd old && for f in $(find . -type f); do cmp $f ../out/$f || "
                    "cmp ../new/$f ../out/$f || exit; done");
        check_shell("%s && diff -r new out", command);
    }
}

static void a_signal_at_any_moment_tears_nothing(void **state)
{
    (void)state;
    send_signals(BAKE OUTPUTS, 12);
    send_signals(PACK ENGINE_OUTPUTS, 12);
    send_signals(BAKE "--size 18 -o out/v.ogv " DEEP_OUTPUTS, 6);
}

static void two_bakes_share_a_folder(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    test_write_counter("b.json", "'seed': 1");
#define SHARED "--frames 25 -q -o 'out/{name}.gif' -o out/ -o out/same/%%d.png -o out/same.png"
    check_shell("fxbake bake a.json " SHARED " && cp -a out first && fxbake bake b.json " SHARED
                " && mv out apart");
    check_shell("fxbake bake a.json " SHARED " & fxbake bake b.json " SHARED " && wait $!");
    /* Each of the files that both write names whichever came last. */
    check_shell("diff -r -x same -x same.sheet.json apart out && cd apart && for f in same/*; do "
                "cmp $f ../out/$f || cmp ../first/$f ../out/$f || exit; done");
}

static void a_device_that_fails_gives_no_blank_frame(void **state)
{
    (void)state;
    const int events = test_count_events("device", BAKE "-o out/f/ -o out/s.png");
    for (int event = 1; event <= events; event++) {
        const bool is_lost = event % 2;
        const struct test_fault fault = {"device", event, is_lost,
                                         is_lost ? GL_CONTEXT_LOST : GL_OUT_OF_MEMORY};
        const struct test_run run = test_run_with(fault, BAKE "-o out/f/ -o out/s.png");
        assert_int_equal(run.status, 1);
        check_outcome(fault, run, is_lost ? "was reset" : "ran out of memory");
    }
}

#ifndef FXB_SANITIZED
static void fail_allocations(const char *command)
{
    const int events = test_count_events("memory", command);
    uint64_t seed = 1;
    int failures = 0;
    for (int i = 0; i < 16; i++) {
        const struct test_fault fault = {"memory", event_in_part(i, 16, events, &seed), i % 2,
                                         ENOMEM};
        const struct test_run run = test_run_with(fault, command);
        /* Memory may run out once the outputs are in place. */
        if (run.status == 1 && strstr(run.err, "out of memory") &&
            test_shell("diff -r new out").status == 0)
            continue;
        check_outcome(fault, run, "memory\n");
        failures += run.status;
    }
    check(failures >= 12);
}

static void a_failed_allocation_of_ours_is_a_message(void **state)
{
    (void)state;
    fail_allocations(BAKE OUTPUTS);
    fail_allocations(PACK OUTPUTS);
    fail_allocations(PACK ENGINE_OUTPUTS);
}

/* What it prints must be what it would have, or it must say that memory ran out. */
static void fail_allocations_in(const char *kind, const char *command, int parts)
{
    check_shell("mkdir -p old");
    const struct test_run sound = test_run_with((struct test_fault){.kind = kind}, command);
    const int events = (int)strtol(test_read("events", NULL), NULL, 10);
    check(sound.status == 0 && sound.out_size > 0 && events > 0);
    uint64_t seed = 1;
    int failures = 0;
    for (int i = 0; i < parts; i++) {
        const int event = event_in_part(i, parts, events, &seed);
        const struct test_run run =
            test_run_with((struct test_fault){kind, event, false, ENOMEM}, command);
        if (run.status
                ? run.status != 1 || !strstr(run.err, "memory\n")
                : run.out_size != sound.out_size || memcmp(run.out, sound.out, sound.out_size) != 0)
            test_fail("%s %d: status %d: %s", kind, event, run.status, run.err);
        failures += run.status;
    }
    check(failures > 0);
}

static void a_library_that_goes_on_without_its_memory_gives_no_wrong_result(void **state)
{
    (void)state;
    fail_allocations_in("libcjson", "fxbake schema", 24);
    const char *text = "fxbake bake text --set text=AVfi --size 64x32 --at 0 -o -";
    fail_allocations_in("libharfbuzz", text, 12);
    fail_allocations_in("libfreetype", text, 8);
    check_shell("ffmpeg -v error -f lavfi -i testsrc=32x16 -frames:v 1 a.jpg -frames:v 1 a.png");
    /* stb_image and libexif use the program's allocator. */
    fail_allocations_in("memory", "fxbake pack a.jpg -j 1 -o -", 40);
    fail_allocations_in("libspng", "fxbake pack a.png -j 1 -o -", 4);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_signal_at_any_moment_tears_nothing),
        TEST(two_bakes_share_a_folder),
        TEST(a_device_that_fails_gives_no_blank_frame),
#ifndef FXB_SANITIZED
        TEST(a_failed_allocation_of_ours_is_a_message),
        TEST(a_library_that_goes_on_without_its_memory_gives_no_wrong_result),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

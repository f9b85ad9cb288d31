/* The program's peak memory does not grow with the amount of work. How far threads get ahead of
 * each other depends on the machine's load, and moves the peak by MiBs, so a narrow bound uses
 * -j 1. */
#include "support/cli.h"

/* In MiB. A sanitizer keeps freed memory, so under one the commands only run, shortened. */
static double peak_of(const char *command, int amount)
{
#ifdef FXB_SANITIZED
    amount = amount < 20 ? amount : 20;
#endif
    check(setenv("N", test_format("%d", amount), 1) == 0);
    return test_peak_of(test_format("%s && rm -rf out", command));
}

static void check_growth(const char *command, int few, int many, double mebibytes)
{
    peak_of(command, 1); /* so that both find the driver's cache of shaders filled */
    const double base = peak_of(command, few), growth = peak_of(command, many) - base;
#ifdef FXB_SANITIZED
    mebibytes = INFINITY;
#endif
    if (!(growth < mebibytes))
        test_fail("from %d to %d, memory grows by %.1f MiB", few, many, growth);
}

/* A long bake levels off at about 4 MiB above a short one, and load decides how soon. So the bound
 * is well above that, and the frames are so many that it still allows each only 28 bytes. */
static void many_frames_cost_no_more_than_a_few(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_growth("fxbake bake a.json --size 2 --frames $N -j 1 -o - > /dev/null", 1000, 300000, 8);
}

/* The state is 1 MiB, and by 256 steps it has all its checkpoints. */
static void a_long_simulation_costs_no_more_than_a_short_one(void **state)
{
    (void)state;
    test_write_text("e.glsl", "void add(ivec3 cell) { io_sum[0].x += 1.0; }");
    test_write_text("e.frag", "vec4 effect(vec2 at) { return vec4(1); }");
    test_write_text("e.json", test_json("{'buffers': {'sum': {'count': 65536, 'keep': true}}, "
                                        "'state': {'rate': 1}, 'steps': [{'compute': 'e.glsl', "
                                        "'entry': 'add', 'count': 1, 'updates': 'sum'}], "
                                        "'passes': [{'fragment': 'e.frag'}]}"));
    test_write_text("a.json", test_json("{'size': [2, 2], 'layers': [{'effect': './e.json'}]}"));
    check_growth("fxbake bake a.json --at $N -j 1 -o - > /dev/null", 256, 20000, 8);
}

/* Each option has its own list of the files. Fewer frames here, since a disk takes its time. */
static void no_record_of_a_sequence_grows_with_it(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    test_write_text("b.json", test_json("{'frames': 1}"));
    test_write_text("bake.sh", "fxbake bake a.json b.json -j 1 --size 2 --frames $1 -o out/ --json "
                               "--stamp out/st --depfile out/d $2 > report\n");
    check_growth("sh -c \"sh bake.sh $N && sh bake.sh $N && sh bake.sh $N --check\"", 1000, 10000,
                 1.5);
#ifndef FXB_SANITIZED
    check_shell("test $(grep -c '\"path\"' report) = 20000");
#endif
}

static void a_thousand_documents_cost_no_more_than_a_few(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    for (int i = 1; i <= 1000; i++)
        test_write_text(test_format("%d.json", i),
                        test_json(test_format("{'extends': 'a.json', 'frames': 2, 'size': [%d, 8], "
                                              "'vars': {'level': %d}}",
                                              8 + i % 50, i % 256)));
    check_growth("fxbake bake $(seq -f %g.json $N) -j 2 -o 'out/{name}.png'", 100, 1000, 4);
}

/* Each encoder of VP9 takes over 200 MiB. */
static void short_clips_do_not_start_an_encoder_on_every_thread(void **state)
{
    (void)state;
    test_write_counter("a.json", "'sweep': {'set': 'level', 'from': 0, 'to': 255, 'steps': 8}");
    check_growth("fxbake bake a.json -j $N -o out/v.webm", 1, 16, 800);
}

/* The reader starts late, so that frames pile up. */
static void large_frames_wait_in_bounded_memory(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_growth("fxbake bake a.json --size 3840x2160 --frames $N -j 16 -o out/ -o - | "
                 "{ test $N -lt 9 || sleep 2; cat > /dev/null; }",
                 1, 20, 512);
}

int main(void)
{
    /* llvmpipe then draws at once, and queues nothing. */
    setenv("LP_NUM_THREADS", "0", 1);
    const struct CMUnitTest tests[] = {
        TEST(many_frames_cost_no_more_than_a_few),
        TEST(a_long_simulation_costs_no_more_than_a_short_one),
        TEST(no_record_of_a_sequence_grows_with_it),
        TEST(a_thousand_documents_cost_no_more_than_a_few),
        TEST(short_clips_do_not_start_an_encoder_on_every_thread),
        TEST(large_frames_wait_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

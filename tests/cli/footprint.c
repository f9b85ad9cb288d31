/* The program's peak memory does not grow with the amount of work. */
#include "base/stage.h"
#include "support/cli.h"

#include <malloc.h>

/* In MiB. A sanitizer keeps freed memory, so under one the commands only run, shortened. */
static double peak_of(const char *command, int amount)
{
#ifdef FXB_SANITIZED
    amount = amount < 20 ? amount : 20;
#endif
    check_shell("N=%d; command time -f %%M -o peak %s && rm -rf out", amount, command);
    return strtod(test_read("peak", NULL), NULL) / 1024;
}

static void check_growth(const char *command, int few, int many, double mebibytes)
{
    peak_of(command, 1); /* so that both find the driver's cache of shaders filled */
    const double growth = peak_of(command, many) - peak_of(command, few);
#ifdef FXB_SANITIZED
    mebibytes = INFINITY;
#endif
    if (!(growth < mebibytes))
        test_fail("from %d to %d, memory grows by %.1f MiB", few, many, growth);
}

static void a_hundred_thousand_frames_cost_no_more_than_a_few(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_growth("fxbake bake a.json --size 2 --frames $N -j 2 -o - > /dev/null", 1000, 100000, 2);
}

/* Measured on the stage, since a disk may take minutes over that many files. */
static void a_sequence_keeps_no_record_of_each_file(void **state)
{
    (void)state;
    const struct mallinfo2 before = mallinfo2();
    struct fxb_stage *stage = fxb_stage_create();
    struct fxb_error err;
    fxb_stage_skip_digests(stage);
    const struct fxb_series series = {"out/f_", ".png", .digits = 4, .count = 100000};
    check_ok(fxb_stage_claim_series(stage, &series, NULL, &err), &err);
    for (int i = 0; i < series.count; i += 200)
        check_ok(fxb_stage_write(stage, fxb_series_path(&series, i, (char[FXB_PATH_SIZE]){0}), "",
                                 0, &err),
                 &err);
    check_ok(fxb_stage_publish(stage, &err), &err);
    const struct mallinfo2 after = mallinfo2();
    fxb_stage_free(stage);
    check(after.uordblks + after.hblkhd < before.uordblks + before.hblkhd + 440000);
    check_shell("test -e out/f_0000.png && test -e out/f_99800.png");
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
    check_growth("fxbake bake $(seq -f %g.json $N) -j 2 -o 'out/{name}.gif'", 100, 1000, 4);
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
    const struct CMUnitTest tests[] = {
        TEST(a_hundred_thousand_frames_cost_no_more_than_a_few),
        TEST(a_sequence_keeps_no_record_of_each_file),
        TEST(a_thousand_documents_cost_no_more_than_a_few),
        TEST(short_clips_do_not_start_an_encoder_on_every_thread),
        TEST(large_frames_wait_in_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

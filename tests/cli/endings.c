/* A bake that fails or is stopped says so, and leaves the earlier outputs as they were. */
#include "support/cli.h"

#include <signal.h>

static void bake_earlier_outputs(void)
{
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json -o out/f/ -o out/s.png && cp -a out before");
}

static void check_untouched(void)
{
    check_shell("diff -r before out");
}

static void a_shader_error_is_bad_input(void **state)
{
    (void)state;
    bake_earlier_outputs();
    test_write_text("count.frag", "uniform float green;\nvoid main() {\n    gl_FragColor = ;\n}\n");
    check_fails(2, "count.frag:3", "fxbake bake a.json -o out/f/ -o out/s.png -o out/new/");
    check_untouched();
}

static void a_late_failure_publishes_nothing(void **state)
{
    (void)state;
    bake_earlier_outputs();
    check_fails(2, "frame 77",
                "fxbake bake a.json --frames 99 --set 'level=1 / (frame - 77)' -o out/f/ "
                "-o out/s.png -o out/v.gif");
    check_untouched();
}

static void a_size_over_the_limit_names_it(void **state)
{
    (void)state;
    bake_earlier_outputs();
    check_fails(2, "16384", "fxbake bake a.json --size 16384x8 --density 2 -o out/f/");
    check_untouched();
}

/* A limit on a file's size fails a write halfway, as a full disk does. */
static void a_failed_write_keeps_the_earlier_outputs(void **state)
{
    (void)state;
    bake_earlier_outputs();
    check_fails(1, "File too large",
                "ulimit -f 16; MESA_SHADER_CACHE_DISABLE=true fxbake bake a.json --frames 200 "
                "--set level=7 -o out/f/ -o out/s.png");
    check_untouched();
    check_fails(1, "No space left", "fxbake bake a.json --set level=7 -o out/f/ -o - > /dev/full");
    check_fails(1, "No space left", "fxbake list > /dev/full");
    check_untouched();
}

static void a_closed_pipe_is_a_failure(void **state)
{
    (void)state;
    bake_earlier_outputs();
    check_fails(0, "Broken pipe",
                "{ fxbake bake a.json --size 256 --frames 99 -o out/f/ -o -; echo $? > status; } | "
                "head -c 1");
    assert_string_equal(test_read("status", NULL), "1\n");
    check_untouched();
}

static void a_reader_that_has_had_enough_gets_no_message(void **state)
{
    (void)state;
    static const char *const commands[] = {"list", "show model", "show shape", "schema", "bake -h"};
    for (size_t i = 0; i < FXB_COUNT(commands); i++) {
        const struct test_run run =
            check_shell("{ until test -e gone; do sleep 0.01; done; fxbake %s; echo $? >&2; } | "
                        "{ exec <&-; touch gone; }; rm gone",
                        commands[i]);
        assert_string_equal(run.err, test_format("%d\n", 128 + SIGPIPE));
    }
    check_fails(1, "No space left", "fxbake schema > /dev/full");
}

/* The bake stalls on a full pipe, with frames staged, until the reader sends the signal. */
static const char *stop_with(const char *before, int number)
{
    check_shell("{ %s sh -c 'echo $$ > pid; exec fxbake bake a.json --size 256 --frames 40 "
                "-o out/f/ -o out/s.png -o out/new/ -o -'; echo $? > status; } | "
                "{ head -c 3000000 > /dev/null; kill -%d $(cat pid); %s; }",
                before, number,
                before[0] ? "cat > /dev/null" : "until test -s status; do sleep 0.01; done");
    const char *status = test_read("status", NULL);
    check_shell("rm status");
    return status;
}

static void a_signal_cleans_up_and_ends_the_process(void **state)
{
    (void)state;
    bake_earlier_outputs();
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < FXB_COUNT(signals); i++) {
        signal(signals[i], SIG_DFL);
        assert_string_equal(stop_with("", signals[i]), test_format("%d\n", 128 + signals[i]));
        check_untouched();
    }
    assert_string_equal(stop_with("trap '' HUP;", SIGHUP), "0\n");
}

static void the_next_bake_clears_what_a_killed_one_left(void **state)
{
    (void)state;
    bake_earlier_outputs();
    assert_string_equal(stop_with("", SIGKILL), "137\n");
    check_shell("diff -r -x '.*' -x new before out");
    check_shell("fxbake bake a.json -o out/f/ -o out/s.png && rm -r out/new");
    check_untouched();
}

static void the_timeout_stops_a_shader_that_never_ends(void **state)
{
    (void)state;
    bake_earlier_outputs();
    test_write_text("spin.frag", "uniform float u_time;\n"
                                 "void main() {\n"
                                 "    float x = gl_FragCoord.x + u_time;\n"
                                 "    while (x > -2.0) x = sin(x);\n"
                                 "    gl_FragColor = vec4(x);\n"
                                 "}\n");
    check_fails(1, "spin.frag: error: frame 0 is still being drawn after the timeout of 0.3 s",
                "fxbake bake spin.frag --size 2048 --device software --timeout 0.3 -o out/f/");
    check_untouched();
}

/* At frame 20, one pixel of the shader counts to `steps`. Each count adds 1 to the red of 65535. */
static const char *write_counting(const char *name, int steps)
{
    test_write_text(test_format("%s.frag", name),
                    test_format("uniform float u_time;\n"
                                "void main() {\n"
                                "    bool is_it = int(u_time * 30.0 + 0.5) == 20 &&\n"
                                "                 gl_FragCoord.xy == vec2(2.5);\n"
                                "    float sum = 0.0;\n"
                                "    for (int i = 0; i < (is_it ? %d : 0); i++) sum += 1.0;\n"
                                "    gl_FragColor = vec4(sum / 65535.0, 0.0, 0.0, 1.0);\n"
                                "}\n",
                                steps));
    return test_format("fxbake bake %s.frag --size 5 --device software", name);
}

static void loops_that_the_device_cuts_short_are_an_error(void **state)
{
    (void)state;
    bake_earlier_outputs();
    const char *bake = write_counting("long", 70000);
    check_fails(1, "long.frag: error: its loops pass the software device's limit of 65535",
                "%s -o out/f/", bake);
    check_untouched();

    /* The failure does not stick to the next source. */
    write_counting("short", 60000);
    check_fails(1, "long.frag: ", "%s short.frag -o '{name}/'", bake);
    check_shell("test ! -e long");
    check_pixel(test_read_png("short/short_0020.png"), 2, 2, 255 * 60000.0 / 65535, 0, 0, 255);
}

static void a_picture_that_was_cut_short_is_not_shared(void **state)
{
    (void)state;
    test_write_text("table.frag", "vec4 effect(vec2 at) {\n"
                                  "    float x = 0.0;\n"
                                  "    while (x < 7e4 + at.x) x++;\n"
                                  "    return vec4(x / 1e5);\n"
                                  "}\n");
    test_write_text("show.frag", "vec4 effect(vec2 at) { return fx_read(t_table, at); }\n");
    test_write_text("e.json",
                    test_json("{'targets': {'table': {'size': [2, 2], 'fixed': true}}, 'passes': ["
                              "{'fragment': 'table.frag', 'target': 'table', 'once': true},"
                              " {'fragment': 'show.frag'}]}"));
    test_write_text("a.json", test_json("{'frames': 1, 'layers': [{'effect': 'e.json'}]}"));
    check_fails(1, "2 sources failed",
                "cp a.json b.json; fxbake bake a.json b.json --device software -o 'out/{name}/'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_shader_error_is_bad_input),
        TEST(a_late_failure_publishes_nothing),
        TEST(a_size_over_the_limit_names_it),
        TEST(a_failed_write_keeps_the_earlier_outputs),
        TEST(a_closed_pipe_is_a_failure),
        TEST(a_reader_that_has_had_enough_gets_no_message),
        TEST(a_signal_cleans_up_and_ends_the_process),
        TEST(the_next_bake_clears_what_a_killed_one_left),
        TEST(the_timeout_stops_a_shader_that_never_ends),
        TEST(loops_that_the_device_cuts_short_are_an_error),
        TEST(a_picture_that_was_cut_short_is_not_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

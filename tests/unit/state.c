/* Manifests with steps, compute passes, volumes, buffers and several targets. */
#include "render/context.h"
#include "support/cli.h"
#include "support/render.h"

#include <math.h>

static const char *write_effect(const char *manifest, const char *compute, const char *fragment,
                                const char *keys)
{
    test_write_text("e.json", test_json(manifest));
    test_write_text("e.comp", compute);
    test_write_text("e.frag", fragment);
    return test_format("{'size': [8, 8], %s 'layers': [{'effect': './e.json'}]}", keys);
}

/* Red counts the steps, and green is the lag in hundredths of a second. */
static const char *write_counter(const char *state, const char *keys)
{
    return write_effect(
        test_format("{'volumes': {'count': {'size': [2, 2, 2], 'keep': true}}, 'state': {%s},"
                    " 'steps': [{'compute': 'e.comp', 'target': 'count', 'reads': 'count'}],"
                    " 'passes': [{'fragment': 'e.frag'}]}",
                    state),
        "vec4 effect(ivec3 cell) { return imageLoad(in_count, cell) + 1.0; }",
        "vec4 effect(vec2 at) { return vec4(mod(texture(t_count, vec3(0.5)).x, 256.0), 100.0 * "
        "fx_delta, 0, 255) / 255.0; }",
        keys);
}

static void state_steps_at_its_own_rate(void **state)
{
    (void)state;
    static const int rates[] = {4, 30, 75};
    for (size_t i = 0; i < FXB_COUNT(rates); i++) {
        const struct test_clip clip = test_open(
            write_counter("'rate': 10, 'preroll': 0.5", test_format("'fps': %d,", rates[i])), 0,
            (double)i + 1);
        static const double times[] = {0, 0.25, 2, 0.97, 0.3};
        for (size_t j = 0; j < FXB_COUNT(times); j++) {
            const double steps = floor(times[j] * 10 + 1e-9);
            check_pixel(test_draw(clip, times[j] * rates[i], false), 1, 1, 5 + steps,
                        100 * times[j] - 10 * steps, 0, 255);
        }
    }
}

static void count_step(void *count, int done, int total)
{
    (void)done, (void)total;
    ++*(int *)count;
}

static void a_backward_seek_starts_from_a_checkpoint(void **state)
{
    (void)state;
    struct test_clip clip = test_open(write_counter("'rate': 30", "'frames': 2000,"), 0, 1);
    int steps = 0;
    struct fxb_error err;
    const struct fxb_player_options options = {1, count_step, &steps};
    check_ok(
        fxb_player_open(clip.player->device, clip.document->clips, &options, &clip.player, &err),
        &err);
    check_pixel(test_draw(clip, 1999, false), 1, 1, 1999 % 256, 0, 0, 255);
    assert_int_equal(steps, 1999);
    check(clip.player->slots[clip.player->scene->layers[0]->slot].states->count <= 16 + 4);
    check_pixel(test_draw(clip, 1500, false), 1, 1, 1500 % 256, 0, 0, 255);
    check(steps - 1999 <= 2000 / 8);
    /* In reverse, each frame costs half the logarithm of the checkpoints' spacing, and one more. */
    steps = 0;
    for (int frame = 1499; frame >= 1400; frame--)
        check_pixel(test_draw(clip, frame, false), 1, 1, frame % 256, 0, 0, 255);
    check(steps <= 100 * (log2(2000 / 8.0) / 2 + 1));
    fxb_player_close(clip.player);
}

static void closing_steps_read_the_last_lap(void **state)
{
    (void)state;
    const char *document = write_effect(
        "{'volumes': {'v': {'size': [1, 1, 1], 'keep': true}}, 'state': {'rate': 10, 'closing': "
        "0.4}, 'steps': ["
        " {'compute': 'e.comp', 'target': 'v', 'reads': {'now': 'v', 'then': 'v'}, 'entry': "
        "'grow'},"
        " {'compute': 'e.comp', 'target': 'v', 'reads': {'now': 'v', 'then': 'v@last_lap'}, "
        "'entry': 'close'}],"
        " 'passes': [{'fragment': 'e.frag'}]}",
        "vec4 grow(ivec3 cell) { return imageLoad(in_now, cell) + 1.0; }\n"
        "vec4 close(ivec3 cell) { return mix(imageLoad(in_now, cell), imageLoad(in_then, cell), "
        "fx_closing); }",
        "vec4 effect(vec2 at) { return vec4(10.0 * texture(t_v, vec3(0.5)).x / 255.0, 0, 0, 1); }",
        "'fps': 10, 'loop': true,");
    const struct test_clip clip = test_open(document, 0, 1);
    double want[11] = {4};
    for (int i = 1; i <= 10; i++) {
        const double closing = fmax(i - 6, 0) / 4.0;
        want[i] = (want[i - 1] + 1) * (1 - closing) + (i - 6) * closing;
    }
    check_near(want[10], want[0], 1e-9);
    static const int order[] = {9, 0, 1, 6, 7, 8, 10, 7};
    for (size_t i = 0; i < FXB_COUNT(order); i++)
        check_pixel(test_draw(clip, order[i], false), 1, 1, 10 * want[order[i]], 0, 0, 255);
}

static void levels_and_repeats_sum_a_volume(void **state)
{
    (void)state;
    test_write_text("fill.comp",
                    "float effect(ivec3 cell) { return float(cell.x + cell.y + cell.z); }");
    const char *document = write_effect(
        "{'volumes': {'sums': {'size': '8 / 2^level', 'levels': 4, 'precision': 'float1'}},"
        " 'buffers': {'total': {'count': 2, 'precision': 'uint1'}}, 'passes': ["
        " {'compute': 'fill.comp', 'target': 'sums'},"
        " {'repeat': 3, 'index': 'i', 'passes': [{'compute': 'e.comp', 'target': 'sums[i + 1]', "
        "'reads': {'finer': 'sums[i]'}, 'updates': 'total'}]},"
        " {'fragment': 'e.frag', 'reads': 'total'}]}",
        "float effect(ivec3 cell) {\n    float sum = 0.0;\n"
        "    for (int i = 0; i < 8; i++) sum += imageLoad(in_finer, 2 * cell + (ivec3(i, i >> 1, i "
        ">> 2) & 1)).x;\n"
        "    atomicAdd(io_total[0], 1u);\n    if (fx_turn == 2) io_total[1] = uint(sum);\n    "
        "return sum;\n}",
        "vec4 effect(vec2 at) { return vec4(in_total[0], in_total[1] / 32u, 0, 255) / 255.0; }",
        "");
    check_pixel_within(test_render(document, 0), 1, 1, 64 + 8 + 1, 512 * 10.5 / 32, 0, 255, 0);
}

static void a_kept_buffer_is_updated_in_place_and_restored(void **state)
{
    (void)state;
    const struct test_clip clip = test_open(
        write_effect("{'buffers': {'b': {'count': 300, 'keep': true}}, 'state': {'rate': 30},"
                     " 'steps': [{'compute': 'e.comp', 'count': 300, 'updates': 'b'}], 'passes': "
                     "[{'fragment': 'e.frag', 'reads': 'b'}]}",
                     "void effect(ivec3 cell) { io_b[cell.x] += vec4(1.0, float(fx_step), "
                     "float(cell.x) * fx_delta, 0.0); }",
                     "vec4 effect(vec2 at) { return vec4(in_b[299].xyz / vec3(255.0, 2550.0, "
                     "2550.0), 1.0); }",
                     ""),
        0, 1);
    static const int order[] = {40, 17, 16, 0, 33};
    for (size_t i = 0; i < FXB_COUNT(order); i++) {
        const double n = order[i];
        check_pixel(test_draw(clip, n, false), 1, 1, n, n * (n - 1) / 20, n * 299 / 300, 255);
    }
}

static void one_pass_fills_several_targets(void **state)
{
    (void)state;
    static const char *const passes[] = {"'fragment': 'two.frag'", "'compute': 'e.comp'"};
    test_write_text("two.frag",
                    "vec4 effect(vec2 at) { out_b = vec4(at.y / 8.0); return vec4(at.x / 8.0); }");
    for (size_t i = 0; i < FXB_COUNT(passes); i++) {
        const char *document = write_effect(
            test_format("{'targets': {'a': {}, 'b': {'precision': 'byte'}}, 'passes': [{%s, "
                        "'target': ['a', 'b']}, {'fragment': 'e.frag'}]}",
                        passes[i]),
            "vec4 effect(ivec3 cell) { vec2 at = fx_position(cell); out_b = vec4(at.y / 8.0); "
            "return vec4(at.x / 8.0); }",
            "vec4 effect(vec2 at) { return vec4(fx_read(t_a, at).x, fx_read(t_b, at).x, 0, 1); }",
            "");
        check_pixel(test_draw(test_open(document, 0, 2), 0, false), 2, 12, 255 * 1.25 / 8,
                    255 * 6.25 / 8, 0, 255);
    }
}

static void feedback_keeps_its_pace_in_fewer_frames(void **state)
{
    (void)state;
    test_write_text(
        "a.json", test_json(write_effect(
                      "{'targets': {'n': {'keep': true}}, 'passes': [{'fragment': 'e.frag', "
                      "'entry': 'tally', 'target': 'n'}, {'fragment': 'e.frag'}]}",
                      "",
                      "vec4 tally(vec2 at) { return fx_read(t_n, at) + 1.0; }\n"
                      "vec4 effect(vec2 at) { return vec4(fx_read(t_n, at).x / 255.0, 0, 0, 1); }",
                      "'frames': 30,")));
    check_shell("fxbake bake a.json --frames 3 -o f_%%d.png");
    check_pixel(test_read_png("f_2.png"), 1, 1, 21, 0, 0, 255);
}

static void what_cannot_work_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'volumes': {'v': {'size': 512}}, 'passes': [", "volume \"v\" of 512x512x512 cells"},
        {"'params': {'n': {'default': 't'}}, 'derived': {'m': '2 * n'}, 'volumes': {'v': {'size': "
         "'m'}}, 'passes': [",
         "\"n\" cannot change"},
        {"'volumes': {'v': {'size': 2}}, 'passes': [{'fragment': 'e.frag', 'target': 'v'},",
         "only a compute pass"},
        {"'volumes': {'v': {'size': 2}}, 'passes': [{'compute': 'e.comp', 'target': 'v[1]'},",
         "has no level 1"},
        {"'targets': {'a': {}, 'b': {'scale': 0.5}}, 'passes': [{'fragment': 'e.frag', 'target': "
         "['a', 'b']},",
         "differ in size"},
        {"'targets': {'a': {}}, 'steps': [{'fragment': 'e.frag', 'target': 'a'}], 'passes': [",
         "\"keep\""},
        {"'targets': {'a': {'keep': true}}, 'state': {'preroll': 1e6}, 'steps': [{'fragment': "
         "'e.frag', 'target': 'a'}], 'passes': [",
         "steps of the simulation"},
        {"'passes': [{'compute': 'bad.comp', 'count': 1},", "bad.comp:2"},
    };
    test_write_text("bad.comp", "void effect(ivec3 cell) {\n    nothing();\n}");
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(
            test_render_error(write_effect(test_format("{%s {'fragment': 'e.frag'}]}", cases[i][0]),
                                           "vec4 effect(ivec3 c) { return vec4(0); }",
                                           "vec4 effect(vec2 at) { return vec4(0); }", ""),
                              0),
            cases[i][1]);

    test_write_text(
        "a.json",
        test_json(write_effect(
            "{'volumes': {'v': {'size': 400, 'keep': true}}, 'passes': [{'fragment': 'e.frag'}]}",
            "", "", "")));
    check_fails(2, "need 2930 MiB", TEST_CAP "fxbake bake a.json -o a.png");
}

static void only_such_effects_need_more_than_es_3_0(void **state)
{
    (void)state;
    test_write_text("a.json", test_json(write_counter("", "")));
    check_fails(1, "\"e\" needs compute shaders",
                "MESA_GLES_VERSION_OVERRIDE=3.0 fxbake bake a.json --device software -o a.png");
    check_shell("MESA_GLES_VERSION_OVERRIDE=3.0 fxbake bake portal --frames 2 --size 32 --device "
                "software -o a.png");
}

static void only_a_step_reads_another_layer_and_only_what_that_keeps(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'of': 'other.velocity'", "'updates': 'theirs'", "can only be read"},
        {"'of': 'other.curl'", "'reads': 'theirs'", "keeps no \"curl\""},
        {"'of': 'other.pressure'", "'reads': 'theirs'", "keeps no \"pressure\" of the kind"},
        {"'of': 'level.velocity'", "'reads': 'theirs'", "a parameter of type state"},
        {"'of': 'other.velocity', 'size': 4", "'reads': 'theirs'", "goes with no size"},
        {"'keep': true", "'reads': 'theirs'", "needs \"size\""},
    };
    test_write_text("zero.comp", "vec4 effect(ivec3 cell) { return vec4(0.0); }");
    test_write_text("zero.frag", "vec4 effect(vec2 position) { return vec4(0.0); }");
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        test_write_text(
            "reader.json",
            test_json(test_format("{'params': {'other': {'type': 'state'}, 'level': {}}, "
                                  "'volumes': {'own': {'size': 1, 'keep': true}, 'theirs': {%s}}, "
                                  "'steps': [{'compute': 'zero.comp', 'target': 'own', %s}], "
                                  "'passes': [{'fragment': 'zero.frag'}]}",
                                  cases[i][0], cases[i][1])));
        check_contains(
            test_render_error("{'layers': [{'effect': 'gas'}, {'effect': './reader.json', "
                              "'params': {'other': '@gas'}}]}",
                              0),
            cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(state_steps_at_its_own_rate),
        TEST(a_backward_seek_starts_from_a_checkpoint),
        TEST(closing_steps_read_the_last_lap),
        TEST(levels_and_repeats_sum_a_volume),
        TEST(a_kept_buffer_is_updated_in_place_and_restored),
        TEST(one_pass_fills_several_targets),
        TEST(feedback_keeps_its_pace_in_fewer_frames),
        TEST(what_cannot_work_is_refused_by_name),
        TEST(only_such_effects_need_more_than_es_3_0),
        TEST(only_a_step_reads_another_layer_and_only_what_that_keeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

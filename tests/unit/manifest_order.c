/* When a manifest's passes run: interleaved, once for a still target, or never after a check. */
#include "support/render.h"

static const char *probe(const char *manifest, const char *glsl, const char *params)
{
    test_write_text("probe.json", test_json(manifest));
    test_write_text("p.frag", glsl);
    return test_format(
        "{'size': [2, 2], 'frames': 3, 'layers': [{'effect': './probe.json', 'params': {%s}}]}",
        params);
}

static void interleaved_passes_take_turns_for_each_record(void **state)
{
    (void)state;
    for (int interleaves = 0; interleaves < 2; interleaves++) {
        const char *source =
            probe(test_format(
                      "{'params': {'items': {'type': 'list', 'fields': {'v': {}}}}, 'targets': "
                      "{'note': {}}, 'passes': ["
                      "{'fragment': 'p.frag', 'entry': 'note', 'each': 'items', 'target': 'note', "
                      "'blend': 'replace'}, "
                      "{'fragment': 'p.frag', 'each': 'items', 'blend': 'sum', 'interleave': %s}]}",
                      interleaves ? "true" : "false"),
                  "vec4 note(vec2 at) { return vec4(r_v / 255.0, 0.0, 0.0, 1.0); }\n"
                  "vec4 effect(vec2 at) { return fx_read(t_note, at); }\n",
                  "'items': [{'v': 10}, {'v': 70}]");
        check_pixel(test_render(source, 0), 0, 0, interleaves ? 10 + 70 : 70 + 70, 0, 0, 255);
    }
}

static void a_target_is_drawn_again_only_if_its_sources_change(void **state)
{
    (void)state;
    for (int changes = 0; changes < 2; changes++) {
        const struct test_clip clip = test_open(
            probe(
                "{'params': {'a': {}, 'b': {}}, 'targets': {'saved': {'from': ['a']}}, 'passes': ["
                "{'fragment': 'p.frag', 'entry': 'save', 'target': 'saved'}, {'fragment': "
                "'p.frag'}]}",
                "vec4 save(vec2 at) { return vec4(p_a, p_b, 0.0, 255.0) / 255.0; }\n"
                "vec4 effect(vec2 at) { return fx_read(t_saved, at); }\n",
                test_format("'a': '%s', 'b': '50 + 50 * frame'", changes ? "9 * frame" : "9")),
            0, 1);
        for (int frame = 0; frame < 3; frame++)
            check_pixel(test_draw(clip, frame, false), 0, 0, changes ? 9 * frame : 9,
                        50 + 50 * frame * changes, 0, 255);
    }
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'targets': {'t': {'from': ['c']}}, 'passes': [{'fragment': 'p.frag'}]", "no parameter"},
        {"'passes': [{'fragment': 'p.frag', 'interleave': true}]", "the same \"each\""},
        {"'checks': [{'fails': 'a > 2', 'error': 'too much %s'}], 'passes': [{'fragment': "
         "'p.frag'}]",
         "too much %s"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(
            test_render_error(probe(test_format("{'params': {'a': {}}, %s}", cases[i][0]),
                                    "vec4 effect(vec2 at) { return vec4(1.0); }", "'a': 3"),
                              0),
            cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(interleaved_passes_take_turns_for_each_record),
        TEST(a_target_is_drawn_again_only_if_its_sources_change),
        TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

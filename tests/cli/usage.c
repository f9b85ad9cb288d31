/* Flags, messages, and the commands that render nothing. */
#include "doc/document.h"
#include "support/cli.h"
#include "support/sheet.h"

static void help_lists_every_flag_of_the_tables(void **state)
{
    (void)state;
    assert_string_equal(check_shell("fxbake --version").out, "fxbake " FXB_VERSION "\n");
    check_contains(check_shell("fxbake --help").out, "\n  pack ");
    const char *help = check_shell("fxbake bake --help | tr - _").out;
    const struct fxb_field *const tables[] = {fxb_override_fields, fxb_document_fields,
                                              fxb_output_fields};
    for (size_t i = 0; i < FXB_COUNT(tables); i++)
        for (const struct fxb_field *field = tables[i]; field->key; field++)
            if (field->flag)
                check_contains(help, test_format("\n  __%s", field->key));
    check(!strstr(check_shell("fxbake help pack").out, "--supersample"));
    check_contains(check_shell("fxbake help --help").out, "\n  pack ");
}

static void bad_usage_is_refused_without_a_driver(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a command is missing"},
        {"bakee", "there is no command \"bakee\""},
        {"bake", "there is no SOURCE"},
        {"bake a.json", "for example: fxbake bake a.json -o sheet.png"},
        {"bake a.json -o", "-o: error: a value is missing"},
        {"bake a.json -x", "-x: error: there is no such option"},
        {"bake a.json -o a.png --colums 2", "did you mean --columns?"},
        {"bake a.json -o a.png --max_size 9", "did you mean --max-size?"},
        {"bake a.json -o a.png --no-size", "there is no option --no-size"},
        {"bake a.json -o a.png --size 4x", "--size: error"},
        {"bake a.json -o a.png --size 20000x4", "16384"},
        {"bake a.json -o a.png --layout pakced", "did you mean \"packed\"?"},
        {"bake a.json -o a.png --crf 9", "--crf: error: this fits none of the outputs"},
        {"bake a.json -o a.png -j 0", "--jobs: error: 0 is out of range"},
        {"bake a.json -o a.png --set levle=1", "did you mean \"level\"?"},
        {"bake a.json -o a.png --clip mana", "there is no clip \"mana\""},
        {"bake a.json -o a.png --diff d", "without --check"},
        {"bake a.json -o a.bmp", "cannot tell what kind of output"},
        {"bake a.json -o '{nmae}.png'", "did you mean \"{name}\"?"},
        {"bake a.json -o a.png -o ./a.png", "two outputs go to \"a.png\""},
        {"bake a.json -o - --json", "cannot share standard output"},
        {"bake a.json -o f/ --range 4-2", "expected the first and last frame"},
        {"bake a.json -o f/ --range 2-6", "the frames are 0-5"},
        {"bake a.json -o f/ --shard 2/2", "expected I/N"},
        {"bake a.json -o a.png --shard 0/2", "a shard writes only sequences"},
        {"bake a.json -o a.mp4 --at 0", "--at gives one picture"},
        {"bake a.json --at 0", "needs an output of its own"},
        {"bake b.json -o a.png", "b.json: error: cannot read the file"},
        {"bake a -o a.png", "for the file, write a.json"},
        {"bake a.json out.png", "out.png: error: this is not a SOURCE; put -o before an output"},
        {"pack a.json", "pack needs images and an output"},
        {"list efects", "did you mean \"effects\"?"},
        {"show liqiud", "did you mean \"liquid\"?"},
    };
    test_write_counter("a.json", "");
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        assert_string_equal(
            check_fails(2, cases[i][1], TEST_NO_DRIVER "fxbake %s", cases[i][0]).out, "");
    check_files(".", "a.json count.frag ");
    check_fails(1, "error", TEST_NO_DRIVER "fxbake bake a.json -o a.png");
}

static void an_input_error_names_its_place(void **state)
{
    (void)state;
    test_write_text("fire.json", test_json("{'layers': [\n"
                                           "  {'effect': 'liquid', 'params': {'colr': 'red'}}]}"));
    assert_string_equal(test_shell("fxbake validate fire.json").err,
                        "fire.json:2:35: error: layers[0].params.colr: \"liquid\" has no such "
                        "parameter; did you mean \"color\"?\n");
}

static void common_slips_are_told_how_to_mend(void **state)
{
    (void)state;
    static const struct {
        int status;
        const char *layers, *said;
    } cases[] = {
        {2, "{'effect': 'shape', 'radius': 3}", "goes in \"params\""},
        {2, "{'effect': 'shape', 'scale': [{'t': 0, 'value': 0}, {'t': 1, 'value': 1}]}",
         "keyframes are written {\"keys\""},
        {2, "{'effect': 'shape', 'opacity': '$level / 2'}", "without the $"},
        {2, "{'effect': 'own'}", "write \"./own\""},
        {2, "{'effect': 'own/a.frag'}", "name that effect's manifest"},
        {2, "{'effect': 'versioned.json'}", "b.frag:1: error: a pass is GLSL ES 3.00"},
        {0, "{'effect': 'glow'}, {'effect': 'shape'}", "glow is a filter, and has nothing"},
    };
    check_shell("mkdir own && echo '#version 300 es' > b.frag");
    test_write_text("own/effect.json", test_json("{'passes': [{'fragment': 'a.frag'}]}"));
    test_write_text("own/a.frag", "vec4 effect(vec2 at) { return fx_input(at); }");
    test_write_text("versioned.json", test_json("{'passes': [{'fragment': 'b.frag'}]}"));
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        test_write_text("a.json", test_json(test_format("{'vars': {'level': 1}, 'layers': [%s]}",
                                                        cases[i].layers)));
        check_fails(cases[i].status, cases[i].said, "fxbake validate a.json");
    }
}

static void flags_win_over_keys(void **state)
{
    (void)state;
    test_write_counter("a.json", "'loop': true, 'outputs': [{'path': 'a.png', 'columns': 2}]");
    check_shell("fxbake bake --no-loop --size=4x2 --duration 0.3 --columns 3 --density 2 a.json");
    const struct fxb_json *meta = test_member(test_load_json("a.sheet.json"), "meta");
    check_member(meta, "size", "{'w': 24, 'h': 4}");
    check_member(meta, "clips/a/loop", "false");
    check_shell("mv a.json ./-a.json && fxbake bake --loop crossfade -j2 -q -- -a.json");
    check_member(test_load_json("a.sheet.json"), "meta/clips/-a/loop", "true");
}

static void validate_reports_every_bad_source_and_writes_nothing(void **state)
{
    (void)state;
    test_write_counter("good.json", "'outputs': [{'path': 'out/a.png'}, {'path': 'out/'}]");
    test_write_text("bad.frag",
                    "void main() {\n    gl_FragColor = vec4(1.0)\n        nonsense;\n}");
    test_write_text("late.json", test_json("{'frames': 9, 'layers': [{'effect': 'shape', "
                                           "'opacity': '1 / (frame - 7)'}]}"));
    check_shell("fxbake validate good.json liquid-health-bar shape");
    const char *said =
        check_fails(2, "bad.frag:3", "fxbake validate bad.frag good.json late.json").err;
    check_contains(said, "frame 7");
    check_contains(said, "validated 1 source");
    check_shell("test ! -e out");
}

static void list_gives_one_row_each_with_the_name_first(void **state)
{
    (void)state;
    const char *presets = check_shell("fxbake list presets | cut -d ' ' -f 1").out;
    assert_string_equal(presets, check_shell("cd '" FXB_SOURCE_DIR "/presets' && ls *.json | "
                                             "sed 's/.json$//' | LC_ALL=C sort")
                                     .out);
    check_shell("fxbake list effects --json > effects.json && fxbake list devices > devices");
    check_contains(test_print(test_load_json("effects.json")),
                   test_json("{'name': 'ripple', 'kind': 'filter', "));
    check_contains(test_read("devices", NULL), "software");
}

static void show_prints_a_preset_or_parameters(void **state)
{
    (void)state;
    check_shell("fxbake show liquid-health-bar | "
                "cmp - '" FXB_SOURCE_DIR "/presets/liquid-health-bar.json'");
    check_contains(check_shell("fxbake show shape").out,
                   "\n  sides  integer, 3 to 64, default 5\n");
    check_contains(check_shell("fxbake show shape").out, "\n  radius  number in px, 0 or more,");
    test_write_counter("a.json", "");
    check_shell("fxbake show a.json | cmp - a.json");
    check_contains(check_shell("fxbake show count.frag").out, "\n  green  number");
    test_write_text("b.frag", "uniform sampler2D u_tex0;\n"
                              "void main() { gl_FragColor = texture2D(u_tex0, vec2(0.5)); }");
    check_contains(check_shell("fxbake show b.frag").out, "b (generator or filter)");
}

static void only_a_terminal_gets_a_bar_and_colour(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    const struct test_run plain = check_shell("fxbake bake a.json -o a.png");
    assert_string_equal(plain.out, "");
    check_contains(plain.err, "fxbake: baked 6 frames, 2 files (");
    check(strchr(plain.err, '\n')[1] == '\0');
    assert_string_equal(check_shell("fxbake bake a.json -o a.mp4 --size 5x5 --quiet").err, "");

    const char *on_terminal = "TERM=xterm script -qc '%s' /dev/null";
    check_contains(test_shell(on_terminal, "NO_COLOR= fxbake bake").out, "\033[1;31m error:");
    const char *colourless = test_shell(on_terminal, "NO_COLOR=1 fxbake bake").out;
    check(strstr(colourless, "error:") && !strchr(colourless, '\033'));
    /* The reader holds the bake up until the bar has been drawn. */
    check_shell("TERM=xterm script -qfc 'fxbake bake a.json -o - --size 512 --frames 99 | "
                "until grep -q \"/99 frames  ETA\" typed; do sleep 0.05; done' typed");
}

static void a_long_simulation_shows_its_steps(void **state)
{
    (void)state;
    test_write_text("a.fs", "/*{\"PASSES\": [{\"TARGET\": \"last\", \"PERSISTENT\": true}]}*/\n"
                            "void main() { gl_FragColor = IMG_THIS_PIXEL(last) + 0.1; }\n");
    /* It would take minutes, and is ended once the bar has been drawn. */
    test_shell(
        "TERM=xterm script -qfc 'fxbake bake a.fs --size 512 --frames 90001 --range "
        "90000-90000 -o out/ & timeout 60 sh -c \"until grep -q 0.simu[l]ation typed; do sleep "
        "0.05; done\"; kill $!; wait' typed");
    check_shell("grep -qE '%%  [1-9][0-9]*/90000 simulation steps' typed");
}

static void what_people_type_is_understood_or_explained(void **state)
{
    (void)state;
    test_write_counter("fx/a.json", "'variants': {'a': {'level': 1}, 'b': {}}");
    check_shell("fxbake bake fx/a.json --clip b --at .3 --density +1. -o s.png");
    check_counter("s.png", 3, 100);
    check_fails(2, "the variant \"a\" sets the same thing",
                "fxbake bake fx/a.json --clip a --set level=2 -o t.png");
    check_fails(2, "s.png: error: this is not a SOURCE", "fxbake bake fx/a.json s.png -o t.png");
    check_fails(2, "s.jpg: error: this is not a SOURCE",
                "cp s.png s.jpg && fxbake bake s.jpg -o t.png");
    test_write_text("b.json", "{\"extends\": \"fx\\\\a.json\", \"variants\": null,"
                              " \"outputs\": [{\"path\": \"out\\\\b.png\"}]}");
    check_shell("fxbake bake b.json");
    check_files("out", "b.png b.sheet.json ");
    test_write_text("c.json", test_json("{'layers': [{'effect': 'blur', 'visible': false}]}"));
    check(!strstr(check_shell("fxbake validate c.json").err, "notice"));
    check_fails(0, "set the number of particles", "fxbake validate particles --set count=200");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(help_lists_every_flag_of_the_tables),
        TEST(bad_usage_is_refused_without_a_driver),
        TEST(an_input_error_names_its_place),
        TEST(common_slips_are_told_how_to_mend),
        TEST(a_long_simulation_shows_its_steps),
        TEST(what_people_type_is_understood_or_explained),
        TEST(flags_win_over_keys),
        TEST(validate_reports_every_bad_source_and_writes_nothing),
        TEST(list_gives_one_row_each_with_the_name_first),
        TEST(show_prints_a_preset_or_parameters),
        TEST(only_a_terminal_gets_a_bar_and_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

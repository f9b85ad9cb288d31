#include "doc/scene.h"
#include "support/pictures.h"
#include "support/render.h"

static const char bar[] =
    "{'name': 'bar', 'size': [4, 4], 'frames': 3, 'vars': {'level': 0.25, 'idle': 1}, 'layers': ["
    "{'effect': 'shape', 'params': {'color': 'red', 'radius': 0}},"
    "{'layers': [{'name': 'top', 'effect': 'liquid', 'params': {'fill': 'level', 'amplitude': "
    "0}}]}]}";

static bool load(const char *text, const char *set, const struct fxb_document **out,
                 struct fxb_error *err)
{
    struct fxb_load *files = FXB_NEW(test_arena(), struct fxb_load, 1);
    files->arena = test_arena();
    test_write_text("bar.json", test_json(bar));
    test_write_text("doc.json", test_json(text));
    return fxb_document_load(files, "doc.json",
                             &(struct fxb_overrides){.sets = &set, .set_count = !!set}, out, err);
}

static const struct fxb_document *loaded(const char *text, const char *set)
{
    const struct fxb_document *document;
    struct fxb_error err;
    check_ok(load(text, set, &document, &err), &err);
    return document;
}

static const char *refusal(const char *text, const char *set)
{
    const struct fxb_document *document;
    struct fxb_error err;
    if (load(text, set, &document, &err))
        test_fail("no error from %.200s", text);
    assert_int_equal(err.code, FXB_BAD_INPUT);
    return test_describe(&err);
}

static double fill_of(const struct fxb_document *document, int clip)
{
    return document->clips[clip].scene->layers[1]->layers[0]->args.args[0].value->last[0];
}

static void frames_follow_duration_and_rate(void **state)
{
    (void)state;
    assert_int_equal(loaded("{'fps': 15}", NULL)->settings.frames, 15);
    assert_int_equal(loaded("{'duration': 0}", NULL)->settings.frames, 1);
    assert_int_equal(loaded("{'duration': 10, 'fps': '30000/1001'}", NULL)->settings.frames, 300);
    assert_int_equal(loaded("{'vars': {'n': 4}, 'frames': '2 * n'}", NULL)->settings.frames, 8);
    assert_int_equal(loaded("{'vars': {'n': 4}, 'fps': '3 * n'}", NULL)->settings.frames, 12);
    assert_int_equal(loaded("{'frames': '0.07 * 100'}", NULL)->settings.frames, 7);
    assert_int_equal(loaded("{'extends': 'bar.json', 'duration': 2}", NULL)->settings.frames, 60);
}

static void extends_merges_objects_and_named_layers(void **state)
{
    (void)state;
    const struct fxb_document *document = loaded(
        "{'extends': 'bar.json', 'vars': {'level': 0.75, 'idle': null}, 'layers': ["
        "{'name': 'top', 'opacity': 0.5, 'params': {'amplitude': null}}, {'effect': 'ripple'}]}",
        NULL);
    const struct fxb_scene *scene = document->clips[0].scene;
    assert_string_equal(document->settings.name, "doc");
    assert_int_equal(scene->layer_count, 3);
    assert_string_equal(scene->layers[2]->effect->name, "ripple");
    check_near(fill_of(document, 0), 0.75, 0);
    check_near(scene->layers[1]->layers[0]->opacity->last[0], 0.5, 0);
    check(scene->layers[1]->layers[0]->args.args[1].is_default);
    check(!fxb_json_get(document->settings.vars, "idle"));
}

static void paths_are_relative_to_the_file_that_names_them(void **state)
{
    (void)state;
    check_shell("mkdir base");
    test_write_png("base/dot.png", (struct test_picture){1, 1, (uint8_t[]){9, 99, 199, 255}});
    test_write_text(
        "base/a.json",
        test_json(
            "{'size': [2, 2], 'layers': [{'effect': 'image', 'params': {'image': 'dot.png'}}]}"));
    check_pixel(test_render("{'extends': 'base/a.json'}", 0), 1, 1, 9, 99, 199, 255);
}

static void a_set_reaches_vars_parameters_and_keys(void **state)
{
    (void)state;
    static const char *const sets[] = {"level=0.5", "top.fill=0.5", "fill=1/2"};
    for (size_t i = 0; i < FXB_COUNT(sets); i++)
        check_near(fill_of(loaded(bar, sets[i]), 0), 0.5, 0);
    check_near(loaded(bar, "shape.opacity=0.5")->clips[0].scene->layers[0]->opacity->last[0], 0.5,
               0);
    check_contains(refusal(bar, "color=blue"),
                   "several layers have \"color\"; name one, as in shape.color");
    check_contains(refusal(bar, "top.fil=1"), "did you mean \"fill\"?");
    check_contains(refusal(bar, "levl=1"), "did you mean \"level\"?");
    check_contains(refusal(bar, "top.fill=2"), "--set top.fill: error: 2 is out of range");
    check_contains(refusal(bar, "idle=2"), "no effect, since nothing reads the var");
}

static void variants_and_a_sweep_multiply(void **state)
{
    (void)state;
    static const char text[] =
        "{'extends': 'bar.json', 'variants': {'mana': {'top.color': 'blue'}, 'rage': {}},"
        "'sweep': {'set': 'level', 'from': 0, 'to': 1, 'steps': 5}}";
    const struct fxb_document *document = loaded(text, NULL);
    assert_int_equal(document->clip_count, 10);
    assert_string_equal(document->clips[3].name, "mana_03");
    assert_string_equal(document->clips[9].animation, "doc_rage_04");
    for (int i = 0; i < 10; i++)
        check_near(fill_of(document, i), i % 5 / 4.0, 0);
    assert_int_equal(loaded(text, "level=0.3")->clip_count, 2);
    check_near(fill_of(loaded(text, "level=0.3"), 1), 0.3, 0);
    assert_int_equal(loaded(text, "top.color=green")->clip_count, 10);
    assert_string_equal(loaded(bar, NULL)->clips[0].name, "default");
    assert_string_equal(loaded(bar, NULL)->clips[0].animation, "bar");
}

static void later_edits_see_earlier_ones(void **state)
{
    (void)state;
    test_write_text("group.json",
                    test_json("{'layers': [{'name': 'g', 'layers': [{'name': 'a', "
                              "'effect': 'shape'}, {'name': 'b', 'effect': 'shape'}]}]}"));
    const struct fxb_document *merged =
        loaded("{'extends': 'group.json', 'layers': [{'name': 'a', 'opacity': 0.5}, {'name': 'g', "
               "'layers': [{'name': 'a', 'rotation': 3}]}, {'name': 'b', 'rotation': 4}]}",
               NULL);
    const struct fxb_layer *group = merged->clips[0].scene->layers[0];
    check_near(group->layers[0]->opacity->last[0], 0.5, 0);
    check_near(group->layers[0]->rotation->last[0], 3, 0);
    check_near(group->layers[1]->rotation->last[0], 4, 0);

    const struct fxb_document *set = loaded(
        "{'extends': 'group.json', 'variants': {'one': {'a.rotation': 1, 'g.rotation': 2, "
        "'b.name': 'c', 'c.mask': {'name': 'm', 'layers': []}, 'm.rotation': 5}, 'two': {}}}",
        NULL);
    group = set->clips[0].scene->layers[0];
    check_near(group->rotation->last[0], 2, 0);
    check_near(group->layers[0]->rotation->last[0], 1, 0);
    check_near(group->layers[1]->mask.layer->rotation->last[0], 5, 0);
    check_near(set->clips[1].scene->layers[0]->layers[0]->rotation->last[0], 0, 0);
}

static void one_text_may_be_many_expressions(void **state)
{
    (void)state;
    /* The var and both layers have one text, on three clocks. */
    const struct fxb_document *document = loaded(
        "{'vars': {'v': 't + 1'}, 'layers': [{'layers': [], 'begin': 2, 'rotation': 't + 1'},"
        "{'layers': [], 'begin': 3, 'offset': ['t + 1', '$v']}]}",
        NULL);
    const struct fxb_scene *scene = document->clips[0].scene;
    double rotation, offset[2];
    struct fxb_error err;
    check_ok(fxb_value_at(scene->layers[0]->rotation, 5, &rotation, &err), &err);
    check_ok(fxb_value_at(scene->layers[1]->offset, 5, offset, &err), &err);
    check(rotation == 4 && offset[0] == 3 && offset[1] == 6);
}

static void mistakes_are_named_and_placed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'layers': [\n{'effect': 'liquid', 'params': {'colr': 1}}]}",
         "doc.json:2:33: error: layers[0].params.colr: \"liquid\" has no such parameter; did you "
         "mean \"color\"?"},
        {"{'sise': 1}", "doc.json:1:2: error: sise: there is no such key; did you mean \"size\"?"},
        {"{'version': 2, 'novel': 1}", "format version 2"},
        {"{'duration': 1, 'frames': 2}", "not both"},
        {"{'frames': '5 / 2'}", "expected a whole number, not 2.5"},
        {"{'seed': 3e9}", "3000000000 is out of range; use -2147483647 to 2147483647"},
        {"{'extends': 'doc.json'}", "extends itself"},
        {"{'extends': 'gone.json'}", "doc.json:1:13: error: extends: gone.json: cannot read"},
        {"{'layers': [{'use': 'doc.json'}]}", "uses itself"},
        {"{'layers': [{'effect': 'liqud'}]}", "did you mean \"liquid\"?"},
        {"{'layers': [{'effect': 'mana-orb'}]}", "that is a preset"},
        {"{'layers': [{}]}", "exactly one of"},
        {"{'layers': [{'effect': 'image'}]}", "needs the parameter \"image\""},
        {"{'layers': [{'effect': 'shape', 'begin': 1, 'end': 1}]}", "ends before it begins"},
        {"{'layers': [{'effect': 'shape', 'mask': '@mak'}, {'name': 'mask', 'layers': []}]}",
         "did you mean \"mask\"?"},
        {"{'layers': [{'name': 'a', 'layers': []}, {'name': 'a', 'layers': []}]}", "already named"},
        {"{'layers': [{'name': 'a', 'layers': [], 'mask': '@b'}, {'name': 'b', 'layers': [], "
         "'mask': '@a'}]}",
         "cycle: a -> b -> a"},
        {"{'layers': [{'effect': 'ribbon', 'params': {'segments': '9 + t'}}]}",
         "doc.json:1:57: error: layers[0].params.segments: \"segments\" cannot change with time"},
        {"{'vars': {'t': 1}}", "already use this name"},
        {"{'layers': [{'effect': 'particles', 'params': {'lifetime': 1}}]}",
         "did you mean \"life\"? Or use one of: burst, "},
        {"{'layers': [{'effect': 'shape', 'blend': 'additive'}]}", "did you mean \"add\"?"},
        {"{'layers': [{'effect': 'particles', 'params': {'size': [9, 0]}}]}",
         "for a curve, set \"size_over_life\"; for a random range, \"size_variation\""},
        {"{'layers': [{'effect': 'particles', 'params': {'life': [1, 2]}}]}",
         "array of 2; for a random range, set \"life_variation\""},
        {"{'layers': [{'effect': 'shape', 'params': {'color': ['red', 'tan', 'blue']}}]}",
         "one colour, not a gradient"},
        {"{'layers': [{'effect': 'shape', 'params': {'color': [[0, 'red'], [1, 'tan']]}}]}",
         "one colour, not a gradient"},
        {"{'layers': [{'effect': 'noise', 'params': {'colors': [['red', 0], ['tan', 1]]}}]}",
         "colors[0]: a stop's place comes first"},
        {"{'vars': {'n': 1}, 'frames': 'n', 'variants': {'long': {'n': 2}}}", "cannot differ"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(refusal(cases[i][0], NULL), cases[i][1]);
}

static void a_used_document_gets_a_plain_dollar_as_it_is(void **state)
{
    (void)state;
    test_write_text("label.json", test_json("{'layers': [{'effect': 'text'}]}"));
    const struct fxb_document *document = loaded(
        "{'vars': {'price': '$$5'}, 'layers': [{'use': 'label.json', 'set': {'text': '$price'}}]}",
        NULL);
    const struct fxb_layer *label = document->clips[0].scene->layers[0]->used->layers[0];
    assert_string_equal(fxb_arg_named(&label->args, "text")->string->string, "$5");
}

static void validation_goes_where_a_bake_would(void **state)
{
    (void)state;
    test_write_text("short.json", test_json("{'frames': 2, 'layers': [{'layers': [], "
                                            "'rotation': '1 / (frame - 9)'}]}"));
    struct fxb_error err;
    check(!fxb_document_validate_frames(loaded("{'layers': [{'use': 'short.json'}]}", NULL), &err));
    check_contains(err.message, "at frame 9");
    check_ok(fxb_document_validate_frames(
                 loaded("{'layers': [{'use': 'short.json', 'end': 0.2}]}", NULL), &err),
             &err);
    const char *hidden =
        "{'name': 'm', 'layers': [], 'visible': false, 'scale': '1 / (frame - 3)'}";
    check_ok(
        fxb_document_validate_frames(loaded(test_format("{'layers': [%s]}", hidden), NULL), &err),
        &err);
    check(!fxb_document_validate_frames(
        loaded(test_format("{'layers': [%s, {'layers': [], 'mask': '@m'}]}", hidden), NULL), &err));
    check_contains(err.message, "at frame 3");
}

static void a_var_of_any_type_keeps_the_documents_clock(void **state)
{
    (void)state;
    const char *late =
        "{'size': [2, 2], 'fps': 4, 'vars': {'grey': {'keys': [{'t': 0, 'value': "
        "'black'}, {'t': 1, 'value': 'white'}]}, 'line': [[0, 0], ['8 * t', 0]], 'shut': false}, "
        "'layers': [{'begin': 0.5, %s}]}";
    /* Frame 3 is at 0.75 s, which is 0.25 s on the layer's clock. */
    const double grey = 0.75 * 255;
    check_pixel(
        test_render(test_format(late, "'effect': 'gradient', 'params': {'colors': '$grey'}"), 3), 1,
        1, grey, grey, grey, 255);
    static const char *const paths[] = {"'$line'", "{'points': '$line', 'closed': '$shut'}"};
    for (size_t i = 0; i < FXB_COUNT(paths); i++) {
        const char *keys =
            test_format("'layers': [], 'offset': {'path': %s, 'along': 1}", paths[i]);
        const struct fxb_layer *layer =
            loaded(test_format(late, keys), NULL)->clips[0].scene->layers[0];
        double offset[2];
        struct fxb_error err;
        check_ok(fxb_value_at(layer->offset, 0.75, offset, &err), &err);
        check_near(offset[0], 8 * 0.75, 1e-12);
    }
}

static void extends_keeps_what_it_does_not_name(void **state)
{
    (void)state;
    test_write_text("base.json",
                    test_json("{'duration': 2, 'vars': {'along': 3, 'keys': 4, 'b': 5}, "
                              "'layers': [{'layers': [], 'rotation': 'along * keys + b'}]}"));
    const struct fxb_document *document =
        loaded("{'extends': 'base.json', 'frames': null, 'vars': {'b': 6}}", NULL);
    check_near(document->clips[0].scene->layers[0]->rotation->last[0], 3 * 4 + 6, 0);
    assert_int_equal(document->settings.frames, 2 * 30);

    test_write_text("one.json",
                    test_json("{'extends': 'base.json', 'variants': {'v': {'along': 7}}}"));
    document = loaded("{'extends': 'one.json', 'variants': {'v': {'b': 1}}}", NULL);
    check_near(document->clips[0].scene->layers[0]->rotation->last[0], 7 * 4 + 1, 0);
}

static void a_gradient_may_be_one_colour_of_expressions(void **state)
{
    (void)state;
    check_pixel(test_render("{'size': [2, 2], 'fps': 4, 'layers': [{'effect': 'gradient', "
                            "'params': {'colors': ['t', 0, 1]}}]}",
                            1),
                1, 1, 0.25 * 255, 0, 255, 255);
}

static void each_copy_shows_its_index_when_the_count_is_set(void **state)
{
    (void)state;
    const struct fxb_document *document =
        loaded("{'layers': [{'effect': 'text', 'params': {'text': '$index'}}]}", "text.repeat=3");
    const struct fxb_layer *second = document->clips[0].scene->layers[1];
    assert_string_equal(fxb_arg_named(&second->args, "text")->string->string, "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(frames_follow_duration_and_rate),
        TEST(extends_merges_objects_and_named_layers),
        TEST(paths_are_relative_to_the_file_that_names_them),
        TEST(a_set_reaches_vars_parameters_and_keys),
        TEST(variants_and_a_sweep_multiply),
        TEST(later_edits_see_earlier_ones),
        TEST(one_text_may_be_many_expressions),
        TEST(mistakes_are_named_and_placed),
        TEST(a_used_document_gets_a_plain_dollar_as_it_is),
        TEST(validation_goes_where_a_bake_would),
        TEST(a_var_of_any_type_keeps_the_documents_clock),
        TEST(extends_keeps_what_it_does_not_name),
        TEST(a_gradient_may_be_one_colour_of_expressions),
        TEST(each_copy_shows_its_index_when_the_count_is_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

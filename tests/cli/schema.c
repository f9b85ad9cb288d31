/* The schema, judged by python3-jsonschema. */
#include "support/test.h"

#define VALIDATE "/usr/bin/python3 -W ignore -m jsonschema -o pretty "

static void the_schema_accepts_every_preset(void **state)
{
    (void)state;
    /* The validator reads no comments. */
    check_shell("cp -r '%s/presets' . && sed -i 's|//.*||' presets/*.json && "
                "fxbake schema >schema.json && " VALIDATE
                "$(printf -- '-i %%s ' presets/*.json presets/parts/*.json) schema.json",
                FXB_SOURCE_DIR);
}

static void the_schema_and_the_program_reject_the_same_mistakes(void **state)
{
    (void)state;
    static const char *const mistakes[] = {
        "{'durration': 1}",
        "{'size': [1, 2, 3]}",
        "{'loop': 'always'}",
        "{'layers': [{'effect': 'shape', 'opacty': 1}]}",
        "{'layers': [{'effect': 'shap'}]}",
        "{'layers': [{'layers': [{'effect': 'liquid', 'params': {'colr': 'red'}}]}]}",
        "{'layers': [{'effect': 'liquid', 'params': {'fill': 2}}]}",
        "{'layers': [{'layers': [], 'mask': {'effect': 'shape', 'params': {'kind': 'blob'}}}]}",
        "{'layers': [{'effect': 'shape', 'scale': {'keys': [{'t': 0, 'value': 0, 'eas': 0}]}}]}",
        "{'layers': [{'effect': 'lighting', 'params': {'lights': [{'radiu': 1}]}}]}",
        "{'outputs': [{'path': 'a.png', 'layuot': 'grid'}]}",
    };
    check_shell("fxbake schema >schema.json");
    for (size_t i = 0; i < FXB_COUNT(mistakes); i++) {
        test_write_text("doc.json", test_json(mistakes[i]));
        assert_int_equal(test_shell("fxbake validate doc.json").status, 2);
        check_contains(test_shell(VALIDATE "-i doc.json schema.json").err, "[ValidationError]");
    }
}

static void a_shown_preset_is_a_document_to_save_and_edit(void **state)
{
    (void)state;
    check_shell("for name in $(fxbake list presets | cut -d' ' -f1); do fxbake show $name "
                ">$name.json; done; fxbake validate *.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_schema_accepts_every_preset),
        TEST(the_schema_and_the_program_reject_the_same_mistakes),
        TEST(a_shown_preset_is_a_document_to_save_and_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

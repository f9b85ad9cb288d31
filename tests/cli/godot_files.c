/* Whose Godot's files are. tests/engines/godot draws them. */
#include "support/cli.h"

#define BAKE "fxbake bake a.json -o out/s.png --meta godot "

static void test_the_material_comes_and_goes_with_the_maps(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell(BAKE "--maps motion");
    check_files("out", "s.2d.gdshader s.2d.tres s.3d.gdshader s.3d.tres s.frames.tres s.motion.png "
                       "s.motion.png.import s.png s.png.import s.tres ");
    /* A checkout may change the line ends. */
    check_shell("sed -i 's/$/\\r/' out/s.3d.tres out/s.2d.gdshader");
    check_shell(BAKE "--maps motion --check");
    check_fails(3, "s.motion.png", BAKE "--check");
    check_shell("echo '// mine' >>out/s.3d.gdshader");
    check_fails(3, "s.3d.gdshader", BAKE "--maps motion --check");
    check_fails(2, "s.3d.gdshader", TEST_NO_DRIVER BAKE "--maps motion");
    check_contains(check_shell(BAKE).err, "s.3d.gdshader");
    check_files("out", "s.3d.gdshader s.png s.png.import s.tres ");
}

static void test_import_settings_are_never_replaced(void **state)
{
    (void)state;
    static const char godots[] =
        "[remap]\n\nuid=\"uid://a\"\n\n[params]\n\nprocess/fix_alpha_border=true\n";
    test_write_counter("a.json", "");
    check_shell("mkdir out");
    test_write_text("out/s.six-way-b.png.import", godots);
    check_contains(check_shell(BAKE "--maps six-way --force").err, "Fix Alpha Border");
    assert_string_equal(test_read("out/s.six-way-b.png.import", NULL), godots);
    check_contains(test_read("out/s.six-way-a.png.import", NULL), "fix_alpha_border=false");
}

static void test_every_page_of_a_plain_sheet_is_imported_as_it_is(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell(BAKE "--max-size 16");
    check_files("out", "s.page1.png s.page1.png.import s.png s.png.import s.tres ");
    check_contains(test_read("out/s.page1.png.import", NULL),
                   "mipmaps/generate=false\nprocess/fix_alpha_border=false\n");
    check_shell("rm out/*.import && " BAKE "--max-size 16 --check");
}

static void test_sheets_that_it_cannot_play_are_refused(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_fails(2, "one page", TEST_NO_DRIVER BAKE "--maps motion --max-size 16");
    check_fails(2, "limit of 4096", TEST_NO_DRIVER BAKE "--maps motion --frames 4097");
    check_fails(2, "channels", TEST_NO_DRIVER BAKE "--maps motion --channels red");
    check_fails(2, "EXR",
                TEST_NO_DRIVER "fxbake bake a.json -o out/s.exr --meta godot --maps motion");
    check_fails(2, "one page", BAKE "--maps motion --layout packed --max-size 16");
    check(test_shell("test -e out").status != 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_the_material_comes_and_goes_with_the_maps),
        TEST(test_import_settings_are_never_replaced),
        TEST(test_every_page_of_a_plain_sheet_is_imported_as_it_is),
        TEST(test_sheets_that_it_cannot_play_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

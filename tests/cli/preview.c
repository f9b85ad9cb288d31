/* What `preview` writes and refuses. The page itself is tested in a browser, in tests/engines. */
#include "support/cli.h"

static void it_writes_the_page_and_nothing_else(void **state)
{
    (void)state;
    test_write_counter("in/a.json", "'outputs': [{'path': 'a.png', 'columns': 2}, {'path': 'f/'}]");
    check_shell("mkdir t && TMPDIR=t fxbake preview in/a.json in/a.json -o p.html");
    check_files(".", "in/a.json in/count.frag p.html ");
    check_shell("grep -o 'base64,[^\"]*' p.html | cut -d, -f2 | base64 -d > sheet.png");
    const struct test_picture sheet = test_read_png("sheet.png");
    assert_int_equal(sheet.width, 16);
    for (int i = 0; i < 6; i++)
        check_pixel(sheet, i % 2 * 8, i / 2 * 8, 10 * i, 100, 0, 255);
    check_shell("cd in && fxbake preview a.json -j 1 -o ../q.html && fxbake preview a.json -j 5 "
                "-o ../r.html && cmp ../q.html ../r.html");
}

static void a_frame_may_be_wider_than_a_sheets_page(void **state)
{
    (void)state;
    check_shell("fxbake preview shape --size 5000x4 --frames 2 -o p.html");
    check_contains(test_read("p.html", NULL), "\"w\": 5000");
}

static void an_error_leaves_the_earlier_page(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    test_write_text("bad.frag", "void main() {\n    gl_FragColor = ;\n}\n");
    test_write_text("p.html", "earlier");
    check_fails(2, "bad.frag:2", "fxbake preview a.json bad.frag -o p.html");
    check_fails(1, "found no driver", TEST_NO_DRIVER "fxbake preview a.json -o p.html");
    assert_string_equal(test_read("p.html", NULL), "earlier");
}

static void bad_usage_is_refused(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_fails(2, "for example", "fxbake preview a.json");
    check_fails(2, "ends in .html", "fxbake preview a.json -o a.png");
    check_fails(2, "cannot be watched", "fxbake preview - -o a.html --watch < a.json");
    check_fails(2, "grid sheets",
                "fxbake preview a.json -o a.html --watch --layout packed --columns 2");
    check_fails(2, "would replace the input",
                "ln -s a.json a.html && fxbake preview a.json -o a.html --watch");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_writes_the_page_and_nothing_else),
        TEST(a_frame_may_be_wider_than_a_sheets_page),
        TEST(an_error_leaves_the_earlier_page),
        TEST(bad_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

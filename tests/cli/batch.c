/* Many sources in one call, stamps and depfiles. */
#include "support/cli.h"
#include "support/sheet.h"

#include <sys/stat.h>

static void write_two(void)
{
    test_write_counter("x/a.json", "");
    test_write_counter("y/b.json", "");
}

/* What became of each source, as in "done, up to date, ". */
static const char *results_of(int status, const char *arguments)
{
    check_fails(status, "", "fxbake bake %s --json > report", arguments);
    const struct fxb_json *report = test_load_json("report");
    assert_int_equal(test_int(report, "status"), status);
    const struct fxb_json *sources = test_member(report, "sources");
    const char *results = "";
    for (int i = 0; i < sources->count; i++)
        results = test_format("%s%s, ", results, test_member(sources->items[i], "result")->string);
    return results;
}
#define check_results(status, arguments, want)                                                     \
    assert_string_equal(results_of(status, arguments), want)

static void each_source_succeeds_or_fails_alone(void **state)
{
    (void)state;
    write_two();
    test_write_text("typo.json", "{\"sizee\": 1}");
    test_write_text("bad.frag", "void main() { nonsense }");
    const char *said = check_fails(2, "typo.json:1:2: error",
                                   "fxbake bake typo.json x/a.json bad.frag y/b.json --frames 1 "
                                   "-o 'out/{name}.png' -o out/v.gif")
                           .err;
    check_contains(said, "bad.frag:1");
    check_contains(said, "2 sources failed");
    check_files("out", "a.png a.sheet.json b.png b.sheet.json v_a.gif v_b.gif ");
}

static void a_long_batch_keeps_its_documents_apart(void **state)
{
    (void)state;
    test_write_counter("base.json", "");
    for (int i = 0; i < 40; i++)
        test_write_text(test_format("d%d.json", i),
                        test_json(test_format("{'extends': 'base.json', 'size': [%d, 8], "
                                              "'vars': {'level': %d}}",
                                              8 + i % 3, 5 * i)));
    check_shell("fxbake bake d*.json -j 4 -o out/");
    for (int i = 0; i < 40; i++)
        check_counter(test_format("out/d%d_%04d.png", i, i % 6), i % 6, 5 * i);
}

static void a_shared_sheet_is_whole_or_not_written(void **state)
{
    (void)state;
    write_two();
    test_write_text("x/c.json", "{");
    check_results(2, "x/a.json y/b.json x/c.json -o 'out/{dir}.png'", "failed, done, failed, ");
    check_files("out", "y.png y.sheet.json ");
}

static void documents_share_their_own_sheet_but_nothing_else(void **state)
{
    (void)state;
    test_write_counter("a.json", "'outputs': [{'path': 's.png', 'columns': 6, 'bleed': 0}]");
    test_write_counter("b.json", "'outputs': [{'bleed': 0, 'columns': 6, 'path': './s.png'}]");
    check_shell("fxbake bake a.json b.json");
    check_member(test_load_json("s.sheet.json"), "frames/b_0000/frame",
                 "{'x': 0, 'y': 8, 'w': 8, 'h': 8}");
    test_write_counter("b.json", "'outputs': [{'path': 's.png'}]");
    check_fails(2, "with other keys", "fxbake bake a.json b.json");
    check_fails(2, "is also an output of", "fxbake bake a.json b.json --name same -o out/");
    check_shell("test ! -e out");
}

static void no_source_replaces_anothers_files(void **state)
{
    (void)state;
    test_write_png("art.png", test_box(4, 4, (struct fxb_box){0, 0, 4, 4}, 0xff0000ff));
    test_write_counter("art.json", "");
    test_write_text("user.json",
                    test_json("{'layers': [{'effect': 'image', 'params': {'image': 'art.png'}}]}"));
    check_results(2, "art.json user.json --frames 1 -o '{name}.png'", "failed, done, ");
    check_pixel(test_read_png("art.png"), 0, 0, 255, 0, 0, 255);
    check_fails(1, "would replace the input",
                TEST_NO_DRIVER "fxbake bake art.json user.json -o '{name}.png'");

    test_write_counter("a.json", "'outputs': [{'path': 's.png'}]");
    test_write_counter("b.json", "'outputs': [{'path': 's.tga'}]");
    check_fails(2, "s.sheet.json: this file is an input or an output of another source",
                "fxbake bake a.json b.json");
}

static void the_report_lists_the_outputs(void **state)
{
    (void)state;
    write_two();
    check_results(0, "x/a.json y/b.json -o '{name}.png'", "done, done, ");
    const struct fxb_json *report = test_load_json("report");
    size_t size;
    test_read("b.png", &size);
    check_member(report, "outputs/2",
                 test_format("{'path': 'b.png', 'bytes': %zu, 'source': 'y/b.json'}", size));
    assert_int_equal(test_int(report, "frames"), 12);
    check(test_member(report, "device")->string);
    check(test_member(report, "timings/total")->number > 0);
}

static time_t modified_at(const char *path)
{
    struct stat status;
    check(stat(path, &status) == 0);
    return status.st_mtime;
}

static void a_stamp_skips_what_has_not_changed(void **state)
{
    (void)state;
    write_two();
    const char *both = "x/a.json y/b.json -o 'out/{name}/' --stamp st";
    check_results(0, both, "done, done, ");
    check_shell("touch x/* && touch -d @9 st && " TEST_NO_DRIVER "fxbake bake %s -j 3 -q", both);
    check(modified_at("st") >= modified_at("x/a.json"));

    check_shell("echo >> y/count.frag");
    check_results(0, both, "up to date, done, ");
    check_shell("rm out/a/a_0003.png");
    check_results(0, both, "done, up to date, ");
    check_shell("cp out/b/b_0001.png out/b/b_0002.png");
    check_results(0, both, "up to date, done, ");
    check_counter("out/b/b_0002.png", 2, 100);
    check_shell("cd out/b && mv b_0001.png t && mv b_0002.png b_0001.png && mv t b_0002.png");
    check_results(0, both, "up to date, done, ");
    check_results(0, test_format("%s --set level=5", both), "done, done, ");
    check_shell("sed -i 's/\"build\": \"./\"build\": \"1f/' st");
    check_results(0, test_format("%s --set level=5", both), "done, done, ");
    check_shell("truncate -s 200 st");
    check_results(0, test_format("%s --set level=5", both), "done, done, ");
}

static void a_failure_never_leaves_the_stamp_looking_fresh(void **state)
{
    (void)state;
    write_two();
    const char *both = "x/a.json y/b.json -o '{name}.png' --stamp st";
    check_results(0, both, "done, done, ");
    check_shell("echo oops >> x/count.frag");
    for (int i = 0; i < 2; i++) {
        check_results(2, both, "failed, up to date, ");
        check(modified_at("st") < modified_at("y/b.json"));
    }
    check_results(2, "x/a.json -o '{name}.png' --stamp new", "failed, ");
    check_shell("test ! -e new");
}

static void a_shared_sheet_is_stale_when_its_members_change(void **state)
{
    (void)state;
    write_two();
    const char *both = "x/a.json y/b.json -o s.png --stamp st";
    check_results(0, both, "done, done, ");
    check_results(0, both, "up to date, up to date, ");
    check_shell("echo >> y/b.json");
    check_results(0, both, "done, done, ");
    check_results(0, "x/a.json -o s.png --stamp st", "done, ");
    check(!strstr(test_read("s.sheet.json", NULL), "b_0000"));
}

static void the_standard_streams_are_never_fresh(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    for (int level = 1; level < 100; level += 50) {
        check_shell("sed s/100/%d/ a.json | fxbake bake - -o f_#.png --stamp in", level);
        check_counter("f_1.png", 1, level);
        assert_int_equal(check_shell("fxbake bake a.json -o - --stamp out").out_size,
                         6 * 8 * 8 * 4);
    }
}

static void make_and_ninja_follow_the_depfile(void **state)
{
    (void)state;
    test_write_counter("a #$:b/a.json", "");
    test_write_text("Makefile", "st:\n\tfxbake bake a*/a.json -o f/ --stamp st --depfile st.d\n"
                                "-include st.d\n");
    test_write_text("build.ninja", "rule bake\n"
                                   "  command = fxbake bake a*/a.json -o $out --depfile $out.d\n"
                                   "  depfile = $out.d\n"
                                   "  restat = 1\n"
                                   "build s.png: bake\n");
    check_shell("touch -d @9 a*/* && make && ninja && make -q && ninja | grep 'no work'");
    check_shell("touch -d @99 st s.png && touch a*/count.frag");
    assert_int_equal(test_shell("make -q").status, 1);
    check_contains(check_shell("ninja").out, "baked 6 frames");
    check_fails(2, "count.frag: cannot read the file", "rm a*/count.frag && make");

    test_write_counter("semi;colon/a.json", "");
    check_fails(0, "because of its ';'", "fxbake bake semi*/a.json -o s.png --depfile d");
    test_write_counter("line\nbreak/a.json", "");
    check_fails(2, "cannot hold the line break", "fxbake bake line*/a.json -o s.png --depfile d");
}

static void write_makefile(const char *source)
{
    test_write_text("Makefile",
                    test_format("st:\n\tfxbake bake %s -o s.png --stamp st --depfile d\n"
                                "-include d\n",
                                source));
}

static void make_notices_an_input_that_it_cannot_name(void **state)
{
    (void)state;
    test_write_counter("a=b;c/a.json", "");
    write_makefile("a*/a.json");
    check_shell("make && sed -i s/100}/7}/ a*/a.json && make");
    check_counter("s.png", 0, 7);
    check_fails(0, "1 source up to date", "make");
}

static void make_notices_a_file_that_was_looked_for(void **state)
{
    (void)state;
    test_write_png("f0.png", test_box(4, 4, (struct fxb_box){0, 0, 4, 4}, 0xff0000ff));
    write_makefile("image --set image=f%d.png --size 4 --frames 2");
    check_shell("make && make -q && sleep 0.02 && cp f0.png f1.png");
    check_fails(0, "baked 2 frames", "make && make -q");
}

static void documents_drawn_side_by_side_have_the_bytes_of_those_drawn_in_turn(void **state)
{
    (void)state;
    check_shell(
        "for j in 1 4; do fxbake bake explosion fire portal smoke --density 0.25 --frames 4 "
        "-j $j -o $j/{name}.png || exit; done; diff -r 1 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_source_succeeds_or_fails_alone),
        TEST(a_long_batch_keeps_its_documents_apart),
        TEST(documents_drawn_side_by_side_have_the_bytes_of_those_drawn_in_turn),
        TEST(a_shared_sheet_is_whole_or_not_written),
        TEST(documents_share_their_own_sheet_but_nothing_else),
        TEST(no_source_replaces_anothers_files),
        TEST(the_report_lists_the_outputs),
        TEST(a_stamp_skips_what_has_not_changed),
        TEST(a_failure_never_leaves_the_stamp_looking_fresh),
        TEST(a_shared_sheet_is_stale_when_its_members_change),
        TEST(the_standard_streams_are_never_fresh),
        TEST(make_and_ninja_follow_the_depfile),
        TEST(make_notices_an_input_that_it_cannot_name),
        TEST(make_notices_a_file_that_was_looked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

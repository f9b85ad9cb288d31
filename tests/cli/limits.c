/* Input past a limit, or past a product of limits, is refused by name in 2 GiB of memory. */
#include "support/cli.h"

#define SWEPT "'frames': 1, 'sweep': {'set': 'v', 'steps': 4096}, "
#define MEMORY "limit of 512 MiB of memory"

/* Writes the files 0 to `count` - 1, which each name the next, and then `last`. */
static void write_chain(const char *extension, const char *text, int count, const char *last)
{
    for (int i = 0; i <= count; i++) {
        test_write_text(test_format("%d.%s", i, extension),
                        test_json(test_numbered(i < count ? text : last, i)));
    }
}

#define check_source_refused(message, source)                                                      \
    check_fails(2, message, TEST_CAP TEST_NO_DRIVER "fxbake bake %s -o out/", source)
#define check_refused(message, ...)                                                                \
    (test_write_text("a.json", test_json(test_format(__VA_ARGS__))),                               \
     check_source_refused(message, "a.json"))

static void sizes_of_files(void **state)
{
    (void)state;
    check_shell("truncate -s 8388609 a.json a.frag && truncate -s 3G big.png");
    check_source_refused("limit of 8 MiB", "a.json");
    check_source_refused("limit of 8 MiB", "a.frag");
    check_source_refused("limit of 8 MiB", "- < big.png");
    check_refused("limit of 1024 MiB", "{'layers': [{'layers': [], 'mask': 'big.png'}]}");
    write_chain("frag", test_format("%*s\n#include '^.frag'\n", 3 << 20, ""), 3, "void main() {}");
    check_source_refused("its includes pass the limit of 8 MiB", "0.frag");
    write_chain("frag", test_format("#include '^.frag'\n%*s", 3 << 20, ""), 3, "void main() {}");
    check_source_refused("its includes pass the limit of 8 MiB", "0.frag");
}

static void nesting(void **state)
{
    (void)state;
    check_refused("limit of 64", "%s", test_repeat("[", 65));
    check_refused("limit of 64", "{'vars': {%s 'v65': 1}, 'frames': 'v0'}",
                  test_repeat("'v~': 'v^', ", 65));
    /* Each var is read before the one that needs it. */
    check_refused("limit of 64", "{'vars': {%s 'v0': 't'}, 'layers': [%s]}",
                  test_repeat("'v^': 'v~ + 1', ", 65),
                  test_repeat("{'layers': [], 'rotation': 'v^'}, ", 65));
    check_refused("limit of 64", "{'vars': {%s 'v65': {'layers': []}}, 'layers': ['$v0']}",
                  test_repeat("'v~': {'layers': ['$v^']}, ", 65));
    check_refused("limit of 64", "{'layers': [%s {'name': '65', 'layers': []}]}",
                  test_repeat("{'name': '~', 'layers': [], 'mask': '@^'}, ", 65));
    check_refused("holds itself",
                  "{'vars': {'p': [{'path': '$p', 'along': 0}, 0]}, "
                  "'layers': [{'layers': [], 'offset': {'path': '$p', 'along': 0}}]}");
    write_chain("json", "{'extends': '^.json'}", 65, "{}");
    check_source_refused("limit of 64", "0.json");
    write_chain("json", "{'layers': [{'use': '^.json'}]}", 65, "{}");
    check_source_refused("limit of 64", "0.json");
    write_chain("frag", "#include '^.frag'\n", 65, "void main() {}");
    check_source_refused("limit of 64", "0.frag");
}

static void counts(void **state)
{
    (void)state;
    check_refused("limit of 4096 layers", "{'layers': [%s]}",
                  test_repeat("{'layers': []}, ", 4097));
    check_refused("limit of 4096 vars", "{'vars': {%s}}", test_repeat("'v~': 0, ", 4097));
    check_refused("vars.v7: this key is repeated", "{'vars': {%s 'v7': 0}}",
                  test_repeat("'v~': 0, ", 99));
    check_refused("limit of 4096 clips", "{'variants': {%s}}", test_repeat("'v~': {}, ", 4097));
    check_refused("to 4096", "{'layers': [{'effect': 'metaballs', 'params': {'balls': [%s]}}]}",
                  test_repeat("{'position': 0}, ", 4097));
    check_refused("limit of 19999 characters", "{'frames': '%s'}", test_repeat("0+", 10000));
    check_refused("use 1 to 16384", "{'size': [16385, 1]}");
    check_refused("use 1 to 1000000", "{'frames': 1000001}");
    check_refused("limit of 1000000 frames", "{'duration': 1e9}");
    check_refused("4000000", "{'layers': [{'effect': 'particles', 'params': {'burst': 4000001}}]}");
}

static void products_of_sizes(void **state)
{
    (void)state;
    check_refused("limit of 16384 a side", "{'size': [4096, 1], 'supersample': 5}");
    check_refused("limit of 16384 a side", "{'size': [4096, 1], 'density': 2, 'supersample': 3}");
    check_refused("1000000 frames", "{'frames': 1000, 'sweep': {'set': 'seed', 'steps': 1001}}");
    check_refused("4096 clips",
                  "{'variants': {'a': {}, 'b': {}}, 'sweep': {'set': 'seed', 'steps': 2049}}");
    check_refused("clips x layers", "{" SWEPT "'vars': {'v': 0}, 'layers': [%s]}",
                  test_repeat("{'effect': 'shape', 'opacity': 'v'}, ", 17));
    check_refused("clips x layers", "{'variants': {%s}, 'layers': [%s]}",
                  test_repeat("'v~': {}, ", 17), test_repeat("{'layers': []}, ", 4096));
    check_refused("clips x outputs", "{" SWEPT "'vars': {'v': 0}, 'outputs': [%s]}",
                  test_repeat("{'path': '~.png'}, ", 5));
    check_refused("limit of 4000000", "{'duration': 9, 'layers': [{'effect': 'particles', "
                                      "'params': {'rate': 1e6, 'life': 8}}]}");
}

static void references_that_double(void **state)
{
    (void)state;
    write_chain("json", "{'layers': [{'use': '^.json'}, {'use': '^.json'}]}", 40, "{}");
    check_source_refused("limit of 4096 layers", "0.json");
    check_refused("limit of 4096 layers", "{'vars': {%s 'v40': {'layers': []}}, 'layers': ['$v0']}",
                  test_repeat("'v~': {'layers': ['$v^', '$v^']}, ", 40));
    write_chain("fx", "#include '^.fx'\n#include '^.fx'\n", 40, "");
    check_source_refused("limit of 2000000 tokens", "0.fx");
    test_write_text("a.frag",
                    test_format("%s void main() { A0 }", test_repeat("#define A~ A^ A^\n", 40)));
    check_source_refused("limit of 2000000 tokens", "a.frag");
    /* GLSL takes each file once. */
    write_chain("frag", "#include '^.frag'\n#include './^.frag'\n", 40, "void main() {}");
    check_shell(TEST_CAP "fxbake show 0.frag");
}

static void whatever_else_multiplies(void **state)
{
    (void)state;
    check_refused("a.json: error: the document, with all its clips and files, passes the " MEMORY,
                  "{" SWEPT "'vars': {'v': 0, 'b': [%s]}, 'layers': [%s]}",
                  test_repeat("{'position': 'v'}, ", 4096),
                  test_repeat("{'effect': 'metaballs', 'params': {'balls': '$b'}}, ", 16));
    const char *keys = test_repeat("{'t': ~, 'value': 'v * t'}, ", 1000);
    check_refused(
        MEMORY, "{" SWEPT "'vars': {'v': 0}, 'layers': [%s]}",
        test_repeat(test_format("{'layers': [], 'rotation': {'keys': [%s]}}, ", keys), 16));
    check_refused(
        MEMORY,
        "{'vars': {%s 'p40': [[0, 0], [1, 1]]}, "
        "'layers': [{'layers': [], 'offset': {'path': '$p0', 'along': 0}}]}",
        test_repeat("'p~': [{'path': '$p^', 'along': 0}, {'path': '$p^', 'along': 1}], ", 40));
    write_chain(
        "json",
        test_format("{'extends': '^.json', 'vars': {'v~': [%s]}}", test_repeat("0,", 200000)), 40,
        "{}");
    check_source_refused(MEMORY, "0.json");
    /* One file of the densest JSON fits, and a second is not parsed: its mistake goes unseen. */
    const char *zeros = test_repeat("0,", (4 << 20) - 32);
    write_chain("json", test_format("{'extends': '^.json', 'vars': {'v': [%s]}}", zeros), 1,
                test_format("{'vars': {'w': [%s ,]}}", zeros));
    check_source_refused(MEMORY, "0.json");
    test_write_text("1.json", "{\"frames\": 0}");
    check_source_refused("use 1 to 1000000", "0.json");
    test_write_text("e.frag",
                    test_format("%*s vec4 effect(vec2 p) { return p.xyxy; }", 7 << 20, ""));
    check_refused(MEMORY, "{'passes': [%s]}", test_repeat("{'fragment': 'e.frag'}, ", 256));
}

static void animated_rates(void **state)
{
    (void)state;
    const char *layer = "{'effect': 'particles', 'params': {'rate': '9 + sin(t)'}}, ";
    check_refused(MEMORY, "{'frames': 1000000, 'loop': true, 'layers': [%s]}",
                  test_repeat(layer, 4096));
    check_refused("limit of 4096 layers", "{'frames': 10000, 'loop': true, 'layers': [%s]}",
                  test_repeat(test_format("{'layers': [%s]}, ", layer), 2049));
    check_refused(MEMORY, "{'start': 1e5, 'loop': true, 'layers': [%s]}", test_repeat(layer, 4096));
    check_refused("limit of 4194304 frames", "{'start': 1e6, 'loop': true, 'layers': [%s]}", layer);
}

static void simulations(void **state)
{
    (void)state;
#define GAS "'effect': 'gas', 'params': {'resolution': %d}"
#define STEPS "steps of the simulation pass the limit of 2000000"
    check_refused("of 2048 cells a side", "{'layers': [{" GAS "}]}", 1024);
    check_refused("of this layer need", "{'layers': [{" GAS "}]}", 256);
    check_refused("and those before it need", "{'layers': [{'repeat': 40, " GAS "}]}", 96);
    check_refused("and those before it need", "{'layers': [{'repeat': 400, 'use': 'fireball'}]}");
    check_refused("and those before it need", "{'layers': [{'repeat': 400, 'effect': 'particles', "
                                              "'params': {'burst': 1e6, 'floor': 9}}]}");
    check_refused(STEPS, "{'start': 1e5, 'layers': [{" GAS "}]}", 8);
    check_refused(STEPS, "{'layers': [{'speed': 400, 'layers': [{'speed': 400, " GAS "}]}]}", 8);
    check_refused(STEPS, "{'layers': [{'time': '1e5 * sin(pi * progress)', " GAS "}]}", 8);
    check_refused(STEPS, "{'duration': 4e4, 'fps': 1, 'loop': 'crossfade', 'layers': [{" GAS "}]}",
                  8);
    check_refused(STEPS, "{'frames': 9, 'fps': 1e-4, 'layers': [{'use': 'fireball'}]}");
}

static void repeats_and_generations(void **state)
{
    (void)state;
    check_refused("use 0 to 4096", "{'layers': [{'repeat': 4097, 'layers': []}]}");
    check_refused("limit of 4096 layers", "{'layers': [%s%s]}",
                  test_repeat("{'repeat': 4096, 'layers': [", 9), test_repeat("]}", 9));
    const char *generations = "{'layers': [{'name': '0', 'effect': 'particles'}, %s]}";
    const char *child = "{'name': '^', 'effect': 'particles', 'params': {'parent': '@~', 'burst'";
    check_refused("past the limit of 4", generations,
                  test_repeat(test_format("%s: 1}}, ", child), 60));
    check_refused("limit of 4000000 children", generations,
                  test_repeat(test_format("%s: 999}}, ", child), 2));
}

static void a_small_png_that_claims_a_huge_size(void **state)
{
    (void)state;
    /* A signature, a header for 16384x16384 RGBA with its checksum, and the start of no data. */
    static const char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0\x08\x06\0\0\0"
                              "\xA9\xC8\x10\x84\0\0\0\0IDAT";
    test_write("a.png", png, sizeof png - 1);
    check_refused("cannot hold the 16384x16384 pixels",
                  "{'layers': [{'layers': [], 'mask': 'a.png'}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sizes_of_files),
        TEST(nesting),
        TEST(counts),
        TEST(products_of_sizes),
        TEST(references_that_double),
        TEST(whatever_else_multiplies),
        TEST(animated_rates),
        TEST(simulations),
        TEST(repeats_and_generations),
        TEST(a_small_png_that_claims_a_huge_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

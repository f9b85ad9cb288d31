/* A shader that multiplies is refused by name in 2 GiB of memory, and a long one is read. */
#include "support/cli.h"

#define TOKENS "limit of 2000000 tokens"
#define MEMORY "limit of 512 MiB of memory"
#define MAIN "\nvoid main() { gl_FragColor = vec4(1); }\n"
#define SHADER "\nfloat4 main() : COLOR { return 1; }\n"
#define TWICE "#define D(x) x x\n"

#define check_refused(message, path, ...)                                                          \
    (test_write_text(path, test_format(__VA_ARGS__)),                                              \
     check_fails(2, message, TEST_CAP TEST_NO_DRIVER "fxbake show %s", path))
#define check_read(path, ...)                                                                      \
    (test_write_text(path, test_format(__VA_ARGS__)), check_shell(TEST_CAP "fxbake show %s", path))

static const char *nest(const char *open, const char *core, int depth)
{
    return test_format("%s%s%s", test_repeat(open, depth), core, test_repeat(")", depth));
}

static void arguments_that_double_in_every_dialect(void **state)
{
    (void)state;
    const char *bomb = test_format(TWICE "%s\n", nest("D(", "1", 40));
    check_refused("a.frag:2: error: macros and includes expand past the " TOKENS, "a.frag",
                  "%s" MAIN, bomb);
    check_refused(TOKENS, "a.glsl", "%s void mainImage(out vec4 o, vec2 p) {}", bomb);
    check_refused(TOKENS, "a.glsl", "%s vec4 transition(vec2 p) {}", bomb);
    check_refused(TOKENS, "a.fx", "%s" SHADER, bomb);
    check_refused(TOKENS, "a.json",
                  "{\"renderpass\": [{\"type\": \"image\", \"code\": "
                  "\"#define D(x) x x\\n%s mainImage\"}]}",
                  nest("D(", "1", 40));
    check_refused(TOKENS, "a.fs", "/*{}*/\n%s" MAIN, bomb);
    test_write_text("b.vs", bomb);
    check_refused("b.vs:2:", "b.fs", "/*{}*/" MAIN);
    test_write_text("b.glsl", "#include \"b.vs\"");
    check_refused("b.vs:2:", "b.json", "{\"passes\": [{\"fragment\": \"b.glsl\"}]}");
    check_refused("a function's name", "b.json",
                  "{\"passes\": [{\"fragment\": \"b.glsl\", \"entry\": \"f\\n#define\"}]}");
}

static void macros_that_multiply_by_other_routes(void **state)
{
    (void)state;
    static const char *const definitions[] = {
        "#if 1\n" TWICE "#else\n#define D(x) x\n#endif\n",
        "#ifdef GL_ES\n" TWICE "#else\n#define D(x) x\n#endif\n",
        "#ifndef GL_ES\n#define A\n#endif\n#ifndef A\n" TWICE "#endif\n",
        TWICE "#if FX_IS_VERTEX\n#undef D\n#endif\n",
        "#def\\\nine D(x) x x\n",
        "#define C(x) x##x\n#define D(x) C(x)\n",
        "#define F(x) x\nF(1, 2)\n#what\n#endif\n" TWICE,
        TWICE "\"",
    };
    for (size_t i = 0; i < FXB_COUNT(definitions); i++)
        check_refused(TOKENS, "a.frag", "%s %s" MAIN, definitions[i], nest("D(", "a", 40));
    check_refused(TOKENS, "a.frag", TWICE "#if %s\n#endif" MAIN, nest("D(", "+1", 40));
    check_refused(TOKENS, "a.frag", TWICE "%s" MAIN, nest("D(\n#if 1\n#endif\n", "1", 40));
    check_refused(TOKENS, "a.frag", TWICE "%s" MAIN, nest("D(", test_repeat("x", 100000), 16));
    check_refused("limit of 256 deep", "a.frag", "#define F(x) x\n%s" MAIN, nest("F(", "1", 300));
}

static void macros_that_only_look_as_if_they_multiply(void **state)
{
    (void)state;
    const char *deep = nest("D(", "1", 100);
    check_read("a.frag", "#ifdef SLOW\n" TWICE "#else\n#define D(x) x\n#endif\n%s" MAIN, deep);
    check_read("a.frag", "#ifdef GL_ES\n#define D(x) (x)\n#else\n#define D(x) x\n#endif\n%s" MAIN,
               deep);
    check_read("a.frag", TWICE "#undef D\n%s" MAIN, deep);
    check_read("a.frag", TWICE "#define DROP(x)\nDROP(%s)" MAIN, deep);
    check_read("a.frag", "#define D(x) x\n#define a (a + a)\n%s" MAIN, nest("D(", "a", 40));
}

static void functions_that_double(void **state)
{
    (void)state;
    const char *chain = test_format("float f0(float x) { return x; }\n%s",
                                    test_repeat("float f^(float x) { return f~(f~(x)); }\n", 40));
    check_refused("\"f19\" passes the limit of 10000000 tokens", "a.frag", "%s" MAIN, chain);
    check_refused("a.fx:20:", "a.fx", "%s" SHADER, chain);
    /* Overloads of one name do not add up. */
    check_read("a.frag", "float f(float x) { return x; }%s" MAIN,
               test_repeat("float f(S~ s) { return f(s.a) + f(s.b); }", 40));
}

static void counts_and_their_products(void **state)
{
    (void)state;
    check_refused(TOKENS, "a.frag", "%s" MAIN, test_repeat(";", 2000001));
    check_refused("limit of 4096", "a.frag", "uniform S %s a;" MAIN, test_repeat("a,", 4096));
    check_refused("limit of 4096", "a.fx", "%s" SHADER, test_repeat("float a~ = f();", 4097));
    const char *passes =
        test_format("/*{\"PASSES\": [%s]}*/", test_repeat("{\"TARGET\": \"a~\"},", 256));
    check_refused(MEMORY, "a.fs", "%s%*s" MAIN, passes, 7 << 20, "");
    check_refused("limit of 6000000 tokens", "a.fs", "%s\n" TWICE "%s" MAIN, passes,
                  nest("D(", "1", 18));
    check_refused(MEMORY, "a.frag", "struct S { vec4 a[64]; };%s" MAIN,
                  test_repeat("S a~[64];", 20000));
}

static void long_glsl(void **state)
{
    (void)state;
    check_read("a.frag", "struct S0 { float a; };%s S9 s;" MAIN,
               test_repeat("struct S^ { S~ a[64]; };", 9));
    check_read("a.frag", "void f(%s int z) { %s 1; }" MAIN "%s %s",
               test_repeat("out float a~,", 50000), test_repeat("pow(a, 2.) +", 50000),
               test_repeat("const ", 50000), test_repeat("a b = ", 50000));
    check_read("a.glsl", "void mainImage() { %s %s; }",
               test_repeat("texture(iChannel0, a~);", 50000),
               nest("texture(iChannel1,", "", 50000));
    test_write_text("b.glsl", test_format("%*s\r\n", 1 << 20, ""));
    check_read("a.frag", "%s" MAIN, test_repeat("#include \"b.glsl\"\n", 50000));
}

/* The translator is a stand-in, which tells the limits that it runs under. */
static void long_hlsl_reaches_a_confined_translator(void **state)
{
    (void)state;
    test_write_text("glslangValidator",
                    "#!/bin/sh\nuntil [ \"$(ulimit -v)\" = 2097152 ]; do :; done\n"
                    "echo \"has $(ulimit -t) s\"; exit 1");
    test_write_text("b.fxh", test_format("#define B /*%*s*/\n", 1 << 20, ""));
    test_write_text(
        "a.fx", test_format("%s static float a[] = {%s}; %s void f() { %s %s %s 1; }" SHADER,
                            test_repeat("#include \"B.fxh\"\n", 20000), test_repeat("1,", 60000),
                            test_repeat("static float b~[] = {a}, c~[2][2];", 10000),
                            test_repeat("for (int i~ = 0;;) {}", 20000),
                            test_repeat("float g[2][2];", 20000), test_repeat("a %= ", 50000)));
    check_fails(2, "has 20 s", "chmod +x glslangValidator && PATH=.:$PATH fxbake show a.fx");
    test_write_text("glslangValidator", "#!/bin/sh\nkill -KILL $$");
    check_fails(2,
                "a.fx: error: glslangValidator cannot translate this shader: it crashed, or passed "
                "the limit",
                "PATH=.:$PATH fxbake show a.fx");
}

static void the_translator_opens_no_file(void **state)
{
    (void)state;
    /* To glslang this is a string; to GLSL it opens a comment. */
    test_write_text("a.frag", "#define A \"\\\" /*\"\n"
                              "#extension GL_GOOGLE_include_directive : enable\n"
                              "#/**/include \"b.glsl\"\n"
                              "void main() { gl_FragColor = vec4(b); }");
    test_write_text("b.glsl", "float b;\n");
    check_fails(2, "a.frag:", "fxbake validate a.frag");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(arguments_that_double_in_every_dialect),
        TEST(macros_that_multiply_by_other_routes),
        TEST(macros_that_only_look_as_if_they_multiply),
        TEST(functions_that_double),
        TEST(counts_and_their_products),
        TEST(long_glsl),
        TEST(long_hlsl_reaches_a_confined_translator),
        TEST(the_translator_opens_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

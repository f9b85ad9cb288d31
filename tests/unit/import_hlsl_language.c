/* HLSL as Direct3D 9 understood it, its preprocessor, and its errors. */
#include "support/shader.h"

#include <sys/stat.h>

#define PASS "technique T { pass { PixelShader = compile ps_3_0 F(); } }\n"

/* Checks three numbers from 0 to 1. In `body`, x is -1.75 and n is -7, unknown to the compiler. */
static void check_values(const char *globals, const char *body, double r, double g, double b)
{
    const char *text = test_format("float x = -1.75; int n = -7;\n%s\nfloat3 values() { %s }\n"
                                   "float4 F() : COLOR { return float4(values(), 1); }\n" PASS,
                                   globals, body);
    check_pixel(test_shader("a.fx", text, "", 0), 0, 0, 255 * r, 255 * g, 255 * b, 255);
}

static void test_remainders_have_the_dividends_sign(void **state)
{
    (void)state;
    check_values("", "return -float3(fmod(x, 1), x % 0.5, (n % 5) / 10.0);", 0.75, 0.25, 0.2);
    check_values("", "return -float3(fmod(-1.75, 1), -1.75 % 0.5, (-7 % 5) / 10.0);", 0.75, 0.25,
                 0.2);
    check_values(
        "", "float y = -1.75; int m = -7; m %= 5; return -float3(fmod(y, 1), y % 0.5, m / 10.0);",
        0.75, 0.25, 0.2);
}

static void test_powers_of_negatives(void **state)
{
    (void)state;
    check_values("", "return float3(pow(x, 2) / 10, -pow(x, 3) / 10, pow(x, 0.5) / 2);", 0.30625,
                 0.5359, sqrt(1.75) / 2);
}

static void test_precision_is_full_and_variables_start_at_zero(void **state)
{
    (void)state;
    check_values("static float total;",
                 "half big = 4096 - x; min16float other = 4096 - x; float4 unset;\n"
                 "for (int i = n; i < -5; i++) { total += 0.1; unset.x += 0.1; }\n"
                 "return float3(frac(big), frac(other), total + unset.x);",
                 0.75, 0.75, 0.4);
}

static void test_old_syntax(void **state)
{
    (void)state;
    check_values(
        "static const float2 taps[2] = { 0.1, 0.2, 0.3, 0.4 }; typedef vector<float, 3> rgb;",
        "float sample = taps[1].x, point = 0.5.xx.y; rgb line = float4(sample, point, 0.2, 9); "
        "return line;",
        0.3, 0.5, 0.2);
}

static void test_a_loops_variable_outlives_it(void **state)
{
    (void)state;
    check_values(
        "",
        "for (int i = 0; i < 9; i++) {} [unroll] for (int i = 0; i < 2; i++) x += 1;\n"
        "float first = i; for (i = 0; i < 4; i++) {} return float3(first / 10, i / 10.0, x);",
        0.2, 0.4, 0.25);
}

static void test_intrinsics_take_what_direct3d_gave_them(void **state)
{
    (void)state;
    check_values("",
                 "return float3(length(n) / 35 * any(x), ldexp(0.1, 2), mul(3, float2(0.2, 0)).x);",
                 0.2, 0.4, 0.6);
}

static void test_arrays_of_arrays(void **state)
{
    (void)state;
    check_values(
        "float grid[2][3] = { {0, 0, 0}, {0, 0.2, 0} };\n"
        "static const float2 pairs[2][1 + 1] = { { {0, 0}, {0, 0.4} }, { {0, 0}, {0, 0} } };",
        "int own[2][2] = { 0, 0, 6, 0 };\n"
        "return float3(grid[-x][n + 8], pairs[n + 7][1][1], own[n + 8][own[0][0]] / 10.0);",
        0.2, 0.4, 0.6);
}

static void test_a_struct_is_returned_as_another(void **state)
{
    (void)state;
    check_values("struct A { float a; float2 b; }; struct B { float c; float2 d; }; B same(A a) { "
                 "return a; }",
                 "A a = { 0.2, float2(0.4, 0.6) }; B b = same(a); return float3(b.c, b.d);", 0.2,
                 0.4, 0.6);
}

static void test_macros(void **state)
{
    (void)state;
    check_values(
        "#define JOIN(a, b) a##b\n#define TWICE(v) ((v) + \\\n (v))\n#define CALL TWICE\n#define x "
        "x\n"
        "#if defined(JOIN) && !defined NOTHING && 7 / 2 == 3 && UNKNOWN == 0\n#define A 0.2\n"
        "#elif 1\n#error no\n#endif\n"
        "#if 0\n#include \"absent.fxh\"\ndon't (\n#if 1\n#else\n#endif\n#else\n#define B "
        "0.1\n#endif\n"
        "#undef B\n#ifndef B\n#define B -x\n#endif\n#pragma warning(disable : 3571)",
        "return JOIN(float, 3)(A, CALL(TWICE(min(0.1, 1))), 2-B);", 0.2, 0.4, 0.25);
}

static void test_macro_that_names_itself_and_call_that_spans_an_if(void **state)
{
    (void)state;
    check_values("static float a = 0.2;\n#define a (a * 2)\n#define SAME(v) v",
                 "return float3(SAME(a), SAME(\n#if 0\n1\n#else\n0.6\n#endif\n), 0);", 0.4, 0.6, 0);
}

static void test_includes_as_windows_finds_them(void **state)
{
    (void)state;
    check(mkdir("Inc", 0777) == 0);
    test_write_text(
        "Inc/Common.fxh",
        "\xEF\xBB\xBF#pragma once\r\n#include \"more.fxh\"\r\nfloat first = 0.2; // caf\xE9\r\n");
    test_write_text("Inc/more.fxh", "#define SECOND \\\r\n 0.4");
    check_pixel(
        test_shader("A.FX",
                    "\xEF\xBB\xBF#include \"inc\\common.FXH\"\r\n#include <Inc/Common.fxh>\r\n"
                    "float4 F() : COLOR { return float4(first, SECOND, 0, 1); }\r\n" PASS,
                    "", 0),
        0, 0, 51, 102, 0, 255);
    check_shell("fxbake bake A.FX --at 0 -o a.png --depfile a.d");
    check_contains(test_read("a.d", NULL), "Inc/Common.fxh");
    check_contains(test_read("a.d", NULL), "Inc/more.fxh");
}

static void test_a_file_saved_as_utf16(void **state)
{
    (void)state;
    test_write_text(
        "a.txt",
        "// \xE2\x82\xAC\r\nfloat4 F() : COLOR { return float4(0.2, 0.4, 0.6, 1); }\r\n" PASS);
    check_shell("iconv -f UTF-8 -t UTF-16 a.txt > a.fx");
    check_pixel(test_render(test_shader_document("a.fx", ""), 0), 0, 0, 51, 102, 153, 255);
}

static void test_a_bare_pixel_shader(void **state)
{
    (void)state;
    check_pixel(
        test_shader("a.hlsl",
                    "float4 main(float2 uv : TEXCOORD) : SV_Target { return float4(uv, 0, 1); }",
                    "", 0),
        0, 0, 255 / 16.0, 255 / 8.0, 0, 255);
}

static void test_errors_name_the_file_and_line(void **state)
{
    (void)state;
    test_write_text("bad.fxh", "\n\nfloat helper() { return missing; }\n");
    test_write_text("self.fxh", "#include \"self.fxh\"\n");
    static const char *const cases[][3] = {
        {"#include \"bad.fxh\"\nfloat4 F() : COLOR { return helper(); }" PASS,
         "bad.fxh:3:", "missing"},
        {"#define A \\\n 1\n/*\n*/ sampler s = sampler_state {\n};\nfloat4 F() : COLOR {\n return "
         "oops; }" PASS,
         "a.fx:7:", "oops"},
        {"\n#include \"absent.fxh\"", "a.fx:2:", "absent.fxh"},
        {"#include \"self.fxh\"", "self.fxh:1:", "limit"},
        {"\n\n" PASS, "a.fx:3:", "no function \"F\""},
        {"\nfloat4 F() : COLOR {\n", "a.fx:2:", "never closed"},
        {"float a\nfloat b;", "a.fx:1:", "expected ;"},
        {"\n#if 1\n", "a.fx:2:", "#endif"},
        {"\n#error Set QUALITY", "a.fx:2:", "Set QUALITY"},
        {"#define A(x) x\nA(1, 2)", "a.fx:2:", "takes 1"},
        {"#define A x x x x x x x x\n#define B A A A A A A A A\n#define C B B B B B B B B\n"
         "#define D(v) v v v v v v v v\nD(D(D(D(D(D(C))))))",
         "a.fx:5:", "limit"},
        {"float4 F(\nuniform bool b) : COLOR { return b; }" PASS, "a.fx:2:", "needs a semantic"},
        {"technique T { pass {\n SrcBlend = Sideways; } }", "a.fx:2:", "Sideways"},
        {"technique T { pass {\n PixelShader = asm { ps_1_1 }; } }", "a.fx:2:", "assembly"},
        {"#define HASH #\nHASH include \"bad.fxh\"\n" PASS, "a.fx:2:", "a # can only"},
        {"float Level;", "a.fx", "no technique"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const char *message = test_shader_error("a.fx", cases[i][0], "");
        check_contains(message, cases[i][1]);
        check_contains(message, cases[i][2]);
    }
}

static void test_absent_translators_are_named(void **state)
{
    (void)state;
    test_write_text("a.fx", "float4 F() : COLOR { return 1; }" PASS);
    check_shell("mkdir bin && ln -s \"$(command -v fxbake)\" bin/");
    struct test_run run = test_shell("PATH=bin fxbake show a.fx");
    check(run.status == 1);
    check_contains(run.err, "cannot run glslangValidator");
    check_contains(run.err, "apt install glslang-tools");
    run = test_shell("ln -s \"$(command -v glslangValidator)\" bin/ && PATH=bin fxbake show a.fx");
    check(run.status == 1);
    check_contains(run.err, "cannot run spirv-cross");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_remainders_have_the_dividends_sign),
        TEST(test_powers_of_negatives),
        TEST(test_precision_is_full_and_variables_start_at_zero),
        TEST(test_old_syntax),
        TEST(test_a_loops_variable_outlives_it),
        TEST(test_intrinsics_take_what_direct3d_gave_them),
        TEST(test_arrays_of_arrays),
        TEST(test_a_struct_is_returned_as_another),
        TEST(test_macros),
        TEST(test_macro_that_names_itself_and_call_that_spans_an_if),
        TEST(test_includes_as_windows_finds_them),
        TEST(test_a_file_saved_as_utf16),
        TEST(test_a_bare_pixel_shader),
        TEST(test_errors_name_the_file_and_line),
        TEST(test_absent_translators_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

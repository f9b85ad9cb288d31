/* Uniforms as parameters: structs, long arrays, arrays of samplers, and defaults. */
#include "support/shader.h"

#define LIGHT "struct Light { vec3 color; float power; };\n"
#define SHOW(rgb) "void main() { gl_FragColor = vec4(" rgb ", 1); }"

/* The shader draws 0.2, 0.4 and 0.6. */
static void check_steps(const char *text, const char *params)
{
    check_pixel(test_shader("a.frag", text, params, 0), 0, 0, 51, 102, 153, 255);
}

static void test_a_struct_in_every_dialect(void **state)
{
    (void)state;
    static const char *const shaders[] = {
        LIGHT "uniform Light sun;" SHOW("sun.color * sun.power"),
        "/*{}*/" LIGHT "uniform Light sun;" SHOW("sun.color * sun.power"),
        LIGHT
        "uniform Light sun; void mainImage(out vec4 o, vec2 p) { o.rgb = sun.color * sun.power; }",
        /* Only desktop GLSL allows the 1, so this one is translated. */
        LIGHT "uniform Light sun; float one = 1;" SHOW("sun.color * sun.power * one"),
        "uniform struct Light { vec3 color; float power; } moon, sun;" SHOW(
            "sun.color * sun.power"),
        "uniform struct { vec3 color; float power; } sun;" SHOW("sun.color * sun.power"),
    };
    for (size_t i = 0; i < FXB_COUNT(shaders); i++)
        check_steps(shaders[i], "'sun_color': [0.1, 0.2, 0.3], 'sun_power': 2");
    check_steps(LIGHT "uniform Light sun; vec4 transition(vec2 p) { return vec4(sun.color, 1); }",
                "'sun_color': '#336699', 'progress': 0.5");
}

static void test_structs_within_structs_and_arrays(void **state)
{
    (void)state;
    check_steps(
        "#define N 2\n" LIGHT
        "struct Rig { Light lamps[N + 1], key; mat2 turn; bool active; int counts[2]; };\n"
        "uniform Rig rigs[N];" SHOW("rigs[1].lamps[2].power, rigs[0].turn[1][0], "
                                    "rigs[1].active ? 0.2 * float(rigs[0].counts[1]) : 0.0"),
        "'rigs_1_lamps_2_power': 0.2, 'rigs_0_turn': [0, 0, 0.4, 0], "
        "'rigs_1_active': true, 'rigs_0_counts': [0, 3], 'rigs_0_key_color': 'red'");
}

static void test_members_have_defaults(void **state)
{
    (void)state;
    check_steps(
        LIGHT
        "uniform Light a[2] = Light[2](Light(vec3(1), 1.0), Light(vec3(0.1, 0.2, 0.3), 2.0));" SHOW(
            "a[1].color * a[1].power"),
        "");
    check_steps("struct S {\n vec2 v; // = vec2(0.2, 0.4)\n#ifdef NEVER\n float gone;\n#endif\n"
                " float k; // = 1.0\n};\nuniform S s;" SHOW("s.v, s.k"),
                "'s_k': 0.6");
}

static void test_a_member_gives_way_to_a_uniform_of_its_name(void **state)
{
    (void)state;
    check_steps(LIGHT
                "uniform Light sun; uniform float sun_power;" SHOW("sun.power, sun_power, 0.6"),
                "'sun_power_': 0.2, 'sun_power': 0.4");
}

static void test_arrays_of_any_length(void **state)
{
    (void)state;
    check_steps(
        "#define real float\nconst int N = 10 * 10; uniform vec2 a[N]; uniform real b[N / 50];"
        "uniform int i;" SHOW("a[0].x, a[i].y, b[1]"),
        "'a_0': [0.2, 0], 'a_99': [0, 0.4], 'b': [0, 0.6], 'i': 99");
}

static void test_samplers_in_structs_and_arrays(void **state)
{
    (void)state;
    for (int i = 1; i <= 3; i++)
        test_write_column(test_format("%d.png", i), (const uint8_t[]){(uint8_t)(51 * i)}, 1);
    check_steps(
        "#define R(s) texture(s, vec2(0)).r\nstruct Skin { sampler2D map; };\n"
        "uniform Skin skin; uniform sampler2D maps[2];" SHOW("R(skin.map), R(maps[0]), R(maps[1])"),
        "'skin_map': '1.png', 'maps': '2.png', 'maps_1': '3.png'");
}

static void test_a_uniform_that_cannot_be_set_is_refused(void **state)
{
    (void)state;
    const char *declaration = "#define TWICE(n) (2 * n)\nuniform float a[TWICE(2)];\n";
    check_contains(
        test_shader_error("a.frag", test_format("%s" SHOW("a[0], 0, 0"), declaration), ""),
        "a.frag:2: error: a cannot be set");
    check_steps(
        test_format("#ifdef NEVER\n%s#else\nconst float a = 0.2;\n#endif\n" SHOW("a, 0.4, 0.6"),
                    declaration),
        "");
}

static void test_every_way_to_declare_a_struct_in_hlsl(void **state)
{
    (void)state;
    const char *text =
        "struct In { float a[2]; }; struct Out { In inner[2]; float k; };\n"
        "typedef Out Pair[2]; Pair pair; ConstantBuffer<Out> held : register(b0);\n"
        "cbuffer Frame { Out listed; };\n"
        "float4 F() : COLOR { return float4(pair[1].inner[1].a[1], held.k, listed.k, 1); }";
    check_pixel(test_shader("a.fx", text,
                            "'pair_1_inner_1_a': [0, 0.2], 'held_k': 0.4, 'listed_k': 0.6", 0),
                0, 0, 51, 102, 153, 255);
}

static void test_a_default_may_be_a_constant_expression(void **state)
{
    (void)state;
    check_steps("const vec2 STEP = vec2(0.1, 0.2);\n"
                "uniform vec2 pair = 2.0 * STEP;\n"
                "uniform float third = max(sqrt(0.36), sin(radians(30.0)));\n" SHOW("pair, third"),
                "");
    /* GLSL cuts off a division of whole numbers, and one number makes a matrix's diagonal. */
    check_steps("uniform int one = 3 / 2;\nuniform bool on = !false;\nuniform mat2 m = 0.4 * "
                "mat2(1.0);\n" SHOW("0.2 * float(one), m[1][1] + m[0][1], on ? 0.6 : 0.0"),
                "");
    const char *hlsl = "float a = pow(0.2, 1), b = min(0.4, 1), c = max(0, 1);\n"
                       "float4 F() : COLOR { return float4(a, b, c, 1); }";
    check_pixel(test_shader("a.fx", hlsl, "'c': 0.6", 0), 0, 0, 51, 102, 153, 255);
    check_contains(
        test_shader_error("a.frag", "uniform float a = length(vec2(1));" SHOW("a, a, a"), ""),
        "the default of \"a\" is too long or too complex");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_a_struct_in_every_dialect),
        TEST(test_structs_within_structs_and_arrays),
        TEST(test_members_have_defaults),
        TEST(test_a_member_gives_way_to_a_uniform_of_its_name),
        TEST(test_arrays_of_any_length),
        TEST(test_samplers_in_structs_and_arrays),
        TEST(test_a_uniform_that_cannot_be_set_is_refused),
        TEST(test_every_way_to_declare_a_struct_in_hlsl),
        TEST(test_a_default_may_be_a_constant_expression),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

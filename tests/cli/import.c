/* Importers on damaged text, and what they make of a shader before anything is compiled. */
#include "support/test.h"

#include "effect/effect.h"
#include "import/import.h"

static const struct {
    const char *path, *text;
} samples[] = {
    {"a.frag", "#version 100\n#define N 2\n#if 0\n{\n#else\nuniform vec3 tint /* = vec3(1.0 / 2.0) "
               "*/, b[N];\n#endif\n"
               "layout(location = 0) out vec4 o; varying vec2 uv; struct S { float a[2]; }; float "
               "g[] = float[](b[0].x);\n"
               "uniform sampler2D u_buffer0; // 2x2\nuniform mat2 m = mat2(1);\n"
               "float round(out float x) { S s; return pow(x, 3.0); }\nvoid main() { "
               "gl_FragData[0] = vec4(BUFFER_0); }"},
    {"b.glsl", "#iChannel0 \"b.glsl\"\n#iChannel1::WrapMode \"Clamp\"\n"
               "void mainImage(out vec4 o, vec2 p) { vec3 a = o.xyz, b; o = texture(iChannel1, "
               "f(a[0], b).xyz) + iMouse; }"},
    {"c.fs",
     "/*{'INPUTS': [{'NAME': 'a', 'TYPE': 'long', 'VALUES': [1], 'LABELS': ['x'], 'NAME': 'b'},"
     " {'NAME': 'c', 'TYPE': 'audio', 'MAX': 4}], 'IMPORTED': {'d': {'PATH': 'd.png'}}, "
     "'PERSISTENT_BUFFERS': ['t'],"
     " 'PASSES': [{'TARGET': 't', 'WIDTH': '$WIDTH / 2'}]}*/\nvoid main() {}"},
    {"d.json",
     "{'Shader': {'renderpass': [{'type': 'image', 'code': 'mainImage iChannel0 iChannel1', "
     "'inputs': ["
     "{'channel': 0, 'ctype': 'buffer', 'id': 257}, {'channel': 1, 'type': 'texture', 'src': "
     "'a.png', 'sampler': {'vflip': true}}]},"
     " {'type': 'buffer', 'name': 'Buf A', 'code': 'mainImage', 'outputs': [{'id': 257}]}]}}"},
};

static const struct fxb_effect *import(struct fxb_arena *arena, const char *path, const char *text,
                                       struct fxb_error *err)
{
    const struct fxb_effect *effect;
    test_write_text(path, text);
    return fxb_effect_load(&(struct fxb_load){.arena = arena}, path, &effect, err) ? effect : NULL;
}

/* Cuts a stretch out, or cuts the end off. */
static const char *damage(struct fxb_arena *arena, const char *text, uint64_t *seed)
{
    const int length = (int)strlen(text), from = test_random(seed, length + 1);
    const int to = test_random(seed, 8) ? from + test_random(seed, 12) : length;
    return fxb_format(arena, "%.*s%s", from, text, text + (to < length ? to : length));
}

static void test_damaged_text_imports_or_is_refused(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (size_t i = 0; i < FXB_COUNT(samples); i++) {
        const char *whole =
            strchr(samples[i].text, '\'') ? test_json(samples[i].text) : samples[i].text;
        struct fxb_error err;
        check_ok(import(test_arena(), samples[i].path, whole, &err), &err);
        for (int round = 0; round < 400; round++) {
            struct fxb_arena *arena = fxb_arena_create();
            const char *text = whole;
            for (int cuts = round % 3; cuts >= 0; cuts--)
                text = damage(arena, text, &seed);
            const struct fxb_effect *effect = import(arena, samples[i].path, text, &err);
            if (effect ? effect->pass_count == 0 : err.code != FXB_BAD_INPUT || !err.file[0])
                test_fail("%s from: %s", effect ? "no pass" : test_describe(&err), text);
            fxb_arena_free(arena);
        }
    }
}

/* That is how the renderer finds the layers that it need draw only once. */
static void test_only_a_used_clock_is_mentioned(void **state)
{
    (void)state;
    static const char *const shaders[][2] = {
        {"uniform float u_time; void main() { %s; }", "u_time"},
        {"void mainImage(out vec4 o, vec2 p) { %s; }", "iTime"},
        {"/*{}*/ void main() { %s; }", "TIME"},
    };
    for (size_t i = 0; i < FXB_COUNT(shaders); i++) {
        for (int is_used = 0; is_used < 2; is_used++) {
            struct fxb_error err;
            const char *text = test_format(shaders[i][0], is_used ? shaders[i][1] : "");
            const struct fxb_effect *effect = import(test_arena(), "a.glsl", text, &err);
            check_ok(effect, &err);
            check(effect->pass_count == 1 && effect->target_count == 0);
            check(!strstr(effect->passes[0].fragment, "fx_frame"));
            check((strstr(effect->passes[0].fragment, "fx_time") != NULL) == is_used);
        }
    }
}

static void test_missing_translator_is_named(void **state)
{
    (void)state;
    test_write_text("a.frag", "void main() {\n float x = 1; gl_FragColor = vec4(x); }");
    const struct test_run run = test_shell("PATH=. '" FXB_BUILD_DIR "/fxbake' validate a.frag");
    check(run.status == 2);
    check_contains(run.err, "a.frag:2:");
    check_contains(run.err, "apt install glslang-tools");
}

static void test_certain_wiring_bakes_with_nothing_said(void **state)
{
    (void)state;
    test_write_text("Common.glsl", "#define LAST(n) texture(iChannel1, p + n)\n");
    test_write_text("Buffer A.glsl", "void mainImage(out vec4 o, vec2 p) { o = vec4(0.2); }");
    test_write_text("Image.glsl", "void mainImage(out vec4 o, vec2 p) { o = LAST(0.0); }");
    check(!strstr(check_shell("fxbake bake Image.glsl --size 8 --at 0 -o a.png").err, "notice"));
    check_pixel(test_read_png("a.png"), 0, 0, 51, 51, 51, 255);
}

/* With all that Shadertoy allows, and names too long for the message to list every choice. */
static void test_the_flags_in_a_refusal_can_be_pasted(void **state)
{
    (void)state;
    static const char *const tabs[] = {"Image", "Buffer A", "Buffer B", "Buffer C", "Buffer D"};
    for (size_t i = 0; i < FXB_COUNT(tabs); i++)
        test_write_text(test_format("Smoke on the water - %s.glsl", tabs[i]),
                        "#define R(c) texture(c, p)\nvoid mainImage(out vec4 o, vec2 p)"
                        " { o = R(iChannel0) + R(iChannel1) + R(iChannel2) + R(iChannel3); }");
    const struct test_run run = test_shell("fxbake bake *Image.glsl -o a.png");
    assert_int_equal(run.status, 2);
    check_contains(run.err, "\n  ...\nIMAGE is");
    const char *flags = strstr(run.err, "  --set ");
    check(flags);
    check_shell("fxbake validate *Image.glsl %.*s", (int)strcspn(flags, "\n"), flags);
}

static const char *said(const char *arguments)
{
    return check_shell("fxbake bake %s --size 8 --frames 20 -o a.png", arguments).err;
}

static void test_a_shader_that_shows_nothing_names_its_zeros(void **state)
{
    (void)state;
    test_write_text(
        "a.fx", "float Unused, Strength, Scale = 1; float3 Color; struct S { float2 v; } s;\n"
                "float4 main() : COLOR { return Strength * Scale * float4(Color + s.v.x, 1); }");
    check_contains(said("a.fx"), "a.fx: notice: every frame is clear; these uniforms are left at "
                                 "zero: Strength, Color, s_v\n");
    check_contains(said("a.fx --set Strength=1"),
                   "is black; these uniforms are left at zero: Color, s_v\n");
    check(!strstr(said("a.fx --set Strength=1 --set Color=red"), "notice"));

    test_write_text("a.frag", "uniform int last, u_frame; uniform float unused;\n"
                              "void main() { gl_FragColor = vec4(last > 0 && u_frame == last && "
                              "gl_FragCoord.x > 7.0 && gl_FragCoord.y < 1.0); }");
    check_contains(said("a.frag"), "left at zero: last\n");
    check_contains(said("a.frag --set last=99"), "notice: every frame is clear\n");
    check(!strstr(said("a.frag --set last=19"), "notice"));
    check_contains(said("shape --set color=transparent"), "notice: every frame is clear\n");
    check(!strstr(said("shape --set color=transparent --at 0"), "notice"));
    check(!strstr(said("shape --set color=black --set radius=0"), "notice"));
    check(!strstr(said("shape --set shape.visible=false --channels @shape"), "notice"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_damaged_text_imports_or_is_refused),
        TEST(test_only_a_used_clock_is_mentioned),
        TEST(test_missing_translator_is_named),
        TEST(test_a_shader_that_shows_nothing_names_its_zeros),
        TEST(test_certain_wiring_bakes_with_nothing_said),
        TEST(test_the_flags_in_a_refusal_can_be_pasted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The effect's passes: each draws the sprite's quad over what its technique has drawn so far. */
#include "import/hlsl/hlsl.h"

#include <string.h>

/* Blending is done in the shader, which reads a copy of the canvas. */
#define CANVAS "fx_canvas"
#define BEFORE "fx_before"

/* What a shader reads where no vertex shader has written. fx_place is in pixels, and fx_share runs
 * from 0 to 1 over the quad. */
static const struct {
    const char *semantic, *glsl[FXB_HLSL_STAGE_COUNT];
} supplies[] = {
    {"POSITION0", {"vec4(fx_place, 0.0, 1.0)", "vec4(fx_place, 0.0, 1.0)"}},
    {"TEXCOORD0", {"vec4(fx_share, 0.0, 1.0)", "vec4(fx_share, 0.0, 1.0)"}},
    {"VPOS0", {NULL, "vec4(fx_place - 0.5 * fx_size / fx_resolution, 0.0, 1.0)"}},
    {"VFACE0", {NULL, "vec4(1.0)"}},
    {"ISFRONTFACE0", {NULL, "vec4(1.0)"}},
    {"NORMAL0", {"vec4(0.0, 0.0, 1.0, 0.0)", NULL}},
    {"TANGENT0", {"vec4(1.0, 0.0, 0.0, 1.0)", NULL}},
    {"BINORMAL0", {"vec4(0.0, 1.0, 0.0, 0.0)", NULL}},
    {"VERTEXID0", {"vec4(gl_VertexID)", NULL}},
};

static const char *supply(const struct fxb_hlsl *hlsl, enum fxb_hlsl_stage stage, int slot)
{
    if (slot == FXB_HLSL_COLOR)
        return fxb_format(hlsl->arena, "p_%s", hlsl->tint);
    for (size_t i = 0; i < FXB_COUNT(supplies); i++)
        if (supplies[i].glsl[stage] && strcmp(supplies[i].semantic, hlsl->semantics[slot]) == 0)
            return supplies[i].glsl[stage];
    return "vec4(0.0, 0.0, 0.0, 1.0)";
}

static const struct fxb_hlsl_shader *
shader_of(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_pass *pass, enum fxb_hlsl_stage stage)
{
    return pass->shaders[stage] < 0 ? NULL : &hlsl->programs[stage].shaders[pass->shaders[stage]];
}

static uint64_t varyings_of(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_pass *pass)
{
    const struct fxb_hlsl_shader *vertex = shader_of(hlsl, pass, FXB_HLSL_VERTEX);
    return vertex ? vertex->writes & shader_of(hlsl, pass, FXB_HLSL_PIXEL)->reads &
                        ~(UINT64_C(1) << FXB_HLSL_POSITION)
                  : 0;
}

/* Everything up to fx_run(place, share), which fills the shader's inputs and calls it. */
static void write_stage(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_pass *pass,
                        enum fxb_hlsl_stage stage, struct fxb_buffer *glsl)
{
    const bool is_pixel = stage == FXB_HLSL_PIXEL;
    const uint64_t varyings = varyings_of(hlsl, pass);
    fxb_buffer_printf(glsl, "const int fx_which = %d, fx_one = 1;\nvec4 fx_in[%d];\n%s\n",
                      pass->shaders[stage], hlsl->slot_count, hlsl->programs[stage].glsl);
    for (int slot = 0; slot < hlsl->slot_count; slot++)
        if (varyings >> slot & 1)
            fxb_buffer_printf(glsl, "%s vec4 fx_varying%d;\n", is_pixel ? "in" : "out", slot);
    fxb_buffer_text(glsl, "void fx_run(vec2 fx_place, vec2 fx_share) {\n");
    for (int slot = 0; slot < hlsl->slot_count; slot++)
        if (shader_of(hlsl, pass, stage)->reads >> slot & 1)
            fxb_buffer_printf(glsl, "    fx_in[%d] = %s;\n", slot,
                              is_pixel && varyings >> slot & 1
                                  ? fxb_format(hlsl->arena, "fx_varying%d", slot)
                                  : supply(hlsl, stage, slot));
    fxb_buffer_text(glsl, "    fx_shade();\n");
    for (int slot = 0; !is_pixel && slot < hlsl->slot_count; slot++)
        if (varyings >> slot & 1)
            fxb_buffer_printf(glsl, "    fx_varying%d = fx_out%d;\n", slot, slot);
    fxb_buffer_text(glsl, "}\n");
}

static struct fxb_pass *add_pass(const struct fxb_hlsl *hlsl, const char *when, const char *target,
                                 const char *fragment)
{
    struct fxb_effect *effect = hlsl->adapter.effect;
    struct fxb_pass *pass = FXB_APPEND(hlsl->arena, effect->passes, effect->pass_count);
    *pass = (struct fxb_pass){
        .fragment = fragment, .entry = "fx_entry", .target = target, .blend = FXB_BLEND_REPLACE};
    if (when)
        pass->when = fxb_json_argument(hlsl->arena, effect->name, when);
    return pass;
}

static void add_copy(const struct fxb_hlsl *hlsl, const char *when, const char *target)
{
    add_pass(hlsl, when, target,
             "vec4 fx_entry(vec2 fx_at) { return fx_read(t_" CANVAS ", fx_at); }\n");
}

static void add_drawing(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_pass *written,
                        const char *when, const char *target, const char *backdrop,
                        const char *blend)
{
    struct fxb_buffer glsl = {0};
    write_stage(hlsl, written, FXB_HLSL_PIXEL, &glsl);
    /* Rounding makes a pixel's centre exact, for shaders that compare it. */
    fxb_buffer_printf(
        &glsl,
        "vec4 fx_entry(vec2 fx_at) {\n"
        "    vec2 fx_texel = roundEven(fx_at * (fx_resolution * 64.0 / fx_size)) / 64.0;\n"
        "    fx_run(fx_texel * (fx_size / fx_resolution), fx_texel / fx_resolution);\n"
        "    vec4 fx_src = clamp(fx_out%d, 0.0, 1.0), fx_dst = %s;\n%s}\n",
        FXB_HLSL_COLOR, backdrop, blend);
    struct fxb_pass *pass = add_pass(hlsl, when, target, fxb_buffer_finish(&glsl, hlsl->arena));
    for (int stage = 0; stage < FXB_HLSL_STAGE_COUNT; stage++)
        for (int i = 0; i < hlsl->programs[stage].channel_count; i++)
            *FXB_APPEND(hlsl->arena, pass->channels, pass->channel_count) =
                hlsl->programs[stage].channels[i];
    if (!shader_of(hlsl, written, FXB_HLSL_VERTEX))
        return;
    write_stage(hlsl, written, FXB_HLSL_VERTEX, &glsl);
    fxb_buffer_text(&glsl, fxb_hlsl_builtin(hlsl->arena, "quad.glsl"));
    fxb_adapter_set_vertex(&hlsl->adapter, pass, fxb_buffer_finish(&glsl, hlsl->arena));
}

static void add_targets(const struct fxb_hlsl *hlsl)
{
    const char *const names[] = {CANVAS, BEFORE};
    for (size_t i = (size_t)hlsl->adapter.effect->target_count; i < FXB_COUNT(names); i++) {
        struct fxb_target *target = fxb_adapter_add_target(&hlsl->adapter, names[i]);
        target->precision = FXB_PRECISION_HALF;
        target->sampling.filter = FXB_FILTER_NEAREST;
    }
}

/* Draws `count` passes in order, under the condition `when`, which may be NULL. */
static bool add_run(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_pass *passes, int count,
                    const char *when, struct fxb_error *err)
{
    for (int i = 0; i < count; i++) {
        struct fxb_hlsl_blend blend;
        if (!fxb_adapter_has_room(&hlsl->adapter, passes[i].place, err) ||
            !fxb_hlsl_read_blend(hlsl, &passes[i].states, !i, &blend, err))
            return false;
        if (i)
            add_copy(hlsl, when, BEFORE);
        add_drawing(hlsl, &passes[i], when, count > 1 ? CANVAS : NULL,
                    i ? "fx_read(t_" BEFORE ", fx_at)" : "vec4(0.0)", blend.glsl);
        struct fxb_pass *drawn =
            &hlsl->adapter.effect->passes[hlsl->adapter.effect->pass_count - 1];
        drawn->mixes_with_screen = blend.mixes_with_screen;
        drawn->layer_blend = count == 1 ? blend.layer_blend : FXB_BLEND_NORMAL;
    }
    if (count > 1) {
        add_targets(hlsl);
        add_copy(hlsl, when, NULL);
    }
    return true;
}

static bool add_technique(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_pass *passes,
                          int count, struct fxb_error *err)
{
    if (!hlsl->technique_count)
        return add_run(hlsl, passes, count, NULL, err);
    const char *chosen = fxb_format(hlsl->arena, "technique == %d", passes->technique);
    struct fxb_buffer whole = {0};
    fxb_buffer_text(&whole, chosen);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        if (!passes[i].choice)
            continue;
        fxb_buffer_printf(&whole, " && pass != %d", passes[i].choice);
        ok = add_run(hlsl, &passes[i], 1,
                     fxb_format(hlsl->arena, "%s && pass == %d", chosen, passes[i].choice), err);
    }
    const char *when = fxb_buffer_finish(&whole, hlsl->arena);
    return ok && add_run(hlsl, passes, count, when, err);
}

bool fxb_hlsl_add_passes(struct fxb_hlsl *hlsl, struct fxb_error *err)
{
    for (int first = 0, end = 0; first < hlsl->pass_count; first = end) {
        while (end < hlsl->pass_count &&
               hlsl->passes[end].technique == hlsl->passes[first].technique)
            end++;
        if (!add_technique(hlsl, &hlsl->passes[first], end - first, err))
            return false;
    }
    return true;
}

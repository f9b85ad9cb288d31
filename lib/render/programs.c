#include "render/programs.h"

#include "base/builtin.h"
#include "base/integer.h"

/* What is compiled into a program besides its shader. All ints, so it has no padding to hash. */
struct variant {
    int linear, pixel_art, from, to, gain, edges, mask, tint, backdrop, under, bright, hdr, blend;
    int levels, tiles, may_discard;
};

/* The uniforms of prelude.glsl, finish.glsl and cells.glsl that may be compiled in. */
static const struct fxb_variable prelude_variables[] = {
    {"vec2", "fx_size", 2, 0},
    {"vec2", "fx_resolution", 2, 0},
    {"float", "fx_pixel", 1, 0},
    {"vec4", "fx_extent", 4, 0}, /* takes a position to a scratch picture's 0..1: scale, offset */
};
static const struct fxb_variable finish_variables[] = {
    {"mat3x2", "fx_to_local", 6, 0},
    {"mat3x2", "fx_to_coord", 6, 0},
    {"vec2", "fx_rect", 2, 0},
    {"vec2", "fx_footprint", 2, 0},
};
static const struct fxb_variable cell_variables[] = {
    {"ivec3", "fx_cells", 3, 0},
    {"vec4", "fx_from_cell", 4, 0},
};

/* Unless a pass may discard, llvmpipe compiles a second copy of it for where it replaces its
 * target. */
static const char never_discard[] = "if (gl_FragCoord.x < 0.0) discard;";

static const char *builtin_glsl(struct fxb_arena *arena, const char *name)
{
    return fxb_builtin_find(fxb_format(arena, FXB_BUILTIN "lib/render/glsl/%s.glsl", name))->begin;
}

static const char *version_for(const struct fxb_pass *pass)
{
    return fxb_pass_needs_compute(pass)
               ? "#version 310 es\n#extension GL_EXT_gpu_shader5 : require\n"
                 "#extension GL_OES_shader_image_atomic : enable\n#define FX_PRECISE precise\n"
               : "#version 300 es\n#define FX_PRECISE\n";
}

/* All that comes before a pass's own text. */
static void add_preamble(const struct fxb_shader *shader, struct fxb_look look,
                         const struct fxb_inputs *fixed, bool is_vertex, struct fxb_arena *arena,
                         struct fxb_buffer *glsl)
{
    fxb_buffer_text(glsl, version_for(shader->pass));
    fxb_buffer_printf(glsl, "const bool FX_LINEAR = %s, FX_PIXEL_ART = %s, FX_HDR = %s;\n",
                      look.is_linear ? "true" : "false", look.is_pixel_art ? "true" : "false",
                      look.is_unclamped ? "true" : "false");
    fxb_buffer_printf(glsl, "const bvec2 FX_TILE = bvec2(%u, %u);\n", look.tiles & 1,
                      look.tiles >> 1);
    fxb_buffer_text(glsl, builtin_glsl(arena, "precision"));
    fxb_variables_print(prelude_variables, FXB_COUNT(prelude_variables), fixed, glsl);
    fxb_buffer_text(glsl, builtin_glsl(arena, "prelude"));
    fxb_buffer_printf(glsl, "#define FX_IS_VERTEX %d\n", is_vertex);
    if (shader->layer)
        fxb_interface_print(shader->layer, fixed, glsl);
    if (shader->own)
        fxb_interface_print(shader->own, fixed, glsl);
    if (shader->material)
        fxb_buffer_printf(glsl, "%s%s", shader->material, builtin_glsl(arena, "mesh"));
}

static const char *stage_source(const struct fxb_shader *shader, struct variant variant,
                                const struct fxb_inputs *fixed, bool is_vertex,
                                struct fxb_arena *arena)
{
    const struct fxb_pass *pass = shader->pass;
    if (is_vertex && !pass->vertex)
        return fxb_format(arena, "%s%s", version_for(pass), builtin_glsl(arena, "rect"));

    struct fxb_buffer glsl = {0};
    add_preamble(shader,
                 (struct fxb_look){.is_linear = variant.linear,
                                   .is_pixel_art = variant.pixel_art,
                                   .is_unclamped = variant.hdr,
                                   .tiles = (unsigned)variant.tiles},
                 fixed, is_vertex, arena, &glsl);
    if (is_vertex) {
        fxb_buffer_printf(&glsl, "%s\n%s", builtin_glsl(arena, "vertex"), pass->vertex);
        return fxb_buffer_finish(&glsl, arena);
    }
    fxb_buffer_printf(
        &glsl,
        "%s\n#line 1\n#define FX_ENTRY %s\n#define FX_WORKING %d\n"
        "#define FX_STRAIGHT %d\n#define FX_PREMULTIPLIED %d\n#define FX_LINEAR_LIGHT %d\n"
        "#define FX_LINEAR_AS_SRGB %d\n#define FX_FROM %d\n"
        "#define FX_TO %d\n#define FX_GAIN %d\n#define FX_EDGES %d\n"
        "#define FX_MASK %d\n#define FX_TINT %d\n#define FX_BACKDROP %d\n#define FX_UNDER %d\n"
        "#define FX_RAW %d\n#define FX_BRIGHT %d\n#define FX_BLEND %d\n#define FX_LEVELS "
        "%d.0\n#define FX_FIRST %s\n",
        pass->fragment, pass->entry, FXB_ENCODING_WORKING, FXB_ENCODING_STRAIGHT,
        FXB_ENCODING_PREMULTIPLIED, FXB_ENCODING_LINEAR, FXB_ENCODING_LINEAR_AS_SRGB, variant.from,
        variant.to, variant.gain, variant.edges, variant.mask, variant.tint, variant.backdrop,
        variant.under, FXB_ENCODING_RAW, variant.bright, variant.blend, variant.levels,
        variant.may_discard ? never_discard : "");
    if (variant.blend)
        fxb_buffer_text(&glsl, builtin_glsl(arena, "blend"));
    fxb_variables_print(finish_variables, FXB_COUNT(finish_variables), fixed, &glsl);
    fxb_buffer_text(&glsl, builtin_glsl(arena, "finish"));
    return fxb_buffer_finish(&glsl, arena);
}

bool fxb_draw_program(struct fxb_device *device, const struct fxb_draw_source *source,
                      const struct fxb_draw_state *state, const struct fxb_inputs *fixed,
                      const struct fxb_program **out, struct fxb_error *err)
{
    const bool is_final = state->to.encoding != FXB_ENCODING_WORKING;
    const struct variant variant = {
        .linear = state->look.is_linear,
        .pixel_art = state->look.is_pixel_art,
        .from = (int)source->encoding,
        .to = (int)state->to.encoding,
        /* Fewer programs matter more than one multiply, except in a pass that is the whole frame.
         */
        .gain = !is_final || state->opacity != 1 || state->blend == FXB_BLEND_ADD,
        .edges = !source->draws_edges &&
                 (state->keeps_to_rect || !fxb_rect_is_aligned(state->box, state->to_pixels)),
        .mask = state->mask ? (int)state->mask_mode : 0,
        .tint = state->background && state->blend < FXB_BLEND_OVERLAY,
        .blend = MAX((int)state->blend - FXB_BLEND_OVERLAY + 1, 0),
        .backdrop = state->backdrop != NULL,
        .under = state->under != NULL,
        .bright = state->keeps_bright,
        .hdr = state->look.is_unclamped,
        .tiles = (int)state->look.tiles,
        .may_discard = !fixed && fxb_device_describe(device)->is_software,
        .levels = is_final && state->to.framebuffer.precision == FXB_PRECISION_FLOAT ? UINT16_MAX
                                                                                     : UINT8_MAX,
    };
    const struct fxb_shader *shader = &source->shader;
    const uint64_t key = fxb_hash(&variant, sizeof variant, fxb_inputs_hash(fixed, shader->hash));
    struct fxb_arena *arena = source->inputs.arena;
    *out = fxb_program_find(device, key);
    return *out || fxb_program_build(device, key, shader->effect,
                                     stage_source(shader, variant, fixed, true, arena),
                                     stage_source(shader, variant, fixed, false, arena), out, err);
}

static const char *compute_source(const struct fxb_shader *shader, struct fxb_look look,
                                  const struct fxb_inputs *fixed, struct fxb_arena *arena)
{
    const struct fxb_pass *pass = shader->pass;
    struct fxb_buffer glsl = {0};
    add_preamble(shader, look, fixed, false, arena, &glsl);
    fxb_buffer_printf(&glsl,
                      "layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;\n",
                      pass->group[0], pass->group[1], pass->group[2]);
    fxb_variables_print(cell_variables, FXB_COUNT(cell_variables), fixed, &glsl);
    fxb_buffer_text(&glsl, builtin_glsl(arena, "cells"));
    fxb_buffer_printf(&glsl, "%s\n#line 1\n#define FX_ENTRY %s\n%s", pass->fragment, pass->entry,
                      builtin_glsl(arena, "compute"));
    return fxb_buffer_finish(&glsl, arena);
}

bool fxb_dispatch_program(struct fxb_device *device, const struct fxb_draw_source *source,
                          struct fxb_look look, const struct fxb_inputs *fixed,
                          const struct fxb_program **out, struct fxb_error *err)
{
    const struct fxb_shader *shader = &source->shader;
    const unsigned form[] = {look.is_linear, look.is_pixel_art, look.is_unclamped, look.tiles};
    const uint64_t key = fxb_hash(form, sizeof form, fxb_inputs_hash(fixed, shader->hash));
    *out = fxb_program_find(device, key);
    return *out ||
           fxb_program_build(device, key, shader->effect, NULL,
                             compute_source(shader, look, fixed, source->inputs.arena), out, err);
}

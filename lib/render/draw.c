#include "render/draw.h"

#include "base/builtin.h"
#include "base/integer.h"
#include "gpu/triangles.h"

#include <math.h>
#include <string.h>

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

static const double clear[4];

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

static bool find_program(struct fxb_device *device, const struct fxb_draw_source *source,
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

bool fxb_draw_check(struct fxb_device *device, const struct fxb_draw_source *source,
                    const struct fxb_draw_state *state, struct fxb_error *err)
{
    const struct fxb_program *program;
    return find_program(device, source, state, NULL, &program, err);
}

/* In the source's positions, along each of their axes. */
static void measure_pixel(struct fxb_affine to_pixels, double footprint[2])
{
    const struct fxb_affine to_local = fxb_affine_invert(to_pixels);
    footprint[0] = hypot(to_local.a, to_local.c);
    footprint[1] = hypot(to_local.b, to_local.d);
}

/* With room for edges that fade. */
static struct fxb_rect drawn_box(const struct fxb_draw_state *state)
{
    const struct fxb_rect box = state->box;
    double by[2] = {0};
    if (!fxb_rect_is_aligned(box, state->to_pixels))
        measure_pixel(state->to_pixels, by);
    return (struct fxb_rect){box.x - by[0], box.y - by[1], box.width + 2 * by[0],
                             box.height + 2 * by[1]};
}

struct fxb_rect fxb_draw_pixels(const struct fxb_draw_state *state)
{
    return fxb_rect_crop(fxb_rect_pixels(drawn_box(state), state->to_pixels),
                         state->to.framebuffer.width, state->to.framebuffer.height);
}

/* Sets the scissor and the corners. */
static void place_rect(const struct fxb_draw_state *state, struct fxb_affine to_clip,
                       struct fxb_inputs *inputs, struct fxb_draw_call *call)
{
    const bool is_aligned = fxb_rect_is_aligned(state->box, state->to_pixels);
    const struct fxb_rect pixels = fxb_draw_pixels(state);
    const int scissor[] = {(int)pixels.x, (int)pixels.y, (int)pixels.width, (int)pixels.height};
    memcpy(call->scissor, scissor, sizeof scissor);
    /* One triangle has no diagonal along which pixels are shaded twice. */
    double corners[8] = {-1, -1, 3, -1, -1, 3};
    if (!is_aligned)
        fxb_rect_corners(drawn_box(state), to_clip, corners);
    fxb_input_numbers(inputs, "fx_corners", corners, 8);
    if (call->geometry == FXB_GEOMETRY_RECT)
        call->count = is_aligned ? 3 : 4;
}

/* The background goes in last, under all layers. Where it will show, the W3C formulas gain a term,
 * which is drawn apart. Multiply always has one, for where the backdrop is clear. */
static bool draw_in_two_terms(struct fxb_device *device, const struct fxb_draw_state *state,
                              struct fxb_inputs *inputs, struct fxb_draw_call *call,
                              struct fxb_error *err)
{
    const double *under = state->background ? state->background : clear;
    double tint[8] = {1, 1, 1};
    fxb_input_numbers(inputs, "fx_tint", tint, 8);
    call->keeps_alpha = true;
    if (!fxb_device_draw(device, call, err))
        return false;
    for (int i = 0; i < 3; i++) {
        tint[i] = state->blend == FXB_BLEND_SCREEN ? -under[i] : under[i] + 1 - under[3];
        tint[4 + i] = state->blend == FXB_BLEND_SCREEN ? under[i] : 0;
    }
    fxb_input_numbers(inputs, "fx_tint", tint, 8);
    call->keeps_alpha = false;
    call->blend = FXB_BLEND_UNDER;
    return fxb_device_draw(device, call, err);
}

bool fxb_draw(struct fxb_device *device, const struct fxb_draw_source *source,
              const struct fxb_draw_state *state, struct fxb_error *err)
{
    const struct fxb_affine to_local = fxb_affine_invert(state->to_pixels);
    const struct fxb_affine to_clip =
        fxb_affine_join(fxb_affine_of(2.0 / state->to.framebuffer.width,
                                      2.0 / state->to.framebuffer.height, -1, -1),
                        state->to_pixels);
    double footprint[2];
    measure_pixel(state->to_pixels, footprint);
    const double gain = state->opacity;
    const struct fxb_sampling exact = {.filter = FXB_FILTER_NEAREST}, smooth = {0};

    struct fxb_inputs inputs = {.arena = source->inputs.arena, .outer = &source->inputs};
    fxb_input_affine(&inputs, "fx_to_local", to_local);
    fxb_input_affine(&inputs, "fx_to_coord", fxb_affine_join(source->to_coord, to_local));
    fxb_input_numbers(&inputs, "fx_footprint", footprint, 2);
    fxb_input_number(&inputs, "fx_pixel", sqrt(footprint[0] * footprint[1]));
    fxb_input_numbers(&inputs, "fx_rect", state->size, 2);
    fxb_inputs_fix(&inputs, 0, true);
    fxb_input_affine(&inputs, "fx_to_clip", to_clip);
    fxb_input_numbers(&inputs, "fx_gain",
                      (double[]){gain, gain, gain, state->blend == FXB_BLEND_ADD ? 0 : gain}, 4);
    fxb_input_texture(
        &inputs, "fx_mask", state->mask,
        fxb_sampling_tiled(state->look.is_pixel_art ? exact : smooth, state->look.tiles));
    fxb_input_texture(&inputs, "fx_backdrop", state->backdrop, exact);
    if (state->under)
        fxb_input_numbers(&inputs, "fx_under", state->under, 4);
    struct fxb_draw_call call = {.effect = source->shader.effect,
                                 .inputs = &inputs,
                                 .to = state->to.framebuffer,
                                 .blend = state->overwrites ? FXB_BLEND_REPLACE : state->blend,
                                 .geometry = source->shader.pass->geometry,
                                 .count = source->count,
                                 .triangles = source->triangles,
                                 .storage = source->storage,
                                 .storage_count =
                                     source->storage ? source->shader.pass->binding_count + 1 : 0};
    place_rect(state, to_clip, &inputs, &call);
    call.fills_scissor =
        call.geometry == FXB_GEOMETRY_RECT && call.count == 3 && !source->shader.pass->vertex;
    if (!find_program(device, source, state, source->is_specialised ? &inputs : NULL, &call.program,
                      err))
        return false;
    if (state->blend >= FXB_BLEND_OVERLAY)
        fxb_input_numbers(&inputs, "fx_background", state->background ? state->background : clear,
                          4);
    return state->blend == FXB_BLEND_MULTIPLY ||
                   (state->blend == FXB_BLEND_SCREEN && state->background)
               ? draw_in_two_terms(device, state, &inputs, &call, err)
               : fxb_device_draw(device, &call, err);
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

bool fxb_dispatch(struct fxb_device *device, const struct fxb_draw_source *source,
                  const int cells[3], struct fxb_look look, struct fxb_rect box,
                  struct fxb_error *err)
{
    const struct fxb_shader *shader = &source->shader;
    struct fxb_inputs inputs = {.arena = source->inputs.arena, .outer = &source->inputs};
    const double texel[] = {box.width / fmax(cells[0], 1), box.height / fmax(cells[1], 1), box.x,
                            box.y};
    fxb_input_numbers(&inputs, "fx_cells", (double[]){cells[0], cells[1], cells[2]}, 3);
    fxb_input_numbers(&inputs, "fx_from_cell", texel, 4);
    fxb_input_number(&inputs, "fx_pixel", sqrt(texel[0] * texel[1]));
    fxb_inputs_fix(&inputs, 0, true);

    const struct fxb_inputs *fixed = source->is_specialised ? &inputs : NULL;
    const unsigned form[] = {look.is_linear, look.is_pixel_art, look.is_unclamped, look.tiles};
    const uint64_t key = fxb_hash(form, sizeof form, fxb_inputs_hash(fixed, shader->hash));
    struct fxb_draw_call call = {.program = fxb_program_find(device, key),
                                 .inputs = &inputs,
                                 .storage = source->storage,
                                 .storage_count = shader->pass->binding_count + 1};
    if (!call.program &&
        !fxb_program_build(device, key, shader->effect, NULL,
                           compute_source(shader, look, fixed, inputs.arena), &call.program, err))
        return false;
    int groups[3];
    for (int axis = 0; axis < 3; axis++)
        groups[axis] = (cells[axis] + shader->pass->group[axis] - 1) / shader->pass->group[axis];
    if (groups[0] && groups[1] && groups[2])
        fxb_device_dispatch(device, &call, groups);
    return true;
}

#include "render/draw.h"

#include "base/integer.h"
#include "render/programs.h"

#include <math.h>
#include <string.h>

static const double clear[4];

bool fxb_draw_check(struct fxb_device *device, const struct fxb_draw_source *source,
                    const struct fxb_draw_state *state, struct fxb_error *err)
{
    const struct fxb_program *program;
    return fxb_draw_program(device, source, state, NULL, &program, err);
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
    if (!fxb_draw_program(device, source, state, source->is_specialised ? &inputs : NULL,
                          &call.program, err))
        return false;
    if (state->blend >= FXB_BLEND_OVERLAY)
        fxb_input_numbers(&inputs, "fx_background", state->background ? state->background : clear,
                          4);
    return state->blend == FXB_BLEND_MULTIPLY ||
                   (state->blend == FXB_BLEND_SCREEN && state->background)
               ? draw_in_two_terms(device, state, &inputs, &call, err)
               : fxb_device_draw(device, &call, err);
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

    struct fxb_draw_call call = {.inputs = &inputs,
                                 .storage = source->storage,
                                 .storage_count = shader->pass->binding_count + 1};
    if (!fxb_dispatch_program(device, source, look, source->is_specialised ? &inputs : NULL,
                              &call.program, err))
        return false;
    int groups[3];
    for (int axis = 0; axis < 3; axis++)
        groups[axis] = fxb_divide_up(cells[axis], shader->pass->group[axis]);
    if (groups[0] && groups[1] && groups[2])
        fxb_device_dispatch(device, &call, groups);
    return true;
}

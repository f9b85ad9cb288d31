/* Where layers lie, and how many pixels their scratch pictures get. */
#include "render/context.h"

#include <math.h>

struct fxb_frame_context fxb_layer_frame(const struct fxb_frame_context *frame,
                                         const struct fxb_layer *layer)
{
    struct fxb_frame_context own = *frame;
    if (frame->time != frame->nominal && !layer->clock.repeats)
        own.time = fmax(frame->time, layer->begin);
    return own;
}

/* What is held is not blurred. */
static double time_for(const struct fxb_frame_context *frame, const struct fxb_layer *layer)
{
    return layer->step > 1 ? frame->nominal : frame->time;
}

bool fxb_layer_enter(const struct fxb_frame_context *frame, const struct fxb_layer *layer,
                     struct fxb_frame_context *out, struct fxb_error *err)
{
    *out = *frame;
    if (!layer->time && layer->step == 1)
        return true;
    out->retimed = layer;
    out->around = frame;
    out->time = time_for(frame, layer);
    return fxb_layer_content_time(layer, &out->time, &out->nominal, err);
}

/* The frame in which the layer is placed: it may lie outside some of the retimed ones. */
static const struct fxb_frame_context *frame_around(const struct fxb_frame_context *frame,
                                                    const struct fxb_layer *layer)
{
    for (const struct fxb_frame_context *inner = frame; inner->retimed; inner = inner->around)
        for (const struct fxb_layer *outer = inner->retimed; outer; outer = outer->parent)
            frame = outer == layer ? inner->around : frame;
    return frame;
}

bool fxb_layer_place(const struct fxb_frame_context *frame, const struct fxb_layer *layer,
                     struct fxb_placement *out, struct fxb_error *err)
{
    frame = frame_around(frame, layer);
    const double time = fxb_layer_held_time(layer, time_for(frame, layer));
    double rect[4], offset[2], scale[2], pivot[2], degrees;
    if (!fxb_value_at(layer->rect, time, rect, err) ||
        !fxb_value_at(layer->offset, time, offset, err) ||
        !fxb_value_at(layer->scale, time, scale, err) ||
        !fxb_value_at(layer->rotation, time, &degrees, err) ||
        !fxb_value_at(layer->opacity, time, &out->opacity, err) ||
        (layer->pivot && !fxb_value_at(layer->pivot, time, pivot, err)))
        return false;
    const bool is_pixel_art = frame->look.is_pixel_art;
    for (int axis = 0; axis < 2; axis++) {
        out->size[axis] = fmax(is_pixel_art ? round(rect[2 + axis]) : rect[2 + axis], 0);
        pivot[axis] = layer->pivot ? pivot[axis] : out->size[axis] / 2;
        offset[axis] += rect[axis];
    }
    out->to_parent = fxb_affine_about(pivot, scale, degrees, offset);
    if (is_pixel_art) {
        out->to_parent.x = floor(out->to_parent.x + 0.5);
        out->to_parent.y = floor(out->to_parent.y + 0.5);
    }
    if (!fxb_layer_is_on(layer, frame->nominal))
        out->opacity = 0;
    return true;
}

bool fxb_layer_to_canvas(const struct fxb_frame_context *frame, const struct fxb_layer *layer,
                         struct fxb_affine *out, struct fxb_error *err)
{
    *out = fxb_affine_of(1, 1, 0, 0);
    for (struct fxb_placement placement; layer; layer = layer->parent) {
        if (!fxb_layer_place(frame, layer, &placement, err))
            return false;
        *out = fxb_affine_join(placement.to_parent, *out);
    }
    return true;
}

struct fxb_extent fxb_extent_of(const struct fxb_player *player, const double size[2],
                                struct fxb_affine to_pixels, bool may_snap)
{
    struct fxb_rect box = {0, 0, size[0], size[1]};
    double width = ceil(size[0] * hypot(to_pixels.a, to_pixels.b) - 1e-6);
    double height = ceil(size[1] * hypot(to_pixels.c, to_pixels.d) - 1e-6);
    if (may_snap && to_pixels.b == 0 && to_pixels.c == 0 && to_pixels.a > 0 && to_pixels.d > 0) {
        const struct fxb_rect pixels = fxb_rect_pixels(box, to_pixels);
        width = fmax(pixels.width, 1);
        height = fmax(pixels.height, 1);
        box = (struct fxb_rect){(pixels.x - to_pixels.x) / to_pixels.a,
                                (pixels.y - to_pixels.y) / to_pixels.d, width / to_pixels.a,
                                height / to_pixels.d};
    }
    /* A layer that is scaled far past the canvas loses resolution, and not the bake its memory. */
    const int samples = player->scene->settings.supersample;
    const double most = fmax(4.0 * player->size[0] * player->size[1] * samples * samples, 1 << 24);
    const double shrink = fmin(sqrt(most / fmax(width * height, 1)), 1);
    const double side = fxb_device_describe(player->device)->max_side;
    return (struct fxb_extent){box, (int)fmax(fmin(width * shrink, side), 1),
                               (int)fmax(fmin(height * shrink, side), 1)};
}

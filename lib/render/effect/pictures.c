/* Images as shaders read them: files, layers, and what lies beneath. */
#include "render/effect/bind.h"

#include <math.h>

struct fxb_sampling fxb_sampling_for(struct fxb_look look, struct fxb_sampling wanted)
{
    wanted.filter = look.is_pixel_art ? FXB_FILTER_NEAREST : wanted.filter;
    return wanted;
}

static struct fxb_affine flipping(bool flip, int height)
{
    return flip ? fxb_affine_of(1, -1, 0, height) : fxb_affine_of(1, 1, 0, 0);
}

bool fxb_texture_convert(const struct fxb_layer_context *context, struct fxb_texture **texture,
                         enum fxb_encoding from, enum fxb_encoding to, bool flip,
                         enum fxb_precision precision, struct fxb_error *err)
{
    if (from == to && !flip)
        return true;
    if (from == to)
        from = to = FXB_ENCODING_WORKING;
    struct fxb_device *device = (*texture)->device;
    const int width = (*texture)->width, height = (*texture)->height;
    struct fxb_texture *copy = fxb_texture_take(device, width, height, precision);
    struct fxb_draw_source source =
        fxb_source_copy(context->arena, *texture, flipping(flip, height), true);
    source.encoding = from;
    const struct fxb_draw_state state = fxb_state_filling(
        fxb_destination_of(copy, to), context->frame->look, (struct fxb_rect){0, 0, width, height});
    const bool ok = fxb_draw(device, &source, &state, err);
    fxb_texture_swap(texture, copy);
    return ok;
}

/* A link's node has all its pixels even when it is clear. `read` is its place among the reads. */
static bool link_texture(const struct fxb_layer_context *context, const struct fxb_link *link,
                         int read, bool is_mask, struct fxb_texture **out, struct fxb_error *err)
{
    if (link->image)
        return fxb_link_texture(context, link, is_mask, out, err);
    struct fxb_node *node = context->reads[read];
    if (!fxb_node_run(node, context->arena, out, err))
        return false;
    if (!*out)
        *out = fxb_texture_lend(context->arena, fxb_texture_clear(fxb_texture_take(
                                                    context->frame->player->device, node->width,
                                                    node->height, node->precision)));
    return true;
}

bool fxb_mask_texture(const struct fxb_layer_context *context, struct fxb_texture **out,
                      struct fxb_error *err)
{
    const struct fxb_layer *layer = context->layer;
    return link_texture(context, &layer->mask, FXB_READ_MASK, layer->mask_mode == FXB_MASK_AUTO,
                        out, err);
}

/* In the picture's own units. */
static bool link_size(const struct fxb_layer_context *context, const struct fxb_link *link,
                      double size[2], struct fxb_error *err)
{
    struct fxb_placement placement = {.size = {context->size[0], context->size[1]}};
    if (link->layer && !link->is_placed &&
        !fxb_layer_place(context->frame, link->layer, &placement, err))
        return false;
    size[0] = link->image ? link->image->width : fmax(placement.size[0], 1e-6);
    size[1] = link->image ? link->image->height : fmax(placement.size[1], 1e-6);
    return true;
}

bool fxb_picture_bind(const struct fxb_layer_context *context,
                      const struct fxb_picture_input *input, struct fxb_inputs *inputs,
                      struct fxb_error *err)
{
    const struct fxb_arg *arg = input->arg;
    const struct fxb_param *param = arg->param;
    struct fxb_texture *texture = NULL;
    double size[2] = {context->size[0], context->size[1]};
    bool ok = true;
    if (input->origin == FXB_PICTURE_CEL) {
        ok = fxb_cel_texture(context, input, &texture, size, err);
    } else if (input->origin == FXB_PICTURE_GRID) {
        ok = fxb_grid_bind(context, input, inputs, &texture, size, err);
    } else if (input->origin == FXB_PICTURE_LINK) {
        ok = link_size(context, input->link, size, err) &&
             link_texture(context, input->link, FXB_READ_LINKS + input->link->index, param->is_mask,
                          &texture, err);
    } else if (input->origin == FXB_PICTURE_BENEATH && context->beneath) {
        texture = fxb_texture_hold(context->beneath);
        ok = fxb_texture_convert(context, &texture, FXB_ENCODING_WORKING, param->encoding,
                                 param->flip, FXB_PRECISION_HALF, err);
        fxb_texture_lend(context->arena, texture);
    } else {
        texture =
            fxb_plain_texture(context->frame->player->device, input->origin == FXB_PICTURE_WHITE);
    }
    fxb_input_texture(inputs, arg->uniform, texture,
                      fxb_sampling_for(context->frame->look, param->sampling));
    fxb_input_numbers(inputs, fxb_arg_glsl_name(inputs->arena, arg, "size"), size, 2);
    return ok;
}

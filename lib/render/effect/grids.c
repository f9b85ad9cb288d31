/* All the frames of an animation, or of a layer, as one picture. */
#include "render/effect/bind.h"
#include "render/plan.h"

#include <math.h>

/* A layer's frames span the document that it uses, or else its own time. */
static double time_of_frame(const struct fxb_layer *layer, int frame, int count)
{
    const double duration =
        layer->used ? layer->used->clock.duration / layer->used_speed : layer->clock.duration;
    return layer->clock.first + duration * frame / count;
}

/* The arena holds *out, which is NULL if the frame is clear. */
static bool draw_frame(const struct fxb_layer_context *reader,
                       const struct fxb_picture_input *input, int number, struct fxb_texture **out,
                       struct fxb_error *err)
{
    if (!input->link) {
        struct fxb_picture_input one = *input;
        one.cel = number;
        return fxb_cel_texture(reader, &one, out, (double[2]){0}, err);
    }
    struct fxb_frame_context frame = *reader->frame;
    struct fxb_layer_context context = *reader;
    frame.time = frame.nominal = time_of_frame(input->link->layer, number, input->count);
    frame.retimed = NULL;
    frame.graph = fxb_graph_create(frame.player->device);
    context.frame = &frame;
    struct fxb_node *node = NULL;
    bool ok = fxb_plan_link(&context, input->link, &node, err);
    if (ok)
        fxb_graph_prepare(&node, 1, true);
    ok = ok && fxb_node_run(node, context.arena, out, err);
    fxb_graph_free(frame.graph);
    return ok;
}

/* Frames of other sizes are stretched to the cell. */
static bool fill_cell(const struct fxb_layer_context *reader, const struct fxb_picture_input *input,
                      int number, struct fxb_texture *grid, struct fxb_rect cell,
                      struct fxb_error *err)
{
    struct fxb_layer_context context = *reader;
    context.arena = fxb_arena_create();
    struct fxb_texture *frame = NULL;
    bool ok = draw_frame(&context, input, number, &frame, err);
    if (ok && frame) {
        const struct fxb_draw_source source = fxb_source_copy(
            context.arena, frame, fxb_affine_fit(cell, frame->width, frame->height), false);
        struct fxb_draw_state state =
            fxb_state_filling(fxb_destination_of(grid, FXB_ENCODING_WORKING), context.frame->look,
                              (struct fxb_rect){0, 0, grid->width, grid->height});
        state.box = cell;
        ok = fxb_draw(grid->device, &source, &state, err);
    }
    fxb_arena_free(context.arena);
    return ok;
}

static bool measure_cell(const struct fxb_layer_context *context,
                         const struct fxb_picture_input *input, int cell[2], struct fxb_error *err)
{
    const struct fxb_node *node =
        input->link ? context->reads[FXB_READ_LINKS + input->link->index] : NULL;
    struct fxb_texture *first = NULL;
    if (!node && !draw_frame(context, input, 0, &first, err))
        return false;
    cell[0] = node ? node->width : first->width;
    cell[1] = node ? node->height : first->height;
    return true;
}

bool fxb_grid_bind(const struct fxb_layer_context *context, const struct fxb_picture_input *input,
                   struct fxb_inputs *inputs, struct fxb_texture **out, double size[2],
                   struct fxb_error *err)
{
    const struct fxb_frame_context *frame = context->frame;
    struct fxb_device *device = frame->player->device;
    int cell[2];
    if (!measure_cell(context, input, cell, err))
        return false;
    const int most = fxb_device_describe(device)->max_side;
    const int columns = (int)ceil(sqrt(input->count)),
              rows = (input->count + columns - 1) / columns;
    size[0] = (double)columns * cell[0];
    size[1] = (double)rows * cell[1];
    if (size[0] > most || size[1] > most)
        return fxb_json_reject(err, input->arg->json,
                               "%d frames of %dx%d are past the device's limit of %d pixels a side",
                               input->count, cell[0], cell[1], most);
    fxb_input_numbers(inputs, fxb_arg_glsl_name(inputs->arena, input->arg, "grid"),
                      (double[]){columns, rows, input->count}, 3);
    const double form[] = {context->layer->slot, size[0], size[1]};
    const uint64_t key = fxb_hash(form, sizeof form,
                                  fxb_hash(&input->arg->data, sizeof input->arg->data,
                                           fxb_look_hash(frame->look, frame->player->serial)));
    *out = fxb_cache_find(device, key);
    if (*out)
        return true;
    *out = fxb_texture_lend(context->arena,
                            fxb_texture_clear(fxb_texture_take(device, (int)size[0], (int)size[1],
                                                               FXB_PRECISION_HALF)));
    for (int i = 0; i < input->count; i++) {
        const int column = i % columns, row = i / columns;
        if (!fill_cell(context, input, i, *out,
                       (struct fxb_rect){column * cell[0], row * cell[1], cell[0], cell[1]}, err))
            return false;
    }
    fxb_cache_offer_texture(key, *out);
    return true;
}

/* Stacks of layers, and the layers that they read. */
#include "base/limits.h"
#include "render/plan.h"

#include <math.h>
#include <string.h>

struct stack {
    struct fxb_view view;
    struct fxb_layer_node **nodes;
    int height;
    struct fxb_error *err;
};

static bool push(struct stack *stack, const struct fxb_frame_context *frame,
                 struct fxb_layer_request request)
{
    const struct fxb_tiling *tiling = &request.tiling;
    const struct fxb_affine place = request.placement.to_parent;
    if (!fxb_tiling_of(frame, request.layer, &request.placement,
                       fxb_view_seen(stack->view, stack->view.to_pixels), !request.is_unplaced,
                       &request.tiling, stack->err))
        return false;
    if (!(stack->height + tiling->count[0] * tiling->count[1] <= FXB_MAX_DRAWS))
        return fxb_reject_draws(request.layer, stack->err);
    for (int y = 0; y < tiling->count[1] && tiling->count[0] > 0; y++) {
        for (int x = 0; x < tiling->count[0]; x++) {
            request.placement.to_parent.x = place.x + (tiling->first[0] + x) * tiling->period[0];
            request.placement.to_parent.y = place.y + (tiling->first[1] + y) * tiling->period[1];
            struct fxb_layer_node *node = NULL;
            if (!fxb_layer_node_describe(frame, &request, stack->view,
                                         stack->height ? &stack->nodes[stack->height - 1]->node
                                                       : NULL,
                                         &node, stack->err))
                return false;
            if (node)
                *FXB_APPEND(frame->graph->arena, stack->nodes, stack->height) = node;
        }
    }
    return true;
}

/* All the keys come first, so that nothing is planned beneath a picture that is there already. */
static bool complete_stack(const struct fxb_frame_context *frame, const struct stack *stack,
                           struct fxb_node **out)
{
    int known = stack->height;
    *out = NULL;
    while (known && !(*out = fxb_graph_find(frame->graph, &stack->nodes[known - 1]->node)))
        known--;
    for (; known < stack->height; known++)
        if (!fxb_layer_node_complete(stack->nodes[known], *out, out, stack->err))
            return false;
    return true;
}

bool fxb_plan_alone(const struct fxb_frame_context *frame, const struct fxb_layer_request *request,
                    struct fxb_view view, struct fxb_node **out, struct fxb_error *err)
{
    struct stack stack = {view, .err = err};
    return push(&stack, frame, *request) && complete_stack(frame, &stack, out);
}

/* The view that a layer is drawn in when `context` reads it, at the reader's density. */
static bool frame_link(const struct fxb_layer_context *context, const struct fxb_link *link,
                       struct fxb_placement *placement, struct fxb_view *view,
                       struct fxb_error *err)
{
    const struct fxb_frame_context *frame = context->frame;
    if (!fxb_layer_place(frame, link->layer, placement, err))
        return false;
    struct fxb_affine reader = fxb_affine_of(1, 1, 0, 0), parent = reader;
    if (!link->is_placed)
        placement->to_parent = reader;
    else if (link->layer->parent != context->layer &&
             (!fxb_layer_to_canvas(frame, context->layer, &reader, err) ||
              !fxb_layer_to_canvas(frame, link->layer->parent, &parent, err)))
        return false;
    double size[2];
    for (int axis = 0; axis < 2; axis++)
        size[axis] = fmax(link->is_placed ? context->size[axis] : placement->size[axis], 1e-6);
    *view = fxb_view_of(
        fxb_extent_of(frame->player, size, fxb_view_of(context->extent).to_pixels, false));
    view->to_pixels =
        fxb_affine_join(view->to_pixels, fxb_affine_join(fxb_affine_invert(reader), parent));
    if (link->flip)
        view->to_pixels = fxb_affine_join(fxb_affine_of(1, -1, 0, view->height), view->to_pixels);
    return true;
}

/* What is read is always colour, whatever plane its reader draws. */
bool fxb_plan_link(const struct fxb_layer_context *context, const struct fxb_link *link,
                   struct fxb_node **out, struct fxb_error *err)
{
    if (!link->layer || link->is_state)
        return true;
    const bool is_encoded = link->encoding != FXB_ENCODING_WORKING;
    struct fxb_layer_request request = {link->layer, .changes = link->changes, .is_apart = true,
                                        .is_private = is_encoded, .is_unplaced = !link->is_placed};
    struct fxb_view view;
    if (!frame_link(context, link, &request.placement, &view, err))
        return false;
    struct fxb_frame_context frame = *context->frame;
    frame.plane = FXB_PLANE_COLOR;
    frame.turns = false;
    frame.look.tiles = 0;
    frame.moves |= (link->changes & FXB_CHANGES_PLACEMENT) != 0;
    frame.look.is_linear &= !link->is_map;
    if (!fxb_plan_alone(&frame, &request, view, out, err))
        return false;
    if (is_encoded || !*out)
        *out = fxb_plan_encoding(&frame, *out, view.width, view.height, link->encoding,
                                 !link->changes, true);
    return true;
}

static bool plan_beneath(const struct fxb_layer_context *context, struct fxb_node **out,
                         struct fxb_error *err)
{
    const struct fxb_layer *layer = context->layer;
    struct fxb_placement placement;
    if (!fxb_layer_place(context->frame, layer, &placement, err))
        return false;
    if (fxb_affine_is_flat(placement.to_parent))
        return true;
    struct fxb_view view = fxb_view_of(context->extent);
    view.to_pixels = fxb_affine_join(view.to_pixels, fxb_affine_invert(placement.to_parent));
    const struct fxb_frame_context *frame = context->frame;
    return fxb_plan_layers(frame->retimed == layer ? frame->around : frame, layer->beneath,
                           layer->beneath_count, view, out, err);
}

bool fxb_plan_reads(struct fxb_layer_context *context, struct fxb_error *err)
{
    const struct fxb_layer *layer = context->layer;
    fxb_reads_allocate(context);
    for (int i = 0; i < layer->dependencies.link_count; i++)
        if (!fxb_plan_link(context, layer->dependencies.links[i],
                           &context->reads[FXB_READ_LINKS + i], err))
            return false;
    return !layer->is_filter || !context->is_apart ||
           plan_beneath(context, &context->reads[FXB_READ_BENEATH], err);
}

static bool is_shown(const struct fxb_frame_context *frame, const struct fxb_layer *layer,
                     bool *out, struct fxb_error *err)
{
    double visible = 0;
    if (fxb_layer_is_on(layer, frame->nominal) &&
        !fxb_value_at(layer->visible, frame->nominal, &visible, err))
        return false;
    *out = visible >= 0.5;
    return true;
}

static bool push_stand_in(struct stack *stack, struct fxb_frame_context frame,
                          struct fxb_layer_request request, enum fxb_blend blend)
{
    frame.plane = FXB_PLANE_COLOR;
    frame.turns = false;
    request.stands_in = true;
    request.blend = blend;
    return push(stack, &frame, request);
}

/* A layer that lacks a map of data clears what it hides of it. The output fills that in, from the
 * picture's alpha. */
static bool push_layer(struct stack *stack, const struct fxb_frame_context *frame,
                       struct fxb_layer_request request)
{
    const struct fxb_layer *layer = request.layer;
    const bool has_plane = !layer->effect || fxb_plane_is_in(frame->plane, layer->maps) ||
                           (layer->is_filter && layer->effect->moves_maps);
    if (fxb_plane_is_light(frame->plane))
        return has_plane ? push(stack, frame, request)
                         : layer->is_filter || push_stand_in(stack, *frame, request, layer->blend);
    if (layer->is_filter ? !has_plane || layer->blend != FXB_BLEND_NORMAL
                         : layer->blend == FXB_BLEND_ADD)
        return true;
    const bool erases = layer->blend == FXB_BLEND_ERASE;
    /* A group hides what lies beneath it with all its layers, though only some may have the map. */
    if (stack->height && (erases || !has_plane || !layer->effect) &&
        !push_stand_in(stack, *frame, request, FXB_BLEND_ERASE))
        return false;
    request.blend = layer->effect || !stack->height ? FXB_BLEND_NORMAL : FXB_BLEND_SUM;
    return !has_plane || erases || push(stack, frame, request);
}

bool fxb_plan_layers(const struct fxb_frame_context *frame, struct fxb_layer *const *layers,
                     int count, struct fxb_view view, struct fxb_node **out, struct fxb_error *err)
{
    struct stack stack = {view, .err = err};
    for (int i = 0; i < count; i++) {
        const struct fxb_frame_context own = fxb_layer_frame(frame, layers[i]);
        struct fxb_layer_request request = {layers[i], .blend = layers[i]->blend,
                                            .changes = fxb_layer_changes_stack(layers[i])};
        bool shown;
        if (!is_shown(frame, layers[i], &shown, err) ||
            (shown && !(fxb_layer_place(&own, layers[i], &request.placement, err) &&
                        push_layer(&stack, &own, request))))
            return false;
    }
    return complete_stack(frame, &stack, out);
}

bool fxb_plan_solo(const struct fxb_frame_context *frame, const struct fxb_layer *layer,
                   struct fxb_view view, struct fxb_node **out, struct fxb_error *err)
{
    struct fxb_frame_context own = fxb_layer_frame(frame, layer);
    struct fxb_layer_request request = {layer, .changes = layer->changes, .is_apart = true};
    for (const struct fxb_layer *outer = layer->parent; outer; outer = outer->parent)
        request.changes |= outer->changes & FXB_CHANGES_PLACEMENT;
    own.moves |= (request.changes & FXB_CHANGES_PLACEMENT) != 0;
    struct fxb_affine to_canvas;
    if (!fxb_layer_to_canvas(&own, layer->parent, &to_canvas, err) ||
        !fxb_layer_place(&own, layer, &request.placement, err))
        return false;
    view.to_pixels = fxb_affine_join(view.to_pixels, to_canvas);
    return fxb_plan_alone(&own, &request, view, out, err);
}

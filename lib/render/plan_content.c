/* One layer's node: its key, and how its content gets onto the canvas. */
#include "base/limits.h"
#include "render/plan.h"

#include <math.h>

struct fxb_rect fxb_view_seen(struct fxb_view view, struct fxb_affine to_pixels)
{
    return fxb_rect_bounds((struct fxb_rect){0, 0, view.width, view.height},
                           fxb_affine_invert(to_pixels));
}

static bool are_alike(struct fxb_rect a, struct fxb_rect b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.width - b.width) + fabs(a.height - b.height) <
           1e-6;
}

bool fxb_layer_node_describe(const struct fxb_frame_context *frame,
                             const struct fxb_layer_request *request, struct fxb_view view,
                             const struct fxb_node *base, struct fxb_layer_node **out,
                             struct fxb_error *err)
{
    const struct fxb_layer *layer = request->layer;
    const double width = request->placement.size[0], height = request->placement.size[1];
    const struct fxb_affine m = fxb_affine_join(view.to_pixels, request->placement.to_parent);
    if (request->placement.opacity <= 0 || width < 1e-6 || height < 1e-6 || fxb_affine_is_flat(m))
        return true;
    const struct fxb_tiling *tiling = &request->tiling;
    const struct fxb_rect box =
        tiling->repeats ? fxb_rect_on_axes(tiling->box, fxb_view_seen(view, m), tiling->repeats)
                        : tiling->box;
    const struct fxb_rect whole = fxb_rect_pixels(box, m),
                          pixels = fxb_rect_crop(whole, view.width, view.height);

    if (pixels.width < 1 || pixels.height < 1)
        return true;

    struct fxb_layer_node *own = FXB_NEW(frame->graph->arena, struct fxb_layer_node, 1);
    own->tiling = *tiling;
    own->is_repeated = !are_alike(box, tiling->box);
    /* Where a filter crosses a tile's edge, its input goes on beyond the view. */
    const bool is_apart = request->is_apart || (layer->is_filter && layer->scene->settings.tile &&
                                                (own->is_repeated || !are_alike(whole, pixels)));
    own->around = *frame;
    own->around.look.tiles = tiling->spans;

    own->around.moves |= (layer->changes & FXB_CHANGES_PLACEMENT) != 0;
    own->around.turns |= !fxb_plane_is_light(frame->plane) && frame->plane != FXB_PLANE_DEPTH &&
                         !(layer->rotation->is_constant && layer->scale->is_constant);
    if (!fxb_layer_enter(&own->around, layer, &own->frame, err))
        return false;
    /* Its mask, what it filters and its turning go by the time around it, which its key then needs.
     */
    const bool sees_around =
        own->frame.retimed &&
        (own->frame.turns || request->changes & (FXB_CHANGES_MASK | FXB_CHANGES_INPUT));
    const unsigned changes = request->changes | (own->frame.turns ? FXB_CHANGES_CONTENT : 0);
    /* Adding 0 turns -0 into 0, which has another hash. */
    const double form[] = {layer->slot,
                           m.a + 0,
                           m.b + 0,
                           m.c + 0,
                           m.d + 0,
                           m.x + 0,
                           m.y + 0,
                           width,
                           height,
                           request->placement.opacity,
                           request->blend,
                           is_apart && layer->is_filter,
                           request->is_private + 2 * request->stands_in,
                           sees_around ? own->frame.around->time : 0};
    own->node = fxb_node_start(&own->frame, view.width, view.height, form, FXB_COUNT(form),
                               changes & ~(unsigned)(FXB_CHANGES_PLACEMENT | FXB_CHANGES_PRESENCE),
                               !changes && (!base || base->is_constant));
    if (base)
        own->node.key = fxb_hash(&base->key, sizeof base->key, own->node.key);
    own->node.draw = fxb_layer_node_draw;
    own->pixels = pixels;
    own->sees_background =
        request->blend == layer->blend && !request->stands_in && fxb_layer_sees_background(layer);
    own->state = (struct fxb_draw_state){
        .look = own->around.look,
        .to_pixels = m,
        .box = box,
        .size = {width, height},
        .blend = request->blend,
        .opacity = request->placement.opacity,
        .mask_mode = layer->mask_mode ? layer->mask_mode : FXB_MASK_ALPHA,
        .keeps_bright = request->stands_in && request->blend == FXB_BLEND_NORMAL};
    own->context = (struct fxb_layer_context){.frame = &own->frame,
                                              .layer = layer,
                                              .size = {width, height},
                                              .to_pixels = m,
                                              .canvas_size = {view.width, view.height},
                                              .is_constant = own->node.is_constant,
                                              .is_apart = is_apart};
    *out = own;
    return true;
}

void fxb_reads_allocate(struct fxb_layer_context *context)
{
    context->reads = FXB_NEW(context->frame->graph->arena, struct fxb_node *,
                             FXB_READ_LINKS + context->layer->dependencies.link_count);
}

bool fxb_reject_draws(const struct fxb_layer *layer, struct fxb_error *err)
{
    return fxb_json_reject(err, layer->json,
                           "one frame would draw more than the limit of %d layers",
                           FXB_MAX_DRAWS) ||
           fxb_hint(err, "a layer is drawn for each size and place at which it is read, and for "
                         "each tile that it covers");
}

static struct fxb_node *add(struct fxb_layer_node *own)
{
    own->node.inputs = own->context.reads;
    own->node.input_count = FXB_READ_LINKS + own->context.layer->dependencies.link_count;
    return fxb_graph_add(own->frame.graph, &own->node);
}

/* The picture of an effect that holds still while its layer moves, or that its tiles share. */
static bool plan_effect(const struct fxb_layer_node *placed, bool holds, struct fxb_node **out,
                        struct fxb_error *err)
{
    const struct fxb_extent extent = placed->context.extent;
    const double form[] = {placed->context.layer->slot,
                           extent.box.x,
                           extent.box.y,
                           extent.box.width,
                           extent.box.height,
                           holds ? 0 : placed->around.time};
    const struct fxb_node start = fxb_node_start(&placed->frame, extent.width, extent.height, form,
                                                 FXB_COUNT(form), !holds, holds);
    *out = fxb_graph_find(placed->frame.graph, &start);
    if (*out)
        return true;
    struct fxb_layer_node *own = FXB_NEW(placed->frame.graph->arena, struct fxb_layer_node, 1);
    *own = (struct fxb_layer_node){start, placed->frame, .context = placed->context};
    own->node.draw = fxb_effect_node_draw;
    own->context.frame = &own->frame;
    own->context.is_constant = holds;
    if (!fxb_plan_reads(&own->context, err))
        return false;
    *out = add(own);
    return true;
}

/* An effect gets a picture of its own, in the canvas's pixels, if that will serve again: in later
 * frames, or for the layers that read it. */
static bool is_drawn_alone(const struct fxb_layer_node *own, const struct fxb_node *base)
{
    const struct fxb_layer *layer = own->context.layer;
    const struct fxb_draw_state *state = &own->state;
    if (!layer->effect || layer->is_filter || own->node.is_constant || own->frame.turns ||
        layer->scene->settings.tile)
        return false;
    if (!(layer->changes & ~(unsigned)FXB_CHANGES_PRESENCE))
        return true;
    return layer->is_read && !own->context.is_apart && !(layer->changes & FXB_CHANGES_PLACEMENT) &&
           (base || state->opacity != 1 || state->blend != FXB_BLEND_NORMAL) &&
           fxb_rect_is_aligned(state->box, state->to_pixels);
}

static bool plan_pixels(struct fxb_layer_node *own, struct fxb_error *err)
{
    const struct fxb_layer *layer = own->context.layer;
    const struct fxb_layer_request request = {
        layer,
        {own->state.to_pixels, {own->state.size[0], own->state.size[1]}, 1},
        .changes = layer->changes & ~(unsigned)FXB_CHANGES_PRESENCE,
        .is_apart = true};
    const struct fxb_view view = {(int)own->pixels.width, (int)own->pixels.height,
                                  fxb_affine_of(1, 1, -own->pixels.x, -own->pixels.y)};
    own->method = FXB_COPIES_PIXELS;
    fxb_reads_allocate(&own->context);
    return fxb_plan_alone(&own->around, &request, view, &own->context.reads[FXB_READ_CONTENT], err);
}

static struct fxb_extent choose_extent(const struct fxb_layer_node *own)
{
    const struct fxb_layer *layer = own->context.layer;
    const struct fxb_frame_context *frame = &own->frame;
    /* The pixels of feedback cannot follow a transform that changes. */
    if (frame->moves && layer->has_state && !layer->effect->step_pass_count)
        return fxb_extent_of(frame->player, own->context.size,
                             fxb_affine_of(frame->density, frame->density, 0, 0), false);
    /* A group or a still picture that moves keeps one set of pixels, so that what is still in it is
     * drawn once. A document or a foreign shader expects its pixels to span its rect exactly. */
    const bool may_snap = (layer->is_filter || !(layer->changes & FXB_CHANGES_PLACEMENT) ||
                           (layer->effect && layer->changes & FXB_CHANGES_CONTENT)) &&
                          !layer->used && !(layer->effect && layer->effect->is_imported);
    /* A picture that repeats is exactly one tile. */
    const struct fxb_rect box = own->tiling.box;
    struct fxb_extent extent =
        fxb_extent_of(frame->player, (double[]){box.width, box.height},
                      fxb_affine_join(own->state.to_pixels, fxb_affine_of(1, 1, box.x, box.y)),
                      may_snap && !own->tiling.repeats);
    extent.box.x += box.x;
    extent.box.y += box.y;
    return extent;
}

static bool plan_content(struct fxb_layer_node *own, struct fxb_error *err)
{
    struct fxb_layer_context *context = &own->context;
    const struct fxb_layer *layer = context->layer;
    const struct fxb_frame_context *frame = &own->frame;
    bool runs = layer->effect != NULL;
    const bool holds =
        !(layer->changes & FXB_CHANGES_CONTENT) && !layer->is_filter && !frame->turns;
    const bool spills = own->tiling.spans && !own->tiling.repeats;
    if (runs && (spills || (holds && !own->node.is_constant)) &&
        !fxb_layer_goes_direct(frame, layer, &runs, err))
        return false;
    runs &= !own->is_repeated;

    context->is_apart |= layer->has_state;
    if (runs)
        return fxb_plan_reads(context, err);

    own->method = FXB_COPIES_EXTENT;
    fxb_reads_allocate(context);
    struct fxb_node **content = &context->reads[FXB_READ_CONTENT];
    if (layer->effect)
        return plan_effect(own, holds, content, err);
    if (!layer->used)
        return fxb_plan_layers(frame, layer->layers, layer->layer_count,
                               fxb_view_of(context->extent), content, err);
    /* Two colour spaces meet in sRGB. */
    if (fxb_look_in(frame, layer->used).is_linear != frame->look.is_linear)
        own->encoding = FXB_ENCODING_PREMULTIPLIED;
    return fxb_plan_used(frame, layer, context->extent.width, context->extent.height, own->encoding,
                         content, err);
}

bool fxb_layer_node_complete(struct fxb_layer_node *own, struct fxb_node *base,
                             struct fxb_node **out, struct fxb_error *err)
{
    const struct fxb_layer *layer = own->context.layer;
    const bool is_copy = is_drawn_alone(own, base);
    own->frame.graph->layer_count += !is_copy;
    if (own->frame.graph->layer_count > FXB_MAX_DRAWS)
        return fxb_reject_draws(layer, err);
    own->node.base = base;
    own->context.extent = choose_extent(own);
    if (own->sees_background) {
        own->state.background = own->background;
        if (!fxb_background_at(&own->around, own->background, err))
            return false;
    }
    struct fxb_layer_context masked = own->context;
    masked.frame = &own->around;
    if (is_copy
            ? !plan_pixels(own, err)
            : !plan_content(own, err) ||
                  !fxb_plan_link(&masked, &layer->mask, &own->context.reads[FXB_READ_MASK], err))
        return false;
    /* What it reads may have asked for the very same picture. */
    *out = fxb_graph_find(own->frame.graph, &own->node);
    *out = *out ? *out : add(own);
    return true;
}

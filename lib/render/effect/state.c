/* Stepping a layer's state to the time that is wanted. Nothing here depends on which frames were
 * drawn before, but for how long it takes. */
#include "params/class.h"
#include "render/effect/passes.h"
#include "render/plan.h"

#include <math.h>

/* A frame that has gone on from a snapshot by this many steps or fewer will not come back to it. */
enum { REACH = 8 };
/* How many steps a GPU may have queued. */
enum { STEPS_AHEAD = 8 };

static bool is_feedback(const struct fxb_layer *layer)
{
    return !layer->effect->step_pass_count;
}

/* Steps see the layer at one pixel to a unit, however it is drawn. Feedback is drawn as it steps,
 * so it has a state for each form in which it is drawn. */
static struct fxb_snapshots *snapshots_of(const struct fxb_layer_context *context)
{
    const struct fxb_frame_context *frame = context->frame;
    const struct fxb_extent extent = frame->moves ? (struct fxb_extent){0} : context->extent;
    const double form[] = {extent.box.x, extent.box.y,  extent.box.width, extent.box.height,
                           extent.width, extent.height, frame->density,   frame->plane};
    const uint64_t key = is_feedback(context->layer)
                             ? fxb_hash(form, sizeof form, fxb_look_hash(frame->look, 0))
                             : 1;
    struct fxb_slot *slot = &frame->player->slots[context->layer->slot];
    int at = 0;
    while (at < FXB_STATE_FORMS && slot->states[at].key != key)
        at++;
    if (at == FXB_STATE_FORMS) {
        at = slot->forms_seen++ % FXB_STATE_FORMS;
        fxb_snapshots_clear(&slot->states[at]);
        slot->states[at].key = key;
    }
    return &slot->states[at];
}

static double time_of_step(const struct fxb_layer *layer, int step)
{
    const struct fxb_timeline *timeline = &layer->timeline;
    const struct fxb_clock *clock = layer->effect_clock;
    if (is_feedback(layer)) {
        const struct fxb_settings *settings = &layer->scene->settings;
        return settings->start +
               (double)step * settings->authored_fps.den / settings->authored_fps.num;
    }
    const int since = step + layer->effect->stepping.partial - timeline->lead, lap = timeline->lap;
    return lap ? clock->first + (since % lap + lap) % lap * timeline->interval
               : clock->origin + since * timeline->interval;
}

/* Feedback rests while its layer is not there. */
static bool is_resting(const struct fxb_layer *layer, double time, bool *out, struct fxb_error *err)
{
    *out = false;
    /* From a layer with a time of its own outward, this time means nothing. */
    for (; layer && !layer->time && !*out; layer = layer->parent) {
        double visible = 1;
        *out = !fxb_layer_is_on(layer, time);
        if (!*out && !layer->is_read && !fxb_value_at(layer->visible, time, &visible, err))
            return false;
        *out |= visible < 0.5;
    }
    return true;
}

/* A step reads other layers' states and its own last lap, so stepping and seeking recurse. */
static bool seek(const struct fxb_layer_context *drawn, int wanted, struct fxb_texture **textures,
                 struct fxb_error *err);
static bool borrow_states(struct fxb_passes *passes, struct fxb_error *err);

static bool supply_step(const struct fxb_layer_context *drawn, int step, struct fxb_passes *passes,
                        struct fxb_error *err)
{
    const struct fxb_timeline *timeline = &drawn->layer->timeline;
    const int left = timeline->lead + timeline->lap - (step + 1);
    const bool closes = timeline->lap && left < timeline->closing;
    fxb_input_number(passes->inputs, "fx_delta", passes->context->delta);
    fxb_input_number(passes->inputs, "fx_step", step);
    fxb_input_number(passes->inputs, "fx_closing",
                     closes ? 1 - (double)left / timeline->closing : 0);
    if (!closes)
        return true;
    passes->last_lap = fxb_passes_create(passes->context)->textures;
    return seek(drawn, step + 1 - timeline->lap, (struct fxb_texture **)passes->last_lap, err);
}

/* Moves the caller's holds on the kept textures from one array to the other. */
static void move_kept(const struct fxb_layer *layer, struct fxb_texture **from,
                      struct fxb_texture **to)
{
    for (int i = 0; i < layer->resource_count; i++) {
        if (layer->resources[i].target->keep) {
            to[i] = from[i];
            from[i] = NULL;
        }
    }
}

static bool make_kept(struct fxb_passes *passes, struct fxb_error *err)
{
    const struct fxb_layer *layer = passes->context->layer;
    struct fxb_texture *texture;
    for (int i = 0; i < layer->resource_count; i++)
        if (layer->resources[i].target->keep && !fxb_target_use(passes, i, false, &texture, err))
            return false;
    return true;
}

/* The layer as a step sees it. */
static bool enter_step(int step, double lag, struct fxb_frame_context *frame,
                       struct fxb_layer_context *context, struct fxb_error *err)
{
    const struct fxb_layer *layer = context->layer;
    frame->time = frame->nominal =
        lag > 0 ? time_of_step(layer, step - 1) + lag : time_of_step(layer, step);
    frame->retimed = NULL;
    context->delta = lag > 0 ? lag : layer->timeline.interval;
    if (!is_feedback(layer)) {
        frame->plane = FXB_PLANE_COLOR;
        frame->look = (struct fxb_look){0};
        frame->look = fxb_look_in(frame, frame->scene);
        frame->density = 1;
        frame->moves = !layer->rect->is_constant;
        frame->turns = false;
    }
    if (is_feedback(layer) && !frame->moves)
        return true;
    struct fxb_placement placement;
    if (!fxb_layer_place(frame, layer, &placement, err))
        return false;
    for (int axis = 0; axis < 2; axis++)
        context->size[axis] = fmax(placement.size[axis], 1e-6);
    context->extent = fxb_extent_of(frame->player, context->size,
                                    fxb_affine_of(frame->density, frame->density, 0, 0), false);
    context->to_pixels = fxb_view_of(context->extent).to_pixels;
    context->canvas_size[0] = context->extent.width;
    context->canvas_size[1] = context->extent.height;
    return true;
}

/* With a `lag`, it is a partial step of that many seconds. */
static bool take_step(const struct fxb_layer_context *drawn, int step, double lag,
                      struct fxb_texture **textures, struct fxb_error *err)
{
    const struct fxb_layer *layer = drawn->layer;
    struct fxb_frame_context frame = *drawn->frame;
    struct fxb_layer_context context = *drawn;
    frame.graph = fxb_graph_create(frame.player->device);
    context.frame = &frame;
    context.arena = fxb_arena_create();
    struct fxb_passes *passes = fxb_passes_create(&context);
    passes->is_step = true;
    move_kept(layer, textures, passes->textures);

    bool ok = enter_step(step, lag, &frame, &context, err) && fxb_plan_reads(&context, err);
    if (ok)
        fxb_graph_prepare(context.reads, FXB_READ_LINKS + layer->dependencies.link_count, true);
    ok = ok && fxb_beneath_run(&context, err) && make_kept(passes, err) &&
         borrow_states(passes, err) && supply_step(drawn, step, passes, err) &&
         fxb_passes_run(passes, 0, is_feedback(layer) ? layer->pass_count : layer->step_pass_count,
                        NULL, err);
    move_kept(layer, passes->textures, textures);
    fxb_arena_free(context.arena);
    fxb_graph_free(frame.graph);
    return ok;
}

/* Gives holds on the kept textures as they are after `wanted` steps; none, if nothing has stepped.
 */
static bool seek(const struct fxb_layer_context *drawn, int wanted, struct fxb_texture **textures,
                 struct fxb_error *err)
{
    const struct fxb_layer *layer = drawn->layer;
    const struct fxb_timeline *timeline = &layer->timeline;
    const struct fxb_player *player = drawn->frame->player;
    /* The closing steps will want the last lap from here on. */
    const int pinned = timeline->closing ? timeline->lead - timeline->closing + 1 : -1;
    const int found = fxb_snapshots_restore(snapshots_of(drawn), wanted,
                                            is_feedback(layer) ? 0 : REACH, textures);
    bool has_state = found >= 0;
    const int first = has_state ? found : 0;
    for (int step = first; step < wanted; step++) {
        /* The steps between would mostly need the same programs. */
        if (step > 0 && fxb_device_is_dry(player->device))
            step = wanted - 1;
        bool rests = false;
        if ((is_feedback(layer) && !is_resting(layer, time_of_step(layer, step), &rests, err)) ||
            (!rests && !take_step(drawn, step, 0, textures, err)))
            return false;
        has_state |= !rests;
        if (has_state)
            fxb_snapshots_offer(snapshots_of(drawn), step + 1, textures, step + 1 == wanted,
                                step + 1 == pinned);
        if (rests || fxb_device_is_dry(player->device))
            continue;
        /* Otherwise the driver queues up all the steps. A GPU would idle at each wait. */
        if (fxb_device_describe(player->device)->is_software || step % STEPS_AHEAD == 0)
            fxb_device_finish(player->device);
        if (player->on_step)
            player->on_step(player->context, step + 1 - first, wanted - first);
    }
    return true;
}

/* Seeks, and where the effect takes partial steps goes on for `lag` seconds. */
static bool reach(struct fxb_passes *passes, int steps, double lag, struct fxb_error *err)
{
    const struct fxb_layer_context *context = passes->context;
    return seek(context, steps, passes->textures, err) &&
           (lag <= 0 || !context->layer->effect->stepping.partial ||
            take_step(context, steps, lag, passes->textures, err)) &&
           make_kept(passes, err);
}

/* Takes from one layer all that the step reads of it, and says how the two lie. */
static bool borrow_state(struct fxb_passes *passes, const struct fxb_arg *arg,
                         const struct fxb_layer *owner, struct fxb_error *err)
{
    const struct fxb_layer_context *context = passes->context;
    struct fxb_layer_context *theirs = FXB_NEW(context->arena, struct fxb_layer_context, 1);
    *theirs = (struct fxb_layer_context){context->frame, owner, context->arena, .is_apart = true};
    struct fxb_passes *state = fxb_passes_create(theirs);
    struct fxb_affine own, other;
    double lag;
    const double steps = fxb_layer_steps_at(owner, context->frame->time, &lag);
    if (!fxb_layer_check_steps(owner, steps, err) || !reach(state, (int)steps, lag, err) ||
        !fxb_layer_to_canvas(context->frame, context->layer, &own, err) ||
        !fxb_layer_to_canvas(context->frame, owner, &other, err))
        return false;
    for (int i = 0; i < context->layer->resource_count; i++) {
        const struct fxb_resource *resource = &context->layer->resources[i];
        if (resource->owner == owner)
            fxb_texture_swap(&passes->textures[i],
                             fxb_texture_hold(state->textures[resource->owned]));
    }
    const bool is_flat = fxb_affine_is_flat(own) || fxb_affine_is_flat(other);
    const struct fxb_affine from =
        is_flat ? fxb_affine_of(1, 1, 0, 0) : fxb_affine_join(fxb_affine_invert(own), other);
    fxb_input_affine(passes->inputs, fxb_arg_glsl_name(context->arena, arg, "from"), from);
    fxb_input_affine(passes->inputs, fxb_arg_glsl_name(context->arena, arg, "to"),
                     fxb_affine_invert(from));
    return true;
}

static bool borrow_states(struct fxb_passes *passes, struct fxb_error *err)
{
    const struct fxb_layer *layer = passes->context->layer;
    for (int i = 0; i < layer->args.arg_count; i++) {
        const struct fxb_arg *arg = &layer->args.args[i];
        const struct fxb_link *link = arg->param->type == &fxb_state_class ? arg->data : NULL;
        if (link && !borrow_state(passes, arg, link->layer, err))
            return false;
    }
    return true;
}

bool fxb_state_resume(struct fxb_passes *passes, int *step, struct fxb_error *err)
{
    const struct fxb_layer_context *context = passes->context;
    const struct fxb_layer *layer = context->layer;
    const struct fxb_frame_context *frame = context->frame;
    double lag;
    const double steps =
        fxb_layer_steps_at(layer, is_feedback(layer) ? frame->nominal : frame->time, &lag);
    if (!fxb_layer_check_steps(layer, steps, err))
        return false;
    int wanted = (int)steps;
    if (!is_feedback(layer)) {
        passes->is_between_steps = lag > 0 && !layer->effect->stepping.partial;
        fxb_input_number(passes->inputs, "fx_delta", fmax(lag, 0));
        fxb_input_number(passes->inputs, "fx_step", wanted);
        return reach(passes, wanted, lag, err);
    }
    if (lag == 0 && frame->time == frame->nominal && !frame->retimed) {
        *step = wanted + 1;
    } else {
        /* Between two frames, feedback stays as the earlier one left it. A retimed frame cannot
         * stand for a step either, since it sees other layers at the time around it. */
        wanted++;
        for (int i = 0; i < layer->resource_count; i++)
            passes->is_skipped[i] = layer->resources[i].target->keep;
    }
    return reach(passes, wanted, 0, err);
}

void fxb_state_save(const struct fxb_passes *passes, int step)
{
    const struct fxb_layer_context *context = passes->context;
    struct fxb_texture **kept =
        FXB_NEW(context->arena, struct fxb_texture *, context->layer->resource_count);
    for (int i = 0; i < context->layer->resource_count; i++)
        kept[i] = context->layer->resources[i].target->keep ? passes->textures[i] : NULL;
    fxb_snapshots_offer(snapshots_of(context), step, kept, true, false);
}

static const char *between_key(const struct fxb_layer_context *context)
{
    return fxb_format(context->frame->graph->arena, "%d %a %d %d", context->layer->slot,
                      context->frame->time, context->extent.width, context->extent.height);
}

void fxb_state_keep_between(const struct fxb_passes *passes)
{
    const struct fxb_layer_context *context = passes->context;
    struct fxb_graph *graph = context->frame->graph;
    if (!graph->has_maps)
        return;
    struct fxb_texture **kept =
        FXB_NEW(graph->arena, struct fxb_texture *, context->layer->resource_count);
    for (int i = 0; i < context->layer->resource_count; i++)
        kept[i] = fxb_texture_lend(graph->arena, fxb_texture_hold(passes->textures[i]));
    fxb_map_put(&graph->between_steps, graph->arena, between_key(context), kept);
}

bool fxb_state_recall_between(struct fxb_passes *passes)
{
    const struct fxb_layer_context *context = passes->context;
    struct fxb_texture **kept =
        fxb_map_get(&context->frame->graph->between_steps, between_key(context));
    for (int i = 0; kept && i < context->layer->resource_count; i++)
        if (kept[i])
            fxb_texture_swap(&passes->textures[i], fxb_texture_hold(kept[i]));
    return kept != NULL;
}

/* An effect's passes, in order. */
#include "render/draw.h"

#include "base/limits.h"
#include "render/meshes.h"

#include <math.h>

struct passes {
    const struct fxb_run *run;
    struct fxb_renderer *renderer;
    struct fxb_inputs *inputs;    /* that all passes share */
    struct fxb_surface **targets; /* NULL until drawn into; the layer's own picture is last */
    struct fxb_history *history;  /* NULL unless a target is kept */
    bool *is_recalled;            /* for each target: it holds still, and was drawn before */
    bool is_stepped;              /* the kept targets have had this frame already */
};

static bool supply_layer(const struct fxb_run *run, struct fxb_inputs *inputs,
                         struct fxb_error *err)
{
    struct fxb_affine to_canvas;
    if (!fxb_layer_to_canvas(run->moment, run->layer, &to_canvas, err))
        return false;
    const struct fxb_clock *clock = &run->layer->clock;
    const double time = run->moment->time;
    const struct fxb_affine to_uv = fxb_affine_fit(run->extent.box, 1, 1);
    fxb_input_numbers(inputs, "fx_size", run->size, 2);
    fxb_input_numbers(inputs, "fx_extent", (double[]){to_uv.a, to_uv.d, to_uv.x, to_uv.y}, 4);
    fxb_inputs_fix(inputs, 0, true);
    fxb_input_affine(inputs, "fx_to_canvas", to_canvas);
    fxb_input_number(inputs, "fx_time", time - clock->origin);
    fxb_input_number(inputs, "fx_progress", fxb_clock_progress(clock, time));
    fxb_input_number(inputs, "fx_frame", fxb_clock_frame(clock, time));
    fxb_input_number(inputs, "fx_fps", clock->fps);
    fxb_input_number(inputs, "fx_duration", clock->duration);
    fxb_input_number(inputs, "fx_period", clock->period);
    fxb_input_number(inputs, "fx_seed", run->layer->seed);
    fxb_input_surface(inputs, "fx_beneath",
                      run->beneath ? run->beneath
                                   : fxb_plain_surface(run->moment->player->renderer, false),
                      fxb_sampling_for(run->moment->look, (struct fxb_sampling){0}));
    return true;
}

static bool take_target(const struct passes *passes, int index, struct fxb_surface **out,
                        struct fxb_error *err)
{
    const struct fxb_run *run = passes->run;
    const struct fxb_effect *effect = run->layer->effect;
    double pixels[2] = {run->extent.width, run->extent.height};
    enum fxb_precision precision = FXB_PRECISION_HALF;
    if (index < effect->target_count) {
        const struct fxb_target *target = &effect->targets[index];
        const struct fxb_target_size *wanted = &run->layer->target_sizes[index];
        double scale = 1, texel = 0, size[2] = {run->size[0], run->size[1]};
        if ((wanted->texel && !fxb_value_at(wanted->texel, run->moment->time, &texel, err)) ||
            (wanted->scale && !fxb_value_at(wanted->scale, run->moment->time, &scale, err)) ||
            (wanted->size && !fxb_value_at(wanted->size, run->moment->time, size, err)))
            return false;
        for (int axis = 0; axis < 2; axis++) {
            const double density = target->fixed ? 1 : pixels[axis] / run->size[axis];
            const double finest = texel > 0 ? 1 / texel : HUGE_VAL;
            pixels[axis] = fmin(fmax(ceil(size[axis] * fmin(density * scale, finest) - 1e-6), 1),
                                passes->renderer->max_side);
        }
        precision = target->precision;
    }
    *out = fxb_surface_take(passes->renderer, (int)pixels[0], (int)pixels[1], precision);
    return true;
}

/* Brings in the kept targets, which are clear at the start of each replay. */
static bool resume(struct passes *passes, struct fxb_error *err)
{
    const struct fxb_moment *moment = passes->run->moment;
    const struct fxb_layer *layer = passes->run->layer;
    struct fxb_history *history = &moment->player->slots[layer->slot].histories[moment->track];
    const struct fxb_history *now =
        &moment->player->slots[moment->scene->slot].histories[moment->track];
    passes->is_stepped = history->run == now->run && history->passed == now->passed;
    for (int i = 0; i < layer->effect->target_count; i++) {
        if (!layer->effect->targets[i].keep)
            continue;
        passes->history = history;
        if (history->run == now->run) {
            passes->targets[i] = fxb_surface_hold(history->targets[i]);
        } else {
            if (!take_target(passes, i, &passes->targets[i], err))
                return false;
            fxb_surface_clear(passes->targets[i]);
        }
    }
    history->run = now->run;
    history->passed = now->passed;
    return true;
}

static void supply_targets(const struct passes *passes, const struct fxb_step *step, bool hides_own,
                           struct fxb_inputs *inputs)
{
    const struct fxb_layer *layer = passes->run->layer;
    const struct fxb_effect *effect = layer->effect;
    const struct fxb_look look = passes->run->moment->look;
    struct fxb_surface *clear = fxb_plain_surface(passes->renderer, false);
    const char **names = FXB_NEW(inputs->arena, const char *, effect->target_count);
    for (int i = 0; i < effect->target_count; i++) {
        const struct fxb_target *target = &effect->targets[i];
        struct fxb_surface *surface = hides_own && i == step->target ? NULL : passes->targets[i];
        names[i] =
            target->uniform ? target->uniform : fxb_format(inputs->arena, "t_%s", target->name);
        /* Blurs rely on linear sampling, so pixel_art leaves targets alone. */
        fxb_input_surface(inputs, names[i],
                          surface ? fxb_surface_lend(inputs->arena, fxb_surface_hold(surface))
                                  : clear,
                          target->sampling);
    }
    for (int i = 0; i < step->pass->channel_count; i++) {
        const struct fxb_channel *channel = &step->pass->channels[i];
        const struct fxb_param *param = fxb_param_find(&effect->signature, channel->source);
        const int target = fxb_target_index(effect, channel->source);
        const char *name = target >= 0 ? names[target]
                           : param     ? layer->args.args[param - effect->signature.params].uniform
                                       : "";
        const struct fxb_input *source = fxb_input_find(inputs, fxb_input_name(name));
        if (source)
            fxb_input_surface(inputs, channel->uniform, source->surface,
                              fxb_sampling_for(look, channel->sampling));
    }
}

static bool holds_still(const struct fxb_value *value)
{
    return !value || value->is_constant;
}

/* It goes by the whole document, so that a range is drawn by the programs of a full bake. */
static bool is_worth_specialising(const struct fxb_run *run, const struct fxb_step *step,
                                  const int pixels[2])
{
    const double least_pixels = 3e7; /* about the time of one compile */
    const struct fxb_moment *moment = run->moment;
    const struct fxb_target_size *size =
        step->target < 0 ? NULL : &run->layer->target_sizes[step->target];
    if (size && !(holds_still(size->scale) && holds_still(size->size) && holds_still(size->texel)))
        return false;
    return moment->is_steady && !moment->is_saved && !step->record &&
           fxb_device_describe(moment->player->renderer->device)->is_software &&
           (double)pixels[0] * pixels[1] * moment->scene->settings.frames >= least_pixels;
}

static bool make_brush(const struct passes *passes, const struct fxb_step *step, bool hides_own,
                       const int pixels[2], struct fxb_brush *brush, struct fxb_error *err)
{
    const struct fxb_run *run = passes->run;
    const struct fxb_layer *layer = run->layer;
    double count = 1;
    if (step->count && !fxb_value_at(step->count, run->moment->time, &count, err))
        return false;
    if (count > FXB_MAX_INSTANCES)
        return fxb_json_reject(
            err, layer->json, "%.0f particles or vertices at frame %.0f pass the limit of %d",
            count, fxb_clock_frame(&run->moment->scene->clock, run->moment->time),
            FXB_MAX_INSTANCES);
    *brush = (struct fxb_brush){
        .shader = run->moment->player->slots[layer->slot].shaders[step - layer->steps],
        .inputs = {.arena = run->arena, .outer = passes->inputs},
        .encoding = step->target < 0 ? layer->effect->result : FXB_ENCODING_WORKING,
        .count = (int)fmax(count, 0),
        .is_specialised = is_worth_specialising(run, step, pixels),
        .to_coord = fxb_affine_fit(run->extent.box, pixels[0], pixels[1]),
        .draws_edges = layer->effect->draws_edges,
    };
    fxb_input_numbers(&brush->inputs, "fx_resolution", (double[]){pixels[0], pixels[1]}, 2);
    fxb_inputs_fix(&brush->inputs, 0, true);
    supply_targets(passes, step, hides_own, &brush->inputs);
    return !step->record || fxb_args_supply(run, step->record, &brush->inputs, err);
}

/* Of the step's target; -1 if that is recalled, or is kept and has had this frame. */
static int index_of(const struct passes *passes, const struct fxb_step *step)
{
    const struct fxb_effect *effect = passes->run->layer->effect;
    if (step->target < 0)
        return effect->target_count;
    const bool is_stepped = effect->targets[step->target].keep && passes->is_stepped;
    return is_stepped || passes->is_recalled[step->target] ? -1 : step->target;
}

/* The picture is shared through the renderer's cache; the manifest lets no other pass draw it. */
static bool run_once(struct passes *passes, const struct fxb_step *step, struct fxb_error *err)
{
    const struct fxb_run *run = passes->run;
    struct fxb_surface *surface;
    if (!take_target(passes, step->target, &surface, err))
        return false;
    fxb_surface_lend(run->arena, surface);
    struct fxb_brush brush = {
        .shader = run->moment->player->slots[run->layer->slot].shaders[step - run->layer->steps],
        .inputs = {.arena = run->arena}};
    /* One from before a failure may be the very picture that was cut short. */
    const double form[] = {surface->width, surface->height, surface->precision,
                           passes->renderer->cut_count};
    const uint64_t key = fxb_hash(form, sizeof form, brush.shader.hash);
    struct fxb_surface *drawn = fxb_cache_find(passes->renderer, key);
    if (!drawn) {
        fxb_input_numbers(&brush.inputs, "fx_resolution", form, 2);
        fxb_surface_clear(surface);
        const struct fxb_stroke stroke =
            fxb_stroke_filling(fxb_destination_of(surface, FXB_ENCODING_WORKING),
                               (struct fxb_look){0}, (struct fxb_rect){0, 0, form[0], form[1]});
        if (!fxb_paint(passes->renderer, &brush, &stroke, err))
            return false;
        drawn = fxb_surface_hold(surface);
        fxb_cache_keep(passes->renderer, (struct fxb_cached){.key = key,
                                                             .object = drawn,
                                                             .release = fxb_surface_release,
                                                             .bytes = fxb_surface_bytes(drawn),
                                                             .is_lasting = true});
    }
    fxb_surface_swap(&passes->targets[step->target], fxb_surface_hold(drawn));
    return true;
}

static bool run_step(struct passes *passes, const struct fxb_step *step, struct fxb_error *err)
{
    const struct fxb_run *run = passes->run;
    const int index = index_of(passes, step);
    if (index < 0)
        return true;
    if (step->pass->once)
        return run_once(passes, step, err);
    /* A pass that replaces a whole target draws into a new one, and so may read the old. */
    const bool is_fresh = step->pass->starts_clear || (step->pass->geometry == FXB_GEOMETRY_RECT &&
                                                       step->pass->blend == FXB_BLEND_REPLACE);
    const bool discards =
        run->moment->player->slots[run->layer->slot].shaders[step - run->layer->steps].discards;
    struct fxb_surface *old = passes->targets[index], *surface = NULL;
    const bool keeps_old = old && (!is_fresh || (discards && !step->pass->starts_clear));
    if (keeps_old)
        surface = is_fresh ? fxb_surface_copy(old) : fxb_surface_hold(old);
    else if (old)
        surface = fxb_surface_take(passes->renderer, old->width, old->height, old->precision);
    else if (!take_target(passes, index, &surface, err))
        return false;
    /* Its own arena, so that what a step held is free for the next. */
    struct fxb_run within = *run;
    struct passes nested = *passes;
    within.arena = fxb_arena_create();
    nested.run = &within;
    struct fxb_brush brush;
    bool ok =
        make_brush(&nested, step, !is_fresh, (int[]){surface->width, surface->height}, &brush, err);
    if (ok) {
        if (!keeps_old && (discards || step->pass->starts_clear || !is_fresh))
            fxb_surface_clear(surface);
        struct fxb_stroke stroke = fxb_stroke_filling(
            fxb_destination_of(surface, FXB_ENCODING_WORKING), run->moment->look, run->extent.box);
        stroke.overwrites = step->pass->blend == FXB_BLEND_REPLACE;
        stroke.blend = step->pass->blend;
        ok = fxb_paint(passes->renderer, &brush, &stroke, err);
    }
    fxb_arena_free(within.arena);
    fxb_surface_swap(&passes->targets[index], surface);
    return ok;
}

/* How many steps from the first draw meshes into one target, and so share a depth buffer. */
static int count_mesh_steps(const struct fxb_step *const *steps, int count)
{
    int shared = 0;
    while (shared < count && steps[shared]->pass->geometry == FXB_GEOMETRY_MESHES &&
           steps[shared]->target == steps[0]->target)
        shared++;
    return shared;
}

/* Samples in bytes cost far less, and over an opaque sRGB background no pixel is faint. */
static bool bytes_will_do(const struct fxb_run *run)
{
    const struct fxb_scene *scene = run->moment->scene;
    bool is_opaque = false, is_all_meshes = true;
    for (int i = 0; i < scene->layer_count; i++) {
        const struct fxb_layer *layer = scene->layers[i];
        is_opaque |= layer->kind == FXB_LAYER_BACKGROUND && layer->color->is_constant &&
                     layer->color->last[3] == 1;
    }
    for (int i = 0; i < run->layer->step_count; i++)
        is_all_meshes &= run->layer->steps[i].pass->geometry == FXB_GEOMETRY_MESHES &&
                         run->layer->steps[i].target < 0;
    return is_opaque && is_all_meshes && !run->moment->look.is_linear &&
           !run->moment->player->draws_normals;
}

static bool run_mesh_steps(struct passes *passes, const struct fxb_step *const *steps, int count,
                           struct fxb_error *err)
{
    const struct fxb_run *run = passes->run;
    const int index = index_of(passes, steps[0]);
    if (index < 0)
        return true;
    struct fxb_surface *surface;
    if (bytes_will_do(run))
        surface = fxb_surface_take(passes->renderer, run->extent.width, run->extent.height,
                                   FXB_PRECISION_BYTE);
    else if (!take_target(passes, index, &surface, err))
        return false;
    fxb_surface_lend(run->arena, surface);
    struct fxb_mesh_pass *meshes = FXB_NEW(run->arena, struct fxb_mesh_pass, count);
    for (int i = 0; i < count; i++) {
        meshes[i].actor = (steps[i]->record ? steps[i]->record : &run->layer->args)->actor;
        if (!make_brush(passes, steps[i], false, (int[]){surface->width, surface->height},
                        &meshes[i].brush, err))
            return false;
    }
    if (!fxb_meshes_draw(run, meshes, count, passes->targets[index], surface, err))
        return false;
    fxb_surface_swap(&passes->targets[index], fxb_surface_hold(surface));
    return true;
}

bool fxb_step_may_go_direct(const struct fxb_step *step)
{
    return step->target < 0 && step->pass->geometry == FXB_GEOMETRY_RECT &&
           (step->pass->blend == FXB_BLEND_REPLACE || step->pass->blend == FXB_BLEND_NORMAL);
}

static bool run_steps(struct passes *passes, struct fxb_brush *brush, struct fxb_error *err)
{
    const struct fxb_run *run = passes->run;
    const struct fxb_layer *layer = run->layer;
    const struct fxb_step **steps = FXB_NEW(run->arena, const struct fxb_step *, layer->step_count);
    int count = 0, into_layer = 0;
    for (int i = 0; i < layer->step_count; i++) {
        double when = 1;
        if (layer->steps[i].when &&
            !fxb_value_at(layer->steps[i].when, run->moment->time, &when, err))
            return false;
        if (when != 0) {
            steps[count++] = &layer->steps[i];
            into_layer += layer->steps[i].target < 0;
        }
    }
    const struct fxb_step *last = count ? steps[count - 1] : NULL;
    const bool is_direct = last && into_layer == 1 && fxb_step_may_go_direct(last);
    for (int i = 0; i < count - is_direct;) {
        const int meshes = count_mesh_steps(steps + i, count - i);
        if (meshes ? !run_mesh_steps(passes, steps + i, meshes, err)
                   : !run_step(passes, steps[i], err))
            return false;
        i += meshes ? meshes : 1;
    }
    return !is_direct || make_brush(passes, last, false,
                                    (int[]){run->extent.width, run->extent.height}, brush, err);
}

bool fxb_passes_run(const struct fxb_run *run, struct fxb_brush *brush,
                    struct fxb_surface **picture, struct fxb_error *err)
{
    const struct fxb_effect *effect = run->layer->effect;
    struct passes passes = {
        .run = run,
        .renderer = run->moment->player->renderer,
        .inputs = FXB_NEW(run->arena, struct fxb_inputs, 1),
        .targets = FXB_NEW(run->arena, struct fxb_surface *, effect->target_count + 1),
        .is_recalled = FXB_NEW(run->arena, bool, effect->target_count),
    };
    passes.inputs->arena = run->arena;
    fxb_stills_recall(run, passes.targets, passes.is_recalled);
    const bool ok = supply_layer(run, passes.inputs, err) &&
                    fxb_args_supply(run, &run->layer->args, passes.inputs, err) &&
                    resume(&passes, err) && run_steps(&passes, brush, err);
    if (ok)
        fxb_stills_save(run, passes.targets);
    for (int i = 0; i < effect->target_count; i++) {
        if (passes.history && effect->targets[i].keep)
            fxb_surface_swap(&passes.history->targets[i], passes.targets[i]);
        else
            fxb_surface_release(passes.targets[i]);
    }
    *picture = fxb_surface_lend(run->arena, passes.targets[effect->target_count]);
    return ok;
}

/* An effect's targets as one layer has them, and when its state steps. */
#include "base/limits.h"
#include "doc/build.h"
#include "platform/host.h"

#include <math.h>
#include <string.h>

enum { MOST_LEVELS = 16, MOST_CELLS_A_SIDE = 2048, MOST_BYTES = 1 << 30 };
/* A kept one is held as it was before a step, after it, and for a second time of a loop. */
enum { COPIES_OF_STATE = 3 };

static bool read_constant(const struct fxb_reading *reading, const struct fxb_json *json,
                          double min, double max, double *out, struct fxb_error *err)
{
    const struct fxb_shape shape = {.size = 1, .min = min, .max = max};
    return fxb_args_constant(&reading->layer->args, reading->scope, json, shape, out, err);
}

static bool size_picture(const struct fxb_reading *reading, struct fxb_resource *out,
                         struct fxb_error *err)
{
    const struct fxb_target *target = out->target;
    const struct fxb_shape scale = {.size = 1, .min = 0, .max = 16};
    const struct fxb_shape size = {.size = 2, .min = 0, .max = FXB_MAX_SIDE};
    return (!target->texel ||
            fxb_read_value(reading, target->texel, FXB_SCALAR, &out->texel, err)) &&
           (!target->scale || fxb_read_value(reading, target->scale, scale, &out->scale, err)) &&
           (!target->size || fxb_read_value(reading, target->size, size, &out->size, err));
}

static bool size_cells(const struct fxb_reading *reading, struct fxb_resource *out,
                       struct fxb_error *err)
{
    const struct fxb_target *target = out->target;
    const struct fxb_scope *scope = fxb_inner_scope(reading->scope);
    fxb_scope_define(scope, "level", NULL, fxb_value_number(scope->arena, out->level));
    const int axes = target->kind == FXB_TARGET_VOLUME ? 3 : 1;
    if (!fxb_value_parse(scope, target->size, (struct fxb_shape){.size = axes}, &out->size, err))
        return false;
    if (!out->size->is_constant)
        return fxb_reject_animated(&reading->layer->args, target->size, err);
    double size[3] = {1, 1, 1}, own = (double)fxb_precisions[target->precision].bytes;
    bool is_too_long = false;
    for (int axis = 0; axis < axes; axis++) {
        size[axis] = fmax(ceil(out->size->last[axis] - 1e-6), 1);
        own *= size[axis];
        is_too_long |= axes > 1 && size[axis] > MOST_CELLS_A_SIDE;
    }
    out->size = fxb_value_constant(scope->arena, size, 3);
    if (!target->keep)
        reading->layer->scratch_bytes += own;
    else if (reading->layer->has_state)
        reading->layer->kept_bytes += own * COPIES_OF_STATE;
    return (own <= MOST_BYTES && !is_too_long) ||
           fxb_json_reject(err, reading->layer->json,
                           "the %s \"%s\" of %.0fx%.0fx%.0f cells passes the limit of %d MiB, or "
                           "of %d cells a side",
                           axes > 1 ? "volume" : "buffer", target->name, size[0], size[1], size[2],
                           MOST_BYTES >> 20, MOST_CELLS_A_SIDE) ||
           fxb_hint(err, "lower the layer's resolution");
}

/* With no layer to keep it, it is one clear cell. */
static bool find_owned(const struct fxb_reading *reading, struct fxb_resource *out,
                       struct fxb_error *err)
{
    const struct fxb_target *target = out->target;
    const struct fxb_link *link = fxb_arg_named(&reading->layer->args, target->of)->data;
    out->size = fxb_value_constant(reading->build->arena, (double[]){1, 1, 1}, 3);
    if (!link || !link->args)
        return true;
    out->owner = link->layer;
    for (; out->owned < out->owner->resource_count; out->owned++) {
        const struct fxb_target *theirs = out->owner->resources[out->owned].target;
        if (strcmp(theirs->name, target->of_name) == 0 && theirs->keep &&
            theirs->kind == target->kind && theirs->precision == target->precision)
            return true;
    }
    return fxb_json_reject(err, link->json, "\"%s\" keeps no \"%s\" of the kind that \"%s\" needs",
                           out->owner->effect->name, target->of_name, target->of);
}

static bool time_steps(const struct fxb_reading *reading, struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    const struct fxb_stepping *stepping = &layer->effect->stepping;
    const struct fxb_clock *clock = layer->effect_clock;
    double rate, preroll, closing;
    if (!read_constant(reading, stepping->rate, 1e-3, 1e6, &rate, err) ||
        !read_constant(reading, stepping->preroll, 0, 1e9, &preroll, err) ||
        !read_constant(reading, stepping->closing, 0, 1e9, &closing, err))
        return false;
    const double lap = clock->period > 0 ? fmax(round(clock->period * rate), 1) : 0;
    const double interval = lap > 0 ? clock->period / lap : 1 / rate;
    closing = fmin(ceil(closing / interval - 1e-6), lap);
    const double lead = ceil(preroll / interval - 1e-6) + closing;
    const double steps =
        lead + (lap > 0 ? lap : (clock->first + clock->duration - clock->origin) * rate);
    if (!fxb_layer_check_steps(layer, steps, err))
        return false;
    layer->timeline = (struct fxb_timeline){interval, (int)lead, (int)lap, (int)closing};
    return true;
}

bool fxb_resources_parse(const struct fxb_reading *reading, struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    const struct fxb_effect *effect = layer->effect;
    layer->kept_bytes = layer->scratch_bytes = 0;
    for (int i = 0; i < effect->target_count; i++) {
        const struct fxb_target *target = &effect->targets[i];
        double levels = 1;
        if (target->levels && !read_constant(reading, target->levels, 1, MOST_LEVELS, &levels, err))
            return false;
        for (int level = 0; level < lround(levels); level++) {
            struct fxb_resource *resource =
                FXB_APPEND(reading->build->arena, layer->resources, layer->resource_count);
            *resource = (struct fxb_resource){.target = target, .level = level};
            if (target->kind == FXB_TARGET_PICTURE ? !size_picture(reading, resource, err)
                : target->of                       ? !find_owned(reading, resource, err)
                                                   : !size_cells(reading, resource, err))
                return false;
        }
    }
    return !layer->has_state || !effect->step_pass_count || time_steps(reading, err);
}

/* Every layer's state lasts through the clip, but only one layer at a time has its scratch. */
bool fxb_scene_check_memory(struct fxb_scene *scene, struct fxb_error *err)
{
    double room = 0;
    for (int i = 0; i < scene->all_count; i++) {
        const struct fxb_layer *layer = scene->all_layers[i];
        const double kept = layer->used ? layer->used->kept_bytes : layer->kept_bytes;
        const double scratch = layer->used ? layer->used->scratch_bytes : layer->scratch_bytes;
        const bool is_first = scene->kept_bytes + scene->scratch_bytes == 0;
        scene->kept_bytes += kept;
        scene->scratch_bytes = fmax(scene->scratch_bytes, scratch);
        const double bytes = scene->kept_bytes + scene->scratch_bytes;
        /* Asking the host takes time, and most scenes need little. */
        if (bytes <= 64 << 20)
            continue;
        room = room > 0 ? room : 0.75 * (double)fxb_usable_memory();
        if (bytes > room)
            return fxb_json_reject(err, layer->json,
                                   "the volumes and buffers of this layer%s need %.0f MiB, past "
                                   "the limit of %.0f MiB: three quarters of the memory that "
                                   "fxbake may use",
                                   is_first ? "" : " and those before it", bytes / (1 << 20),
                                   room / (1 << 20)) ||
                   fxb_hint(err, is_first ? "lower the layer's resolution"
                                          : "lower their resolution, or use fewer");
    }
    return true;
}

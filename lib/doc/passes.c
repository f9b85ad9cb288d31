/* An effect's passes as one layer runs them: with `each` and `repeat` written out. */
#include "base/limits.h"
#include "doc/build.h"

#include <math.h>
#include <string.h>

enum { MOST_TURNS = 4096 };

/* One turn of a repeat. */
struct turn {
    const struct fxb_repeat *repeat;
    int number;
    const struct turn *outer;
};

static const struct fxb_scope *scope_in(const struct fxb_scope *scope, const struct turn *turn)
{
    if (!turn)
        return scope;
    scope = fxb_inner_scope(scope_in(scope, turn->outer));
    fxb_scope_define(scope, turn->repeat->index, NULL,
                     fxb_value_number(scope->arena, turn->number));
    return scope;
}

static bool find_resource(const struct fxb_reading *reading, const char *name,
                          const struct fxb_json *json, int *out, struct fxb_error *err)
{
    const struct fxb_layer *layer = reading->layer;
    const struct fxb_target *target =
        &layer->effect->targets[fxb_target_index(layer->effect, name)];
    double level = 0;
    if (json && !fxb_constant_parse(reading->scope, json, &level, err))
        return false;
    for (*out = 0; *out < layer->resource_count; ++*out)
        if (layer->resources[*out].target == target && layer->resources[*out].level == round(level))
            return true;
    return fxb_json_reject(err, json, "\"%s\" has no level %g", name, level);
}

static bool read_count(const struct fxb_reading *reading, struct fxb_pass_instance *instance,
                       struct fxb_error *err)
{
    const struct fxb_json *json = instance->pass->count;
    const bool is_grid = instance->pass->geometry == FXB_GEOMETRY_CELLS && json->count > 1;
    const struct fxb_shape shape = {.size = !is_grid ? 1 : json->count > 2 ? 3 : 2};
    if (!fxb_read_value(reading, json, shape, &instance->count, err))
        return false;
    const struct fxb_value *count = instance->count;
    return !count->is_constant || count->last[0] <= FXB_MAX_INSTANCES ||
           fxb_json_reject(err, reading->layer->json,
                           "%.0f particles or vertices pass the limit of %d", count->last[0],
                           FXB_MAX_INSTANCES);
}

static bool add_instance(const struct fxb_reading *reading, const struct fxb_pass *pass,
                         const struct fxb_args *record, const struct turn *turn,
                         struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    struct fxb_arena *arena = reading->build->arena;
    struct fxb_pass_instance instance = {
        .pass = pass, .record = record, .turn = turn ? turn->number : 0, .target = -1};
    struct fxb_reading within = *reading;
    within.scope = scope_in(record ? record->scope : layer->args.scope, turn);
    if (pass->when && !fxb_read_value(&within, pass->when, FXB_SCALAR, &instance.when, err))
        return false;
    if (instance.when && instance.when->is_constant && instance.when->last[0] == 0)
        return true;
    if ((pass->count && !read_count(&within, &instance, err)) ||
        (pass->target && !find_resource(&within, pass->target, pass->level, &instance.target, err)))
        return false;
    instance.bound = pass->binding_count ? FXB_NEW(arena, int, pass->binding_count) : NULL;
    for (int i = 0; i < pass->binding_count; i++)
        if (!find_resource(&within, pass->bindings[i].target, pass->bindings[i].level,
                           &instance.bound[i], err))
            return false;
    layer->needs_compute |= fxb_pass_needs_compute(pass);
    *FXB_APPEND(arena, layer->passes, layer->pass_count) = instance;
    return fxb_load_has_room(reading->build->load, err);
}

/* The passes from `first` to below `end` take turns, record by record. */
static bool add_for_each(const struct fxb_reading *reading, int first, int end,
                         const struct turn *turn, struct fxb_error *err)
{
    const struct fxb_layer *layer = reading->layer;
    const struct fxb_signature *signature = &layer->effect->signature;
    const struct fxb_pass *passes = layer->effect->passes;
    const char *each = passes[first].each;
    const struct fxb_arg *list =
        each ? &layer->args.args[fxb_param_find(signature, each) - signature->params] : NULL;
    for (int j = 0; j < (list ? list->record_count : 1); j++)
        for (int i = first; i < end; i++)
            if (!add_instance(reading, &passes[i], list ? &list->records[j] : NULL, turn, err))
                return false;
    return true;
}

static bool add_range(const struct fxb_reading *reading, int first, int end,
                      const struct turn *turn, struct fxb_error *err);

static bool add_repeat(const struct fxb_reading *reading, const struct fxb_repeat *repeat,
                       const struct turn *outer, struct fxb_error *err)
{
    const struct fxb_args *args = &reading->layer->args;
    double count;
    if (!fxb_args_constant(args, scope_in(args->scope, outer), repeat->count, FXB_SCALAR, &count,
                           err))
        return false;
    if (count > MOST_TURNS)
        return fxb_json_reject(err, repeat->count, "%.0f repeats pass the limit of %d", count,
                               MOST_TURNS);
    for (int i = 0; i < round(count); i++)
        if (!add_range(reading, repeat->first, repeat->end, &(struct turn){repeat, i, outer}, err))
            return false;
    return true;
}

static bool add_range(const struct fxb_reading *reading, int first, int end,
                      const struct turn *turn, struct fxb_error *err)
{
    const struct fxb_pass *passes = reading->layer->effect->passes;
    const struct fxb_repeat *within = turn ? turn->repeat : NULL;
    for (int next; first < end; first = next) {
        const struct fxb_repeat *repeat = passes[first].repeat;
        while (repeat != within && repeat->outer != within)
            repeat = repeat->outer;
        next = repeat != within ? repeat->end : first + 1;
        while (repeat == within && next < end && passes[next].interleave)
            next++;
        if (repeat != within ? !add_repeat(reading, repeat, turn, err)
                             : !add_for_each(reading, first, next, turn, err))
            return false;
    }
    return true;
}

bool fxb_pass_instances_parse(const struct fxb_reading *reading, struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    const struct fxb_effect *effect = layer->effect;
    if (layer->has_state && !add_range(reading, 0, effect->step_pass_count, NULL, err))
        return false;
    layer->step_pass_count = layer->pass_count;
    return add_range(reading, effect->step_pass_count, effect->pass_count, NULL, err);
}

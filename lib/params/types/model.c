#include "params/types/model.h"

#include "anim/calculus.h"
#include "asset/model/bounds.h"
#include "params/class.h"

#include <math.h>
#include <string.h>

static bool read_animation(const struct fxb_arg_reading *reading, const struct fxb_args *args,
                           struct fxb_model_instance *instance, struct fxb_error *err)
{
    const struct fxb_json *name = fxb_arg_named(args, "animation")->string;
    const struct fxb_model *model = instance->model;
    if (!name)
        instance->animation = model->animation_count ? model->animations : NULL;
    else if (!fxb_model_find_animation(model, name->string, &instance->animation, err) &&
             strcmp(name->string, "none") != 0)
        return fxb_json_blame(err, name);
    if (!instance->animation)
        return true;
    instance->offset = fxb_arg_named(args, "animation_offset")->value;
    instance->repeats = fxb_arg_named(args, "animation_repeats")->value;
    struct fxb_value *per_period;
    if (!fxb_value_integral(reading->scope, fxb_arg_named(args, "animation_speed")->value,
                            instance->animation->duration, reading->owner->json, &instance->played,
                            &per_period, err))
        return false;
    fxb_arg_watch(reading, instance->played);
    return true;
}

static bool read_turns(struct fxb_arena *arena, const struct fxb_arg *parts,
                       struct fxb_model_instance *instance, struct fxb_error *err)
{
    instance->turn_count = parts->record_count;
    instance->turns = FXB_NEW(arena, struct fxb_turn, parts->record_count);
    for (int i = 0; i < parts->record_count; i++) {
        const struct fxb_args *record = &parts->records[i];
        const struct fxb_arg *pivot = fxb_arg_named(record, "pivot");
        const struct fxb_json *name = fxb_arg_named(record, "name")->string;
        instance->turns[i] = (struct fxb_turn){.angle = fxb_arg_named(record, "angle")->value,
                                               .axis = fxb_arg_named(record, "axis")->value,
                                               .offset = fxb_arg_named(record, "offset")->value,
                                               .pivot = pivot->is_set ? pivot->value : NULL};
        if (!fxb_model_find_part(arena, instance->model, name->string, &instance->turns[i].part,
                                 err))
            return fxb_json_blame(err, name);
    }
    return true;
}

static void define_measure(const struct fxb_scope *scope, const char *param, const char *suffix,
                           const float *measure, int size)
{
    double numbers[3];
    for (int i = 0; i < size; i++)
        numbers[i] = measure[i];
    fxb_scope_define(scope, fxb_format(scope->arena, "%s_%s", param, suffix), NULL,
                     fxb_value_constant(scope->arena, numbers, size));
}

static void define_bounds(const struct fxb_scope *scope, const char *param,
                          const struct fxb_bounds *bounds)
{
    define_measure(scope, param, "center", bounds->center, 3);
    define_measure(scope, param, "half_size", bounds->half_size, 3);
    define_measure(scope, param, "radius", &bounds->radius, 1);
    define_measure(scope, param, "girth", &bounds->girth, 1);
}

/* Over the layer's whole time, so that every frame has the same. A moment that cannot be posed is
 * passed over, and is an error only if it is drawn. */
static struct fxb_bounds bounds_of(const struct fxb_scope *scope,
                                   const struct fxb_model_instance *instance)
{
    struct fxb_bounds bounds =
        instance->animation ? instance->model->bounds : instance->model->rest_bounds;
    const struct fxb_clock *clock = scope->clock;
    const int steps = fxb_bounds_steps(clock->duration);
    struct fxb_error ignored;
    for (int i = 0; instance->turn_count && i <= steps; i++)
        if (fxb_model_instance_pose(instance, clock->first + clock->duration * i / steps, &ignored))
            fxb_bounds_widen(&bounds, scope->load, instance->pose);
    return bounds;
}

static bool complete(const struct fxb_arg_reading *reading, struct fxb_arg *file,
                     struct fxb_error *err)
{
    const struct fxb_args *args = file->args;
    struct fxb_arena *arena = reading->scope->arena;
    if (!file->string) {
        define_bounds(reading->scope, file->param->name, &(struct fxb_bounds){0});
        return true;
    }
    struct fxb_model_instance *instance = FXB_NEW(arena, struct fxb_model_instance, 1);
    const struct fxb_arg *z_up = fxb_arg_named(args, "z_up");
    const struct fxb_arg *textures = fxb_arg_named(args, "textures");
    if (!fxb_arg_check_constant(z_up, err) || !fxb_arg_check_constant(textures, err))
        return false;
    const struct fxb_model_options options = {.is_z_up = z_up->value->last[0] != 0,
                                              .skips_textures = textures->value->last[0] == 0};
    if (!fxb_model_load(reading->scope->load, fxb_json_path(arena, file->string), options,
                        &instance->model, err))
        return fxb_json_blame(err, file->string);
    instance->sides = (enum fxb_sides)fxb_arg_named(args, "sides")->value->last[0];
    instance->pose = fxb_pose_create(arena, instance->model);
    file->data = instance;
    if (!read_animation(reading, args, instance, err) ||
        !read_turns(arena, fxb_arg_named(args, "parts"), instance, err))
        return false;
    const struct fxb_bounds bounds = bounds_of(reading->scope, instance);
    define_bounds(reading->scope, file->param->name, &bounds);
    return true;
}

const struct fxb_param_class fxb_model_class = {
    .name = "model",
    .has_companions = true,
    .parse = fxb_arg_parse_string,
    .complete = complete,
};

const struct fxb_model_instance *fxb_model_instance_of(const struct fxb_args *args)
{
    for (int i = 0; i < args->arg_count; i++)
        if (args->args[i].param->type == &fxb_model_class)
            return args->args[i].data;
    return NULL;
}

static bool animation_time(const struct fxb_model_instance *instance, double time, double *seconds,
                           struct fxb_error *err)
{
    double played, offset, repeats;
    if (!fxb_value_at(instance->played, time, &played, err) ||
        !fxb_value_at(instance->offset, time, &offset, err) ||
        !fxb_value_at(instance->repeats, time, &repeats, err))
        return false;
    const double duration = instance->animation->duration;
    *seconds = played + offset;
    if (repeats != 0 && duration > 0)
        *seconds -= duration * floor((*seconds + FXB_TIME_SLACK) / duration);
    return true;
}

static bool vector_at(struct fxb_value *value, double time, vec3 out, struct fxb_error *err)
{
    double numbers[3] = {0};
    if (value && !fxb_value_at(value, time, numbers, err))
        return false;
    for (int i = 0; i < 3; i++)
        out[i] = (float)numbers[i];
    return true;
}

bool fxb_model_instance_pose(const struct fxb_model_instance *instance, double time,
                             struct fxb_error *err)
{
    double seconds = 0;
    if (instance->animation && !animation_time(instance, time, &seconds, err))
        return false;
    fxb_pose_begin(instance->pose, instance->animation, seconds);
    for (int i = 0; i < instance->turn_count; i++) {
        const struct fxb_turn *turn = &instance->turns[i];
        double degrees;
        vec3 pivot, axis, offset;
        if (!fxb_value_at(turn->angle, time, &degrees, err) ||
            !vector_at(turn->pivot, time, pivot, err) || !vector_at(turn->axis, time, axis, err) ||
            !vector_at(turn->offset, time, offset, err))
            return false;
        const bool has_axis = axis[0] != 0 || axis[1] != 0 || axis[2] != 0;
        fxb_pose_turn(instance->pose, turn->part, turn->pivot ? pivot : NULL, axis,
                      has_axis ? (float)(fmod(degrees, 360) * M_PI / 180) : 0, offset);
    }
    fxb_pose_finish(instance->pose);
    return true;
}

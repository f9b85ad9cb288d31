/* One pass, drawn or dispatched into its targets. */
#include "base/limits.h"
#include "render/effect/meshes.h"
#include "render/effect/passes.h"

#include <math.h>

enum { MOST_TARGETS = 4 };

static struct fxb_device *device_of(const struct fxb_passes *passes)
{
    return passes->context->frame->player->device;
}

static bool holds_still(const struct fxb_value *value)
{
    return !value || value->is_constant;
}

/* It goes by the whole document, so that a range is drawn by the programs of a full bake. */
static bool is_worth_specialising(const struct fxb_passes *passes,
                                  const struct fxb_pass_instance *instance, const int size[3])
{
    /* About the time of one compile. */
    const double least = instance->pass->geometry == FXB_GEOMETRY_CELLS ? 3e6 : 3e7;
    const struct fxb_layer_context *context = passes->context;
    const struct fxb_frame_context *frame = context->frame;
    const struct fxb_resource *target =
        instance->target < 0 ? NULL : &context->layer->resources[instance->target];
    if (target &&
        !(holds_still(target->scale) && holds_still(target->size) && holds_still(target->texel)))
        return false;
    return !frame->moves && !context->is_constant && !instance->record &&
           frame->scene == frame->player->scene &&
           fxb_device_describe(device_of(passes))->is_software &&
           (double)size[0] * size[1] * size[2] * frame->scene->settings.frames >= least;
}

static bool count_of(const struct fxb_layer_context *context,
                     const struct fxb_pass_instance *instance, int count[3], struct fxb_error *err)
{
    double numbers[3] = {1, 1, 1};
    if (instance->count && !fxb_value_at(instance->count, context->frame->time, numbers, err))
        return false;
    if (numbers[0] > FXB_MAX_INSTANCES || fmax(numbers[1], numbers[2]) > FXB_MAX_SIDE)
        return fxb_json_reject(err, context->layer->json,
                               "%.0f particles or vertices at frame %.0f pass the limit of %d",
                               numbers[0] * numbers[1] * numbers[2],
                               fxb_clock_frame(&context->frame->scene->clock, context->frame->time),
                               FXB_MAX_INSTANCES);
    for (int axis = 0; axis < 3; axis++)
        count[axis] = (int)fmax(numbers[axis], 0);
    return true;
}

bool fxb_pass_source(struct fxb_passes *passes, const struct fxb_pass_instance *instance,
                     bool hides_own, const int size[3], struct fxb_arena *arena,
                     struct fxb_draw_source *source, struct fxb_error *err)
{
    struct fxb_layer_context context = *passes->context;
    context.arena = arena;
    const struct fxb_effect *effect = context.layer->effect;
    int count[3];
    if (!count_of(&context, instance, count, err))
        return false;
    *source = (struct fxb_draw_source){
        .shader = *fxb_shader_of(context.frame, context.layer, instance),
        .inputs = {.arena = arena, .outer = passes->inputs},
        .encoding = instance->target < 0 ? effect->result : FXB_ENCODING_WORKING,
        .count = count[0],
        .is_specialised = is_worth_specialising(passes, instance, size),
        .to_coord = fxb_affine_fit(context.extent.box, size[0], size[1]),
        .draws_edges = effect->draws_edges,
    };
    fxb_input_numbers(&source->inputs, "fx_resolution", (double[]){size[0], size[1]}, 2);
    fxb_inputs_fix(&source->inputs, 0, true);
    if (instance->pass->repeat)
        fxb_input_number(&source->inputs, "fx_turn", instance->turn);
    if (!fxb_storage_of(passes, instance, arena, &source->storage, err))
        return false;
    fxb_targets_supply(passes, instance, hides_own, &source->inputs);
    return !instance->record || fxb_args_bind(&context, instance->record, &source->inputs, err);
}

/* Draws or dispatches into textures of one size. */
static bool fill(const struct fxb_passes *passes, struct fxb_draw_source *source,
                 struct fxb_texture *const *textures, int count, const int size[3],
                 struct fxb_look look, struct fxb_rect box, struct fxb_error *err)
{
    const struct fxb_pass *pass = source->shader.pass;
    if (pass->geometry != FXB_GEOMETRY_CELLS) {
        struct fxb_draw_state state = fxb_state_filling(
            (struct fxb_destination){fxb_joint_framebuffer(textures, count), FXB_ENCODING_WORKING},
            look, box);
        state.overwrites = pass->blend == FXB_BLEND_REPLACE;
        state.blend = pass->blend;
        return fxb_draw(device_of(passes), source, &state, err);
    }
    /* The further targets are the first of the bindings. */
    for (int i = 0; i < count; i++)
        source->storage[i] = (struct fxb_storage){textures[i], FXB_ACCESS_WRITE};
    return fxb_dispatch(device_of(passes), source, size, look, box, err);
}

/* The texture is shared through the cache; the manifest lets no other pass fill it. */
static bool run_once(struct fxb_passes *passes, const struct fxb_pass_instance *instance,
                     struct fxb_arena *arena, struct fxb_error *err)
{
    struct fxb_device *device = device_of(passes);
    struct fxb_texture *texture;
    if (!fxb_target_take(passes, instance->target, &texture, err))
        return false;
    fxb_texture_lend(arena, texture);
    struct fxb_draw_source source = {
        .shader = *fxb_shader_of(passes->context->frame, passes->context->layer, instance),
        .inputs = {.arena = arena},
        .storage = FXB_NEW(arena, struct fxb_storage, 1)};
    /* One from before a failure may be the very picture that was cut short. */
    const double form[] = {texture->width, texture->height,    texture->depth,
                           texture->kind,  texture->precision, fxb_device_cut_count(device)};
    const uint64_t key = fxb_hash(form, sizeof form, source.shader.hash);
    struct fxb_texture *filled = fxb_cache_find(device, key);
    if (!filled) {
        fxb_input_numbers(&source.inputs, "fx_resolution", form, 2);
        filled = instance->pass->discards ? fxb_texture_clear(texture) : texture;
        if (!fill(passes, &source, &filled, 1,
                  (int[]){filled->width, filled->height, filled->depth}, (struct fxb_look){0},
                  (struct fxb_rect){0, 0, form[0], form[1]}, err))
            return false;
        fxb_cache_keep(device, (struct fxb_cached){.key = key,
                                                   .object = fxb_texture_hold(filled),
                                                   .release = fxb_texture_release,
                                                   .bytes = fxb_texture_bytes(filled),
                                                   .is_lasting = true});
    }
    fxb_texture_swap(&passes->textures[instance->target], fxb_texture_hold(filled));
    return true;
}

/* A pass that replaces a whole target fills a new one, and so may read the old. */
static bool is_fresh(const struct fxb_pass *pass)
{
    return pass->starts_clear ||
           (pass->blend == FXB_BLEND_REPLACE &&
            (pass->geometry == FXB_GEOMETRY_RECT || pass->geometry == FXB_GEOMETRY_CELLS));
}

/* What the pass will draw into, held by the arena. */
static bool open_target(struct fxb_passes *passes, const struct fxb_pass_instance *instance,
                        int resource, struct fxb_arena *arena, struct fxb_texture **out,
                        struct fxb_error *err)
{
    const struct fxb_pass *pass = instance->pass;
    struct fxb_texture *old = passes->textures[resource];
    if (!is_fresh(pass)) {
        if (!fxb_target_use(passes, resource, true, out, err))
            return false;
        fxb_texture_hold(*out);
    } else if (old && pass->discards && !pass->starts_clear) {
        *out = fxb_texture_copy(old);
    } else {
        *out = old ? fxb_texture_take_like(old) : NULL;
        if (!old && !fxb_target_take(passes, resource, out, err))
            return false;
        if (pass->discards || pass->starts_clear)
            fxb_texture_clear(*out);
    }
    fxb_texture_lend(arena, *out);
    return true;
}

/* A compute pass may have none. */
static int list_targets(const struct fxb_layer *layer, const struct fxb_pass_instance *instance,
                        int resources[MOST_TARGETS])
{
    const struct fxb_pass *pass = instance->pass;
    int count = 0;
    if (instance->target >= 0 || pass->geometry != FXB_GEOMETRY_CELLS)
        resources[count++] = instance->target < 0 ? layer->resource_count : instance->target;
    for (int i = 0; i < pass->binding_count && pass->bindings[i].access == FXB_ACCESS_WRITE; i++)
        resources[count++] = instance->bound[i];
    return count;
}

bool fxb_pass_draw(struct fxb_passes *passes, const struct fxb_pass_instance *instance,
                   struct fxb_arena *arena, struct fxb_error *err)
{
    const struct fxb_layer_context *context = passes->context;
    if (instance->pass->once)
        return run_once(passes, instance, arena, err);
    int resources[MOST_TARGETS], size[3];
    struct fxb_texture *textures[MOST_TARGETS];
    const int count = list_targets(context->layer, instance, resources);
    if (!count_of(context, instance, size, err))
        return false;
    for (int i = 0; i < count; i++) {
        if (!open_target(passes, instance, resources[i], arena, &textures[i], err))
            return false;
        const int own[] = {textures[i]->width, textures[i]->height, textures[i]->depth};
        for (int axis = 0; axis < 3; axis++) {
            if (i && own[axis] != size[axis])
                return fxb_reject(err, context->layer->effect->path,
                                  "\"%s\" and \"%s\" are targets of one pass, but differ in size",
                                  instance->pass->target, instance->pass->bindings[i - 1].target);
            size[axis] = own[axis];
        }
    }
    struct fxb_draw_source source;
    if (!fxb_pass_source(passes, instance, !is_fresh(instance->pass), size, arena, &source, err) ||
        !fill(passes, &source, textures, count, size, context->frame->look, context->extent.box,
              err))
        return false;
    for (int i = 0; i < count; i++)
        fxb_texture_swap(&passes->textures[resources[i]], fxb_texture_hold(textures[i]));
    return true;
}

bool fxb_mesh_passes_draw(struct fxb_passes *passes,
                          const struct fxb_pass_instance *const *instances, int count,
                          struct fxb_arena *arena, struct fxb_error *err)
{
    const struct fxb_layer_context *context = passes->context;
    const int resource =
        instances[0]->target < 0 ? context->layer->resource_count : instances[0]->target;
    struct fxb_texture *texture;
    /* Samples in bytes cost less, and serve where nothing is done to them but to become the frame.
     */
    if (context->is_output && instances[0]->target < 0 &&
        instances[0] + count == context->layer->passes + context->layer->pass_count &&
        !passes->textures[resource])
        texture = fxb_texture_take(device_of(passes), context->extent.width, context->extent.height,
                                   FXB_PRECISION_BYTE);
    else if (!fxb_target_take(passes, resource, &texture, err))
        return false;
    fxb_texture_lend(arena, texture);
    struct fxb_mesh_pass *meshes = FXB_NEW(arena, struct fxb_mesh_pass, count);
    for (int i = 0; i < count; i++) {
        meshes[i].instance = fxb_model_instance_of(instances[i]->record ? instances[i]->record
                                                                        : &context->layer->args);
        if (!fxb_pass_source(passes, instances[i], false,
                             (int[]){texture->width, texture->height, 1}, arena, &meshes[i].source,
                             err))
            return false;
    }
    if (!fxb_meshes_draw(context, meshes, count, passes->textures[resource], texture, err))
        return false;
    fxb_texture_swap(&passes->textures[resource], fxb_texture_hold(texture));
    return true;
}

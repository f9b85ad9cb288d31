/* The textures behind an effect's targets, volumes and buffers. */
#include "render/effect/passes.h"

#include <math.h>

bool fxb_target_take(const struct fxb_passes *passes, int resource, struct fxb_texture **out,
                     struct fxb_error *err)
{
    const struct fxb_layer_context *context = passes->context;
    struct fxb_device *device = context->frame->player->device;
    int pixels[3] = {context->extent.width, context->extent.height, 1};
    if (resource == context->layer->resource_count) {
        *out = fxb_texture_take(device, pixels[0], pixels[1], context->frame->look.precision);
        return true;
    }
    const struct fxb_resource *wanted = &context->layer->resources[resource];
    const struct fxb_target *target = wanted->target;
    const double time = context->frame->time;
    double scale = 1, texel = 0, size[3] = {context->size[0], context->size[1], 1};
    if ((wanted->texel && !fxb_value_at(wanted->texel, time, &texel, err)) ||
        (wanted->scale && !fxb_value_at(wanted->scale, time, &scale, err)) ||
        (wanted->size && !fxb_value_at(wanted->size, time, size, err)))
        return false;
    for (int axis = 0; axis < 2 && target->kind == FXB_TARGET_PICTURE; axis++) {
        const double density = target->fixed ? 1 : pixels[axis] / context->size[axis];
        const double finest = texel > 0 ? 1 / texel : HUGE_VAL;
        size[axis] = fmin(fmax(ceil(size[axis] * fmin(density * scale, finest) - 1e-6), 1),
                          fxb_device_describe(device)->max_side);
    }
    for (int axis = 0; axis < 3; axis++)
        pixels[axis] = (int)size[axis];
    const enum fxb_texture_kind kind = target->kind == FXB_TARGET_VOLUME   ? FXB_TEXTURE_VOLUME
                                       : target->kind == FXB_TARGET_BUFFER ? FXB_TEXTURE_BUFFER
                                       : target->is_storage                ? FXB_TEXTURE_STORAGE
                                                                           : FXB_TEXTURE_PICTURE;
    *out = fxb_texture_take_kind(device, kind, pixels, target->precision);
    return true;
}

bool fxb_target_use(struct fxb_passes *passes, int resource, bool changes, struct fxb_texture **out,
                    struct fxb_error *err)
{
    struct fxb_texture **texture = &passes->textures[resource];
    if (!*texture) {
        if (!fxb_target_take(passes, resource, texture, err))
            return false;
        fxb_texture_clear(*texture);
    } else if (changes && (*texture)->holders > 1) {
        fxb_texture_swap(texture, fxb_texture_copy(*texture));
    }
    *out = *texture;
    return true;
}

static bool is_target_of(const struct fxb_pass_instance *instance, int resource)
{
    bool is_own = instance->target == resource;
    for (int i = 0; i < instance->pass->binding_count; i++)
        is_own |= instance->pass->bindings[i].access == FXB_ACCESS_WRITE &&
                  instance->bound[i] == resource;
    return is_own;
}

static const char *sampler_name(struct fxb_arena *arena, const struct fxb_target *target)
{
    return target->uniform ? target->uniform : fxb_format(arena, "t_%s", target->name);
}

void fxb_targets_supply(const struct fxb_passes *passes, const struct fxb_pass_instance *instance,
                        bool hides_own, struct fxb_inputs *inputs)
{
    const struct fxb_layer *layer = passes->context->layer;
    const struct fxb_effect *effect = layer->effect;
    struct fxb_texture *clear = fxb_plain_texture(passes->context->frame->player->device, false);
    for (int i = 0; i < layer->resource_count; i++) {
        const struct fxb_target *target = layer->resources[i].target;
        struct fxb_texture *texture =
            hides_own && is_target_of(instance, i) ? NULL : passes->textures[i];
        const bool spans_rect = target->kind == FXB_TARGET_PICTURE && !layer->resources[i].size;
        /* Blurs rely on linear sampling, so pixel_art leaves targets alone. */
        if (layer->resources[i].level == 0 && fxb_target_has_sampler(target))
            fxb_input_texture(
                inputs, sampler_name(inputs->arena, target),
                texture ? fxb_texture_lend(inputs->arena, fxb_texture_hold(texture)) : clear,
                fxb_sampling_tiled(target->sampling,
                                   spans_rect ? passes->context->frame->look.tiles : 0));
    }
    for (int i = 0; i < instance->pass->channel_count; i++) {
        const struct fxb_channel *channel = &instance->pass->channels[i];
        const struct fxb_param *param = fxb_param_find(&effect->signature, channel->source);
        const int target = fxb_target_index(effect, channel->source);
        const char *name = target >= 0 ? sampler_name(inputs->arena, &effect->targets[target])
                           : param     ? layer->args.args[param - effect->signature.params].uniform
                                       : "";
        const struct fxb_input *source = fxb_input_find(inputs, fxb_input_name(name));
        if (source)
            fxb_input_texture(inputs, channel->uniform, source->texture,
                              fxb_sampling_for(passes->context->frame->look, channel->sampling));
    }
}

bool fxb_storage_of(struct fxb_passes *passes, const struct fxb_pass_instance *instance,
                    struct fxb_arena *arena, struct fxb_storage **out, struct fxb_error *err)
{
    const struct fxb_pass *pass = instance->pass;
    if (!pass->binding_count && pass->geometry != FXB_GEOMETRY_CELLS)
        return true;
    *out = FXB_NEW(arena, struct fxb_storage, pass->binding_count + 1);
    /* What is both read and updated is one texture, so any copy is made before it is read. Under
     * `clears` it is read first. */
    for (int n = 0; n < pass->binding_count; n++) {
        const int i = pass->starts_clear ? n : pass->binding_count - 1 - n,
                  resource = instance->bound[i];
        const struct fxb_binding *binding = &pass->bindings[i];
        const bool is_updated = binding->access == FXB_ACCESS_UPDATE;
        struct fxb_storage *storage = &(*out)[i + 1];
        storage->access = binding->access;
        if (is_updated && pass->starts_clear) {
            fxb_texture_lend(arena, passes->textures[resource]);
            passes->textures[resource] = NULL;
        }
        if (binding->is_last_lap)
            storage->texture = passes->last_lap[resource];
        else if (binding->access != FXB_ACCESS_WRITE &&
                 !fxb_target_use(passes, resource, is_updated, &storage->texture, err))
            return false;
    }
    return true;
}

static bool holds_still(const struct fxb_layer *layer, const struct fxb_arg *arg)
{
    bool is_still = !arg->reads_beneath;
    for (int i = 0; i <= arg->param->companions; i++)
        is_still &= !arg[i].is_animated;
    for (int i = arg->first_link; i < arg->end_link; i++)
        is_still &= !layer->dependencies.links[i]->changes;
    return is_still;
}

/* 0 if the target may change, or if the cache will have the whole layer. */
static uint64_t key_of(const struct fxb_passes *passes, int resource)
{
    const struct fxb_layer_context *context = passes->context;
    const struct fxb_layer *layer = context->layer;
    const struct fxb_signature *signature = &layer->effect->signature;
    const struct fxb_json *from = layer->resources[resource].target->from;
    if (!from || context->is_constant || context->frame->turns)
        return 0;
    for (int i = 0; i < from->count; i++)
        if (!holds_still(layer,
                         &layer->args.args[fxb_param_find(signature, from->items[i]->string) -
                                           signature->params]))
            return 0;
    const struct fxb_extent extent = context->extent;
    const double form[] = {layer->slot,       resource,     passes->is_step, context->size[0],
                           context->size[1],  extent.box.x, extent.box.y,    extent.box.width,
                           extent.box.height, extent.width, extent.height,   context->frame->plane};
    return fxb_hash(form, sizeof form,
                    fxb_look_hash(context->frame->look, context->frame->player->serial));
}

void fxb_targets_recall(struct fxb_passes *passes)
{
    for (int i = 0; i < passes->context->layer->resource_count; i++) {
        const uint64_t key = key_of(passes, i);
        if (!key)
            continue;
        passes->textures[i] =
            fxb_texture_hold(fxb_cache_find(passes->context->frame->player->device, key));
        passes->is_skipped[i] = passes->textures[i] != NULL;
    }
}

void fxb_targets_cache(const struct fxb_passes *passes)
{
    const int count = passes->context->layer->resource_count;
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        if (passes->textures[i] && !passes->is_skipped[i] && key_of(passes, i))
            bytes += fxb_texture_bytes(passes->textures[i]);
    /* All or none: drawing one again may need what another held along the way. */
    if (!bytes || !fxb_cache_has_room(passes->context->frame->player->device, bytes))
        return;
    for (int i = 0; i < count; i++)
        if (passes->textures[i] && key_of(passes, i))
            fxb_cache_offer_texture(key_of(passes, i), passes->textures[i]);
}

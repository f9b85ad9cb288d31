#include "doc/scene.h"

static bool rehearse_layer(const struct fxb_layer *layer, double time, struct fxb_error *err)
{
    for (const struct fxb_layer *outer = layer; outer; outer = outer->parent)
        if (!fxb_layer_is_on(outer, time))
            return true;
    double numbers[FXB_VALUE_MAX];
    if (!fxb_value_at(layer->visible, time, numbers, err))
        return false;
    if (numbers[0] == 0 && !layer->visible->is_constant)
        return true;
    struct fxb_value *const placement[] = {layer->rect,  layer->offset,  layer->rotation,
                                           layer->scale, layer->opacity, layer->pivot};
    for (size_t i = 0; i < FXB_COUNT(placement); i++)
        if (placement[i] && !fxb_value_at(placement[i], time, numbers, err))
            return false;
    for (int i = 0; i < layer->animated_count; i++)
        if (!fxb_value_at(layer->animated[i], time, numbers, err))
            return false;
    return true;
}

static bool rehearse_scene(const struct fxb_scene *scene, struct fxb_error *err)
{
    for (int i = 0; i < scene->all_count; i++) {
        const struct fxb_layer *layer = scene->all_layers[i];
        if (layer->used && !rehearse_scene(layer->used, err))
            return false;
        for (int frame = 0; !layer->is_still && frame < scene->settings.frames; frame++)
            if (!rehearse_layer(layer, scene->clock.first + frame / scene->clock.fps, err))
                return false;
    }
    return true;
}

bool fxb_document_rehearse(const struct fxb_document *document, struct fxb_error *err)
{
    for (int i = 0; i < document->clip_count; i++)
        if (!rehearse_scene(document->clips[i].scene, err))
            return false;
    return true;
}

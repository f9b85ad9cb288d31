/* Going through a document's frames as a bake would, without drawing: for the values that would
 * fail, and for how far its simulations must step. */
#include "doc/build.h"

#include <math.h>

/* A scene, and the chain of `use` layers that it is reached through. */
struct scene_use {
    const struct fxb_scene *scene;
    const struct fxb_layer *layer; /* that uses it; NULL for a clip's own */
    const struct scene_use *outer;
};

/* From the scene's time to that within the layer, which may be NULL. False while it is not on, or
 * where its time is no number: validate_layer reports that. */
static bool enter(const struct fxb_layer *layer, double *time)
{
    struct fxb_error ignored;
    return !layer || (enter(layer->parent, time) && fxb_layer_is_on(layer, *time) &&
                      fxb_layer_content_time(layer, time, &(double){*time}, &ignored));
}

/* The scene's time at one of the clip's frames; false while it is not in use. */
static bool find_time(const struct scene_use *use, double frame, double *time)
{
    if (use->outer) {
        if (!find_time(use->outer, frame, time) || !enter(use->layer, time))
            return false;
        frame = fxb_layer_used_frame(use->layer, *time);
    }
    *time = use->scene->clock.first + frame / use->scene->clock.fps;
    return true;
}

static bool validate_layer(const struct fxb_layer *layer, double time, struct fxb_error *err)
{
    double numbers[FXB_VALUE_MAX];
    if (!fxb_value_at(layer->visible, time, numbers, err))
        return false;
    if (numbers[0] < 0.5 && !layer->is_read)
        return true;
    struct fxb_value *const placement[] = {layer->rect,  layer->offset,  layer->rotation,
                                           layer->scale, layer->opacity, layer->pivot};
    for (size_t i = 0; i < FXB_COUNT(placement); i++)
        if (placement[i] && !fxb_value_at(placement[i], time, numbers, err))
            return false;
    if (!fxb_layer_content_time(layer, &time, &(double){time}, err))
        return false;
    for (int i = 0; i < layer->dependencies.animated_count; i++)
        if (!fxb_value_at(layer->dependencies.animated[i], time, numbers, err))
            return false;
    return true;
}

static bool validate_scene(const struct scene_use *use, int frames, struct fxb_error *err)
{
    struct fxb_value *background = use->scene->background;
    double time, color[4];
    for (int frame = 0; background && !background->is_constant && frame < frames; frame++)
        if (find_time(use, frame, &time) && !fxb_value_at(background, time, color, err))
            return false;
    for (int i = 0; i < use->scene->all_count; i++) {
        const struct fxb_layer *layer = use->scene->all_layers[i];
        if (layer->is_read ? !layer->changes : !fxb_layer_changes_stack(layer))
            continue;
        if (layer->used &&
            !validate_scene(&(struct scene_use){layer->used, layer, use}, frames, err))
            return false;
        for (int frame = 0; frame < frames; frame++)
            if (find_time(use, frame, &time) && enter(layer->parent, &time) &&
                fxb_layer_is_on(layer, time) && !validate_layer(layer, time, err))
                return false;
    }
    return true;
}

bool fxb_document_validate_frames(const struct fxb_document *document, struct fxb_error *err)
{
    for (int i = 0; i < document->clip_count; i++)
        if (!validate_scene(&(struct scene_use){.scene = document->clips[i].scene},
                            document->settings.frames, err))
            return false;
    return true;
}

/* Going by a few of the frames, the last among them. */
static double latest_time(const struct scene_use *use, const struct fxb_layer *layer)
{
    const struct scene_use *clip = use;
    while (clip->outer)
        clip = clip->outer;
    const struct fxb_settings *settings = &clip->scene->settings;
    const int last = settings->frames * (settings->loop == FXB_LOOP_CROSSFADE ? 2 : 1) - 1;
    const int parts = last < 32 ? last : 32;
    double latest = layer->clock.first, time;
    for (int i = 0; i <= parts; i++)
        if (find_time(use, i ? round((double)last * i / parts) : 0, &time) && enter(layer, &time))
            latest = fmax(latest, time);
    return latest;
}

double fxb_layer_latest_time(const struct fxb_layer *layer)
{
    return latest_time(&(struct scene_use){.scene = layer->scene}, layer);
}

static bool check_steps(const struct scene_use *use, struct fxb_error *err)
{
    for (int i = 0; i < use->scene->all_count; i++) {
        const struct fxb_layer *layer = use->scene->all_layers[i];
        if (!layer->is_read && !fxb_layer_changes_stack(layer))
            continue;
        double lag;
        if (layer->used && !check_steps(&(struct scene_use){layer->used, layer, use}, err))
            return false;
        if (layer->has_state &&
            !fxb_layer_check_steps(layer, fxb_layer_steps_at(layer, latest_time(use, layer), &lag),
                                   err))
            return false;
    }
    return true;
}

bool fxb_scene_check_steps(const struct fxb_scene *scene, struct fxb_error *err)
{
    return check_steps(&(struct scene_use){.scene = scene}, err);
}

/* One document's scene. */
#include "doc/build.h"

#include <string.h>

/* The background goes under the finished layers, so that filters and `erase` find their alpha. */
static bool add_background(struct fxb_build *build, const struct fxb_json *json,
                           struct fxb_error *err)
{
    struct fxb_scene *scene = build->scene;
    struct fxb_value *color;
    if (!fxb_value_parse(build->scope, json, FXB_COLOR, &color, err))
        return false;
    scene->background = color->is_constant && color->last[3] == 0 ? NULL : color;
    return true;
}

bool fxb_scene_build(struct fxb_build *build, struct fxb_error *err)
{
    build->load = build->clip->load;
    build->arena = build->load->arena;
    struct fxb_scene *scene = build->scene = FXB_NEW(build->arena, struct fxb_scene, 1);
    scene->slot = build->clip->slot_count++;
    const struct fxb_settings *settings = &scene->settings;
    if (!fxb_settings_parse(build, err))
        return false;
    scene->has_hard_edges =
        settings->pixel_art || (build->user && build->user->scene->has_hard_edges);
    if ((settings->layers && !fxb_layers_parse(build, settings->layers, NULL, &scene->layers,
                                               &scene->layer_count, err)) ||
        (settings->background && !add_background(build, settings->background, err)))
        return false;
    scene->slot_count = build->clip->slot_count;
    return fxb_scene_analyse(build, err) && fxb_scene_check_memory(scene, err) &&
           (build->user || fxb_scene_check_steps(scene, err));
}

unsigned fxb_scene_maps(const struct fxb_scene *scene)
{
    unsigned maps = 0;
    for (int i = 0; i < scene->all_count; i++) {
        const struct fxb_layer *layer = scene->all_layers[i];
        maps |= layer->used ? fxb_scene_maps(layer->used) : layer->maps;
    }
    return maps;
}

/* A document that takes its size or its length from one of its image layers. */
#include "doc/build.h"

#include "base/limits.h"
#include "params/types/image.h"

#include <math.h>
#include <string.h>

/* *out stays if there is none. */
static bool find_layer(const struct fxb_scope *scope, const struct fxb_json *group,
                       const char *name, int *budget, const struct fxb_json **out,
                       struct fxb_error *err)
{
    const struct fxb_json *layers = fxb_json_get(group, "layers");
    if (layers && !fxb_scope_follow(scope, &layers, err))
        return false;
    /* Through vars a group can hold itself. Reading the layers will say so. */
    for (int i = 0; layers && !*out && i < layers->count && --*budget > 0; i++) {
        const struct fxb_json *layer = layers->items[i];
        if (!fxb_scope_follow(scope, &layer, err))
            return false;
        const struct fxb_json *own = fxb_json_get(layer, "name");
        if (fxb_json_is(own, FXB_JSON_STRING) && strcmp(own->string, name) == 0)
            *out = layer;
        else if (!find_layer(scope, layer, name, budget, out, err))
            return false;
    }
    return true;
}

/* The layer's effect is read alone, on a canvas of the default size. */
static bool find_frames(const struct fxb_build *build, const struct fxb_json *name,
                        const struct fxb_flipbook **out, struct fxb_error *err)
{
    struct fxb_arena *arena = build->arena;
    const struct fxb_json *layer = NULL;
    if (!find_layer(build->scope, build->json, name->string + 1, &(int){FXB_MAX_LAYERS}, &layer,
                    err))
        return false;
    if (!layer)
        return fxb_json_reject(err, name, "no layer is named \"%s\"", name->string + 1);
    const struct fxb_json *effect = fxb_json_get(layer, "effect"),
                          *params = fxb_json_get(layer, "params");
    const struct fxb_json *alone =
        fxb_json_with(arena, fxb_json_new(arena, FXB_JSON_OBJECT, layer), "effect", effect);
    struct fxb_json *layers = fxb_json_new(arena, FXB_JSON_ARRAY, layer);
    fxb_json_add(arena, layers, NULL, fxb_json_with(arena, alone, "params", params));
    const struct fxb_json *document =
        fxb_json_with(arena, fxb_json_new(arena, FXB_JSON_OBJECT, build->json), "layers", layers);
    struct fxb_build trial = {
        .clip = &(struct fxb_clip_build){.load = build->load},
        .json = fxb_json_with(arena, document, "vars", fxb_json_get(build->json, "vars"))};
    const bool is_image =
        fxb_json_is(effect, FXB_JSON_STRING) && strcmp(effect->string, "image") == 0;
    if (is_image && !fxb_scene_build(&trial, err))
        return false;
    const struct fxb_arg *image =
        is_image ? fxb_arg_named(&trial.scene->layers[0]->args, "image") : NULL;
    if (!image || !image->string)
        return fxb_json_reject(err, name, "\"%s\" is no image layer that shows a file",
                               name->string + 1);
    *out = &((const struct fxb_playback *)image->data)->book;
    return true;
}

static const struct fxb_json *reference_in(const struct fxb_json *document, const char *key)
{
    const struct fxb_json *json = fxb_json_get(document, key);
    return fxb_json_is(json, FXB_JSON_STRING) && json->string[0] == '@' ? json : NULL;
}

bool fxb_settings_measure(const struct fxb_build *build, const struct fxb_json **keys,
                          struct fxb_error *err)
{
    struct fxb_arena *arena = build->arena;
    const struct fxb_json *size = reference_in(*keys, "size"),
                          *frames = reference_in(*keys, "frames");
    const struct fxb_flipbook *book;
    if (size) {
        if (!find_frames(build, size, &book, err))
            return false;
        struct fxb_json *sides = fxb_json_new(arena, FXB_JSON_ARRAY, size);
        for (int axis = 0; axis < 2; axis++)
            fxb_json_add(arena, sides, NULL,
                         fxb_json_new_number(
                             arena, fmax(round(book->cels->full[axis] / book->density), 1), size));
        *keys = fxb_json_with(arena, *keys, "size", sides);
    }
    if (frames) {
        if (!find_frames(build, frames, &book, err))
            return false;
        const struct fxb_flipbook even = fxb_flipbook_even(arena, book, FXB_MAX_FRAMES);
        *keys =
            fxb_json_with(arena, *keys, "frames", fxb_json_new_number(arena, even.count, frames));
        if (even.fps > 0 && !fxb_json_get(*keys, "fps"))
            *keys =
                fxb_json_with(arena, *keys, "fps", fxb_json_new_number(arena, even.fps, frames));
    }
    return true;
}

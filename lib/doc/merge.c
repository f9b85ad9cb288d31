/* The rules of `extends`. */
#include "doc/build.h"

#include "base/limits.h"

#include <string.h>

static const struct fxb_json *merge(struct fxb_arena *arena, const struct fxb_json *base,
                                    const struct fxb_json *over);

bool fxb_json_is_layer(const struct fxb_json *json)
{
    return fxb_json_get(json, "effect") || fxb_json_get(json, "layers") ||
           fxb_json_get(json, "use");
}

static const char *written_name(const struct fxb_json *layer)
{
    const struct fxb_json *name = fxb_json_get(layer, "name");
    return name ? name->string : NULL;
}

static const struct fxb_json *find_named(const struct fxb_json *layers, const char *name)
{
    for (int i = 0; layers && i < layers->count; i++) {
        const struct fxb_json *layer = layers->items[i];
        if (written_name(layer) && strcmp(written_name(layer), name) == 0)
            return layer;
        layer = find_named(fxb_json_get(layer, "layers"), name);
        if (layer)
            return layer;
    }
    return NULL;
}

static const struct fxb_json *merge_layers(struct fxb_arena *arena, const struct fxb_json *base,
                                           const struct fxb_json *over)
{
    /* Arrays are edited in place where they can be, since a copy for each layer is quadratic. */
    struct fxb_json *merged = fxb_json_new(arena, FXB_JSON_ARRAY, over);
    for (int i = 0; i < base->count; i++)
        fxb_json_add(arena, merged, NULL, base->items[i]);
    for (int i = 0; i < over->count; i++) {
        const struct fxb_json *layer = over->items[i];
        const struct fxb_json *old = written_name(layer) && i < FXB_MAX_LAYERS
                                         ? find_named(base, written_name(layer))
                                         : NULL;
        if (!old) {
            fxb_json_add(arena, merged, NULL, layer);
            continue;
        }
        old = find_named(merged, written_name(layer));
        for (int j = 0; old && j < base->count; j++) {
            const struct fxb_json *before = merged->items[j];
            if (before == old || find_named(fxb_json_get(before, "layers"), written_name(layer)))
                merged->items[j] = fxb_json_replace(arena, before, old, merge(arena, old, layer));
        }
    }
    return merged;
}

/* An animation is replaced whole. */
static bool is_animation(const struct fxb_json *base, const struct fxb_json *over)
{
    static const char *const whole_values[] = {"keys", "along"};
    for (size_t i = 0; i < FXB_COUNT(whole_values); i++)
        if (fxb_json_get(base, whole_values[i]) || fxb_json_get(over, whole_values[i]))
            return true;
    return false;
}

/* Then the old parameters no longer apply. */
static bool changes_effect(const struct fxb_json *base, const struct fxb_json *over)
{
    const struct fxb_json *before = fxb_json_get(base, "effect"),
                          *after = fxb_json_get(over, "effect");
    return before && after && before->string &&
           (!after->string || strcmp(before->string, after->string) != 0);
}

static const struct fxb_json *merge(struct fxb_arena *arena, const struct fxb_json *base,
                                    const struct fxb_json *over)
{
    if (base->type == FXB_JSON_ARRAY && over->type == FXB_JSON_ARRAY &&
        strcmp(over->key, "layers") == 0)
        return merge_layers(arena, base, over);
    if (base->type != FXB_JSON_OBJECT || over->type != FXB_JSON_OBJECT || is_animation(base, over))
        return over;
    if (changes_effect(base, over))
        base = fxb_json_with(arena, base, "params", NULL);

    struct fxb_map pending = {0};
    for (int i = 0; i < over->count; i++)
        fxb_map_put(&pending, arena, over->items[i]->key, (void *)over->items[i]);
    struct fxb_json *merged = fxb_json_new(arena, FXB_JSON_OBJECT, over);
    for (int i = 0; i < base->count; i++) {
        const struct fxb_json *item = base->items[i], *change = fxb_map_get(&pending, item->key);
        if (!fxb_json_is(change, FXB_JSON_NULL))
            fxb_json_add(arena, merged, item->key, change ? merge(arena, item, change) : item);
        if (change)
            fxb_map_put(&pending, arena, item->key, NULL);
    }
    for (int i = 0; i < over->count; i++)
        if (fxb_map_get(&pending, over->items[i]->key))
            fxb_json_add(arena, merged, over->items[i]->key, over->items[i]);
    return merged;
}

const struct fxb_json *fxb_document_merge(struct fxb_arena *arena, const struct fxb_json *base,
                                          const struct fxb_json *document)
{
    /* They are two ways to say one thing. */
    if (fxb_json_get(document, "frames"))
        base = fxb_json_with(arena, base, "duration", NULL);
    if (fxb_json_get(document, "duration"))
        base = fxb_json_with(arena, base, "frames", NULL);
    return merge(arena, base, document);
}

/* The rules of `extends`. */
#include "doc/build.h"

#include "json/draft.h"

#include <string.h>

static const struct fxb_json *merge(struct fxb_load *load, const struct fxb_json *base,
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

/* Finds each name's first layer, at any depth. After a merge it only renews the known names. */
static void index_layer(struct fxb_arena *arena, struct fxb_map *named, struct fxb_draft *layer,
                        bool renews)
{
    const char *name = written_name(layer->json);
    if (name && (fxb_map_get(named, name) != NULL) == renews)
        fxb_map_put(named, arena, name, layer);
    if (!fxb_json_is(fxb_json_get(layer->json, "layers"), FXB_JSON_ARRAY))
        return;
    struct fxb_draft *inner = fxb_draft_item(arena, layer, fxb_json_index(layer->json, "layers"));
    for (int i = 0; i < inner->json->count; i++)
        index_layer(arena, named, fxb_draft_item(arena, inner, i), renews);
}

static const struct fxb_json *merge_layers(struct fxb_load *load, const struct fxb_json *base,
                                           const struct fxb_json *over)
{
    struct fxb_arena *arena = load->arena;
    struct fxb_json *start = fxb_json_new(arena, FXB_JSON_ARRAY, over);
    start->items = base->items;
    start->count = base->count;
    struct fxb_draft *merged = fxb_draft_root(arena, start);
    struct fxb_map named = {0};
    for (int i = 0; i < base->count; i++)
        index_layer(arena, &named, fxb_draft_item(arena, merged, i), false);
    struct fxb_error reported_later;
    for (int i = 0; i < over->count && fxb_load_has_room(load, &reported_later); i++) {
        const struct fxb_json *layer = over->items[i];
        struct fxb_draft *old =
            written_name(layer) ? fxb_map_get(&named, written_name(layer)) : NULL;
        if (!old)
            fxb_draft_put(arena, merged, merged->json->count, NULL, layer);
        if (!old || !old->parent)
            continue;
        fxb_draft_put(arena, old->parent, old->index, NULL, merge(load, old->json, layer));
        index_layer(arena, &named, fxb_draft_item(arena, old->parent, old->index), true);
        /* What the merge took out of a group stays out, whatever a later entry does to it. */
        old->parent = NULL;
    }
    return merged->json;
}

/* Its keys are the user's own names, which may well be "keys", "along" or "effect". */
static bool holds_names(const struct fxb_json *object)
{
    static const char *const tables[] = {"vars", "variants", "params", "set"};
    for (size_t i = 0; object->key && i < FXB_COUNT(tables); i++)
        if (strcmp(object->key, tables[i]) == 0)
            return true;
    return object->parent && object->parent->key && strcmp(object->parent->key, "variants") == 0;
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

static const struct fxb_json *merge(struct fxb_load *load, const struct fxb_json *base,
                                    const struct fxb_json *over)
{
    struct fxb_arena *arena = load->arena;
    if (base->type == FXB_JSON_ARRAY && over->type == FXB_JSON_ARRAY &&
        strcmp(over->key, "layers") == 0)
        return merge_layers(load, base, over);
    if (base->type != FXB_JSON_OBJECT || over->type != FXB_JSON_OBJECT)
        return over;
    if (!holds_names(over) && is_animation(base, over))
        return over;
    if (!holds_names(over) && changes_effect(base, over))
        base = fxb_json_with(arena, base, "params", NULL);

    struct fxb_map pending = {0};
    for (int i = 0; i < over->count; i++)
        fxb_map_put(&pending, arena, over->items[i]->key, (void *)over->items[i]);
    struct fxb_json *merged = fxb_json_new(arena, FXB_JSON_OBJECT, over);
    for (int i = 0; i < base->count; i++) {
        const struct fxb_json *item = base->items[i], *change = fxb_map_get(&pending, item->key);
        if (!fxb_json_is(change, FXB_JSON_NULL))
            fxb_json_add(arena, merged, item->key, change ? merge(load, item, change) : item);
        if (change)
            fxb_map_put(&pending, arena, item->key, NULL);
    }
    for (int i = 0; i < over->count; i++)
        if (fxb_map_get(&pending, over->items[i]->key))
            fxb_json_add(arena, merged, over->items[i]->key, over->items[i]);
    return merged;
}

const struct fxb_json *fxb_document_merge(struct fxb_load *load, const struct fxb_json *base,
                                          const struct fxb_json *document)
{
    /* They are two ways to say one thing. */
    if (fxb_json_given(document, "frames"))
        base = fxb_json_with(load->arena, base, "duration", NULL);
    if (fxb_json_given(document, "duration"))
        base = fxb_json_with(load->arena, base, "frames", NULL);
    return merge(load, base, document);
}

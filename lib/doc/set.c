/* NAME=VALUE, from --set, a variant, a sweep or a `use` layer. */
#include "doc/build.h"

#include "base/path.h"
#include "import/import.h"
#include "json/draft.h"

#include <string.h>

/* The layers that answer to one name. A written name wins over any number of aliases. */
struct answer {
    struct fxb_draft *layer;
    bool is_written;
    int count;
};

/* Where the document's vars and layers are. */
struct fxb_set_index {
    struct fxb_load *load;
    struct fxb_draft *document;
    struct fxb_draft *vars;     /* NULL unless they are an object */
    struct fxb_map var_indices; /* by name */
    bool has_layers;            /* the rest is filled in only when a set needs it */
    struct fxb_draft **layers;
    int count;
    struct fxb_map answers;
};

const char *fxb_layer_alias(struct fxb_arena *arena, const struct fxb_json *layer)
{
    const struct fxb_json *effect = fxb_json_get(layer, "effect");
    const struct fxb_json *source = effect ? effect : fxb_json_get(layer, "use");
    if (!fxb_json_is(source, FXB_JSON_STRING))
        return NULL;
    const char *path = source->string;
    if (fxb_path_ends_with(path, "/effect.json") || fxb_path_ends_with(path, "/"))
        path = fxb_path_folder(arena, path);
    return fxb_path_stem(arena, path);
}

static const char *name_of(const struct fxb_set_index *known, const struct fxb_draft *layer,
                           bool *is_written)
{
    const struct fxb_json *name = fxb_json_get(layer->json, "name");
    *is_written = fxb_json_is(name, FXB_JSON_STRING);
    return *is_written ? name->string : fxb_layer_alias(known->load->arena, layer->json);
}

static void add_layer(struct fxb_set_index *known, struct fxb_draft *layer)
{
    struct fxb_arena *arena = known->load->arena;
    *FXB_APPEND(arena, known->layers, known->count) = layer;
    bool is_written;
    const char *name = name_of(known, layer, &is_written);
    if (!name)
        return;
    struct answer *answer = fxb_map_get(&known->answers, name);
    if (!answer)
        fxb_map_put(&known->answers, arena, name, answer = FXB_NEW(arena, struct answer, 1));
    if (!answer->is_written)
        *answer = (struct answer){layer, is_written, is_written ? 1 : answer->count + 1};
}

/* Layers may stand wherever an image does, however deep. */
static void collect_layers(struct fxb_set_index *known, struct fxb_draft *draft, bool may_be_layer)
{
    const struct fxb_json *json = draft->json;
    if (may_be_layer && fxb_json_is_layer(json))
        add_layer(known, draft);
    /* The walk is made for each clip, so it counts although it keeps little. */
    known->load->charged += (size_t)json->count * sizeof *json->items;
    for (int i = 0; i < json->count; i++) {
        const char *key = json->type == FXB_JSON_OBJECT ? json->items[i]->key : "";
        if (json->items[i]->count)
            collect_layers(known, fxb_draft_item(known->load->arena, draft, i),
                           strcmp(key, "params") != 0 && strcmp(key, "set") != 0);
    }
}

static const struct fxb_json *var_named(const struct fxb_set_index *known, const char *name)
{
    const int *index = fxb_map_get(&known->var_indices, name);
    return index && known->vars ? known->vars->json->items[*index] : NULL;
}

/* *effect is NULL for a layer of another kind. */
static bool effect_of(const struct fxb_set_index *known, const struct fxb_draft *layer,
                      const struct fxb_effect **effect, struct fxb_error *err)
{
    const struct fxb_json *json = fxb_json_get(layer->json, "effect");
    if (fxb_json_is(json, FXB_JSON_STRING) && json->string[0] == '$')
        json = var_named(known, json->string + 1);
    *effect = NULL;
    return !fxb_json_is(json, FXB_JSON_STRING) ||
           fxb_effect_load(known->load, fxb_reference_of(known->load->arena, json), effect, err) ||
           fxb_json_blame(err, json);
}

static void offer_params(const struct fxb_effect *effect, struct fxb_suggestion *suggestion)
{
    for (int i = 0; effect && i < effect->signature.param_count; i++)
        fxb_suggestion_offer(suggestion, effect->signature.params[i].name);
}

static bool reject_layer(const struct fxb_set_index *known, const char *name,
                         const struct fxb_json *place, struct fxb_error *err)
{
    const struct answer *answer = fxb_map_get(&known->answers, name);
    if (answer)
        return fxb_json_reject_key(err, place, "%d layers answer to \"%s\"; give one a name",
                                   answer->count, name);
    struct fxb_suggestion suggestion = {.typed = name};
    for (int i = 0; i < known->count; i++) {
        bool is_written;
        const char *label = name_of(known, known->layers[i], &is_written);
        if (label)
            fxb_suggestion_offer(&suggestion, label);
    }
    fxb_json_error(err, place, true, "there is no layer \"%s\"", name);
    return fxb_suggestion_hint(&suggestion, err);
}

/* Where a set lands: `key` in the object `section` of `owner`, or in `owner` itself. */
struct spot {
    struct fxb_draft *owner;
    const char *section, *key;
};

static bool find_in_layer(const struct fxb_set_index *known, const char *name,
                          const struct fxb_json *place, struct spot *spot, struct fxb_error *err)
{
    /* A layer's name may hold dots, and so may a set that passes on to a used document. */
    const char *dot = strchr(name, '.');
    for (const char *next;; dot = next) {
        const char *layer = fxb_arena_copy(known->load->arena, name, (size_t)(dot - name));
        const struct answer *answer = fxb_map_get(&known->answers, layer);
        if (answer && answer->count == 1) {
            spot->owner = answer->layer;
            break;
        }
        next = strchr(dot + 1, '.');
        if (!next)
            return reject_layer(known, layer, place, err);
        if (!fxb_load_has_room(known->load, err))
            return false;
    }
    const struct fxb_effect *effect;
    if (!effect_of(known, spot->owner, &effect, err))
        return false;
    spot->key = dot + 1;
    if (effect && fxb_param_find(&effect->signature, spot->key))
        spot->section = "params";
    else if (fxb_json_get(spot->owner->json, "use") && !fxb_field_find(fxb_layer_fields, spot->key))
        spot->section = "set";
    if (spot->section || fxb_field_find(fxb_layer_fields, spot->key))
        return true;
    struct fxb_suggestion suggestion = {.typed = spot->key};
    offer_params(effect, &suggestion);
    for (const struct fxb_field *field = fxb_layer_fields; field->key; field++)
        fxb_suggestion_offer(&suggestion, field->key);
    fxb_json_error(err, place, true, "the layer has no parameter or key \"%s\"", spot->key);
    return fxb_suggestion_hint(&suggestion, err);
}

static bool find_bare(const struct fxb_set_index *known, const struct fxb_json *document,
                      const struct fxb_json *place, struct spot *spot, struct fxb_error *err)
{
    const struct fxb_effect *effect;
    for (int i = 0; i < known->count; i++) {
        if (!effect_of(known, known->layers[i], &effect, err))
            return false;
        if (!effect || !fxb_param_find(&effect->signature, spot->key))
            continue;
        bool is_written;
        if (spot->section)
            return fxb_json_reject_key(
                err, place, "several layers have \"%s\"; name one, as in %s.%s", spot->key,
                name_of(known, spot->owner, &is_written), spot->key);
        spot->owner = known->layers[i];
        spot->section = "params";
    }
    if (spot->section || strcmp(spot->key, "seed") == 0 || strcmp(spot->key, "background") == 0)
        return true;
    struct fxb_suggestion suggestion = {.typed = spot->key};
    for (int i = 0; known->vars && i < known->vars->json->count; i++)
        fxb_suggestion_offer(&suggestion, known->vars->json->items[i]->key);
    for (int i = 0; i < known->count; i++)
        if (effect_of(known, known->layers[i], &effect, err))
            offer_params(effect, &suggestion);
    fxb_json_error(err, place, true, "%s has no var or parameter \"%s\"", document->source->path,
                   spot->key);
    return fxb_suggestion_hint(&suggestion, err);
}

static struct fxb_draft *member(struct fxb_arena *arena, struct fxb_draft *object, const char *key)
{
    return fxb_json_get(object->json, key)
               ? fxb_draft_item(arena, object, fxb_json_index(object->json, key))
               : NULL;
}

static struct fxb_set_index *start_index(struct fxb_load *load, const struct fxb_json *document)
{
    struct fxb_arena *arena = load->arena;
    struct fxb_set_index *known = FXB_NEW(arena, struct fxb_set_index, 1);
    known->load = load;
    known->document = fxb_draft_root(arena, document);
    if (fxb_json_is(fxb_json_get(document, "vars"), FXB_JSON_OBJECT))
        known->vars = member(arena, known->document, "vars");
    for (int i = 0; known->vars && i < known->vars->json->count; i++) {
        int *index = FXB_NEW(arena, int, 1);
        *index = i;
        fxb_map_put(&known->var_indices, arena, known->vars->json->items[i]->key, index);
    }
    return known;
}

static bool find_spot(struct fxb_set_index *known, const char *name, const struct fxb_json *place,
                      struct spot *spot, struct fxb_error *err)
{
    if (!known->has_layers) {
        struct fxb_draft *layers = member(known->load->arena, known->document, "layers");
        if (layers)
            collect_layers(known, layers, false);
        if (known->vars)
            collect_layers(known, known->vars, false);
        known->has_layers = true;
    }
    *spot = (struct spot){.owner = known->document, .key = name};
    return strchr(name, '.') ? find_in_layer(known, name, place, spot, err)
                             : find_bare(known, known->document->json, place, spot, err);
}

static bool holds_layer(struct fxb_load *load, const struct fxb_json *json)
{
    load->charged += json ? (size_t)json->count * sizeof *json->items : 0;
    for (int i = 0; json && i < json->count; i++)
        if (holds_layer(load, json->items[i]))
            return true;
    return fxb_json_is_layer(json);
}

/* The index holds only while no layer comes, goes or changes its name. */
static void put(struct fxb_setter *setter, struct fxb_draft *object, int index, const char *key,
                const struct fxb_json *value)
{
    const struct fxb_json *old = index < object->json->count ? object->json->items[index] : NULL;
    const bool is_renamed = !strcmp(key, "name") || !strcmp(key, "effect") || !strcmp(key, "use");
    fxb_draft_put(setter->load->arena, object, index, key, value);
    *setter->document = setter->index->document->json;
    if (is_renamed || holds_layer(setter->load, old) || holds_layer(setter->load, value))
        setter->index = NULL;
}

bool fxb_set_apply(struct fxb_setter *setter, const char *name, const struct fxb_json *value,
                   const struct fxb_json *place, const char **target, struct fxb_error *err)
{
    struct fxb_arena *arena = setter->load->arena;
    if (!fxb_load_has_room(setter->load, err))
        return false;
    if (!setter->index)
        setter->index = start_index(setter->load, *setter->document);
    const int *var = fxb_map_get(&setter->index->var_indices, name);
    if (var) {
        *target = name;
        put(setter, setter->index->vars, *var, name, value);
        return true;
    }
    struct spot spot;
    if (!find_spot(setter->index, name, place, &spot, err))
        return false;
    const struct fxb_json *owner = spot.owner->json;
    const char *key = spot.section ? spot.section : spot.key;
    if (spot.section) {
        const struct fxb_json *section = fxb_json_given(owner, spot.section);
        if (section && !fxb_json_expect(section, FXB_JSON_OBJECT, err))
            return false;
        value = fxb_json_with(arena, section, spot.key, value);
    }
    *target = fxb_format(arena, "%s:%u:%s:%s", owner->source->path, owner->offset, key, spot.key);
    put(setter, spot.owner, fxb_json_index(owner, key), key, value);
    return true;
}

/* NAME=VALUE, from --set, a variant, a sweep or a `use` layer. */
#include "doc/build.h"

#include "base/path.h"

#include <string.h>

struct search {
    struct fxb_load *load;
    const struct fxb_json *vars;
    const struct fxb_json **layers;
    int count;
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

/* Layers may stand wherever an image does, however deep. */
static void collect_layers(struct search *search, const struct fxb_json *json, bool may_be_layer)
{
    if (may_be_layer && fxb_json_is_layer(json))
        *FXB_APPEND(search->load->arena, search->layers, search->count) = json;
    for (int i = 0; i < json->count; i++) {
        const char *key = json->type == FXB_JSON_OBJECT ? json->items[i]->key : "";
        collect_layers(search, json->items[i], strcmp(key, "params") && strcmp(key, "set"));
    }
}

static const char *name_of(const struct search *search, const struct fxb_json *layer,
                           bool *is_written)
{
    const struct fxb_json *name = fxb_json_get(layer, "name");
    *is_written = fxb_json_is(name, FXB_JSON_STRING);
    return *is_written ? name->string : fxb_layer_alias(search->load->arena, layer);
}

/* *effect is NULL for a layer of another kind. */
static bool effect_of(const struct search *search, const struct fxb_json *layer,
                      const struct fxb_effect **effect, struct fxb_error *err)
{
    const struct fxb_json *json = fxb_json_get(layer, "effect");
    if (fxb_json_is(json, FXB_JSON_STRING) && json->string[0] == '$')
        json = fxb_json_get(search->vars, json->string + 1);
    *effect = NULL;
    return !fxb_json_is(json, FXB_JSON_STRING) ||
           fxb_effect_load(search->load, fxb_reference_of(search->load->arena, json), effect,
                           err) ||
           fxb_json_blame(err, json);
}

static void offer_params(const struct fxb_effect *effect, struct fxb_suggestion *suggestion)
{
    for (int i = 0; effect && i < effect->signature.param_count; i++)
        fxb_suggestion_offer(suggestion, effect->signature.params[i].name);
}

static bool find_layer(const struct search *search, const char *name, const struct fxb_json *place,
                       const struct fxb_json **out, struct fxb_error *err)
{
    int unnamed_count = 0;
    bool is_written;
    for (int i = 0; i < search->count; i++) {
        const char *known = name_of(search, search->layers[i], &is_written);
        if (!known || strcmp(known, name) != 0)
            continue;
        *out = search->layers[i];
        if (is_written)
            return true;
        unnamed_count++;
    }
    if (unnamed_count == 1)
        return true;
    if (unnamed_count)
        return fxb_json_reject_key(err, place, "%d layers answer to \"%s\"; give one a name",
                                   unnamed_count, name);
    struct fxb_suggestion suggestion = {.typed = name};
    for (int i = 0; i < search->count; i++) {
        const char *known = name_of(search, search->layers[i], &is_written);
        if (known)
            fxb_suggestion_offer(&suggestion, known);
    }
    fxb_json_error(err, place, true, "there is no layer \"%s\"", name);
    return fxb_suggestion_hint(&suggestion, err);
}

/* Where a set lands: `key` in the object `section` of `owner`, or in `owner` itself. */
struct spot {
    const struct fxb_json *owner;
    const char *section, *key;
};

static bool find_in_layer(const struct search *search, const char *name,
                          const struct fxb_json *place, struct spot *spot, struct fxb_error *err)
{
    /* A layer's name may hold dots, and so may a set that passes on to a used document. */
    const char *dot = strchr(name, '.');
    while (!find_layer(search, fxb_arena_copy(search->load->arena, name, (size_t)(dot - name)),
                       place, &spot->owner, err)) {
        dot = strchr(dot + 1, '.');
        if (!dot)
            return false;
    }
    const struct fxb_effect *effect;
    if (!effect_of(search, spot->owner, &effect, err))
        return false;
    spot->key = dot + 1;
    if (effect && fxb_param_find(&effect->signature, spot->key))
        spot->section = "params";
    else if (fxb_json_get(spot->owner, "use") && !fxb_field_find(fxb_layer_fields, spot->key))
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

static bool find_bare(const struct search *search, const struct fxb_json *document,
                      const struct fxb_json *place, struct spot *spot, struct fxb_error *err)
{
    const struct fxb_effect *effect;
    for (int i = 0; i < search->count; i++) {
        if (!effect_of(search, search->layers[i], &effect, err))
            return false;
        if (!effect || !fxb_param_find(&effect->signature, spot->key))
            continue;
        bool is_written;
        if (spot->section)
            return fxb_json_reject_key(
                err, place, "several layers have \"%s\"; name one, as in %s.%s", spot->key,
                name_of(search, spot->owner, &is_written), spot->key);
        spot->owner = search->layers[i];
        spot->section = "params";
    }
    if (spot->section || strcmp(spot->key, "seed") == 0 || strcmp(spot->key, "background") == 0)
        return true;
    struct fxb_suggestion suggestion = {.typed = spot->key};
    for (int i = 0; fxb_json_is(search->vars, FXB_JSON_OBJECT) && i < search->vars->count; i++)
        fxb_suggestion_offer(&suggestion, search->vars->items[i]->key);
    for (int i = 0; i < search->count; i++)
        if (effect_of(search, search->layers[i], &effect, err))
            offer_params(effect, &suggestion);
    fxb_json_error(err, place, true, "%s has no var or parameter \"%s\"", document->source->path,
                   spot->key);
    return fxb_suggestion_hint(&suggestion, err);
}

static bool find_spot(struct fxb_load *load, const struct fxb_json *document, const char *name,
                      const struct fxb_json *place, struct spot *spot, struct fxb_error *err)
{
    struct search search = {.load = load, .vars = fxb_json_get(document, "vars")};
    *spot = (struct spot){.owner = document, .key = name};
    if (fxb_json_get(search.vars, name)) {
        spot->section = "vars";
        return true;
    }
    if (fxb_json_get(document, "layers"))
        collect_layers(&search, fxb_json_get(document, "layers"), false);
    if (search.vars)
        collect_layers(&search, search.vars, false);
    return strchr(name, '.') ? find_in_layer(&search, name, place, spot, err)
                             : find_bare(&search, document, place, spot, err);
}

bool fxb_set_apply(struct fxb_load *load, const struct fxb_json **document, const char *name,
                   const struct fxb_json *value, const struct fxb_json *place, const char **target,
                   struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    struct spot spot;
    if (!find_spot(load, *document, name, place, &spot, err))
        return false;
    const char *key = spot.key;
    if (spot.section) {
        const struct fxb_json *section = fxb_json_get(spot.owner, spot.section);
        if (fxb_json_is(section, FXB_JSON_NULL))
            section = NULL;
        if (section && !fxb_json_expect(section, FXB_JSON_OBJECT, err))
            return false;
        value = fxb_json_with(arena, section, key, value);
        key = spot.section;
    }
    *target = strcmp(key, "vars") == 0 ? name
                                       : fxb_format(arena, "%s:%u:%s:%s", spot.owner->source->path,
                                                    spot.owner->offset, key, spot.key);
    *document = fxb_json_replace(arena, *document, spot.owner,
                                 fxb_json_with(arena, spot.owner, key, value));
    return true;
}

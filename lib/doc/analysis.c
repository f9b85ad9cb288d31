/* What only the whole scene shows: which layer "@name" means, cycles, and what never changes. */
#include "doc/build.h"

#include "base/limits.h"

#include <math.h>
#include <string.h>

struct analysis {
    struct fxb_build *build;
    /* Each gives a layer; or, for an alias that several layers have, this struct. */
    struct fxb_map names, aliases;
    const struct fxb_layer *path[FXB_MAX_NESTING];
    int depth, visit;
};

static const char *label_of(struct fxb_arena *arena, const struct fxb_layer *layer)
{
    return layer->name ? layer->name : fxb_layer_alias(arena, layer->json);
}

/* Within a copy of `repeat`, a name means that copy's own layer. */
static const char *key_within(struct fxb_arena *arena, const struct fxb_layer *copy,
                              const char *label)
{
    return copy && label ? fxb_format(arena, "\n%d %s", copy->slot, label) : label;
}

static bool index_names(struct analysis *analysis, struct fxb_error *err)
{
    struct fxb_arena *arena = analysis->build->arena;
    const struct fxb_scene *scene = analysis->build->scene;
    for (int i = 0; i < scene->all_count; i++) {
        struct fxb_layer *layer = scene->all_layers[i];
        const char *label = label_of(arena, layer);
        const char *key = key_within(arena, layer->copy, label);
        struct fxb_map *map = layer->name ? &analysis->names : &analysis->aliases;
        const struct fxb_layer *twin = label ? fxb_map_get(map, key) : NULL;
        /* A layer that is kept in a var is built once for each of its readers. */
        if (!label || (twin && layer->name && twin->json == layer->json))
            continue;
        if (twin && layer->name)
            return fxb_json_reject(err, fxb_json_get(layer->json, "name"),
                                   "another layer is already named \"%s\"", label);
        fxb_map_put(map, arena, key, twin ? (void *)analysis : layer);
    }
    return true;
}

static void *find_within(struct analysis *analysis, const struct fxb_layer *copy, const char *name)
{
    const char *key = key_within(analysis->build->arena, copy, name);
    void *found = fxb_map_get(&analysis->names, key);
    found = found ? found : fxb_map_get(&analysis->aliases, key);
    return found || !copy ? found
                          : find_within(analysis, copy->parent ? copy->parent->copy : NULL, name);
}

/* `copy` is the reader's. */
static bool resolve(struct analysis *analysis, const struct fxb_layer *copy, struct fxb_link *link,
                    struct fxb_error *err)
{
    const char *name = link->json->string + 1;
    void *found = find_within(analysis, copy, name);
    if (found == analysis)
        return fxb_json_reject(err, link->json, "several layers answer to \"%s\"; give one a name",
                               name);
    link->layer = found;
    if (found)
        return true;
    const struct fxb_scene *scene = analysis->build->scene;
    struct fxb_suggestion suggestion = {.typed = name};
    for (int i = 0; i < scene->all_count; i++) {
        const char *label = label_of(analysis->build->arena, scene->all_layers[i]);
        if (label && strcmp(label, name) == 0)
            return fxb_json_reject(err, link->json, "\"%s\" has several copies", name) ||
                   fxb_hint(err, "put the layer with \"repeat\" in a group, and read that");
    }
    for (int i = 0; i < scene->all_count; i++)
        if (scene->all_layers[i]->name)
            fxb_suggestion_offer(&suggestion, scene->all_layers[i]->name);
    fxb_json_error(err, link->json, false, "there is no layer \"%s\"", name);
    return fxb_suggestion_hint(&suggestion, err);
}

static bool reject_cycle(const struct analysis *analysis, const struct fxb_layer *layer,
                         const struct fxb_json *place, struct fxb_error *err)
{
    struct fxb_arena *arena = analysis->build->arena;
    struct fxb_buffer cycle = {0};
    int from = 0;
    while (analysis->path[from] != layer)
        from++;
    for (int i = from; i <= analysis->depth; i++) {
        const char *label = label_of(arena, i < analysis->depth ? analysis->path[i] : layer);
        fxb_buffer_printf(&cycle, "%s%s", i > from ? " -> " : "", label ? label : "a group");
    }
    return fxb_json_reject(err, place, "layers need each other in a cycle: %s",
                           fxb_buffer_finish(&cycle, arena));
}

static bool moves(const struct fxb_layer *layer)
{
    return !layer->rect->is_constant || !layer->offset->is_constant ||
           !layer->rotation->is_constant || !layer->scale->is_constant ||
           (layer->pivot && !layer->pivot->is_constant);
}

/* Whether the two keep their places relative to each other. */
static bool move_together(const struct fxb_layer *a, const struct fxb_layer *b)
{
    const struct fxb_layer *shared = NULL;
    for (const struct fxb_layer *left = a; left && !shared; left = left->parent)
        for (const struct fxb_layer *right = b; right && !shared; right = right->parent)
            shared = left == right ? left : NULL;
    bool together = true;
    for (; a != shared; a = a->parent)
        together &= !moves(a);
    for (; b != shared; b = b->parent)
        together &= !moves(b);
    return together;
}

static bool is_always_on(const struct fxb_layer *layer)
{
    return isinf(layer->begin) && isinf(layer->end) && layer->opacity->is_constant;
}

static bool visit(struct analysis *analysis, struct fxb_layer *layer, const struct fxb_json *place,
                  struct fxb_error *err);

static bool visit_part(struct analysis *analysis, struct fxb_layer *whole, struct fxb_layer *part,
                       const struct fxb_json *place, struct fxb_error *err)
{
    if (!visit(analysis, part, place, err))
        return false;

    if (whole->height <= part->height)
        whole->height = part->height + 1;
    return true;
}

static bool visit_link(struct analysis *analysis, struct fxb_layer *reader, struct fxb_link *link,
                       struct fxb_error *err)
{
    const struct fxb_layer *layer = link->layer;
    if (!layer)
        return true;
    if (!visit_part(analysis, reader, link->layer, link->json, err))
        return false;
    link->changes = layer->changes & (FXB_CHANGES_CONTENT | FXB_CHANGES_MASK | FXB_CHANGES_INPUT);
    link->changes |= is_always_on(layer) ? 0 : FXB_CHANGES_PRESENCE;
    link->changes |= link->is_placed && !move_together(reader, layer) ? FXB_CHANGES_PLACEMENT : 0;
    return true;
}

/* Whether it is made from a layer that is itself waiting for the one in hand. */
static bool closes_cycle(const struct analysis *analysis, struct fxb_layer *layer)
{
    if (!layer || layer->analysis == FXB_ANALYSIS_DONE || layer->visit == analysis->visit)
        return false;
    layer->visit = analysis->visit;
    bool closes =
        layer->analysis == FXB_ANALYSIS_ENTERED || closes_cycle(analysis, layer->mask.layer);
    for (int i = 0; !closes && i < layer->dependencies.link_count; i++)
        closes = closes_cycle(analysis, layer->dependencies.links[i]->layer);
    for (int i = 0; !closes && i < layer->layer_count; i++)
        closes = closes_cycle(analysis, layer->layers[i]);
    return closes;
}

/* A filter that is read by a layer beneath it works on what lies beneath that layer. */
static bool visit_beneath(struct analysis *analysis, struct fxb_layer *layer, struct fxb_error *err)
{
    const struct fxb_layer *parent = layer->parent;
    struct fxb_layer *const *siblings = parent ? parent->layers : layer->scene->layers;
    int index = 0;
    const int count = parent ? parent->layer_count : layer->scene->layer_count;
    while (index < count && siblings[index] != layer)
        index++;
    layer->beneath = siblings;
    for (int i = 0; index < count && i < index; i++, layer->beneath_count++) {
        analysis->visit++;
        if (closes_cycle(analysis, siblings[i]))
            break;
        if (!visit_part(analysis, layer, siblings[i], siblings[i]->json, err))
            return false;
        if (fxb_layer_changes_stack(siblings[i]) || moves(layer))
            layer->changes |= FXB_CHANGES_INPUT;
    }
    return true;
}

/* A layer is read again once the layers whose state it reads are final. */
static bool visit_states(struct analysis *analysis, struct fxb_layer *layer, struct fxb_error *err)
{
    bool is_stale = layer->is_state_read && !layer->has_state;
    for (int i = 0; i < layer->dependencies.link_count; i++) {
        struct fxb_link *link = layer->dependencies.links[i];
        if (!link->is_state)
            continue;
        if (!visit_part(analysis, layer, link->layer, link->json, err))
            return false;
        link->args = &link->layer->args;
        is_stale = true;
    }
    return !is_stale || fxb_instance_revise(layer, err);
}

static bool visit_content(struct analysis *analysis, struct fxb_layer *layer, struct fxb_error *err)
{
    bool changes = layer->dependencies.animated_count > 0 ||
                   (layer->used && !layer->used->is_constant) ||
                   (layer->effect && layer->effect->is_timed);
    for (int i = 0; i < layer->dependencies.link_count; i++) {
        if (!visit_link(analysis, layer, layer->dependencies.links[i], err))
            return false;
        changes |= layer->dependencies.links[i]->changes != 0;
    }
    for (int i = 0; i < layer->layer_count; i++) {
        if (!visit_part(analysis, layer, layer->layers[i], layer->layers[i]->json, err))
            return false;
        changes |= fxb_layer_changes_stack(layer->layers[i]) != 0;
    }
    layer->changes |= changes ? FXB_CHANGES_CONTENT : 0;
    return !layer->is_filter ||
           !(layer->is_read || layer->has_state || layer->scene->settings.tile) ||
           visit_beneath(analysis, layer, err);
}

static bool visit(struct analysis *analysis, struct fxb_layer *layer, const struct fxb_json *place,
                  struct fxb_error *err)
{
    if (layer->analysis == FXB_ANALYSIS_ENTERED)
        return reject_cycle(analysis, layer, place, err);
    if (analysis->depth + layer->height >= FXB_MAX_NESTING)
        return fxb_json_reject(err, place, "layers read each other past the limit of %d deep",
                               FXB_MAX_NESTING);
    if (layer->analysis == FXB_ANALYSIS_DONE)
        return true;

    layer->analysis = FXB_ANALYSIS_ENTERED;
    analysis->path[analysis->depth++] = layer;
    if (!visit_states(analysis, layer, err) || !visit_content(analysis, layer, err) ||
        !visit_link(analysis, layer, &layer->mask, err))
        return false;
    analysis->depth--;
    layer->analysis = FXB_ANALYSIS_DONE;
    layer->changes |=
        (moves(layer) ? FXB_CHANGES_PLACEMENT : 0) | (layer->mask.changes ? FXB_CHANGES_MASK : 0) |
        (is_always_on(layer) && layer->visible->is_constant ? 0 : FXB_CHANGES_PRESENCE);
    return true;
}

bool fxb_layer_is_hidden(const struct fxb_layer *layer)
{
    return layer->visible->is_constant && layer->visible->last[0] < 0.5;
}

bool fxb_layer_sees_background(const struct fxb_layer *layer)
{
    return !layer->parent && layer->scene->background &&
           (layer->blend == FXB_BLEND_MULTIPLY || layer->blend == FXB_BLEND_SCREEN ||
            layer->blend >= FXB_BLEND_OVERLAY);
}

unsigned fxb_layer_changes_stack(const struct fxb_layer *layer)
{
    if (fxb_layer_is_hidden(layer))
        return 0;
    const bool sees_change =
        fxb_layer_sees_background(layer) && !layer->scene->background->is_constant;
    return (layer->changes & ~(unsigned)FXB_CHANGES_INPUT) | (sees_change ? FXB_CHANGES_INPUT : 0);
}

static bool resolve_links(struct analysis *analysis, struct fxb_layer *reader,
                          struct fxb_error *err)
{
    for (int i = 0; i <= reader->dependencies.link_count; i++) {
        struct fxb_link *link =
            i < reader->dependencies.link_count ? reader->dependencies.links[i] : &reader->mask;
        if (!link->json || link->image)
            continue;
        if (!link->layer && !resolve(analysis, reader->copy, link, err))
            return false;
        if (link->is_state && !(link->layer->effect && link->layer->effect->step_pass_count))
            return fxb_json_reject(err, link->json, "that layer is no simulation");
        link->layer->is_state_read |= link->is_state;
        link->layer->is_read |= !link->is_state;
        link->layer->is_map |= link->is_map;
    }
    return true;
}

bool fxb_scene_analyse(struct fxb_build *build, struct fxb_error *err)
{
    struct fxb_scene *scene = build->scene;
    struct analysis analysis = {.build = build};
    if (!index_names(&analysis, err))
        return false;
    for (int i = 0; i < scene->all_count; i++) {
        if (!resolve_links(&analysis, scene->all_layers[i], err))
            return false;
        scene->draws += 1 + (scene->all_layers[i]->used ? scene->all_layers[i]->used->draws : 0);
    }
    scene->is_constant = !scene->background || scene->background->is_constant;
    for (int i = 0; i < scene->layer_count; i++) {
        struct fxb_layer *layer = scene->layers[i];
        if (!visit(&analysis, layer, layer->json, err))
            return false;
        scene->is_constant &= !fxb_layer_changes_stack(layer);
    }

    if (!scene->is_constant)
        scene->draws *= scene->settings.loop == FXB_LOOP_CROSSFADE ? 2 : 1;
    if (!scene->is_constant && build->user)
        scene->draws *= scene->settings.motion_blur;
    return scene->draws <= FXB_MAX_DRAWS ||
           fxb_json_reject(err, build->json,
                           "one frame would draw %.0f layers, past the limit of %d", scene->draws,
                           FXB_MAX_DRAWS);
}

bool fxb_scene_read_layer(struct fxb_arena *arena, const struct fxb_scene *scene,
                          const struct fxb_json *name, const struct fxb_layer **out,
                          struct fxb_error *err)
{
    struct fxb_build build = {.arena = arena, .scene = (struct fxb_scene *)scene};
    struct analysis analysis = {.build = &build};
    struct fxb_link link = {.json = name};
    if (!index_names(&analysis, err) || !resolve(&analysis, NULL, &link, err))
        return false;
    struct fxb_layer *layer = link.layer;
    if (layer->is_filter && !layer->beneath && !visit_beneath(&analysis, layer, err))
        return false;
    layer->is_read = true;
    for (const struct fxb_layer *outer = layer; outer; outer = outer->parent)
        build.scene->is_constant &= !outer->changes;
    *out = layer;
    return true;
}

/* A layer's own keys, and lists of layers. */
#include "doc/build.h"

#include "anim/calculus.h"
#include "base/limits.h"
#include "import/import.h"

#include <math.h>
#include <string.h>

#define FARTHEST 1e6

static const char *const blend_names[] = {"normal",      "add",        "multiply",   "screen",
                                          "erase",       "overlay",    "darken",     "lighten",
                                          "color-dodge", "color-burn", "hard-light", "soft-light",
                                          "difference",  "exclusion",  "subtract",   NULL};

static const char *const mask_mode_names[] = {
    "auto", "alpha", "luminance", "inverse-alpha", "inverse-luminance", NULL};

struct written {
    const char *name, *description;
    const struct fxb_json *effect, *params, *layers, *use, *set, *seed;
    const struct fxb_json *rect, *offset, *rotation, *scale, *pivot, *opacity, *mask, *visible;
    enum fxb_blend blend;
    enum fxb_mask_mode mask_mode;
    double begin, end;
    const struct fxb_json *time, *speed;
    int step, repeat;
};

#define KEY(m) FXB_FIELD(struct written, m)
const struct fxb_field fxb_layer_fields[] = {
    {KEY(name), .doc = "Unique in the document; for --set, extends and \"@name\"."},
    {KEY(description), .doc = "A note for the document's readers."},
    {KEY(effect), .schema = "effect",
     .doc = "A built-in effect's name, or the path of a manifest or shader."},
    {KEY(params), .schema = "object", .doc = "The effect's parameters."},
    {KEY(layers), .schema = "layers",
     .doc = "Makes it a group, drawn off screen; these are placed from its corner."},
    {KEY(use), .schema = "preset",
     .doc = "A preset or the path of a document, whose canvas is fitted to the rect."},
    {KEY(set), .schema = "object",
     .doc = "Changes to the used document: NAME: VALUE, as for --set."},
    {KEY(seed), .schema = "value", .def_doc = "from the layer's name",
     .doc = "The used document's seed. For an effect, which of the document's random patterns "
            "it takes."},
    {KEY(rect), .schema = "value", .def_doc = "the canvas or group",
     .doc = "[x, y, width, height], in pixels."},
    {KEY(offset), .schema = "value", .def = "[0, 0]", .doc = "Moves the layer, in pixels."},
    {KEY(rotation), .schema = "value", .def = "0", .doc = "Degrees clockwise about the pivot."},
    {KEY(scale), .schema = "value", .def = "1",
     .doc = "About the pivot: one number, or [x, y]. Negative flips."},
    {KEY(pivot), .schema = "value", .def_doc = "the middle",
     .doc = "Pixels from the rect's top left."},
    {KEY(opacity), .schema = "value", .def = "1", .doc = "From 0 to 1."},
    {FXB_CHOICE_FIELD(struct written, blend, blend_names), .def = "\"normal\"",
     .doc = "How it combines with what lies beneath. add is light: it leaves alpha as it is."},
    {KEY(mask), .schema = "image", .doc = "An image that shows and hides parts of the layer."},
    {FXB_CHOICE_FIELD(struct written, mask_mode, mask_mode_names), .def = "\"auto\"",
     .doc = "What of the mask shows the layer. auto is alpha, or luminance for an opaque file."},
    {KEY(visible), .schema = "value", .def = "true",
     .doc = "An invisible layer can still be read as \"@name\"."},
    {KEY(begin), .min = -FARTHEST, .max = FARTHEST,
     .doc = "When it appears and its own clock starts, in seconds."},
    {KEY(end), .min = -FARTHEST, .max = FARTHEST, .doc = "When it is gone, in seconds."},
    {KEY(time), .schema = "value", .def_doc = "t",
     .doc = "The seconds of its content that are shown. Its own rect, transform and opacity keep "
            "their time."},
    {KEY(speed), .schema = "value", .def_doc = "1",
     .doc = "In place of time: how fast its content plays. A loop plays a whole number of times."},
    {KEY(step), .def = "1", .min = 1, .max = FXB_MAX_FRAMES,
     .doc = "Holds each picture, and its place, for this many frames."},
    {KEY(repeat), .def_doc = "one layer", .min = 0, .max = FXB_MAX_LAYERS,
     .doc = "This many copies, whose expressions see index, from 0, and count."},
    {0},
};

bool fxb_read_value(const struct fxb_reading *reading, const struct fxb_json *json,
                    struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err)
{
    if (!fxb_value_parse(reading->scope, json, shape, out, err))
        return false;
    fxb_dependencies_add(reading->scope->arena, &reading->layer->dependencies, *out);
    return true;
}

static struct fxb_layer *add_layer(struct fxb_build *build, const struct fxb_json *json,
                                   const struct fxb_layer *parent)
{
    struct fxb_layer *layer = FXB_NEW(build->arena, struct fxb_layer, 1);
    *layer = (struct fxb_layer){.json = json,
                                .parent = parent,
                                .scene = build->scene,
                                .slot = build->clip->slot_count++,
                                .clock = parent ? parent->clock : build->scene->clock,
                                .copy = parent ? parent->copy : NULL,
                                .begin = -HUGE_VAL,
                                .end = HUGE_VAL};
    *FXB_APPEND(build->arena, build->scene->all_layers, build->scene->all_count) = layer;
    return layer;
}

static struct fxb_value *whole_rect(const struct fxb_build *build, const struct fxb_layer *parent)
{
    struct fxb_arena *arena = build->arena;
    struct fxb_value *parts[4] = {0};
    for (int axis = 0; axis < 2; axis++) {
        parts[axis] = fxb_value_number(arena, 0);
        parts[2 + axis] = parent ? fxb_value_component(arena, parent->rect, 2 + axis)
                                 : fxb_value_number(arena, build->scene->settings.size[axis]);
    }
    return fxb_value_join(arena, parts, 4);
}

/* `begin` and `end` are on the parent's clock. */
static bool set_window(struct fxb_layer *layer, const struct written *written,
                       struct fxb_error *err)
{
    struct fxb_clock *clock = &layer->clock;
    const struct fxb_clock outer = *clock;
    const double outer_end = outer.first + outer.duration;
    layer->begin = outer.origin + written->begin;
    layer->end = outer.origin + written->end;
    if (layer->end <= layer->begin)
        return fxb_json_reject(err, fxb_json_get(layer->json, "end"),
                               "the layer ends before it begins");
    if (isfinite(layer->begin))
        clock->origin = clock->first = layer->begin;
    if (isfinite(layer->begin) || isfinite(layer->end))
        clock->duration =
            fmax((isfinite(layer->end) ? layer->end : outer_end) - clock->first, 1 / clock->fps);
    /* A layer that comes and goes plays once each time round, even in a loop. */
    if (layer->begin > outer.first + FXB_TIME_SLACK || layer->end < outer_end - FXB_TIME_SLACK) {
        clock->period = 0;
        clock->repeats = false;
    }
    return true;
}

static bool parse_time(const struct fxb_reading *reading, const struct written *written,
                       struct fxb_error *err)
{
    const struct fxb_shape shape = {.size = 1, .min = -FARTHEST, .max = FARTHEST};
    struct fxb_layer *layer = reading->layer;
    struct fxb_value *speed, *per_period;
    layer->step = written->step;
    layer->replays = written->speed && !written->use; /* which has a clock of its own */
    if (written->time && written->speed)
        return fxb_json_reject_key(err, written->speed,
                                   "a layer has \"time\" or \"speed\", not both") ||
               fxb_hint(err, "multiply t in the time");
    if (written->time)
        return fxb_value_parse(reading->scope, written->time, shape, &layer->time, err);
    return !written->speed ||
           (fxb_value_parse(reading->scope, written->speed, shape, &speed, err) &&
            fxb_value_integral(reading->scope, speed, layer->clock.period, written->speed,
                               &layer->time, &per_period, err));
}

static bool parse_placement(const struct fxb_reading *reading, const struct written *written,
                            struct fxb_error *err)
{
    const struct fxb_scope *scope = reading->scope;
    struct fxb_layer *layer = reading->layer;
    const struct fxb_json *mask = written->mask;
    const struct fxb_shape rect = {.size = 4, .min = -FARTHEST, .max = FARTHEST};
    const struct fxb_shape pair = {.size = 2, .min = -FARTHEST, .max = FARTHEST};
    const struct fxb_shape share = {.size = 1, .max = 1};
    if (!written->rect)
        layer->rect = whole_rect(reading->build, layer->parent);
    else if (!fxb_value_parse(scope, written->rect, rect, &layer->rect, err))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        struct fxb_value *side = fxb_value_component(scope->arena, layer->rect, 2 + axis);
        if (side->literal && side->last[0] < 0)
            return fxb_json_reject(err, side->literal, "a rect's size cannot be negative");
        fxb_dependencies_add(scope->arena, &layer->dependencies, side);
    }
    const bool by_luminance =
        layer->mask_mode == FXB_MASK_LUMINANCE || layer->mask_mode == FXB_MASK_INVERSE_LUMINANCE;
    const bool ok =
        fxb_value_parse(scope, written->offset, pair, &layer->offset, err) &&
        fxb_value_parse(scope, written->rotation, FXB_SCALAR, &layer->rotation, err) &&
        fxb_value_parse(scope, written->scale, pair, &layer->scale, err) &&
        (!written->pivot || fxb_value_parse(scope, written->pivot, pair, &layer->pivot, err)) &&
        fxb_value_parse(scope, written->opacity, share, &layer->opacity, err) &&
        fxb_value_parse(scope, written->visible, share, &layer->visible, err) &&
        (!mask || (fxb_scope_resolve(scope, &mask, err) &&
                   fxb_link_parse(reading->build, layer, mask, true, &layer->mask, err)));
    if (layer->mask.is_opaque && layer->mask_mode == FXB_MASK_AUTO)
        layer->mask_mode = FXB_MASK_LUMINANCE;
    /* Luminance is that of the encoded colours, in any colour space. */
    if (by_luminance || layer->mask.image || layer->mask.is_opaque)
        layer->mask.encoding = FXB_ENCODING_PREMULTIPLIED;
    return ok;
}

/* From its name, or its turn among its effect's layers, so that adding others changes nothing. */
static bool pick_seed(struct fxb_build *build, const struct written *written,
                      struct fxb_layer *layer, struct fxb_error *err)
{
    const char *alias = fxb_layer_alias(build->arena, layer->json);
    double number = 0;
    uint64_t hash = (uint32_t)build->scene->settings.seed;
    if (written->seed) {
        if (!fxb_constant_parse(build->scope, written->seed, &number, err))
            return false;
    } else if (layer->name) {
        hash = fxb_hash_text(layer->name, hash);
        number = build->copy_number;
    } else if (alias) {
        double *turn = fxb_map_get(&build->effect_counts, alias);
        if (!turn) {
            turn = FXB_NEW(build->arena, double, 1);
            fxb_map_put(&build->effect_counts, build->arena, alias, turn);
        }
        number = (*turn)++;
    }
    layer->seed = (uint32_t)fxb_hash(&number, sizeof number, hash);
    return true;
}

static bool apply_sets(const struct fxb_reading *reading, const struct fxb_json *sets,
                       const struct fxb_json **document, struct fxb_error *err)
{
    if (!fxb_json_expect(sets, FXB_JSON_OBJECT, err))
        return false;
    struct fxb_setter setter = {.load = reading->build->load, .document = document};
    for (int i = 0; i < sets->count; i++) {
        const struct fxb_json *set = sets->items[i], *value = set;
        const char *target;
        /* "$name" is this document's var. Anything else, "$$" too, is read in the used one. */
        if (!fxb_scope_follow(reading->scope, &value, err) ||
            !fxb_set_apply(&setter, set->key, value, set, &target, err))
            return false;
    }
    return true;
}

static bool parse_use(const struct fxb_reading *reading, const struct written *written,
                      struct fxb_error *err)
{
    struct fxb_build used = {.clip = reading->build->clip, .user = reading->build};
    const struct fxb_json *reference = written->use;
    if (!fxb_scope_resolve(reading->scope, &reference, err) ||
        !fxb_source_follow(reading->build->load, reference, &used.json, err))
        return false;
    for (const struct fxb_build *user = used.user; user; user = user->user)
        if (strcmp(user->json->source->path, used.json->source->path) == 0)
            return fxb_json_reject(err, reference, "%s uses itself", used.json->source->path);
    if (written->seed) {
        struct fxb_json *seed = fxb_json_new(reading->build->arena, FXB_JSON_NUMBER, written->seed);
        if (!fxb_constant_parse(reading->scope, written->seed, &seed->number, err))
            return false;
        used.json = fxb_json_with(reading->build->arena, used.json, "seed", seed);
    }
    if ((written->set && !apply_sets(reading, written->set, &used.json, err)) ||
        !fxb_scene_build(&used, err))
        return false;
    /* A loop within a loop plays a whole number of times. */
    struct fxb_layer *layer = reading->layer;
    const double plays = layer->clock.period / used.scene->clock.duration;
    layer->used_speed = plays > 0 && used.scene->clock.repeats ? fmax(round(plays), 1) / plays : 1;
    layer->used = used.scene;
    return true;
}

static bool parse_content(const struct fxb_reading *reading, const struct written *written,
                          bool has_beneath, struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    if (!!written->effect + !!written->layers + !!written->use != 1)
        return fxb_json_reject(err, layer->json,
                               "a layer has exactly one of \"effect\", \"layers\" and \"use\"");
    if (written->params && !written->effect)
        return fxb_json_reject_key(err, written->params, "only a layer with \"effect\" has these");
    if (written->set && !written->use)
        return fxb_json_reject_key(err, written->set, "only a layer with \"use\" has this");
    if (written->effect)
        return fxb_instance_parse(reading, written->effect, written->params, has_beneath, err);
    if (written->use) {
        layer->kind = FXB_LAYER_USE;
        return parse_use(reading, written, err);
    }
    layer->kind = FXB_LAYER_GROUP;
    return fxb_layers_parse(reading->build, written->layers, layer, &layer->layers,
                            &layer->layer_count, err);
}

/* A parameter that is written beside "effect" would get only a list of a layer's keys. */
static bool check_no_loose_params(struct fxb_build *build, const struct fxb_json *json,
                                  struct fxb_error *err)
{
    const struct fxb_json *name = fxb_json_get(json, "effect");
    for (int i = 0; fxb_json_is(name, FXB_JSON_STRING) && i < json->count; i++) {
        const struct fxb_json *item = json->items[i];
        const struct fxb_effect *effect;
        if (fxb_field_find(fxb_layer_fields, item->key))
            continue;
        if (!fxb_effect_load(build->load, fxb_reference_of(build->arena, name), &effect, err) ||
            !fxb_param_find(&effect->signature, item->key))
            break;
        fxb_json_error(err, item, true, "a layer has no such key");
        return fxb_hint(err, "it is a parameter of \"%s\", and goes in \"params\"", effect->name);
    }
    return true;
}

static bool check_count(int before, int more, const struct fxb_json *place, struct fxb_error *err)
{
    return before + more <= FXB_MAX_LAYERS ||
           fxb_json_reject(err, place, "there are more than the limit of %d layers",
                           FXB_MAX_LAYERS);
}

bool fxb_layer_parse(struct fxb_build *build, const struct fxb_json *json,
                     const struct fxb_layer *parent, bool has_beneath, struct fxb_layer **out,
                     struct fxb_error *err)
{
    if (!check_count(build->clip->layer_count++, 1, json, err))
        return false;
    if (build->clip->depth == FXB_MAX_NESTING)
        return fxb_json_reject(err, json, "layers are nested past the limit of %d",
                               FXB_MAX_NESTING);
    struct written written = {.begin = -HUGE_VAL, .end = HUGE_VAL};
    if (!fxb_scope_resolve(build->scope, &json, err) || !check_no_loose_params(build, json, err) ||
        !fxb_fields_parse_in(build->scope, fxb_layer_fields, json, &written, err))
        return false;
    struct fxb_layer *layer = *out = add_layer(build, json, parent);
    layer->name = written.name;
    layer->copy = written.repeat ? layer : layer->copy;
    /* The enum has the modes of passes between those of layers. */
    layer->blend = written.blend <= FXB_BLEND_ERASE
                       ? written.blend
                       : written.blend - (FXB_BLEND_ERASE + 1) + FXB_BLEND_OVERLAY;
    layer->mask_mode = written.mask_mode;
    if (!set_window(layer, &written, err) || !pick_seed(build, &written, layer, err))
        return false;

    const struct fxb_scope *scope = fxb_scope_on_clock(build->scope, &layer->clock);
    const struct fxb_reading reading = {.build = build, .layer = layer, .scope = scope};
    build->clip->depth++;
    const bool ok = parse_time(&reading, &written, err) &&
                    parse_placement(&reading, &written, err) &&
                    parse_content(&reading, &written, has_beneath, err);
    build->clip->depth--;
    return ok;
}

struct siblings {
    const struct fxb_layer *parent;
    struct fxb_layer **layers;
    int count;
    bool is_any_visible;
};

static bool add_sibling(struct fxb_build *build, const struct fxb_json *json,
                        struct siblings *siblings, struct fxb_error *err)
{
    struct fxb_layer *layer;
    if (!fxb_layer_parse(build, json, siblings->parent, siblings->is_any_visible, &layer, err))
        return false;
    *FXB_APPEND(build->arena, siblings->layers, siblings->count) = layer;
    siblings->is_any_visible |= !fxb_layer_is_hidden(layer);
    return true;
}

static bool add_copies(struct fxb_build *build, const struct fxb_json *json,
                       struct siblings *siblings, struct fxb_error *err)
{
    const struct fxb_json *repeat = fxb_json_given(json, "repeat");
    const struct fxb_scope *outer = build->scope;
    const double outer_number = build->copy_number;
    struct written written = {0};
    bool ok =
        fxb_fields_parse_in(outer, fxb_layer_fields,
                            fxb_json_with(build->arena, NULL, "repeat", repeat), &written, err) &&
        check_count(build->clip->layer_count, written.repeat, repeat, err);
    for (int index = 0; ok && index < written.repeat; index++) {
        const int before = build->clip->layer_count;
        build->scope = fxb_inner_scope(outer);
        build->copy_number = outer_number * FXB_MAX_LAYERS + index;
        fxb_scope_define(build->scope, "index", fxb_json_new_number(build->arena, index, repeat),
                         NULL);
        fxb_scope_define(build->scope, "count",
                         fxb_json_new_number(build->arena, written.repeat, repeat), NULL);
        ok = add_sibling(build, json, siblings, err) &&
             (index || check_count(before, (build->clip->layer_count - before) * written.repeat,
                                   repeat, err));
    }
    build->scope = outer;
    build->copy_number = outer_number;
    return ok;
}

bool fxb_layers_parse(struct fxb_build *build, const struct fxb_json *array,
                      const struct fxb_layer *parent, struct fxb_layer ***layers, int *count,
                      struct fxb_error *err)
{
    if (!fxb_scope_resolve(build->scope, &array, err) ||
        !fxb_json_expect(array, FXB_JSON_ARRAY, err) ||
        !check_count(build->clip->layer_count, array->count, array, err))
        return false;
    struct siblings siblings = {.parent = parent};
    for (int i = 0; i < array->count; i++) {
        const struct fxb_json *json = array->items[i];
        if (!fxb_scope_follow(build->scope, &json, err) ||
            !(fxb_json_given(json, "repeat") ? add_copies : add_sibling)(build, json, &siblings,
                                                                         err))
            return false;
    }
    *layers = siblings.layers;
    *count = siblings.count;
    return true;
}

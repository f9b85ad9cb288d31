/* A document and its clips. */
#include "doc/build.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

/* Every clip is built before any is drawn, so that bad input is found at once. */
enum {
    MOST_CLIPS = 4096,
    MOST_LAYERS_IN_ALL = 16 * FXB_MAX_LAYERS,
    MOST_OUTPUTS_IN_ALL = 4 * MOST_CLIPS
};

struct sweep {
    const struct fxb_json *set;
    double from, to;
    int steps;
};

const struct fxb_field fxb_sweep_fields[] = {
    {FXB_FIELD(struct sweep, set), .required = true, .doc = "What to set, named as for --set."},
    {FXB_FIELD(struct sweep, from), .def = "0", .doc = "The first clip's value."},
    {FXB_FIELD(struct sweep, to), .def = "1", .doc = "The last clip's value."},
    {FXB_FIELD(struct sweep, steps), .required = true, .min = 1, .max = MOST_CLIPS,
     .doc = "How many clips."},
    {0},
};

/* A --set or a sweep, which must change something in at least one clip. */
struct change {
    const struct fxb_json *place;
    const char *target;
    const struct fxb_json *overrider; /* in the latest clip that is wanted */
    bool is_overridden, has_effect;
};

struct loader {
    struct fxb_load *load;
    const struct fxb_overrides *overrides;
    struct fxb_document *document;
    struct fxb_build plain;
    struct sweep sweep;
    struct change *changes;
    int change_count, layer_count;
};

bool fxb_clip_is_wanted(const struct fxb_overrides *overrides, const struct fxb_clip *clip)
{
    for (int i = 0; i < overrides->clip_count; i++)
        if (strcmp(overrides->clips[i], clip->name) == 0)
            return true;
    return overrides->clip_count == 0;
}

static bool apply_flag(struct loader *loader, struct fxb_setter *setter, const char *text,
                       struct fxb_error *err)
{
    struct fxb_arena *arena = loader->load->arena;
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return fxb_reject(err, "--set", "expected NAME=VALUE, not \"%s\"", text);
    const char *name = fxb_arena_copy(arena, text, (size_t)(equals - text));
    struct change *change = FXB_APPEND(arena, loader->changes, loader->change_count);
    change->place = fxb_json_argument(arena, fxb_format(arena, "--set %s", name), equals + 1);
    return fxb_set_apply(setter, name, change->place, change->place, &change->target, err);
}

static bool apply_in_clip(struct loader *loader, struct fxb_setter *setter, const char *name,
                          const struct fxb_json *value, const char **target, struct fxb_error *err)
{
    if (!fxb_set_apply(setter, name, value, value, target, err))
        return false;
    for (int i = 0; i < loader->change_count; i++)
        if (loader->changes[i].target && strcmp(loader->changes[i].target, *target) == 0)
            loader->changes[i].is_overridden = true;
    return true;
}

static bool apply_sweep(struct loader *loader, int step, struct fxb_setter *setter,
                        struct fxb_clip *clip, struct fxb_error *err)
{
    const struct sweep *sweep = &loader->sweep;
    struct fxb_json *value = fxb_json_new(loader->load->arena, FXB_JSON_NUMBER, sweep->set);
    value->key_offset = 0;
    value->number = step && step == sweep->steps - 1 ? sweep->to
                    : step ? sweep->from + (sweep->to - sweep->from) * step / (sweep->steps - 1)
                           : sweep->from;
    clip->is_swept = true;
    clip->swept = value->number;
    struct change *own = &loader->changes[loader->change_count - 1];
    const bool ok = apply_in_clip(loader, setter, sweep->set->string, value, &own->target, err);
    own->is_overridden = false;
    return ok;
}

static void credit_changes(struct loader *loader, const struct fxb_build *build,
                           const struct fxb_json *variant, bool is_wanted)
{
    for (int i = 0; i < loader->change_count; i++) {
        struct change *change = &loader->changes[i];
        if (change->is_overridden && is_wanted)
            change->overrider = variant;
        const struct fxb_var *var = fxb_scope_find(build->scope, change->target);
        /* The outputs and the sweep read their vars in the plain document. */
        const bool is_read =
            !var || var->is_used || fxb_scope_find(loader->plain.scope, change->target)->is_used;
        change->has_effect |= !change->is_overridden && is_read && is_wanted;
    }
}

static bool check_changes(const struct loader *loader, struct fxb_error *err)
{
    for (int i = 0; i < loader->change_count; i++) {
        const struct change *change = &loader->changes[i];
        if (change->has_effect)
            continue;
        if (!change->overrider)
            return fxb_json_reject(err, change->place,
                                   "this has no effect, since nothing reads the var");
        return fxb_json_reject(err, change->place,
                               "this has no effect, since the variant \"%s\" sets the same thing",
                               change->overrider->key) ||
               fxb_hint(err, "extend the document, and change the variant there");
    }
    return true;
}

static bool check_wanted_clips(const struct loader *loader, struct fxb_error *err)
{
    const struct fxb_document *document = loader->document;
    for (int i = 0; i < loader->overrides->clip_count; i++) {
        struct fxb_suggestion suggestion = {.typed = loader->overrides->clips[i]};
        int found = 0;
        while (found < document->clip_count &&
               strcmp(document->clips[found].name, suggestion.typed) != 0)
            found++;
        if (found < document->clip_count)
            continue;
        for (int j = 0; j < document->clip_count; j++)
            fxb_suggestion_offer(&suggestion, document->clips[j].name);
        return fxb_reject(err, "--clip", "there is no clip \"%s\"", suggestion.typed) ||
               fxb_suggestion_hint(&suggestion, err);
    }
    return true;
}

static bool same_canvas(const struct fxb_settings *a, const struct fxb_settings *b)
{
    return a->size[0] == b->size[0] && a->size[1] == b->size[1] && a->density == b->density &&
           a->frames == b->frames && a->fps.num == b->fps.num && a->fps.den == b->fps.den &&
           a->start == b->start && a->loop == b->loop;
}

static void name_clip(const struct loader *loader, const struct fxb_json *variant, int step,
                      struct fxb_clip *clip)
{
    struct fxb_arena *arena = loader->load->arena;
    const char *prefix = loader->document->settings.name;
    const int digits = loader->sweep.steps > 1000 ? 4 : loader->sweep.steps > 100 ? 3 : 2;
    const char *number = loader->sweep.set ? fxb_format(arena, "%0*d", digits, step) : "";
    clip->name = fxb_format(arena, "%s%s%s", variant ? variant->key : "",
                            variant && *number ? "_" : "", number);
    clip->animation = fxb_format(arena, "%s_%s", prefix, clip->name);
    if (!loader->document->has_clips) {
        clip->name = "default";
        clip->animation = prefix;
    }
}

/* Those that a variant adds, as `extends` would. A var of that name comes first. */
static const struct fxb_json *layers_of(const struct fxb_json *variant,
                                        const struct fxb_json *document)
{
    const struct fxb_json *layers = fxb_json_get(variant, "layers");
    return fxb_json_is(layers, FXB_JSON_ARRAY) &&
                   !fxb_json_get(fxb_json_get(document, "vars"), "layers")
               ? layers
               : NULL;
}

/* Only the layers are taken from the merge, so that errors about the whole still point at it. */
static const struct fxb_json *with_layers(struct fxb_load *load, const struct fxb_json *document,
                                          const struct fxb_json *layers)
{
    const struct fxb_json *merged =
        fxb_document_merge(load, document, fxb_json_with(load->arena, NULL, "layers", layers));
    return fxb_json_with(load->arena, document, "layers", fxb_json_get(merged, "layers"));
}

static bool add_clip(struct loader *loader, const struct fxb_json *variant, int step,
                     struct fxb_error *err)
{
    struct fxb_document *document = loader->document;
    struct fxb_clip *clip = FXB_APPEND(loader->load->arena, document->clips, document->clip_count);
    struct fxb_clip_build whole = {.load = loader->load};
    struct fxb_build build = {
        .clip = &whole, .json = loader->plain.json, .format = loader->plain.format};
    name_clip(loader, variant, step, clip);
    for (int i = 0; i < loader->change_count; i++)
        loader->changes[i].is_overridden = false;
    if (variant && !fxb_json_expect(variant, FXB_JSON_OBJECT, err))
        return false;
    if (variant && !variant->key[0])
        return fxb_json_reject_key(err, variant, "a variant needs a name");
    struct fxb_setter setter = {.load = loader->load, .document = &build.json};
    const char *target;
    const struct fxb_json *layers = layers_of(variant, build.json);
    if (layers)
        build.json = with_layers(loader->load, build.json, layers);
    for (int i = 0; variant && i < variant->count; i++)
        if (variant->items[i] != layers && !apply_in_clip(loader, &setter, variant->items[i]->key,
                                                          variant->items[i], &target, err))
            return false;
    if ((loader->sweep.set && !apply_sweep(loader, step, &setter, clip, err)) ||
        !fxb_scene_build(&build, err))
        return false;

    const struct fxb_json *cause = variant ? variant : document->settings.sweep;
    if (!same_canvas(&build.scene->settings, &document->settings))
        return fxb_json_reject(err, cause, "clips cannot differ in size or timing");
    loader->layer_count += whole.layer_count;
    /* A sweep sets a number, so its other steps will have as many. */
    const int steps_left = loader->sweep.set ? loader->sweep.steps - 1 - step : 0;
    if (loader->layer_count + steps_left * whole.layer_count > MOST_LAYERS_IN_ALL)
        return fxb_json_reject(err, cause, "clips x layers pass the limit of %d",
                               MOST_LAYERS_IN_ALL);
    clip->scene = build.scene;
    credit_changes(loader, &build, variant, fxb_clip_is_wanted(loader->overrides, clip));
    return true;
}

static bool add_steps(struct loader *loader, const struct fxb_json *variant, int steps,
                      struct fxb_error *err)
{
    struct fxb_load *load = loader->load;
    for (int step = 0; step < steps; step++) {
        const size_t before = fxb_arena_size(load->arena);
        if (!add_clip(loader, variant, step, err))
            return false;
        /* The first step also reads what all share. The others differ only in a number, so each
         * will take at least half of what the second did. */
        const size_t least = (fxb_arena_size(load->arena) - before) / 2;
        if (step == 1 && !fxb_load_expect(load, least * (size_t)(steps - 2), err))
            return false;
    }
    return true;
}

/* A --set of the swept name takes the sweep's place. */
static bool read_sweep(struct loader *loader, struct fxb_error *err)
{
    struct fxb_settings *settings = &loader->document->settings;
    struct sweep *sweep = &loader->sweep;
    if (!fxb_fields_parse_in(loader->plain.scope, fxb_sweep_fields, settings->sweep, sweep, err) ||
        !fxb_json_expect(sweep->set, FXB_JSON_STRING, err))
        return false;
    const struct fxb_json *trial = loader->plain.json;
    struct fxb_setter setter = {.load = loader->load, .document = &trial};
    const char *target;
    struct fxb_error reported_later;
    if (loader->change_count && fxb_set_apply(&setter, sweep->set->string, sweep->set, sweep->set,
                                              &target, &reported_later)) {
        for (int i = 0; i < loader->change_count; i++)
            if (strcmp(loader->changes[i].target, target) == 0)
                settings->sweep = sweep->set = NULL;
    }
    if (sweep->set)
        FXB_APPEND(loader->load->arena, loader->changes, loader->change_count)->place = sweep->set;
    return true;
}

static bool add_clips(struct loader *loader, struct fxb_error *err)
{
    const struct fxb_settings *settings = &loader->document->settings;
    const struct fxb_json *variants = settings->variants;
    if ((variants && !fxb_json_expect(variants, FXB_JSON_OBJECT, err)) ||
        (settings->sweep && !read_sweep(loader, err)))
        return false;
    if (variants && variants->count == 0)
        variants = NULL;
    loader->document->has_clips = variants || settings->sweep;

    const int variant_count = variants ? variants->count : 1;
    const int steps = settings->sweep ? loader->sweep.steps : 1;
    const double clips = (double)variant_count * steps;
    if (clips > MOST_CLIPS || clips * settings->frames > FXB_MAX_FRAMES)
        return fxb_json_reject(err, variants ? variants : settings->sweep,
                               "%.0f clips of %d frames pass the limit of %d clips or %d frames",
                               clips, settings->frames, MOST_CLIPS, FXB_MAX_FRAMES);
    if (settings->outputs && clips * settings->outputs->count > MOST_OUTPUTS_IN_ALL)
        return fxb_json_reject(err, settings->outputs, "clips x outputs pass the limit of %d",
                               MOST_OUTPUTS_IN_ALL);
    for (int i = 0; i < variant_count; i++)
        if (!add_steps(loader, variants ? variants->items[i] : NULL, steps, err))
            return false;
    return true;
}

/* output/ knows nothing of vars, so they are put in here. */
static bool resolve_outputs(const struct fxb_scope *scope, const struct fxb_json **json, int depth,
                            struct fxb_error *err)
{
    if (!fxb_scope_resolve(scope, json, err))
        return false;
    const struct fxb_json *written = *json;
    if (!written->count || depth == 0)
        return true;
    struct fxb_json *resolved = fxb_json_new(scope->arena, written->type, written);
    *json = resolved;
    for (int i = 0; i < written->count; i++) {
        const struct fxb_json *item = written->items[i];
        if (!resolve_outputs(scope, &item, depth - 1, err))
            return false;
        fxb_json_add(scope->arena, resolved, written->items[i]->key, item);
    }
    return true;
}

static bool load_document(struct fxb_load *load, const char *source,
                          const struct fxb_overrides *overrides, const struct fxb_document **out,
                          struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    struct fxb_document *document = FXB_NEW(arena, struct fxb_document, 1);
    struct loader loader = {
        .load = load,
        .overrides = overrides,
        .document = document,
        .plain = {.load = load, .arena = arena, .scene = FXB_NEW(arena, struct fxb_scene, 1)},
    };
    if (!fxb_source_read(load, source, &loader.plain.json, err) ||
        !fxb_format_split(load, overrides, &loader.plain.json, &loader.plain.format, err))
        return false;
    struct fxb_setter setter = {.load = load, .document = &loader.plain.json};
    for (int i = 0; i < overrides->set_count; i++)
        if (!apply_flag(&loader, &setter, overrides->sets[i], err))
            return false;
    if (!fxb_settings_parse(&loader.plain, err))
        return false;
    struct fxb_settings *settings = &document->settings;
    *settings = loader.plain.scene->settings;
    document->folder = fxb_path_folder(arena, source);
    if ((settings->outputs && (!resolve_outputs(loader.plain.scope, &settings->outputs, 2, err) ||
                               !fxb_json_expect(settings->outputs, FXB_JSON_ARRAY, err))) ||
        !add_clips(&loader, err))
        return false;
    *out = document;
    return check_wanted_clips(&loader, err) && check_changes(&loader, err);
}

bool fxb_document_load(struct fxb_load *load, const char *source,
                       const struct fxb_overrides *overrides, const struct fxb_document **out,
                       struct fxb_error *err)
{
    if (load_document(load, source, overrides ? overrides : &(struct fxb_overrides){0}, out, err))
        return true;
    /* The whole is at fault, not the value that happened to come last. */
    if (!fxb_load_has_room(load, err))
        snprintf(err->file, sizeof err->file, "%s", fxb_path_label(source));
    return false;
}

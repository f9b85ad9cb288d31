/* An effect as one layer uses it. */
#include "doc/build.h"

#include "base/limits.h"
#include "base/path.h"
#include "import/import.h"

/* Whether a layer has state shows only in its arguments, and those depend on it in turn, as they do
 * on a layer that they name. So they may be read more than once. */
struct fxb_written_instance {
    struct fxb_reading reading;
    const struct fxb_json *params;
    bool has_beneath;
    int animated_count;              /* the layer's own, before the arguments' */
    struct fxb_dependencies earlier; /* its links are not made again */
};

/* State must not depend on how many frames are taken of it. Feedback steps at the rate that the
 * document states. */
static const struct fxb_scope *on_effect_clock(const struct fxb_reading *reading)
{
    enum { STEPPED_FPS = 60 };
    struct fxb_layer *layer = reading->layer;
    layer->effect_clock = &layer->clock;
    if (!layer->has_state)
        return reading->scope;
    struct fxb_clock *clock = FXB_NEW(reading->build->arena, struct fxb_clock, 1);
    *clock = layer->clock;
    clock->is_blurred = false;
    clock->fps = layer->effect->step_pass_count
                     ? STEPPED_FPS
                     : fxb_rate_number(layer->scene->settings.authored_fps);
    layer->effect_clock = clock;
    return fxb_scope_on_clock(reading->scope, clock);
}

/* In a manifest, `width` and `height` are the rect's. */
static const struct fxb_scope *manifest_scope(const struct fxb_reading *reading)
{
    struct fxb_arena *arena = reading->build->arena;
    const struct fxb_layer *layer = reading->layer;
    struct fxb_scope *scope = fxb_scope_create(reading->build->load);
    scope->clock = layer->effect_clock;
    scope->seed = layer->seed;
    for (int axis = 0; axis < 2; axis++)
        fxb_scope_define(
            scope, axis ? "height" : "width", NULL,
            fxb_value_clamp(arena, fxb_value_component(arena, layer->rect, 2 + axis), 0, 1e9));
    fxb_scope_define(scope, "period", NULL, fxb_value_number(arena, layer->clock.period));
    fxb_scope_define(scope, "frame_rate", NULL,
                     fxb_value_number(arena, fxb_rate_number(layer->scene->settings.authored_fps)));
    fxb_scope_define(scope, "tiled", NULL,
                     fxb_value_number(arena, layer->scene->settings.tile != FXB_TILE_OFF));
    if (layer->effect->stepping.when)
        fxb_scope_define(scope, "has_state", NULL, fxb_value_number(arena, layer->has_state));
    return scope;
}

static bool run_checks(const struct fxb_reading *reading, const struct fxb_json *params,
                       struct fxb_error *err)
{
    const struct fxb_effect *effect = reading->layer->effect;
    for (int i = 0; i < effect->check_count; i++) {
        const struct fxb_check *check = &effect->checks[i];
        const struct fxb_json *place = check->param ? fxb_json_get(params, check->param) : NULL;
        struct fxb_value *fails;
        if (!fxb_value_parse(reading->scope, check->fails, FXB_SCALAR, &fails, err))
            return false;
        if (!fails->is_constant || fails->last[0] == 0)
            continue;
        if (!check->notice)
            return fxb_json_reject(err, place ? place : reading->layer->json, "%s", check->error);
        fxb_load_notice(reading->build->load, "%s: %s", effect->name, check->error);
    }
    return true;
}

static bool parse_link(const void *context, const struct fxb_json *json, bool is_placed,
                       struct fxb_link *link, struct fxb_error *err)
{
    const struct fxb_written_instance *written = context;
    struct fxb_layer *layer = written->reading.layer;
    if (layer->dependencies.link_count >= written->earlier.link_count)
        return fxb_link_parse(written->reading.build, layer, json, is_placed, link, err);
    *link = *written->earlier.links[layer->dependencies.link_count];
    return true;
}

static bool parse_args(struct fxb_written_instance *written, struct fxb_error *err)
{
    const struct fxb_reading *reading = &written->reading;
    struct fxb_layer *layer = reading->layer;
    written->earlier = layer->dependencies;
    layer->dependencies = (struct fxb_dependencies){0};
    for (int i = 0; i < written->animated_count; i++)
        fxb_dependencies_add(reading->build->arena, &layer->dependencies,
                             written->earlier.animated[i]);
    const struct fxb_arg_owner owner = {
        .json = layer->json,
        .keys = fxb_layer_fields,
        .effect_name = layer->effect->name,
        .is_imported = layer->effect->is_imported,
        .has_beneath = written->has_beneath,
        .has_steps = layer->has_state && layer->effect->step_pass_count,
        .latest_time = layer->has_state ? fxb_layer_latest_time(layer) : 0,
        .has_constant_rect = layer->rect->is_constant,
        .fps = fxb_rate_number(layer->scene->settings.authored_fps),
        .dependencies = &layer->dependencies,
        .parse_link = parse_link,
        .context = written,
    };
    struct fxb_arg_reading within = {.owner = &owner, .written = on_effect_clock(reading)};
    within.scope = manifest_scope(reading);
    if (!fxb_args_parse(&within, &layer->effect->signature, written->params, false, &layer->args,
                        err))
        return false;
    layer->is_filter = layer->effect->is_filter;
    for (int i = 0; i < layer->args.arg_count; i++)
        layer->is_filter |= layer->args.args[i].reads_beneath;
    return true;
}

static void notice_missing_input(const struct fxb_reading *reading, bool has_beneath)
{
    const struct fxb_effect *effect = reading->layer->effect;
    /* One with an `output` can draw its map, which needs no input. */
    if (effect->is_filter && !has_beneath && !fxb_layer_is_hidden(reading->layer) &&
        !fxb_param_find(&effect->signature, "output"))
        fxb_load_notice(reading->build->load,
                        "%s is a filter, and has nothing to work on; list a layer before it",
                        effect->name);
}

/* A layer's own "blend" stands. With nothing to mix with, a pass's own colour is its picture. */
static bool take_blend(const struct fxb_reading *reading, bool has_beneath, struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    const bool has_backdrop =
        has_beneath || (!layer->parent && reading->build->scene->settings.background);
    if (!has_backdrop || fxb_json_given(layer->json, "blend"))
        return true;
    for (int i = 0; i < layer->pass_count; i++) {
        const struct fxb_pass *pass = layer->passes[i].pass;
        if (!pass->mixes_with_screen)
            continue;
        layer->blend = pass->layer_blend;
        if (layer->blend == FXB_BLEND_NORMAL)
            return fxb_json_reject(err, layer->json,
                                   "\"%s\" mixes with the colour on screen in a way that no layer "
                                   "does",
                                   layer->effect->name) ||
                   fxb_hint(err, "give the layer the \"blend\" that comes nearest");
    }
    return true;
}

static bool wire_tabs(const struct fxb_reading *reading, const struct fxb_json *params,
                      struct fxb_error *err)
{
    if (params && !fxb_json_expect(params, FXB_JSON_OBJECT, err))
        return false;
    struct fxb_arena *arena = reading->build->arena;
    struct fxb_json *plain = params ? fxb_json_new(arena, FXB_JSON_OBJECT, params) : NULL;
    for (int i = 0; params && i < params->count; i++) {
        const struct fxb_json *value = params->items[i];
        /* One that cannot be resolved is reported when the arguments are read. */
        if (!fxb_scope_resolve(reading->scope, &value, err))
            value = params->items[i];
        fxb_json_add(arena, plain, params->items[i]->key, value);
    }
    return fxb_import_wire(reading->build->load, plain, &reading->layer->effect, err);
}

/* Sets *out, unless the expression is always 0. */
static bool may_hold(const struct fxb_layer *layer, const struct fxb_json *json, bool *out,
                     struct fxb_error *err)
{
    struct fxb_value *value;
    if (!fxb_value_parse(layer->args.scope, json, FXB_SCALAR, &value, err))
        return false;
    *out |= !value->is_constant || value->last[0] != 0;
    return true;
}

bool fxb_instance_revise(struct fxb_layer *layer, struct fxb_error *err)
{
    struct fxb_written_instance *written = layer->written;
    const struct fxb_effect *effect = layer->effect;
    layer->has_state |=
        fxb_effect_has_state(effect) && (!effect->stepping.when || layer->is_state_read);
    if (!parse_args(written, err))
        return false;
    if (!layer->has_state && effect->stepping.when &&
        (!may_hold(layer, effect->stepping.when, &layer->has_state, err) ||
         (layer->has_state && !parse_args(written, err))))
        return false;
    bool has_maps = !effect->maps_when;
    if ((effect->filter_when && !may_hold(layer, effect->filter_when, &layer->is_filter, err)) ||
        (effect->maps_when && !may_hold(layer, effect->maps_when, &has_maps, err)))
        return false;
    layer->maps = has_maps ? effect->maps : 0;
    struct fxb_reading within = written->reading;
    within.scope = layer->args.scope;
    layer->resources = NULL;
    layer->passes = NULL;
    layer->resource_count = layer->pass_count = 0;
    return run_checks(&within, written->params, err) && fxb_resources_parse(&within, err) &&
           fxb_pass_instances_parse(&within, err);
}

bool fxb_instance_parse(const struct fxb_reading *reading, const struct fxb_json *effect,
                        const struct fxb_json *params, bool has_beneath, struct fxb_error *err)
{
    struct fxb_layer *layer = reading->layer;
    if (!fxb_scope_resolve(reading->scope, &effect, err) ||
        !fxb_json_expect(effect, FXB_JSON_STRING, err) ||
        (params && !fxb_scope_resolve(reading->scope, &params, err)))
        return false;
    const char *reference = fxb_reference_of(reading->build->arena, effect);
    if (!fxb_effect_load(reading->build->load, reference, &layer->effect, err)) {
        if (fxb_preset_path(reading->build->arena, reference))
            fxb_error_hint(err, "that is a preset: write \"use\" in place of \"effect\"");
        else if (!fxb_is_path(reference) &&
                 fxb_file_exists(fxb_format(reading->build->arena, "%s/%s/effect.json",
                                            effect->source->folder, reference)))
            fxb_error_hint(err, "for the folder, write \"./%s\"", reference);
        return fxb_json_blame(err, effect);
    }
    if (layer->effect->loose_tabs && !wire_tabs(reading, params, err))
        return false;
    layer->written = FXB_NEW(reading->build->arena, struct fxb_written_instance, 1);
    *layer->written = (struct fxb_written_instance){
        *reading, params, has_beneath, .animated_count = layer->dependencies.animated_count};
    if (!fxb_instance_revise(layer, err))
        return false;
    notice_missing_input(reading, has_beneath);
    return take_blend(reading, has_beneath, err);
}

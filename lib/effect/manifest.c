/* A manifest's top level. */
#include "effect/manifest.h"

#include "shader/glsl.h"

enum { MANIFEST_VERSION = 1, MOST_INCLUDES = 16 };

enum { KIND_UNSTATED = -1, KIND_GENERATOR, KIND_FILTER };
static const char *const kind_names[] = {"generator", "filter", NULL};

struct written_manifest {
    int version, kind;
    const char *description;
    bool draws_edges, spills, has_normals, moves_maps, quantizes;
    unsigned maps;
    const struct fxb_json *maps_when;
    const struct fxb_json *include, *params, *derived, *targets, *passes, *filter_when, *checks;
    const struct fxb_json *volumes, *buffers, *state, *steps;
};

#define MANIFEST(m) FXB_FIELD(struct written_manifest, m)
const struct fxb_field fxb_manifest_fields[] = {
    {MANIFEST(version), .def = "1", .min = 1, .max = MANIFEST_VERSION, .doc = "Format version."},
    {MANIFEST(description), .doc = "One line for `fxbake list`."},
    {FXB_CHOICE_FIELD(struct written_manifest, kind, kind_names),
     .def_doc = "filter if a pass calls fx_input",
     .doc = "A generator draws into its rect; a filter reads and replaces what lies beneath."},
    {MANIFEST(filter_when),
     .doc = "An expression. A generator is a filter in the layers where this is not always 0."},
    {MANIFEST(draws_edges), .def = "false",
     .doc = "The shader antialiases the rect's border itself, and runs a pixel beyond it."},
    {MANIFEST(spills), .def = "false",
     .doc = "A generator's picture goes on past its rect, as particles do. Under `tile`, that part "
            "comes in at the other side."},
    {FXB_CHOICES_FIELD(struct written_manifest, maps, FXB_MAP_NAMES), .def = "[]",
     .doc = "The maps that it draws when FX_PLANE asks for them. Others follow from its picture."},
    {MANIFEST(maps_when),
     .doc = "An expression. It has its `maps` only in the layers where this is not always 0."},
    {MANIFEST(has_normals), .def = "false", .doc = "Adds normal to `maps`."},
    {MANIFEST(moves_maps), .def = "false",
     .doc = "A filter that moves, blurs or cuts away pixels: it runs on every map too."},
    {MANIFEST(quantizes), .def = "false",
     .doc =
         "It snaps square blocks to a few colours, so --check forgives a lone block that flips."},
    {MANIFEST(include), .doc = "Paths of JSON files whose params and derived come first."},
    {MANIFEST(params), .doc = "What a layer may set, by name."},
    {MANIFEST(derived), .doc = "Uniforms that are worked out from the parameters, by name."},
    {MANIFEST(checks), .doc = "Conditions under which a layer is refused."},
    {MANIFEST(targets), .doc = "Scratch pictures, by name."},
    {MANIFEST(volumes), .doc = "Grids of cells, by name."},
    {MANIFEST(buffers), .doc = "Arrays of numbers, by name."},
    {MANIFEST(state), .doc = "When the steps are taken."},
    {MANIFEST(steps), .doc = "The passes that advance what is kept by one step, in order."},
    {MANIFEST(passes), .required = true, .doc = "What is drawn, in order."},
    {0},
};

#define STEPPING(m) FXB_FIELD(struct fxb_stepping, m)
const struct fxb_field fxb_stepping_fields[] = {
    {STEPPING(rate), .def = "60",
     .doc = "Steps a second; an expression. In a loop it is scaled to a whole number of steps."},
    {STEPPING(preroll), .def = "0",
     .doc = "An expression: the seconds that are simulated before the layer's start."},
    {STEPPING(closing), .def = "0",
     .doc =
         "An expression: for this many seconds at the end of a loop, steps may read the last lap."},
    {STEPPING(when), .def_doc = "always",
     .doc = "An expression. At 0 the layer takes no steps, unless another reads its state."},
    {STEPPING(partial), .def = "false",
     .doc = "A step sees the time at which it ends, and a frame between two steps takes a shorter "
            "one on a copy of the state."},
    {0},
};

#define CHECK(m) FXB_FIELD(struct fxb_check, m)
const struct fxb_field fxb_check_fields[] = {
    {CHECK(fails), .required = true,
     .doc = "An expression. The layer is refused if it holds still and is not 0."},
    {CHECK(error), .required = true, .doc = "What the user is told."},
    {CHECK(param), .doc = "The parameter that the error points at."},
    {CHECK(notice), .doc = "Only tells the user, and lets the layer stand."},
    {0},
};

const char *fxb_manifest_file(struct fxb_load *load, const struct fxb_json *json)
{
    return fxb_included_path(load, json->source->folder, json->string);
}

static bool parse_includes(struct fxb_load *load, const struct fxb_json *paths,
                           struct fxb_signature *signature, struct fxb_error *err)
{
    struct part {
        const char *description;
        const struct fxb_json *params, *derived;
    };
    static const struct fxb_field fields[] = {{FXB_FIELD(struct part, description)},
                                              {FXB_FIELD(struct part, params)},
                                              {FXB_FIELD(struct part, derived)},
                                              {0}};
    if (paths && (paths->type != FXB_JSON_ARRAY || paths->count > MOST_INCLUDES))
        return fxb_json_reject(err, paths, "expected an array of up to %d paths", MOST_INCLUDES);
    for (int i = 0; paths && i < paths->count; i++) {
        const struct fxb_json *path = paths->items[i], *json;
        struct part part = {0};
        if (!fxb_json_expect(path, FXB_JSON_STRING, err) ||
            !fxb_json_load(load, fxb_manifest_file(load, path), &json, err) ||
            !fxb_fields_parse(fields, json, &part, err) ||
            !fxb_signature_parse(load->arena, part.params, part.derived, signature, err))
            return fxb_json_blame(err, path);
    }
    return true;
}

static bool parse_checks(struct fxb_arena *arena, const struct fxb_json *checks,
                         struct fxb_effect *effect, struct fxb_error *err)
{
    if (checks && !fxb_json_expect(checks, FXB_JSON_ARRAY, err))
        return false;
    for (int i = 0; checks && i < checks->count; i++)
        if (!fxb_fields_parse(fxb_check_fields, checks->items[i],
                              FXB_APPEND(arena, effect->checks, effect->check_count), err))
            return false;
    return true;
}

static bool parse_steps(struct fxb_load *load, const struct written_manifest *written,
                        struct fxb_effect *effect, struct fxb_error *err)
{
    if (!written->steps)
        return !written->state || fxb_json_reject_key(err, written->state, "this needs \"steps\"");
    if (!fxb_effect_has_state(effect))
        return fxb_json_reject_key(err, written->steps,
                                   "steps need a target, volume or buffer with \"keep\"");
    if (!fxb_fields_parse(fxb_stepping_fields, written->state, &effect->stepping, err) ||
        !fxb_passes_parse(load, written->steps, NULL, true, effect, err))
        return false;
    effect->step_pass_count = effect->pass_count;
    return true;
}

bool fxb_manifest_parse(struct fxb_load *load, const struct fxb_json *json,
                        struct fxb_effect *effect, struct fxb_error *err)
{
    struct written_manifest written = {.kind = KIND_UNSTATED};
    if (!fxb_check_version(json, MANIFEST_VERSION, err) ||
        !fxb_fields_parse(fxb_manifest_fields, json, &written, err) ||
        !parse_includes(load, written.include, &effect->signature, err) ||
        !fxb_signature_parse(load->arena, written.params, written.derived, &effect->signature,
                             err) ||
        !parse_checks(load->arena, written.checks, effect, err) ||
        !fxb_targets_parse(load->arena, written.targets, FXB_TARGET_PICTURE, effect, err) ||
        !fxb_targets_parse(load->arena, written.volumes, FXB_TARGET_VOLUME, effect, err) ||
        !fxb_targets_parse(load->arena, written.buffers, FXB_TARGET_BUFFER, effect, err) ||
        !parse_steps(load, &written, effect, err) ||
        !fxb_passes_parse(load, written.passes, NULL, false, effect, err))
        return false;
    effect->description = written.description;
    effect->is_filter = written.kind == KIND_FILTER;
    effect->filter_when = written.filter_when;
    effect->draws_edges = written.draws_edges;
    effect->spills = written.spills;
    /* The maps' names are the planes' without the first, which is colour. */
    effect->maps = fxb_planes_listed(written.maps << 1);
    effect->maps |= written.has_normals ? 1U << FXB_PLANE_NORMAL : 0;
    effect->maps_when = written.maps_when;
    effect->moves_maps = written.moves_maps;
    effect->quantizes = written.quantizes;

    bool draws_layer = false;
    for (int i = effect->step_pass_count; i < effect->pass_count; i++)
        draws_layer |=
            !effect->passes[i].target && effect->passes[i].geometry != FXB_GEOMETRY_CELLS;
    if (!draws_layer)
        return fxb_json_reject(err, written.passes,
                               "no pass draws the layer; leave \"target\" out of one");
    const unsigned kind =
        written.kind == KIND_UNSTATED && !effect->filter_when ? FXB_EXAMINE_KIND : 0;
    return fxb_effect_examine(effect, effect->is_builtin ? 0 : FXB_EXAMINE_GROWTH | kind, err);
}

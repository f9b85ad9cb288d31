/* A manifest's parameters and derived uniforms. */
#include "params/class.h"

#include "base/builtin.h"
#include "base/path.h"
#include "shader/scan.h"

#include <float.h>
#include <string.h>

enum { MOST_NAMES = 256 };

const char *const fxb_filter_names[] = {"linear", "nearest", "mipmap", NULL};
const char *const fxb_wrap_names[] = {"clamp", "repeat", "mirror", NULL};
static const char *const encoding_names[] = {"working", "straight", "premultiplied", NULL};

#define PARAM(m) FXB_FIELD(struct fxb_written_param, m)
#define PARAM_CHOICE(m, names) FXB_CHOICE_FIELD(struct fxb_written_param, m, names)
const struct fxb_field fxb_param_fields[] = {
    {PARAM_CHOICE(type, fxb_param_class_names), .def = "\"number\"", .doc = "What it holds."},
    {.key = "default",
     .offset = offsetof(struct fxb_written_param, def),
     .type = FXB_FIELD_JSON,
     .doc = "Its value when a layer gives none. Expressions see the rect's width and height, and "
            "the parameters above it."},
    {PARAM(required), .def = "false", .doc = "A layer must give it."},
    {PARAM(help), .doc = "One line for `fxbake show` and editors."},
    {PARAM(unit), .doc = "Shown beside the help, such as px, s or degrees."},
    {PARAM(min), .doc = "The least value, or the fewest records of a list."},
    {PARAM(max), .doc = "The greatest value, or the most records of a list."},
    {PARAM(size), .def = "2", .min = 2, .max = 4,
     .doc = "A vector's components, or how many points."},
    {PARAM(flat), .def = "false",
     .doc = "A vector's last component may be left out, and is then 0."},
    {PARAM(choices), .doc = "A choice's names; the first is the default."},
    {PARAM_CHOICE(encoding, encoding_names), .def = "\"working\"",
     .doc = "How a colour or image reaches the shader: premultiplied in the document's colour "
            "space, or as sRGB with straight alpha (for maps and other data) or premultiplied."},
    {PARAM_CHOICE(filter, fxb_filter_names), .def = "\"linear\"",
     .doc = "How an image is sampled; always nearest under pixel_art."},
    {PARAM_CHOICE(wrap, fxb_wrap_names), .def = "\"clamp\"", .doc = "An image beyond its edges."},
    {PARAM(placed), .def = "false",
     .doc = "A layer given as this image is drawn where it lies over the rect, as a mask is."},
    {PARAM(mask), .def = "false",
     .doc = "Only the image's alpha is read, so an opaque file gives its luminance as alpha."},
    {PARAM(animated), .def = "false",
     .doc =
         "The image may be a sequence, a grid or a sheet, and brings the parameters to play it."},
    {PARAM(fields), .doc = "The parameters of each record of a list."},
    {PARAM(derived), .doc = "Derived uniforms of each record of a list."},
    {0},
};

struct written_derived {
    const struct fxb_json *forms[FXB_DERIVED_INVERSE + 1];
    const struct fxb_json *cycle, *seconds, *samples, *burst, *at, *of;
    const char *help;
};

#define DERIVED(m) FXB_FIELD(struct written_derived, m)
#define FORM(name, kind)                                                                           \
    .key = (name), .type = FXB_FIELD_JSON, .offset = offsetof(struct written_derived, forms[kind])
const struct fxb_field fxb_derived_fields[] = {
    {FORM("value", FXB_DERIVED_VALUE), .doc = "An expression, or an array of up to four."},
    {FORM("integral", FXB_DERIVED_INTEGRAL), .doc = "The same, summed over the layer's time."},
    {FORM("rate", FXB_DERIVED_RATE), .doc = "The same, as its change per second."},
    {FORM("most", FXB_DERIVED_MOST), .doc = "The same, as the greatest that it gets."},
    {FORM("changes", FXB_DERIVED_CHANGES), .doc = "1 if any of the same is animated, and else 0."},
    {FORM("history", FXB_DERIVED_HISTORY), .doc = "The same, as it was over the last `seconds`."},
    {FORM("inverse", FXB_DERIVED_INVERSE),
     .doc = "A rate of births, giving the ages of those born in the last `seconds`."},
    {DERIVED(seconds), .doc = "How far back a history or an inverse reaches; an expression."},
    {DERIVED(samples), .def_doc = "128", .doc = "How many values a history holds, up to 4096."},
    {DERIVED(at), .doc = "An inverse: the history holds the value at each of its births."},
    {DERIVED(burst), .doc = "How many an inverse gives birth to at the layer's start."},
    {DERIVED(cycle), .doc = "In a loop, an integral is scaled to gain a whole number of these."},
    {DERIVED(of), .doc = "A parameter of type state. A value is worked out in that layer, or is 0 "
                         "with none. An inverse has the births of that layer's of the same name."},
    {DERIVED(help), .doc = "A note for the manifest's readers."},
    {0},
};

const struct fxb_param *fxb_param_find(const struct fxb_signature *signature, const char *name)
{
    const int *index = fxb_map_get(&signature->indices, name);
    return index ? &signature->params[*index] : NULL;
}

bool fxb_param_is_state(const struct fxb_signature *signature, const char *name)
{
    const struct fxb_param *param = name ? fxb_param_find(signature, name) : NULL;
    return param && param->type == &fxb_state_class;
}

struct fxb_param *fxb_signature_add(struct fxb_arena *arena, struct fxb_signature *signature,
                                    const char *name)
{
    int *index = FXB_NEW(arena, int, 1);
    *index = signature->param_count;
    if (!fxb_param_find(signature, name))
        fxb_map_put(&signature->indices, arena, name, index);
    struct fxb_param *param = FXB_APPEND(arena, signature->params, signature->param_count);
    param->name = name;
    return param;
}

bool fxb_check_identifiers(const struct fxb_json *object, struct fxb_error *err)
{
    if (!object)
        return true;
    if (!fxb_json_expect(object, FXB_JSON_OBJECT, err))
        return false;
    if (object->count > MOST_NAMES)
        return fxb_json_reject(err, object, "there are more than the limit of %d", MOST_NAMES);
    for (int i = 0; i < object->count; i++) {
        const char *name = object->items[i]->key;
        if (!fxb_is_identifier(name) || *name == '_' || strlen(name) >= 64)
            return fxb_json_reject_key(err, object->items[i],
                                       "a name is a letter, then up to 62 letters, digits and _");
    }
    return true;
}

static bool parse_param(struct fxb_arena *arena, const struct fxb_json *json,
                        struct fxb_param *param, struct fxb_error *err)
{
    struct fxb_written_param written = {.json = json, .min = -FLT_MAX, .max = FLT_MAX};
    if (!fxb_fields_parse(fxb_param_fields, json, &written, err))
        return false;
    if (written.min >= written.max)
        return fxb_json_reject(err, json, "\"min\" must be less than \"max\"");
    const bool is_bounded = written.min > -FLT_MAX || written.max < FLT_MAX;
    const struct fxb_param_class *type = fxb_param_classes[written.type];
    *param = (struct fxb_param){
        .name = json->key,
        .help = written.help,
        .unit = written.unit,
        .type = type,
        .def = written.def,
        .required = written.required,
        .min = is_bounded ? written.min : 0,
        .max = is_bounded ? written.max : 0,
        .size = written.size,
        .may_omit_last = written.flat,
        .encoding = written.encoding,
        .sampling = {written.filter, {written.wrap, written.wrap}},
        .placed = written.placed,
        .is_mask = written.mask,
        .has_companions = type->has_companions,
    };
    return !type->define || type->define(arena, &written, param, err);
}

static bool parse_derived(const struct fxb_json *json, struct fxb_derived *derived,
                          struct fxb_error *err)
{
    *derived = (struct fxb_derived){.name = json->key, .of = json};
    if (json->type != FXB_JSON_OBJECT)
        return true;
    struct written_derived written = {0};
    if (!fxb_fields_parse(fxb_derived_fields, json, &written, err))
        return false;
    int form_count = 0;
    for (unsigned kind = 0; kind < FXB_COUNT(written.forms); kind++) {
        if (written.forms[kind]) {
            derived->kind = kind;
            derived->of = written.forms[kind];
            form_count++;
        }
    }
    derived->help = written.help;
    derived->cycle = written.cycle;
    derived->seconds = written.seconds;
    derived->samples = written.samples;
    derived->burst = written.burst;
    derived->at = written.at;
    derived->layer = written.of;
    return form_count == 1 ||
           fxb_json_reject(err, json, "give exactly one form, such as \"value\" or \"integral\"");
}

/* The parameter that `param` came with, or NULL. */
static const struct fxb_param *leader_of(const struct fxb_signature *signature,
                                         const struct fxb_param *param)
{
    for (const struct fxb_param *leader = signature->params; leader < param; leader++)
        if (param <= leader + leader->companions)
            return leader;
    return NULL;
}

/* A manifest may have a "margin" of its own. The image's is then IMAGE_margin. */
static const struct fxb_json *rename_taken(struct fxb_arena *arena,
                                           const struct fxb_json *companions,
                                           const struct fxb_json *image,
                                           const struct fxb_signature *signature)
{
    struct fxb_json *renamed = fxb_json_new(arena, FXB_JSON_OBJECT, companions);
    for (int i = 0; i < companions->count; i++) {
        const char *key = companions->items[i]->key;
        const struct fxb_param *earlier = fxb_param_find(signature, key);
        const bool is_taken =
            earlier ? !leader_of(signature, earlier) : fxb_json_get(image->parent, key) != NULL;
        fxb_json_add(arena, renamed, is_taken ? fxb_format(arena, "%s_%s", image->key, key) : key,
                     companions->items[i]);
    }
    return renamed;
}

/* Adds the parameters that come with the one at `index`, which must be the last so far. */
static bool add_companions(struct fxb_arena *arena, const struct fxb_json *place, int index,
                           struct fxb_signature *signature, struct fxb_error *err)
{
    const char *type = signature->params[index].type->name;
    const struct fxb_json *json;
    const char *path = fxb_format(arena, FXB_BUILTIN "effects/common/%s.json", type);
    const char *text = fxb_builtin_find(path)->begin;
    if (!fxb_json_parse(arena,
                        fxb_source_from_text(arena, path, fxb_path_folder(arena, path), text),
                        &json, err))
        return false;
    const struct fxb_json *params = fxb_json_get(json, "params");
    if (signature->params[index].type == &fxb_image_class)
        params = rename_taken(arena, params, place, signature);
    for (int i = 0; i < params->count; i++) {
        const struct fxb_param *taken = fxb_param_find(signature, params->items[i]->key);
        if (index + 1 < signature->param_count || (taken && leader_of(signature, taken)))
            return fxb_json_reject(err, place, "a further %s needs a list of its own", type);
        if (taken)
            return fxb_json_reject(err, place, "the %s brings its own parameter \"%s\"", type,
                                   taken->name);
    }
    signature->params[index].companions = params->count;
    return fxb_signature_parse(arena, params, NULL, signature, err);
}

bool fxb_signature_parse(struct fxb_arena *arena, const struct fxb_json *params,
                         const struct fxb_json *derived, struct fxb_signature *signature,
                         struct fxb_error *err)
{
    if (!fxb_check_identifiers(params, err) || !fxb_check_identifiers(derived, err))
        return false;
    for (int i = 0; params && i < params->count; i++) {
        const struct fxb_param *earlier = fxb_param_find(signature, params->items[i]->key);
        const struct fxb_param *leader = earlier ? leader_of(signature, earlier) : NULL;
        if (leader)
            return fxb_json_reject_key(err, params->items[i], "the %s has taken this name",
                                       leader->type->name);
        struct fxb_param *param = earlier
                                      ? &signature->params[earlier - signature->params]
                                      : fxb_signature_add(arena, signature, params->items[i]->key);
        if (!parse_param(arena, params->items[i], param, err) ||
            (param->has_companions &&
             !add_companions(arena, params->items[i], (int)(param - signature->params), signature,
                             err)))
            return false;
    }
    for (int i = 0; derived && i < derived->count; i++) {
        if (fxb_param_find(signature, derived->items[i]->key))
            return fxb_json_reject_key(err, derived->items[i], "a parameter has this name");
        int at = 0;
        while (at < signature->derived_count &&
               strcmp(signature->derived[at].name, derived->items[i]->key) != 0)
            at++;
        struct fxb_derived *own =
            at < signature->derived_count
                ? &signature->derived[at]
                : FXB_APPEND(arena, signature->derived, signature->derived_count);
        if (!parse_derived(derived->items[i], own, err))
            return false;
    }
    return true;
}

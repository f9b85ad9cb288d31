/* A place, a turn, a size and a colour for each letter of a text. */
#include "params/types/letters.h"

enum { MOST_LETTERS = 1024 };
enum { OFFSET, ROTATION, SCALE, COLOR, OPACITY, DELAY, KEY_COUNT };

struct letters {
    const struct fxb_scope *scope;
    const struct fxb_json *keys[KEY_COUNT];
    struct fxb_value *(*values)[KEY_COUNT]; /* for each letter */
    int count;
};

#define KEY(name, index)                                                                           \
    .key = (name), .offset = offsetof(struct letters, keys[index]), .type = FXB_FIELD_JSON
static const struct fxb_field fields[] = {
    {KEY("offset", OFFSET), .def = "[0, 0]"},
    {KEY("rotation", ROTATION), .def = "0"},
    {KEY("scale", SCALE), .def = "1"},
    {KEY("color", COLOR), .def = "\"white\""},
    {KEY("opacity", OPACITY), .def = "1"},
    {KEY("delay", DELAY), .def = "0"},
    {0},
};

static bool parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                  struct fxb_arg *arg, struct fxb_error *err)
{
    struct letters *letters = arg->data = FXB_NEW(reading->scope->arena, struct letters, 1);
    letters->scope = reading->scope;
    return fxb_fields_parse(fields, json, letters, err);
}

const struct fxb_arg *fxb_letters_of(const struct fxb_arg *text)
{
    for (const struct fxb_arg *arg = text->args->args; arg < text; arg++)
        if (arg->param->type == &fxb_letters_class && arg->is_set)
            return arg;
    return NULL;
}

bool fxb_letters_read(const struct fxb_arg_reading *reading, const struct fxb_arg *arg,
                      struct fxb_value *count, int most, struct fxb_error *err)
{
    const struct fxb_shape pair = {.size = 2, .min = -1e6, .max = 1e6};
    const struct fxb_shape shapes[] = {
        [OFFSET] = pair,     [ROTATION] = FXB_SCALAR,           [SCALE] = pair,
        [COLOR] = FXB_COLOR, [OPACITY] = {.size = 1, .max = 1}, [DELAY] = FXB_SCALAR};
    struct fxb_arena *arena = reading->scope->arena;
    struct letters *letters = arg->data;
    if (most > MOST_LETTERS)
        return fxb_json_reject(err, arg->json,
                               "the text has more than the limit of %d letters for this",
                               MOST_LETTERS);
    letters->count = most;
    letters->values = fxb_arena_alloc(arena, (size_t)most, sizeof *letters->values);
    struct fxb_arg_reading within = *reading;
    for (int i = 0; i < most; i++) {
        within.scope = fxb_inner_scope(letters->scope);
        fxb_scope_define(within.scope, "index", NULL, fxb_value_number(arena, i));
        fxb_scope_define(within.scope, "count", NULL, count);
        for (int key = 0; key < KEY_COUNT; key++)
            if (!fxb_arg_read_value(&within, letters->keys[key], shapes[key],
                                    &letters->values[i][key], err))
                return false;
    }
    return true;
}

bool fxb_letters_at(const struct fxb_arg *arg, const struct fxb_supply *supply,
                    const struct fxb_letter **out, int *most, struct fxb_error *err)
{
    const struct letters *letters = arg->data;
    struct fxb_letter *all = FXB_NEW(supply->inputs->arena, struct fxb_letter, letters->count + 1);
    *out = all;
    *most = letters->count;
    for (int i = 0; i < letters->count; i++) {
        double opacity, delay;
        double *const outs[] = {[OFFSET] = all[i].offset,
                                [ROTATION] = &all[i].rotation,
                                [SCALE] = all[i].scale,
                                [COLOR] = all[i].tint,
                                [OPACITY] = &opacity};
        if (!fxb_value_at(letters->values[i][DELAY], supply->time, &delay, err))
            return false;
        for (int key = 0; key < DELAY; key++)
            if (!fxb_value_at(letters->values[i][key], supply->time - delay, outs[key], err))
                return false;
        all[i].tint[3] *= opacity;
        fxb_color_encode(all[i].tint, FXB_ENCODING_WORKING, supply->is_linear);
    }
    return true;
}

/* The text supplies the letters. Without one, they were never read. */
static bool check_has_text(const struct fxb_arg *arg, struct fxb_supply *supply,
                           struct fxb_error *err)
{
    (void)supply;
    return !arg->is_set || ((const struct letters *)arg->data)->values ||
           fxb_json_reject(err, arg->json,
                           "in the manifest, a parameter of type text must follow this one");
}

const struct fxb_param_class fxb_letters_class = {
    .name = "letters", .parse = parse, .is_read_in_place = true, .supply = check_has_text};

/* Keyframes. */
#include "anim/ease.h"
#include "anim/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct written_key {
    const struct fxb_json *t, *value, *ease;
};

const struct fxb_field fxb_key_fields[] = {
    {FXB_FIELD(struct written_key, t), .required = true,
     .doc = "Seconds on the layer's clock, or a share of progress such as \"50%\"."},
    {FXB_FIELD(struct written_key, value), .required = true, .doc = "The value at that time."},
    {FXB_FIELD(struct written_key, ease), .def = "\"linear\"",
     .doc = "The way into this key: a name such as out-cubic, or four Bezier numbers."},
    {0},
};

struct key {
    double time;
    struct fxb_value *place; /* on a curve: its time, if that is animated */
    struct fxb_value *value;
    struct fxb_ease ease;
};

struct track {
    struct fxb_value base;
    struct key *keys;
    int count;
    bool is_color;
    const struct fxb_clock *clock;
    const struct fxb_along *along; /* NULL unless its keys move */
};

/* How many keys lie at or before `time`. */
static int keys_passed(const struct track *track, double time)
{
    int low = 0, high = track->count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (track->keys[middle].time <= time + FXB_TIME_SLACK)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A key that would pass the one before it stays with that one. */
static bool move_keys(const struct track *track, struct fxb_error *err)
{
    for (struct key *key = track->keys; key < track->keys + track->count; key++) {
        if (!fxb_value_at(key->place, track->along->time, &key->time, err))
            return false;
        key->time = key > track->keys ? fmax(key->time, key[-1].time) : key->time;
    }
    return true;
}

/* A step is a cut, which falls between two frames and is not blurred into either. */
static double outside_cuts(const struct track *track, double time)
{
    const double nominal = fxb_clock_nominal(track->clock, time);
    const int end = keys_passed(track, fmax(time, nominal));
    for (int i = keys_passed(track, fmin(time, nominal)); i < end; i++)
        if (i && fxb_ease_is_step(&track->keys[i].ease))
            return nominal;
    return time;
}

static bool compute(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct track *track = (struct track *)self;
    if (track->along && !move_keys(track, err))
        return false;
    if (track->clock->is_blurred)
        time = outside_cuts(track, time);
    const int passed = keys_passed(track, time);
    const struct key *from = &track->keys[passed ? passed - 1 : 0], *to = from + 1;
    if (!fxb_value_at(from->value, time, out, err))
        return false;
    if (passed == 0 || passed == track->count)
        return true;
    double end[FXB_VALUE_MAX];
    if (!fxb_value_at(to->value, time, end, err))
        return false;
    const double share =
        fxb_ease_at(&to->ease, fmax(0, (time - from->time) / (to->time - from->time)));
    /* As in CSS, a clear colour lends no hue, so fading to `transparent` does not darken. */
    const double alpha = track->is_color ? out[3] + (end[3] - out[3]) * share : 0;
    for (int i = 0; i < self->size; i++)
        out[i] += (end[i] - out[i]) * (alpha > 0 && i < 3 ? share * end[3] / alpha : share);
    return true;
}

static bool parse_time(const struct fxb_scope *scope, const struct fxb_json *written,
                       struct key *key, struct fxb_error *err)
{
    const struct fxb_json *json = written;
    if (!fxb_scope_resolve(scope, &json, err))
        return false;
    char *end = NULL;
    const double percent = json->string ? strtod(json->string, &end) : 0;
    key->time = scope->clock->first + percent / 100 * fxb_clock_span(scope->clock);
    if (end != json->string && strcmp(end, "%") == 0 && isfinite(key->time)) {
        key->place = scope->along ? fxb_value_number(scope->arena, key->time) : NULL;
        return true;
    }
    if (scope->along) {
        if (!fxb_value_parse(scope->along->outer, written, FXB_SCALAR, &key->place, err))
            return false;
        key->time = key->place->last[0];
        return true;
    }
    if (!fxb_constant_parse(scope, json, &key->time, err))
        return false;
    key->time += scope->clock->origin;
    return true;
}

static bool parse_key(const struct fxb_scope *scope, const struct fxb_json *json,
                      struct fxb_shape shape, struct key *key, struct fxb_error *err)
{
    struct written_key written = {0};
    return fxb_fields_parse(fxb_key_fields, json, &written, err) &&
           parse_time(scope, written.t, key, err) &&
           fxb_value_parse(scope, written.value, shape, &key->value, err) &&
           fxb_scope_resolve(scope, &written.ease, err) &&
           fxb_ease_parse(written.ease, &key->ease, err);
}

/* CSS puts an ease on the key where a move starts, and so leaves the last key without one. */
static void notice_early_ease(const struct fxb_scope *scope, const struct fxb_json *keys)
{
    const struct fxb_json *ease = fxb_json_get(keys->items[0], "ease");
    if (!ease || keys->count < 2 || fxb_json_get(keys->items[keys->count - 1], "ease"))
        return;
    struct fxb_error place;
    fxb_json_error(&place, ease, true, "an ease on the first key does nothing");
    fxb_load_notice(scope->load, "%s: %s; put each ease on the key where its move ends",
                    place.json_path, place.message);
}

bool fxb_keys_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                    struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err)
{
    struct written {
        const struct fxb_json *keys;
    } written = {0};
    static const struct fxb_field fields[] = {{FXB_FIELD(struct written, keys), .required = true},
                                              {0}};
    if (!fxb_fields_parse(fields, json, &written, err))
        return false;
    const struct fxb_json *keys = written.keys;
    if (keys->type != FXB_JSON_ARRAY || keys->count == 0)
        return fxb_json_reject(err, keys, "expected an array of one or more keys");
    if (!scope->clock)
        return fxb_json_reject(err, json, "this cannot change with time");

    struct track *track = fxb_value_create(scope->arena, sizeof *track, shape.size, compute);
    track->keys = FXB_NEW(scope->arena, struct key, keys->count);
    track->count = keys->count;
    track->is_color = shape.is_color;
    track->clock = scope->clock;
    for (int i = 0; i < keys->count; i++) {
        if (!parse_key(scope, keys->items[i], shape, &track->keys[i], err))
            return false;
        if (scope->along && !track->keys[i].place->is_constant) {
            scope->along->is_animated = true;
            track->along = scope->along;
        }
        if (i && !track->along && track->keys[i].time < track->keys[i - 1].time - FXB_TIME_SLACK)
            return fxb_json_reject(err, keys->items[i],
                                   "this key, at %g s, comes before the last one, at %g s",
                                   track->keys[i].time - scope->clock->origin,
                                   track->keys[i - 1].time - scope->clock->origin);
    }
    notice_early_ease(scope, keys);
    *out = &track->base;
    return true;
}

#include "json/fields.h"

#include "base/suggest.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct fxb_field *fxb_field_find(const struct fxb_field *fields, const char *key)
{
    for (; fields->key; fields++)
        if (strcmp(fields->key, key) == 0)
            return fields;
    return NULL;
}

bool fxb_choice_parse(const char *const *choices, const struct fxb_json *json, int *out,
                      struct fxb_error *err)
{
    char word[64];
    if (json->type == FXB_JSON_BOOL)
        snprintf(word, sizeof word, "%s", json->number != 0 ? "true" : "false");
    else if (json->type == FXB_JSON_NUMBER)
        snprintf(word, sizeof word, "%.9g", json->number);
    else if (!fxb_json_expect(json, FXB_JSON_STRING, err))
        return false;
    struct fxb_suggestion suggestion = {.typed = json->string ? json->string : word};
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], suggestion.typed) == 0) {
            *out = i;
            return true;
        }
    }
    for (int i = 0; choices[i]; i++)
        fxb_suggestion_offer(&suggestion, choices[i]);
    fxb_json_error(err, json, false, "\"%s\" is not one of the choices", suggestion.typed);
    return fxb_suggestion_hint(&suggestion, err);
}

static bool check_range(const struct fxb_field *field, const struct fxb_json *json, double number,
                        struct fxb_error *err)
{
    if (field->min == field->max || (number >= field->min && number <= field->max))
        return true;
    fxb_json_error(err, json, false, "%.10g is out of range", number);
    return fxb_hint(err, "use %.10g to %.10g", field->min, field->max);
}

static bool parse_number(const struct fxb_field *field, const struct fxb_json *json, double *out,
                         struct fxb_error *err)
{
    *out = json->number;
    return fxb_json_expect(json, FXB_JSON_NUMBER, err) && check_range(field, json, *out, err);
}

static bool parse_int(const struct fxb_field *field, const struct fxb_json *json, int *out,
                      struct fxb_error *err)
{
    double number;
    if (!parse_number(field, json, &number, err))
        return false;
    if (number != floor(number))
        return fxb_json_reject(err, json, "expected a whole number, not %.15g", number);
    if (fabs(number) > INT_MAX)
        return fxb_json_reject(err, json, "%.10g is out of range", number) ||
               fxb_hint(err, "use %d to %d", -INT_MAX, INT_MAX);
    *out = (int)number;
    return true;
}

static bool parse_array(const struct fxb_field *field, const struct fxb_json *json, void *out,
                        struct fxb_error *err)
{
    if (json->type != FXB_JSON_ARRAY || json->count != field->count)
        return fxb_json_reject(err, json, "expected %d numbers", field->count);
    for (int i = 0; i < json->count; i++)
        if (!(field->type == FXB_FIELD_INTS
                  ? parse_int(field, json->items[i], (int *)out + i, err)
                  : parse_number(field, json->items[i], (double *)out + i, err)))
            return false;
    return true;
}

static bool parse_choices(const struct fxb_field *field, const struct fxb_json *json, unsigned *out,
                          struct fxb_error *err)
{
    const bool is_list = json->type == FXB_JSON_ARRAY;
    *out = 0;
    for (int i = 0; i < (is_list ? json->count : 1); i++) {
        int choice;
        if (!fxb_choice_parse(field->choices, is_list ? json->items[i] : json, &choice, err))
            return false;
        *out |= 1U << choice;
    }
    return true;
}

static bool parse_field(const struct fxb_field *field, const struct fxb_json *json, void *out,
                        struct fxb_error *err)
{
    switch (field->type) {
    case FXB_FIELD_BOOL:
        *(bool *)out = json->number != 0;
        return fxb_json_expect(json, FXB_JSON_BOOL, err);
    case FXB_FIELD_INT:
        return parse_int(field, json, out, err);
    case FXB_FIELD_NUMBER:
        return parse_number(field, json, out, err);
    case FXB_FIELD_STRING:
        *(const char **)out = json->string;
        return fxb_json_expect(json, FXB_JSON_STRING, err);
    case FXB_FIELD_RATE:
        return fxb_rate_parse(json, out, err);
    case FXB_FIELD_JSON:
        *(const struct fxb_json **)out = json;
        return true;
    case FXB_FIELD_INTS:
    case FXB_FIELD_NUMBERS:
        return parse_array(field, json, out, err);
    case FXB_FIELD_CHOICE:
        return fxb_choice_parse(field->choices, json, out, err);
    case FXB_FIELD_CHOICES:
        return parse_choices(field, json, out, err);
    }
    return false;
}

/* Defaults are parsed once and kept, since string and JSON members point into them. */
static const struct fxb_json *default_of(const struct fxb_field *field)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct fxb_arena *arena;
    static struct fxb_map parsed;
    pthread_mutex_lock(&lock);
    const struct fxb_json *json = fxb_map_get(&parsed, field->def);
    if (!json) {
        arena = arena ? arena : fxb_arena_create();
        json = fxb_json_argument(arena, "default", field->def);
        fxb_map_put(&parsed, arena, field->def, (void *)json);
    }
    pthread_mutex_unlock(&lock);
    return json;
}

static bool reject_unknown(const struct fxb_field *fields, const struct fxb_json *item,
                           struct fxb_error *err)
{
    struct fxb_suggestion suggestion = {.typed = item->key};
    for (; fields->key; fields++)
        fxb_suggestion_offer(&suggestion, fields->key);
    fxb_json_error(err, item, true, "there is no such key");
    return fxb_suggestion_hint(&suggestion, err);
}

bool fxb_fields_parse(const struct fxb_field *fields, const struct fxb_json *object, void *out,
                      struct fxb_error *err)
{
    if (object && !fxb_json_expect(object, FXB_JSON_OBJECT, err))
        return false;
    for (int i = 0; object && i < object->count; i++)
        if (!fxb_field_find(fields, object->items[i]->key))
            return reject_unknown(fields, object->items[i], err);
    for (const struct fxb_field *field = fields; field->key; field++) {
        const struct fxb_json *json = fxb_json_given(object, field->key);
        if (!json && field->def)
            json = default_of(field);
        if (!json && field->required && object)
            return fxb_json_reject(err, object, "\"%s\" is missing", field->key);
        if (json && !parse_field(field, json, (char *)out + field->offset, err))
            return false;
    }
    return true;
}

/* People type ".5", "5." and "+5", which JSON does not allow. */
static const struct fxb_json *typed_value(struct fxb_arena *arena, const char *flag,
                                          const char *text)
{
    const struct fxb_json *json = fxb_json_argument(arena, flag, text);
    char *end;
    const double number = strtod(text, &end);
    if (json->type != FXB_JSON_STRING || *end || end == text || strpbrk(text, "xX") ||
        !isfinite(number))
        return json;
    return fxb_json_new_number(arena, number, json);
}

const struct fxb_json *fxb_field_argument(struct fxb_arena *arena, const struct fxb_field *field,
                                          const char *flag, const char *text)
{
    const struct fxb_json *json = typed_value(arena, flag, text);
    if (field->type == FXB_FIELD_STRING)
        return fxb_json_new_string(arena, json->source->bytes, json);
    if ((!field->count && field->type != FXB_FIELD_CHOICES) || json->type == FXB_JSON_ARRAY)
        return json;
    struct fxb_json *list = fxb_json_new(arena, FXB_JSON_ARRAY, json);
    char *rest = fxb_format(arena, "%s", text);
    for (const char *part; (part = strsep(&rest, field->count ? ",xX" : ","));)
        fxb_json_add(arena, list, NULL, typed_value(arena, flag, part));
    while (json->type == FXB_JSON_NUMBER && list->count < field->count)
        fxb_json_add(arena, list, NULL, json);
    return list;
}

bool fxb_check_version(const struct fxb_json *object, int newest, struct fxb_error *err)
{
    const struct fxb_json *version = fxb_json_get(object, "version");
    if (!fxb_json_is(version, FXB_JSON_NUMBER) || version->number <= newest)
        return true;
    fxb_json_error(err, version, false, "this is format version %g, and fxbake %s reads up to %d",
                   version->number, FXB_VERSION, newest);
    return fxb_hint(err, "upgrade fxbake");
}

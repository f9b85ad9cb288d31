/* Field tables whose keys may be vars and constant expressions. */
#include "anim/parse.h"

#include <math.h>

static bool evaluate(const struct fxb_scope *scope, const struct fxb_json **json, bool is_whole,
                     struct fxb_error *err)
{
    const struct fxb_json *written = *json;
    if (written->type != FXB_JSON_STRING && written->type != FXB_JSON_ARRAY)
        return true;
    struct fxb_json *result = fxb_json_new(
        scope->arena, written->type == FXB_JSON_ARRAY ? FXB_JSON_ARRAY : FXB_JSON_NUMBER, written);
    *json = result;
    for (int i = 0; i < written->count; i++) {
        const struct fxb_json *item = written->items[i];
        if (!evaluate(scope, &item, is_whole, err))
            return false;
        fxb_json_add(scope->arena, result, NULL, item);
    }
    if (written->type == FXB_JSON_ARRAY)
        return true;
    if (!fxb_constant_parse(scope, written, &result->number, err))
        return false;
    /* In doubles, 0.07 * 100 is a little more than 7. */
    if (is_whole && fabs(result->number - round(result->number)) < 1e-9)
        result->number = round(result->number);
    return true;
}

bool fxb_fields_parse_in(const struct fxb_scope *scope, const struct fxb_field *fields,
                         const struct fxb_json *object, void *out, struct fxb_error *err)
{
    if (!fxb_json_expect(object, FXB_JSON_OBJECT, err))
        return false;
    struct fxb_json *plain = fxb_json_new(scope->arena, FXB_JSON_OBJECT, object);
    for (int i = 0; i < object->count; i++) {
        const struct fxb_json *item = object->items[i];
        const struct fxb_field *field = fxb_field_find(fields, item->key);
        const enum fxb_field_type type = field ? field->type : FXB_FIELD_JSON;
        const bool is_whole = type == FXB_FIELD_INT || type == FXB_FIELD_INTS;
        const bool is_numeric = is_whole || type == FXB_FIELD_NUMBER || type == FXB_FIELD_NUMBERS ||
                                type == FXB_FIELD_RATE;
        const bool is_text = type == FXB_FIELD_JSON || type == FXB_FIELD_STRING;
        if ((!is_text && !fxb_scope_resolve(scope, &item, err)) ||
            (is_numeric && !evaluate(scope, &item, is_whole, err)))
            return false;
        fxb_json_add(scope->arena, plain, object->items[i]->key, item);
    }
    return fxb_fields_parse(fields, plain, out, err);
}

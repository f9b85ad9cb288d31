#include "anim/parse.h"

#include "anim/color.h"
#include "anim/polyline.h"
#include "base/limits.h"

#include <float.h>

/* Each of the deepest vars may take a few levels. A path that holds itself would take all. */
enum { DEEPEST_VALUE = 4 * FXB_MAX_NESTING };

static bool check_literals(const struct fxb_value *value, struct fxb_shape shape,
                           struct fxb_error *err)
{
    for (int i = 0; value->parts && i < value->size; i++)
        if (!check_literals(value->parts[i], shape, err))
            return false;
    const double number = value->last[0];
    if (!value->literal || (number >= shape.min && number <= shape.max))
        return true;
    fxb_json_error(err, value->literal, false, "%.10g is out of range", number);
    if (shape.max >= FLT_MAX || shape.min <= -FLT_MAX)
        return fxb_hint(err, "use %.7g or %s", number < shape.min ? shape.min : shape.max,
                        number < shape.min ? "more" : "less");
    return fxb_hint(err, "use %.10g to %.10g", shape.min, shape.max);
}

/* It starts with a stop, or with a colour that no var is named after. */
static bool is_gradient(const struct fxb_scope *scope, const struct fxb_json *array)
{
    const struct fxb_json *first = array->count ? array->items[0] : NULL;
    double color[4];
    if (first && first->type == FXB_JSON_STRING)
        return fxb_color_parse(first->string, color) && !fxb_scope_find(scope, first->string);
    return first && first->type == FXB_JSON_ARRAY && first->count > 1;
}

static bool parse_elements(const struct fxb_scope *scope, const struct fxb_json *json,
                           struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err)
{
    if (json->count && fxb_json_get(json->items[0], "t"))
        return fxb_json_reject(err, json, "keyframes are written {\"keys\": [...]}");
    if (shape.is_color && is_gradient(scope, json))
        return fxb_json_reject(err, json, "expected one colour, not a gradient") ||
               fxb_hint(err, "to change it over time, write {\"keys\": [...]}");
    if (shape.size == 1 && json->count > 1)
        return fxb_json_reject(err, json, "expected 1 number, not an array of %d", json->count) ||
               fxb_hint(err, "to change it over time, write {\"keys\": [...]}");
    if (shape.may_omit_last && json->count == shape.size - 1)
        shape.size--;
    if (json->count != shape.size && !(shape.is_color && json->count == 3))
        return fxb_json_reject(err, json, "expected %d number%s, not an array of %d", shape.size,
                               shape.size == 1 ? "" : "s", json->count);
    struct fxb_value *parts[FXB_VALUE_MAX] = {0};
    if (json->count < shape.size)
        parts[3] = fxb_value_number(scope->arena, 1);
    const struct fxb_shape element = {.size = 1, .min = shape.min, .max = shape.max};
    for (int i = 0; i < json->count; i++)
        if (!fxb_value_parse(scope, json->items[i], element, &parts[i], err))
            return false;
    *out = fxb_value_join(scope->arena, parts, shape.size);
    return true;
}

/* {"color": ..., "alpha": ...} */
struct faded {
    struct fxb_value base;
    struct fxb_value *color, *alpha;
};

static bool compute_faded(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct faded *faded = (struct faded *)self;
    double alpha;
    if (!fxb_value_at(faded->color, time, out, err) ||
        !fxb_value_at(faded->alpha, time, &alpha, err))
        return false;
    out[3] *= alpha;
    return true;
}

static bool parse_faded(const struct fxb_scope *scope, const struct fxb_json *json,
                        struct fxb_value **out, struct fxb_error *err)
{
    struct fade {
        const struct fxb_json *color, *alpha;
    } fade = {0};
    static const struct fxb_field fields[] = {
        {FXB_FIELD(struct fade, color), .required = true},
        {FXB_FIELD(struct fade, alpha), .def = "1"},
        {0},
    };
    struct faded *faded = fxb_value_create(scope->arena, sizeof *faded, 4, compute_faded);
    *out = &faded->base;
    if (!fxb_fields_parse(fields, json, &fade, err) ||
        !fxb_value_parse(scope, fade.color, FXB_COLOR, &faded->color, err) ||
        !fxb_value_parse(scope, fade.alpha, (struct fxb_shape){.size = 1, .max = 1}, &faded->alpha,
                         err))
        return false;
    return !faded->color->is_constant || !faded->alpha->is_constant || fxb_value_freeze(*out, err);
}

static bool parse_css(const struct fxb_scope *scope, const struct fxb_json *json,
                      struct fxb_value **out, struct fxb_error *err)
{
    double color[4];
    if (json->type == FXB_JSON_STRING && fxb_color_parse(json->string, color)) {
        *out = fxb_value_constant(scope->arena, color, 4);
        return true;
    }
    fxb_json_error(err, json, false, "this is not a colour");
    if (json->type == FXB_JSON_STRING) {
        if (fxb_scope_find(scope, json->string))
            return fxb_hint(err, "write \"$%s\" for the var", json->string);
        struct fxb_suggestion suggestion = {.typed = json->string};
        fxb_color_offer_names(&suggestion);
        if (suggestion.best[0])
            return fxb_suggestion_hint(&suggestion, err);
    }
    return fxb_hint(err, "use \"#rrggbb\", \"rgb(255, 128, 0)\", a CSS name, or [r, g, b, a]");
}

/* 0 unless it is plainly a vector. */
static int vector_size(const struct fxb_json *json)
{
    if (json->type == FXB_JSON_ARRAY && json->count <= FXB_VALUE_MAX)
        return json->count;
    return fxb_json_get(json, "along") ? 2 : 0;
}

/* What "$name", or a var's bare name, stands for; otherwise the JSON itself. */
static const struct fxb_json *behind_name(const struct fxb_scope *scope,
                                          const struct fxb_json *json)
{
    const struct fxb_var *var =
        json->string ? fxb_scope_find(scope, json->string + (json->string[0] == '$')) : NULL;
    return var && var->json ? var->json : json;
}

/* Follows names and keyframes to a vector. Any key may be the one, since a single number stands for
 * a whole vector; but only the first is followed further, which keeps the search short. */
static int written_size(const struct fxb_scope *scope, const struct fxb_json *json)
{
    for (int depth = 0; json && depth < DEEPEST_VALUE; depth++) {
        if (vector_size(json))
            return vector_size(json);
        const struct fxb_json *keys = fxb_json_get(json, "keys");
        for (int i = 1; keys && i < keys->count; i++) {
            const struct fxb_json *value = fxb_json_get(keys->items[i], "value");
            if (value && vector_size(behind_name(scope, value)))
                return vector_size(behind_name(scope, value));
        }
        if (keys && keys->count)
            json = fxb_json_get(keys->items[0], "value");
        else
            json = behind_name(scope, json) != json ? behind_name(scope, json) : NULL;
    }
    return 1;
}

/* A shape with no size takes the one that the var is written with. */
static bool read_var(struct fxb_var *var, struct fxb_shape shape, struct fxb_value **cached,
                     struct fxb_error *err)
{
    if (!var->json)
        return true;
    if (!shape.size && !*cached)
        shape.size = written_size(var->home, var->json);
    if (!fxb_var_enter(var, err))
        return false;
    /* One that was read earlier still counts, since working out a frame goes through it. */
    struct fxb_names *names = var->home->names;
    const int outer_height = names->height;
    names->height = var->height;
    struct fxb_value *value = *cached;
    const bool ok = value || fxb_value_parse(var->home, var->json, shape, &value, err);
    var->height = names->height;
    names->height = outer_height > var->height ? outer_height : var->height + 1;
    fxb_var_leave(var);
    if (ok)
        *cached = value;
    return ok;
}

/* A var within a curve: it is read at the document's time, and not at the place along the curve. */
struct held {
    struct fxb_value base;
    struct fxb_value *of;
    const struct fxb_along *along;
};

static bool compute_held(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    (void)time;
    const struct held *held = (struct held *)self;
    return fxb_value_at(held->of, held->along->time, out, err);
}

struct fxb_value *fxb_along_note(const struct fxb_scope *scope, struct fxb_value *value)
{
    if (scope->along && !value->is_constant)
        *FXB_APPEND(scope->arena, scope->along->values, scope->along->count) = value;
    return value;
}

static struct fxb_value *hold(const struct fxb_scope *scope, struct fxb_value *value)
{
    if (!scope->along || value->is_constant)
        return value;
    struct held *held = fxb_value_create(scope->arena, sizeof *held, value->size, compute_held);
    held->of = value;
    held->along = scope->along;
    scope->along->is_animated = true;
    return fxb_along_note(scope, &held->base);
}

bool fxb_var_value(const struct fxb_scope *scope, struct fxb_var *var, struct fxb_value **out,
                   struct fxb_error *err)
{
    var->is_used = true;
    if (!read_var(var, (struct fxb_shape){0}, &var->value, err))
        return false;
    *out = hold(scope, var->value);
    return true;
}

static bool parse_form(const struct fxb_scope *scope, const struct fxb_json *json,
                       struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err)
{
    struct fxb_var *var;
    if (!fxb_scope_reference(scope, json, &var, err))
        return false;
    if (var && shape.is_color && var->json) {
        const bool ok = read_var(var, FXB_COLOR, &var->color, err);
        *out = var->color;
        return ok;
    }
    if (var)
        return fxb_var_value(scope, var, out, err);
    if (json->type == FXB_JSON_ARRAY)
        return parse_elements(scope, json, shape, out, err);
    if (fxb_json_get(json, "keys"))
        return fxb_keys_parse(scope, json, shape, out, err);
    if (fxb_json_get(json, "along") || fxb_json_get(json, "path"))
        return fxb_path_motion_parse(scope, json, out, err);
    if (shape.is_color)
        return (json->type == FXB_JSON_OBJECT ? parse_faded : parse_css)(scope, json, out, err);
    if (json->type == FXB_JSON_STRING)
        return fxb_expression_parse(scope, json, out, err);
    if (json->type != FXB_JSON_NUMBER && json->type != FXB_JSON_BOOL)
        return fxb_json_reject(err, json,
                               "expected a number, an expression or {\"keys\": [...]}, not %s",
                               fxb_json_type_name(json->type));
    *out = fxb_value_number(scope->arena, json->number);
    (*out)->literal = json;
    return true;
}

static struct fxb_value *with_zero(const struct fxb_scope *scope, struct fxb_value *value)
{
    struct fxb_value *parts[FXB_VALUE_MAX] = {0};
    for (int i = 0; i < value->size; i++)
        parts[i] = fxb_value_component(scope->arena, value, i);
    parts[value->size] = fxb_value_number(scope->arena, 0);
    return fxb_value_join(scope->arena, parts, value->size + 1);
}

bool fxb_value_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                     struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err)
{
    const bool is_bounded = shape.min != shape.max;
    if (!is_bounded) {
        shape.min = -FLT_MAX;
        shape.max = FLT_MAX;
    }
    if (scope->load->value_depth == DEEPEST_VALUE)
        return fxb_json_reject(
            err, json, "this value holds itself, or is nested past the limit of %d", DEEPEST_VALUE);
    struct fxb_value *value;
    scope->load->value_depth++;
    const bool is_read = parse_form(scope, json, shape, &value, err);
    scope->load->value_depth--;
    if (!is_read || !check_literals(value, shape, err))
        return false;
    if (shape.may_omit_last && value->size == shape.size - 1 && value->size > 1)
        value = with_zero(scope, value);
    if (value->size != shape.size && value->size != 1)
        return fxb_json_reject(err, json, "expected %d number%s, not %d", shape.size,
                               shape.size == 1 ? "" : "s", value->size);
    fxb_along_note(scope, value);
    if (is_bounded && !value->literal && json->type != FXB_JSON_ARRAY)
        value = fxb_value_clamp(scope->arena, value, shape.min, shape.max);
    if (value->size != shape.size) {
        struct fxb_value *parts[FXB_VALUE_MAX] = {0};
        for (int i = 0; i < shape.size; i++)
            parts[i] = value;
        value = fxb_value_join(scope->arena, parts, shape.size);
    }
    *out = fxb_along_note(scope, value);
    return true;
}

bool fxb_constant_parse(const struct fxb_scope *scope, const struct fxb_json *json, double *out,
                        struct fxb_error *err)
{
    struct fxb_value *value;
    if (!fxb_value_parse(scope, json, FXB_SCALAR, &value, err))
        return false;
    *out = value->last[0];
    return value->is_constant || fxb_json_reject(err, json, "this cannot change with time");
}

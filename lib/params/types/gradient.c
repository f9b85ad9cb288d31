/* Colours from 0 to 1, as a GLSL function. */
#include "anim/color.h"
#include "asset/palette.h"
#include "params/class.h"

#include <math.h>

enum { MOST_STOPS = FXB_MAX_SWATCHES };

struct stop {
    struct fxb_value *at, *color;
};

struct gradient {
    struct stop *stops;
    int count;
};

// clang-format off
static const char definition[] =
    "{'anyOf': [" FXB_SCHEMA_REF("color") ","
    "  {'type': 'array', 'items': " FXB_SCHEMA_REF("gradient") "}]}";
// clang-format on

/* No stop is a bare number, so an array that holds one is a colour's channels, as in ["t", 0, 0].
 */
static bool is_stop_list(const struct fxb_json *json)
{
    if (json->type != FXB_JSON_ARRAY || !json->count)
        return false;
    double color[4];
    const struct fxb_json *first = json->items[0];
    if (first->type == FXB_JSON_ARRAY || (first->string && fxb_color_parse(first->string, color)))
        return true;
    for (int i = 0; i < json->count; i++)
        if (json->items[i]->type == FXB_JSON_NUMBER)
            return false;
    return true;
}

static double even_place(int index, int count)
{
    return index ? (double)index / (count - 1) : 0;
}

/* A colour, or [at, colour]. */
static bool parse_stop(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                       double place, struct stop *stop, struct fxb_error *err)
{
    if (json->type != FXB_JSON_ARRAY || json->count != 2) {
        stop->at = fxb_value_number(reading->scope->arena, place);
        return fxb_arg_read_value(reading, json, FXB_COLOR, &stop->color, err);
    }
    if (json->items[0]->type != FXB_JSON_NUMBER && json->items[1]->type == FXB_JSON_NUMBER)
        return fxb_json_reject(err, json, "a stop's place comes first, as in [0.5, \"red\"]");
    return fxb_arg_read_value(reading, json->items[0], (struct fxb_shape){.size = 1, .max = 1},
                              &stop->at, err) &&
           fxb_arg_read_value(reading, json->items[1], FXB_COLOR, &stop->color, err);
}

static bool load_stops(const struct fxb_scope *scope, const struct fxb_json *path,
                       struct gradient *gradient, struct fxb_error *err)
{
    const struct fxb_swatches *swatches;
    if (!fxb_palette_load(scope->load, fxb_json_path(scope->arena, path), &swatches, err))
        return fxb_json_blame(err, path);
    gradient->count = swatches->count;
    gradient->stops = FXB_NEW(scope->arena, struct stop, gradient->count);
    for (int i = 0; i < gradient->count; i++) {
        double color[4];
        for (int c = 0; c < 4; c++)
            color[c] = swatches->colors[i][c] / 255.0;
        gradient->stops[i] =
            (struct stop){fxb_value_number(scope->arena, even_place(i, gradient->count)),
                          fxb_value_constant(scope->arena, color, 4)};
    }
    return true;
}

static bool parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                  struct fxb_arg *arg, struct fxb_error *err)
{
    struct gradient *gradient = arg->data = FXB_NEW(reading->scope->arena, struct gradient, 1);
    if (json->type == FXB_JSON_STRING && fxb_is_palette_path(json->string))
        return load_stops(reading->scope, json, gradient, err);
    const bool is_list = is_stop_list(json);
    gradient->count = is_list ? json->count : 1;
    if (gradient->count > MOST_STOPS)
        return fxb_json_reject(err, json, "there are more than the limit of %d stops", MOST_STOPS);
    gradient->stops = FXB_NEW(reading->scope->arena, struct stop, gradient->count);
    for (int i = 0; i < gradient->count; i++) {
        const struct fxb_json *written = is_list ? json->items[i] : json;
        struct stop *stop = &gradient->stops[i];
        if (!parse_stop(reading, written, even_place(i, gradient->count), stop, err))
            return false;
        if (i && stop->at->is_constant && stop[-1].at->is_constant &&
            stop->at->last[0] < stop[-1].at->last[0])
            return fxb_json_reject(err, written, "this stop comes before the last one");
    }
    return true;
}

/* A chain of mixes: exact at hard stops, and on llvmpipe quicker than a texture. */
static void declare(const struct fxb_arg *arg, struct fxb_interface *interface)
{
    struct fxb_buffer *glsl = &interface->text;
    const struct gradient *gradient = arg->data;
    const char *stem = arg->stem;
    fxb_buffer_printf(glsl, "const bool %s_set = %s;\n", stem, arg->is_set ? "true" : "false");
    if (!gradient) {
        fxb_buffer_printf(glsl,
                          "const vec4 %s_colors[1] = vec4[1](vec4(1.0));\nvec4 %s(float x) { "
                          "return vec4(1.0); }\n",
                          stem, stem);
        return;
    }
    fxb_interface_floats(interface, fxb_arg_glsl_name(interface->arena, arg, "colors"), 4,
                         gradient->count);
    fxb_interface_floats(interface, fxb_arg_glsl_name(interface->arena, arg, "spans"), 2,
                         gradient->count);
    fxb_buffer_printf(glsl, "vec4 %s(float x) {\n    vec4 color = %s_colors[0];\n", stem, stem);
    for (int i = 1; i < gradient->count; i++)
        fxb_buffer_printf(glsl,
                          "    color = mix(color, %s_colors[%d],"
                          " clamp((x - %s_spans[%d].x) * %s_spans[%d].y, 0.0, 1.0));\n",
                          stem, i, stem, i, stem, i);
    fxb_buffer_text(glsl, "    return color;\n}\n");
}

static bool supply_stops(const struct fxb_arg *arg, struct fxb_supply *supply,
                         struct fxb_error *err)
{
    struct fxb_inputs *inputs = supply->inputs;
    struct fxb_arena *arena = inputs->arena;
    const struct gradient *gradient = arg->data;
    if (!gradient)
        return true;
    double(*colors)[4] = fxb_arena_alloc(arena, (size_t)gradient->count, sizeof *colors);
    double(*spans)[2] = fxb_arena_alloc(arena, (size_t)gradient->count, sizeof *spans);
    double previous = 0;
    bool is_fixed = true;
    for (int i = 0; i < gradient->count; i++) {
        double at;
        if (!fxb_value_at(gradient->stops[i].at, supply->time, &at, err) ||
            !fxb_value_at(gradient->stops[i].color, supply->time, colors[i], err))
            return false;
        is_fixed &= gradient->stops[i].at->is_constant && gradient->stops[i].color->is_constant;
        fxb_color_encode(colors[i], arg->param->encoding, supply->is_linear);
        /* A hard stop ends just before its place, so that the place itself has the new colour. */
        const double length = fmax(at - previous, 1e-6);
        previous = fmax(at, previous);
        spans[i][0] = previous - length;
        spans[i][1] = 1 / length;
    }
    fxb_input_numbers(inputs, fxb_arg_glsl_name(arena, arg, "colors"), *colors,
                      4 * gradient->count);
    fxb_input_numbers(inputs, fxb_arg_glsl_name(arena, arg, "spans"), *spans, 2 * gradient->count);
    fxb_inputs_fix(inputs, inputs->count - 2, is_fixed);
    return true;
}

const struct fxb_param_class fxb_gradient_class = {
    .name = "gradient",
    .definition = definition,
    .parse = parse,
    .declare = declare,
    .supply = supply_stops,
};

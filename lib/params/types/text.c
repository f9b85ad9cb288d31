/* A text with the parameters that come with it, which a shader gets as a raster of its glyphs. */
#include "params/class.h"

#include "asset/text/text.h"
#include "base/builtin.h"
#include "base/integer.h"
#include "params/types/letters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 65536, MOST_NUMBERS = 256, MOST_SEPARATOR_BYTES = 8 };

struct instance {
    const struct fxb_args *args;
    const struct fxb_json *place; /* for errors */
    const char *string;
    const struct fxb_font *font;
    bool is_steady;                /* nothing that moves its baselines is animated */
    const struct fxb_arg *letters; /* may be NULL */
};

/* The text at one moment. */
struct subject {
    const struct instance *instance;
    struct fxb_text_style style;
    const char *number; /* NULL if it has none */
    int letter_count;   /* of the style's letters */
};

static const char *string_of(const struct fxb_args *args, const char *name)
{
    const struct fxb_json *json = fxb_arg_named(args, name)->string;
    return json ? json->string : "";
}

/* `--set text=1.50` and `--set text={}` look like JSON, but mean what was typed. Another number may
 * have the flag only as its place, as `index` has under `--set NAME.repeat=3`. */
static bool is_as_typed(const struct fxb_json *json)
{
    return json->source->is_argument && json->offset == 0 &&
           (json->type != FXB_JSON_NUMBER || json->number == strtod(json->source->bytes, NULL));
}

static bool parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                  struct fxb_arg *arg, struct fxb_error *err)
{
    struct fxb_arena *arena = reading->scope->arena;
    const bool is_typed = is_as_typed(json);
    if (json->type == FXB_JSON_NUMBER || (is_typed && json->type != FXB_JSON_STRING)) {
        struct fxb_buffer printed = {0};
        if (is_typed)
            fxb_buffer_text(&printed, json->source->bytes);
        else
            fxb_json_print(json, &printed);
        json = fxb_json_new_string(arena, fxb_buffer_finish(&printed, arena), json);
    }
    arg->string = json;
    return fxb_json_expect(json, FXB_JSON_STRING, err) &&
           (strlen(json->string) <= MOST_BYTES ||
            fxb_json_reject(err, json, "the text is past the limit of %d bytes", MOST_BYTES));
}

/* Shapes every character that any frame could show, once for all layers and clips. */
static bool check_glyphs(struct fxb_load *load, const struct instance *instance, bool has_number,
                         struct fxb_error *err)
{
    const struct fxb_args *args = instance->args;
    const struct fxb_value *decimals = fxb_arg_named(args, "decimals")->value;
    const char *point =
        decimals->is_constant && decimals->last[0] == 0 ? "" : string_of(args, "point");
    const char *number =
        has_number ? fxb_format(load->arena, "0123456789%s%s", string_of(args, "grouping"), point)
                   : NULL;
    const char *key = fxb_format(load->arena, "glyphs %p %" PRIx64 " %s", (void *)instance->font,
                                 fxb_hash_text(instance->string, 0), number ? number : "");
    if (fxb_map_get(&load->made, key))
        return true;
    fxb_map_put(&load->made, load->arena, key, (void *)instance);
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_text text;
    const bool ok = fxb_text_shape(arena, instance->string, number,
                                   &(struct fxb_text_style){.font = instance->font}, &text, err);
    fxb_arena_free(arena);
    return ok || fxb_json_blame(err, instance->place);
}

/* All of the style but `box` and `is_hard`. */
static bool style_at(struct fxb_arena *arena, const struct instance *instance, double time,
                     struct fxb_text_style *style, const char **number, struct fxb_error *err)
{
    const struct fxb_args *args = instance->args;
    double shrink, align, valign, wrap, direction, order, value, decimals, digits, padding;
    const struct {
        const char *name;
        double *out;
    } values[] = {
        {"size", &style->size},
        {"line_spacing", &style->line_spacing},
        {"letter_spacing", &style->letter_spacing},
        {"outline", &style->margin},
        {"reveal", &style->reveal},
        {"shrink", &shrink},
        {"align", &align},
        {"valign", &valign},
        {"wrap", &wrap},
        {"direction", &direction},
        {"order", &order},
        {"number", &value},
        {"decimals", &decimals},
        {"digits", &digits},
        {"padding", &padding},
    };
    for (size_t i = 0; i < FXB_COUNT(values); i++)
        if (!fxb_value_at(fxb_arg_named(args, values[i].name)->value, time, values[i].out, err))
            return false;
    style->font = instance->font;
    style->direction = (enum fxb_text_direction)direction;
    style->align = (enum fxb_text_align)align;
    style->valign = (enum fxb_text_valign)valign;
    style->order = (enum fxb_text_order)order;
    style->wraps = wrap != 0;
    style->shrinks = shrink != 0;
    style->snaps = instance->is_steady;
    const struct fxb_number_format format = {(int)decimals, (int)digits, padding != 0,
                                             string_of(args, "grouping"), string_of(args, "point")};
    *number = fxb_arg_named(args, "number")->is_set ? fxb_number_text(arena, value, &format) : NULL;
    return true;
}

struct letter_count {
    struct fxb_value base;
    const struct instance *instance;
};

static bool count_letters(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct instance *instance = ((struct letter_count *)self)->instance;
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_text_style style = {0};
    struct fxb_text text = {0};
    const char *number;
    const bool ok = style_at(arena, instance, time, &style, &number, err) &&
                    fxb_text_shape(arena, instance->string, number, &style, &text, err);
    *out = text.letter_count;
    fxb_arena_free(arena);
    return ok;
}

static bool read_letters(const struct fxb_arg_reading *reading, const struct instance *instance,
                         int marks, struct fxb_error *err)
{
    /* Its sign, 32 digits with their separators, the point and the decimals. */
    enum { LONGEST_NUMBER = 1 + 32 + 11 * MOST_SEPARATOR_BYTES + 9 };
    struct letter_count *count =
        fxb_value_create(reading->scope->arena, sizeof *count, 1, count_letters);
    count->instance = instance;
    bool is_constant = true;
    for (const char *const *name = (const char *[]){"number", "decimals", "digits", NULL}; *name;
         name++)
        is_constant &= fxb_arg_named(instance->args, *name)->value->is_constant;
    if (is_constant &&
        !count_letters(&count->base, reading->scope->clock->first, count->base.last, err))
        return false;
    count->base.is_constant = is_constant;
    const int most = is_constant ? (int)count->base.last[0]
                                 : (int)strlen(instance->string) + marks * LONGEST_NUMBER;
    return fxb_letters_read(reading, instance->letters, &count->base, most, err);
}

static bool complete(const struct fxb_arg_reading *reading, struct fxb_arg *text,
                     struct fxb_error *err)
{
    const struct fxb_args *args = text->args;
    struct fxb_arena *arena = reading->scope->arena;
    const bool has_number = fxb_arg_named(args, "number")->is_set;
    struct instance *instance = FXB_NEW(arena, struct instance, 1);
    text->data = instance;
    *instance = (struct instance){
        .args = args,
        .place = text->is_default ? reading->owner->json : text->string,
        .string = text->string ? text->string->string : "",
        .is_steady = reading->owner->has_constant_rect,
    };
    int marks = 0;
    for (const char *at = instance->string; has_number && (at = strstr(at, FXB_NUMBER_MARK)); at++)
        marks++;
    if (marks > MOST_NUMBERS)
        return fxb_json_reject(err, instance->place,
                               "the number stands in more places than the limit of %d",
                               MOST_NUMBERS);
    if (has_number && !marks) {
        if (!text->is_default)
            return fxb_json_reject(err, text->string,
                                   "write " FXB_NUMBER_MARK " where \"number\" goes in the text");
        instance->string = FXB_NUMBER_MARK;
    }
    for (const char *const *name = (const char *[]){"grouping", "point", NULL}; *name; name++)
        if (strlen(string_of(args, *name)) > MOST_SEPARATOR_BYTES)
            return fxb_json_reject(err, fxb_arg_named(args, *name)->string,
                                   "this is past the limit of %d bytes", MOST_SEPARATOR_BYTES);
    for (const char *const *name = (const char *[]){"size", "line_spacing", "outline", NULL}; *name;
         name++)
        instance->is_steady &= fxb_arg_named(args, *name)->value->is_constant;
    const struct fxb_json *font = fxb_arg_named(args, "font")->string;
    if (!fxb_font_load(reading->scope->load,
                       font ? fxb_json_path(arena, font) : FXB_BUILTIN "fonts/default.ttf",
                       &instance->font, err))
        return fxb_json_blame(err, font ? font : instance->place);
    instance->letters = fxb_letters_of(text);
    return check_glyphs(reading->scope->load, instance, has_number, err) &&
           (!instance->letters || read_letters(reading, instance, MAX(marks, has_number), err));
}

static void declare(const struct fxb_arg *arg, struct fxb_interface *interface)
{
    struct fxb_buffer *glsl = &interface->text;
    const char *stem = arg->stem;
    fxb_buffer_text(glsl, fxb_builtin_find(FXB_BUILTIN "lib/params/types/text.glsl")->begin);
    fxb_buffer_printf(glsl,
                      "uniform sampler2D %s_texels;\nuniform mat3x2 %s_to_texels;\n"
                      "uniform vec4 %s_box;\nuniform float %s_size;\n"
                      "fx_letter %s(vec2 at) {\n"
                      "    return fx_text(%s_texels, %s_to_texels * vec3(at, 1.0));\n}\n",
                      stem, stem, stem, stem, stem, stem, stem);
    fxb_buffer_printf(glsl,
                      "uniform sampler2D %s_tints;\nvec4 %s_tint(vec2 at) {\n"
                      "    at = %s_to_texels * vec3(at, 1.0) / vec2(textureSize(%s_tints, 0));\n"
                      "    return %s ? textureLod(%s_tints, at, 0.0) : vec4(1.0);\n}\n",
                      stem, stem, stem, stem, fxb_letters_of(arg) ? "true" : "false", stem);
}

static uint64_t hash_of(const struct subject *subject)
{
    const struct fxb_text_style *style = &subject->style;
    const double numbers[] = {
        style->size,   style->line_spacing, style->letter_spacing, style->box[0],  style->box[1],
        style->margin, style->direction,    style->align,          style->valign,  style->order,
        style->wraps,  style->shrinks,      style->snaps,          style->is_hard, style->reveal,
    };
    uint64_t hash = fxb_hash(numbers, sizeof numbers, style->font->hash);
    if (style->letters)
        hash =
            fxb_hash(style->letters, (size_t)subject->letter_count * sizeof *style->letters, hash);
    return fxb_hash_text(subject->instance->string,
                         fxb_hash_text(subject->number ? subject->number : "", hash));
}

static bool draw(const void *own, struct fxb_raster_grid grid, struct fxb_arena *arena,
                 struct fxb_raster *out, struct fxb_error *err)
{
    const struct subject *subject = own;
    const struct instance *instance = subject->instance;
    const struct fxb_affine m = grid.to_pixels;
    const struct fxb_text_grid pixels = {{{m.a, m.c, m.x}, {m.b, m.d, m.y}},
                                         {{0, grid.width}, {0, grid.height}}};
    struct fxb_text text;
    struct fxb_text_picture picture;
    if (!fxb_text_shape(arena, instance->string, subject->number, &subject->style, &text, err))
        return fxb_json_blame(err, instance->place);
    fxb_text_set(arena, &text, &subject->style);
    if (!fxb_text_draw(arena, &text, &subject->style, &pixels, &picture, err))
        return fxb_json_blame(err, instance->place);
    *out = (struct fxb_raster){
        .x = picture.x,
        .y = picture.y,
        .width = picture.width,
        .height = picture.height,
        .texels = picture.texels,
        .tints = picture.tints,
        .measures = {{"box", {text.box[0], text.box[1], text.box[2], text.box[3]}, 4},
                     {"size", {text.size}, 1}},
    };
    return true;
}

static bool supply_raster(const struct fxb_arg *arg, struct fxb_supply *supply,
                          struct fxb_error *err)
{
    struct fxb_arena *arena = supply->inputs->arena;
    struct subject *subject = FXB_NEW(arena, struct subject, 1);
    subject->instance = arg->data;
    subject->style = (struct fxb_text_style){.box = {supply->size[0], supply->size[1]},
                                             .is_hard = supply->is_pixel_art};
    if (!style_at(arena, subject->instance, supply->time, &subject->style, &subject->number, err) ||
        (subject->instance->letters &&
         !fxb_letters_at(subject->instance->letters, supply, &subject->style.letters,
                         &subject->letter_count, err)))
        return false;
    *FXB_APPEND(arena, supply->rasters, supply->raster_count) =
        (struct fxb_raster_input){arg, subject, hash_of(subject), draw};
    return true;
}

const struct fxb_param_class fxb_text_class = {
    .name = "text",
    .has_companions = true,
    .parse = parse,
    .complete = complete,
    .declare = declare,
    .supply = supply_raster,
};

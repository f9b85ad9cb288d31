/* A class holds all that sets one type of parameter apart. A new type is a file in types/, and a
 * row here. */
#ifndef FXB_PARAMS_CLASS_H
#define FXB_PARAMS_CLASS_H

#include "params/supply.h"
#include "json/schema.h"

/* Each NAME is a type in manifests, and has a class fxb_NAME_class. */
// clang-format off
#define FXB_PARAM_CLASSES(ROW) \
    ROW(number) \
    ROW(integer) \
    ROW(vector) \
    ROW(bool) \
    ROW(choice) \
    ROW(color) \
    ROW(gradient) \
    ROW(curve) \
    ROW(path) \
    ROW(cells) \
    ROW(image) \
    ROW(text) \
    ROW(model) \
    ROW(list) \
    ROW(name) \
    ROW(points) \
    ROW(state) \
    ROW(flipbook) \
    ROW(drawing) \
    ROW(letters)
// clang-format on

/* A parameter as a manifest has it. */
struct fxb_written_param {
    const struct fxb_json *json;
    int type;
    const char *help, *unit;
    const struct fxb_json *def, *choices, *fields, *derived;
    bool required, placed, animated, mask, flat;
    double min, max;
    int size;
    enum fxb_encoding encoding;
    enum fxb_filter filter;
    enum fxb_wrap wrap;
};

/* Only `name` and `parse` are needed. */
struct fxb_param_class {
    const char *name;

    /* In a manifest. `define` adds to what every type takes from there. */
    bool has_companions;
    bool (*define)(struct fxb_arena *arena, const struct fxb_written_param *written,
                   struct fxb_param *param, struct fxb_error *err);

    /* In help and in the schema. `describe` appends to the name. */
    void (*describe)(const struct fxb_param *param, struct fxb_buffer *text);
    cJSON *(*schema)(struct fxb_arena *arena, const struct fxb_param *param);
    const char *definition; /* in place of `schema`: a literal that is defined once, by the name */

    /* In a layer. `parse` is called if the argument is set. `complete` always is, once that and its
     * companions are read. */
    bool (*parse)(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                  struct fxb_arg *arg, struct fxb_error *err);
    bool (*complete)(const struct fxb_arg_reading *reading, struct fxb_arg *arg,
                     struct fxb_error *err);
    /* It is a set of keys, as "params" is, and no value: from a var too, it has the layer's clock
     * and names. */
    bool is_read_in_place;

    /* In a shader. */
    void (*declare)(const struct fxb_arg *arg, struct fxb_interface *interface);
    bool (*supply)(const struct fxb_arg *arg, struct fxb_supply *supply, struct fxb_error *err);

    /* For a type that is plain numbers: its GLSL scalar, and the shape of its value. One with a
     * `shape` reads "$var" itself, so that all the var's readers share one value. */
    const char *scalar;
    struct fxb_shape (*shape)(const struct fxb_param *param);
};

#define FXB_DECLARE_CLASS(name) extern const struct fxb_param_class fxb_##name##_class;
FXB_PARAM_CLASSES(FXB_DECLARE_CLASS)
/* These two end with NULL. */
extern const struct fxb_param_class *const fxb_param_classes[];
extern const char *const fxb_param_class_names[];

/* What the classes share. */

/* args.c: fxb_value_parse in reading->scope, and then fxb_arg_watch. */
bool fxb_arg_read_value(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                        struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err);
/* Adds the value to the owner's dependencies. */
void fxb_arg_watch(const struct fxb_arg_reading *reading, struct fxb_value *value);
/* Reads a link, and adds it to the owner's dependencies. NULL is an error. */
struct fxb_link *fxb_arg_link(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                              bool is_placed, struct fxb_error *err);
/* Refuses one that is animated. */
bool fxb_arg_check_constant(const struct fxb_arg *arg, struct fxb_error *err);
/* One number, unless its class has a `shape`. */
struct fxb_shape fxb_param_shape(const struct fxb_param *param);

/* supply.c: "float", "vec2", "int" and so on, or NULL for a type that is not plain numbers. */
const char *fxb_param_glsl_type(const struct fxb_param *param);
/* Declares a value of that scalar type, or a vector of floats. */
void fxb_value_declare(const char *scalar, const char *name, const struct fxb_value *value,
                       struct fxb_interface *interface);
/* STEM_CHOICE for each of the parameter's choices, if it has any. */
void fxb_choices_declare(const char *stem, const struct fxb_param *param, struct fxb_buffer *glsl);
/* The numbers of the argument's value, as a shader wants them. */
bool fxb_arg_numbers(const struct fxb_arg *arg, const struct fxb_supply *supply, double *out,
                     struct fxb_error *err);
/* A `supply` that feeds those to its uniform. */
bool fxb_arg_supply_numbers(const struct fxb_arg *arg, struct fxb_supply *supply,
                            struct fxb_error *err);

/* types/name.c: a `parse` that sets arg->string. */
bool fxb_arg_parse_string(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                          struct fxb_arg *arg, struct fxb_error *err);

#endif

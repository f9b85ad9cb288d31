/* The values that one layer gives an effect's parameters. */
#ifndef FXB_PARAMS_ARGS_H
#define FXB_PARAMS_ARGS_H

#include "anim/parse.h"
#include "image/image.h"
#include "params/param.h"

struct fxb_layer;

/* A picture that a layer reads: a file, a layer, or, with neither, nothing. */
struct fxb_link {
    const struct fxb_image *image;
    struct fxb_layer *layer;
    bool is_placed; /* the layer is drawn where it lies over its reader's rect */
    bool is_map;    /* its values are data, which no colour space or antialiasing may change */
    bool is_opaque; /* the layer plays a file that has no alpha */
    bool is_state;  /* the layer's state is read, and it is not drawn */
    const struct fxb_args *args; /* of such a layer, once it is known */
    enum fxb_encoding encoding;
    bool flip;
    unsigned changes; /* as its reader sees it */
    int index;        /* among its reader's */
    const struct fxb_json *json;
};

/* What a layer's content is made from. */
struct fxb_dependencies {
    struct fxb_link **links; /* of its arguments */
    int link_count;
    struct fxb_value **animated; /* all the values that change */
    int animated_count;
};

struct fxb_arg {
    const struct fxb_param *param;
    const struct fxb_args *args; /* that it is one of */
    const char *stem;    /* p_NAME, or r_NAME in a record: what generated names start with */
    const char *uniform; /* the stem, unless the shader declares its own */
    const struct fxb_json *json; /* where it, or its default, is written */
    bool is_set, is_default;
    struct fxb_value *value; /* what expressions see: for an image 0 or 1, for a list its count */
    const struct fxb_json *string; /* a name, a text or a file's path; otherwise NULL */
    struct fxb_args *records;      /* of a parameter with fields */
    int record_count;
    void *data; /* its class's own */

    bool reads_beneath;
    bool is_animated;         /* a value in it changes */
    int first_link, end_link; /* those of the layer's links that are in it */
};

struct fxb_uniform {
    const struct fxb_derived *derived;
    const char *name;
    struct fxb_value *value;
    struct fxb_value *per_period; /* of an integral */
    struct fxb_value *seconds;    /* these three are of a history or an inverse */
    struct fxb_births *births;
    int samples;
};

/* The values of an effect's or a record's signature. */
struct fxb_args {
    struct fxb_arg *args;
    int arg_count;
    struct fxb_uniform *uniforms;
    int uniform_count;
    const struct fxb_scope *scope; /* in which the manifest's expressions are read */
};

/* The layer whose arguments are read, as far as they need to know it. */
struct fxb_arg_owner {
    const struct fxb_json *json;
    const struct fxb_field *keys; /* a layer's own, which are easily written among its parameters */
    const char *effect_name;
    bool is_imported, has_beneath, has_constant_rect, has_steps;
    double latest_time; /* to which its steps go, which retiming may put past its end */
    double fps;         /* as its document states it */
    struct fxb_dependencies *dependencies;
    /* Reads a path, "@name" or a layer object, which only the document can build. */
    bool (*parse_link)(const void *context, const struct fxb_json *json, bool is_placed,
                       struct fxb_link *link, struct fxb_error *err);
    const void *context;
};

struct fxb_arg_reading {
    const struct fxb_arg_owner *owner;
    const struct fxb_scope *written;  /* the document's names, on the layer's clock */
    const struct fxb_scope *manifest; /* the rect's size and the parameters so far */
    const struct fxb_scope *scope;    /* whichever of the two the JSON in hand belongs to */
};

/* Reads `given` (NULL is empty) against the signature. reading->scope is the manifest's. */
bool fxb_args_parse(const struct fxb_arg_reading *reading, const struct fxb_signature *signature,
                    const struct fxb_json *given, bool is_record, struct fxb_args *args,
                    struct fxb_error *err);
/* For a parameter that is known to be there, such as one that comes with a model. */
const struct fxb_arg *fxb_arg_named(const struct fxb_args *args, const char *name);
/* For a manifest's expression that may not change with time: blames the argument that makes it. */
bool fxb_reject_animated(const struct fxb_args *args, const struct fxb_json *json,
                         struct fxb_error *err);
/* Reads such an expression, as one number within the shape's range. */
bool fxb_args_constant(const struct fxb_args *args, const struct fxb_scope *scope,
                       const struct fxb_json *json, struct fxb_shape shape, double *out,
                       struct fxb_error *err);
/* Records the value, if it changes. */
void fxb_dependencies_add(struct fxb_arena *arena, struct fxb_dependencies *dependencies,
                          struct fxb_value *value);

#endif

/* What an effect takes: its parameters, and the uniforms that are derived from them. */
#ifndef FXB_PARAMS_PARAM_H
#define FXB_PARAMS_PARAM_H

#include "shader/inputs.h"
#include "json/fields.h"

/* The form in which a shader reads colours, or gives them. */
enum fxb_encoding {
    FXB_ENCODING_WORKING,        /* premultiplied, in the document's colour space */
    FXB_ENCODING_STRAIGHT,       /* sRGB with straight alpha: a file's own bytes */
    FXB_ENCODING_PREMULTIPLIED,  /* sRGB, premultiplied */
    FXB_ENCODING_LINEAR,         /* linear light, premultiplied and unclamped; for outputs only */
    FXB_ENCODING_RAW,            /* as a lone pass gave it, and otherwise straight; likewise */
    FXB_ENCODING_LINEAR_AS_SRGB, /* premultiplied in linear light, and then encoded; likewise */
};

struct fxb_param_class;
struct fxb_signature;

struct fxb_param {
    const char *name, *help, *unit;
    const struct fxb_param_class *type;
    const struct fxb_json *def; /* NULL: unset. Its expressions see the rect and earlier params */
    bool required;
    double min, max;            /* equal: unbounded */
    int size;                   /* a vector's components, up to FXB_VALUE_MAX */
    bool may_omit_last;         /* that component is then 0 */
    const char *const *choices; /* ends with NULL */
    /* NULL: the renderer declares p_NAME. Otherwise the shader declares this uniform itself, and
     * the numbers are converted to its type: any scalar, vector, matrix or array of them. */
    const char *uniform;
    bool is_read; /* it is an imported shader's own uniform, and the code uses it */

    enum fxb_encoding encoding; /* of a colour or image */
    struct fxb_sampling sampling;
    bool flip;    /* the image's bottom row comes first */
    bool placed;  /* a layer given as the image is drawn where it lies over the rect */
    bool beneath; /* if unset, the image is what lies beneath, and the layer is a filter */
    const uint8_t *fallback; /* NULL, or its one colour if it is unset and not beneath, which is
                                then as it should be */
    bool is_mask; /* only its alpha counts, so an opaque file gives its luminance as that */

    const struct fxb_signature *record; /* a list's fields */
    bool has_companions; /* the parameters of effects/common/TYPE.json come with it */
    int companions;      /* how many those are; they follow it */
};

enum fxb_derived_kind {
    FXB_DERIVED_VALUE,
    FXB_DERIVED_INTEGRAL,
    FXB_DERIVED_RATE,
    FXB_DERIVED_MOST,
    FXB_DERIVED_CHANGES,
    FXB_DERIVED_HISTORY,
    FXB_DERIVED_INVERSE,
};

/* A uniform worked out from the parameters. Each JSON member is a number or an expression. */
struct fxb_derived {
    const char *name, *help;
    const char *uniform; /* NULL: the renderer declares d_NAME */
    enum fxb_derived_kind kind;
    const struct fxb_json *of;                /* may be an array, which makes a vector */
    const struct fxb_json *cycle;             /* integral: a loop holds a whole number of these */
    const struct fxb_json *seconds, *samples; /* history, inverse: how far back, and how finely */
    const struct fxb_json *burst;             /* inverse: births at the start */
    const struct fxb_json *at;                /* history: the inverse at whose births it is read */
    const struct fxb_json *layer;             /* the parameter that names the layer that it is of */
};

struct fxb_signature {
    struct fxb_param *params;
    int param_count;
    struct fxb_map indices; /* a parameter's name -> its int index */
    struct fxb_derived *derived;
    int derived_count;
};

extern const struct fxb_field fxb_param_fields[], fxb_derived_fields[];
extern const char *const fxb_filter_names[], *const fxb_wrap_names[];

/* NULL when there is none. */
const struct fxb_param *fxb_param_find(const struct fxb_signature *signature, const char *name);
/* Whether the parameter of that name is there, and of type state. */
bool fxb_param_is_state(const struct fxb_signature *signature, const char *name);
/* Adds the objects `params` and `derived`, either of which may be NULL. One that is there already
 * is replaced. */
bool fxb_signature_parse(struct fxb_arena *arena, const struct fxb_json *params,
                         const struct fxb_json *derived, struct fxb_signature *signature,
                         struct fxb_error *err);
/* Appends a parameter that is zeroed but for its name. It is valid until the next is added. */
struct fxb_param *fxb_signature_add(struct fxb_arena *arena, struct fxb_signature *signature,
                                    const char *name);
/* An object whose keys become parts of GLSL names. NULL is empty. */
bool fxb_check_identifiers(const struct fxb_json *object, struct fxb_error *err);

#endif

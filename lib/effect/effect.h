/* An effect: parameters, derived uniforms, scratch targets and passes. A manifest and every
 * imported shader become this struct. docs/writing-effects.md describes what its GLSL may use. */
#ifndef FXB_EFFECT_EFFECT_H
#define FXB_EFFECT_EFFECT_H

#include "image/planes.h"
#include "params/param.h"
#include "shader/glsl.h"

enum {
    FXB_MAX_PASSES = 256,
    FXB_MAX_UNIFORMS = 4096, /* of an imported shader */
};

enum fxb_precision {
    FXB_PRECISION_HALF,
    FXB_PRECISION_FLOAT,
    FXB_PRECISION_BYTE,
    /* For volumes and buffers only. The digit counts the channels. */
    FXB_PRECISION_FLOAT1,
    FXB_PRECISION_UINT1,
    FXB_PRECISION_UINT4,
};

struct fxb_precision_info {
    size_t bytes;
    const char *layout, *prefix, *element; /* in GLSL: "rgba32ui", "u" and "uvec4" */
};
extern const struct fxb_precision_info fxb_precisions[];

enum fxb_target_kind { FXB_TARGET_PICTURE, FXB_TARGET_VOLUME, FXB_TARGET_BUFFER };

/* A scratch picture that covers the layer's rect, a volume or a buffer. It starts each frame and
 * each step clear, unless it is kept. A pass that reads the target that it writes sees what was
 * there before the pass. */
struct fxb_target {
    const char *name;
    enum fxb_target_kind kind;
    const char *uniform;           /* NULL: the renderer declares t_NAME */
    const struct fxb_json *scale;  /* of the layer's resolution; NULL is 1 */
    const struct fxb_json *texel;  /* the least size of one, in the layer's pixels; may be NULL */
    const struct fxb_json *size;   /* [w, h] in place of the rect's size; it grows with density */
    bool fixed;                    /* `size` is in texels, whatever the density */
    bool keep;                     /* it is part of the state */
    bool is_storage;               /* a picture that a compute pass uses as an image */
    const struct fxb_json *levels; /* of a volume: how many there are of it; NULL is 1 */
    const struct fxb_json *from;   /* the names of all the parameters that it depends on; or NULL */
    /* A parameter of type state, and what this is called in that layer; or NULL. */
    const char *of, *of_name;
    enum fxb_precision precision;
    struct fxb_sampling sampling;
};

enum fxb_blend {
    FXB_BLEND_NORMAL,
    FXB_BLEND_ADD, /* light: colour adds, alpha stays */
    FXB_BLEND_MULTIPLY,
    FXB_BLEND_SCREEN,
    FXB_BLEND_ERASE,
    /* For passes only. */
    FXB_BLEND_REPLACE,
    FXB_BLEND_SUM, /* all four channels add */
    FXB_BLEND_MAX,
    FXB_BLEND_UNDER, /* for the background */
    /* For layers only. No device has these, so a shader works them out on the canvas's copy. */
    FXB_BLEND_OVERLAY,
    FXB_BLEND_DARKEN,
    FXB_BLEND_LIGHTEN,
    FXB_BLEND_COLOR_DODGE,
    FXB_BLEND_COLOR_BURN,
    FXB_BLEND_HARD_LIGHT,
    FXB_BLEND_SOFT_LIGHT,
    FXB_BLEND_DIFFERENCE,
    FXB_BLEND_EXCLUSION,
    FXB_BLEND_SUBTRACT,
};

enum fxb_geometry {
    FXB_GEOMETRY_RECT,      /* the whole target; no vertex shader */
    FXB_GEOMETRY_QUADS,     /* `count` instances of four corners */
    FXB_GEOMETRY_STRIP,     /* one triangle strip of `count` vertices */
    FXB_GEOMETRY_TRIANGLES, /* `count` vertices */
    FXB_GEOMETRY_MESHES,    /* `count` instances of a model, with a depth buffer */
    FXB_GEOMETRY_CELLS,     /* a compute shader, for each texel of the target or each of `count` */
};

/* Gives one pass's own sampler uniform an image parameter or a target. */
struct fxb_channel {
    const char *uniform, *source;
    struct fxb_sampling sampling;
};

enum fxb_access {
    FXB_ACCESS_WRITE,  /* out_ALIAS: a further target of the pass */
    FXB_ACCESS_READ,   /* in_ALIAS */
    FXB_ACCESS_UPDATE, /* io_ALIAS: it is changed in place */
};

/* A target that one pass uses. */
struct fxb_binding {
    const char *alias, *target;
    const struct fxb_json *level; /* an expression; NULL is 0 */
    enum fxb_access access;
    bool is_last_lap; /* as it was one loop earlier */
};

/* The passes from `first` to below `end` run `count` times. */
struct fxb_repeat {
    const struct fxb_json *count;
    const char *index; /* the name by which their expressions count the turns */
    int first, end;
    const struct fxb_repeat *outer;
};

/* Its GLSL is ES 3.00 with includes expanded and no #version: see shader/glsl.h. */
struct fxb_pass {
    const char *fragment; /* defines `vec4 ENTRY(vec2 position)`; over cells, the compute shader */
    const char *entry;
    const char *vertex; /* defines main() */
    bool discards;
    unsigned skipped_planes; /* that it does not run for */
    enum fxb_geometry geometry;
    const struct fxb_json *count, *when; /* expressions; the pass runs if `when` is not 0 */
    const char *target;                  /* NULL: the layer's own picture */
    const struct fxb_json *level;        /* of the target */
    const char *each;                    /* a list parameter: one run for each record */
    bool interleave; /* for each record, it runs straight after the pass before it */
    enum fxb_blend blend;
    /* Of a pass that a game would mix with the colour on screen, and that draws its own colour: the
     * layer's blend that does the same, or FXB_BLEND_NORMAL if none does. */
    bool mixes_with_screen;
    enum fxb_blend layer_blend;
    bool between;      /* a step that also runs before drawing, for the time since the last step */
    bool once;         /* it sees nothing of its layer, so one drawing serves all */
    bool starts_clear; /* it replaces its whole target, whatever its geometry covers; or all that it
                          updates */
    struct fxb_channel *channels;
    int channel_count;
    struct fxb_binding *bindings;
    int binding_count;
    int group[3];                    /* the cells of a compute shader's work group */
    const struct fxb_repeat *repeat; /* the innermost; may be NULL */
};

/* How the kept targets advance, where the effect has steps. */
struct fxb_stepping {
    const struct fxb_json *rate, *preroll, *closing; /* expressions */
    const struct fxb_json *when; /* one too: at 0 the layer has no state. May be NULL */
    bool partial;
};

/* Refuses a layer for which `fails` is always other than 0. */
struct fxb_check {
    const struct fxb_json *fails;
    const char *param, *error;
    bool notice;
};

struct fxb_effect {
    const char *name, *description;
    const char *path; /* fxb_effect_load sets it */
    bool is_filter;
    const struct fxb_json *filter_when; /* an expression: a filter unless it is always 0 */
    bool is_builtin, is_imported;       /* fxb_effect_load sets these */
    bool is_timed;                      /* it has state, or its GLSL reads the clock */
    bool draws_edges;                   /* it antialiases the rect's border itself */
    bool spills;                        /* its picture goes on past its rect */
    unsigned maps;                      /* the planes that it draws when FX_PLANE asks for them */
    const struct fxb_json *maps_when;   /* an expression: it has those unless this is always 0 */
    bool moves_maps;                    /* as a filter, it treats every map as it does colour */
    bool quantizes;                     /* rounding can change a whole block of its picture */
    enum fxb_encoding result;           /* what the passes into the layer's own picture give */
    struct fxb_signature signature;
    struct fxb_target *targets;
    int target_count;
    struct fxb_pass *passes;
    int pass_count, step_pass_count; /* the first of them advance the state, and the rest draw */
    struct fxb_stepping stepping;
    struct fxb_check *checks;
    int check_count;
    struct fxb_shader_files files;
    /* Of loose Shadertoy files, as they are written: see fxb_import_wire. Otherwise NULL. */
    const struct fxb_toy_tab *loose_tabs;
    /* Optional: rewrites a whole shader that the driver refused. With false, the driver's own
     * error stands, with any err->hint, unless this has set err->code. */
    bool (*repair)(const struct fxb_effect *effect, bool is_vertex, const char *source,
                   struct fxb_buffer *repaired, struct fxb_error *err);
};

/* The names of the built-in effects, sorted; ends with NULL. */
const char *const *fxb_effect_names(struct fxb_arena *arena);
/* -1 when there is none. */
int fxb_target_index(const struct fxb_effect *effect, const char *name);
/* Whether any target is kept. Without steps, each frame is one: that is feedback. */
bool fxb_effect_has_state(const struct fxb_effect *effect);
enum {
    FXB_EXAMINE_GROWTH = 1, /* refuses GLSL that a compiler could not finish: see shader/growth.h */
    FXB_EXAMINE_KIND = 2,   /* makes it a filter if a pass calls fx_input */
};
/* The last step of making an effect: sets `is_timed`, and each pass's `discards`. */
bool fxb_effect_examine(struct fxb_effect *effect, unsigned options, struct fxb_error *err);
/* Whether it takes a device with compute shaders. */
bool fxb_pass_needs_compute(const struct fxb_pass *pass);
/* Whether passes see it as t_NAME. */
bool fxb_target_has_sampler(const struct fxb_target *target);
/* "generator", "filter", or "generator or filter" where that depends on the layer. */
const char *fxb_effect_kind(const struct fxb_effect *effect);

#endif

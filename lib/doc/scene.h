/* One clip's layers, as the renderer reads them. */
#ifndef FXB_DOC_SCENE_H
#define FXB_DOC_SCENE_H

#include "doc/document.h"
#include "effect/effect.h"
#include "params/args.h"

/* What about a layer may differ from one frame to the next. The renderer's cache is keyed by the
 * time only for what does. */
enum {
    FXB_CHANGES_CONTENT = 1,   /* its own picture, a filter's input aside */
    FXB_CHANGES_PLACEMENT = 2, /* its rect or transform */
    FXB_CHANGES_PRESENCE = 4,  /* its opacity, or whether it is there */
    FXB_CHANGES_MASK = 8,
    FXB_CHANGES_INPUT = 16, /* the layers in `beneath` */
};

/* One level of a target, with its size. */
struct fxb_resource {
    const struct fxb_target *target;
    int level;
    struct fxb_value *scale, *size, *texel; /* may be NULL */
    const struct fxb_layer *owner;          /* another layer that keeps it; may be NULL */
    int owned;                              /* its place among that layer's resources */
};

/* One run of a pass: there is one for each record under `each`, and for each turn of a repeat. */
struct fxb_pass_instance {
    const struct fxb_pass *pass;
    const struct fxb_args *record;
    struct fxb_value *when, *count; /* may be NULL */
    int turn;
    int target; /* a resource; -1 for the layer's own picture, or for none */
    int *bound; /* the resource of each of the pass's bindings */
};

/* When a layer's state takes its steps. Step 0 starts from clear targets. */
struct fxb_timeline {
    double interval; /* in seconds */
    int lead;        /* steps before the layer's start */
    int lap;         /* steps in a loop, or 0 */
    int closing;     /* the last steps of the lap, which may read the lap before */
};

enum fxb_mask_mode {
    FXB_MASK_AUTO, /* luminance for an opaque file, and otherwise alpha */
    FXB_MASK_ALPHA,
    FXB_MASK_LUMINANCE,
    FXB_MASK_INVERSE_ALPHA,
    FXB_MASK_INVERSE_LUMINANCE,
};

enum fxb_layer_kind { FXB_LAYER_EFFECT, FXB_LAYER_GROUP, FXB_LAYER_USE };

struct fxb_layer {
    enum fxb_layer_kind kind;
    const char *name; /* may be NULL */
    const struct fxb_json *json;
    const struct fxb_layer *parent; /* in whose rect it is placed; NULL on the canvas */
    const struct fxb_scene *scene;
    int slot;
    uint32_t seed;
    struct fxb_clock clock;
    double begin, end;      /* in the document's time; may be infinite */
    struct fxb_value *time; /* of its content, on its clock; NULL if that is the clock's own */
    bool replays;           /* that time goes round the loop, so that keys play in each lap */
    int step;
    const struct fxb_layer *copy; /* NULL, or the nearest one of `repeat` that it is or lies in */

    struct fxb_value *rect, *offset, *rotation, *scale, *opacity, *visible;
    struct fxb_value *pivot; /* NULL: the middle */
    enum fxb_blend blend;
    struct fxb_link mask;
    enum fxb_mask_mode mask_mode;

    const struct fxb_effect *effect;
    struct fxb_args args;
    /* State keeps a rate of its own, whatever the document's. */
    const struct fxb_clock *effect_clock;
    struct fxb_pass_instance *passes;
    int pass_count, step_pass_count; /* as in the effect */
    struct fxb_resource *resources;
    int resource_count;
    double kept_bytes, scratch_bytes; /* of its volumes and buffers */
    struct fxb_timeline timeline;
    struct fxb_written_instance *written; /* to read its effect again, until it is analysed */
    bool has_state, is_state_read, needs_compute;
    bool is_filter;
    unsigned maps;        /* that its effect draws */
    bool is_read, is_map; /* by a link; as a map */
    /* What a filter works on where it is drawn apart from its group: when it is read, steps or
     * tiles. */
    struct fxb_layer *const *beneath;
    int beneath_count;

    struct fxb_layer **layers;
    int layer_count;
    const struct fxb_scene *used;
    double used_speed;

    struct fxb_dependencies dependencies;
    unsigned changes;
    enum { FXB_ANALYSIS_UNSEEN, FXB_ANALYSIS_ENTERED, FXB_ANALYSIS_DONE } analysis;
    int visit;  /* the last search for a cycle that came by */
    int height; /* of the layers that it is made from */
};

struct fxb_scene {
    struct fxb_settings settings;
    struct fxb_clock clock;
    struct fxb_layer **layers; /* those on the canvas */
    int layer_count;
    struct fxb_value *background;  /* may be NULL */
    struct fxb_layer **all_layers; /* but for those of used documents */
    int all_count;
    int slot, slot_count; /* its own; and how many a clip's top scene and all that it uses take */
    bool has_hard_edges;  /* it, or a document that uses it, is pixel art */
    bool is_constant;
    double draws;                     /* of layers in a frame, at the least */
    double kept_bytes, scratch_bytes; /* as a layer's, over all that it draws */
};

/* Finds the layer that "@name" means for a reader outside the scene, such as an output, and marks
 * it as read. */
bool fxb_scene_read_layer(struct fxb_arena *arena, const struct fxb_scene *scene,
                          const struct fxb_json *name, const struct fxb_layer **out,
                          struct fxb_error *err);
/* The maps that its layers, and those of the documents that it uses, draw themselves. */
unsigned fxb_scene_maps(const struct fxb_scene *scene);
/* Whether `visible` hides it at all times. */
bool fxb_layer_is_hidden(const struct fxb_layer *layer);
/* Whether its blend takes the background into account. */
bool fxb_layer_sees_background(const struct fxb_layer *layer);
/* Its changes as they show among its siblings: none, if it is never visible. */
unsigned fxb_layer_changes_stack(const struct fxb_layer *layer);
/* Whether the layer is between its begin and its end. */
bool fxb_layer_is_on(const struct fxb_layer *layer, double time);
/* The start of the run of frames that its `step` holds. */
double fxb_layer_held_time(const struct fxb_layer *layer, double time);
/* Changes a moment, and the time of the frame that it belongs to, to those that its effect, its
 * layers or its used document see. */
bool fxb_layer_content_time(const struct fxb_layer *layer, double *time, double *nominal,
                            struct fxb_error *err);
/* The frame of its used document that the layer's clock has reached. */
double fxb_layer_used_frame(const struct fxb_layer *layer, double time);
/* How many steps its state has taken by a time within the layer, and the seconds since the last,
 * which are negative before step 0. Feedback has taken those of the earlier frames. */
double fxb_layer_steps_at(const struct fxb_layer *layer, double time, double *lag);
bool fxb_layer_check_steps(const struct fxb_layer *layer, double steps, struct fxb_error *err);

#endif

/* Planning: from a scene and a time to nodes. Nothing is drawn here. A NULL node is clear. */
#ifndef FXB_RENDER_PLAN_H
#define FXB_RENDER_PLAN_H

#include "render/tiling.h"

/* A picture's pixels, and where the positions of the layers on it fall. */
struct fxb_view {
    int width, height;
    struct fxb_affine to_pixels;
};

static inline struct fxb_view fxb_view_of(struct fxb_extent extent)
{
    return (struct fxb_view){extent.width, extent.height,
                             fxb_affine_fit(extent.box, extent.width, extent.height)};
}

/* plan_frame.c: a node's first members. Its key stands for the numbers and for how the frame is
 * drawn, and, if it `needs_time`, for the frame's time. */
struct fxb_node fxb_node_start(const struct fxb_frame_context *frame, int width, int height,
                               const double *numbers, size_t count, bool needs_time,
                               bool is_constant);
/* The clip's frame with that number, into the destinations. `frame` holds the player, the graph,
 * the plane and the look's precision and range. */
bool fxb_plan_output(const struct fxb_frame_context *frame, double number,
                     const struct fxb_destination *to, int count, struct fxb_node **out,
                     struct fxb_error *err);
/* The document that a `use` layer shows, in that encoding. */
bool fxb_plan_used(const struct fxb_frame_context *frame, const struct fxb_layer *layer, int width,
                   int height, enum fxb_encoding encoding, struct fxb_node **out,
                   struct fxb_error *err);
/* `base` in another encoding. With `may_fuse`, nothing else may read it. */
struct fxb_node *fxb_plan_encoding(const struct fxb_frame_context *frame, struct fxb_node *base,
                                   int width, int height, enum fxb_encoding encoding,
                                   bool is_constant, bool may_fuse);
struct fxb_look fxb_look_in(const struct fxb_frame_context *frame, const struct fxb_scene *scene);
/* The scene's background in the working form; clear if it has none. */
bool fxb_background_at(const struct fxb_frame_context *frame, double color[4],
                       struct fxb_error *err);

/* One use of a layer. */
struct fxb_layer_request {
    const struct fxb_layer *layer;
    struct fxb_placement placement;
    enum fxb_blend blend;
    unsigned changes;
    bool is_apart;    /* from its group: a filter must plan what lies beneath it */
    bool is_private;  /* no other use may share its node */
    bool stands_in;   /* its colour is drawn for a map that it lacks */
    bool is_unplaced; /* it is read for its own picture */
    struct fxb_tiling tiling;
};

/* plan_layers.c: a stack of layers, from bottom to top. */
bool fxb_plan_layers(const struct fxb_frame_context *frame, struct fxb_layer *const *layers,
                     int count, struct fxb_view view, struct fxb_node **out, struct fxb_error *err);
/* The layer, if any, that the context reads through a link. */
bool fxb_plan_link(const struct fxb_layer_context *context, const struct fxb_link *link,
                   struct fxb_node **out, struct fxb_error *err);
/* One layer in its place on the canvas, even if it is hidden. */
bool fxb_plan_solo(const struct fxb_frame_context *frame, const struct fxb_layer *layer,
                   struct fxb_view view, struct fxb_node **out, struct fxb_error *err);
/* The layer alone on a clear picture. */
bool fxb_plan_alone(const struct fxb_frame_context *frame, const struct fxb_layer_request *request,
                    struct fxb_view view, struct fxb_node **out, struct fxb_error *err);
/* What an effect reads: fills in context->reads. */
bool fxb_plan_reads(struct fxb_layer_context *context, struct fxb_error *err);

/* composite.c: one layer, drawn onto its base. */
struct fxb_layer_node {
    struct fxb_node node;
    struct fxb_frame_context frame, around; /* within the layer, and where it is placed */
    struct fxb_layer_context context;
    struct fxb_draw_state state;
    struct fxb_tiling tiling;
    bool is_repeated; /* its picture must be sampled round its edge to fill the view */
    double background[4];
    bool sees_background;
    /* The layer's effect is run, unless the node's input FXB_READ_CONTENT has its picture. */
    enum { FXB_RUNS_EFFECT, FXB_COPIES_EXTENT, FXB_COPIES_PIXELS } method;
    enum fxb_encoding encoding; /* of that picture */
    struct fxb_rect pixels;     /* of the canvas, that the layer touches */
};
bool fxb_layer_node_draw(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err);
/* The effect's own picture, which spans the extent. */
bool fxb_effect_node_draw(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err);

/* plan_content.c: the node without its inputs, which is enough to know its key. *out stays if the
 * layer would not show. */
bool fxb_layer_node_describe(const struct fxb_frame_context *frame,
                             const struct fxb_layer_request *request, struct fxb_view view,
                             const struct fxb_node *base, struct fxb_layer_node **out,
                             struct fxb_error *err);
/* Plans its inputs, and adds it to the graph. */
bool fxb_layer_node_complete(struct fxb_layer_node *own, struct fxb_node *base,
                             struct fxb_node **out, struct fxb_error *err);
/* The view's pixels, in the positions that `to_pixels` takes to them. */
struct fxb_rect fxb_view_seen(struct fxb_view view, struct fxb_affine to_pixels);
void fxb_reads_allocate(struct fxb_layer_context *context);
bool fxb_reject_draws(const struct fxb_layer *layer, struct fxb_error *err);

#endif

/* A frame's render graph. Planning makes a node for each picture that the frame needs, under a key
 * of all that the picture depends on; running draws each node once, however many read it. */
#ifndef FXB_RENDER_GRAPH_H
#define FXB_RENDER_GRAPH_H

#include "base/hash.h"
#include "base/map.h"
#include "render/canvas.h"

/* Each kind of node is a struct that starts with this. */
struct fxb_node {
    uint64_t key;
    bool is_constant; /* later frames will want it too */
    int width, height;
    enum fxb_precision precision;
    struct fxb_node *base;    /* what it is drawn over; NULL is clear */
    struct fxb_node **inputs; /* what else it may read; any may be NULL */
    int input_count;
    /* NULL for a picture that was found in the cache. */
    bool (*draw)(struct fxb_node *node, struct fxb_canvas *canvas, struct fxb_error *err);
    /* The encoding that `draw` should end in, if it can do so in the same pass. */
    struct fxb_finish *finish;
    bool may_fuse; /* it only encodes its base, whose own last pass may do that instead */

    struct fxb_graph *graph;
    int readers;
    bool is_cached, is_drawn;
    struct fxb_texture *texture; /* NULL if it is clear */
};

struct fxb_graph {
    struct fxb_device *device;
    struct fxb_arena *arena;
    struct fxb_node **table; /* by key, with open addressing */
    size_t count, capacity, held_bytes;
    int layer_count;
    bool has_maps;                /* so its layers may be drawn several times */
    struct fxb_map between_steps; /* see effect/state.c */
};

struct fxb_graph *fxb_graph_create(struct fxb_device *device);
void fxb_graph_free(struct fxb_graph *graph);

/* The node that this frame has under that key, or one for the picture that the cache has; or NULL.
 */
struct fxb_node *fxb_graph_find(struct fxb_graph *graph, const struct fxb_node *wanted);
/* The node must lie in the graph's arena. Returns it. */
struct fxb_node *fxb_graph_add(struct fxb_graph *graph, struct fxb_node *node);

/* Ends the planning: counts each node's readers, picks the nodes to cache, and fuses last passes.
 * `are_kept` says that the roots are read by something that changes. */
void fxb_graph_prepare(struct fxb_node *const *roots, int count, bool are_kept);
/* Draws what is needed. The arena holds *out, which is NULL if the picture is clear or the node is
 * NULL. */
bool fxb_node_run(struct fxb_node *node, struct fxb_arena *arena, struct fxb_texture **out,
                  struct fxb_error *err);

#endif

/* The one way that anything is drawn: a source gives colours, and a state says where they go. */
#ifndef FXB_RENDER_DRAW_H
#define FXB_RENDER_DRAW_H

#include "doc/scene.h"
#include "gpu/cache.h"
#include "gpu/draw.h"
#include "shader/interface.h"

/* A pass with the declarations that one layer gives it. */
struct fxb_shader {
    const struct fxb_effect *effect;
    const struct fxb_pass *pass;
    /* Each of these three may be NULL. */
    const struct fxb_interface *layer;
    const struct fxb_interface *own; /* its record and its bindings */
    const char *material;            /* the macros of a pass over meshes */
    uint64_t hash;                   /* of all its text */
};

struct fxb_draw_source {
    struct fxb_shader shader;
    struct fxb_inputs inputs;
    enum fxb_encoding encoding;
    int count;                  /* of quads, vertices or instances of `triangles` */
    bool is_specialised;        /* its fixed inputs and the state's geometry are compiled in */
    struct fxb_affine to_coord; /* from its positions to fx_coord */
    bool draws_edges;           /* it fades out at the rect's border by itself */
    const struct fxb_triangles *triangles;
    struct fxb_storage *storage; /* NULL, or its first target and then each of its bindings */
};

struct fxb_destination {
    struct fxb_framebuffer framebuffer;
    enum fxb_encoding encoding;
};

/* What a document asks of all its passes. */
struct fxb_look {
    bool is_linear, is_pixel_art;
    bool is_unclamped;            /* light above 1 reaches the output */
    enum fxb_precision precision; /* of the pictures between layers */
    unsigned tiles;               /* the axes on which the layer spans a tile: see tiling.h */
};

/* For the key of any picture that is kept: one player may draw a layer in several looks. */
static inline uint64_t fxb_look_hash(struct fxb_look look, uint64_t seed)
{
    const unsigned form[] = {look.is_linear, look.is_pixel_art, look.is_unclamped, look.precision,
                             look.tiles};
    return fxb_hash(form, sizeof form, seed);
}

/* `sampling`, but repeating on those axes. */
static inline struct fxb_sampling fxb_sampling_tiled(struct fxb_sampling sampling, unsigned axes)
{
    for (int axis = 0; axis < 2; axis++)
        sampling.wrap[axis] = axes >> axis & 1 ? FXB_WRAP_REPEAT : sampling.wrap[axis];
    return sampling;
}

struct fxb_draw_state {
    struct fxb_destination to;
    struct fxb_look look;
    struct fxb_affine to_pixels; /* from the source's positions */
    struct fxb_rect box;         /* the positions to draw */
    double size[2];              /* the rect: where the mask lies and edges fade */
    bool keeps_to_rect;          /* its edges fade even if `box` is aligned with the pixels */
    enum fxb_blend blend;
    double opacity;
    struct fxb_texture *mask;
    enum fxb_mask_mode mask_mode;
    bool keeps_bright; /* only what is bright keeps its colour, as the light that it gives off */
    const double *background; /* NULL, or what will go under the destination, for a blend to see */

    /* With `overwrites`, the shader lays its colour over `backdrop` and then over `under`. */
    bool overwrites;
    struct fxb_texture *backdrop;
    const double *under;
};

bool fxb_draw(struct fxb_device *device, const struct fxb_draw_source *source,
              const struct fxb_draw_state *state, struct fxb_error *err);
/* Those of the destination that fxb_draw may change. */
struct fxb_rect fxb_draw_pixels(const struct fxb_draw_state *state);
/* Runs a compute pass over that many cells, which span `box` along x and y. With none, it only
 * compiles. */
bool fxb_dispatch(struct fxb_device *device, const struct fxb_draw_source *source,
                  const int cells[3], struct fxb_look look, struct fxb_rect box,
                  struct fxb_error *err);
/* Only compiles what fxb_draw would need. */
bool fxb_draw_check(struct fxb_device *device, const struct fxb_draw_source *source,
                    const struct fxb_draw_state *state, struct fxb_error *err);

struct fxb_destination fxb_destination_of(struct fxb_texture *texture, enum fxb_encoding encoding);
/* Overwrites all of the destination with what the source gives for `box`. */
struct fxb_draw_state fxb_state_filling(struct fxb_destination to, struct fxb_look look,
                                        struct fxb_rect box);

/* The colour is in the working form. */
struct fxb_draw_source fxb_source_solid(struct fxb_arena *arena, const double color[4]);
/* `to_texels` takes the source's positions to the texture's pixels. */
struct fxb_draw_source fxb_source_copy(struct fxb_arena *arena, struct fxb_texture *texture,
                                       struct fxb_affine to_texels, bool is_nearest);
struct fxb_draw_source fxb_source_sample(struct fxb_arena *arena, struct fxb_texture *texture,
                                         struct fxb_affine to_texels, struct fxb_sampling sampling);
/* Its positions are pixels, each the mean of `samples` squared of the texture's. */
struct fxb_draw_source fxb_source_reduce(struct fxb_arena *arena, struct fxb_texture *texture,
                                         int samples, struct fxb_look look);

/* Its positions are pixels of the sum, to which it adds the sample. */
struct fxb_draw_source fxb_source_accumulate(struct fxb_arena *arena, struct fxb_texture *sum,
                                             struct fxb_texture *sample, double weight,
                                             struct fxb_look look);

#endif

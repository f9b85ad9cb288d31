/* One draw call, or one dispatch of a compute shader. */
#ifndef FXB_GPU_DRAW_H
#define FXB_GPU_DRAW_H

#include "gpu/program.h"
#include "gpu/triangles.h"

/* An image or a buffer. The one at index i has the binding i. Buffer 0 is the loop guard's. */
struct fxb_storage {
    struct fxb_texture *texture;
    enum fxb_access access;
};

struct fxb_draw_call {
    const struct fxb_program *program;
    const struct fxb_effect *effect; /* that the program was built for */
    const struct fxb_inputs *inputs;
    struct fxb_framebuffer to;
    int scissor[4];
    bool fills_scissor; /* it shades each pixel there once, with no vertex shader of its own */
    enum fxb_blend blend;
    bool keeps_alpha; /* the blend changes only the colour */
    enum fxb_geometry geometry;
    int count; /* of a rect's corners, quads, vertices or instances of `triangles` */
    const struct fxb_triangles *triangles;
    const struct fxb_storage *storage;
    int storage_count;
};

/* Fails if the device cannot blend into such a framebuffer. */
bool fxb_device_draw(struct fxb_device *device, const struct fxb_draw_call *call,
                     struct fxb_error *err);

/* Of the call, only the program, the inputs and the storage count. */
void fxb_device_dispatch(struct fxb_device *device, const struct fxb_draw_call *call,
                         const int groups[3]);

/* multisample.c: a clear framebuffer with a depth buffer, that can be resolved into the texture. It
 * is valid until the arena is freed. */
struct fxb_framebuffer fxb_depth_framebuffer(struct fxb_arena *arena,
                                             const struct fxb_texture *like, bool is_multisampled);
/* Copies the framebuffer's first rows to the texture's, from `top` down. */
void fxb_framebuffer_copy(struct fxb_framebuffer from, struct fxb_texture *to, int top);

#endif

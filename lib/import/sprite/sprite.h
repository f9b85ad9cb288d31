/* What the shaders of 2D engines share: they draw one sprite, which here fills the layer's rect,
 * with y down. */
#ifndef FXB_IMPORT_SPRITE_SPRITE_H
#define FXB_IMPORT_SPRITE_SPRITE_H

#include "import/glsl_adapter/adapter.h"

/* GLSL. In a fragment shader, and then in a vertex shader: the place on the sprite, from 0 to 1. */
#define FXB_SPRITE_UV FXB_ADAPTER_UV
#define FXB_SPRITE_CORNER "vec2(gl_VertexID >> 1, 1 - (gl_VertexID & 1))"
/* For a vertex shader: the matrix from the rect's pixels to an engine's clip space, and the way
 * from there to ours. */
#define FXB_SPRITE_PROJECTION                                                                      \
    "mat4 fx_adapter_projection() { return mat4(2.0 / fx_size.x, 0, 0, 0, 0, -2.0 / fx_size.y, "   \
    "0, 0, 0, 0, 1, 0, -1, 1, 0, 1); }\n"                                                          \
    "void fx_adapter_emit(vec4 at) { gl_Position = fx_clip((0.5 + vec2(0.5, -0.5) * at.xy / "      \
    "at.w) * fx_size) * at.w; }\n"

struct fxb_sprite_stage {
    const struct fxb_source *source; /* NULL for a vertex shader that is not there */
    const char *preamble;
    struct fxb_adapter_pass pass;
};

struct fxb_sprite_shader {
    /* Of the stage that is being read. It comes first, so that `translate` can find the rest. */
    struct fxb_glsl_adapter adapter;
    struct fxb_sprite_stage fragment, vertex;
    const char *image; /* the sampler of the sprite's own picture, which the preambles declare */
    bool has_image;    /* if unset, that is what lies beneath; otherwise it is white */
    /* May be NULL. Supplies the host's uniforms, once a stage is open. */
    void (*supply)(struct fxb_sprite_shader *shader);
};

/* Adds its one pass. */
bool fxb_sprite_import(struct fxb_sprite_shader *shader, struct fxb_error *err);

#endif

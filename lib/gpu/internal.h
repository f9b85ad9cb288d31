/* What the files of gpu/ share. */
#ifndef FXB_GPU_INTERNAL_H
#define FXB_GPU_INTERNAL_H

#include "gpu/cache.h"
#include "gpu/draw.h"

#include <epoxy/gl.h>

struct fxb_device {
    struct fxb_device_info info;
    struct fxb_context *context;
    struct fxb_arena *arena;
    bool computes_derivatives; /* on a GPU, so a fragment shader can run as a compute shader */
    bool has_es_3_1, is_es_3_2;
    bool is_dry;

    uint64_t tick;  /* counts frames */
    uint64_t epoch; /* counts the waits for all that was queued, from 1 */
    struct fxb_texture **idle;
    size_t idle_count, idle_bytes;
    struct fxb_cached *cache; /* sorted by key */
    size_t cache_count, lasting_bytes, passing_bytes, passing_limit;
    size_t table_bytes; /* uploaded since the last tick */
    GLuint samplers[3][3][3];
    GLuint clear_programs[FXB_PRECISION_UINT4 + 1];
    GLuint empty_vertex_array, quad_indices;
    GLuint joint_framebuffer; /* for several targets at once */
    struct fxb_guard *guard;  /* NULL until a program has one */
    int cut_count;            /* of the times that it has found loops cut short */
};

struct fxb_program {
    GLuint id;
    bool is_pending; /* it is not known to have linked, and has no uniforms yet */
    struct fxb_uniform *uniforms;
    int uniform_count;
    GLuint unit_count;
    /* NULL, or the same pass as a compute shader. That holds only its source until it is needed. */
    struct fxb_program *compute;
    struct fxb_buffer source;
};

/* Frees all that the cache and the pool of textures hold. */
void fxb_cache_empty(struct fxb_device *device);
void fxb_cache_end_dry_run(struct fxb_device *device);

GLenum fxb_texture_format(const struct fxb_texture *texture);
GLenum fxb_texture_upload_type(const struct fxb_texture *texture);
/* For reading: unlike fxb_texture_framebuffer, it keeps what was made from the pixels. */
GLuint fxb_texture_framebuffer_id(struct fxb_texture *texture);
/* sampler.c: `sampler` is the uniform's type. A picture serves as a cube map or a volume too: its
 * faces or slices are the squares of a column or row, and any other picture gives its middle to
 * all. */
void fxb_texture_bind(struct fxb_texture *texture, GLenum sampler, struct fxb_sampling sampling,
                      GLuint unit);
/* Frees the idle textures that were last used before `tick`. */
void fxb_textures_trim(struct fxb_device *device, uint64_t tick, bool volumes_too);
/* llvmpipe queues draws, but copies, uploads, computes and runs vertex shaders on the spot. Mesa 22
 * does not make those wait for a queued draw into their texture, so call this before them. */
void fxb_texture_settle(struct fxb_texture *texture);
void fxb_volume_clear(struct fxb_texture *volume);
/* Forgets what was made from its pixels, which are about to change. */
void fxb_texture_touch(struct fxb_texture *texture);

void fxb_program_list_uniforms(struct fxb_program *program, const struct fxb_effect *effect);
/* A sampler without an input reads white, and any other uniform 0. `settles` is for a program that
 * may sample outside a fragment shader. */
void fxb_program_use(struct fxb_device *device, const struct fxb_program *program,
                     const struct fxb_inputs *inputs, bool settles);
/* With the current program, into the current framebuffer. */
void fxb_triangles_draw(const struct fxb_device *device, const struct fxb_triangles *triangles,
                        int instances);

/* as_compute.c: a fragment shader as a compute shader; false if it would not gain, or cannot be
 * one. */
bool fxb_compute_source(const struct fxb_device *device, const char *fragment,
                        struct fxb_buffer *glsl);
/* That, compiled on first use; or NULL. */
const struct fxb_program *fxb_program_as_compute(const struct fxb_device *device,
                                                 const struct fxb_program *program,
                                                 const struct fxb_effect *effect);
/* NULL, or the call's pixels, for the caller to release. The call is then one that only copies
 * them. */
struct fxb_texture *fxb_compute_draw(struct fxb_device *device, struct fxb_draw_call *call);

/* loop_guard.c: whether one stage of a program needs the guard; and its source with it, in GLSL
 * ES 3.10 or later. */
bool fxb_guard_is_needed(const struct fxb_device *device, const struct fxb_effect *effect,
                         const char *source);
void fxb_guard_wrap(struct fxb_device *device, const struct fxb_effect *effect, const char *source,
                    struct fxb_buffer *glsl);

#endif

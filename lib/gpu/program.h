/* Linked programs. */
#ifndef FXB_GPU_PROGRAM_H
#define FXB_GPU_PROGRAM_H

#include "gpu/texture.h"

struct fxb_program;

/* NULL unless it is built. */
const struct fxb_program *fxb_program_find(struct fxb_device *device, uint64_t key);
/* Errors name the effect's own files. The program is cached under `key`. With no `vertex`, the
 * other is a compute shader. */
bool fxb_program_build(struct fxb_device *device, uint64_t key, const struct fxb_effect *effect,
                       const char *vertex, const char *fragment, const struct fxb_program **out,
                       struct fxb_error *err);

#endif

/* A headless context that runs OpenGL ES 3. It, and all that is made from it, belong to one thread
 * at a time. */
#ifndef FXB_GPU_DEVICE_H
#define FXB_GPU_DEVICE_H

#include "base/error.h"

struct fxb_device_info {
    int index;
    char name[256]; /* GL_RENDERER */
    bool is_software;
    bool blends_floats;
    bool has_compute; /* OpenGL ES 3.1, with `precise` */
    bool compiles_in_parallel;
    int max_side; /* of a texture */
};

struct fxb_device;

/* `choice` is "auto" (a GPU, else software), "software" or an index. */
bool fxb_device_open(const char *choice, struct fxb_device **out, struct fxb_error *err);
/* A further context on the same device, which shares nothing with it; or NULL. */
struct fxb_device *fxb_device_open_another(const struct fxb_device *device);
/* A thread lets go of its device, so that another can acquire it. A new one is its opener's. */
void fxb_device_release(struct fxb_device *device);
void fxb_device_acquire(struct fxb_device *device);
void fxb_device_close(struct fxb_device *device);
const struct fxb_device_info *fxb_device_describe(const struct fxb_device *device);
/* Freed while the context is still current: what is cached for the device's life goes here. */
struct fxb_arena *fxb_device_arena(struct fxb_device *device);
/* In a dry run nothing is drawn or read back. Programs only start to be built, so that the driver
 * can build many at once. Whatever else is cached meanwhile is dropped at its end. */
void fxb_device_set_dry(struct fxb_device *device, bool is_dry);
bool fxb_device_is_dry(const struct fxb_device *device);
/* Fails on a pending GL error or a lost context. */
bool fxb_device_check(const struct fxb_device *device, struct fxb_error *err);
/* Waits for all that has been drawn. */
void fxb_device_finish(struct fxb_device *device);
/* llvmpipe ends all of a shader's loops after 65,535 iterations in total, and says nothing. This
 * fails if it has done so to a user's shader since the last call. It waits as fxb_device_finish. */
bool fxb_device_check_loops(struct fxb_device *device, struct fxb_error *err);
/* How often that has failed. */
int fxb_device_cut_count(const struct fxb_device *device);

/* Every device that gives a context. This thread may have none open. The arena owns the array. */
bool fxb_device_list(struct fxb_arena *arena, struct fxb_device_info **out, int *count,
                     struct fxb_error *err);

#endif

/* A mesh's triangles on the device. */
#ifndef FXB_GPU_TRIANGLES_H
#define FXB_GPU_TRIANGLES_H

#include "asset/model/pose.h"
#include "gpu/texture.h"

enum fxb_faces { FXB_FACES_NONE, FXB_FACES_FRONT, FXB_FACES_BACK };

struct fxb_triangles {
    unsigned vertex_array;
    int index_count;
    bool is_mirrored; /* by its matrix, which swaps front and back */
    enum fxb_faces hidden;
    bool writes_depth;
};

/* One node's mesh in a finished pose. It is valid until the next call for that mesh, or tick. */
struct fxb_triangles fxb_triangles_of(struct fxb_device *device, struct fxb_pose *pose, int node);

/* Whether any sample is drawn between these two calls. The second waits for the device. */
unsigned fxb_samples_begin(void);
bool fxb_samples_passed(unsigned query);

#endif

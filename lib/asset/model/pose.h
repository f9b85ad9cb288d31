/* Where a model's nodes and vertices are at one moment. */
#ifndef FXB_ASSET_MODEL_POSE_H
#define FXB_ASSET_MODEL_POSE_H

#include "asset/model/model.h"

struct fxb_pose {
    const struct fxb_model *model;
    /* Each node's matrix to its parent's space and, once finished, to the model's. A mesh's
     * matrix applies to the vertices that fxb_pose_vertex gives. */
    mat4 *locals, *globals;
    float *weights;
    mat4 *skin; /* scratch for fxb_pose_bind */
};

/* Scales, turns and then moves. It brings `rotation` to length 1. */
void fxb_matrix_compose(vec3 position, versor rotation, vec3 scale, mat4 out);

struct fxb_pose *fxb_pose_create(struct fxb_arena *arena, const struct fxb_model *model);
/* With no animation, the model is at rest. A time outside the keys holds the nearest. */
void fxb_pose_begin(struct fxb_pose *pose, const struct fxb_animation *animation, double seconds);
/* Turns a part, and all that hangs from it, by the right-hand rule, and then moves it. The vectors
 * are in the model's space at rest. With no pivot, each node turns about its own origin. */
void fxb_pose_turn(struct fxb_pose *pose, struct fxb_part part, const float *pivot, const vec3 axis,
                   float radians, const vec3 offset);
void fxb_pose_finish(struct fxb_pose *pose);

/* Whether bones or morph targets move the mesh's vertices against each other. */
bool fxb_mesh_deforms(const struct fxb_mesh *mesh);
/* Readies a finished pose to give the vertices of one node's mesh. */
void fxb_pose_bind(struct fxb_pose *pose, int node);
/* Whether the mesh has been turned inside out, as by a negative scale. */
bool fxb_pose_is_mirrored(const struct fxb_pose *pose, int node);
void fxb_pose_vertex(const struct fxb_pose *pose, int node, int vertex, struct fxb_vertex *out);

#endif

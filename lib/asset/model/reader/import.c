#include "asset/model/reader/import.h"

#include "asset/model/bounds.h"

static void record_rest_pose(struct fxb_model *model)
{
    struct fxb_arena *scratch = fxb_arena_create();
    struct fxb_pose *pose = fxb_pose_create(scratch, model);
    fxb_pose_begin(pose, NULL, 0);
    fxb_pose_finish(pose);
    for (int i = 0; i < model->node_count; i++)
        glm_mat4_copy(pose->globals[i], model->nodes[i].rest);
    fxb_arena_free(scratch);
}

bool fxb_model_import(struct fxb_model_import *import, const char *path, struct fxb_error *err)
{
    struct fxb_model *model = import->model = FXB_NEW(import->load->arena, struct fxb_model, 1);
    bool is_gltf = false, has_triangles = false;
    if (!import->read(import, path, &import->source, err) ||
        !fxb_gltf_import(import, &is_gltf, err) || (!is_gltf && !fxb_assimp_import(import, err)))
        return false;
    model->path = import->source->path;
    for (int i = 0; i < model->node_count; i++)
        has_triangles |= model->nodes[i].mesh != NULL;
    if (!has_triangles)
        return fxb_reject(err, model->path, "the model has no triangles to draw");
    record_rest_pose(model);
    return fxb_model_measure(model) ||
           fxb_reject(err, model->path, "the model has a vertex that is infinite or not a number");
}

/* The steps by which either reader builds its nodes and meshes. */
#include "asset/model/pose.h"
#include "asset/model/reader/import.h"

struct fxb_model_node *fxb_model_add_node(struct fxb_model_import *import, const char *name,
                                          int parent)
{
    struct fxb_model *model = import->model;
    struct fxb_model_node *node = FXB_APPEND(import->load->arena, model->nodes, model->node_count);
    node->name = fxb_format(import->load->arena, "%s", name);
    node->parent = parent;
    glm_mat4_identity(node->local);
    return node;
}

void fxb_model_add_root(struct fxb_model_import *import, const vec3 up)
{
    versor turn;
    glm_quat_from_vecs(import->options.is_z_up ? GLM_ZUP : (float *)up, GLM_YUP, turn);
    glm_quat_mat4(turn, fxb_model_add_node(import, "", -1)->local);
}

void fxb_model_hold_mesh(struct fxb_model *model, struct fxb_model_node *node,
                         const struct fxb_mesh *mesh, int morph_count)
{
    node->mesh = mesh;
    node->first_weight = model->weight_count;
    model->weight_count += morph_count;
}

uint8_t fxb_model_byte(float value)
{
    return (uint8_t)(value > 0 ? fminf(value, 1) * 255 + 0.5F : 0);
}

void fxb_influence_add(struct fxb_influence *influence, int bone, float weight)
{
    for (int i = FXB_BONES_PER_VERTEX - 1; i >= 0 && weight > influence->weights[i]; i--) {
        if (i + 1 < FXB_BONES_PER_VERTEX) {
            influence->bones[i + 1] = influence->bones[i];
            influence->weights[i + 1] = influence->weights[i];
        }
        influence->bones[i] = bone;
        influence->weights[i] = weight;
    }
}

void fxb_mesh_begin_skin(struct fxb_arena *arena, struct fxb_mesh *mesh, size_t bone_count)
{
    mesh->bones = FXB_NEW(arena, struct fxb_bone, bone_count + 1);
    mesh->bones[mesh->bone_count++] = (struct fxb_bone){-1, GLM_MAT4_IDENTITY_INIT};
    mesh->influences = FXB_NEW(arena, struct fxb_influence, mesh->vertex_count);
}

void fxb_mesh_finish(struct fxb_mesh *mesh)
{
    for (int i = 0; mesh->bone_count && i < mesh->vertex_count; i++) {
        float *weights = mesh->influences[i].weights;
        if (weights[0] > 0)
            glm_vec4_divs(weights, glm_vec4_hadd(weights), weights);
        else
            weights[0] = 1;
    }
    mesh->hash = fxb_hash(mesh->vertices, (size_t)mesh->vertex_count * sizeof *mesh->vertices,
                          fxb_hash(mesh->indices, (size_t)mesh->index_count * sizeof *mesh->indices,
                                   fxb_mesh_deforms(mesh)));
}

/* The nodes, and the meshes that they hold. */
#include "asset/model/reader/assimp/assimp.h"

#include <stdlib.h>
#include <string.h>

void fxb_assimp_matrix(const struct aiMatrix4x4 *from, mat4 to)
{
    memcpy(to, from, sizeof(mat4));
    glm_mat4_transpose(to);
}

int fxb_assimp_joint(const struct fxb_model_import *import, const char *name)
{
    const struct fxb_model_node *node = fxb_map_get(&import->joints, name);
    return node ? (int)(node - import->model->nodes) : -1;
}

static const void *metadata(const struct aiScene *scene, const char *key, enum aiMetadataType type)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++)
        if (strcmp(all->mKeys[i].data, key) == 0 && all->mValues[i].mType == type)
            return all->mValues[i].mData;
    return NULL;
}

static void add_root(struct fxb_model_import *import)
{
    const int32_t *axis = metadata(import->scene, "UpAxis", AI_INT32);
    const int32_t *sign = metadata(import->scene, "UpAxisSign", AI_INT32);
    vec3 up = {0, 1, 0};
    if (axis && sign && *axis >= 0 && *axis < 3)
        glm_vec3_scale(GLM_MAT3_IDENTITY[*axis], *sign < 0 ? -1 : 1, up);
    fxb_model_add_root(import, up);
}

static void read_nodes(struct fxb_model_import *import)
{
    struct fxb_model *model = import->model;
    struct pending {
        const struct aiNode *node;
        int parent;
    } *queue = NULL;
    int queued = 0;
    add_root(import);
    *FXB_PUSH(queue, queued) = (struct pending){import->scene->mRootNode, 0};
    for (int next = 0; next < queued; next++) {
        const struct aiNode *from = queue[next].node;
        const int index = model->node_count;
        struct fxb_model_node *node =
            fxb_model_add_node(import, from->mName.data, queue[next].parent);
        fxb_assimp_matrix(&from->mTransformation, node->local);
        node->holds_only_meshes = from->mNumMeshes && !from->mNumChildren;
        for (unsigned i = 0; i < from->mNumMeshes; i++) {
            const struct aiMesh *mesh = import->scene->mMeshes[from->mMeshes[i]];
            if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
                continue;
            fxb_model_hold_mesh(model, fxb_model_add_node(import, mesh->mName.data, index),
                                &model->meshes[from->mMeshes[i]], (int)mesh->mNumAnimMeshes);
        }
        for (unsigned i = 0; i < from->mNumChildren; i++)
            *FXB_PUSH(queue, queued) = (struct pending){from->mChildren[i], index};
    }
    free(queue);
    for (int i = 1; i < model->node_count; i++)
        if (!model->nodes[i].mesh && !fxb_map_get(&import->joints, model->nodes[i].name))
            fxb_map_put(&import->joints, import->load->arena, model->nodes[i].name,
                        &model->nodes[i]);
}

/* Only what is drawn is read, so a texture that nothing uses may be missing. */
static bool read_meshes(struct fxb_model_import *import, struct fxb_error *err)
{
    struct fxb_model *model = import->model;
    const struct aiScene *scene = import->scene;
    struct fxb_material **materials =
        FXB_NEW(import->load->arena, struct fxb_material *, scene->mNumMaterials);

    for (int i = 0; i < model->node_count; i++) {
        if (!model->nodes[i].mesh || model->nodes[i].mesh->material)
            continue;
        const ptrdiff_t index = model->nodes[i].mesh - model->meshes;
        const struct aiMesh *from = scene->mMeshes[index];
        struct fxb_material **material = &materials[from->mMaterialIndex];
        if (!*material) {
            *material = FXB_NEW(import->load->arena, struct fxb_material, 1);
            if (!fxb_assimp_material(import, scene->mMaterials[from->mMaterialIndex], *material,
                                     err))
                return false;
        }
        model->meshes[index].material = *material;
        fxb_assimp_mesh(import, from, &model->meshes[index]);
    }
    return true;
}

bool fxb_assimp_import(struct fxb_model_import *import, struct fxb_error *err)
{
    if (!fxb_assimp_read_file(import, err))
        return false;
    struct fxb_model *model = import->model;
    model->mesh_count = (int)import->scene->mNumMeshes;
    model->meshes = FXB_NEW(import->load->arena, struct fxb_mesh, model->mesh_count);
    /* All there can be, since the materials point into the array. */
    model->textures = FXB_NEW(import->load->arena, struct fxb_model_texture,
                              FXB_MAP_COUNT * (size_t)import->scene->mNumMaterials);
    read_nodes(import);
    if (!read_meshes(import, err))
        return false;
    fxb_assimp_read_animations(import);
    return true;
}

#include "asset/model/reader/import.h"

#include "asset/model/bounds.h"

#include <stdlib.h>
#include <string.h>

void fxb_model_matrix(const struct aiMatrix4x4 *from, mat4 to)
{
    memcpy(to, from, sizeof(mat4));
    glm_mat4_transpose(to);
}

int fxb_model_joint(const struct fxb_model_import *import, const char *name)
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
        fxb_model_matrix(&from->mTransformation, node->local);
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
            if (!fxb_model_import_material(import, scene->mMaterials[from->mMaterialIndex],
                                           *material, err))
                return false;
        }
        model->meshes[index].material = *material;
        fxb_model_import_mesh(import, from, &model->meshes[index]);
    }
    return true;
}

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

static bool import_with_assimp(struct fxb_model_import *import, struct fxb_error *err)
{
    if (!fxb_model_read_scene(import, err))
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
    fxb_model_import_animations(import);
    return true;
}

bool fxb_model_import(struct fxb_model_import *import, const char *path, struct fxb_error *err)
{
    struct fxb_model *model = import->model = FXB_NEW(import->load->arena, struct fxb_model, 1);
    bool is_gltf = false, has_triangles = false;
    if (!import->read(import, path, &import->source, err) ||
        !fxb_gltf_import(import, &is_gltf, err) || (!is_gltf && !import_with_assimp(import, err)))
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

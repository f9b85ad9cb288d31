/* The nodes of the default scene, and the meshes that they hold. */
#include "asset/model/pose.h"
#include "asset/model/reader/gltf/gltf.h"

#include <string.h>

enum { MOST_NODES = 1 << 20 }; /* with each instance of each primitive */

/* The primitives of a mesh that have triangles, as one node has them. */
struct parts {
    const struct fxb_mesh *meshes;
    const char **names;
    int count;
};

void fxb_gltf_node_pose(const cJSON *node, vec3 position, versor rotation, vec3 scale)
{
    glm_vec3_zero(position);
    glm_quat_identity(rotation);
    glm_vec3_one(scale);
    fxb_gltf_floats(node, "translation", position, 3);
    fxb_gltf_floats(node, "rotation", rotation, 4);
    fxb_gltf_floats(node, "scale", scale, 3);
}

static struct fxb_model_node *add_node(struct fxb_gltf *gltf, const char *name, int parent)
{
    if (gltf->import->model->node_count == MOST_NODES)
        fxb_gltf_fail(gltf, "it passes the limit of %d nodes and instances", MOST_NODES);
    return fxb_model_add_node(gltf->import, name, parent);
}

static void add_joint(struct fxb_gltf *gltf, struct fxb_gltf_item item, int parent, int **queue,
                      int *count)
{
    if (gltf->joints[item.index])
        fxb_gltf_fail(gltf, "nodes[%d] has two parents, or lies within itself", item.index);
    gltf->joints[item.index] = gltf->import->model->node_count;
    *FXB_APPEND(gltf->arena, *queue, *count) = item.index;
    struct fxb_model_node *node = add_node(gltf, fxb_gltf_name(gltf, FXB_GLTF_NODES, item), parent);
    vec3 position, scale;
    versor rotation;
    fxb_gltf_node_pose(item.json, position, rotation, scale);
    fxb_matrix_compose(position, rotation, scale, node->local);
    fxb_gltf_floats(item.json, "matrix", (float *)node->local, 16);
    node->holds_only_meshes =
        fxb_gltf_get(item.json, "mesh") && !cJSON_GetArraySize(fxb_gltf_get(item.json, "children"));
}

/* A file with no scene shows every node that is no child. */
static void add_roots(struct fxb_gltf *gltf, int **queue, int *count)
{
    const struct fxb_gltf_items *nodes = &gltf->lists[FXB_GLTF_NODES],
                                *scenes = &gltf->lists[FXB_GLTF_SCENES];
    const cJSON *chosen =
        fxb_gltf_item(gltf, FXB_GLTF_SCENES, fxb_gltf_get(gltf->root, "scene")).json;
    const struct fxb_gltf_items roots =
        fxb_gltf_items_of(gltf, chosen || !scenes->count ? chosen : scenes->all[0], "nodes");
    for (int i = 0; i < roots.count; i++)
        add_joint(gltf, fxb_gltf_item(gltf, FXB_GLTF_NODES, roots.all[i]), 0, queue, count);
    bool *is_child = FXB_NEW(gltf->arena, bool, nodes->count);
    for (int i = 0; !scenes->count && i < nodes->count; i++) {
        const struct fxb_gltf_items children = fxb_gltf_items_of(gltf, nodes->all[i], "children");
        for (int j = 0; j < children.count; j++)
            is_child[fxb_gltf_item(gltf, FXB_GLTF_NODES, children.all[j]).index] = true;
    }
    for (int i = 0; !scenes->count && i < nodes->count; i++)
        if (!is_child[i])
            add_joint(gltf, (struct fxb_gltf_item){nodes->all[i], .index = i}, 0, queue, count);
}

/* Nodes share them, unless a skin or weights make them a node's own. */
static bool is_shared(const cJSON *node)
{
    return !fxb_gltf_get(node, "skin") && !fxb_gltf_get(node, "weights");
}

static const struct parts *parts_of(struct fxb_gltf *gltf, const cJSON *node,
                                    struct fxb_gltf_item mesh)
{
    struct fxb_model *model = gltf->import->model;
    if (is_shared(node) && *mesh.made)
        return *mesh.made;
    const struct fxb_gltf_items primitives = fxb_gltf_items_of(gltf, mesh.json, "primitives");
    const char *name = fxb_gltf_name(gltf, FXB_GLTF_MESHES, mesh);
    struct parts *parts = FXB_NEW(gltf->arena, struct parts, 1);
    parts->meshes = model->meshes + model->mesh_count;
    for (int i = 0; i < primitives.count; i++) {
        if (!fxb_gltf_primitive(gltf, node, mesh.json, primitives.all[i],
                                &model->meshes[model->mesh_count]))
            continue;
        model->mesh_count++;
        *FXB_APPEND(gltf->arena, parts->names, parts->count) =
            primitives.count > 1 ? fxb_format(gltf->arena, "%s-%d", name, i) : name;
    }
    *mesh.made = is_shared(node) ? parts : *mesh.made;
    return parts;
}

static void add_meshes(struct fxb_gltf *gltf, int index)
{
    const cJSON *node = gltf->lists[FXB_GLTF_NODES].all[index];
    const struct fxb_gltf_item mesh =
        fxb_gltf_item(gltf, FXB_GLTF_MESHES, fxb_gltf_get(node, "mesh"));
    if (!mesh.json)
        return;
    const struct parts *parts = parts_of(gltf, node, mesh);
    const cJSON *instances =
        fxb_gltf_get(fxb_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    const struct fxb_gltf_numbers given[] = {
        fxb_gltf_read(gltf, fxb_gltf_get(instances, "TRANSLATION"), 3, 3),
        fxb_gltf_read(gltf, fxb_gltf_get(instances, "ROTATION"), 4, 4),
        fxb_gltf_read(gltf, fxb_gltf_get(instances, "SCALE"), 3, 3)};
    for (size_t copy = 0;
         !copy || copy < given[0].count || copy < given[1].count || copy < given[2].count; copy++) {
        vec4 pose[] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (int i = 0; i < 3; i++)
            if (copy < given[i].count)
                memcpy(pose[i], given[i].values + copy * (size_t)given[i].width,
                       (size_t)given[i].width * sizeof(float));
        for (int i = 0; i < parts->count; i++) {
            struct fxb_model_node *holder = add_node(gltf, parts->names[i], gltf->joints[index]);
            fxb_matrix_compose(pose[0], pose[1], pose[2], holder->local);
            fxb_model_hold_mesh(gltf->import->model, holder, &parts->meshes[i],
                                parts->meshes[i].morph_count);
        }
    }
}

/* All there can be, since the nodes point into the array. */
static void make_room_for_meshes(struct fxb_gltf *gltf, const int *queue, int count)
{
    bool *is_counted = FXB_NEW(gltf->arena, bool, gltf->lists[FXB_GLTF_MESHES].count);
    size_t most = 0;
    for (int i = 0; i < count; i++) {
        const cJSON *node = gltf->lists[FXB_GLTF_NODES].all[queue[i]];
        const struct fxb_gltf_item mesh =
            fxb_gltf_item(gltf, FXB_GLTF_MESHES, fxb_gltf_get(node, "mesh"));
        if (!mesh.json || (is_shared(node) && is_counted[mesh.index]))
            continue;
        is_counted[mesh.index] |= is_shared(node);
        if ((most += (size_t)cJSON_GetArraySize(fxb_gltf_get(mesh.json, "primitives"))) >
            MOST_NODES)
            fxb_gltf_fail(gltf, "it passes the limit of %d primitives", MOST_NODES);
    }
    gltf->import->model->meshes = FXB_NEW(gltf->arena, struct fxb_mesh, most);
}

/* Every joint comes first, since a skin may name any. */
void fxb_gltf_read_scene(struct fxb_gltf *gltf)
{
    const struct fxb_gltf_items *nodes = &gltf->lists[FXB_GLTF_NODES];
    int *queue = NULL, count = 0;
    gltf->joints = FXB_NEW(gltf->arena, int, nodes->count);
    gltf->first_meshes = FXB_NEW(gltf->arena, int, nodes->count);
    fxb_model_add_root(gltf->import, GLM_YUP);
    add_roots(gltf, &queue, &count);
    for (int next = 0; next < count; next++) {
        const struct fxb_gltf_items children =
            fxb_gltf_items_of(gltf, nodes->all[queue[next]], "children");
        for (int i = 0; i < children.count; i++)
            add_joint(gltf, fxb_gltf_item(gltf, FXB_GLTF_NODES, children.all[i]),
                      gltf->joints[queue[next]], &queue, &count);
    }
    make_room_for_meshes(gltf, queue, count);
    const struct fxb_model *model = gltf->import->model;
    bool *is_hidden = FXB_NEW(gltf->arena, bool, model->node_count);
    for (int i = 0; i < count; i++) {
        const int joint = gltf->joints[queue[i]];
        is_hidden[joint] =
            is_hidden[model->nodes[joint].parent] ||
            cJSON_IsFalse(fxb_gltf_get(
                fxb_gltf_extension(nodes->all[queue[i]], "KHR_node_visibility"), "visible"));
        gltf->first_meshes[queue[i]] = model->node_count;
        if (!is_hidden[joint])
            add_meshes(gltf, queue[i]);
    }
}

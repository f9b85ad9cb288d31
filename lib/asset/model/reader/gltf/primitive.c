#include "anim/color.h"
#include "asset/model/reader/gltf/gltf.h"

#include <string.h>

enum mode { TRIANGLES = 4, STRIP, FAN };

struct primitive {
    struct fxb_gltf *gltf;
    const cJSON *json;
    struct fxb_gltf_draco draco;
    size_t count; /* of its vertices */
};

/* `attributes` are its own, or a morph target's. */
static struct fxb_gltf_numbers attribute(const struct primitive *primitive, const cJSON *attributes,
                                         const char *name, int least_width, int most_width)
{
    struct fxb_gltf_numbers numbers = {0};
    if (attributes == fxb_gltf_get(primitive->json, "attributes"))
        numbers = fxb_gltf_draco_read(primitive->gltf, &primitive->draco, name);
    if (numbers.width < least_width)
        numbers =
            fxb_gltf_read(primitive->gltf, fxb_gltf_get(attributes, name), least_width, most_width);
    if (numbers.values && numbers.count < primitive->count)
        fxb_gltf_fail(primitive->gltf, "a mesh has fewer of %s than it has vertices", name);
    return numbers;
}

static void copy_element(struct fxb_gltf_numbers numbers, size_t index, float *to, int most)
{
    for (int c = 0; c < numbers.width && c < most; c++)
        to[c] = numbers.values[index * (size_t)numbers.width + (size_t)c];
}

static void read_vertices(const struct primitive *primitive, struct fxb_gltf_numbers positions,
                          struct fxb_mesh *mesh)
{
    const cJSON *attributes = fxb_gltf_get(primitive->json, "attributes");
    const char *set = fxb_format(primitive->gltf->arena, "TEXCOORD_%u", mesh->material->uv_set);
    const struct fxb_gltf_numbers normals = attribute(primitive, attributes, "NORMAL", 3, 3),
                                  colors = attribute(primitive, attributes, "COLOR_0", 3, 4),
                                  uvs = attribute(
                                      primitive, attributes,
                                      fxb_gltf_get(attributes, set) ? set : "TEXCOORD_0", 2, 2);
    mesh->vertex_count = (int)primitive->count;
    mesh->vertices = FXB_NEW(primitive->gltf->arena, struct fxb_vertex, primitive->count);
    for (size_t i = 0; i < primitive->count; i++) {
        struct fxb_vertex *vertex = &mesh->vertices[i];
        vec4 color = {1, 1, 1, 1};
        copy_element(positions, i, vertex->position, 3);
        copy_element(normals, i, vertex->normal, 3);
        copy_element(uvs, i, vertex->uv, 2);
        copy_element(colors, i, color, 4);
        if (!glm_vec3_isvalid(vertex->normal))
            glm_vec3_zero(vertex->normal);
        for (int c = 0; c < 4; c++)
            vertex->color[c] = fxb_model_byte(
                c < 3 && colors.values ? (float)fxb_linear_to_srgb(color[c]) : color[c]);
    }
}

/* NULL if the vertices are simply in order. */
static const uint32_t *read_order(const struct primitive *primitive, size_t *count)
{
    const struct aiMesh *unpacked = primitive->draco.mesh;
    const cJSON *index = fxb_gltf_get(primitive->json, "indices");
    *count = unpacked ? 3 * (size_t)unpacked->mNumFaces : primitive->count;
    if (!unpacked)
        return index ? fxb_gltf_read_indices(primitive->gltf, index, count) : NULL;
    uint32_t *order = FXB_NEW(primitive->gltf->arena, uint32_t, *count);
    for (size_t i = 0; i < *count; i++)
        order[i] =
            unpacked->mFaces[i / 3].mNumIndices == 3 ? unpacked->mFaces[i / 3].mIndices[i % 3] : 0;
    return order;
}

static void read_triangles(const struct primitive *primitive, enum mode mode, struct fxb_mesh *mesh)
{
    size_t count;
    const uint32_t *order = read_order(primitive, &count);
    const size_t triangles = mode == TRIANGLES ? count / 3 : count < 2 ? 0 : count - 2;
    if (triangles > INT32_MAX / 3)
        fxb_gltf_fail(primitive->gltf, "a mesh passes the limit of %d triangles", INT32_MAX / 3);
    mesh->indices = FXB_NEW(primitive->gltf->arena, uint32_t, 3 * triangles);
    for (size_t i = 0; i < triangles; i++) {
        const size_t corners[][3] = {
            {3 * i, 3 * i + 1, 3 * i + 2}, {i, i + 1 + i % 2, i + 2 - i % 2}, {i + 1, i + 2, 0}};
        for (int corner = 0; corner < 3; corner++) {
            const size_t at = corners[mode - TRIANGLES][corner], vertex = order ? order[at] : at;
            if (vertex >= primitive->count)
                fxb_gltf_fail(primitive->gltf, "a mesh has the index %zu, but only %zu vertices",
                              vertex, primitive->count);
            mesh->indices[mesh->index_count++] = (uint32_t)vertex;
        }
    }
}

static void read_skin(const struct primitive *primitive, const cJSON *skin, struct fxb_mesh *mesh)
{
    struct fxb_gltf *gltf = primitive->gltf;
    const cJSON *attributes = fxb_gltf_get(primitive->json, "attributes");
    if (!skin || !fxb_gltf_get(attributes, "JOINTS_0"))
        return;
    const struct fxb_gltf_items joints = fxb_gltf_items_of(gltf, skin, "joints");
    const struct fxb_gltf_numbers binds =
        fxb_gltf_read(gltf, fxb_gltf_get(skin, "inverseBindMatrices"), 16, 16);
    fxb_mesh_begin_skin(gltf->arena, mesh, (size_t)joints.count);
    for (int i = 0; i < joints.count; i++) {
        struct fxb_bone *bone = &mesh->bones[mesh->bone_count++];
        *bone = (struct fxb_bone){
            gltf->joints[fxb_gltf_item(gltf, FXB_GLTF_NODES, joints.all[i]).index],
            GLM_MAT4_IDENTITY_INIT};
        if ((size_t)i < binds.count)
            memcpy(bone->from_mesh, binds.values + 16 * (size_t)i, sizeof(mat4));
    }
    for (int set = 0;; set++) {
        const struct fxb_gltf_numbers bones = attribute(primitive, attributes,
                                                        fxb_format(gltf->arena, "JOINTS_%d", set),
                                                        4, 4),
                                      weights = attribute(
                                          primitive, attributes,
                                          fxb_format(gltf->arena, "WEIGHTS_%d", set), 4, 4);
        if (!bones.values || !weights.values)
            break;
        for (size_t i = 0; i < 4 * primitive->count; i++)
            if (bones.values[i] >= 0 && bones.values[i] < (float)joints.count)
                fxb_influence_add(&mesh->influences[i / 4], 1 + (int)bones.values[i],
                                  weights.values[i]);
    }
}

static void read_morphs(const struct primitive *primitive, const cJSON *node, const cJSON *owner,
                        struct fxb_mesh *mesh)
{
    const struct fxb_gltf_items targets =
        fxb_gltf_items_of(primitive->gltf, primitive->json, "targets");
    const size_t count = (size_t)(mesh->morph_count = targets.count);
    mesh->morph_weights = FXB_NEW(primitive->gltf->arena, float, count);
    mesh->morphs = FXB_NEW(primitive->gltf->arena, struct fxb_morph_step, count * primitive->count);
    fxb_gltf_floats(fxb_gltf_get(node, "weights") ? node : owner, "weights", mesh->morph_weights,
                    targets.count);
    for (size_t m = 0; m < count; m++) {
        const struct fxb_gltf_numbers positions =
                                          attribute(primitive, targets.all[m], "POSITION", 3, 3),
                                      normals =
                                          attribute(primitive, targets.all[m], "NORMAL", 3, 3);
        for (size_t i = 0; i < primitive->count; i++) {
            copy_element(positions, i, mesh->morphs[i * count + m].position, 3);
            copy_element(normals, i, mesh->morphs[i * count + m].normal, 3);
        }
    }
}

bool fxb_gltf_primitive(struct fxb_gltf *gltf, const cJSON *node, const cJSON *mesh,
                        const cJSON *json, struct fxb_mesh *out)
{
    const double mode = fxb_gltf_number(json, "mode", TRIANGLES);
    if (mode < TRIANGLES || mode > FAN)
        return false;
    struct primitive primitive = {gltf, json, .draco = fxb_gltf_draco_open(gltf, json)};
    const struct fxb_gltf_numbers positions =
        attribute(&primitive, fxb_gltf_get(json, "attributes"), "POSITION", 3, 3);
    if (!(primitive.count = positions.count))
        return false;
    *out = (struct fxb_mesh){0};
    read_triangles(&primitive, primitive.draco.mesh ? TRIANGLES : (enum mode)mode, out);
    if (!out->index_count)
        return false;
    out->material = fxb_gltf_material(gltf, fxb_gltf_get(json, "material"));
    read_vertices(&primitive, positions, out);
    read_skin(&primitive, fxb_gltf_item(gltf, FXB_GLTF_SKINS, fxb_gltf_get(node, "skin")).json,
              out);
    read_morphs(&primitive, node, mesh, out);
    fxb_mesh_finish(out);
    return true;
}

#include "asset/model/reader/assimp/assimp.h"

#include <stdlib.h>
#include <string.h>

static void copy_vector(const struct aiVector3D *from, vec3 to)
{
    glm_vec3_copy((vec3){from->x, from->y, from->z}, to);
}

static void read_vertex(const struct aiMesh *from, const struct fxb_material *material,
                        unsigned index, struct fxb_vertex *vertex)
{
    const uint8_t grey = material->is_default ? 204 : 255;
    *vertex = (struct fxb_vertex){.color = {grey, grey, grey, 255}};
    copy_vector(&from->mVertices[index], vertex->position);
    if (from->mNormals)
        copy_vector(&from->mNormals[index], vertex->normal);
    if (!glm_vec3_isvalid(vertex->normal))
        glm_vec3_zero(vertex->normal);

    const bool has_set =
        material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS && from->mTextureCoords[material->uv_set];
    const struct aiVector3D *uvs = from->mTextureCoords[has_set ? material->uv_set : 0];
    if (uvs)
        glm_vec2_copy((vec2){uvs[index].x, 1 - uvs[index].y}, vertex->uv);
    /* A vertex's alpha is as often a mask for some game's own shader. */
    if (from->mColors[0]) {
        const struct aiColor4D *color = &from->mColors[0][index];
        memcpy(vertex->color,
               (uint8_t[]){fxb_model_byte(color->r), fxb_model_byte(color->g),
                           fxb_model_byte(color->b)},
               3);
    }
}

/* For each vertex, the first one that begins with the same `bytes` bytes. The caller frees it. */
static uint32_t *find_twins(const struct fxb_mesh *mesh, size_t bytes)
{
    size_t slot_count = 2;
    while (slot_count < 2 * (size_t)mesh->vertex_count)
        slot_count *= 2;
    uint32_t *slots = fxb_alloc(slot_count, sizeof *slots); /* an index plus 1 */
    uint32_t *twins = fxb_alloc((size_t)mesh->vertex_count, sizeof *twins);
    for (uint32_t i = 0; i < (uint32_t)mesh->vertex_count; i++) {
        const void *vertex = &mesh->vertices[i];
        size_t slot = fxb_hash(vertex, bytes, 0) & (slot_count - 1);
        while (slots[slot] && memcmp(&mesh->vertices[slots[slot] - 1], vertex, bytes) != 0)
            slot = (slot + 1) & (slot_count - 1);
        if (!slots[slot])
            slots[slot] = i + 1;
        twins[i] = slots[slot] - 1;
    }
    free(slots);
    return twins;
}

/* Each vertex's own polygon's normal. The caller frees them. */
static vec3 *face_normals(const struct fxb_mesh *mesh)
{
    vec3 *normals = fxb_alloc((size_t)mesh->vertex_count, sizeof *normals);
    for (int i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        vec3 edges[2], normal;
        for (int side = 0; side < 2; side++) {
            glm_vec3_sub(mesh->vertices[corners[side + 1]].position,
                         mesh->vertices[corners[0]].position, edges[side]);
            glm_vec3_normalize(edges[side]);
        }
        glm_vec3_cross(edges[0], edges[1], normal);
        for (int corner = 0; corner < 3; corner++)
            glm_vec3_add(normals[corners[corner]], normal, normals[corners[corner]]);
    }
    for (int i = 0; i < mesh->vertex_count; i++)
        glm_vec3_normalize(normals[i]);
    return normals;
}

/* Shades faces that meet at a slight angle as one surface. assimp's own step for this takes time
 * that grows with the square of the mesh. */
static void make_normals(struct fxb_mesh *mesh)
{
    enum { CREASE_DEGREES = 35, MOST_NEIGHBOURS = 256 };
    const float least_cosine = cosf(glm_rad(CREASE_DEGREES));
    vec3 *normals = face_normals(mesh);
    uint32_t *first = find_twins(mesh, sizeof mesh->vertices->position);
    /* A list of the vertices at each place; 0 ends it. */
    uint32_t *next = fxb_alloc((size_t)mesh->vertex_count, sizeof *next);
    for (uint32_t i = 0; i < (uint32_t)mesh->vertex_count; i++) {
        if (first[i] != i) {
            next[i] = next[first[i]];
            next[first[i]] = i;
        }
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        float *sum = mesh->vertices[i].normal;
        uint32_t other = first[i];
        for (int seen = 0; seen < MOST_NEIGHBOURS && (other || !seen); seen++, other = next[other])
            if (glm_vec3_dot(normals[i], normals[other]) >= least_cosine)
                glm_vec3_add(sum, normals[other], sum);
        glm_vec3_normalize(sum);
    }
    free(next);
    free(first);
    free(normals);
}

/* Most formats arrive with a vertex for each corner of each polygon. */
static void weld(struct fxb_mesh *mesh)
{
    uint32_t *places = find_twins(mesh, sizeof *mesh->vertices), count = 0;
    for (uint32_t i = 0; i < (uint32_t)mesh->vertex_count; i++) {
        if (places[i] == i)
            mesh->vertices[count] = mesh->vertices[i];
        places[i] = places[i] == i ? count++ : places[places[i]];
    }
    for (int i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = places[mesh->indices[i]];
    free(places);
    mesh->vertex_count = (int)count;
    mesh->vertices = fxb_realloc(mesh->vertices, count, sizeof *mesh->vertices);
}

static void read_bones(const struct fxb_model_import *import, const struct aiMesh *from,
                       struct fxb_mesh *mesh)
{
    fxb_mesh_begin_skin(import->load->arena, mesh, from->mNumBones);
    for (unsigned i = 0; i < from->mNumBones; i++) {
        const struct aiBone *bone = from->mBones[i];
        const int node = fxb_assimp_joint(import, bone->mName.data);
        /* Exporters drop the ends of chains, whose vertices then go with the bone before. */
        if (node >= 0) {
            mesh->bones[mesh->bone_count].node = node;
            fxb_assimp_matrix(&bone->mOffsetMatrix, mesh->bones[mesh->bone_count++].from_mesh);
        }
        for (unsigned w = 0; w < bone->mNumWeights; w++)
            fxb_influence_add(&mesh->influences[bone->mWeights[w].mVertexId], mesh->bone_count - 1,
                              bone->mWeights[w].mWeight);
    }
}

static void read_morphs(const struct fxb_model_import *import, const struct aiMesh *from,
                        struct fxb_mesh *mesh)
{
    const size_t count = from->mNumAnimMeshes;
    mesh->morph_count = (int)count;
    /* They stay 0, since for FBX assimp gives 1 whatever the file says. */
    mesh->morph_weights = FXB_NEW(import->load->arena, float, count);
    mesh->morphs = FXB_NEW(import->load->arena, struct fxb_morph_step, count * from->mNumVertices);
    for (size_t m = 0; m < count; m++) {
        const struct aiAnimMesh *target = from->mAnimMeshes[m];
        for (size_t i = 0; i < from->mNumVertices && i < target->mNumVertices; i++) {
            struct fxb_morph_step *step = &mesh->morphs[i * count + m];
            if (target->mVertices) {
                copy_vector(&target->mVertices[i], step->position);
                glm_vec3_sub(step->position, mesh->vertices[i].position, step->position);
            }
            if (target->mNormals) {
                copy_vector(&target->mNormals[i], step->normal);
                glm_vec3_sub(step->normal, mesh->vertices[i].normal, step->normal);
            }
        }
    }
}

void fxb_assimp_mesh(const struct fxb_model_import *import, const struct aiMesh *from,
                     struct fxb_mesh *mesh)
{
    mesh->vertex_count = (int)from->mNumVertices;
    mesh->vertices = fxb_alloc(from->mNumVertices, sizeof *mesh->vertices);
    for (unsigned i = 0; i < from->mNumVertices; i++)
        read_vertex(from, mesh->material, i, &mesh->vertices[i]);
    mesh->indices = FXB_NEW(import->load->arena, uint32_t, 3 * (size_t)from->mNumFaces);
    for (unsigned i = 0; i < from->mNumFaces; i++)
        for (int corner = 0; from->mFaces[i].mNumIndices == 3 && corner < 3; corner++)
            mesh->indices[mesh->index_count++] = from->mFaces[i].mIndices[corner];
    if (!from->mNormals)
        make_normals(mesh);
    if (!from->mNumBones && !from->mNumAnimMeshes)
        weld(mesh);
    fxb_arena_defer(import->load->arena, free, mesh->vertices);
    if (from->mNumBones)
        read_bones(import, from, mesh);
    if (from->mNumAnimMeshes)
        read_morphs(import, from, mesh);
    fxb_mesh_finish(mesh);
}

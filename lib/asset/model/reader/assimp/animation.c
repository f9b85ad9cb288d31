#include "asset/model/reader/assimp/assimp.h"

#include <string.h>

static const double USUAL_TICKS_PER_SECOND = 25;

struct reader {
    const struct fxb_model_import *import;
    struct fxb_arena *arena;
    double ticks_per_second;
};

/* A track with no keys in the file gets one, for the caller to fill. */
static struct fxb_track new_track(const struct reader *reader, unsigned count, int width)
{
    struct fxb_track track = {.count = count ? (int)count : 1, .width = width};
    track.seconds = FXB_NEW(reader->arena, float, track.count);
    track.values = FXB_NEW(reader->arena, float, (size_t)track.count *(size_t)width);
    return track;
}

static struct fxb_track vector_track(const struct reader *reader, const struct aiVectorKey *keys,
                                     unsigned count, vec3 rest)
{
    const struct fxb_track track = new_track(reader, count, 3);
    glm_vec3_copy(rest, track.values);
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D value = keys[i].mValue;
        track.seconds[i] = (float)(keys[i].mTime / reader->ticks_per_second);
        glm_vec3_copy((vec3){value.x, value.y, value.z}, track.values + 3 * i);
    }
    return track;
}

static void read_joint(const struct reader *reader, const struct aiNodeAnim *from,
                       struct fxb_joint_channel *joint)
{
    vec4 position;
    mat4 rotation;
    vec3 scale;
    glm_decompose(reader->import->model->nodes[joint->node].local, position, rotation, scale);
    joint->position = vector_track(reader, from->mPositionKeys, from->mNumPositionKeys, position);
    joint->scale = vector_track(reader, from->mScalingKeys, from->mNumScalingKeys, scale);
    joint->rotation = new_track(reader, from->mNumRotationKeys, 4);
    /* A node that rests at scale 0 has no rotation to recover. */
    if (glm_vec3_min((vec3){fabsf(scale[0]), fabsf(scale[1]), fabsf(scale[2])}) == 0)
        glm_mat4_identity(rotation);
    glm_mat4_quat(rotation, joint->rotation.values);
    for (size_t i = 0; i < from->mNumRotationKeys; i++) {
        const struct aiQuaternion q = from->mRotationKeys[i].mValue;
        float *key = joint->rotation.values + 4 * i;
        joint->rotation.seconds[i] =
            (float)(from->mRotationKeys[i].mTime / reader->ticks_per_second);
        glm_quat_init(key, q.x, q.y, q.z, q.w);
    }
}

static struct fxb_track weight_track(const struct reader *reader,
                                     const struct aiMeshMorphAnim *from, int morph_count)
{
    const struct fxb_track track = new_track(reader, from->mNumKeys, morph_count);
    for (size_t i = 0; i < from->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &from->mKeys[i];
        track.seconds[i] = (float)(key->mTime / reader->ticks_per_second);
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++)
            if (key->mValues[k] < (unsigned)morph_count)
                track.values[i * (size_t)morph_count + key->mValues[k]] = (float)key->mWeights[k];
    }
    return track;
}

static void read_morph(const struct reader *reader, const struct aiMeshMorphAnim *from,
                       struct fxb_animation *animation)
{
    const struct fxb_model *model = reader->import->model;
    /* An FBX channel is named NODE*GEOMETRY. */
    const char *name = from->mName.data;
    const int owner =
        fxb_assimp_joint(reader->import, fxb_arena_copy(reader->arena, name, strcspn(name, "*")));
    /* A node's meshes come straight after it. */
    for (int i = owner + 1; owner >= 0 && i < model->node_count && model->nodes[i].mesh; i++) {
        const struct fxb_mesh *mesh = model->nodes[i].mesh;
        if (mesh->morph_count)
            *FXB_APPEND(reader->arena, animation->morphs, animation->morph_count) =
                (struct fxb_morph_channel){i, weight_track(reader, from, mesh->morph_count)};
    }
}

void fxb_assimp_read_animations(const struct fxb_model_import *import)
{
    struct fxb_arena *arena = import->load->arena;
    struct fxb_model *model = import->model;
    model->animation_count = (int)import->scene->mNumAnimations;
    model->animations = FXB_NEW(arena, struct fxb_animation, model->animation_count);
    for (int i = 0; i < model->animation_count; i++) {
        const struct aiAnimation *from = import->scene->mAnimations[i];
        struct reader reader = {import, arena,
                                .ticks_per_second = from->mTicksPerSecond > 0
                                                        ? from->mTicksPerSecond
                                                        : USUAL_TICKS_PER_SECOND};

        struct fxb_animation *animation = &model->animations[i];
        animation->name = from->mName.length ? fxb_format(arena, "%s", from->mName.data)
                                             : fxb_format(arena, "animation%d", i);
        animation->duration = fmax(from->mDuration / reader.ticks_per_second, 0);
        for (unsigned c = 0; c < from->mNumChannels; c++) {
            const int node = fxb_assimp_joint(import, from->mChannels[c]->mNodeName.data);
            if (node < 0)
                continue;
            struct fxb_joint_channel *joint =
                FXB_APPEND(arena, animation->joints, animation->joint_count);
            joint->node = node;
            read_joint(&reader, from->mChannels[c], joint);
        }
        for (unsigned c = 0; c < from->mNumMorphMeshChannels; c++)
            read_morph(&reader, from->mMorphMeshChannels[c], animation);
    }
}

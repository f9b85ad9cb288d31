#include "asset/model/pose.h"

#include <cglm/cglm.h>
#include <string.h>

struct fxb_pose *fxb_pose_create(struct fxb_arena *arena, const struct fxb_model *model)
{
    int most_bones = 0;
    for (int i = 0; i < model->mesh_count; i++)
        if (model->meshes[i].bone_count > most_bones)
            most_bones = model->meshes[i].bone_count;
    struct fxb_pose *pose = FXB_NEW(arena, struct fxb_pose, 1);
    pose->model = model;
    pose->locals = FXB_NEW(arena, mat4, model->node_count);
    pose->globals = FXB_NEW(arena, mat4, model->node_count);
    pose->weights = FXB_NEW(arena, float, model->weight_count);
    pose->skin = FXB_NEW(arena, mat4, most_bones);
    return pose;
}

/* The keys on either side of a time, how far it is from the one to the other, and the seconds
 * between them. */
struct span {
    float *from, *to;
    float share, seconds;
};

static struct span span_at(const struct fxb_track *track, float seconds)
{
    int low = 0, high = track->count;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (track->seconds[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    const size_t width = (size_t)track->width, stride = track->is_cubic ? 3 * width : width;
    float *from = track->values + (size_t)low * stride + (track->is_cubic ? width : 0);
    if (high == track->count || track->is_stepped || seconds <= track->seconds[low])
        return (struct span){from, from, 0, 0};
    const float length = track->seconds[high] - track->seconds[low];
    return (struct span){from, from + stride, (seconds - track->seconds[low]) / length, length};
}

static void sample(const struct fxb_track *track, float seconds, float *out)
{
    const struct span span = span_at(track, seconds);
    const int width = track->width;
    for (int i = 0; i < width; i++)
        out[i] = track->is_cubic
                     ? glm_hermite(span.share, span.from[i], span.seconds * span.from[i + width],
                                   span.seconds * span.to[i - width], span.to[i])
                     : glm_lerp(span.from[i], span.to[i], span.share);
}

/* The shorter way round. cglm passes through zero between keys that differ only in sign. */
static void turn_between(struct span span, versor rotation)
{
    versor from, to;
    glm_quat_normalize_to(span.from, from);
    glm_quat_normalize_to(span.to, to);
    if (glm_quat_dot(from, to) < 0)
        glm_vec4_negate(to);
    glm_quat_slerp(from, to, span.share, rotation);
}

void fxb_matrix_compose(vec3 position, versor rotation, vec3 scale, mat4 out)
{
    glm_quat_normalize(rotation);
    glm_quat_mat4(rotation, out);
    glm_scale(out, scale);
    glm_vec3_copy(position, out[3]);
}

static void sample_joint(const struct fxb_joint_channel *joint, float seconds, mat4 local)
{
    versor rotation = GLM_QUAT_IDENTITY_INIT;
    if (joint->rotation.is_cubic)
        sample(&joint->rotation, seconds, rotation);
    else
        turn_between(span_at(&joint->rotation, seconds), rotation);
    vec3 position = GLM_VEC3_ZERO_INIT, scale = GLM_VEC3_ONE_INIT;
    sample(&joint->position, seconds, position);
    sample(&joint->scale, seconds, scale);
    fxb_matrix_compose(position, rotation, scale, local);
}

void fxb_pose_begin(struct fxb_pose *pose, const struct fxb_animation *animation, double seconds)
{
    const struct fxb_model *model = pose->model;
    for (int i = 0; i < model->node_count; i++) {
        struct fxb_model_node *node = &model->nodes[i];
        glm_mat4_copy(node->local, pose->locals[i]);
        for (int m = 0; node->mesh && m < node->mesh->morph_count; m++)
            pose->weights[node->first_weight + m] = node->mesh->morph_weights[m];
    }
    for (int i = 0; animation && i < animation->joint_count; i++) {
        const struct fxb_joint_channel *joint = &animation->joints[i];
        sample_joint(joint, (float)seconds, pose->locals[joint->node]);
    }
    for (int i = 0; animation && i < animation->morph_count; i++) {
        const struct fxb_morph_channel *morph = &animation->morphs[i];
        sample(&morph->weights, (float)seconds,
               pose->weights + model->nodes[morph->node].first_weight);
    }
}

/* Bones carry a skinned mesh into the model's space, so its node's ancestors have no say. */
static bool follows_parent(const struct fxb_model_node *node)
{
    return node->parent >= 0 && !(node->mesh && node->mesh->bone_count);
}

void fxb_pose_turn(struct fxb_pose *pose, struct fxb_part part, const float *pivot, const vec3 axis,
                   float radians, const vec3 offset)
{
    for (int i = 0; i < part.node_count; i++) {
        struct fxb_model_node *node = &pose->model->nodes[part.nodes[i]];
        if (glm_mat4_det(node->rest) == 0)
            continue;
        mat4 turn, to_node;
        glm_rotate_atm(turn, pivot ? (float *)pivot : node->rest[3], radians, (float *)axis);
        glm_vec3_add(turn[3], (float *)offset, turn[3]);
        glm_mat4_inv(node->rest, to_node);
        vec4 *local = pose->locals[part.nodes[i]];
        glm_mat4_mul(turn, node->rest, turn);
        glm_mat4_mul(to_node, turn, turn);
        glm_mat4_mul(local, turn, local);
    }
}

void fxb_pose_finish(struct fxb_pose *pose)
{
    for (int i = 0; i < pose->model->node_count; i++) {
        const struct fxb_model_node *node = &pose->model->nodes[i];
        if (follows_parent(node))
            glm_mat4_mul(pose->globals[node->parent], pose->locals[i], pose->globals[i]);
        else
            glm_mat4_copy(pose->locals[i], pose->globals[i]);
    }
}

bool fxb_mesh_deforms(const struct fxb_mesh *mesh)
{
    return mesh->bone_count || mesh->morph_count;
}

void fxb_pose_bind(struct fxb_pose *pose, int node)
{
    const struct fxb_model_node *owner = &pose->model->nodes[node];
    for (int i = 0; i < owner->mesh->bone_count; i++) {
        struct fxb_bone *bone = &owner->mesh->bones[i];
        glm_mat4_mul(pose->globals[bone->node < 0 ? owner->parent : bone->node], bone->from_mesh,
                     pose->skin[i]);
    }
}

bool fxb_pose_is_mirrored(const struct fxb_pose *pose, int node)
{
    const struct fxb_mesh *mesh = pose->model->nodes[node].mesh;
    return glm_mat4_det(mesh->bone_count ? pose->skin[mesh->influences->bones[0]]
                                         : pose->globals[node]) < 0;
}

void fxb_pose_vertex(const struct fxb_pose *pose, int node, int vertex, struct fxb_vertex *out)
{
    const struct fxb_mesh *mesh = pose->model->nodes[node].mesh;
    const float *weights = pose->weights + pose->model->nodes[node].first_weight;
    *out = mesh->vertices[vertex];
    for (int i = 0; i < mesh->morph_count; i++) {
        if (weights[i] == 0)
            continue;
        struct fxb_morph_step *step =
            &mesh->morphs[(size_t)vertex * (size_t)mesh->morph_count + (size_t)i];
        glm_vec3_muladds(step->position, weights[i], out->position);
        glm_vec3_muladds(step->normal, weights[i], out->normal);
    }
    if (!mesh->bone_count)
        return;
    const struct fxb_influence *influence = &mesh->influences[vertex];
    mat4 blend = GLM_MAT4_ZERO_INIT;
    for (int i = 0; i < FXB_BONES_PER_VERTEX && influence->weights[i] > 0; i++)
        for (int column = 0; column < 4; column++)
            glm_vec4_muladds(pose->skin[influence->bones[i]][column], influence->weights[i],
                             blend[column]);
    glm_mat4_mulv3(blend, out->position, 1, out->position);
    glm_mat4_mulv3(blend, out->normal, 0, out->normal);
}

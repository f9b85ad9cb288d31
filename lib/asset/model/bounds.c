#include "asset/model/bounds.h"

#include <cglm/cglm.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES_PER_SECOND = 30,
    FEWEST_SAMPLES = 64,
    MOST_SAMPLES = 1024,
    /* Through the 5 x 5 x 5 grid's points on three faces of a cube. */
    AXIS_COUNT = 3 * 5 * 5,
};

/* The vertices that stand for a mesh in each of the many animated poses. */
struct probes {
    int *vertices;
    int count;
};

struct extremes {
    float reach[AXIS_COUNT][2];
    int vertex[AXIS_COUNT][2];
    bool is_used;
};

static void offer(struct extremes *extremes, const vec3 point, int vertex)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const int face = axis / 25, across = axis / 5 % 5 - 2, down = axis % 5 - 2;
        const float along = 2 * point[face] + (float)across * point[(face + 1) % 3] +
                            (float)down * point[(face + 2) % 3];
        for (int end = 0; end < 2; end++) {
            const float reach = end ? -along : along;
            if (!extremes->is_used || reach > extremes->reach[axis][end]) {
                extremes->reach[axis][end] = reach;
                extremes->vertex[axis][end] = vertex;
            }
        }
    }
    extremes->is_used = true;
}

/* The outermost vertices of each bone's share of the mesh, and of each morph target. They miss
 * the true outline by a few parts in a hundred at most. */
static struct probes choose_probes(struct fxb_arena *arena, const struct fxb_mesh *mesh)
{
    const int bone_groups = mesh->bone_count ? mesh->bone_count : 1;
    struct extremes *groups =
        fxb_alloc((size_t)bone_groups + (size_t)mesh->morph_count, sizeof *groups);
    struct fxb_morph_step *step = mesh->morphs;
    for (int i = 0; i < mesh->vertex_count; i++) {
        float *position = mesh->vertices[i].position;
        offer(&groups[mesh->bone_count ? mesh->influences[i].bones[0] : 0], position, i);
        for (int m = 0; m < mesh->morph_count; m++, step++) {
            vec3 morphed;
            glm_vec3_add(position, step->position, morphed);
            if (!glm_vec3_eq(step->position, 0))
                offer(&groups[bone_groups + m], morphed, i);
        }
    }
    struct probes probes = {0};
    bool *is_chosen = fxb_alloc((size_t)mesh->vertex_count, sizeof *is_chosen);
    for (int g = 0; g < bone_groups + mesh->morph_count; g++) {
        for (int i = 0; groups[g].is_used && i < 2 * AXIS_COUNT; i++) {
            const int vertex = groups[g].vertex[i / 2][i % 2];
            if (!is_chosen[vertex])
                *FXB_APPEND(arena, probes.vertices, probes.count) = vertex;
            is_chosen[vertex] = true;
        }
    }
    free(is_chosen);
    free(groups);
    return probes;
}

static struct probes *choose_all_probes(struct fxb_arena *arena, const struct fxb_model *model)
{
    struct probes *probes = FXB_NEW(arena, struct probes, model->mesh_count);
    for (int i = 0; i < model->mesh_count; i++)
        probes[i] = choose_probes(arena, &model->meshes[i]);
    return probes;
}

struct scan {
    struct fxb_pose *pose;
    struct probes *probes; /* for each mesh */
    vec3 center, low, high;
    float radius2, girth2;
    bool is_finite;
};

/* With no probes, every vertex counts. */
static void scan_pose(struct scan *scan, const struct probes *probes)
{
    struct fxb_pose *pose = scan->pose;
    const struct fxb_model *model = pose->model;
    for (int n = 0; n < model->node_count; n++) {
        const struct fxb_mesh *mesh = model->nodes[n].mesh;
        if (!mesh)
            continue;
        const struct probes *chosen = probes ? &probes[mesh - model->meshes] : NULL;
        fxb_pose_bind(pose, n);
        for (int i = 0; i < (chosen ? chosen->count : mesh->vertex_count); i++) {
            struct fxb_vertex vertex;
            fxb_pose_vertex(pose, n, chosen ? chosen->vertices[i] : i, &vertex);
            vec3 point;
            glm_mat4_mulv3(pose->globals[n], vertex.position, 1, point);
            glm_vec3_minv(scan->low, point, scan->low);
            glm_vec3_maxv(scan->high, point, scan->high);
            glm_vec3_sub(point, scan->center, point);
            const float distance2 = glm_vec3_norm2(point);
            scan->is_finite &= isfinite(distance2) != 0;
            scan->radius2 = glm_max(scan->radius2, distance2);
            scan->girth2 = glm_max(scan->girth2, point[0] * point[0] + point[2] * point[2]);
        }
    }
}

static void scan_moment(struct scan *scan, const struct fxb_animation *animation, double seconds,
                        const struct probes *probes)
{
    fxb_pose_begin(scan->pose, animation, seconds);
    fxb_pose_finish(scan->pose);
    scan_pose(scan, probes);
}

int fxb_bounds_steps(double seconds)
{
    return (int)fmin(fmax(round(seconds * SAMPLES_PER_SECOND), FEWEST_SAMPLES), MOST_SAMPLES);
}

static void scan_all(struct scan *scan, int animation_count)
{
    const struct fxb_model *model = scan->pose->model;
    scan->radius2 = scan->girth2 = 0;
    scan_moment(scan, animation_count ? model->animations : NULL, 0, NULL);
    for (int a = 0; a < animation_count; a++) {
        const struct fxb_animation *animation = &model->animations[a];
        const int steps = fxb_bounds_steps(animation->duration);
        for (int i = 0; i <= steps; i++)
            scan_moment(scan, animation, animation->duration * i / steps, scan->probes);
    }
}

static bool measure(const struct fxb_model *model, int animation_count, struct fxb_bounds *bounds)
{
    struct fxb_arena *scratch = fxb_arena_create();
    struct scan scan = {
        .pose = fxb_pose_create(scratch, model),
        .probes = animation_count ? choose_all_probes(scratch, model) : NULL,
        .low = {FLT_MAX, FLT_MAX, FLT_MAX},
        .high = {-FLT_MAX, -FLT_MAX, -FLT_MAX},
        .is_finite = true,
    };
    /* The first round finds the centre, and the second the distances from it. */
    scan_all(&scan, animation_count);
    glm_vec3_center(scan.low, scan.high, scan.center);
    scan_all(&scan, animation_count);
    glm_vec3_copy(scan.center, bounds->center);
    glm_vec3_sub(scan.high, scan.center, bounds->half_size);
    bounds->radius = sqrtf(scan.radius2);
    bounds->girth = sqrtf(scan.girth2);
    fxb_arena_free(scratch);
    return scan.is_finite;
}

bool fxb_model_measure(struct fxb_model *model)
{
    if (!measure(model, 0, &model->rest_bounds))
        return false;
    model->bounds = model->rest_bounds;
    return !model->animation_count || measure(model, model->animation_count, &model->bounds);
}

void fxb_bounds_widen(struct fxb_bounds *bounds, struct fxb_load *load, struct fxb_pose *pose)
{
    char key[32];
    snprintf(key, sizeof key, "probes %p", (const void *)pose->model);
    struct scan scan = {pose, fxb_map_get(&load->made, key), .is_finite = true};
    if (!scan.probes) {
        scan.probes = choose_all_probes(load->arena, pose->model);
        fxb_map_put(&load->made, load->arena, fxb_format(load->arena, "%s", key), scan.probes);
    }
    for (int axis = 0; axis < 3; axis++)
        scan.center[axis] = scan.low[axis] = scan.high[axis] = bounds->center[axis];
    scan_pose(&scan, scan.probes);
    if (!scan.is_finite)
        return;
    for (int axis = 0; axis < 3; axis++)
        bounds->half_size[axis] =
            fmaxf(bounds->half_size[axis],
                  fmaxf(scan.high[axis] - scan.center[axis], scan.center[axis] - scan.low[axis]));
    bounds->radius = fmaxf(bounds->radius, sqrtf(scan.radius2));
    bounds->girth = fmaxf(bounds->girth, sqrtf(scan.girth2));
}

#include "asset/model/reader/gltf/gltf.h"

#include <string.h>

struct reading {
    struct fxb_gltf *gltf;
    struct fxb_animation *animation;
    struct fxb_gltf_items samplers;
    int *channels; /* for each node, its place among the animation's joints, plus 1 */
};

/* A cubic key is stored between its two tangents. */
static struct fxb_track read_track(const struct reading *reading, const cJSON *sampler,
                                   int accessor_width, int width)
{
    struct fxb_gltf *gltf = reading->gltf;
    const char *mode = fxb_gltf_string(sampler, "interpolation");
    const struct fxb_gltf_numbers times = fxb_gltf_read(gltf, fxb_gltf_get(sampler, "input"), 1, 1),
                                  values = fxb_gltf_read(gltf, fxb_gltf_get(sampler, "output"),
                                                         accessor_width, accessor_width);
    const struct fxb_track track = {times.values,
                                    values.values,
                                    (int)times.count,
                                    width,
                                    strcmp(mode, "STEP") == 0,
                                    strcmp(mode, "CUBICSPLINE") == 0};
    if (!times.count || values.count * (size_t)accessor_width < fxb_track_size(&track))
        fxb_gltf_fail(gltf, "the animation \"%s\" has a sampler with no keys, or too few values",
                      reading->animation->name);
    for (size_t i = 0; i < times.count; i++) {
        if (!isfinite(times.values[i]))
            fxb_gltf_fail(gltf, "the animation \"%s\" has a key at no time",
                          reading->animation->name);
        reading->animation->duration = fmax(reading->animation->duration, times.values[i]);
    }
    return track;
}

static struct fxb_joint_channel *joint_of(const struct reading *reading, struct fxb_gltf_item node)
{
    struct fxb_animation *animation = reading->animation;
    struct fxb_arena *arena = reading->gltf->arena;
    if (!reading->channels[node.index]) {
        float *rest = FXB_NEW(arena, float, 11); /* a time, and the three values */
        fxb_gltf_node_pose(node.json, rest + 1, rest + 4, rest + 8);
        *FXB_APPEND(arena, animation->joints, animation->joint_count) =
            (struct fxb_joint_channel){reading->gltf->joints[node.index],
                                       {rest, rest + 1, 1, .width = 3},
                                       {rest, rest + 4, 1, .width = 4},
                                       {rest, rest + 8, 1, .width = 3}};
        reading->channels[node.index] = animation->joint_count;
    }
    return &animation->joints[reading->channels[node.index] - 1];
}

static void read_channel(const struct reading *reading, const cJSON *channel)
{
    struct fxb_gltf *gltf = reading->gltf;
    struct fxb_animation *animation = reading->animation;
    const struct fxb_model *model = gltf->import->model;
    const cJSON *target = fxb_gltf_get(channel, "target");
    const struct fxb_gltf_item node =
        fxb_gltf_item(gltf, FXB_GLTF_NODES, fxb_gltf_get(target, "node"));
    const double index = fxb_gltf_number(channel, "sampler", -1);
    const char *path = fxb_gltf_string(target, "path");
    if (!node.json || !gltf->joints[node.index])
        return;
    if (index < 0 || index >= reading->samplers.count)
        fxb_gltf_fail(gltf, "the animation \"%s\" has no samplers[%g]", animation->name, index);
    const cJSON *sampler = reading->samplers.all[(int)index];
    if (strcmp(path, "translation") == 0)
        joint_of(reading, node)->position = read_track(reading, sampler, 3, 3);
    else if (strcmp(path, "rotation") == 0)
        joint_of(reading, node)->rotation = read_track(reading, sampler, 4, 4);
    else if (strcmp(path, "scale") == 0)
        joint_of(reading, node)->scale = read_track(reading, sampler, 3, 3);
    for (int i = gltf->first_meshes[node.index];
         strcmp(path, "weights") == 0 && i < model->node_count &&
         model->nodes[i].parent == gltf->joints[node.index];
         i++)
        if (model->nodes[i].mesh->morph_count)
            *FXB_APPEND(gltf->arena, animation->morphs, animation->morph_count) =
                (struct fxb_morph_channel){
                    i, read_track(reading, sampler, 1, model->nodes[i].mesh->morph_count)};
}

void fxb_gltf_read_animations(struct fxb_gltf *gltf)
{
    struct fxb_model *model = gltf->import->model;
    const struct fxb_gltf_items animations = fxb_gltf_items_of(gltf, gltf->root, "animations");
    const size_t node_count = (size_t)gltf->lists[FXB_GLTF_NODES].count;
    int *places = FXB_NEW(gltf->arena, int, node_count);
    model->animations =
        FXB_NEW(gltf->arena, struct fxb_animation, model->animation_count = animations.count);
    for (int i = 0; i < animations.count; i++) {
        const struct fxb_gltf_items channels =
            fxb_gltf_items_of(gltf, animations.all[i], "channels");
        const struct reading reading = {gltf, &model->animations[i],
                                        fxb_gltf_items_of(gltf, animations.all[i], "samplers"),
                                        memset(places, 0, node_count * sizeof *places)};
        const char *name = fxb_gltf_string(animations.all[i], "name");
        reading.animation->name = *name ? name : fxb_format(gltf->arena, "animation%d", i);
        for (int j = 0; j < channels.count; j++)
            read_channel(&reading, channels.all[j]);
    }
}

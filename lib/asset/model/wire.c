/* A struct arrives with the sender's pointers in it, which are replaced one by one. */
#include "asset/model/wire.h"

#include "asset/budget.h"
#include "platform/file.h"

#include <math.h>
#include <string.h>

#define CARRY(wire, items, count) ((items) = carry(wire, items, (size_t)(count), sizeof *(items)))

static bool require(struct fxb_wire *wire, bool holds)
{
    wire->is_broken |= !holds;
    return !wire->is_broken;
}

bool fxb_wire_copy(struct fxb_wire *wire, void *bytes, size_t size)
{
    if (!wire->load)
        return require(wire, !wire->is_broken && fxb_write_all(wire->fd, bytes, size));
    for (size_t done = 0; done < size && !wire->is_broken;) {
        const ptrdiff_t got = fxb_file_read(wire->fd, (char *)bytes + done, size - done);
        done += require(wire, got > 0) ? (size_t)got : 0;
    }
    return !wire->is_broken;
}

static void *carry(struct fxb_wire *wire, const void *items, size_t count, size_t size)
{
    void *copy = (void *)items;
    if (!require(wire, count <= INT32_MAX))
        return NULL;
    if (wire->load) {
        wire->is_past_limit = !fxb_asset_reserve(wire->load, wire->path, count * size, wire->err);
        if (!require(wire, !wire->is_past_limit))
            return NULL;
        copy = fxb_arena_alloc(wire->load->arena, count, size);
        wire->load->exempt += count * size;
    }
    return fxb_wire_copy(wire, copy, count * size) ? copy : NULL;
}

const char *fxb_wire_text(struct fxb_wire *wire, const char *text)
{
    size_t size = wire->load ? 0 : strlen(text) + 1;
    fxb_wire_copy(wire, &size, sizeof size);
    return CARRY(wire, text, size) && require(wire, size && !text[size - 1]) ? text : NULL;
}

static bool is_index(int index, int count)
{
    return index >= 0 && index < count;
}

/* The index of an item in an array, both as the sender has them. */
static size_t index_in(struct fxb_wire *wire, const void *item, const void *array, int count,
                       size_t size)
{
    const size_t index = ((uintptr_t)item - (uintptr_t)array) / size;
    return require(wire, index < (size_t)count) ? index : 0;
}

/* In these, `sent` has the sender's pointers, and `model` those that have been carried so far. */
static void carry_material(struct fxb_wire *wire, const struct fxb_model *sent,
                           const struct fxb_model *model, struct fxb_material *material)
{
    require(wire, material->alpha_mode <= FXB_ALPHA_AS_TEXTURE);
    for (int i = 0; i < FXB_MAP_COUNT; i++) {
        struct fxb_texture_map *map = &material->maps[i];
        require(wire, map->wrap[0] <= FXB_MAP_MIRROR && map->wrap[1] <= FXB_MAP_MIRROR);
        if (map->texture)
            map->texture = &model->textures[index_in(wire, map->texture, sent->textures,
                                                     model->texture_count, sizeof *map->texture)];
    }
}

static void carry_mesh(struct fxb_wire *wire, const struct fxb_model *sent,
                       const struct fxb_model *model, struct fxb_mesh *mesh)
{
    if (!mesh->material) {
        *mesh = (struct fxb_mesh){0};
        return;
    }
    const int skinned_count = mesh->bone_count ? mesh->vertex_count : 0;
    if (!require(wire, mesh->vertex_count > 0) || !CARRY(wire, mesh->material, 1))
        return;
    carry_material(wire, sent, model, mesh->material);
    CARRY(wire, mesh->vertices, mesh->vertex_count);
    CARRY(wire, mesh->indices, mesh->index_count);
    CARRY(wire, mesh->bones, mesh->bone_count);
    CARRY(wire, mesh->influences, skinned_count);
    CARRY(wire, mesh->morph_weights, mesh->morph_count);
    CARRY(wire, mesh->morphs, (size_t)mesh->vertex_count * (size_t)mesh->morph_count);
    for (int i = 0; !wire->is_broken && i < mesh->index_count; i++)
        require(wire, mesh->indices[i] < (uint32_t)mesh->vertex_count);
    for (int i = 0; !wire->is_broken && i < mesh->bone_count; i++)
        require(wire, mesh->bones[i].node < model->node_count);
    for (int i = 0; !wire->is_broken && i < skinned_count; i++)
        for (int slot = 0; slot < FXB_BONES_PER_VERTEX; slot++)
            require(wire, is_index(mesh->influences[i].bones[slot], mesh->bone_count));
}

static void carry_node(struct fxb_wire *wire, const struct fxb_model *sent,
                       const struct fxb_model *model, int index)
{
    struct fxb_model_node *node = &model->nodes[index];
    node->name = fxb_wire_text(wire, node->name);
    require(wire, index ? is_index(node->parent, index) : node->parent == -1 && !node->mesh);
    if (!node->mesh)
        return;
    const size_t at =
        index_in(wire, node->mesh, sent->meshes, model->mesh_count, sizeof *node->mesh);
    node->mesh = &model->meshes[at];
    require(wire, !wire->is_broken && node->mesh->material && node->first_weight >= 0 &&
                      node->mesh->morph_count <= model->weight_count - node->first_weight);
}

static void carry_track(struct fxb_wire *wire, struct fxb_track *track, int width)
{
    require(wire, track->count > 0 && track->width == width);
    CARRY(wire, track->seconds, track->count);
    CARRY(wire, track->values, fxb_track_size(track));
}

static void carry_animation(struct fxb_wire *wire, const struct fxb_model *model,
                            struct fxb_animation *animation)
{
    require(wire, isfinite(animation->duration));
    animation->name = fxb_wire_text(wire, animation->name);
    CARRY(wire, animation->joints, animation->joint_count);
    CARRY(wire, animation->morphs, animation->morph_count);
    for (int i = 0; !wire->is_broken && i < animation->joint_count; i++) {
        struct fxb_joint_channel *joint = &animation->joints[i];
        require(wire, is_index(joint->node, model->node_count));
        carry_track(wire, &joint->position, 3);
        carry_track(wire, &joint->rotation, 4);
        carry_track(wire, &joint->scale, 3);
    }
    for (int i = 0; !wire->is_broken && i < animation->morph_count; i++) {
        struct fxb_morph_channel *morph = &animation->morphs[i];
        if (require(wire,
                    is_index(morph->node, model->node_count) && model->nodes[morph->node].mesh))
            carry_track(wire, &morph->weights, model->nodes[morph->node].mesh->morph_count);
    }
}

struct fxb_model *fxb_wire_model(struct fxb_wire *wire, struct fxb_model *model)
{
    if (!CARRY(wire, model, 1))
        return NULL;
    const struct fxb_model sent = *model;
    require(wire, model->weight_count >= 0);
    CARRY(wire, model->textures, model->texture_count);
    CARRY(wire, model->meshes, model->mesh_count);
    CARRY(wire, model->nodes, model->node_count);
    CARRY(wire, model->animations, model->animation_count);
    for (int i = 0; !wire->is_broken && i < model->texture_count; i++) {
        struct fxb_model_texture *texture = &model->textures[i];
        texture->name = fxb_wire_text(wire, texture->name);
        if (texture->embedded)
            CARRY(wire, texture->embedded, texture->embedded_size);
    }
    for (int i = 0; !wire->is_broken && i < model->mesh_count; i++)
        carry_mesh(wire, &sent, model, &model->meshes[i]);
    for (int i = 0; !wire->is_broken && i < model->node_count; i++)
        carry_node(wire, &sent, model, i);
    for (int i = 0; !wire->is_broken && i < model->animation_count; i++)
        carry_animation(wire, model, &model->animations[i]);
    return wire->is_broken ? NULL : model;
}

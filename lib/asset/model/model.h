/* 3D models. Axes are right-handed with y up; a model faces +z. */
#ifndef FXB_ASSET_MODEL_MODEL_H
#define FXB_ASSET_MODEL_MODEL_H

#include "asset/image_store.h"

/* An arena does not promise the alignment that cglm's AVX code would need. */
#define CGLM_ALL_UNALIGNED
#include <cglm/types.h>

struct fxb_vertex {
    vec3 position;
    vec3 normal;      /* 0 stands for the face's own */
    vec2 uv;          /* from the texture's top left */
    uint8_t color[4]; /* sRGB with straight alpha */
};

enum fxb_map_kind { FXB_MAP_COLOR, FXB_MAP_EMISSION, FXB_MAP_NORMAL, FXB_MAP_COUNT };
enum fxb_map_wrap { FXB_MAP_CLAMP, FXB_MAP_REPEAT, FXB_MAP_MIRROR };
enum fxb_alpha_mode { FXB_ALPHA_OPAQUE, FXB_ALPHA_MASK, FXB_ALPHA_BLEND, FXB_ALPHA_AS_TEXTURE };

struct fxb_model_texture {
    const char *name; /* a path, unless it is embedded */
    const char *embedded;
    size_t embedded_size;
    const struct fxb_image_file *file;
};

struct fxb_texture_map {
    const struct fxb_model_texture *texture; /* NULL: the material has none */
    enum fxb_map_wrap wrap[2];
    bool is_nearest;
    mat3 transform; /* of the vertices' `uv` */
};

struct fxb_material {
    vec4 color;    /* sRGB with straight alpha */
    vec3 emission; /* may pass 1 */
    struct fxb_texture_map maps[FXB_MAP_COUNT];
    enum fxb_alpha_mode alpha_mode; /* read it through fxb_material_alpha */
    float alpha_cutoff;
    bool is_unlit, is_one_sided;
    bool is_default;  /* the file has none: it is white, and vertices with no colour are grey */
    unsigned uv_set;  /* which of the file's coordinates became the vertices' `uv` */
    bool mixes_light; /* its colours are blended and added in linear light, as glTF's are */
};

/* Never FXB_ALPHA_AS_TEXTURE, so the textures must have their pixels. */
enum fxb_alpha_mode fxb_material_alpha(const struct fxb_material *material);

enum { FXB_BONES_PER_VERTEX = 4 };

struct fxb_bone {
    int node; /* -1: the node that holds the mesh */
    mat4 from_mesh;
};

/* Heaviest first; the weights add up to 1. */
struct fxb_influence {
    int bones[FXB_BONES_PER_VERTEX];
    float weights[FXB_BONES_PER_VERTEX];
};

/* What one morph target adds to one vertex. */
struct fxb_morph_step {
    vec3 position, normal;
};

struct fxb_mesh {
    struct fxb_material *material; /* NULL: no node draws the mesh, which is left empty */
    struct fxb_vertex *vertices;
    uint32_t *indices;
    int vertex_count, index_count;
    uint64_t hash; /* equal for meshes that can share their buffers on a device */
    struct fxb_bone *bones;
    struct fxb_influence *influences; /* one for each vertex, if there are bones */
    int bone_count;
    struct fxb_morph_step *morphs; /* morph_count for each vertex in turn */
    float *morph_weights;          /* at rest */
    int morph_count;
};

/* Parents come before their children. Each mesh has a childless node of its own. */
struct fxb_model_node {
    const char *name;
    int parent;       /* -1 for the root */
    mat4 local, rest; /* unanimated: to the parent's space, and to the model's */
    const struct fxb_mesh *mesh;
    int first_weight; /* of the mesh's morph targets, in a pose */
    bool holds_only_meshes;
};

/* Keys of `width` numbers each. There is at least one. */
struct fxb_track {
    float *seconds, *values;
    int count, width;
    bool is_stepped;
    bool is_cubic; /* each key lies between its tangent in and its tangent out */
};

/* Of its values. */
static inline size_t fxb_track_size(const struct fxb_track *track)
{
    return (size_t)track->count * (size_t)track->width * (track->is_cubic ? 3 : 1);
}

struct fxb_joint_channel {
    int node;
    struct fxb_track position, rotation, scale;
};

struct fxb_morph_channel {
    int node;
    struct fxb_track weights;
};

struct fxb_animation {
    const char *name;
    double duration;
    struct fxb_joint_channel *joints;
    struct fxb_morph_channel *morphs;
    int joint_count, morph_count;
};

struct fxb_bounds {
    vec3 center, half_size;
    float radius; /* of a sphere about the centre */
    float girth;  /* the radius of an upright cylinder about the centre */
};

struct fxb_model {
    const char *path;
    struct fxb_mesh *meshes;
    struct fxb_model_node *nodes;
    struct fxb_animation *animations;
    struct fxb_model_texture *textures;
    int mesh_count, node_count, animation_count, texture_count;
    int weight_count; /* morph weights in a pose */
    /* Throughout all animations; and at rest, which may be far wider, with arms held out. */
    struct fxb_bounds bounds, rest_bounds;
};

struct fxb_model_options {
    bool is_z_up;        /* whatever the file says */
    bool skips_textures; /* none is read, so none can be missing */
};

/* The model lives as long as load->arena. */
bool fxb_model_load(struct fxb_load *load, const char *path, struct fxb_model_options options,
                    const struct fxb_model **out, struct fxb_error *err);
/* An unknown name is an error that lists those that exist. */
bool fxb_model_find_animation(const struct fxb_model *model, const char *name,
                              const struct fxb_animation **out, struct fxb_error *err);

/* The nodes that answer to a name, of a mesh, a node or a bone. */
struct fxb_part {
    int *nodes;
    int node_count;
};

bool fxb_model_find_part(struct fxb_arena *arena, const struct fxb_model *model, const char *name,
                         struct fxb_part *out, struct fxb_error *err);

#endif

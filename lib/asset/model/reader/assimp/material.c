#include "asset/model/reader/assimp/assimp.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

/* Each takes one of assimp's AI_MATKEY_ triples. */
static int integer(const struct aiMaterial *from, const char *key, unsigned type, unsigned index,
                   int otherwise)
{
    int value;
    return aiGetMaterialIntegerArray(from, key, type, index, &value, NULL) == aiReturn_SUCCESS
               ? value
               : otherwise;
}

static float number(const struct aiMaterial *from, const char *key, unsigned type, unsigned index,
                    float otherwise)
{
    float value;
    return aiGetMaterialFloatArray(from, key, type, index, &value, &(unsigned){1}) ==
                   aiReturn_SUCCESS
               ? value
               : otherwise;
}

static void read_color(const struct aiMaterial *from, const char *key, unsigned type,
                       unsigned index, vec3 color)
{
    struct aiColor4D value;
    if (aiGetMaterialColor(from, key, type, index, &value) != aiReturn_SUCCESS)
        return;
    color[0] = fminf(fmaxf(value.r, 0), 1);
    color[1] = fminf(fmaxf(value.g, 0), 1);
    color[2] = fminf(fmaxf(value.b, 0), 1);
}

static const struct aiTexture *embedded_texture(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        const uint64_t index = strtoull(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (strcmp(scene->mTextures[i]->mFilename.data, name) == 0)
            return scene->mTextures[i];
    return NULL;
}

static bool find_texture(struct fxb_model_import *import, const char *name,
                         const struct fxb_model_texture **out, struct fxb_error *err)
{
    if ((*out = fxb_map_get(&import->textures, name)))
        return true;
    struct fxb_arena *arena = import->load->arena;
    const struct fxb_source *source = import->source;
    struct fxb_model_texture *texture = &import->model->textures[import->model->texture_count++];
    fxb_map_put(&import->textures, arena, fxb_format(arena, "%s", name), texture);
    *out = texture;
    const struct aiTexture *embedded = embedded_texture(import->scene, name);
    if (!embedded)
        return fxb_model_find_texture(import, name, texture, err);
    texture->name = fxb_format(arena, "%s, texture %s", source->path, name);
    texture->embedded = (const char *)embedded->pcData;
    texture->embedded_size = embedded->mWidth;
    return !embedded->mHeight ||
           fxb_reject(err, texture->name,
                      "an embedded texture must be an image file, not bare pixels");
}

static enum fxb_map_wrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? FXB_MAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? FXB_MAP_MIRROR
                                             : FXB_MAP_CLAMP;
}

/* From the file's coordinates, whose v runs up, to ours. The vertices have theirs flipped already.
 */
static void read_uv_transform(const struct aiMaterial *from, enum aiTextureType type,
                              mat3 transform)
{
    float given[5] = {0, 0, 1, 1, 0}; /* a struct aiUVTransform */
    aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), given, &(unsigned){5});
    mat3 flip = {{1, 0, 0}, {0, -1, 0}, {0, 1, 1}};
    glm_translate2d_make(transform, given);
    glm_rotate2d(transform, given[4]);
    glm_scale2d(transform, given + 2);
    glm_mat3_mul(transform, flip, transform);
    glm_mat3_mul(flip, transform, transform);
}

static bool read_maps(struct fxb_model_import *import, const struct aiMaterial *from,
                      struct fxb_material *material, struct fxb_error *err)
{
    static const struct {
        enum fxb_map_kind kind;
        enum aiTextureType type;
    } sources[] = {
        {FXB_MAP_COLOR, aiTextureType_DIFFUSE},
        {FXB_MAP_COLOR, aiTextureType_BASE_COLOR},
        {FXB_MAP_EMISSION, aiTextureType_EMISSIVE},
        {FXB_MAP_NORMAL, aiTextureType_NORMALS},
    };
    bool has_coordinates = false;
    for (size_t i = 0; i < FXB_COUNT(sources); i++) {
        const enum aiTextureType type = sources[i].type;
        struct fxb_texture_map *map = &material->maps[sources[i].kind];
        struct aiString name;
        if (map->texture ||
            aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS ||
            !name.length)
            continue;
        if (!find_texture(import, name.data, &map->texture, err))
            return false;
        map->wrap[0] = wrap_of(integer(from, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
        map->wrap[1] = wrap_of(integer(from, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
        read_uv_transform(from, type, map->transform);
        if (!has_coordinates)
            material->uv_set = (unsigned)integer(from, AI_MATKEY_UVWSRC(type, 0), 0);
        has_coordinates = true;
    }
    return true;
}

/* The older formats say less, and their exporters disagree. */
static void guess_rules(struct fxb_material *material)
{
    /* A texture replaces the colour, which is left at some grey that was never seen. */
    if (material->maps[FXB_MAP_COLOR].texture)
        glm_vec3_one(material->color);
    if (material->maps[FXB_MAP_EMISSION].texture)
        glm_vec3_one(material->emission);
    /* Nobody exports an invisible mesh: this exporter wrote transparency for opacity. */
    if (material->color[3] == 0)
        material->color[3] = 1;
    material->alpha_mode = material->color[3] < 1 ? FXB_ALPHA_BLEND : FXB_ALPHA_AS_TEXTURE;
}

bool fxb_assimp_material(struct fxb_model_import *import, const struct aiMaterial *from,
                         struct fxb_material *material, struct fxb_error *err)
{
    *material = (struct fxb_material){.color = {0.8F, 0.8F, 0.8F}};

    read_color(from, AI_MATKEY_COLOR_DIFFUSE, material->color);
    read_color(from, AI_MATKEY_COLOR_EMISSIVE, material->emission);
    material->color[3] = glm_clamp_zo(number(from, AI_MATKEY_OPACITY, 1));
    if (!import->options.skips_textures && !read_maps(import, from, material, err))
        return false;
    if (aiGetMaterialTextureCount(from, aiTextureType_EMISSIVE) &&
        !material->maps[FXB_MAP_EMISSION].texture)
        glm_vec3_zero(material->emission);
    guess_rules(material);
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    material->is_default = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    if (material->is_default)
        glm_vec3_one(material->color);
    return true;
}

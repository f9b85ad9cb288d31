#include "anim/color.h"
#include "asset/model/reader/gltf/gltf.h"

#include <string.h>

enum { NEAREST = 9728, CLAMP = 33071, MIRROR = 33648 };

static const struct fxb_model_texture *read_image(struct fxb_gltf *gltf, struct fxb_gltf_item image)
{
    struct fxb_model_import *import = gltf->import;
    if (*image.made)
        return *image.made;
    struct fxb_model_texture *texture = *image.made =
        &import->model->textures[import->model->texture_count++];
    const char *address = fxb_gltf_string(image.json, "uri");
    const struct fxb_bytes bytes =
        *address ? fxb_gltf_inline_data(gltf, address)
                 : fxb_gltf_view(gltf, fxb_gltf_get(image.json, "bufferView"));
    if (bytes.data)
        *texture = (struct fxb_model_texture){
            fxb_format(gltf->arena, "%s, images[%d]", import->source->path, image.index),
            bytes.data, .embedded_size = bytes.size};
    else if (!fxb_model_find_texture(import, address, texture, gltf->err))
        longjmp(gltf->failure, 1);
    return texture;
}

static enum fxb_map_wrap wrap_of(const cJSON *sampler, const char *key)
{
    const double mode = fxb_gltf_number(sampler, key, 0);
    return mode == CLAMP ? FXB_MAP_CLAMP : mode == MIRROR ? FXB_MAP_MIRROR : FXB_MAP_REPEAT;
}

/* Gives the set of coordinates that it uses. */
static unsigned read_transform(const cJSON *info, mat3 transform)
{
    const cJSON *given = fxb_gltf_extension(info, "KHR_texture_transform");
    vec2 offset = {0, 0}, scale = {1, 1};
    fxb_gltf_floats(given, "offset", offset, 2);
    fxb_gltf_floats(given, "scale", scale, 2);
    glm_translate2d_make(transform, offset);
    glm_rotate2d(transform, -(float)fxb_gltf_number(given, "rotation", 0));
    glm_scale2d(transform, scale);
    return (unsigned)fmin(
        fmax(fxb_gltf_number(given, "texCoord", fxb_gltf_number(info, "texCoord", 0)), 0), 255);
}

static void read_maps(struct fxb_gltf *gltf, const cJSON *const infos[FXB_MAP_COUNT],
                      struct fxb_material *material)
{
    /* Backwards, so that the colour's coordinates win. */
    for (int i = FXB_MAP_COUNT - 1; i >= 0; i--) {
        const cJSON *texture =
            fxb_gltf_item(gltf, FXB_GLTF_TEXTURES, fxb_gltf_get(infos[i], "index")).json;
        const cJSON *source = fxb_gltf_get(texture, "source");
        const struct fxb_gltf_item image = fxb_gltf_item(
            gltf, FXB_GLTF_IMAGES,
            source ? source
                   : fxb_gltf_get(fxb_gltf_extension(texture, "EXT_texture_webp"), "source"));
        if (!image.json)
            continue;
        const cJSON *sampler =
            fxb_gltf_item(gltf, FXB_GLTF_SAMPLERS, fxb_gltf_get(texture, "sampler")).json;
        struct fxb_texture_map *map = &material->maps[i];
        *map = (struct fxb_texture_map){read_image(gltf, image),
                                        {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")},
                                        .is_nearest =
                                            fxb_gltf_number(sampler, "magFilter", 0) == NEAREST};
        material->uv_set = read_transform(infos[i], map->transform);
    }
}

static void encode(float *color, double strength)
{
    for (int c = 0; c < 3; c++)
        color[c] = (float)fxb_linear_to_srgb(glm_clamp_zo(color[c]) * fmin(fmax(strength, 0), 1e6));
}

struct fxb_material *fxb_gltf_material(struct fxb_gltf *gltf, const cJSON *index)
{
    const struct fxb_gltf_item item = fxb_gltf_item(gltf, FXB_GLTF_MATERIALS, index);
    if (item.json && *item.made)
        return *item.made;
    const cJSON *json = item.json,
                *glossy = fxb_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *surface = glossy ? glossy : fxb_gltf_get(json, "pbrMetallicRoughness");
    const cJSON *const infos[] = {
        [FXB_MAP_COLOR] = fxb_gltf_get(surface, glossy ? "diffuseTexture" : "baseColorTexture"),
        [FXB_MAP_EMISSION] = fxb_gltf_get(json, "emissiveTexture"),
        [FXB_MAP_NORMAL] = fxb_gltf_get(json, "normalTexture")};
    const char *mode = fxb_gltf_string(json, "alphaMode");
    struct fxb_material *material = FXB_NEW(gltf->arena, struct fxb_material, 1);
    *material =
        (struct fxb_material){.color = {1, 1, 1, 1},
                              .alpha_mode = strcmp(mode, "BLEND") == 0  ? FXB_ALPHA_BLEND
                                            : strcmp(mode, "MASK") == 0 ? FXB_ALPHA_MASK
                                                                        : FXB_ALPHA_OPAQUE,
                              .alpha_cutoff = (float)fxb_gltf_number(json, "alphaCutoff", 0.5),
                              .is_unlit = fxb_gltf_extension(json, "KHR_materials_unlit"),
                              .is_one_sided = !cJSON_IsTrue(fxb_gltf_get(json, "doubleSided")),
                              .mixes_light = true};
    fxb_gltf_floats(surface, glossy ? "diffuseFactor" : "baseColorFactor", material->color, 4);
    material->color[3] = glm_clamp_zo(material->color[3]);
    encode(material->color, 1);
    if (!gltf->import->options.skips_textures)
        read_maps(gltf, infos, material);
    if (!material->is_unlit &&
        (!infos[FXB_MAP_EMISSION] || material->maps[FXB_MAP_EMISSION].texture))
        fxb_gltf_floats(json, "emissiveFactor", material->emission, 3);
    encode(material->emission,
           fxb_gltf_number(fxb_gltf_extension(json, "KHR_materials_emissive_strength"),
                           "emissiveStrength", 1));
    if (item.json)
        *item.made = material;
    return material;
}

/* Draco has no C interface, but assimp holds its decoder. So a primitive is handed to assimp as a
 * file of its own, in which each attribute poses as a set of colours, since those come back
 * unchanged. */
#include "asset/model/reader/gltf/gltf.h"
#include "base/base64.h"

#include <assimp/cimport.h>
#include <string.h>

struct set {
    int index; /* of the colours; -1 for the positions */
    const cJSON *accessor;
};

static void release_scene(void *scene)
{
    aiReleaseImport(scene);
}

static const cJSON *accessor_named(struct fxb_gltf *gltf, const cJSON *primitive, const char *name)
{
    return fxb_gltf_item(gltf, FXB_GLTF_ACCESSORS,
                         fxb_gltf_get(fxb_gltf_get(primitive, "attributes"), name))
        .json;
}

static int width_of(const cJSON *accessor)
{
    const char *type = fxb_gltf_string(accessor, "type");
    return strcmp(type, "VEC2") == 0 ? 2 : strcmp(type, "VEC3") == 0 ? 3 : 4;
}

/* Its accessors, its own attributes, and those of the extension. */
static void list_attributes(struct fxb_gltf *gltf, const cJSON *primitive,
                            struct fxb_gltf_draco *draco, struct fxb_buffer texts[3])
{
    int count = 1, colors = 0;
    for (const cJSON *id = draco->attributes->child; id; id = id->next) {
        const cJSON *accessor = id->string ? accessor_named(gltf, primitive, id->string) : NULL;
        const bool is_position = accessor && strcmp(id->string, "POSITION") == 0;
        if (!accessor || id->string[0] == '_' || strcmp(id->string, "TANGENT") == 0 ||
            (!is_position && colors == AI_MAX_NUMBER_OF_COLOR_SETS))
            continue;
        const char *name = is_position ? "POSITION" : fxb_format(gltf->arena, "COLOR_%d", colors);
        struct set *set = FXB_NEW(gltf->arena, struct set, 1);
        *set = (struct set){is_position ? -1 : colors++, accessor};
        fxb_map_put(&draco->sets, gltf->arena, id->string, set);
        fxb_buffer_printf(&texts[0],
                          ", {\"componentType\": 5126, \"count\": %.0f, \"type\": \"VEC%d\"}",
                          fxb_gltf_number(accessor, "count", 0), width_of(accessor));
        fxb_buffer_printf(&texts[1], "%s\"%s\": %d", count > 1 ? ", " : "", name, count);
        fxb_buffer_printf(&texts[2], "%s\"%s\": %d", count > 1 ? ", " : "", name, id->valueint);
        count++;
    }
}

struct fxb_gltf_draco fxb_gltf_draco_open(struct fxb_gltf *gltf, const cJSON *primitive)
{
    const cJSON *extension = fxb_gltf_extension(primitive, "KHR_draco_mesh_compression");
    struct fxb_gltf_draco draco = {.attributes = fxb_gltf_get(extension, "attributes")};
    if (!draco.attributes)
        return draco;
    const struct fxb_bytes packed = fxb_gltf_view(gltf, fxb_gltf_get(extension, "bufferView"));
    const cJSON *indices =
        fxb_gltf_item(gltf, FXB_GLTF_ACCESSORS, fxb_gltf_get(primitive, "indices")).json;
    /* assimp 5.2 loses indices of 32 bits. */
    const bool is_small =
        fxb_gltf_number(accessor_named(gltf, primitive, "POSITION"), "count", 0) <= UINT16_MAX;
    struct fxb_buffer texts[3] = {{0}}, file = {0};
    list_attributes(gltf, primitive, &draco, texts);
    fxb_buffer_printf(
        &file,
        "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"%s\"], \"scene\": 0, "
        "\"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}], "
        "\"accessors\": [{\"componentType\": %d, \"count\": %.0f, \"type\": \"SCALAR\"}",
        extension->string, is_small ? 5123 : 5125, fxb_gltf_number(indices, "count", 0));
    fxb_buffer_printf(&file, "%s], ", fxb_buffer_finish(&texts[0], gltf->arena));
    fxb_buffer_printf(&file,
                      "\"meshes\": [{\"primitives\": [{\"indices\": 0, \"attributes\": {%s}, ",
                      fxb_buffer_finish(&texts[1], gltf->arena));
    fxb_buffer_printf(&file,
                      "\"extensions\": {\"%s\": {\"bufferView\": 0, \"attributes\": {%s}}}}]}], ",
                      extension->string, fxb_buffer_finish(&texts[2], gltf->arena));
    fxb_buffer_printf(&file,
                      "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %zu}], \"buffers\": "
                      "[{\"byteLength\": %zu, \"uri\": \"data:application/octet-stream;base64,",
                      packed.size, packed.size);
    fxb_buffer_base64(&file, (const uint8_t *)packed.data, packed.size);
    fxb_buffer_text(&file, "\"}]}");
    const struct aiScene *scene = aiImportFileFromMemory(file.data, (unsigned)file.size, 0, "gltf");
    fxb_buffer_free(&file);
    fxb_arena_defer(gltf->arena, release_scene, (void *)scene);
    if (!scene && !is_small)
        fxb_gltf_fail(gltf,
                      "a Draco mesh of over %d vertices does not unpack; export it without Draco",
                      UINT16_MAX);
    if (!scene || !scene->mNumMeshes)
        fxb_gltf_fail(gltf, "its Draco data does not unpack: %s", aiGetErrorString());
    draco.mesh = scene->mMeshes[0];
    return draco;
}

struct fxb_gltf_numbers fxb_gltf_draco_read(struct fxb_gltf *gltf,
                                            const struct fxb_gltf_draco *draco, const char *name)
{
    const struct set *set = fxb_map_get(&draco->sets, name);
    const float *from = !set             ? NULL
                        : set->index < 0 ? (const float *)draco->mesh->mVertices
                                         : (const float *)draco->mesh->mColors[set->index];
    if (!from)
        return (struct fxb_gltf_numbers){0};
    struct fxb_gltf_numbers numbers = {.count = draco->mesh->mNumVertices,
                                       .width = width_of(set->accessor)};
    const size_t width = (size_t)numbers.width, stride = set->index < 0 ? 3 : 4;
    float peak = 0;
    numbers.values = FXB_NEW(gltf->arena, float, numbers.count *width);
    for (size_t i = 0; i < numbers.count * width; i++)
        peak = fmaxf(peak, numbers.values[i] =
                               i % width < stride ? from[i / width * stride + i % width] : 0);
    /* Draco scales integers only if its own data says so, as well as the accessor. */
    const bool is_unscaled = cJSON_IsTrue(fxb_gltf_get(set->accessor, "normalized")) && peak > 1;
    const float range = fxb_gltf_number(set->accessor, "componentType", 0) == 5121 ? 255 : 65535;
    for (size_t i = 0; is_unscaled && i < numbers.count * width; i++)
        numbers.values[i] /= range;
    return numbers;
}

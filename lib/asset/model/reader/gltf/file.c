/* The container and its JSON. */
#include "asset/model/reader/gltf/gltf.h"
#include "base/cursor.h"

#include <stdio.h>
#include <string.h>

static const char *const list_names[] = {"accessors", "buffers", "bufferViews", "images",
                                         "materials", "meshes",  "nodes",       "samplers",
                                         "scenes",    "skins",   "textures"};

void fxb_gltf_fail(struct fxb_gltf *gltf, const char *format, ...)
{
    char cause[512];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    fxb_error_set(gltf->err, FXB_BAD_INPUT, gltf->import->source->path, 0,
                  "cannot read the model: %s", cause);
    longjmp(gltf->failure, 1);
}

const cJSON *fxb_gltf_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const cJSON *fxb_gltf_extension(const cJSON *object, const char *name)
{
    return fxb_gltf_get(fxb_gltf_get(object, "extensions"), name);
}

const char *fxb_gltf_string(const cJSON *object, const char *key)
{
    const char *string = cJSON_GetStringValue(fxb_gltf_get(object, key));
    return string ? string : "";
}

static double number_of(const cJSON *json, double otherwise)
{
    return cJSON_IsNumber(json) ? fmin(fmax(json->valuedouble, -FLT_MAX), FLT_MAX) : otherwise;
}

double fxb_gltf_number(const cJSON *object, const char *key, double otherwise)
{
    return number_of(fxb_gltf_get(object, key), otherwise);
}

void fxb_gltf_floats(const cJSON *object, const char *key, float *out, int count)
{
    const cJSON *array = fxb_gltf_get(object, key), *item = array ? array->child : NULL;
    for (int i = 0; item && i < count; i++, item = item->next)
        out[i] = (float)number_of(item, out[i]);
}

struct fxb_gltf_items fxb_gltf_items_of(struct fxb_gltf *gltf, const cJSON *object, const char *key)
{
    struct fxb_gltf_items items = {0};
    const cJSON *array = fxb_gltf_get(object, key);
    if (array && !cJSON_IsArray(array))
        fxb_gltf_fail(gltf, "\"%s\" is no array", key);
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next)
        *FXB_APPEND(gltf->arena, items.all, items.count) = item;
    items.made = FXB_NEW(gltf->arena, void *, items.count);
    return items;
}

struct fxb_gltf_item fxb_gltf_item(struct fxb_gltf *gltf, enum fxb_gltf_list list,
                                   const cJSON *index)
{
    const struct fxb_gltf_items *items = &gltf->lists[list];
    if (!index)
        return (struct fxb_gltf_item){0};
    const double number = number_of(index, NAN);
    if (!(number >= 0 && number < items->count) || !cJSON_IsObject(items->all[(int)number]))
        fxb_gltf_fail(gltf, "there is no %s[%g]", list_names[list], number);
    return (struct fxb_gltf_item){items->all[(int)number], (int)number, &items->made[(int)number]};
}

const char *fxb_gltf_name(struct fxb_gltf *gltf, enum fxb_gltf_list list, struct fxb_gltf_item item)
{
    const char *name = fxb_gltf_string(item.json, "name");
    return *name ? name : fxb_format(gltf->arena, "%s[%d]", list_names[list], item.index);
}

/* Lights and the finer points of materials are of no account to our shading. */
static void check_extensions(struct fxb_gltf *gltf)
{
    static const char *const known[] = {
        "KHR_materials_",         "KHR_lights_punctual",        "KHR_mesh_quantization",
        "KHR_texture_transform",  "KHR_draco_mesh_compression", "KHR_node_visibility",
        "KHR_techniques_webgl",   "KHR_technique_webgl",        "EXT_texture_webp",
        "EXT_mesh_gpu_instancing"};
    const struct fxb_gltf_items required =
        fxb_gltf_items_of(gltf, gltf->root, "extensionsRequired");
    for (int i = 0; i < required.count; i++) {
        const char *name = cJSON_GetStringValue(required.all[i]);
        bool is_known = !name;
        for (size_t j = 0; !is_known && j < FXB_COUNT(known); j++)
            is_known = strncmp(name, known[j], strlen(known[j])) == 0;
        if (!is_known)
            fxb_gltf_fail(
                gltf, "it requires the extension %s, which fxbake lacks; export it without that",
                name);
    }
}

static struct fxb_bytes take_chunk(struct fxb_cursor *file)
{
    const uint32_t size = fxb_cursor_little(file, 4);
    fxb_cursor_take(file, 4);
    return fxb_cursor_take(file, size);
}

static void delete_json(void *root)
{
    cJSON_Delete(root);
}

static void parse(struct fxb_gltf *gltf)
{
    enum { HEADER_BYTES = 12 };
    struct fxb_bytes text = fxb_source_bytes(gltf->import->source);
    if (fxb_bytes_hold(text, 0, "glTF\2", 5)) {
        struct fxb_cursor file = fxb_cursor_at(text, HEADER_BYTES);
        text = take_chunk(&file);
        gltf->binary = take_chunk(&file);
    }
    gltf->root = cJSON_ParseWithLength(text.data, text.size);
    fxb_arena_defer(gltf->arena, delete_json, (void *)gltf->root);
}

bool fxb_gltf_import(struct fxb_model_import *import, bool *is_gltf, struct fxb_error *err)
{
    struct fxb_gltf *gltf = FXB_NEW(import->load->arena, struct fxb_gltf, 1);
    *gltf = (struct fxb_gltf){import, import->load->arena, .err = err};
    if (setjmp(gltf->failure))
        return false;
    parse(gltf);
    *is_gltf = fxb_gltf_string(fxb_gltf_get(gltf->root, "asset"), "version")[0] == '2';
    if (!*is_gltf)
        return true;
    check_extensions(gltf);
    for (int i = 0; i < FXB_GLTF_LIST_COUNT; i++)
        gltf->lists[i] = fxb_gltf_items_of(gltf, gltf->root, list_names[i]);
    import->model->textures =
        FXB_NEW(gltf->arena, struct fxb_model_texture, gltf->lists[FXB_GLTF_IMAGES].count);
    fxb_gltf_read_scene(gltf);
    fxb_gltf_read_animations(gltf);
    return true;
}

/* From buffers, through their views, to numbers. */
#include "asset/model/reader/gltf/gltf.h"
#include "base/base64.h"
#include "base/cursor.h"

#include <string.h>

enum component { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };
/* Of an accessor with no view, whose size nothing in the file bounds. */
enum { MOST_UNSTORED = 1 << 24 };

/* Where the elements of an accessor, or of one of its sparse parts, lie. */
struct elements {
    const char *bytes;
    size_t count, stride, size; /* the size of one number */
    int width;
    enum component type;
    bool is_normalized;
};

struct fxb_bytes fxb_gltf_inline_data(struct fxb_gltf *gltf, const char *address)
{
    const char *digits = strncmp(address, "data:", 5) == 0 ? strchr(address, ',') : NULL;
    uint8_t *bytes = digits ? FXB_NEW(gltf->arena, uint8_t, strlen(digits) * 3 / 4 + 1) : NULL;
    return (struct fxb_bytes){(char *)bytes, digits ? fxb_base64_decode(digits, bytes) : 0};
}

static struct fxb_bytes load_buffer(struct fxb_gltf *gltf, const cJSON *buffer)
{
    struct fxb_model_import *import = gltf->import;
    const char *address = fxb_gltf_string(buffer, "uri");
    const struct fxb_bytes data = *address ? fxb_gltf_inline_data(gltf, address) : gltf->binary;
    if (!*address || data.data)
        return data;
    const char *path = fxb_model_find_file(import->load, import->source->folder, address);
    const struct fxb_source *file;
    if (path ? !import->read(import, path, &file, gltf->err)
             : !fxb_reject(gltf->err, import->source->path,
                           "the model needs \"%s\", which is missing", address))
        longjmp(gltf->failure, 1);
    return fxb_source_bytes(file);
}

static size_t size_in(const cJSON *object, const char *key)
{
    const double number = fxb_gltf_number(object, key, 0);
    return number >= 0 && number < UINT32_MAX ? (size_t)number : UINT32_MAX;
}

struct fxb_bytes fxb_gltf_view(struct fxb_gltf *gltf, const cJSON *index)
{
    const struct fxb_gltf_item view = fxb_gltf_item(gltf, FXB_GLTF_VIEWS, index);
    const struct fxb_gltf_item buffer =
        fxb_gltf_item(gltf, FXB_GLTF_BUFFERS, fxb_gltf_get(view.json, "buffer"));
    if (!buffer.json)
        fxb_gltf_fail(gltf, "a bufferView, or its buffer, is not named");
    struct fxb_bytes *bytes = *buffer.made;
    if (!bytes) {
        bytes = *buffer.made = FXB_NEW(gltf->arena, struct fxb_bytes, 1);
        *bytes = load_buffer(gltf, buffer.json);
    }
    struct fxb_cursor cursor = fxb_cursor_at(*bytes, size_in(view.json, "byteOffset"));
    const struct fxb_bytes part = fxb_cursor_take(&cursor, size_in(view.json, "byteLength"));
    if (cursor.is_short)
        fxb_gltf_fail(gltf, "bufferViews[%d] reaches past the %zu bytes of its buffer", view.index,
                      bytes->size);
    return part;
}

/* `place` has the view and the offset. `number` is the accessor's. */
static struct elements locate(struct fxb_gltf *gltf, int number, const cJSON *place,
                              struct elements elements)
{
    const enum component type = elements.type;
    if (type < BYTE || type > FLOAT || type == UNSIGNED_INT - 1)
        fxb_gltf_fail(gltf, "accessors[%d] has an unknown componentType", number);
    const cJSON *index = fxb_gltf_get(place, "bufferView");
    elements.size = type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
    if (!index && elements.count > MOST_UNSTORED)
        fxb_gltf_fail(gltf, "accessors[%d] passes the limit of %d elements that are not stored",
                      number, MOST_UNSTORED);
    if (!index)
        return elements;
    const size_t size = elements.size * (size_t)elements.width,
                 stride = size_in(fxb_gltf_item(gltf, FXB_GLTF_VIEWS, index).json, "byteStride");
    struct fxb_cursor cursor =
        fxb_cursor_at(fxb_gltf_view(gltf, index), size_in(place, "byteOffset"));
    elements.stride = stride > size ? stride : size;
    elements.bytes =
        fxb_cursor_take(&cursor, elements.count ? (elements.count - 1) * elements.stride + size : 0)
            .data;
    if (cursor.is_short)
        fxb_gltf_fail(gltf, "accessors[%d] reaches past its bufferView", number);
    return elements;
}

static double number_at(const struct elements *elements, size_t index, int component)
{
    if (!elements->bytes)
        return 0;
    struct fxb_cursor cursor = {
        {elements->bytes + index * elements->stride + (size_t)component * elements->size,
         elements->size},
        false};
    const uint32_t bits = fxb_cursor_little(&cursor, elements->size);
    const bool scales = elements->is_normalized;
    float real;
    memcpy(&real, &bits, sizeof real);
    switch (elements->type) {
    case BYTE:
        return scales ? fmax((int8_t)bits / 127.0, -1) : (int8_t)bits;
    case SHORT:
        return scales ? fmax((int16_t)bits / 32767.0, -1) : (int16_t)bits;
    case UNSIGNED_BYTE:
        return scales ? bits / 255.0 : bits;
    case UNSIGNED_SHORT:
        return scales ? bits / 65535.0 : bits;
    case UNSIGNED_INT:
        return bits;
    default:
        return real;
    }
}

static enum component type_in(const cJSON *object)
{
    return (enum component)(size_in(object, "componentType") & UINT16_MAX);
}

static struct elements elements_of(struct fxb_gltf *gltf, struct fxb_gltf_item accessor,
                                   int least_width, int most_width)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (int width = least_width; width <= most_width; width++)
        if (strcmp(fxb_gltf_string(accessor.json, "type"), types[width]) == 0)
            return locate(gltf, accessor.index, accessor.json,
                          (struct elements){.count = size_in(accessor.json, "count"),
                                            .width = width,
                                            .type = type_in(accessor.json),
                                            .is_normalized = cJSON_IsTrue(
                                                fxb_gltf_get(accessor.json, "normalized"))});
    fxb_gltf_fail(gltf, "accessors[%d] is used as a %s, and is none", accessor.index,
                  types[most_width]);
}

/* Fills one of the two arrays. */
static void copy_numbers(struct fxb_gltf *gltf, struct fxb_gltf_item accessor, struct elements all,
                         float *reals, uint32_t *indices)
{
    const cJSON *sparse = fxb_gltf_get(accessor.json, "sparse"),
                *where = fxb_gltf_get(sparse, "indices");
    struct elements places = {.count = size_in(sparse, "count"),
                              .width = 1,
                              .type = type_in(where)},
                    changes = all;
    changes.count = places.count;
    if (sparse) {
        places = locate(gltf, accessor.index, where, places);
        changes = locate(gltf, accessor.index, fxb_gltf_get(sparse, "values"), changes);
    }
    for (size_t i = 0; i < all.count + changes.count; i++) {
        const bool is_change = i >= all.count;
        const double place = is_change ? number_at(&places, i - all.count, 0) : (double)i;
        if (!(place >= 0 && place < (double)all.count))
            fxb_gltf_fail(gltf, "accessors[%d] has a sparse index past its end", accessor.index);
        for (int c = 0; c < all.width; c++) {
            const double number =
                is_change ? number_at(&changes, i - all.count, c) : number_at(&all, i, c);
            if (reals)
                reals[(size_t)place * (size_t)all.width + (size_t)c] = (float)number;
            else
                indices[(size_t)place] =
                    number >= 0 && number <= UINT32_MAX ? (uint32_t)number : UINT32_MAX;
        }
    }
}

struct fxb_gltf_numbers fxb_gltf_read(struct fxb_gltf *gltf, const cJSON *index, int least_width,
                                      int most_width)
{
    const struct fxb_gltf_item accessor = fxb_gltf_item(gltf, FXB_GLTF_ACCESSORS, index);
    if (!accessor.json)
        return (struct fxb_gltf_numbers){0};
    const struct elements all = elements_of(gltf, accessor, least_width, most_width);
    if (!*accessor.made) {
        *accessor.made = FXB_NEW(gltf->arena, float, all.count *(size_t)all.width);
        copy_numbers(gltf, accessor, all, *accessor.made, NULL);
    }
    return (struct fxb_gltf_numbers){*accessor.made, all.count, all.width};
}

uint32_t *fxb_gltf_read_indices(struct fxb_gltf *gltf, const cJSON *index, size_t *count)
{
    const struct fxb_gltf_item accessor = fxb_gltf_item(gltf, FXB_GLTF_ACCESSORS, index);
    const struct elements all = elements_of(gltf, accessor, 1, 1);
    uint32_t *indices = FXB_NEW(gltf->arena, uint32_t, *count = all.count);
    copy_numbers(gltf, accessor, all, NULL, indices);
    return indices;
}

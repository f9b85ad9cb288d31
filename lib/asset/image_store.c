#include "asset/image_store.h"

#include "asset/budget.h"
#include "asset/svg_images.h"
#include "image/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* What is kept of images that the load does not use. */
enum { MAX_IDLE_BYTES = 128 << 20, MAX_IDLE_IMAGES = 256 };
enum { KEY_SIZE = 32 };

#define LIST_KEY "images"

struct list {
    struct fxb_image_file **files;
    size_t count;
};

static const char *key_of(uint64_t hash, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "image %" PRIx64, hash);
    return key;
}

static bool is_vector(const struct fxb_source *source)
{
    return fxb_image_format_of(fxb_source_bytes(source)) == &fxb_svg_format;
}

bool fxb_image_read(struct fxb_load *load, const char *path, const struct fxb_source **out,
                    struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "image file %s", path);
    if ((*out = fxb_map_get(&load->made, key)))
        return true;
    if (!fxb_asset_read(load, path, out, err) ||
        (is_vector(*out) && !fxb_svg_embed_images(load, out, err)))
        return false;
    fxb_map_put(&load->made, load->arena, key, (void *)*out);
    return true;
}

bool fxb_image_add(struct fxb_load *load, const struct fxb_source *source,
                   const struct fxb_image_file **out, struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    char key[KEY_SIZE];
    if ((*out = fxb_map_get(&load->made, key_of(source->hash, key))))
        return true;
    struct fxb_image_file *file = FXB_NEW(arena, struct fxb_image_file, 1);
    if (!fxb_image_measure(source->path, fxb_source_bytes(source), &file->image, err) ||
        !fxb_asset_reserve(load, source->path, fxb_image_bytes(&file->image), err))
        return false;
    file->source = source;
    file->image.hash = source->hash;
    file->image.vector = is_vector(source) ? source : NULL;
    fxb_map_put(&load->made, arena, fxb_format(arena, "%s", key), file);
    struct list *list = fxb_map_get(&load->made, LIST_KEY);
    if (!list) {
        list = FXB_NEW(arena, struct list, 1);
        fxb_map_put(&load->made, arena, LIST_KEY, list);
    }
    *out = *FXB_APPEND(arena, list->files, list->count) = file;
    return true;
}

bool fxb_image_load(struct fxb_load *load, const char *path, const struct fxb_image **out,
                    struct fxb_error *err)
{
    const struct fxb_source *source;
    const struct fxb_image_file *file;
    if (!fxb_image_read(load, path, &source, err) || !fxb_image_add(load, source, &file, err))
        return false;
    *out = &file->image;
    return true;
}

static void take_pixels(struct fxb_image_file *file, const struct fxb_image *decoded)
{
    file->image.pixels = decoded->pixels;
    file->image.profile = decoded->profile;
}

/* Moves the pixels that the load wants into its images. Of the others, the newest stay. */
static void hand_over(struct fxb_image_store *store, const struct fxb_load *load)
{
    struct fxb_image_store kept = {0};
    size_t bytes = 0, count = 0;
    for (size_t i = store->count; i-- > 0;) {
        struct fxb_image_file *held = &store->files[i];
        char key[KEY_SIZE];
        struct fxb_image_file *wanted = fxb_map_get(&load->made, key_of(held->image.hash, key));
        if (wanted) {
            take_pixels(wanted, &held->image);
            wanted->alphas = held->alphas;
        } else if (bytes + fxb_image_bytes(&held->image) <= MAX_IDLE_BYTES &&
                   count++ < MAX_IDLE_IMAGES) {
            bytes += fxb_image_bytes(&held->image);
            continue;
        } else {
            free((void *)held->image.pixels);
            kept.has_overflowed = true;
        }
        held->image.pixels = NULL;
    }
    for (size_t i = 0; i < store->count; i++)
        if (store->files[i].image.pixels)
            *FXB_PUSH(kept.files, kept.count) = store->files[i];
    free(store->files);
    *store = kept;
}

static bool decode(struct fxb_image_file *file, struct fxb_error *err)
{
    const struct fxb_source *source = file->source;
    struct fxb_image decoded;
    if (!fxb_image_decode(source->path, fxb_source_bytes(source), &decoded, err))
        return false;
    take_pixels(file, &decoded);
    file->alphas = fxb_image_alphas(&file->image);
    return true;
}

bool fxb_image_store_fill(struct fxb_image_store *store, const struct fxb_load *load,
                          struct fxb_error *err)
{
    const struct list *list = fxb_map_get(&load->made, LIST_KEY);
    for (size_t i = 0; list && i < list->count; i++)
        list->files[i]->image.pixels = NULL;
    hand_over(store, load);
    bool ok = true;
    for (size_t i = 0; list && i < list->count; i++) {
        struct fxb_image_file *file = list->files[i];
        ok = ok && (file->image.pixels || decode(file, err));
        if (file->image.pixels)
            *FXB_PUSH(store->files, store->count) =
                (struct fxb_image_file){NULL, file->image, file->alphas};
    }
    return ok;
}

void fxb_image_store_free(struct fxb_image_store *store)
{
    for (size_t i = 0; i < store->count; i++)
        free((void *)store->files[i].image.pixels);
    free(store->files);
}

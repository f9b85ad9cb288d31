/* One frame's pixels. */
#include "asset/flipbook.h"

#include "asset/image_store.h"
#include "image/channels.h"

#include <stdlib.h>
#include <string.h>

bool fxb_cel_is_page(const struct fxb_cel *cel)
{
    const struct fxb_image *page = cel->page;
    return page && !cel->turn && cel->size[0] == page->width && cel->size[1] == page->height &&
           cel->full[0] == page->width && cel->full[1] == page->height;
}

bool fxb_cel_is_opaque(const struct fxb_cel *cel)
{
    if (cel->reader || !cel->file)
        return cel->reader && cel->reader->is_opaque;
    struct fxb_load load = {.arena = fxb_arena_create()};
    struct fxb_image_reader reader = {load.arena, .name = cel->file->path};
    const struct fxb_source *file;
    struct fxb_error ignored; /* it comes again when the frame is shown */
    if (fxb_image_read(&load, reader.name, &file, &ignored))
        reader.file = fxb_source_bytes(file);
    const bool is_opaque =
        reader.file.size && fxb_image_reader_open(&reader, &ignored) && reader.is_opaque;
    fxb_arena_free(load.arena);
    return is_opaque;
}

uint64_t fxb_cel_hash(const struct fxb_cel *cel)
{
    const int part[] = {cel->corner[0], cel->corner[1], cel->size[0], cel->size[1], cel->offset[0],
                        cel->offset[1], cel->full[0],   cel->full[1], cel->turn,    cel->index};
    const char *layer = cel->reader ? cel->reader->layer : NULL;
    const uint64_t hash = cel->page ? cel->page->hash : cel->file->hash;
    return !cel->page && !cel->reader
               ? hash
               : fxb_hash(part, sizeof part, layer ? fxb_hash_text(layer, hash) : hash);
}

static bool read_file(struct fxb_arena *arena, const struct fxb_source *recorded,
                      struct fxb_image *out, struct fxb_error *err)
{
    struct fxb_load load = {.arena = arena};
    const struct fxb_source *file;
    if (!fxb_image_read(&load, recorded->path, &file, err))
        return false;
    if (load.input_count && load.inputs[0]->hash != recorded->hash)
        return fxb_fail(err, file->path, "the file changed during the bake");
    return fxb_image_decode(file->path, fxb_source_bytes(file), out, err);
}

static void cut_from_page(struct fxb_arena *arena, const struct fxb_cel *cel, struct fxb_image *out)
{
    const struct fxb_image *page = cel->page;
    const size_t pixel = fxb_pixel_bytes(page->type), width = (size_t)cel->size[0],
                 height = (size_t)cel->size[1];
    const size_t stride = pixel * (size_t)cel->full[0], page_stride = pixel * (size_t)page->width;
    const uint8_t *corner =
        page->pixels + (size_t)cel->corner[1] * page_stride + pixel * (size_t)cel->corner[0];
    uint8_t *pixels = fxb_arena_alloc(arena, (size_t)cel->full[1], stride);
    for (size_t y = 0; y < height; y++) {
        uint8_t *row =
            pixels + ((size_t)cel->offset[1] + y) * stride + pixel * (size_t)cel->offset[0];
        if (!cel->turn)
            memcpy(row, corner + y * page_stride, pixel * width);
        for (size_t x = 0; cel->turn && x < width; x++)
            memcpy(row + pixel * x,
                   corner + (cel->turn > 0 ? x * page_stride + pixel * (height - 1 - y)
                                           : (width - 1 - x) * page_stride + pixel * y),
                   pixel);
    }
    out->width = cel->full[0];
    out->height = cel->full[1];
    out->pixels = pixels;
    out->vector = NULL;
}

bool fxb_cel_cut(struct fxb_arena *arena, const struct fxb_cel *cel, struct fxb_image *out,
                 struct fxb_error *err)
{
    if (cel->page) {
        *out = *cel->page;
        if (!fxb_cel_is_page(cel))
            cut_from_page(arena, cel, out);
    } else if (cel->reader ? fxb_image_reader_read(cel->reader, cel->index, out, err)
                           : read_file(arena, cel->file, out, err)) {
        fxb_arena_defer(arena, free, (void *)out->pixels);
    } else {
        return false;
    }
    out->hash = fxb_cel_hash(cel);
    return true;
}

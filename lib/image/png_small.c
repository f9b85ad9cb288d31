/* `small` PNG: the pixel formats that lose nothing are tried, and the smallest is kept. Colour
 * under alpha 0 stays, since bleed puts it there. */
#include "image/png.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLOURS = 256, SLOT_BITS = 11 };

struct palette {
    int count; /* over MAX_COLOURS: too many */
    uint8_t colours[MAX_COLOURS][4];
    uint16_t slots[1 << SLOT_BITS]; /* a hash table of indices plus one */
};

struct scan {
    bool is_grey, is_opaque;
    struct palette palette;
};

/* Adds the colour if it is new and there is room. */
static int index_of(struct palette *palette, const uint8_t *pixel)
{
    uint32_t key;
    memcpy(&key, pixel, sizeof key);
    size_t slot = key * 0x9E3779B1U >> (32 - SLOT_BITS);
    for (; palette->slots[slot]; slot = (slot + 1) % FXB_COUNT(palette->slots))
        if (memcmp(palette->colours[palette->slots[slot] - 1], pixel, 4) == 0)
            return palette->slots[slot] - 1;
    if (palette->count++ < MAX_COLOURS) {
        memcpy(palette->colours[palette->count - 1], pixel, 4);
        palette->slots[slot] = (uint16_t)palette->count;
    }
    return palette->count - 1;
}

/* By alpha and then brightness: tRNS stays short, and a gradient's indices run smoothly. */
static int compare_colours(const void *left, const void *right)
{
    const uint8_t *a = left, *b = right;
    const int brighter = a[0] + a[1] + a[2] - b[0] - b[1] - b[2];
    if (a[3] != b[3])
        return a[3] - b[3];
    return brighter ? brighter : memcmp(a, b, 3);
}

static void scan_picture(const struct fxb_picture *picture, struct scan *scan)
{
    *scan = (struct scan){.is_grey = true, .is_opaque = true};
    struct palette seen = {0};
    for (int y = 0;
         y < picture->height && (scan->is_grey || scan->is_opaque || seen.count <= MAX_COLOURS);
         y++) {
        const uint8_t *pixel = fxb_picture_at(picture, 0, y);
        for (int x = 0; x < picture->width; x++, pixel += 4) {
            scan->is_grey &= pixel[0] == pixel[1] && pixel[1] == pixel[2];
            scan->is_opaque &= pixel[3] == 255;
            if (seen.count <= MAX_COLOURS)
                index_of(&seen, pixel);
        }
    }
    if (seen.count > MAX_COLOURS) {
        scan->palette.count = seen.count;
        return;
    }
    qsort(seen.colours, (size_t)seen.count, sizeof seen.colours[0], compare_colours);
    for (int i = 0; i < seen.count; i++)
        index_of(&scan->palette, seen.colours[i]);
}

static void add_palette(const struct palette *palette, struct fxb_buffer *file)
{
    uint8_t colours[MAX_COLOURS][3] = {{0}}, alphas[MAX_COLOURS];
    size_t translucent = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(colours[i], palette->colours[i], 3);
        if (palette->colours[i][3] < 255)
            alphas[translucent++] = palette->colours[i][3];
    }
    fxb_png_add_chunk(file, "PLTE", colours, 3 * (size_t)palette->count);
    if (translucent)
        fxb_png_add_chunk(file, "tRNS", alphas, translucent);
}

/* Appends all but IEND. */
static void add_indexed(const struct fxb_picture *picture, struct palette *palette,
                        enum fxb_compression compression, struct fxb_pool *pool,
                        struct fxb_buffer *file)
{
    int depth = 1;
    while (1 << depth < palette->count)
        depth *= 2;
    const int row_bytes = (picture->width * depth + 7) / 8;
    uint8_t *indices = fxb_alloc((size_t)row_bytes, (size_t)picture->height);
    const struct fxb_png_rows rows = {indices, (size_t)row_bytes, row_bytes, picture->height, 1};
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = fxb_picture_at(picture, 0, y);
        uint8_t *to = indices + (size_t)y * rows.stride;
        for (int bit = 0; bit < picture->width * depth; bit += depth, pixel += 4)
            to[bit / 8] |= (uint8_t)(index_of(palette, pixel) << (8 - depth - bit % 8));
    }
    fxb_png_add_header(file, picture->width, picture->height, depth, FXB_PNG_PALETTE);
    add_palette(palette, file);
    fxb_png_add_rows(&rows, compression, pool, file);
    free(indices);
}

bool fxb_png_add_indexed(const struct fxb_picture *picture, int most,
                         enum fxb_compression compression, struct fxb_pool *pool,
                         struct fxb_buffer *file)
{
    struct scan scan;
    scan_picture(picture, &scan);
    if (scan.palette.count <= most)
        add_indexed(picture, &scan.palette, compression, pool, file);
    return scan.palette.count <= most;
}

void fxb_png_add_smallest(const struct fxb_picture *picture, struct fxb_pool *pool,
                          struct fxb_buffer *file)
{
    struct scan scan;
    scan_picture(picture, &scan);
    struct fxb_buffer indexed = {0};
    if (scan.palette.count <= MAX_COLOURS)
        add_indexed(picture, &scan.palette, FXB_COMPRESSION_SMALL, pool, &indexed);
    const size_t start = file->size;
    const int colours = scan.is_grey ? 1 : 3;
    /* A quick setting shows whether this form has a chance: the hard one seldom saves a third. */
    if (indexed.size)
        fxb_png_add_direct(picture, colours, !scan.is_opaque, FXB_COMPRESSION_BALANCED, pool, file);
    if (!indexed.size || (file->size - start) / 3 * 2 < indexed.size) {
        fxb_buffer_resize(file, start);
        fxb_png_add_direct(picture, colours, !scan.is_opaque, FXB_COMPRESSION_SMALL, pool, file);
    }
    if (indexed.size && indexed.size < file->size - start) {
        fxb_buffer_resize(file, start);
        fxb_buffer_add(file, indexed.data, indexed.size);
    }
    fxb_buffer_free(&indexed);
}

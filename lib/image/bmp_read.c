/* stb_image reads all but the run-length encoded files. */
#include "base/integer.h"
#include "image/stb.h"

#include <stdlib.h>
#include <string.h>

/* Offsets in the file. The oldest header has sides of two bytes, and no packing. */
enum { PIXELS_START = 10, HEADER = 14, WIDTH = 18, PACKING = 30 };
enum { OLDEST_HEADER_BYTES = 12, NEWEST_HEADER_BYTES = 124 };
enum { RUNS_OF_8 = 1, RUNS_OF_4 };
/* What follows a count of 0. Any greater number counts the pixels that are then spelt out. */
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

struct runs {
    int bits; /* of an index */
    int64_t width, height, x, y;
    bool is_top_down;
    uint8_t palette[256][4];
    uint8_t *pixels; /* NULL while the file is only checked */
};

static bool is_bmp(struct fxb_bytes file)
{
    const uint32_t header_bytes = fxb_little_at(file, HEADER, 4);
    return fxb_bytes_hold(file, 0, "BM", 2) && header_bytes >= OLDEST_HEADER_BYTES &&
           header_bytes <= NEWEST_HEADER_BYTES;
}

/* The indices repeat if they are too few. Some writers run on into a row's padding. */
static void add_pixels(struct runs *runs, struct fxb_bytes indices, int count)
{
    const int64_t row = runs->is_top_down ? runs->y : runs->height - 1 - runs->y;
    for (int i = 0; runs->pixels && i < count && runs->x + i < runs->width; i++) {
        const int bit = i * runs->bits;
        const uint8_t byte = (uint8_t)indices.data[(size_t)bit / 8 % indices.size];
        memcpy(runs->pixels + 4 * (row * runs->width + runs->x + i),
               runs->palette[runs->bits == 8 ? byte
                             : bit % 8       ? byte & 15
                                             : byte >> 4],
               4);
    }
    runs->x += count;
}

/* Returns whether the picture ends before the file does. */
static bool walk_runs(struct runs runs, struct fxb_bytes file)
{
    struct fxb_cursor cursor = fxb_cursor_at(file, fxb_little_at(file, PIXELS_START, 4));
    while (runs.y < runs.height) {
        const struct fxb_bytes pair = fxb_cursor_take(&cursor, 2);
        if (cursor.is_short)
            return false;
        const int count = (uint8_t)pair.data[0], code = (uint8_t)pair.data[1];
        if (count) {
            add_pixels(&runs, (struct fxb_bytes){pair.data + 1, 1}, count);
        } else if (code == END_OF_ROW || code == END_OF_PICTURE) {
            runs.x = 0;
            runs.y = code == END_OF_ROW ? runs.y + 1 : runs.height;
        } else if (code == JUMP) {
            runs.x += fxb_cursor_little(&cursor, 1);
            runs.y += fxb_cursor_little(&cursor, 1);
        } else {
            const size_t words = (size_t)fxb_divide_up(code * runs.bits, 16);
            const struct fxb_bytes indices = fxb_cursor_take(&cursor, 2 * words);
            add_pixels(&runs, indices, cursor.is_short ? 0 : code);
        }
    }
    return true;
}

/* The palette fills the room between the header and the pixels. A colour that it lacks is black. */
static void read_palette(struct fxb_bytes file, uint8_t palette[256][4])
{
    const size_t start = HEADER + (size_t)fxb_little_at(file, HEADER, 4),
                 end = fxb_little_at(file, PIXELS_START, 4);
    for (size_t i = 0, at = start; i < 256; i++, at += 4) {
        const uint32_t rgb = at < end ? fxb_little_at(file, at, 3) : 0;
        memcpy(palette[i],
               (uint8_t[]){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255}, 4);
    }
}

static bool open_bmp(struct fxb_image_reader *reader, struct fxb_error *err)
{
    const struct fxb_bytes file = reader->file;
    const bool is_oldest = fxb_little_at(file, HEADER, 4) == OLDEST_HEADER_BYTES;
    const size_t side = is_oldest ? 2 : 4;
    const int32_t signed_height = (int32_t)fxb_little_at(file, WIDTH + side, side);
    const uint32_t width = fxb_little_at(file, WIDTH, side),
                   height = (uint32_t)llabs(signed_height);
    const uint32_t packing = is_oldest ? 0 : fxb_little_at(file, PACKING, 4);
    if (packing == RUNS_OF_8 || packing == RUNS_OF_4) {
        struct runs *runs = reader->state = FXB_NEW(reader->arena, struct runs, 1);
        *runs = (struct runs){packing == RUNS_OF_8 ? 8 : 4, width, height,
                              .is_top_down = signed_height < 0};
        read_palette(file, runs->palette);
        return fxb_image_reader_accept(reader, width, height, walk_runs(*runs, file), err);
    }
    const uint64_t bits = fxb_little_at(file, WIDTH + 2 * side + 2, 2),
                   row_bytes = (width * bits + 31) / 32 * 4;
    reader->is_opaque = bits != 16 && bits != 32;
    return fxb_image_reader_accept(
        reader, width, height,
        row_bytes && fxb_little_at(file, PIXELS_START, 4) + row_bytes * height <= file.size, err);
}

/* As in browsers, the pixels that the runs pass over are clear. */
static bool read_bmp(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    struct runs *runs = reader->state;
    if (!runs)
        return fxb_stb_read(reader, index, pixels, err);
    runs->pixels = *pixels = fxb_alloc(fxb_image_bytes(&reader->image), 1);
    return walk_runs(*runs, reader->file);
}

const struct fxb_image_format fxb_bmp_format = {"BMP", is_bmp, open_bmp, .read = read_bmp};

/* The formats that stb reads. It makes up the pixels that a short file lacks, so that is checked
 * first. */
#include "base/cursor.h"
#include "image/reader.h"
#include "image/still.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { TGA_HEADER_BYTES = 18 };

static void add_tga_bytes(void *file, void *bytes, int size)
{
    fxb_buffer_add(file, bytes, (size_t)size);
}

void fxb_tga_encode(const struct fxb_picture *picture, struct fxb_buffer *file)
{
    /* stb's TGA writer takes no stride. */
    const size_t row_bytes = 4 * (size_t)picture->width;
    struct fxb_buffer rows = {0};
    for (int y = 0; picture->stride != row_bytes && y < picture->height; y++)
        fxb_buffer_add(&rows, picture->pixels + (size_t)y * picture->stride, row_bytes);
    stbi_write_tga_to_func(add_tga_bytes, file, picture->width, picture->height, 4,
                           rows.data ? (const void *)rows.data : picture->pixels);
    fxb_buffer_free(&rows);
}

static uint32_t field(struct fxb_bytes file, size_t offset, size_t size)
{
    struct fxb_cursor cursor = fxb_cursor_at(file, offset);
    return fxb_cursor_little(&cursor, size);
}

/* TGA has no signature, only fields with few valid values. */
static bool is_tga(struct fxb_bytes file)
{
    static const uint8_t types[] = {1, 2, 3, 9, 10, 11}, depths[] = {8, 15, 16, 24, 32};
    return file.size >= TGA_HEADER_BYTES && field(file, 1, 1) <= 1 &&
           memchr(types, file.data[2], sizeof types) &&
           memchr(depths, file.data[16], sizeof depths);
}

static bool holds_all_tga_pixels(struct fxb_bytes file, size_t area)
{
    const uint8_t *bytes = (const uint8_t *)file.data;
    const size_t size = file.size;
    const size_t pixel_bytes = (bytes[16] + 7U) / 8;
    const size_t palette_bytes = bytes[1] ? field(file, 5, 2) * ((bytes[7] + 7U) / 8) : 0;
    const bool has_runs = bytes[2] & 8;
    size_t at = (size_t)TGA_HEADER_BYTES + bytes[0] + palette_bytes, pixels = 0;
    if (!has_runs)
        return at + area * pixel_bytes <= size;
    while (pixels < area && at < size) {
        const size_t count = (bytes[at] & 127U) + 1;
        at += 1 + (bytes[at] & 128 ? 1 : count) * pixel_bytes;
        pixels += count;
    }
    return pixels >= area && at <= size;
}

static bool open_tga(struct fxb_image_reader *reader, struct fxb_error *err)
{
    const uint32_t width = field(reader->file, 12, 2), height = field(reader->file, 14, 2);
    /* stb_image honours the bit for rows that run upward, but not this one for right to left. */
    reader->orientation = reader->file.data[17] & 16 ? 2 : 1;
    return fxb_image_reader_accept(reader, width, height,
                                   holds_all_tga_pixels(reader->file, (size_t)width * height), err);
}

static bool is_bmp(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, "BM", 2) && field(file, 14, 4) >= 12 &&
           field(file, 14, 4) <= 124;
}

static bool open_bmp(struct fxb_image_reader *reader, struct fxb_error *err)
{
    enum { RUNS_OF_8 = 1, RUNS_OF_4 };
    const struct fxb_bytes file = reader->file;
    const bool is_old = field(file, 14, 4) == 12;
    const size_t side = is_old ? 2 : 4;
    const uint32_t width = field(file, 18, side),
                   height = (uint32_t)llabs((int32_t)field(file, 18 + side, side));
    const uint32_t packing = is_old ? 0 : field(file, 30, 4);
    if (packing == RUNS_OF_8 || packing == RUNS_OF_4)
        return fxb_image_reader_reject(reader, "it is run-length encoded", err) ||
               fxb_hint(err, "save it uncompressed, or as a PNG");
    const uint64_t row_bytes = ((uint64_t)width * field(file, 20 + 2 * side, 2) + 31) / 32 * 4;
    return fxb_image_reader_accept(
        reader, width, height, row_bytes && field(file, 10, 4) + row_bytes * height <= file.size,
        err);
}

static bool read_with_stb(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                          struct fxb_error *err)
{
    (void)index;
    int width, height, channels;
    *pixels = stbi_load_from_memory((const uint8_t *)reader->file.data, (int)reader->file.size,
                                    &width, &height, &channels, 4);
    return (*pixels && width == reader->image.width && height == reader->image.height) ||
           fxb_image_reader_reject(
               reader, *pixels ? "its header is not valid" : stbi_failure_reason(), err);
}

const struct fxb_image_format fxb_tga_format = {"TGA", is_tga, open_tga, .read = read_with_stb};
const struct fxb_image_format fxb_bmp_format = {"BMP", is_bmp, open_bmp, .read = read_with_stb};

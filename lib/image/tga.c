#include "image/tga.h"

#include "image/stb.h"

#include <stb_image_write.h>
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

/* TGA has no signature, only fields with few valid values. */
static bool is_tga(struct fxb_bytes file)
{
    static const uint8_t types[] = {1, 2, 3, 9, 10, 11}, depths[] = {8, 15, 16, 24, 32};
    return file.size >= TGA_HEADER_BYTES && fxb_little_at(file, 1, 1) <= 1 &&
           memchr(types, file.data[2], sizeof types) &&
           memchr(depths, file.data[16], sizeof depths);
}

static bool holds_all_tga_pixels(struct fxb_bytes file, size_t area)
{
    const uint8_t *bytes = (const uint8_t *)file.data;
    const size_t size = file.size;
    const size_t pixel_bytes = (bytes[16] + 7U) / 8;
    const size_t palette_bytes = bytes[1] ? fxb_little_at(file, 5, 2) * ((bytes[7] + 7U) / 8) : 0;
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
    const uint32_t width = fxb_little_at(reader->file, 12, 2),
                   height = fxb_little_at(reader->file, 14, 2);
    const uint8_t *header = (const uint8_t *)reader->file.data;
    const int bits = header[header[1] ? 7 : 16]; /* of the palette's entries, if it has one */
    const bool is_grey = (header[2] & 3) == 3;
    reader->is_opaque = bits != (is_grey ? 16 : 32);
    /* stb_image honours the bit for rows that run upward, but not this one for right to left. */
    reader->orientation = header[17] & 16 ? FXB_FLIPPED_X : 0;
    return fxb_image_reader_accept(reader, width, height,
                                   holds_all_tga_pixels(reader->file, (size_t)width * height), err);
}

/* A header that counts no bits of alpha should mean that a fourth byte is padding. But many writers
 * store alpha and leave the count out, so only a picture that would be all clear is taken so. */
static bool read_tga(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    if (!fxb_stb_read(reader, index, pixels, err))
        return false;
    const size_t size = fxb_image_bytes(&reader->image);
    bool is_padding = !(reader->file.data[17] & 15);
    for (size_t at = 3; is_padding && at < size; at += 4)
        is_padding = !(*pixels)[at];
    for (size_t at = 3; is_padding && at < size; at += 4)
        (*pixels)[at] = 255;
    return true;
}

const struct fxb_image_format fxb_tga_format = {"TGA", is_tga, open_tga, .read = read_tga};

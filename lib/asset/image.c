/* Each decoder first checks that the file is long enough for the size that it claims, so that a
 * small file cannot ask for a gigabyte. */
#include "asset/image.h"

#include "asset/png_plain.h"
#include "base/limits.h"

#include <libexif/exif-data.h>
#include <spng.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFLATE_BEST_RATIO = 1032,
    JPEG_MOST_PIXELS_A_BYTE = 8 * 64, /* a block of 64 takes a bit at least */
    PNG_METADATA_BYTES = 128 << 20,
    TGA_HEADER_BYTES = 18,
};

bool fxb_image_check_size(const char *name, uint32_t width, uint32_t height, struct fxb_error *err)
{
    if (!width || !height)
        return fxb_reject(err, name, "the image has no pixels");
    if (width > FXB_MAX_SIDE || height > FXB_MAX_SIDE)
        return fxb_reject(err, name, "the image is %ux%u, over the limit of %d pixels a side",
                          width, height, FXB_MAX_SIDE);
    return true;
}

static bool cut_short(const char *name, uint32_t width, uint32_t height, struct fxb_error *err)
{
    return fxb_reject(err, name, "the file is cut short: it cannot hold the %ux%u pixels it claims",
                      width, height);
}

static bool damaged_png(const char *name, int status, struct fxb_error *err)
{
    return fxb_reject(err, name, "the PNG file is damaged: %s", spng_strerror(status));
}

static bool read_png(spng_ctx *png, const char *name, const uint8_t *bytes, size_t size,
                     struct fxb_image *out, struct fxb_error *err)
{
    static const uint8_t channels[] = {[SPNG_COLOR_TYPE_GRAYSCALE] = 1,
                                       [SPNG_COLOR_TYPE_TRUECOLOR] = 3,
                                       [SPNG_COLOR_TYPE_INDEXED] = 1,
                                       [SPNG_COLOR_TYPE_GRAYSCALE_ALPHA] = 2,
                                       [SPNG_COLOR_TYPE_TRUECOLOR_ALPHA] = 4};
    struct spng_ihdr header;
    int status = spng_get_ihdr(png, &header);
    if (status)
        return damaged_png(name, status, err);
    if (!fxb_image_check_size(name, header.width, header.height, err))
        return false;
    const size_t area = (size_t)header.width * header.height;
    if (area / 8 * channels[header.color_type] * header.bit_depth / DEFLATE_BEST_RATIO > size)
        return cut_short(name, header.width, header.height, err);

    const bool is_plain = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA &&
                          header.bit_depth == 8 && !header.interlace_method;
    uint8_t *pixels =
        is_plain ? fxb_png_read_plain(bytes, size, header.width, header.height) : NULL;
    if (!pixels) {
        pixels = fxb_alloc(area, 4);
        status = spng_decode_image(png, pixels, 4 * area, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
        if (!status)
            status = spng_decode_chunks(png); /* reaches the last of the pixels' checksums */
    }
    if (status) {
        free(pixels);
        return damaged_png(name, status, err);
    }
    *out = (struct fxb_image){(int)header.width, (int)header.height, pixels, 0};
    return true;
}

static bool decode_png(const char *name, const uint8_t *bytes, size_t size, struct fxb_image *out,
                       struct fxb_error *err)
{
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        fxb_fatal("out of memory");
    spng_set_chunk_limits(png, PNG_METADATA_BYTES, PNG_METADATA_BYTES);
    spng_set_png_buffer(png, bytes, size);
    const bool ok = read_png(png, name, bytes, size, out, err);
    spng_ctx_free(png);
    return ok;
}

static bool damaged(const char *name, const char *format, struct fxb_error *err)
{
    return fxb_reject(err, name, "the %s file is damaged, or of a kind that cannot be read: %s",
                      format, stbi_failure_reason());
}

static bool decode_with_stb(const char *name, const char *format, const uint8_t *bytes, size_t size,
                            struct fxb_image *out, struct fxb_error *err)
{
    int channels;
    out->pixels = stbi_load_from_memory(bytes, (int)size, &out->width, &out->height, &channels, 4);
    return out->pixels || damaged(name, format, err);
}

/* From 1, which is upright, to 8. */
static int exif_orientation(const uint8_t *bytes, size_t size)
{
    ExifData *exif = exif_data_new_from_data(bytes, (unsigned)size);
    if (!exif)
        return 1;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                : 1;
    exif_data_unref(exif);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

static void turn_upright(struct fxb_image *image, int orientation)
{
    /* How the stored picture's axes run in the upright one. */
    static const struct {
        bool is_transposed, reverses_x, reverses_y;
    } turns[] = {[2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
                 [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
                 [8] = {true, true, false}};
    if (orientation == 1)
        return;
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    const bool is_transposed = turns[orientation].is_transposed;
    uint8_t *upright = fxb_alloc(width * height, 4);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            const size_t u = turns[orientation].reverses_x ? width - 1 - x : x;
            const size_t v = turns[orientation].reverses_y ? height - 1 - y : y;
            memcpy(upright + 4 * (is_transposed ? u * height + v : v * width + u),
                   image->pixels + 4 * (y * width + x), 4);
        }
    }
    free((void *)image->pixels);
    image->pixels = upright;
    image->width = (int)(is_transposed ? height : width);
    image->height = (int)(is_transposed ? width : height);
}

static bool decode_jpeg(const char *name, const uint8_t *bytes, size_t size, struct fxb_image *out,
                        struct fxb_error *err)
{
    int width, height, channels;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return damaged(name, "JPEG", err);
    if (!fxb_image_check_size(name, (uint32_t)width, (uint32_t)height, err))
        return false;
    if ((size_t)width * (size_t)height / JPEG_MOST_PIXELS_A_BYTE > size)
        return cut_short(name, (uint32_t)width, (uint32_t)height, err);
    if (!decode_with_stb(name, "JPEG", bytes, size, out, err))
        return false;
    turn_upright(out, exif_orientation(bytes, size));
    return true;
}

/* TGA has no signature, only fields with few valid values. */
static bool is_tga(const uint8_t *bytes, size_t size)
{
    static const uint8_t types[] = {1, 2, 3, 9, 10, 11}, depths[] = {8, 15, 16, 24, 32};
    return size >= TGA_HEADER_BYTES && bytes[1] <= 1 && memchr(types, bytes[2], sizeof types) &&
           memchr(depths, bytes[16], sizeof depths);
}

static uint32_t little_16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

/* stb_image makes up the pixels that a short file lacks. */
static bool holds_all_tga_pixels(const uint8_t *bytes, size_t size, size_t area)
{
    const size_t pixel_bytes = (bytes[16] + 7U) / 8;
    const size_t palette_bytes = bytes[1] ? little_16(bytes + 5) * ((bytes[7] + 7U) / 8) : 0;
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

static bool decode_tga(const char *name, const uint8_t *bytes, size_t size, struct fxb_image *out,
                       struct fxb_error *err)
{
    const uint32_t width = little_16(bytes + 12), height = little_16(bytes + 14);
    if (!fxb_image_check_size(name, width, height, err))
        return false;
    if (!holds_all_tga_pixels(bytes, size, (size_t)width * height))
        return cut_short(name, width, height, err);
    if (!decode_with_stb(name, "TGA", bytes, size, out, err))
        return false;
    /* stb_image honours the bit for rows that run upward, but not this one for right to left. */
    turn_upright(out, bytes[17] & 16 ? 2 : 1);
    return true;
}

static bool starts_with(const void *bytes, size_t size, const char *signature)
{
    return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

bool fxb_image_decode(const char *name, const void *bytes, size_t size, struct fxb_image *out,
                      struct fxb_error *err)
{
    struct fxb_image image;
    bool ok;
    if (size > FXB_MAX_ASSET_BYTES)
        ok = fxb_reject(err, name, "the image is larger than the limit of %d MiB",
                        FXB_MAX_ASSET_BYTES >> 20);
    else if (starts_with(bytes, size, "\x89PNG"))
        ok = decode_png(name, bytes, size, &image, err);
    else if (starts_with(bytes, size, "\xFF\xD8\xFF"))
        ok = decode_jpeg(name, bytes, size, &image, err);
    else if (is_tga(bytes, size))
        ok = decode_tga(name, bytes, size, &image, err);
    else if (starts_with(bytes, size, "version https://git-lfs"))
        ok = fxb_reject(err, name, "this is a Git LFS pointer, not the image") ||
             fxb_hint(err, "run `git lfs pull`");
    else
        ok = fxb_reject(err, name, "this is not a PNG, JPEG or TGA image");
    if (!ok)
        return false;
    image.hash = fxb_hash(bytes, size, 0);
    *out = image;
    return true;
}

#include "image/deflate.h"
#include "image/png_plain.h"
#include "image/reader.h"

#include <spng.h>

enum { METADATA_BYTES = 128 << 20 };

static bool is_png(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, "\x89PNG", 4);
}

static bool check(const struct fxb_image_reader *reader, int status, struct fxb_error *err)
{
    if (status == SPNG_EMEM)
        fxb_fatal("out of memory");
    return !status ||
           fxb_reject(err, reader->name, "the PNG file is damaged: %s", spng_strerror(status));
}

static void free_context(void *png)
{
    spng_ctx_free(png);
}

static spng_ctx *start(const struct fxb_image_reader *reader)
{
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        fxb_fatal("out of memory");
    spng_set_chunk_limits(png, METADATA_BYTES, METADATA_BYTES);
    spng_set_png_buffer(png, reader->file.data, reader->file.size);
    return png;
}

static bool open_png(struct fxb_image_reader *reader, struct fxb_error *err)
{
    static const uint8_t channels[] = {[SPNG_COLOR_TYPE_GRAYSCALE] = 1,
                                       [SPNG_COLOR_TYPE_TRUECOLOR] = 3,
                                       [SPNG_COLOR_TYPE_INDEXED] = 1,
                                       [SPNG_COLOR_TYPE_GRAYSCALE_ALPHA] = 2,
                                       [SPNG_COLOR_TYPE_TRUECOLOR_ALPHA] = 4};
    spng_ctx *png = start(reader);
    fxb_arena_defer(reader->arena, free_context, png);
    struct spng_ihdr *header = reader->state = FXB_NEW(reader->arena, struct spng_ihdr, 1);
    if (!check(reader, spng_get_ihdr(png, header), err))
        return false;
    const size_t raw_bytes = (size_t)header->width * header->height / 8 *
                             channels[header->color_type] * header->bit_depth;
    if (!fxb_image_reader_accept(reader, header->width, header->height,
                                 raw_bytes / FXB_DEFLATE_BEST_RATIO <= reader->file.size, err))
        return false;
    reader->image.type = header->bit_depth == 16 ? FXB_CHANNEL_UINT16 : FXB_CHANNEL_UINT8;
    struct spng_iccp profile;
    struct spng_trns clear;
    if (!spng_get_iccp(png, &profile))
        reader->profile = (struct fxb_bytes){profile.profile, profile.profile_len};
    reader->is_opaque = channels[header->color_type] % 2 && spng_get_trns(png, &clear);
    return true;
}

static bool read_png(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    (void)index;
    const struct spng_ihdr *header = reader->state;
    if (header->color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA && header->bit_depth == 8 &&
        !header->interlace_method &&
        (*pixels = fxb_png_read_plain((const uint8_t *)reader->file.data, reader->file.size,
                                      header->width, header->height)))
        return true;
    const size_t size = fxb_image_bytes(&reader->image);
    *pixels = fxb_alloc(size, 1);
    spng_ctx *png = start(reader);
    int status = spng_decode_image(png, *pixels, size,
                                   header->bit_depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    if (!status)
        status = spng_decode_chunks(png); /* reaches the last of the pixels' checksums */
    spng_ctx_free(png);
    return check(reader, status, err);
}

const struct fxb_image_format fxb_png_format = {"PNG", is_png, open_png, .read = read_png};

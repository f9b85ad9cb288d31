#include "image/picture.h"

#include "base/limits.h"
#include "base/path.h"
#include "image/dds.h"
#include "image/exr.h"
#include "image/ktx.h"
#include "image/png.h"
#include "image/reader.h"
#include "image/tga.h"
#include "image/webp.h"

#include <webp/decode.h>

bool fxb_picture_encode(const struct fxb_picture *picture,
                        const struct fxb_picture_options *options, struct fxb_pool *pool,
                        struct fxb_buffer *file, struct fxb_error *err)
{
    const bool as_exr = fxb_path_ends_with(options->path, ".exr");
    const bool as_webp = fxb_path_ends_with(options->path, ".webp");
    const bool as_tga = fxb_path_ends_with(options->path, ".tga");
    const bool as_dds = fxb_path_ends_with(options->path, ".dds");
    const bool as_ktx = fxb_path_ends_with(options->path, ".ktx");
    if (as_exr != (picture->type == FXB_CHANNEL_HALF) ||
        ((as_webp || as_tga || as_dds || as_ktx || options->colors) &&
         picture->type != FXB_CHANNEL_UINT8))
        return fxb_fail(err, options->path, "the format cannot hold channels of this type");
    fxb_buffer_resize(file, 0);
    if (as_exr)
        return fxb_exr_encode(picture, options, pool, file, err);
    if (as_webp)
        return fxb_webp_encode(picture, options, file, err);
    if (as_ktx)
        return fxb_ktx_encode(picture, options, pool, file, err);
    if (as_tga)
        fxb_tga_encode(picture, file);
    else if (as_dds)
        fxb_dds_encode(picture, options, pool, file);
    else if (options->colors)
        fxb_png_encode_palette(picture, options, pool, file);
    else
        return fxb_png_encode(picture, options->channels, options->compression, pool, file, err);
    return true;
}

static bool is_dds(struct fxb_bytes file)
{
    return fxb_dds_format.recognises(file);
}

static bool is_ktx(struct fxb_bytes file)
{
    return fxb_ktx_format.recognises(file);
}

bool fxb_picture_decode(const char *name, struct fxb_bytes file, int level, struct fxb_image *out,
                        struct fxb_error *err)
{
    if (level)
        return (is_dds(file) ? fxb_dds_decode : fxb_ktx_decode)(name, file, level, out, err);
    return fxb_image_read_once(
        (struct fxb_image_reader){.name = name, .file = file, .keeps_form = true}, true, out, err);
}

int fxb_picture_levels(struct fxb_bytes file)
{
    return is_dds(file) ? fxb_dds_levels(file) : is_ktx(file) ? fxb_ktx_levels(file) : 1;
}

void fxb_picture_describe(struct fxb_bytes file, struct fxb_buffer *text)
{
    enum { PNG_DEPTH = 24, PNG_COLOUR, TGA_DEPTH = 16, WEBP_LOSSLESS = 2 };
    static const char *const colours[] = {[FXB_PNG_GREY] = "grey",
                                          [FXB_PNG_RGB] = "RGB",
                                          [FXB_PNG_PALETTE] = "palette",
                                          [FXB_PNG_GREY_ALPHA] = "grey and alpha",
                                          [FXB_PNG_RGBA] = "RGBA"};
    const uint8_t *bytes = (const uint8_t *)file.data;
    WebPBitstreamFeatures webp;
    if (is_dds(file))
        fxb_dds_describe(file, text);
    else if (is_ktx(file))
        fxb_ktx_describe(file, text);
    else if (fxb_exr_format.recognises(file))
        fxb_exr_describe(file, text);
    else if (fxb_webp_format.recognises(file) &&
             WebPGetFeatures(bytes, file.size, &webp) == VP8_STATUS_OK)
        fxb_buffer_text(text, webp.has_animation             ? "animated WebP"
                              : webp.format == WEBP_LOSSLESS ? "lossless WebP"
                                                             : "lossy WebP");
    else if (fxb_bytes_hold(file, 0, "\x89PNG", 4) && file.size > PNG_COLOUR &&
             bytes[PNG_COLOUR] < FXB_COUNT(colours) && colours[bytes[PNG_COLOUR]])
        fxb_buffer_printf(text, "%d-bit %s PNG", bytes[PNG_DEPTH], colours[bytes[PNG_COLOUR]]);
    else if (fxb_bytes_hold(file, 1, "\0\x0A", 2) && file.size > TGA_DEPTH)
        fxb_buffer_printf(text, "%d-bit run-length TGA", bytes[TGA_DEPTH]);
    else
        fxb_buffer_text(text, "none that fxbake writes");
}

static bool read_file(const char *path, bool has_pixels, struct fxb_image *out,
                      struct fxb_error *err)
{
    struct fxb_load load = {.arena = fxb_arena_create()};
    const struct fxb_source *source;
    const bool ok = fxb_load_file(&load, path, FXB_MAX_ASSET_BYTES, &source, err) &&
                    fxb_image_read_once((struct fxb_image_reader){.name = path,
                                                                  .file = fxb_source_bytes(source),
                                                                  .keeps_form = true},
                                        has_pixels, out, err);
    fxb_arena_free(load.arena);
    return ok;
}

bool fxb_picture_read(const char *path, struct fxb_image *out, struct fxb_error *err)
{
    return read_file(path, true, out, err);
}

bool fxb_picture_measure(const char *path, struct fxb_image *out, struct fxb_error *err)
{
    return read_file(path, false, out, err);
}

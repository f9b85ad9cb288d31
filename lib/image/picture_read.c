/* Reading a file as it is stored, to compare it or to pack it. */
#include "image/picture.h"

#include "base/limits.h"
#include "image/dds.h"
#include "image/exr.h"
#include "image/ktx.h"
#include "image/png.h"
#include "image/reader.h"

#include <webp/decode.h>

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
    return fxb_image_read_once(
        (struct fxb_image_reader){.name = name, .file = file, .keeps_form = true, .level = level},
        true, out, err);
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
    else if (fxb_png_format.recognises(file) && file.size > PNG_COLOUR &&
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

#include "image/reader.h"

#include "base/limits.h"
#include "base/provenance.h"

#include <stdlib.h>
#include <string.h>

/* TGA has no signature, so it comes last. */
static const struct fxb_image_format *const formats[] = {
    &fxb_apng_format,          &fxb_png_format,  &fxb_jpeg_format,     &fxb_gif_format,
    &fxb_animated_webp_format, &fxb_webp_format, &fxb_bmp_format,      &fxb_dds_format,
    &fxb_ktx_format,           &fxb_exr_format,  &fxb_aseprite_format, &fxb_video_format,
    &fxb_svg_format,           &fxb_tga_format};

const struct fxb_image_format *fxb_image_format_of(struct fxb_bytes file)
{
    for (size_t i = 0; i < FXB_COUNT(formats); i++)
        if (formats[i]->recognises(file))
            return formats[i];
    return NULL;
}

bool fxb_image_reader_accept(struct fxb_image_reader *reader, uint32_t width, uint32_t height,
                             bool is_whole, struct fxb_error *err)
{
    if (!fxb_image_check_size(reader->name, width, height, err))
        return false;
    reader->image.width = (int)width;
    reader->image.height = (int)height;
    return is_whole ||
           fxb_reject(err, reader->name,
                      "the file is cut short: it cannot hold the %ux%u pixels it claims", width,
                      height);
}

bool fxb_image_reader_add_frame(struct fxb_image_reader *reader, double seconds,
                                struct fxb_error *err)
{
    if (reader->count == FXB_MAX_FRAMES)
        return fxb_reject(err, reader->name, "it has more than the limit of %d frames",
                          FXB_MAX_FRAMES);
    *FXB_APPEND(reader->arena, reader->seconds, reader->count) = seconds;
    return true;
}

bool fxb_image_reader_reject(const struct fxb_image_reader *reader, const char *cause,
                             struct fxb_error *err)
{
    return fxb_reject(err, reader->name,
                      "the %s file is damaged, or of a kind that cannot be read: %s",
                      reader->format->name, cause);
}

static bool reject_unknown(const struct fxb_image_reader *reader, struct fxb_error *err)
{
    if (fxb_bytes_match(reader->file, "version https://git-lfs"))
        return fxb_reject(err, reader->name, "this is a Git LFS pointer, not the image") ||
               fxb_hint(err, "run `git lfs pull`");
    return fxb_reject(err, reader->name, "this is not an image of a format that fxbake reads") ||
           fxb_hint(err, "save it as PNG, JPEG, GIF, WebP, BMP, TGA, DDS, EXR, SVG or Aseprite, or "
                         "as a video");
}

bool fxb_image_reader_open(struct fxb_image_reader *reader, struct fxb_error *err)
{
    if (!(reader->format = fxb_image_format_of(reader->file)))
        return reject_unknown(reader, err);
    if (reader->file.size > FXB_MAX_ASSET_BYTES && !reader->format->has_frames)
        return fxb_reject(err, reader->name, "the image is larger than the limit of %d MiB",
                          FXB_MAX_ASSET_BYTES >> 20);
    if (reader->layer && reader->format != &fxb_aseprite_format)
        return fxb_reject(err, reader->name, "only an Aseprite file has layers");
    reader->codec = reader->format->name;
    reader->comment = reader->file;
    if (!reader->format->open(reader, err))
        return false;
    reader->count += !reader->count;
    struct fxb_provenance record;
    fxb_provenance_find(reader->file, &record);
    reader->image.is_premultiplied |= record.alpha != FXB_ALPHA_STRAIGHT;
    reader->stored = (struct fxb_pixel_form){reader->image.type, .alpha = record.alpha};
    /* Such a file is sRGB-encoded after premultiplying, which only linear light can undo. */
    if (record.alpha == FXB_ALPHA_PREMULTIPLIED_LINEAR && !reader->keeps_form &&
        reader->orientation <= 1)
        reader->image.type = FXB_CHANNEL_HALF;
    fxb_image_turn_upright(&reader->image, reader->orientation);
    return true;
}

static bool advance_to(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                       struct fxb_error *err)
{
    const uint8_t *canvas;
    reader->next = index < reader->next ? 0 : reader->next;
    do {
        const bool ok = reader->format->advance(reader, &canvas, err);
        reader->next = ok ? reader->next + 1 : 0;
        if (!ok)
            return false;
    } while (reader->next <= index);
    const size_t size = fxb_image_bytes(&reader->image);
    *pixels = memcpy(fxb_realloc(NULL, size, 1), canvas, size);
    return true;
}

bool fxb_image_reader_read(struct fxb_image_reader *reader, int index, struct fxb_image *out,
                           struct fxb_error *err)
{
    uint8_t *pixels = NULL;
    /* The format sizes its pixels by the image, so it must see the type that the file has. */
    const enum fxb_channel_type type = reader->image.type;
    reader->image.type = reader->stored.type;
    const bool ok =
        (reader->format->read ? reader->format->read : advance_to)(reader, index, &pixels, err);
    reader->image.type = type;
    if (!ok) {
        free(pixels);
        return false;
    }
    /* Turning it twice gives the size that it is stored with. */
    *out = reader->image;
    fxb_image_turn_upright(out, reader->orientation);
    out->pixels = pixels;
    if (out->type != reader->stored.type) {
        out->pixels = fxb_image_convert(
            out, reader->stored, (struct fxb_pixel_form){out->type, FXB_ALPHA_PREMULTIPLIED, true});
        free(pixels);
    }
    fxb_image_turn_upright(out, reader->orientation);
    if (reader->profile.size) {
        const size_t size = fxb_image_bytes(out);
        out->pixels = pixels = fxb_realloc((void *)out->pixels, size + reader->profile.size, 1);
        out->profile =
            (struct fxb_bytes){memcpy(pixels + size, reader->profile.data, reader->profile.size),
                               reader->profile.size};
    }
    return true;
}

bool fxb_image_read_once(struct fxb_image_reader reader, bool has_pixels, struct fxb_image *out,
                         struct fxb_error *err)
{
    reader.arena = fxb_arena_create();
    const bool ok = fxb_image_reader_open(&reader, err) &&
                    (!has_pixels || fxb_image_reader_read(&reader, 0, out, err));
    if (!has_pixels)
        *out = reader.image;
    fxb_arena_free(reader.arena);
    return ok;
}

bool fxb_image_decode(const char *name, struct fxb_bytes file, struct fxb_image *out,
                      struct fxb_error *err)
{
    return fxb_image_read_once((struct fxb_image_reader){.name = name, .file = file}, true, out,
                               err);
}

bool fxb_image_measure(const char *name, struct fxb_bytes file, struct fxb_image *out,
                       struct fxb_error *err)
{
    return fxb_image_read_once((struct fxb_image_reader){.name = name, .file = file}, false, out,
                               err);
}

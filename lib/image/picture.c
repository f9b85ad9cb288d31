/* The writer that a path asks for. */
#include "image/picture.h"

#include "base/path.h"
#include "image/dds.h"
#include "image/exr.h"
#include "image/ktx.h"
#include "image/png.h"
#include "image/tga.h"
#include "image/webp.h"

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

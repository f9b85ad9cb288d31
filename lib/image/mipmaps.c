#include "image/mipmaps.h"

#include "base/integer.h"

#include <stb_image_resize.h>
#include <stdlib.h>

enum { BAND_HEIGHT = 64 };

int fxb_mipmap_levels(int64_t width, int64_t height)
{
    int levels = 1;
    while ((width | height) >> levels)
        levels++;
    return levels;
}

bool fxb_alpha_is_coverage(const struct fxb_picture_options *options)
{
    return !options->is_data && options->channels != 1 && options->channels != 3;
}

struct halving {
    struct fxb_picture from, to;
    bool weighs_by_alpha;
    int band_height; /* in `to` */
};

/* Straight colour is weighted by alpha, so that clear pixels do not darken the smaller levels. */
static void halve_band(void *context, int index)
{
    const struct halving *halving = context;
    const struct fxb_picture *from = &halving->from, *to = &halving->to;
    const int top = index * halving->band_height;
    const int height = MIN(halving->band_height, to->height - top);
    const int flags = halving->weighs_by_alpha ? 0 : STBIR_FLAG_ALPHA_PREMULTIPLIED;
    if (!stbir_resize_uint8_generic(fxb_picture_at(from, 0, 2 * top), from->width,
                                    height == to->height ? from->height : 2 * height,
                                    (int)from->stride, (uint8_t *)fxb_picture_at(to, 0, top),
                                    to->width, height, 0, 4, 3, flags, STBIR_EDGE_CLAMP,
                                    STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR, NULL))
        fxb_fatal("out of memory");
}

void fxb_mipmap_halve(struct fxb_picture *level, const struct fxb_picture *first,
                      const struct fxb_picture_options *options, struct fxb_pool *pool)
{
    const int width = MAX(level->width / 2, 1), height = MAX(level->height / 2, 1);
    struct halving halving = {
        *level,
        fxb_picture_of(fxb_alloc((size_t)width * (size_t)height, 4), width, height, level->type),
        options->alpha == FXB_ALPHA_STRAIGHT && fxb_alpha_is_coverage(options),
        level->height % 2 ? height : BAND_HEIGHT, /* at an odd height, bands would share rows */
    };
    fxb_pool_for(pool, fxb_divide_up(height, halving.band_height), halve_band, &halving);
    fxb_mipmap_free(level, first);
    *level = halving.to;
}

void fxb_mipmap_free(const struct fxb_picture *level, const struct fxb_picture *first)
{
    if (level->pixels != first->pixels)
        free((void *)level->pixels);
}

void fxb_mipmap_describe(int levels, int64_t width, int64_t height, struct fxb_buffer *text)
{
    if (levels > 1 && levels == fxb_mipmap_levels(width, height))
        fxb_buffer_text(text, " with mipmaps");
    else if (levels > 1)
        fxb_buffer_printf(text, " with %d levels", levels);
}

#include "image/image.h"

#include "base/limits.h"
#include "base/simd.h"
#include "image/channels.h"

#include <stdlib.h>
#include <string.h>

size_t fxb_image_bytes(const struct fxb_image *image)
{
    return fxb_pixel_bytes(image->type) * (size_t)image->width * (size_t)image->height;
}

bool fxb_image_check_size(const char *name, uint32_t width, uint32_t height, struct fxb_error *err)
{
    if (!width || !height)
        return fxb_reject(err, name, "the image has no pixels");
    if (width > FXB_MAX_SIDE || height > FXB_MAX_SIDE)
        return fxb_reject(err, name, "the image is %ux%u, over the limit of %d pixels a side",
                          width, height, FXB_MAX_SIDE);
    return true;
}

void fxb_image_turn_upright(struct fxb_image *image, int orientation)
{
    /* How the stored picture's axes run in the upright one. */
    static const struct {
        bool is_transposed, reverses_x, reverses_y;
    } turns[] = {[2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
                 [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
                 [8] = {true, true, false}};
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    const bool is_transposed = turns[orientation].is_transposed;
    image->width = (int)(is_transposed ? height : width);
    image->height = (int)(is_transposed ? width : height);
    if (orientation <= 1 || !image->pixels)
        return;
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
}

FXB_VECTORISED static unsigned find_alphas(const uint8_t *pixels, size_t count)
{
    uint8_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t alpha = pixels[4 * i + 3];
        found |= alpha == 0 ? FXB_HAS_CLEAR : alpha < 255 ? FXB_HAS_PARTIAL : 0;
    }
    return found;
}

unsigned fxb_image_alphas(const struct fxb_image *image)
{
    const size_t count = (size_t)image->width * (size_t)image->height;
    if (image->type == FXB_CHANNEL_UINT8)
        return find_alphas(image->pixels, count);
    const uint16_t *channels = (const void *)image->pixels;
    const uint16_t one = image->type == FXB_CHANNEL_HALF ? FXB_HALF_ONE : UINT16_MAX;
    unsigned found = 0;
    for (size_t i = 3; i < 4 * count; i += 4)
        found |= channels[i] == 0 ? FXB_HAS_CLEAR : channels[i] < one ? FXB_HAS_PARTIAL : 0;
    return found;
}

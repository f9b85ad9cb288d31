/* `colors`: a PNG file with a palette, which has alpha. */
#include "base/integer.h"
#include "image/png.h"
#include "image/quantiser.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Straight colour is quantised as it shows, times alpha. With this much more, a faint pixel
     * keeps a hue, which filtering mixes into its neighbours. */
    LEAST_WEIGHT = 8,
    CLEAR_SHARE = 24, /* one entry in so many is for the colour that is bled under alpha 0 */
    NEARLY_OPAQUE = 253,
};

static int weight_of(int alpha)
{
    return alpha + LEAST_WEIGHT * (255 - alpha) / 255;
}

/* Of straight pixels: the visible ones times their weights, or the clear ones as opaque. The rest
 * are 0. */
static void select_pixels(const struct fxb_picture *picture, bool are_clear, uint8_t *to)
{
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = fxb_picture_at(picture, 0, y);
        for (int x = 0; x < picture->width; x++, pixel += 4, to += 4) {
            const bool is_taken =
                are_clear ? !pixel[3] && (pixel[0] | pixel[1] | pixel[2]) : pixel[3];
            const int weight = !is_taken ? 0 : are_clear ? 255 : weight_of(pixel[3]);
            for (int c = 0; c < 3; c++)
                to[c] = (uint8_t)((pixel[c] * weight + 127) / 255);
            to[3] = are_clear ? (uint8_t)weight : pixel[3];
        }
    }
}

/* Adds up to `most` entries to `all`, and sets the indices of the pixels that are not 0. */
static void quantise(const struct fxb_picture *picture, int most, struct fxb_palette_colors *all,
                     uint8_t *indices)
{
    const size_t count = (size_t)picture->width * (size_t)picture->height;
    uint8_t *own = fxb_alloc(count, 1);
    struct fxb_quantiser *quantiser = fxb_quantiser_create(true);
    fxb_quantiser_count(quantiser, picture);
    const struct fxb_palette_colors *colors = fxb_quantiser_choose(quantiser, most + 1);
    fxb_quantiser_map(quantiser, picture, own);
    for (size_t i = 0; i < count; i++)
        indices[i] = own[i] ? (uint8_t)(all->count + own[i] - 1) : indices[i];
    for (int i = 1; i < colors->count; i++)
        memcpy(all->rgba[all->count++], colors->rgba[i], 4);
    fxb_quantiser_free(quantiser);
    free(own);
}

static void quantise_straight(const struct fxb_picture *picture, int most,
                              struct fxb_palette_colors *all, uint8_t *indices)
{
    struct fxb_picture part = fxb_picture_of(NULL, picture->width, picture->height, picture->type);
    uint8_t *pixels = fxb_alloc(fxb_picture_bytes(&part), 1);
    part.pixels = pixels;
    select_pixels(picture, true, pixels);
    if (most > 1)
        quantise(&part, MAX(most / CLEAR_SHARE, 1), all, indices);
    const int first_visible = all->count;
    for (int i = 0; i < first_visible; i++)
        all->rgba[i][3] = 0;
    select_pixels(picture, false, pixels);
    quantise(&part, most + 1 - first_visible, all, indices);
    free(pixels);
    for (int i = first_visible; i < all->count; i++) {
        uint8_t *entry = all->rgba[i];
        const int weight = weight_of(entry[3]);
        for (int c = 0; c < 3; c++)
            entry[c] = (uint8_t)MIN((entry[c] * 255 + weight / 2) / weight, 255);
        entry[3] = entry[3] >= NEARLY_OPAQUE ? 255 : entry[3];
    }
}

static bool has_blank_pixel(const struct fxb_picture *picture)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            if (memcmp(fxb_picture_at(picture, x, y), (uint8_t[4]){0}, 4) == 0)
                return true;
    return false;
}

void fxb_png_encode_palette(const struct fxb_picture *picture,
                            const struct fxb_picture_options *options, struct fxb_pool *pool,
                            struct fxb_buffer *file)
{
    if (!fxb_png_add_indexed(picture, options->colors, options->compression, pool, file)) {
        const size_t count = (size_t)picture->width * (size_t)picture->height;
        /* Entry 0 is for pixels that are all 0, if there are any. */
        struct fxb_palette_colors all = {.count = 1};
        const int most = MIN(options->colors - has_blank_pixel(picture), FXB_PALETTE_SIZE - 1);
        uint8_t *indices = fxb_alloc(count, 1);
        (fxb_color_is_straight(options) ? quantise_straight : quantise)(picture, most, &all,
                                                                        indices);
        uint8_t *pixels = fxb_alloc(count, 4);
        for (size_t i = 0; i < count; i++)
            memcpy(pixels + 4 * i, all.rgba[indices[i]], 4);
        const struct fxb_picture reduced =
            fxb_picture_of(pixels, picture->width, picture->height, picture->type);
        fxb_png_add_indexed(&reduced, FXB_PALETTE_SIZE, options->compression, pool, file);
        free(pixels);
        free(indices);
    }
    fxb_png_add_chunk(file, "IEND", "", 0);
}

#include "image/mipmaps.h"

#include "base/integer.h"

#include <math.h>
#include <stdlib.h>

enum { BAND_HEIGHT = 64 };

int fxb_mipmap_levels(int64_t width, int64_t height)
{
    int levels = 1;
    while ((width | height) >> levels)
        levels++;
    return levels;
}

struct halving {
    struct fxb_picture from, to;
    bool weighs_by_alpha;
};

/* The pixels that one of a smaller level covers along an axis, and how much of each. Of an odd
 * length it covers parts of three. */
struct span {
    int first, count;
    uint64_t shares[3];
};

static struct span span_of(int at, int from, int to)
{
    if (from % 2 == 0)
        return (struct span){2 * at, 2, {1, 1}};
    if (from == to)
        return (struct span){at, 1, {1}};
    return (struct span){2 * at, 3, {(uint64_t)(to - at), (uint64_t)to, (uint64_t)at + 1}};
}

/* Straight colour is weighted by alpha, so that clear pixels do not darken the smaller levels. */
static void average(const struct halving *halving, struct span across, struct span down,
                    uint8_t out[4])
{
    uint64_t area = 0, plain[4] = {0}, weighted[3] = {0};
    for (int y = 0; y < down.count; y++) {
        const uint8_t *pixel = fxb_picture_at(&halving->from, across.first, down.first + y);
        for (int x = 0; x < across.count; x++, pixel += 4) {
            const uint64_t share = across.shares[x] * down.shares[y];
            area += share;
            for (int c = 0; c < 4; c++)
                plain[c] += share * pixel[c];
            for (int c = 0; c < 3; c++)
                weighted[c] += share * pixel[c] * pixel[3];
        }
    }
    for (int c = 0; c < 4; c++) {
        const bool weighs = halving->weighs_by_alpha && c < 3 && plain[3];
        const double mean =
            weighs ? (double)weighted[c] / (double)plain[3] : (double)plain[c] / (double)area;
        out[c] = (uint8_t)lrint(mean);
    }
}

static void halve_band(void *context, int index)
{
    const struct halving *halving = context;
    const struct fxb_picture *from = &halving->from, *to = &halving->to;
    for (int y = index * BAND_HEIGHT; y < MIN((index + 1) * BAND_HEIGHT, to->height); y++)
        for (int x = 0; x < to->width; x++)
            average(halving, span_of(x, from->width, to->width),
                    span_of(y, from->height, to->height), (uint8_t *)fxb_picture_at(to, x, y));
}

void fxb_mipmap_halve(struct fxb_picture *level, const struct fxb_picture *first,
                      const struct fxb_picture_options *options, struct fxb_pool *pool)
{
    const int width = MAX(level->width / 2, 1), height = MAX(level->height / 2, 1);
    struct halving halving = {
        *level,
        fxb_picture_of(fxb_alloc((size_t)width * (size_t)height, 4), width, height, level->type),
        fxb_color_is_straight(options),
    };
    fxb_pool_for(pool, fxb_divide_up(height, BAND_HEIGHT), halve_band, &halving);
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

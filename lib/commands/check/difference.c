/* Devices agree within the tolerance but for the odd pixel, at which a sample falls on the other
 * side of an edge. Such outliers lie apart, while those of a changed digit lie together. */
#include "commands/check/difference.h"

#include "output/box.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_ALLOWED = 8, /* outliers in a frame; and one more for each so many pixels: */
    PIXELS_PER_OUTLIER = 1024,
    REACH = 2,           /* within which outliers lie together */
    MOST_NEARBY = 2,     /* others within that reach */
    SIGN_OF_DEVICE = 32, /* pixels within the tolerance; a small change leaves fewer */
    SAMPLES = 4,         /* in a pixel of a mesh */
    ONE_SAMPLE = 256 / SAMPLES,
    BLOCKS_AROUND = 16, /* in which the size of a block is looked for */

    NOISE_BLOCK = 16,
    NOISE_GAIN = 8, /* a block's mean may differ by this many times the tolerance */
};

struct measure {
    const struct fxb_tolerance *tolerance;
    const struct fxb_picture *pair;
    uint8_t *excess; /* for each pixel, by how much it is past the tolerance */
    int64_t rounded; /* the pixels that differ within it */
};

static int distance(const struct fxb_tolerance *tolerance, const uint8_t *a, const uint8_t *b)
{
    int largest = 0;
    for (int i = 0; i < 4; i++)
        largest = MAX(largest, abs(fxb_seen(tolerance, a, i) - fxb_seen(tolerance, b, i)));
    return largest;
}

static uint8_t *excess_at(const struct measure *measure, int x, int y)
{
    return &measure->excess[(size_t)y * (size_t)measure->pair->width + (size_t)x];
}

static struct fxb_box within_picture(const struct measure *measure, struct fxb_box box)
{
    return fxb_box_overlap(box,
                           (struct fxb_box){0, 0, measure->pair->width, measure->pair->height});
}

static int count_beyond(const struct measure *measure, struct fxb_box box, int excess)
{
    int count = 0;
    box = within_picture(measure, box);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            count += *excess_at(measure, x, y) > excess;
    return count;
}

static int count_outliers(const struct measure *measure, struct fxb_box box)
{
    return count_beyond(measure, box, 0);
}

/* How one picture's pixel fits among the nine pixels that the other has there. */
struct fit {
    int contrast;    /* the widest range of a channel */
    bool is_between; /* it lies within each channel's range */
    bool is_copy;    /* it has the colour of one of them */
};

static struct fit fit_among(const struct measure *measure, int which, int x, int y)
{
    const struct fxb_tolerance *tolerance = measure->tolerance;
    const uint8_t *pixel = fxb_picture_at(&measure->pair[which], x, y);
    const struct fxb_box box = within_picture(measure, (struct fxb_box){x - 1, y - 1, 3, 3});
    struct fit fit = {.is_between = true};
    int low[4] = {255, 255, 255, 255}, high[4] = {0};
    for (int i = 0; i < box.width * box.height; i++) {
        const uint8_t *other =
            fxb_picture_at(&measure->pair[!which], box.x + i % box.width, box.y + i / box.width);
        fit.is_copy |= distance(tolerance, pixel, other) <= tolerance->channel;
        for (int c = 0; c < 4; c++) {
            low[c] = MIN(low[c], fxb_seen(tolerance, other, c));
            high[c] = MAX(high[c], fxb_seen(tolerance, other, c));
        }
    }
    for (int c = 0; c < 4; c++) {
        const int value = fxb_seen(tolerance, pixel, c);
        fit.contrast = MAX(fit.contrast, high[c] - low[c]);
        fit.is_between &= MAX(low[c] - value, value - high[c]) <= tolerance->channel;
    }
    return fit;
}

static struct fxb_box nearby(int x, int y)
{
    return fxb_box_grown((struct fxb_box){x, y, 1, 1}, REACH);
}

/* A device chooses where in a partly covered pixel it shades a triangle, which leaves faint
 * outliers along edges. Only the stronger ones must lie apart, or in a line. */
static bool is_rounded_in_mesh(const struct measure *measure, int x, int y, int contrast)
{
    const int excess = *excess_at(measure, x, y), faint = 2 * measure->tolerance->channel;
    const struct fxb_box box = nearby(x, y);
    const int together = count_beyond(measure, box, faint);
    const int in_line =
        MAX(count_beyond(measure, (struct fxb_box){box.x, y, box.width, 1}, faint),
            count_beyond(measure, (struct fxb_box){x, box.y, 1, box.height}, faint));
    if (excess > ONE_SAMPLE || (excess > faint && together > in_line + MOST_NEARBY))
        return false;
    /* A level or upright edge may cross a whole row of samples. */
    return excess <= (together > 1 + MOST_NEARBY ? contrast / 2 : contrast);
}

static bool is_rounded_pixel(const struct measure *measure, int x, int y)
{
    const struct fxb_tolerance *tolerance = measure->tolerance;
    const int excess = *excess_at(measure, x, y);
    const bool is_sparse = count_outliers(measure, nearby(x, y)) <= 1 + MOST_NEARBY;
    const bool is_alone = is_sparse && count_beyond(measure, nearby(x, y), excess / SAMPLES) == 1;
    const struct fit old = fit_among(measure, 0, x, y), new = fit_among(measure, 1, x, y);
    const int contrast = MIN(old.contrast, new.contrast);

    /* A steep slope has moved by a small part of a pixel. */
    if (is_sparse && excess <= contrast / SAMPLES)
        return true;
    /* A hard edge has crossed the middle of one pixel. */
    if (is_alone && old.is_between && new.is_between &&
        (excess <= ONE_SAMPLE || old.is_copy || new.is_copy))
        return true;
    /* The rest look like a changed dot, so they need the frame to be from another device. */
    if (measure->rounded < SIGN_OF_DEVICE)
        return false;
    if (is_alone && excess <= MIN(contrast, 2 * tolerance->channel))
        return true;
    /* Two triangles both cover the pixel, or neither does; or a sample has met a sliver. */
    if (tolerance->drawing & FXB_DRAWS_TRIANGLES &&
        (is_alone || (is_sparse && excess <= ONE_SAMPLE)))
        return true;
    return tolerance->drawing & FXB_DRAWS_MESHES && is_rounded_in_mesh(measure, x, y, contrast);
}

/* The shortest run of one colour along a row, among those that lie wholly in the box; or 0. */
static int shortest_run(const struct measure *measure, int which, struct fxb_box box)
{
    int shortest = INT_MAX;
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x + 1, start = 0; x < box.x + box.width; x++) {
            const uint8_t *pixel = fxb_picture_at(&measure->pair[which], x, y);
            if (distance(measure->tolerance, pixel - 4, pixel) <= measure->tolerance->channel)
                continue;
            shortest = start ? MIN(shortest, x - start) : shortest;
            start = x;
        }
    }
    return shortest == INT_MAX ? 0 : shortest;
}

/* Whether the outlier is the top left of one lone block of a pixelated picture, which is then
 * cleared. At a density that does not divide them, blocks differ in size by a pixel. */
static bool take_block(const struct measure *measure, int x, int y)
{
    struct fxb_box block = {x, y, 1, 1};
    while (x + block.width < measure->pair->width && *excess_at(measure, x + block.width, y))
        block.width++;
    while (y + block.height < measure->pair->height && *excess_at(measure, x, y + block.height))
        block.height++;
    const struct fxb_box around =
        within_picture(measure, fxb_box_grown(block, BLOCKS_AROUND * block.width));
    const int side = MAX(shortest_run(measure, 0, around), shortest_run(measure, 1, around));
    const int area = block.width * block.height;
    if (MIN(block.width, block.height) < side ||
        MAX(block.width, block.height) > side + (side > 1) ||
        count_outliers(measure, block) != area ||
        count_outliers(measure, fxb_box_grown(block, 1)) != area)
        return false;
    for (int row = 0; row < block.height; row++)
        memset(excess_at(measure, x, y + row), 0, (size_t)block.width);
    return true;
}

static bool are_outliers_rounding(const struct measure *measure)
{
    const unsigned drawing = measure->tolerance->drawing;
    const int width = measure->pair->width, height = measure->pair->height;
    int64_t allowed = FEWEST_ALLOWED + (int64_t)width * height / PIXELS_PER_OUTLIER *
                                           (drawing & FXB_DRAWS_MESHES ? SAMPLES : 1);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (!*excess_at(measure, x, y))
                continue;
            const bool is_block = drawing & FXB_DRAWS_BLOCKS && take_block(measure, x, y);
            if (--allowed < 0 || (!is_block && !is_rounded_pixel(measure, x, y)))
                return false;
        }
    }
    return true;
}

static void measure_row(struct measure *measure, int y, struct fxb_difference *difference)
{
    const struct fxb_tolerance *tolerance = measure->tolerance;
    const struct fxb_picture *pair = measure->pair;
    for (int x = 0; x < pair->width; x++) {
        const uint8_t *old = fxb_picture_at(&pair[0], x, y), *new = fxb_picture_at(&pair[1], x, y);
        if (memcmp(old, new, 4) == 0)
            continue;
        const bool is_hidden = tolerance->is_straight && !old[3] && !new[3];
        *(is_hidden ? &difference->is_hidden : &difference->is_visible) = true;
        const int apart = is_hidden ? 0 : distance(tolerance, old, new);
        difference->largest = MAX(difference->largest, apart);
        measure->rounded += apart && apart <= tolerance->channel;
        if (apart <= tolerance->channel || !tolerance->channel)
            continue;
        if (!measure->excess)
            measure->excess = fxb_alloc((size_t)pair->width, (size_t)pair->height);
        *excess_at(measure, x, y) = (uint8_t)(apart - tolerance->channel);
    }
}

struct fxb_difference fxb_difference_measure(const struct fxb_tolerance *tolerance,
                                             const struct fxb_picture pair[2])
{
    struct measure measure = {.tolerance = tolerance, .pair = pair};
    struct fxb_difference difference = {0};
    for (int y = 0; y < pair->height; y++)
        if (memcmp(fxb_picture_at(&pair[0], 0, y), fxb_picture_at(&pair[1], 0, y),
                   4 * (size_t)pair->width) != 0)
            measure_row(&measure, y, &difference);
    difference.is_rounding =
        measure.excess ? are_outliers_rounding(&measure) : difference.largest <= tolerance->channel;
    free(measure.excess);
    return difference;
}

/* Where alpha has one bit, rounding decides a pixel that is half covered. */
static bool is_outline_flip(const struct measure *measure, int x, int y)
{
    const int old = fxb_picture_at(&measure->pair[0], x, y)[3];
    const int new = fxb_picture_at(&measure->pair[1], x, y)[3];
    return abs(old - new) == 255 && fit_among(measure, 0, x, y).contrast == 255 &&
           fit_among(measure, 1, x, y).contrast == 255;
}

/* The largest sum of one channel's differences. Those of noise cancel out. */
static int64_t net_difference(const struct measure *measure, struct fxb_box box)
{
    const struct fxb_picture *pair = measure->pair;
    int64_t sums[4] = {0};
    box = within_picture(measure, box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            if (is_outline_flip(measure, x, y))
                continue;
            for (int c = 0; c < 4; c++)
                sums[c] += fxb_seen(measure->tolerance, fxb_picture_at(&pair[0], x, y), c) -
                           fxb_seen(measure->tolerance, fxb_picture_at(&pair[1], x, y), c);
        }
    }
    return MAX(MAX(llabs(sums[0]), llabs(sums[1])), MAX(llabs(sums[2]), llabs(sums[3])));
}

bool fxb_difference_is_noise(const struct fxb_tolerance *tolerance,
                             const struct fxb_picture pair[2])
{
    const struct measure measure = {.tolerance = tolerance, .pair = pair};
    const int64_t most = (int64_t)NOISE_GAIN * tolerance->channel * NOISE_BLOCK * NOISE_BLOCK;
    /* A block of a pixelated picture may be of any size. */
    for (int y = 0; !(tolerance->drawing & FXB_DRAWS_BLOCKS) && y < pair->height; y += NOISE_BLOCK)
        for (int x = 0; x < pair->width; x += NOISE_BLOCK)
            if (net_difference(&measure, (struct fxb_box){x, y, NOISE_BLOCK, NOISE_BLOCK}) > most)
                return false;
    const int64_t pixels =
        MAX((int64_t)pair->width * pair->height, (int64_t)NOISE_BLOCK * NOISE_BLOCK);
    return net_difference(&measure, (struct fxb_box){0, 0, pair->width, pair->height}) <=
           tolerance->channel * pixels;
}

#include "image/quantiser.h"

#include "base/simd.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOT_BITS = 16,
    SLOTS = 1 << SLOT_BITS,
    MOST_BINS = SLOTS / 2, /* all the opaque colours there are, at 5 bits a channel */
    RECENT_BITS = 12,
    REFINEMENTS = 8,
    DITHER_REACH = 3, /* in multiples of a colour's distance from its nearest entry */
};

/* How much the eye minds a squared error in red, green, blue and alpha. */
static const int32_t importance[4] = {3, 4, 2, 3};

/* The pixels of some colours that lie close together. */
struct bin {
    uint64_t count, sum[4];
    uint32_t key;
    int32_t mean[4];
};

struct fxb_quantiser {
    bool has_alpha;
    struct bin *bins; /* a hash table while counting */
    int bin_count;
    uint32_t key_mask; /* the bits of a colour that pick its bin; fewer as the table fills */
    struct fxb_palette_colors colors;
    int32_t channels[4][FXB_PALETTE_SIZE];
    _Atomic uint8_t
        *nearest; /* without alpha: for each colour, once it is asked for; 0 until then */
};

/* A run of bins that will become one colour. */
struct box {
    struct bin *bins;
    int count;
    double error;
    int axis, mean; /* the channel with the most error, and its mean rounded down */
};

struct fxb_quantiser *fxb_quantiser_create(bool has_alpha)
{
    struct fxb_quantiser *quantiser = fxb_alloc(1, sizeof *quantiser);
    quantiser->bins = fxb_alloc(SLOTS, sizeof *quantiser->bins);
    quantiser->key_mask = UINT32_MAX;
    quantiser->has_alpha = has_alpha;
    return quantiser;
}

void fxb_quantiser_free(struct fxb_quantiser *quantiser)
{
    if (!quantiser)
        return;
    free(quantiser->bins);
    free((void *)quantiser->nearest);
    free(quantiser);
}

static uint32_t pack(int32_t r, int32_t g, int32_t b)
{
    return (uint32_t)(r | g << 8 | b << 16);
}

static uint32_t hash_of(uint32_t key, int bits)
{
    return key * 2654435761U >> (32 - bits);
}

static void merge(struct bin *into, const struct bin *bin)
{
    into->count += bin->count;
    for (int c = 0; c < 4; c++)
        into->sum[c] += bin->sum[c];
}

static void insert(struct fxb_quantiser *quantiser, const struct bin *bin)
{
    const uint32_t key = bin->key & quantiser->key_mask;
    uint32_t slot = hash_of(key, SLOT_BITS);
    while (quantiser->bins[slot].count && quantiser->bins[slot].key != key)
        slot = (slot + 1) % SLOTS;
    quantiser->bin_count += quantiser->bins[slot].count == 0;
    quantiser->bins[slot].key = key;
    merge(&quantiser->bins[slot], bin);
}

/* Ignores one more bit of each channel. */
static void coarsen(struct fxb_quantiser *quantiser)
{
    struct bin *old = quantiser->bins;
    quantiser->bins = fxb_alloc(SLOTS, sizeof *quantiser->bins);
    quantiser->bin_count = 0;
    quantiser->key_mask = quantiser->key_mask << 1 & 0xfefefefe;
    for (int i = 0; i < SLOTS; i++)
        if (old[i].count)
            insert(quantiser, &old[i]);
    free(old);
}

static bool is_clear(const struct fxb_quantiser *quantiser, const uint8_t *pixel)
{
    return quantiser->has_alpha ? !(pixel[0] | pixel[1] | pixel[2] | pixel[3]) : pixel[3] < 128;
}

void fxb_quantiser_count(struct fxb_quantiser *quantiser, const struct fxb_picture *picture)
{
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        const uint8_t *pixel = picture->pixels + y * picture->stride;
        const uint8_t *end = pixel + (size_t)picture->width * 4;
        for (size_t run; pixel < end; pixel += 4 * run) {
            for (run = 1; pixel + 4 * run < end && memcmp(pixel, pixel + 4 * run, 4) == 0;)
                run++;
            quantiser->colors.has_soft_alpha |= pixel[3] != 0 && pixel[3] != 255;
            quantiser->colors.has_clear |= is_clear(quantiser, pixel);
            if (is_clear(quantiser, pixel))
                continue;
            const uint32_t alpha = quantiser->has_alpha ? pixel[3] : 0;
            insert(
                quantiser,
                &(struct bin){.count = run,
                              .sum = {run * pixel[0], run * pixel[1], run * pixel[2], run * alpha},
                              .key = pack(pixel[0], pixel[1], pixel[2]) | alpha << 24});
            while (quantiser->bin_count > MOST_BINS)
                coarsen(quantiser);
        }
    }
}

static int32_t mean_of(const struct bin *bin, int channel)
{
    return (int32_t)((bin->sum[channel] + bin->count / 2) / bin->count);
}

static struct box make_box(struct bin *bins, int count)
{
    struct box box = {.bins = bins, .count = count};
    double worst = -1;
    for (int c = 0; c < 4; c++) {
        uint64_t pixels = 0, sum = 0;
        for (int i = 0; i < count; i++) {
            pixels += bins[i].count;
            sum += bins[i].count * (uint64_t)bins[i].mean[c];
        }
        const double mean = (double)sum / (double)pixels;
        double error = 0;
        for (int i = 0; i < count; i++)
            error += (double)bins[i].count * (bins[i].mean[c] - mean) * (bins[i].mean[c] - mean);
        error *= importance[c];
        box.error += error;
        if (error > worst) {
            worst = error;
            box.axis = c;
            box.mean = (int)mean;
        }
    }
    return box;
}

/* Cuts the box with the most error at its mean, until the palette is full or exact. */
static int split_boxes(struct box *boxes, int most)
{
    int count = 1;
    for (; count < most; count++) {
        struct box *box = boxes;
        for (int i = 1; i < count; i++)
            if (boxes[i].error > box->error)
                box = &boxes[i];
        if (box->error == 0)
            break;
        int low = 0;
        for (int i = 0; i < box->count; i++) {
            const struct bin bin = box->bins[i];
            if (bin.mean[box->axis] <= box->mean) {
                box->bins[i] = box->bins[low];
                box->bins[low++] = bin;
            }
        }
        if (low == 0 || low == box->count) /* rounding, in a clip of very many pixels */
            break;
        boxes[count] = make_box(box->bins + low, box->count - low);
        *box = make_box(box->bins, low);
    }
    return count;
}

FXB_VECTORISED static uint8_t search(const struct fxb_quantiser *quantiser, const int32_t color[4])
{
    int32_t best = INT32_MAX;
    for (int32_t i = FXB_PALETTE_CLEAR + 1; i < quantiser->colors.count; i++) {
        int32_t distance = 0;
        for (int c = 0; c < 4; c++) {
            const int32_t difference = quantiser->channels[c][i] - color[c];
            distance += importance[c] * difference * difference;
        }
        const int32_t ranked = distance << 8 | i; /* so that a plain minimum finds the index */
        best = ranked < best ? ranked : best;
    }
    return (uint8_t)best;
}

static void set_colors(struct fxb_quantiser *quantiser, const struct bin groups[FXB_PALETTE_SIZE])
{
    for (int i = 0; i < FXB_PALETTE_SIZE; i++) {
        for (int c = 0; c < 4 && groups[i].count; c++) {
            quantiser->channels[c][i] = mean_of(&groups[i], c);
            quantiser->colors.rgba[i][c] = (uint8_t)quantiser->channels[c][i];
        }
    }
}

const struct fxb_palette_colors *fxb_quantiser_choose(struct fxb_quantiser *quantiser, int most)
{
    struct bin *bins = quantiser->bins;
    int count = 0;
    for (int i = 0; i < SLOTS; i++) {
        if (!bins[i].count)
            continue;
        for (int c = 0; c < 4; c++)
            bins[i].mean[c] = mean_of(&bins[i], c);
        bins[count++] = bins[i];
    }
    struct box boxes[FXB_PALETTE_SIZE - 1];
    int box_count = 0;
    if (count > 0) {
        boxes[0] = make_box(bins, count);
        box_count = split_boxes(boxes, most - 1);
    }
    quantiser->colors.count = box_count + 1;
    struct bin groups[FXB_PALETTE_SIZE] = {0};
    for (int i = 0; i < box_count; i++)
        for (int j = 0; j < boxes[i].count; j++)
            merge(&groups[i + 1], &boxes[i].bins[j]);
    set_colors(quantiser, groups);

    /* k-means: each colour moves to the middle of those that are nearest to it. */
    for (int round = 0; round < REFINEMENTS; round++) {
        memset(groups, 0, sizeof groups);
        for (int i = 0; i < count; i++)
            merge(&groups[search(quantiser, bins[i].mean)], &bins[i]);
        set_colors(quantiser, groups);
    }
    if (!quantiser->has_alpha)
        quantiser->nearest = fxb_alloc((size_t)1 << 24, sizeof *quantiser->nearest);
    return &quantiser->colors;
}

/* Threads that race here store the same value. */
static uint8_t nearest(struct fxb_quantiser *quantiser, const int32_t color[4])
{
    _Atomic uint8_t *known = &quantiser->nearest[pack(color[0], color[1], color[2])];
    uint8_t index = atomic_load_explicit(known, memory_order_relaxed);
    if (!index) {
        index = search(quantiser, color);
        atomic_store_explicit(known, index, memory_order_relaxed);
    }
    return index;
}

/* Two entries, and how many pixels in 16 take the second so that they average to a colour. */
struct mix {
    uint8_t first, second;
    int16_t share;
};

/* The second entry lies beyond the colour, as seen from its nearest. One that is on or very near
 * an entry finds no second, so flat areas stay flat. */
static struct mix choose_mix(struct fxb_quantiser *quantiser, const uint8_t *pixel)
{
    if (is_clear(quantiser, pixel))
        return (struct mix){FXB_PALETTE_CLEAR, FXB_PALETTE_CLEAR, 0};
    const int32_t color[4] = {pixel[0], pixel[1], pixel[2], quantiser->has_alpha ? pixel[3] : 0};
    if (quantiser->has_alpha)
        return (struct mix){.first = search(quantiser, color)};
    struct mix mix = {.first = nearest(quantiser, color)};
    int32_t error[3], beyond[4] = {0}, along = 0, length = 0;
    for (int c = 0; c < 3; c++) {
        error[c] = color[c] - quantiser->channels[c][mix.first];
        const int32_t value = quantiser->channels[c][mix.first] + DITHER_REACH * error[c];
        beyond[c] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
    mix.second = nearest(quantiser, beyond);
    for (int c = 0; c < 3; c++) {
        const int32_t step = quantiser->channels[c][mix.second] - quantiser->channels[c][mix.first];
        along += importance[c] * error[c] * step;
        length += importance[c] * step * step;
    }
    mix.share = (int16_t)(length ? (16 * along + length / 2) / length : 0);
    return mix;
}

void fxb_quantiser_map(struct fxb_quantiser *quantiser, const struct fxb_picture *picture,
                       uint8_t *indices)
{
    /* A fixed pattern, because diffused error would flicker from frame to frame. */
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    /* A pixel's colour was nearly always met in the last few rows. Zeros are right for a clear
     * pixel. */
    struct recent {
        uint32_t pixel;
        struct mix mix;
    } *recents = fxb_alloc(1 << RECENT_BITS, sizeof *recents);
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        const uint8_t *pixel = picture->pixels + y * picture->stride;
        for (size_t x = 0; x < (size_t)picture->width; x++, pixel += 4) {
            uint32_t key;
            memcpy(&key, pixel, sizeof key);
            struct recent *recent = &recents[hash_of(key, RECENT_BITS)];
            if (recent->pixel != key)
                *recent = (struct recent){key, choose_mix(quantiser, pixel)};
            const struct mix mix = recent->mix;
            *indices++ = bayer[y % 4][x % 4] < mix.share ? mix.second : mix.first;
        }
    }
    free(recents);
}

/* A PNG's image data. It is filtered in bands of rows, which threads can share. */
#include "base/integer.h"
#include "base/scratch.h"
#include "image/deflate.h"
#include "image/png.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    SAMPLE_ROWS = 2,
    FEW_BANDS = 4, /* are not worth sharing at `balanced` */
};

/* The sizes are constants, so that the bytes do not depend on the number of threads. */
static const struct recipe {
    size_t band_bytes;
    unsigned filters; /* a bit for each that is tried on a band (none: Paeth), */
    int sample_every; /* on SAMPLE_ROWS rows in this many, */
    enum fxb_compression trial;
    /* A sample can mislead, so another must beat Paeth by this per cent, in a band this large. */
    size_t doubt, least_bytes;
} recipes[] = {
    [FXB_COMPRESSION_FAST] = {.band_bytes = 256 << 10},
    [FXB_COMPRESSION_BALANCED] = {1 << 20, 1 << FXB_PNG_UP | 1 << FXB_PNG_PAETH, 16,
                                  FXB_COMPRESSION_FAST, 3, 256 << 10},
    [FXB_COMPRESSION_SMALL] = {2 << 20, (2 << FXB_PNG_PAETH) - 1, SAMPLE_ROWS,
                               FXB_COMPRESSION_BALANCED, 0, 0},
};

struct band {
    const struct fxb_png_rows *rows;
    enum fxb_compression compression;
    int top, bottom;
    uint8_t *filtered; /* room for its rows */
    uint32_t checksum;
    struct fxb_buffer stream; /* when it is made on the pool */
};

static size_t filtered_size(const struct fxb_png_rows *rows, int count)
{
    return ((size_t)rows->row_bytes + 1) * (size_t)count;
}

static size_t band_size(const struct band *band)
{
    return filtered_size(band->rows, band->bottom - band->top);
}

/* Leaves it in `filtered`, and returns its size. */
static size_t take_sample(const struct band *band, enum fxb_png_filter filter)
{
    size_t size = 0;
    for (int y = band->top; y < band->bottom; y += recipes[band->compression].sample_every) {
        const int count = MIN(SAMPLE_ROWS, band->bottom - y);
        fxb_png_filter_rows(band->rows, y, y + count, filter, band->filtered + size);
        size += filtered_size(band->rows, count);
    }
    return size;
}

/* Uses the end of `work`. */
static enum fxb_png_filter choose_filter(const struct band *band, struct fxb_buffer *work)
{
    const struct recipe *recipe = &recipes[band->compression];
    const size_t start = work->size;
    enum fxb_png_filter best = FXB_PNG_PAETH;
    size_t least = SIZE_MAX;
    if (band_size(band) < recipe->least_bytes)
        return best;
    for (enum fxb_png_filter filter = FXB_PNG_NONE; filter <= FXB_PNG_PAETH; filter++) {
        if (!(recipe->filters >> filter & 1))
            continue;
        fxb_deflate(band->filtered, take_sample(band, filter), recipe->trial, work);
        const size_t cost =
            (work->size - start) * (100 + (filter == FXB_PNG_PAETH ? 0 : recipe->doubt));
        best = cost <= least ? filter : best;
        least = MIN(cost, least);
        fxb_buffer_resize(work, start);
    }
    return best;
}

static void add_piece(struct band *band, struct fxb_buffer *out)
{
    const size_t size = band_size(band);
    band->filtered = fxb_scratch_take(size);
    fxb_png_filter_rows(band->rows, band->top, band->bottom, choose_filter(band, out),
                        band->filtered);
    band->checksum = libdeflate_adler32(1, band->filtered, size);
    fxb_deflate_piece(band->filtered, size, band->compression, band->bottom == band->rows->height,
                      out);
    fxb_scratch_give_back();
}

static void make_piece(void *bands, int index)
{
    struct band *band = (struct band *)bands + index;
    add_piece(band, &band->stream);
}

/* Each band is deflated apart, with no copy of the whole. Returns the checksum. */
static uint32_t add_pieces(struct band *bands, int count, struct fxb_pool *pool,
                           struct fxb_buffer *file)
{
    const bool is_shared = fxb_pool_threads(pool) > 1 && count > 1;
    if (is_shared)
        fxb_pool_for(pool, count, make_piece, bands);
    uLong checksum = 1;
    for (struct band *band = bands; band < bands + count; band++) {
        if (is_shared)
            fxb_buffer_add(file, band->stream.data, band->stream.size);
        else
            add_piece(band, file);
        fxb_buffer_free(&band->stream);
        checksum = adler32_combine(checksum, band->checksum, (z_off_t)band_size(band));
    }
    return (uint32_t)checksum;
}

static void filter_band(void *bands, int index)
{
    struct band *band = (struct band *)bands + index;
    fxb_png_filter_rows(band->rows, band->top, band->bottom, choose_filter(band, &band->stream),
                        band->filtered);
    fxb_buffer_free(&band->stream);
}

/* The bands are deflated together, on one thread. Returns the checksum. */
static uint32_t add_whole(struct band *bands, int count, struct fxb_pool *pool,
                          struct fxb_buffer *file)
{
    const struct fxb_png_rows *rows = bands->rows;
    const size_t size = filtered_size(rows, rows->height);
    uint8_t *filtered = fxb_scratch_take(size);
    for (int i = 0; i < count; i++)
        bands[i].filtered = filtered + filtered_size(rows, bands[i].top);
    fxb_pool_for(pool, count, filter_band, bands);
    fxb_deflate(filtered, size, bands->compression, file);
    const uint32_t checksum = libdeflate_adler32(1, filtered, size);
    fxb_scratch_give_back();
    return checksum;
}

static int count_bands(const struct fxb_png_rows *rows, enum fxb_compression compression,
                       const struct fxb_pool *pool)
{
    const int count = (int)(filtered_size(rows, rows->height) / recipes[compression].band_bytes);
    /* Joining pieces costs time, which only threads win back. */
    if (compression == FXB_COMPRESSION_BALANCED && (!pool || count <= FEW_BANDS))
        return 1;
    return MAX(count, 1);
}

void fxb_png_add_stream(const struct fxb_png_rows *rows, enum fxb_compression compression,
                        struct fxb_pool *pool, struct fxb_buffer *file)
{
    const int count = count_bands(rows, compression, pool);
    struct band *bands = fxb_alloc((size_t)count, sizeof *bands);
    for (int i = 0; i < count; i++)
        bands[i] = (struct band){.rows = rows,
                                 .compression = compression,
                                 .top = rows->height * i / count,
                                 .bottom = rows->height * (i + 1) / count};
    /* Nothing that writes pieces comes near libdeflate at `small`. */
    const bool is_in_pieces = compression != FXB_COMPRESSION_SMALL && count > 1;
    fxb_buffer_add(file, "\x78\x01", 2);
    const uint32_t checksum = (is_in_pieces ? add_pieces : add_whole)(bands, count, pool, file);
    fxb_buffer_add(file, &(uint32_t){fxb_big_32(checksum)}, sizeof checksum);
    free(bands);
}

/* libspng inflates row by row with zlib, and takes several times as long over a frame. */
#include "image/png_plain.h"

#include "base/integer.h"
#include "base/simd.h"
#include "image/deflate.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, ANCILLARY_BIT = 32 };
enum { RUN = 32 }; /* bytes that are tested together for a short cut */

static uint32_t load(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Gathers one unbroken run of IDAT chunks, in a file that is whole up to IEND. */
static bool gather_stream(const uint8_t *bytes, size_t size, struct fxb_buffer *stream)
{
    bool is_over = false;
    for (size_t at = SIGNATURE_SIZE, length; at + CHUNK_FRAME <= size; at += CHUNK_FRAME + length) {
        const uint8_t *type = bytes + at + 4, *data = type + 4;
        length = fxb_big_32(load(bytes + at));
        if (length > size - at - CHUNK_FRAME ||
            libdeflate_crc32(0, type, 4 + length) != fxb_big_32(load(data + length)))
            return false;
        if (memcmp(type, "IDAT", 4) == 0 && !is_over)
            fxb_buffer_add(stream, data, length);
        else if (type[0] & ANCILLARY_BIT || at == SIGNATURE_SIZE)
            is_over = stream->size > 0;
        else
            return memcmp(type, "IEND", 4) == 0 && stream->size > 0;
    }
    return false;
}

/* `row` and `above` each have a clear pixel before them. */
static void undo_paeth(uint8_t *restrict row, const uint8_t *restrict above,
                       const uint8_t *restrict filtered, size_t size)
{
    static const uint8_t zeros[RUN];
    for (size_t i = 0; i < size; i += RUN) {
        /* Where the left pixel equals the corner, the one above is predicted. */
        if (i + RUN <= size && load(row + i - 4) == load(above + i - 4) &&
            memcmp(filtered + i, zeros, RUN) == 0) {
            memcpy(row + i, above + i, RUN);
            continue;
        }
        uint8_t left[4];
        memcpy(left, row + i - 4, sizeof left);
        for (size_t x = i; x < i + RUN && x < size; x += 4) {
            for (size_t c = 0; c < 4; c++)
                left[c] = (uint8_t)(filtered[x + c] +
                                    fxb_paeth(left[c], above[x + c], (above - 4)[x + c]));
            memcpy(row + x, left, sizeof left);
        }
    }
}

FXB_VECTORISED static bool undo_filter(uint8_t *restrict row, const uint8_t *restrict above,
                                       const uint8_t *restrict filtered, size_t size)
{
    const enum fxb_png_filter filter = *filtered++;
    if (filter == FXB_PNG_NONE)
        memcpy(row, filtered, size);
    else if (filter == FXB_PNG_PAETH)
        undo_paeth(row, above, filtered, size);
    for (size_t i = 0; filter == FXB_PNG_SUB && i < size; i++)
        row[i] = (uint8_t)(filtered[i] + (row - 4)[i]);
    for (size_t i = 0; filter == FXB_PNG_UP && i < size; i++)
        row[i] = (uint8_t)(filtered[i] + above[i]);
    for (size_t i = 0; filter == FXB_PNG_AVERAGE && i < size; i++)
        row[i] = (uint8_t)(filtered[i] + ((row - 4)[i] + above[i]) / 2);
    return filter <= FXB_PNG_PAETH;
}

/* In place: each row moves up over the filters' bytes. */
static bool undo_filters(uint8_t *pixels, size_t row_bytes, size_t height)
{
    uint8_t *pair = fxb_alloc(2, 4 + row_bytes), *rows[] = {pair + 4, pair + 8 + row_bytes};
    bool ok = true;
    for (size_t y = 0; ok && y < height; y++) {
        ok = undo_filter(rows[y % 2], rows[(y + 1) % 2], pixels + y * (row_bytes + 1), row_bytes);
        memcpy(pixels + y * row_bytes, rows[y % 2], row_bytes);
    }
    free(pair);
    return ok;
}

uint8_t *fxb_png_read_plain(const uint8_t *bytes, size_t size, size_t width, size_t height)
{
    const size_t filtered_size = (4 * width + 1) * height;
    uint8_t *pixels = fxb_realloc(NULL, filtered_size, 1);
    struct fxb_buffer stream = {0};
    const bool ok = gather_stream(bytes, size, &stream) &&
                    fxb_inflate(stream.data, stream.size, pixels, filtered_size) &&
                    undo_filters(pixels, 4 * width, height);
    fxb_buffer_free(&stream);
    if (ok)
        return pixels;
    free(pixels);
    return NULL;
}

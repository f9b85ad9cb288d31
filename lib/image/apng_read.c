/* Each frame is made into a PNG file of its own, and read as that. */
#include "base/cursor.h"
#include "base/integer.h"
#include "image/convert.h"
#include "image/frame_canvas.h"
#include "image/png.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13, NUMBER_BYTES = 4 };

struct chunk {
    struct fxb_bytes whole, data;
};

struct frame {
    struct fxb_frame_part part;
    struct fxb_cursor chunks; /* that follow its fcTL */
};

struct apng {
    struct frame *frames;
    int count;
    struct chunk header, palette, clear;
    struct fxb_frame_canvas canvas;
};

static bool next_chunk(struct fxb_cursor *cursor, struct chunk *out)
{
    const char *start = cursor->rest.data;
    const uint32_t size = fxb_cursor_big(cursor, 4);
    fxb_cursor_take(cursor, 4);
    out->data = fxb_cursor_take(cursor, size);
    fxb_cursor_take(cursor, 4);
    out->whole = (struct fxb_bytes){start, (size_t)(cursor->rest.data - start)};
    return !cursor->is_short;
}

static bool is(struct chunk chunk, const char *type)
{
    return fxb_bytes_hold(chunk.whole, 4, type, 4);
}

static bool is_apng(struct fxb_bytes file)
{
    struct fxb_cursor cursor = fxb_cursor_at(file, SIGNATURE_BYTES);
    for (struct chunk chunk;
         fxb_png_format.recognises(file) && next_chunk(&cursor, &chunk) && !is(chunk, "IDAT");)
        if (is(chunk, "acTL"))
            return true;
    return false;
}

static bool add_frame(struct fxb_image_reader *reader, struct fxb_bytes control,
                      struct fxb_cursor chunks, struct fxb_error *err)
{
    struct apng *apng = reader->state;
    struct fxb_cursor fields = fxb_cursor_at(control, NUMBER_BYTES);
    int64_t box[4]; /* width, height, x and y */
    for (int i = 0; i < 4; i++)
        box[i] = fxb_cursor_big(&fields, 4);
    const double ticks = fxb_cursor_big(&fields, 2), rate = fxb_cursor_big(&fields, 2);
    const uint32_t disposal = fxb_cursor_big(&fields, 1), blends = fxb_cursor_big(&fields, 1);
    if (fields.is_short || !box[0] || !box[1] || box[0] + box[2] > reader->image.width ||
        box[1] + box[3] > reader->image.height || disposal > FXB_DISPOSE_RESTORE)
        return fxb_image_reader_reject(reader, "a frame does not fit the picture", err);
    *FXB_APPEND(reader->arena, apng->frames, apng->count) =
        (struct frame){{(int)box[2], (int)box[3], (int)box[0], (int)box[1],
                        (enum fxb_disposal)disposal, blends != 0},
                       chunks};
    return fxb_image_reader_add_frame(
        reader, ticks > 0 ? ticks / (rate > 0 ? rate : 100) : fxb_browser_delay(0), err);
}

static bool open_apng(struct fxb_image_reader *reader, struct fxb_error *err)
{
    if (!fxb_png_format.open(reader, err))
        return false;
    reader->image.type = FXB_CHANNEL_UINT8;
    struct apng *apng = reader->state = FXB_NEW(reader->arena, struct apng, 1);
    struct fxb_cursor cursor = fxb_cursor_at(reader->file, SIGNATURE_BYTES);
    uint32_t count = 0;
    next_chunk(&cursor, &apng->header);
    for (struct chunk chunk; next_chunk(&cursor, &chunk) && !is(chunk, "IEND");) {
        if (is(chunk, "acTL")) {
            struct fxb_cursor fields = {chunk.data, false};
            count = fxb_cursor_big(&fields, 4);
            reader->plays = (int)(fxb_cursor_big(&fields, 4) & INT_MAX);
        }
        apng->palette = is(chunk, "PLTE") ? chunk : apng->palette;
        apng->clear = is(chunk, "tRNS") ? chunk : apng->clear;
        if (is(chunk, "fcTL") && !add_frame(reader, chunk.data, cursor, err))
            return false;
    }
    return (count && count == (uint32_t)apng->count) ||
           fxb_image_reader_reject(reader, "frames are missing", err);
}

static void write_still(const struct fxb_image_reader *reader, const struct frame *frame,
                        struct fxb_buffer *file)
{
    const struct apng *apng = reader->state;
    const uint32_t size[] = {fxb_big_32((uint32_t)frame->part.width),
                             fxb_big_32((uint32_t)frame->part.height)};
    char header[HEADER_BYTES];
    memcpy(header, apng->header.data.data, sizeof header);
    memcpy(header, size, sizeof size);
    fxb_buffer_add(file, reader->file.data, SIGNATURE_BYTES);
    fxb_png_add_chunk(file, "IHDR", header, sizeof header);
    fxb_buffer_add(file, apng->palette.whole.data, apng->palette.whole.size);
    fxb_buffer_add(file, apng->clear.whole.data, apng->clear.whole.size);
    struct fxb_cursor cursor = frame->chunks;
    for (struct chunk chunk; next_chunk(&cursor, &chunk) && !is(chunk, "fcTL");) {
        const struct fxb_bytes data = fxb_cursor_at(chunk.data, NUMBER_BYTES).rest;
        if (is(chunk, "IDAT"))
            fxb_buffer_add(file, chunk.whole.data, chunk.whole.size);
        else if (is(chunk, "fdAT"))
            fxb_png_add_chunk(file, "IDAT", data.data, data.size);
    }
    fxb_png_add_chunk(file, "IEND", "", 0);
}

static bool advance(struct fxb_image_reader *reader, const uint8_t **canvas, struct fxb_error *err)
{
    struct apng *apng = reader->state;
    const struct frame *frame = &apng->frames[reader->next];
    struct fxb_buffer file = {0};
    struct fxb_image part;
    write_still(reader, frame, &file);
    const bool ok =
        fxb_image_decode(reader->name, (struct fxb_bytes){file.data, file.size}, &part, err);
    fxb_buffer_free(&file);
    if (!ok)
        return false;
    fxb_image_narrow(&part);
    fxb_frame_canvas_begin(&apng->canvas, reader, frame->part);
    for (int y = 0; y < part.height; y++)
        fxb_frame_canvas_row(&apng->canvas, reader, y,
                             part.pixels + 4 * (size_t)y * (size_t)part.width);
    free((void *)part.pixels);
    *canvas = apng->canvas.pixels;
    return true;
}

const struct fxb_image_format fxb_apng_format = {"APNG", is_apng, open_apng, .advance = advance,
                                                 .has_frames = true};

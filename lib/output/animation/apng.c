/* APNG. All frames are RGBA, since they must share the first one's colour type. */
#include "base/integer.h"
#include "image/png.h"
#include "output/animation/animation.h"
#include "output/animation/stream.h"
#include "output/canvas.h"

#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 4 };

struct apng {
    struct fxb_stream stream;
    int written;
    uint32_t sequence; /* counts fcTL and fdAT chunks together */
};

static void add_header(const struct fxb_clip_info *clip, struct fxb_buffer *chunks)
{
    const uint32_t plays = clip->loop ? 0 : 1;
    const uint32_t fields[2] = {fxb_big_32((uint32_t)clip->count), fxb_big_32(plays)};
    fxb_png_add_header(chunks, clip->width, clip->height, 8, FXB_PNG_RGBA);
    fxb_png_add_chunk(chunks, "acTL", fields, sizeof fields);
}

static void add_frame_control(struct apng *apng, const struct fxb_clip_info *clip,
                              struct fxb_buffer *chunks)
{
    /* The delay is a fraction of two 16-bit numbers, which holds nearly every rate exactly. */
    const struct fxb_rate fps = clip->fps;
    const bool is_exact = !clip->starts && fps.num <= UINT16_MAX && fps.den <= UINT16_MAX;
    const uint32_t ticks =
        (uint32_t)(is_exact ? fps.den : fxb_frame_delay(clip, apng->written, 1000));
    const uint32_t ticks_per_second = (uint32_t)(is_exact ? fps.num : 1000);
    /* The two zero bytes at the end: dispose of nothing, and replace what was there. */
    const uint32_t fields[7] = {
        fxb_big_32(apng->sequence), fxb_big_32((uint32_t)clip->width),
        fxb_big_32((uint32_t)clip->height), [5] = fxb_big_32(ticks << 16 | ticks_per_second)};
    apng->sequence++;
    fxb_png_add_chunk(chunks, "fcTL", fields, sizeof fields - 2);
}

static bool open_apng(struct fxb_sink *sink, struct fxb_error *err)
{
    sink->state = fxb_alloc(1, sizeof(struct apng));
    fxb_animation_note_rate(sink);
    return fxb_animation_open(sink, err);
}

/* Leaves an fdAT chunk's data, but for its number. */
static bool prepare_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)err;
    struct fxb_buffer copy = {0};
    const struct fxb_picture picture = fxb_canvas(sink->clips, frame, 0, &copy);
    const struct fxb_png_rows rows = fxb_png_rows_of(&picture);
    fxb_buffer_resize(scratch, NUMBER_SIZE);
    fxb_png_add_stream(&rows, sink->output.compression, NULL, scratch);
    fxb_buffer_free(&copy);
    return true;
}

static bool write_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *image, struct fxb_error *err)
{
    (void)frame;
    struct apng *apng = sink->state;
    const struct fxb_clip_info *clip = sink->clips;
    struct fxb_buffer chunks = {0};
    if (apng->written == 0) {
        if (!fxb_stream_begin(&apng->stream, sink, err))
            return false;
        add_header(clip, &chunks);
        add_frame_control(apng, clip, &chunks);
        /* The first frame is also the still that a plain PNG reader shows. */
        fxb_png_add_chunk(&chunks, "IDAT", image->data + NUMBER_SIZE, image->size - NUMBER_SIZE);
    } else {
        add_frame_control(apng, clip, &chunks);
        memcpy(image->data, &(uint32_t){fxb_big_32(apng->sequence)}, NUMBER_SIZE);
        apng->sequence++;
        fxb_png_add_chunk(&chunks, "fdAT", image->data, image->size);
    }
    const bool is_last = ++apng->written == clip->count;
    if (is_last)
        fxb_png_add_chunk(&chunks, "IEND", NULL, 0);
    fxb_stream_put(&apng->stream, chunks.data, chunks.size);
    fxb_buffer_free(&chunks);
    if (is_last)
        fxb_stream_close(&apng->stream);
    return fxb_stream_check(&apng->stream, sink, err);
}

static void close_apng(struct fxb_sink *sink)
{
    struct apng *apng = sink->state;
    fxb_stream_close(&apng->stream);
    free(apng);
}

const struct fxb_sink_class fxb_apng_sink = {
    .open = open_apng,
    .prepare = prepare_frame,
    .write = write_frame,
    .repeat = write_frame,
    .finish = fxb_sink_end_file,
    .close = close_apng,
};

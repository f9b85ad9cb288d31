/* Animated WebP: each frame is encoded as a lossless still, and its chunk is wrapped as a frame.
 * libwebp's animation encoder would merge equal frames, use one thread and hold the whole file. */
#include "output/animation/animation.h"
#include "output/animation/stream.h"
#include "output/canvas.h"

#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux_types.h>

enum { RIFF_HEAD_SIZE = 12, FRAME_HEAD_SIZE = 16, DO_NOT_BLEND = 2 };

struct webp {
    struct fxb_stream stream;
    int written;
};

/* Little-endian. */
static void put_number(struct fxb_stream *stream, int64_t value, int size)
{
    for (int i = 0; i < size; i++)
        fxb_stream_put(stream, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
}

static void put_chunk_head(struct fxb_stream *stream, const char *type, int64_t size)
{
    fxb_stream_put(stream, type, 4);
    put_number(stream, size, 4);
}

static void put_size(struct fxb_stream *stream, const struct fxb_clip_info *clip)
{
    put_number(stream, clip->width - 1, 3);
    put_number(stream, clip->height - 1, 3);
}

static void put_header(struct fxb_stream *stream, const struct fxb_clip_info *clip)
{
    put_chunk_head(stream, "RIFF", 0); /* set after the last frame */
    fxb_stream_put(stream, "WEBP", 4);
    put_chunk_head(stream, "VP8X", 10);
    put_number(stream, ANIMATION_FLAG | ALPHA_FLAG, 4);
    put_size(stream, clip);
    put_chunk_head(stream, "ANIM", 6);
    put_number(stream, 0, 4);                  /* a clear background */
    put_number(stream, clip->loop ? 0 : 1, 2); /* plays */
}

static bool open_webp(struct fxb_sink *sink, struct fxb_error *err)
{
    const struct fxb_clip_info *clip = sink->clips;
    sink->state = fxb_alloc(1, sizeof(struct webp));
    if (clip->width > WEBP_MAX_DIMENSION || clip->height > WEBP_MAX_DIMENSION)
        return fxb_reject(err, sink->output.path, "WebP takes at most %d pixels a side, not %dx%d",
                          WEBP_MAX_DIMENSION, clip->width, clip->height);
    fxb_animation_note_rate(sink);
    return fxb_animation_open(sink, err);
}

static bool prepare_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    struct fxb_buffer copy = {0};
    const struct fxb_picture picture = fxb_canvas(sink->clips, frame, 0, &copy);
    const struct fxb_picture_options options =
        fxb_output_picture_options(&sink->output, sink->output.path);
    const bool ok = fxb_picture_encode(&picture, &options, NULL, scratch, err);
    fxb_buffer_free(&copy);
    return ok;
}

static bool write_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *still, struct fxb_error *err)
{
    (void)frame;
    struct webp *webp = sink->state;
    struct fxb_stream *stream = &webp->stream;
    const struct fxb_clip_info *clip = sink->clips;
    if (webp->written == 0) {
        if (!fxb_stream_begin(stream, sink, err))
            return false;
        put_header(stream, clip);
    }
    const size_t image_size = still->size - RIFF_HEAD_SIZE;
    put_chunk_head(stream, "ANMF", (int64_t)(FRAME_HEAD_SIZE + image_size));
    put_number(stream, 0, 6); /* its corner */
    put_size(stream, clip);
    put_number(stream, fxb_frame_delay(clip, webp->written, 1000), 3);
    put_number(stream, DO_NOT_BLEND, 1);
    fxb_stream_put(stream, still->data + RIFF_HEAD_SIZE, image_size);

    const int64_t file_size = fxb_file_position(stream->file);
    if (file_size >= UINT32_MAX)
        return fxb_fail(err, sink->output.path, "a WebP file holds at most 4 GiB");
    if (++webp->written == clip->count) {
        fxb_stream_seek(stream, 0);
        put_chunk_head(stream, "RIFF", file_size - 8);
        fxb_stream_close(stream);
    }
    return fxb_stream_check(stream, sink, err);
}

static void close_webp(struct fxb_sink *sink)
{
    struct webp *webp = sink->state;
    fxb_stream_close(&webp->stream);
    free(webp);
}

const struct fxb_sink_class fxb_animated_webp_sink = {
    .open = open_webp,
    .prepare = prepare_frame,
    .write = write_frame,
    .repeat = write_frame,
    .finish = fxb_sink_end_file,
    .close = close_webp,
};

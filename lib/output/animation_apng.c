/* APNG: each frame is encoded as a PNG, and its image data is moved into the animation's chunks. */
#include "output/animation.h"
#include "output/video.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_HEAD_SIZE = 8, CRC_SIZE = 4 };

struct apng {
    struct fxb_stream stream;
    int written;
    uint32_t sequence; /* counts fcTL and fdAT chunks together */
};

static void put_chunk(struct apng *apng, const char *type, bool is_numbered, const void *data,
                      size_t size)
{
    uint32_t head[3] = {htobe32((uint32_t)size + (is_numbered ? 4 : 0))};
    memcpy(&head[1], type, 4);
    if (is_numbered)
        head[2] = htobe32(apng->sequence++);
    const size_t head_size = is_numbered ? 12 : 8;
    const uint32_t crc =
        htobe32(libdeflate_crc32(libdeflate_crc32(0, &head[1], head_size - 4), data, size));
    fxb_stream_put(&apng->stream, head, head_size);
    fxb_stream_put(&apng->stream, data, size);
    fxb_stream_put(&apng->stream, &crc, sizeof crc);
}

static void put_animation_control(struct apng *apng, const struct fxb_reel *reel)
{
    const uint32_t plays = reel->loop ? 0 : 1;
    const uint32_t fields[2] = {htobe32((uint32_t)reel->count), htobe32(plays)};
    put_chunk(apng, "acTL", false, fields, sizeof fields);
}

static void put_frame_control(struct apng *apng, const struct fxb_reel *reel)
{
    /* The delay is a fraction of two 16-bit numbers, which holds nearly every rate exactly. */
    const struct fxb_rate fps = reel->fps;
    const bool is_exact = fps.num <= UINT16_MAX && fps.den <= UINT16_MAX;
    const uint32_t ticks =
        (uint32_t)(is_exact ? fps.den : fxb_frame_delay(fps, apng->written, 1000));
    const uint32_t ticks_per_second = (uint32_t)(is_exact ? fps.num : 1000);
    /* The two zero bytes at the end: dispose of nothing, and replace what was there. */
    const uint32_t fields[6] = {htobe32((uint32_t)reel->width), htobe32((uint32_t)reel->height), 0,
                                0, htobe32(ticks << 16 | ticks_per_second)};
    put_chunk(apng, "fcTL", true, fields, sizeof fields - 2);
}

static bool open_apng(struct fxb_sink *sink, struct fxb_error *err)
{
    sink->state = fxb_alloc(1, sizeof(struct apng));
    fxb_animation_note_rate(sink);
    return fxb_animation_open(sink, err);
}

static bool prepare_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    /* `small` picks a colour type for each picture, but all frames must share the first one's. */
    const enum fxb_compression compression = sink->output.compression == FXB_COMPRESSION_FAST
                                                 ? FXB_COMPRESSION_FAST
                                                 : FXB_COMPRESSION_BALANCED;
    return fxb_animation_encode_png(sink, frame, compression, scratch, err);
}

static bool write_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *png, struct fxb_error *err)
{
    (void)frame;
    struct apng *apng = sink->state;
    const struct fxb_reel *reel = sink->reels;
    const bool is_first = apng->written == 0;
    if (is_first) {
        if (!fxb_stream_begin(&apng->stream, sink, err))
            return false;
        fxb_stream_put(&apng->stream, png->data, SIGNATURE_SIZE);
    }
    bool has_control = false;
    uint32_t size;
    for (size_t at = SIGNATURE_SIZE; at < png->size; at += CHUNK_HEAD_SIZE + size + CRC_SIZE) {
        memcpy(&size, png->data + at, sizeof size);
        size = be32toh(size);
        const char *type = png->data + at + 4, *data = png->data + at + CHUNK_HEAD_SIZE;
        const bool is_image = memcmp(type, "IDAT", 4) == 0;
        if (is_image && !has_control) {
            if (is_first)
                put_animation_control(apng, reel);
            put_frame_control(apng, reel);
            has_control = true;
        }
        /* The first frame is also the still that a plain PNG reader shows. */
        if (is_first && memcmp(type, "IEND", 4) != 0)
            put_chunk(apng, type, false, data, size);
        else if (is_image)
            put_chunk(apng, "fdAT", true, data, size);
    }
    if (++apng->written == reel->count) {
        put_chunk(apng, "IEND", false, "", 0);
        fxb_stream_close(&apng->stream);
    }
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
    .finish = fxb_video_commit,
    .close = close_apng,
};

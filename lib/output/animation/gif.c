/* GIF. The palette needs every frame before the first can be written, so frames wait as PNGs in a
 * spool file, and memory does not grow with the clip. */
#include "image/image.h"
#include "image/quantiser.h"
#include "image/reader.h"
#include "output/animation/animation.h"
#include "output/animation/stream.h"
#include "output/canvas.h"
#include "output/lossy.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS_PER_SECOND = 100,
    FASTEST_FPS = 50, /* browsers show a delay under 2 ticks as 10 */
};

static const char trailer[] = ";";

struct gif {
    struct fxb_clip_info played; /* the file's timing, after any frames are dropped */
    bool drops_frames;
    struct fxb_stream spool, stream;
    struct fxb_quantiser *palette;
    bool has_soft_alpha;
};

/* A spooled frame on its way to the file. */
struct job {
    const struct fxb_sink *sink;
    const struct writer *writer;
    struct fxb_buffer png;
    uint8_t *indices;
    struct fxb_buffer coded; /* the indices as the file holds them */
    int number;
    bool ok;
    struct fxb_error err;
};

struct writer {
    const struct fxb_palette_colors *colors;
    int width, height;
    /* In an opaque clip, the last frame's indices, so that a frame holds only what changed. A GIF
     * cannot draw clear over colour, so any other clip has NULL, and wipes each frame away. */
    uint8_t *shown;
};

static bool is_kept(const struct gif *gif, const struct fxb_clip_info *clip, int number)
{
    const int index = number - clip->first;
    /* A one-shot must come to rest on its last frame. */
    if (!gif->drops_frames || (!clip->loop && index == clip->count - 1))
        return true;
    const int64_t num = clip->fps.num, den = (int64_t)FASTEST_FPS * clip->fps.den;
    const int64_t slot = (index * den + num - 1) / num;
    return slot < gif->played.count - !clip->loop && slot * num / den == index;
}

/* A frame that would be too short for a GIF takes time from those after it. */
static const double *slowed_starts(const struct fxb_clip_info *clip, struct fxb_arena *arena)
{
    double *starts = FXB_NEW(arena, double, clip->count + 1);
    const double shortest = fxb_rate_number(clip->fps) / FASTEST_FPS * (1 + 1e-9);
    for (int i = 1; i <= clip->count; i++)
        starts[i] = MAX(fxb_clip_start(clip, i), starts[i - 1] + shortest);
    return starts;
}

static bool open_gif(struct fxb_sink *sink, struct fxb_error *err)
{
    const struct fxb_clip_info *clip = sink->clips;
    struct gif *gif = sink->state = fxb_alloc(1, sizeof *gif);
    gif->played = *clip;
    if (clip->starts) {
        gif->played.starts = slowed_starts(clip, sink->load->arena);
    } else if (clip->fps.num > (int64_t)FASTEST_FPS * clip->fps.den) {
        const int count = (int)fxb_frame_start(clip, clip->count, FASTEST_FPS);
        gif->played.fps = (struct fxb_rate){FASTEST_FPS, 1};
        gif->played.count = count > 0 ? count : 1;
        gif->drops_frames = true;
        fxb_load_notice(sink->load, "%s: a GIF plays at most %d fps, so it keeps %d of %d frames",
                        sink->output.path, FASTEST_FPS, gif->played.count, clip->count);
    }
    return fxb_animation_open(sink, err);
}

static bool prepare_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    if (!is_kept(sink->state, sink->clips, frame->number))
        return true;
    struct fxb_buffer copy = {0};
    const struct fxb_picture picture = fxb_canvas(sink->clips, frame, 0, &copy);
    const bool ok = fxb_png_encode(&picture, 4, FXB_COMPRESSION_FAST, NULL, scratch, err);
    fxb_buffer_free(&copy);
    return ok;
}

static int put_bytes(GifFileType *file, const GifByteType *bytes, int size)
{
    fxb_buffer_add(file->UserData, bytes, (size_t)size);
    return size;
}

/* giflib fails only for want of memory, since it writes to a buffer. */
static void insist(bool ok)
{
    if (!ok)
        fxb_fatal("giflib could not encode a frame");
}

/* A file of its own for each part lets frames be coded at the same time. */
static GifFileType *begin_part(const struct writer *writer, struct fxb_buffer *out)
{
    const int bits = GifBitSize(writer->colors->count);
    GifColorType entries[FXB_PALETTE_SIZE];
    for (int i = 0; i < FXB_PALETTE_SIZE; i++) {
        const uint8_t *rgb = writer->colors->rgba[i];
        entries[i] = (GifColorType){rgb[0], rgb[1], rgb[2]};
    }
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = entries};
    GifFileType *file = EGifOpen(out, put_bytes, NULL);
    insist(file);
    EGifSetGifVersion(file, true);
    insist(EGifPutScreenDesc(file, writer->width, writer->height, 8, FXB_PALETTE_CLEAR, &map));
    return file;
}

static void end_part(GifFileType *file, struct fxb_buffer *out)
{
    insist(EGifCloseFile(file, NULL));
    fxb_buffer_resize(out, out->size - strlen(trailer));
}

static void put_header(const struct writer *writer, const struct fxb_sink *sink,
                       struct fxb_stream *stream)
{
    struct fxb_buffer header = {0}, comment = {0};
    GifFileType *file = begin_part(writer, &header);
    static const uint8_t forever[] = {1, 0, 0};
    insist(!sink->clips->loop ||
           (EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
            EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
            EGifPutExtensionBlock(file, sizeof forever, forever) && EGifPutExtensionTrailer(file)));
    fxb_lossy_comment(sink, 0, &comment);
    insist(EGifPutComment(file, comment.data));
    end_part(file, &header);
    fxb_stream_put(stream, header.data, header.size);
    fxb_buffer_free(&header);
    fxb_buffer_free(&comment);
}

static void clear_unchanged(uint8_t *restrict indices, uint8_t *restrict shown, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const uint8_t index = indices[i];
        indices[i] = index == shown[i] ? FXB_PALETTE_CLEAR : index;
        shown[i] = index;
    }
}

/* Around all that is not clear, and at least a pixel. */
static GifImageDesc find_box(const struct writer *writer, const uint8_t *row)
{
    int left = writer->width, right = 0, top = writer->height, bottom = 0;
    for (int y = 0; y < writer->height; y++, row += writer->width) {
        int first = 0, end = writer->width;
        while (first < end && row[first] == FXB_PALETTE_CLEAR)
            first++;
        if (first == end)
            continue;
        while (row[end - 1] == FXB_PALETTE_CLEAR)
            end--;
        left = first < left ? first : left;
        right = end > right ? end : right;
        top = y < top ? y : top;
        bottom = y + 1;
    }
    if (bottom == 0)
        return (GifImageDesc){.Width = 1, .Height = 1};
    return (GifImageDesc){.Left = left, .Top = top, .Width = right - left, .Height = bottom - top};
}

static void code_frame(void *jobs, int index)
{
    struct job *job = (struct job *)jobs + index;
    const struct writer *writer = job->writer;
    const struct gif *gif = job->sink->state;
    /* Some readers take the size of the first frame for that of the picture. */
    const GifImageDesc box = job->number == 0
                                 ? (GifImageDesc){.Width = writer->width, .Height = writer->height}
                                 : find_box(writer, job->indices);
    const GraphicsControlBlock control = {
        .DisposalMode = writer->shown ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND,
        .DelayTime = fxb_frame_delay(&gif->played, job->number, TICKS_PER_SECOND),
        .TransparentColor = FXB_PALETTE_CLEAR,
    };
    GifByteType bytes[4];
    const int size = (int)EGifGCBToExtension(&control, bytes);
    GifFileType *file = begin_part(writer, &job->coded);
    fxb_buffer_resize(&job->coded, 0);
    insist(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, size, bytes) &&
           EGifPutImageDesc(file, box.Left, box.Top, box.Width, box.Height, false, NULL));
    for (int y = box.Top; y < box.Top + box.Height; y++)
        insist(EGifPutLine(file, job->indices + (size_t)y * (size_t)writer->width + box.Left,
                           box.Width));
    end_part(file, &job->coded);
}

static void map_frame(void *jobs, int index)
{
    struct job *job = (struct job *)jobs + index;
    const struct gif *gif = job->sink->state;
    struct fxb_image image;
    job->ok = fxb_image_decode(job->sink->output.path,
                               (struct fxb_bytes){job->png.data, job->png.size}, &image, &job->err);
    if (!job->ok)
        return;
    const struct fxb_picture picture = {image.pixels, image.width, image.height,
                                        .stride = (size_t)image.width * 4};
    job->indices = fxb_realloc(job->indices, (size_t)image.width, (size_t)image.height);
    fxb_quantiser_map(gif->palette, &picture, job->indices);
    free((void *)image.pixels);
}

static bool read_spool(struct fxb_sink *sink, struct fxb_buffer *png, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    size_t size = 0;
    fxb_stream_get(&gif->spool, &size, sizeof size);
    if (!gif->spool.error)
        fxb_stream_get(&gif->spool, fxb_buffer_resize(png, size), size);
    return fxb_stream_check(&gif->spool, sink, err);
}

/* Takes the next `count` frames from the spool to the file. */
static bool put_batch(struct fxb_sink *sink, struct job *jobs, int count, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const struct writer *writer = jobs->writer;
    for (int i = 0; i < count; i++)
        if (!read_spool(sink, &jobs[i].png, err))
            return false;
    fxb_pool_for(sink->pool, count, map_frame, jobs);
    for (int i = 0; i < count; i++) {
        if (!jobs[i].ok) {
            *err = jobs[i].err;
            return false;
        }
        if (writer->shown)
            clear_unchanged(jobs[i].indices, writer->shown,
                            (size_t)writer->width * (size_t)writer->height);
    }
    fxb_pool_for(sink->pool, count, code_frame, jobs);
    for (int i = 0; i < count; i++)
        fxb_stream_put(&gif->stream, jobs[i].coded.data, jobs[i].coded.size);
    return fxb_stream_check(&gif->stream, sink, err);
}

static bool put_frames(struct fxb_sink *sink, const struct writer *writer, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const int job_count = fxb_pool_threads(sink->pool);
    struct job *jobs = fxb_alloc((size_t)job_count, sizeof *jobs);
    bool ok = true;
    fxb_stream_seek(&gif->spool, 0);
    for (int first = 0; ok && first < gif->played.count; first += job_count) {
        for (int i = 0; i < job_count; i++) {
            jobs[i].sink = sink;
            jobs[i].writer = writer;
            jobs[i].number = first + i;
        }
        ok = put_batch(
            sink, jobs,
            gif->played.count - first < job_count ? gif->played.count - first : job_count, err);
    }
    for (int i = 0; i < job_count; i++) {
        fxb_buffer_free(&jobs[i].png);
        fxb_buffer_free(&jobs[i].coded);
        free(jobs[i].indices);
    }
    free(jobs);
    return ok;
}

static bool write_file(struct fxb_sink *sink, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const struct fxb_clip_info *clip = sink->clips;
    if (!fxb_stream_begin(&gif->stream, sink, err))
        return false;
    struct writer writer = {fxb_quantiser_choose(gif->palette, FXB_PALETTE_SIZE), clip->width,
                            clip->height, NULL};
    gif->has_soft_alpha = writer.colors->has_soft_alpha;
    if (!writer.colors->has_clear)
        writer.shown = fxb_alloc((size_t)clip->width, (size_t)clip->height);
    put_header(&writer, sink, &gif->stream);
    const bool ok = put_frames(sink, &writer, err);
    fxb_stream_put(&gif->stream, trailer, strlen(trailer));
    free(writer.shown);
    fxb_stream_close(&gif->stream);
    return ok && fxb_stream_check(&gif->stream, sink, err);
}

static void release_frames(struct gif *gif)
{
    fxb_stream_close(&gif->spool);
    fxb_quantiser_free(gif->palette);
    gif->palette = NULL;
}

static bool write_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *png, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const struct fxb_clip_info *clip = sink->clips;
    if (!gif->palette) {
        gif->palette = fxb_quantiser_create(false);
        if (!fxb_stream_begin_spool(&gif->spool, sink, err))
            return false;
    }
    if (is_kept(gif, clip, frame->number)) {
        struct fxb_buffer copy = {0};
        const struct fxb_picture picture = fxb_canvas(clip, frame, 0, &copy);
        fxb_quantiser_count(gif->palette, &picture);
        fxb_buffer_free(&copy);
        fxb_stream_put(&gif->spool, &png->size, sizeof png->size);
        fxb_stream_put(&gif->spool, png->data, png->size);
    }
    if (frame->number < clip->first + clip->count - 1)
        return fxb_stream_check(&gif->spool, sink, err);
    const bool ok = write_file(sink, err);
    release_frames(gif);
    return ok;
}

/* The frame that it repeats may have been dropped. */
static bool repeat_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                         struct fxb_buffer *png, struct fxb_error *err)
{
    return (png->size || prepare_frame(sink, frame, png, err)) &&
           write_frame(sink, frame, png, err);
}

static bool finish_gif(struct fxb_sink *sink, struct fxb_error *err)
{
    const struct gif *gif = sink->state;
    if (gif->has_soft_alpha)
        fxb_load_notice(sink->load,
                        "%s: a GIF's pixels are clear or solid, so soft alpha is cut at half; set "
                        "a background, or write .apng or .webp",
                        sink->output.path);
    return fxb_sink_end_file(sink, err);
}

static void close_gif(struct fxb_sink *sink)
{
    release_frames(sink->state);
    free(sink->state);
}

const struct fxb_sink_class fxb_gif_sink = {
    .open = open_gif,
    .prepare = prepare_frame,
    .write = write_frame,
    .repeat = repeat_frame,
    .finish = finish_gif,
    .close = close_gif,
};

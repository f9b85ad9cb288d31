/* GIF. The palette needs every frame before the first can be written, so frames wait as PNGs in a
 * spool file, and memory does not grow with the clip. */
#include "asset/image.h"
#include "output/animation.h"
#include "output/animation_palette.h"
#include "output/canvas.h"
#include "output/video.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS_PER_SECOND = 100,
    FASTEST_FPS = 50, /* browsers show a delay under 2 ticks as 10 */
};

struct gif {
    struct fxb_rate fps; /* these two are the file's, after any frames are dropped */
    int count;
    bool drops_frames;
    struct fxb_stream spool, stream;
    struct fxb_palette *palette;
    bool has_soft_alpha;
};

/* A spooled frame on its way to indices. */
struct job {
    struct fxb_palette *palette;
    const char *path;
    struct fxb_buffer png;
    uint8_t *indices;
    bool ok;
    struct fxb_error err;
};

struct writer {
    GifFileType *file;
    int width, height;
    /* In an opaque clip, the last frame's indices, so that a frame holds only what changed. A GIF
     * cannot draw clear over colour, so any other clip has NULL, and wipes each frame away. */
    uint8_t *shown;
};

static bool is_kept(const struct gif *gif, const struct fxb_reel *reel, int number)
{
    const int index = number - reel->first;
    /* A one-shot must come to rest on its last frame. */
    if (!gif->drops_frames || (!reel->loop && index == reel->count - 1))
        return true;
    const int64_t num = reel->fps.num, den = (int64_t)FASTEST_FPS * reel->fps.den;
    const int64_t slot = (index * den + num - 1) / num;
    return slot < gif->count - !reel->loop && slot * num / den == index;
}

static bool open_gif(struct fxb_sink *sink, struct fxb_error *err)
{
    const struct fxb_reel *reel = sink->reels;
    struct gif *gif = sink->state = fxb_alloc(1, sizeof *gif);
    *gif = (struct gif){.fps = reel->fps, .count = reel->count};
    if (reel->fps.num > (int64_t)FASTEST_FPS * reel->fps.den) {
        const int count = (int)fxb_frame_start(reel->fps, reel->count, FASTEST_FPS);
        *gif = (struct gif){{FASTEST_FPS, 1}, count > 0 ? count : 1, .drops_frames = true};
        fxb_load_notice(sink->load, "%s: a GIF plays at most %d fps, so it keeps %d of %d frames",
                        sink->output.path, FASTEST_FPS, gif->count, reel->count);
    }
    return fxb_animation_open(sink, err);
}

static bool prepare_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    return !is_kept(sink->state, sink->reels, frame->number) ||
           fxb_animation_encode_png(sink, frame, FXB_COMPRESSION_FAST, scratch, err);
}

static int put_bytes(GifFileType *file, const GifByteType *bytes, int size)
{
    fxb_stream_put(file->UserData, bytes, (size_t)size);
    return size;
}

static bool put_header(const struct writer *writer, const struct fxb_palette_colors *colors,
                       bool loop)
{
    const int bits = GifBitSize(colors->count);
    GifColorType entries[FXB_PALETTE_SIZE];
    for (int i = 0; i < FXB_PALETTE_SIZE; i++)
        entries[i] = (GifColorType){colors->rgb[i][0], colors->rgb[i][1], colors->rgb[i][2]};
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = entries};
    GifFileType *file = writer->file;
    EGifSetGifVersion(file, true);
    if (!EGifPutScreenDesc(file, writer->width, writer->height, 8, FXB_PALETTE_CLEAR, &map))
        return false;
    static const uint8_t forever[] = {1, 0, 0};
    return !loop ||
           (EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
            EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
            EGifPutExtensionBlock(file, sizeof forever, forever) && EGifPutExtensionTrailer(file));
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

static bool put_frame(const struct writer *writer, uint8_t *indices, bool is_first, int delay)
{
    const size_t width = (size_t)writer->width;
    if (writer->shown)
        clear_unchanged(indices, writer->shown, width * (size_t)writer->height);
    /* Some readers take the size of the first frame for that of the picture. */
    const GifImageDesc box = is_first
                                 ? (GifImageDesc){.Width = writer->width, .Height = writer->height}
                                 : find_box(writer, indices);
    const GraphicsControlBlock control = {
        .DisposalMode = writer->shown ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND,
        .DelayTime = delay,
        .TransparentColor = FXB_PALETTE_CLEAR,
    };
    GifByteType bytes[4];
    const int size = (int)EGifGCBToExtension(&control, bytes);
    bool ok = EGifPutExtension(writer->file, GRAPHICS_EXT_FUNC_CODE, size, bytes) &&
              EGifPutImageDesc(writer->file, box.Left, box.Top, box.Width, box.Height, false, NULL);
    for (int y = box.Top; ok && y < box.Top + box.Height; y++)
        ok = EGifPutLine(writer->file, indices + (size_t)y * width + box.Left, box.Width);
    return ok;
}

static void map_frame(void *jobs, int index)
{
    struct job *job = (struct job *)jobs + index;
    struct fxb_image image;
    job->ok = fxb_image_decode(job->path, job->png.data, job->png.size, &image, &job->err);
    if (!job->ok)
        return;
    const struct fxb_picture picture = {image.pixels, image.width, image.height,
                                        (size_t)image.width * 4};
    job->indices = fxb_realloc(job->indices, (size_t)image.width, (size_t)image.height);
    fxb_palette_map(job->palette, &picture, job->indices);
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

static bool check_giflib(const struct fxb_sink *sink, bool ok, int code, struct fxb_error *err)
{
    return ok || fxb_fail(err, sink->output.path, "cannot write: %s", GifErrorString(code));
}

static bool put_frames(struct fxb_sink *sink, const struct writer *writer, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const int job_count = sink->pool ? fxb_pool_threads(sink->pool) : 1;
    struct job *jobs = fxb_alloc((size_t)job_count, sizeof *jobs);
    bool ok = true;
    fxb_stream_seek(&gif->spool, 0);
    for (int first = 0; ok && first < gif->count; first += job_count) {
        const int count = gif->count - first < job_count ? gif->count - first : job_count;
        for (int i = 0; ok && i < count; i++) {
            jobs[i].palette = gif->palette;
            jobs[i].path = sink->output.path;
            ok = read_spool(sink, &jobs[i].png, err);
        }
        if (ok)
            fxb_pool_for(sink->pool, count, map_frame, jobs);
        for (int i = 0; ok && i < count; i++) {
            if (!jobs[i].ok)
                *err = jobs[i].err;
            const int delay = fxb_frame_delay(gif->fps, first + i, TICKS_PER_SECOND);
            ok = jobs[i].ok && put_frame(writer, jobs[i].indices, first + i == 0, delay);
            ok = jobs[i].ok && check_giflib(sink, ok, writer->file->Error, err) &&
                 fxb_stream_check(&gif->stream, sink, err);
        }
    }
    for (int i = 0; i < job_count; i++) {
        fxb_buffer_free(&jobs[i].png);
        free(jobs[i].indices);
    }
    free(jobs);
    return ok;
}

static bool write_file(struct fxb_sink *sink, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const struct fxb_reel *reel = sink->reels;
    if (!fxb_stream_begin(&gif->stream, sink, err))
        return false;
    int code = 0;
    struct writer writer = {EGifOpen(&gif->stream, put_bytes, &code), reel->width, reel->height,
                            NULL};
    if (!writer.file)
        return check_giflib(sink, false, code, err);
    const struct fxb_palette_colors *colors = fxb_palette_choose(gif->palette);
    gif->has_soft_alpha = colors->has_soft_alpha;
    if (!colors->has_clear)
        writer.shown = fxb_alloc((size_t)reel->width, (size_t)reel->height);
    bool ok = put_header(&writer, colors, reel->loop);
    ok = check_giflib(sink, ok, writer.file->Error, err) && put_frames(sink, &writer, err);
    EGifCloseFile(writer.file, &code); /* its one write goes to the stream, which is checked */
    free(writer.shown);
    fxb_stream_close(&gif->stream);
    return ok && fxb_stream_check(&gif->stream, sink, err);
}

static void release_frames(struct gif *gif)
{
    fxb_stream_close(&gif->spool);
    fxb_palette_free(gif->palette);
    gif->palette = NULL;
}

static bool write_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *png, struct fxb_error *err)
{
    struct gif *gif = sink->state;
    const struct fxb_reel *reel = sink->reels;
    if (!gif->palette) {
        gif->palette = fxb_palette_create();
        if (!fxb_stream_begin_spool(&gif->spool, sink, err))
            return false;
    }
    if (is_kept(gif, reel, frame->number)) {
        struct fxb_buffer copy = {0};
        const struct fxb_picture picture = fxb_canvas(reel, frame, 0, &copy);
        fxb_palette_count(gif->palette, &picture);
        fxb_buffer_free(&copy);
        fxb_stream_put(&gif->spool, &png->size, sizeof png->size);
        fxb_stream_put(&gif->spool, png->data, png->size);
    }
    if (frame->number < reel->first + reel->count - 1)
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
    return fxb_video_commit(sink, err);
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

/* MP4, WebM, MOV and Ogg, by the path's extension. Only this sink needs the video module. */
#include "image/video/loader.h"
#include "output/canvas.h"
#include "output/lossy.h"
#include "output/video/codec.h"
#include "platform/memory.h"

#include <errno.h>
#include <stdlib.h>

/* Lossy codecs smear colour across the edge of alpha 0, so what lies there must not be black. */
enum { BLEED = 4 };

struct video {
    const struct fxb_video_module *module;
    struct fxb_video_format format;
    int width, height;
    struct fxb_encoder *encoder; /* from the first frame to the last: it holds many frames */
    int written;
};

static bool choose_size(struct fxb_sink *sink, struct video *video, struct fxb_error *err)
{
    const struct fxb_video_codec *codec = video->format.codec;
    const char *path = sink->output.path;
    const int width = sink->clips->width, height = sink->clips->height;
    const bool is_even = codec->layout == FXB_YUV_420;
    video->width = width + (is_even ? width % 2 : 0);
    video->height = height + (is_even ? height % 2 : 0);
    if (video->width < codec->min_side || video->height < codec->min_side ||
        video->width > codec->max_side || video->height > codec->max_side)
        return fxb_reject(err, path, "%s takes %d to %d pixels a side, not %dx%d", codec->name,
                          codec->min_side, codec->max_side, width, height);
    if (video->width != width || video->height != height)
        fxb_load_notice(sink->load, "%s: padded from %dx%d to %dx%d, as %s needs even sides", path,
                        width, height, video->width, video->height, codec->name);
    return true;
}

static bool open_video(struct fxb_sink *sink, struct fxb_error *err)
{
    struct video *video = sink->state = fxb_alloc(1, sizeof *video);
    const char *path = sink->output.path;
    if (!fxb_video_format_choose(sink->load->arena, &sink->output, sink->clips->fps,
                                 fxb_pool_threads(sink->pool), &video->format, err) ||
        !choose_size(sink, video, err) || !fxb_video_module_load(path, &video->module, err))
        return false;
    const struct fxb_video_codec *codec = video->format.codec;
    if (!video->module->has_encoder(codec->encoder)) {
        fxb_error_set(err, FXB_FAILED, path, 0, "the installed FFmpeg has no %s encoder",
                      codec->encoder);
        return fxb_hint(err, "install an FFmpeg that has it, or choose another codec or format");
    }
    sink->held_bytes = (codec->held_mebibytes << 20) +
                       codec->held_bytes_per_pixel * (size_t)video->width * (size_t)video->height;
    /* Premultiplied colour is the picture over black. */
    if (codec->layout == FXB_YUV_420)
        sink->formats[FXB_PLANE_COLOR].alpha = FXB_ALPHA_PREMULTIPLIED;
    return fxb_transaction_claim(sink->transaction, path, sink->within, err);
}

static bool prepare_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)err;
    const struct video *video = sink->state;
    const struct fxb_video_codec *codec = video->format.codec;
    struct fxb_buffer copy = {0};
    const bool is_straight = sink->formats[FXB_PLANE_COLOR].alpha == FXB_ALPHA_STRAIGHT;
    const struct fxb_picture picture =
        fxb_canvas(sink->clips, frame, is_straight ? BLEED : 0, &copy);
    fxb_yuv_convert(&picture, codec->layout, codec->matrix, scratch);
    fxb_buffer_free(&copy);
    return true;
}

/* FFmpeg's codes are the system's, negated. */
static bool check_written(const struct fxb_sink *sink, int code, const char *action,
                          struct fxb_error *err)
{
    const bool is_disks = code == -ENOSPC || code == -EDQUOT || code == -EFBIG || code == -EIO;
    return fxb_video_module_check(code, sink->output.path, action, err) ||
           (is_disks && fxb_transaction_blame(sink->transaction, err));
}

static bool start_encoder(struct fxb_sink *sink, struct video *video, struct fxb_error *err)
{
    const struct fxb_video_format *format = &video->format;
    struct fxb_buffer comment = {0};
    fxb_lossy_comment(sink, format->hash, &comment);
    struct fxb_encoder_params encoding = {
        .comment = comment.data,
        .muxer = format->muxer,
        .muxer_options = format->muxer_options,
        .encoder = format->codec->encoder,
        .encoder_options = format->encoder_options,
        .fourcc = format->codec->fourcc,
        .pixel_format = format->pixel_format,
        .width = video->width,
        .height = video->height,
        .fps_num = sink->clips->fps.num,
        .fps_den = sink->clips->fps.den,
    };
    const bool ok =
        fxb_transaction_begin_file(sink->transaction, sink->output.path, &encoding.path, err) &&
        check_written(sink, video->module->encoder_open(&encoding, &video->encoder),
                      "start the video", err);
    fxb_buffer_free(&comment);
    return ok;
}

static bool write_frame(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)frame;
    struct video *video = sink->state;
    if (video->written == 0 && !start_encoder(sink, video, err))
        return false;
    int code = video->module->encoder_write(video->encoder, (const uint8_t *)scratch->data);
    if (code >= 0 && ++video->written == sink->clips->count) {
        code = video->module->encoder_finish(video->encoder);
        video->module->encoder_close(video->encoder);
        video->encoder = NULL;
        /* Or each thread's heap would keep the room of an encoder. */
        fxb_memory_trim();
    }
    return check_written(sink, code, "write the video", err);
}

static void close_video(struct fxb_sink *sink)
{
    struct video *video = sink->state;
    if (video->encoder)
        video->module->encoder_close(video->encoder);
    free(video);
}

const struct fxb_sink_class fxb_video_sink = {
    .open = open_video,
    .prepare = prepare_frame,
    .write = write_frame,
    .repeat = write_frame,
    .finish = fxb_sink_end_file,
    .close = close_video,
};

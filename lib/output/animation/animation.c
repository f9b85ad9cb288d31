#include "output/animation/animation.h"

#include "platform/file.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_DELAY_SECONDS = 60, /* fits APNG's 16 bits as milliseconds */
    BROWSERS_FASTEST_FPS = 90,  /* they show a delay of 10 ms or less as 100 ms */
};

static void note_result(struct fxb_stream *stream, bool ok)
{
    if (!ok && !stream->error)
        stream->error = errno ? errno : EIO;
}

static bool begin(struct fxb_stream *stream, struct fxb_sink *sink, bool is_named,
                  struct fxb_error *err)
{
    const char *path;
    if (!fxb_transaction_begin_file(sink->transaction, sink->output.path, &path, err))
        return false;
    stream->file = fxb_file_create_stream(path, is_named);
    note_result(stream, stream->file != NULL);
    return fxb_stream_check(stream, sink, err);
}

bool fxb_stream_begin(struct fxb_stream *stream, struct fxb_sink *sink, struct fxb_error *err)
{
    return begin(stream, sink, true, err);
}

bool fxb_stream_begin_spool(struct fxb_stream *stream, struct fxb_sink *sink, struct fxb_error *err)
{
    return begin(stream, sink, false, err);
}

void fxb_stream_put(struct fxb_stream *stream, const void *bytes, size_t size)
{
    note_result(stream, fwrite(bytes, 1, size, stream->file) == size);
}

void fxb_stream_get(struct fxb_stream *stream, void *bytes, size_t size)
{
    note_result(stream, fread(bytes, 1, size, stream->file) == size);
}

void fxb_stream_seek(struct fxb_stream *stream, long offset)
{
    note_result(stream, fseek(stream->file, offset, SEEK_SET) == 0);
}

void fxb_stream_close(struct fxb_stream *stream)
{
    note_result(stream, !stream->file || fclose(stream->file) == 0);
    stream->file = NULL;
}

bool fxb_stream_check(const struct fxb_stream *stream, const struct fxb_sink *sink,
                      struct fxb_error *err)
{
    return !stream->error ||
           fxb_fail(err, sink->output.path, "cannot write: %s", strerror(stream->error)) ||
           fxb_transaction_blame(sink->transaction, err);
}

/* In seconds. `pick` is fmin or fmax. */
static double extreme_delay(const struct fxb_clip_info *clip, double (*pick)(double, double))
{
    double frames = fxb_clip_length(clip, 0);
    for (int i = 1; clip->starts && i < clip->count; i++)
        frames = pick(frames, fxb_clip_length(clip, i));
    return frames * clip->fps.den / clip->fps.num;
}

bool fxb_animation_open(struct fxb_sink *sink, struct fxb_error *err)
{
    if (extreme_delay(sink->clips, fmax) > LONGEST_DELAY_SECONDS) {
        fxb_error_set(err, FXB_BAD_INPUT, sink->output.path, 0,
                      "a frame of an animation may last at most %d seconds", LONGEST_DELAY_SECONDS);
        return fxb_hint(err, "raise fps");
    }
    return fxb_transaction_claim(sink->transaction, sink->output.path, sink->within, err);
}

void fxb_animation_note_rate(struct fxb_sink *sink)
{
    if (extreme_delay(sink->clips, fmin) < 1.0 / BROWSERS_FASTEST_FPS - FXB_TIME_SLACK)
        fxb_load_notice(sink->load, "%s: browsers slow down an animation of more than %d fps",
                        sink->output.path, BROWSERS_FASTEST_FPS);
}

int64_t fxb_frame_start(const struct fxb_clip_info *clip, int index, int ticks_per_second)
{
    return llround(fxb_clip_start(clip, index) * ticks_per_second * clip->fps.den / clip->fps.num);
}

int fxb_frame_delay(const struct fxb_clip_info *clip, int index, int ticks_per_second)
{
    return (int)(fxb_frame_start(clip, index + 1, ticks_per_second) -
                 fxb_frame_start(clip, index, ticks_per_second));
}

#include "output/animation/stream.h"

#include "platform/file.h"

#include <errno.h>
#include <string.h>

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

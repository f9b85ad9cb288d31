/* A sink's staged file, written in order as its frames arrive. */
#ifndef FXB_OUTPUT_ANIMATION_STREAM_H
#define FXB_OUTPUT_ANIMATION_STREAM_H

#include "output/sink.h"

#include <stdio.h>

/* Start from {0}. A failed write is remembered, so a run of them needs one check. */
struct fxb_stream {
    FILE *file;
    int error; /* an errno */
};

/* Creates the sink's staged file, for writing and reading. */
bool fxb_stream_begin(struct fxb_stream *stream, struct fxb_sink *sink, struct fxb_error *err);
/* The same, but the file has no name and vanishes when it is closed. */
bool fxb_stream_begin_spool(struct fxb_stream *stream, struct fxb_sink *sink,
                            struct fxb_error *err);
void fxb_stream_put(struct fxb_stream *stream, const void *bytes, size_t size);
void fxb_stream_get(struct fxb_stream *stream, void *bytes, size_t size);
void fxb_stream_seek(struct fxb_stream *stream, long offset);
/* Accepts a stream that is not open. Its error stays. */
void fxb_stream_close(struct fxb_stream *stream);
bool fxb_stream_check(const struct fxb_stream *stream, const struct fxb_sink *sink,
                      struct fxb_error *err);

#endif

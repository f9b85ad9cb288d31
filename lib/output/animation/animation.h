/* What the GIF, APNG and WebP sinks share: timing, and a staged file that is written in order. */
#ifndef FXB_OUTPUT_ANIMATION_ANIMATION_H
#define FXB_OUTPUT_ANIMATION_ANIMATION_H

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

/* Checks that the rate fits a frame's delay, and claims the path. */
bool fxb_animation_open(struct fxb_sink *sink, struct fxb_error *err);
/* For formats that keep any rate: a notice if browsers will not. */
void fxb_animation_note_rate(struct fxb_sink *sink);
/* When a frame starts, in whole ticks. Delays are differences of these, so no error adds up. */
int64_t fxb_frame_start(const struct fxb_clip_info *clip, int index, int ticks_per_second);
int fxb_frame_delay(const struct fxb_clip_info *clip, int index, int ticks_per_second);

#endif

/* What the GIF, APNG and WebP sinks share: the limits on how long a frame may last. */
#ifndef FXB_OUTPUT_ANIMATION_ANIMATION_H
#define FXB_OUTPUT_ANIMATION_ANIMATION_H

#include "output/sink.h"

/* Checks that the rate fits a frame's delay, and claims the path. */
bool fxb_animation_open(struct fxb_sink *sink, struct fxb_error *err);
/* For formats that keep any rate: a notice if browsers will not. */
void fxb_animation_note_rate(struct fxb_sink *sink);

#endif

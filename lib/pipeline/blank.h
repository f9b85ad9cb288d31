/* Tells the user when a clip shows nothing, and which of an imported shader's uniforms may be why:
 * most leave their values to a game's code. */
#ifndef FXB_PIPELINE_BLANK_H
#define FXB_PIPELINE_BLANK_H

#include "doc/document.h"
#include "pipeline/job.h"

/* What all of a clip's frames have been so far. */
enum fxb_blank {
    FXB_BLANK_UNSEEN,
    FXB_BLANK_CLEAR,
    FXB_BLANK_BLACK,
    FXB_BLANK_NO, /* or no notice is wanted. Frames are no longer read */
};

/* `count` of the clip's frames will be drawn. */
enum fxb_blank fxb_blank_start(const struct fxb_clip *clip, int count);
/* `pixels` is RGBA, with either kind of alpha. */
void fxb_blank_add(enum fxb_blank *blank, const uint8_t *pixels, int width, int height);
/* Gives the notice, if one is due. */
void fxb_blank_report(enum fxb_blank blank, const struct fxb_clip *clip, struct fxb_load *load);

#endif

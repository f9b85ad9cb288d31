/* Tells the user when an imported shader shows nothing. Most leave their values to a game's code.
 */
#ifndef FXB_PIPELINE_BLANK_H
#define FXB_PIPELINE_BLANK_H

#include "doc/document.h"
#include "pipeline/job.h"

/* What all of a clip's frames have been so far. */
enum fxb_blank {
    FXB_BLANK_UNSEEN,
    FXB_BLANK_CLEAR,
    FXB_BLANK_BLACK,
    FXB_BLANK_NO, /* or the clip has no imported shader. Frames are no longer read */
};

enum fxb_blank fxb_blank_start(const struct fxb_clip *clip);
/* `pixels` is RGBA, with either kind of alpha. */
void fxb_blank_add(enum fxb_blank *blank, const uint8_t *pixels, int width, int height);
/* Gives the notice, if one is due. */
void fxb_blank_report(enum fxb_blank blank, const struct fxb_clip *clip, struct fxb_load *load);

#endif

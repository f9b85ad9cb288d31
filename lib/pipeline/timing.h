/* Which moments of a clip an output holds, for `trim_blank` and `spacing`. It takes a look at the
 * pictures, so it is settled only when the device is open. */
#ifndef FXB_PIPELINE_TIMING_H
#define FXB_PIPELINE_TIMING_H

#include "output/options.h"
#include "pipeline/renderer.h"

struct fxb_timing {
    bool trims_blank;
    enum fxb_spacing spacing;
    bool keeps_count; /* the number of frames was asked for */

    /* fxb_timing_choose sets these. */
    int count;
    struct fxb_rate fps;  /* in the mean */
    const double *frames; /* the document's frame that each one shows; may have a fraction */
    const double *starts; /* as in struct fxb_clip_info */
};

struct fxb_timing_params {
    struct fxb_renderer *renderer;
    const struct fxb_clip *clip;
    struct fxb_arena *arena; /* of the result */
    struct fxb_player_options player;
    void (*on_frame)(void *context, int number); /* with the player's context, before each draw */
};

bool fxb_timing_choose(struct fxb_timing *timing, const struct fxb_timing_params *params,
                       struct fxb_error *err);

#endif

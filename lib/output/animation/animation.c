#include "output/animation/animation.h"

#include <math.h>

enum {
    LONGEST_DELAY_SECONDS = 60, /* fits APNG's 16 bits as milliseconds */
    BROWSERS_FASTEST_FPS = 90,  /* they show a delay of 10 ms or less as 100 ms */
};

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

/* From the time around a layer to the time within it. */
#include "doc/scene.h"

#include "base/limits.h"

#include <math.h>

bool fxb_layer_is_on(const struct fxb_layer *layer, double time)
{
    return time + FXB_TIME_SLACK >= layer->begin && time + FXB_TIME_SLACK < layer->end;
}

double fxb_layer_held_time(const struct fxb_layer *layer, double time)
{
    const double length = layer->step / layer->clock.fps, first = layer->clock.first;
    return layer->step > 1 ? first + floor((time - first + FXB_TIME_SLACK) / length) * length
                           : time;
}

static bool retime(const struct fxb_layer *layer, double *time, struct fxb_error *err)
{
    *time = fxb_layer_held_time(layer, *time);
    if (!layer->time)
        return true;
    if (!fxb_value_at(layer->time, *time, time, err))
        return false;
    *time += layer->clock.origin;
    return true;
}

bool fxb_layer_content_time(const struct fxb_layer *layer, double *time, double *nominal,
                            struct fxb_error *err)
{
    if (!retime(layer, time, err) || !retime(layer, nominal, err))
        return false;
    /* Both by the same laps, so that a blurred moment stays beside its frame. */
    const double laps = layer->replays ? *nominal - fxb_clock_wrap(&layer->clock, *nominal) : 0;
    *time -= laps;
    *nominal -= laps;
    return true;
}

double fxb_layer_used_frame(const struct fxb_layer *layer, double time)
{
    double frame = (time - layer->clock.origin) * layer->used_speed * layer->used->clock.fps;
    if (fabs(frame - round(frame)) < 1e-6)
        frame = round(frame);
    const double frames = layer->used->settings.frames;
    return layer->used->clock.repeats ? frame - frames * floor(frame / frames) : frame;
}

double fxb_layer_steps_at(const struct fxb_layer *layer, double time, double *lag)
{
    /* By which a time may fall short of the step that it is meant to reach. */
    const double slack = 1e-6;
    const struct fxb_timeline *timeline = &layer->timeline;
    const struct fxb_clock *clock = layer->effect_clock;
    const double since =
        timeline->lap ? fxb_clock_wrap(clock, time) - clock->first : time - clock->origin;
    const bool is_feedback = !layer->effect->step_pass_count;
    const double interval = is_feedback ? 1 / clock->fps : timeline->interval;
    const double steps = is_feedback ? (time - layer->scene->settings.start) * clock->fps
                                     : since / interval + timeline->lead;
    const double taken = fmax(floor(steps + slack), 0);
    *lag = fabs(steps - taken) < slack ? 0 : (steps - taken) * interval;
    return taken;
}

bool fxb_layer_check_steps(const struct fxb_layer *layer, double steps, struct fxb_error *err)
{
    return steps <= FXB_MAX_STEPS ||
           fxb_json_reject(err, layer->json, "%.0f steps of the simulation pass the limit of %d",
                           steps, FXB_MAX_STEPS);
}

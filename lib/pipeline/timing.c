#include "pipeline/timing.h"

#include "base/integer.h"
#include "doc/scene.h"
#include "image/blank.h"

#include <math.h>
#include <stdlib.h>

enum { MEASURED_SIDE = 256 }; /* change is measured on pictures no larger than this */

/* Draws candidates: the moments that frames are chosen from. */
struct sampler {
    const struct fxb_timing_params *params;
    double stride; /* in the document's frames */
    struct fxb_player *player;
    int size[2];
};

static bool open_sampler(struct sampler *sampler, double density, struct fxb_error *err)
{
    const struct fxb_timing_params *params = sampler->params;
    struct fxb_player_options options = params->player;
    options.density = density;
    fxb_player_close(sampler->player);
    sampler->player = NULL;
    return fxb_document_pixels(&params->clip->scene->settings, density, sampler->size, err) &&
           fxb_player_open(params->renderer->device, params->clip, &options, &sampler->player, err);
}

/* Replaces `planes`. */
static bool sample(const struct sampler *sampler, int candidate, struct fxb_frame_planes *planes,
                   struct fxb_error *err)
{
    static const struct fxb_plane_formats layers = {
        .items = {{.alpha = FXB_ALPHA_PREMULTIPLIED, .omits_background = true}}, .count = 1};
    const struct fxb_timing_params *params = sampler->params;
    const double frame = candidate * sampler->stride;
    fxb_renderer_release(params->renderer, planes);
    *planes = (struct fxb_frame_planes){.width = sampler->size[0], .height = sampler->size[1]};
    params->on_frame(params->player.context, (int)frame);
    return fxb_renderer_draw(params->renderer, sampler->player, frame, &layers, planes, err) &&
           fxb_renderer_wait(planes, err);
}

/* Moves `at` by `step` until it shows something, or reaches `end`. */
static bool skip_blank(const struct sampler *sampler, int *at, int step, int end,
                       struct fxb_error *err)
{
    struct fxb_frame_planes planes = {0};
    bool ok = true;
    while (*at != end && (ok = sample(sampler, *at, &planes, err)) &&
           fxb_pixels_are_blank(planes.pixels[0], (size_t)planes.width * (size_t)planes.height,
                                FXB_ALPHA_PREMULTIPLIED))
        *at += step;
    fxb_renderer_release(sampler->params->renderer, &planes);
    return ok;
}

/* A clip that shows nothing at all stays whole. */
static bool trim(struct sampler *sampler, int *first, int *count, struct fxb_error *err)
{
    int start = 0, last = *count - 1;
    if (!open_sampler(sampler, 1, err) || !skip_blank(sampler, &start, 1, *count, err))
        return false;
    if (start == *count)
        return true;
    if (!skip_blank(sampler, &last, -1, start, err))
        return false;
    *first = start;
    *count = last - start + 1;
    return true;
}

/* The squared error of holding a frame grows with the cube of its length and the square of the
 * speed. Its sum is least when frames lie as densely as the speed's square's cube root. */
static double weigh_change(const struct fxb_frame_planes pair[2])
{
    const size_t size = 4 * (size_t)pair->width * (size_t)pair->height;
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        const int difference = pair[0].pixels[0][i] - pair[1].pixels[0][i];
        sum += (uint64_t)(difference * difference);
    }
    return cbrt((double)sum);
}

/* weights[i] is for the change from the candidate before. The first's and last's are equal. */
static bool measure(struct sampler *sampler, int first, int count, double *weights,
                    struct fxb_error *err)
{
    const struct fxb_settings *settings = &sampler->params->clip->scene->settings;
    const double side = MAX(settings->frame_size[0], settings->frame_size[1]) * settings->density;
    struct fxb_frame_planes pair[2] = {{0}};
    bool ok = open_sampler(sampler, fmin(MEASURED_SIDE / side, 1), err);
    for (int i = 0; ok && i < count; i++) {
        ok = sample(sampler, first + i, &pair[i % 2], err);
        weights[i] = ok && i ? weigh_change(pair) : 0;
    }
    weights[0] = weights[count - 1];
    for (int i = 0; i < 2; i++)
        fxb_renderer_release(sampler->params->renderer, &pair[i]);
    return ok;
}

/* The weight that each frame gets. A cut takes one frame, however great it is. */
static double share_of(const double *weights, int count, int frames)
{
    double share = INFINITY;
    for (int round = 0; round < 64; round++) {
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += fmin(weights[i], share);
        share = sum / frames;
    }
    return share;
}

/* Each of `chosen` is a candidate, later than the one before. */
static void share_out(double *weights, int count, int frames, int *chosen)
{
    /* So that frames which the changes leave over are spread through the rest. */
    double least = 1e-9;
    for (int i = 0; i < count; i++)
        least += weights[i] / count / 64;
    for (int i = 0; i < count; i++)
        weights[i] += least;
    const double share = share_of(weights, count, frames);
    double sum = 0;
    chosen[0] = 0;
    for (int frame = 1, at = 0; frame < frames; frame++) {
        do
            sum += fmin(weights[++at], share);
        while (at < count - frames + frame &&
               sum + fmin(weights[at + 1], share) / 2 <= frame * share);
        chosen[frame] = at;
    }
}

static bool space_by_motion(struct fxb_timing *timing, struct sampler *sampler, int first,
                            int count, double *frames, struct fxb_error *err)
{
    double *weights = fxb_alloc((size_t)count, sizeof *weights);
    int *chosen = fxb_alloc((size_t)timing->count, sizeof *chosen);
    const bool ok = measure(sampler, first, count, weights, err);
    if (ok) {
        double *starts = FXB_NEW(sampler->params->arena, double, timing->count + 1);
        share_out(weights, count, timing->count, chosen);
        for (int i = 0; i < timing->count; i++) {
            frames[i] = (first + chosen[i]) * sampler->stride;
            starts[i] = (double)chosen[i] * timing->count / count;
        }
        starts[timing->count] = timing->count;
        timing->starts = starts;
    }
    free(weights);
    free(chosen);
    return ok;
}

static bool choose(struct fxb_timing *timing, struct sampler *sampler, struct fxb_error *err)
{
    const struct fxb_settings *settings = &sampler->params->clip->scene->settings;
    const double seconds = settings->frames / fxb_rate_number(settings->fps);
    int first = 0,
        count = (int)fmax(fxb_frames_in(seconds, settings->authored_fps), settings->frames);
    sampler->stride = (double)settings->frames / count;
    if (timing->trims_blank && settings->loop == FXB_LOOP_OFF &&
        !trim(sampler, &first, &count, err))
        return false;

    timing->count = timing->keeps_count ? settings->frames : count;
    const double step = (double)count / timing->count;
    timing->fps = step * sampler->stride == 1
                      ? settings->fps
                      : fxb_rate_of(fxb_rate_number(settings->fps) / (step * sampler->stride));
    double *frames = FXB_NEW(sampler->params->arena, double, timing->count);
    timing->frames = frames;
    if (timing->spacing == FXB_SPACING_EVEN || timing->count == 1) {
        for (int i = 0; i < timing->count; i++)
            frames[i] = (first + fmin(i * step, count - 1)) * sampler->stride;
        return true;
    }
    /* There must be a choice, so frames may fall between the document's own. */
    const int parts = fxb_divide_up(3 * timing->count, 2 * count);
    sampler->stride /= parts;
    return space_by_motion(timing, sampler, first * parts, count * parts, frames, err);
}

bool fxb_timing_choose(struct fxb_timing *timing, const struct fxb_timing_params *params,
                       struct fxb_error *err)
{
    struct sampler sampler = {.params = params};
    const bool ok = choose(timing, &sampler, err);
    fxb_player_close(sampler.player);
    return ok;
}

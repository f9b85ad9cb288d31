/* What flags and outputs do to a document's size and length. A document that states either is
 * scaled or resampled to what is asked; one that does not takes it as its own. */
#include "base/limits.h"
#include "doc/build.h"

#include <math.h>

static const struct fxb_json *take_size(struct fxb_arena *arena, const struct fxb_json *document,
                                        const struct fxb_json *keys, const struct fxb_json *size,
                                        struct fxb_format *format)
{
    const struct fxb_json *canvas = fxb_json_given(keys, "canvas");
    size = fxb_json_given(keys, "size") ? fxb_json_given(keys, "size") : size;
    if (canvas || fxb_json_given(document, "size"))
        format->size = size;
    else
        canvas = size;
    return fxb_json_with(arena, fxb_json_with(arena, keys, "canvas", NULL), "size", canvas);
}

static const struct fxb_json *take_length(struct fxb_arena *arena, const struct fxb_json *document,
                                          const struct fxb_json *keys,
                                          const struct fxb_json *frames, struct fxb_format *format)
{
    const struct fxb_json *flag = fxb_json_given(keys, "frames");
    frames = flag ? flag : frames;
    const bool has_length = fxb_json_given(keys, "duration") ||
                            fxb_json_given(document, "duration") ||
                            fxb_json_given(document, "frames");
    if (has_length && !(flag && fxb_json_given(keys, "fps"))) {
        format->frames = frames;
        frames = NULL;
    }
    keys = fxb_json_with(arena, keys, "frames", frames);
    return frames ? fxb_json_with(arena, keys, "duration", NULL) : keys;
}

static bool check_agreement(const struct fxb_json *keys, struct fxb_error *err)
{
    const struct fxb_json *frames = fxb_json_given(keys, "frames"),
                          *duration = fxb_json_given(keys, "duration");
    struct fxb_rate fps;
    if (!frames || !duration || !fxb_json_given(keys, "fps"))
        return true;
    if (!fxb_rate_parse(fxb_json_given(keys, "fps"), &fps, err))
        return false;
    const double count = fxb_frames_in(duration->number, fps);
    return count == frames->number ||
           fxb_json_reject(err, frames, "%g s at %g fps are %.0f frames, not %.0f",
                           duration->number, fxb_rate_number(fps), count, frames->number) ||
           fxb_hint(err, "give two of --frames, --duration and --fps; the third follows");
}

bool fxb_format_split(struct fxb_load *load, const struct fxb_overrides *overrides,
                      const struct fxb_json **document, struct fxb_format *format,
                      struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    if (!check_agreement(overrides->keys, err))
        return false;
    const struct fxb_json *keys =
        take_size(arena, *document, overrides->keys, overrides->size, format);
    keys = take_length(arena, *document, keys, overrides->frames, format);

    if (!keys || !keys->count)
        return true;
    /* The flags go into the document, so that errors about the whole still name its file. */
    struct fxb_json *placed = fxb_json_new(arena, FXB_JSON_OBJECT, *document);
    placed->items = keys->items;
    placed->count = keys->count;
    *document = fxb_document_merge(load, *document, placed);
    return true;
}

static bool resample(const struct fxb_json *frames, const struct fxb_json *document,
                     struct fxb_settings *settings, struct fxb_error *err)
{
    const struct fxb_json *duration = fxb_json_given(document, "duration");
    const bool is_flag = duration && duration->source->is_argument;
    if (!is_flag && frames->number == settings->frames)
        return true;
    const double seconds = is_flag || (duration && settings->duration > 0)
                               ? settings->duration
                               : settings->frames / fxb_rate_number(settings->fps);
    const double fps = frames->number / seconds;
    if (!(fps >= FXB_MIN_RATE && fps <= FXB_MAX_RATE))
        return fxb_json_reject(err, frames,
                               "%.0f frames in %g s are outside the limit of %g to %g "
                               "a second",
                               frames->number, seconds, FXB_MIN_RATE, FXB_MAX_RATE);
    settings->frames = (int)frames->number;
    settings->fps = fxb_rate_of(fps);
    return true;
}

bool fxb_format_apply(const struct fxb_format *format, const struct fxb_json *document,
                      struct fxb_settings *settings, struct fxb_error *err)
{
    if (format->size) {
        const struct fxb_json *density = fxb_json_given(document, "density");
        for (int axis = 0; axis < 2; axis++)
            settings->frame_size[axis] = (int)format->size->items[axis]->number;
        /* The document's own density only said how many pixels it takes. */
        if (density && !density->source->is_argument)
            settings->density = 1;
    }
    return !format->frames || resample(format->frames, document, settings, err);
}

double fxb_document_scale(const struct fxb_settings *settings)
{
    return fmin((double)settings->frame_size[0] / settings->size[0],
                (double)settings->frame_size[1] / settings->size[1]);
}

bool fxb_document_pixels(const struct fxb_settings *settings, double density, int size[2],
                         struct fxb_error *err)
{
    const int samples = settings->pixel_art ? 1 : settings->supersample;
    for (int axis = 0; axis < 2; axis++) {
        const double pixels =
            fmax(round(settings->frame_size[axis] * settings->density * density), 1);
        if (pixels * samples > FXB_MAX_SIDE)
            return fxb_reject(err, NULL,
                              "size x density%s gives %.0f pixels, past the limit of %d a side",
                              samples > 1 ? " x supersample" : "", pixels * samples, FXB_MAX_SIDE);
        size[axis] = (int)pixels;
    }
    return true;
}

void fxb_document_picture(const struct fxb_settings *settings, const int frame[2], int size[2])
{
    const double scale = fxb_document_scale(settings);
    for (int axis = 0; axis < 2; axis++) {
        const double share = settings->size[axis] * scale / settings->frame_size[axis];
        size[axis] = (int)fmax(round(frame[axis] * share), 1);
    }
}

#include "commands/check/compare.h"

#include "base/integer.h"
#include "commands/check/diff_files.h"
#include "output/lossy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fxb_comparison_note(struct fxb_comparison *comparison, const char *path, const char *format,
                         ...)
{
    char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    fxb_buffer_add(&comparison->findings, path, strlen(path) + 1);
    fxb_buffer_add(&comparison->findings, message, strlen(message) + 1);
}

void fxb_comparison_fail(struct fxb_comparison *comparison, const struct fxb_error *err)
{
    if (comparison->failure)
        return;
    comparison->failure = fxb_alloc(1, sizeof *err);
    *comparison->failure = *err;
}

bool fxb_comparison_needs_look(struct fxb_comparison *comparison,
                               const struct fxb_staged_file *file)
{
    if (fxb_file_exists(file->path))
        return !file->is_unchanged;
    fxb_comparison_note(comparison, file->path, "the file is missing");
    return false;
}

bool fxb_comparison_trusts_record(const struct fxb_comparison *comparison)
{
    return comparison->is_lossy && comparison->tolerance.channel &&
           comparison->inputs != FXB_INPUTS_UNKNOWN;
}

bool fxb_map_follows_color(const struct fxb_sink *sink, const struct fxb_clip_info *clip,
                           enum fxb_plane plane)
{
    const struct fxb_output *output = &sink->output;
    if (fxb_output_is_lossy(output) || output->source_count ||
        fxb_sink_gets(sink, clip, (int)plane))
        return false;
    if (output->kind == FXB_OUTPUT_SHEET)
        return plane == FXB_PLANE_NORMAL || plane == FXB_PLANE_MOTION;
    return plane == FXB_PLANE_NORMAL && output->map_scale == 1;
}

bool fxb_map_is_weighted(const struct fxb_sink *sink, enum fxb_plane plane)
{
    return !fxb_plane_is_light(plane) && !sink->output.source_count;
}

bool fxb_map_is_sensitive(enum fxb_plane plane)
{
    return plane == FXB_PLANE_MOTION || plane == FXB_PLANE_SIX_WAY_A ||
           plane == FXB_PLANE_SIX_WAY_B;
}

bool fxb_compare_records(struct fxb_comparison *comparison, const char *path,
                         const struct fxb_provenance *old, const struct fxb_provenance *new)
{
    comparison->inputs = FXB_INPUTS_UNKNOWN;
    if (!old)
        return true;
    if (old->alpha != new->alpha) {
        fxb_comparison_note(comparison, path, "its alpha is %s, and would not be",
                            fxb_alpha_names[old->alpha]);
        return false;
    }
    const bool has_hashes =
        comparison->is_lossy || (comparison->tolerance.drawing & FXB_DRAWS_FED_STATE &&
                                 comparison->sink->output.kind != FXB_OUTPUT_SEQUENCE);
    if (!has_hashes || (!old->source && !old->options))
        return true;
    if (comparison->is_lossy && !old->source && old->options != new->options) {
        fxb_comparison_note(
            comparison, path, "it was written with another %s",
            comparison->sink->output.kind == FXB_OUTPUT_VIDEO
                ? "codec, crf or codec_preset"
                : "layout, crop, padding, extrude, bleed, nine_slice, channels or map");
        return false;
    }
    comparison->inputs =
        new->inputs && old->inputs == new->inputs ? FXB_INPUTS_SAME : FXB_INPUTS_OTHER;
    return true;
}

static const char *name_of(const char *frame)
{
    return frame ? frame : "the picture";
}

static void note_pixels(struct fxb_comparison *comparison, const struct fxb_tolerance *tolerance,
                        const char *path, const char *frame, int largest, const char *reason,
                        const struct fxb_picture pair[2])
{
    if (largest)
        fxb_comparison_note(comparison, path, "%s differs by up to %d of 255%s", name_of(frame),
                            largest, reason);
    else
        fxb_comparison_note(comparison, path, "the colour under clear pixels differs%s%s",
                            frame ? " in " : "", frame ? frame : "");
    fxb_diff_write(comparison, tolerance, path, frame, pair);
}

static bool have_one_size(struct fxb_comparison *comparison, const char *path, const char *frame,
                          const struct fxb_picture pair[2])
{
    if (pair[0].width == pair[1].width && pair[0].height == pair[1].height)
        return true;
    fxb_comparison_note(comparison, path, "%s differs: it is %dx%d, and would be %dx%d",
                        name_of(frame), pair[0].width, pair[0].height, pair[1].width,
                        pair[1].height);
    fxb_diff_write(comparison, &comparison->tolerance, path, frame, pair);
    return false;
}

static void release_suspect(struct fxb_suspect *suspect)
{
    for (int i = 0; i < 2; i++)
        free((void *)suspect->pair[i].pixels);
    *suspect = (struct fxb_suspect){0};
}

static void keep_suspect(struct fxb_comparison *comparison, const char *path, const char *frame,
                         int largest, const struct fxb_picture pair[2])
{
    struct fxb_suspect *suspect = &comparison->suspect;
    if (largest <= suspect->largest)
        return;
    release_suspect(suspect);
    *suspect = (struct fxb_suspect){path, frame, comparison->inputs, .largest = largest};
    for (int i = 0; comparison->diffs && i < 2; i++) {
        const size_t size = pair[i].stride * (size_t)pair[i].height;
        suspect->pair[i] = pair[i];
        suspect->pair[i].pixels = memcpy(fxb_alloc(size, 1), pair[i].pixels, size);
    }
}

void fxb_comparison_settle(struct fxb_comparison *comparison)
{
    struct fxb_suspect *suspect = &comparison->suspect;
    if (suspect->path && !comparison->findings.size)
        note_pixels(comparison, &comparison->tolerance, suspect->path, suspect->frame,
                    suspect->largest,
                    suspect->inputs == FXB_INPUTS_OTHER
                        ? ", and the file was baked from other inputs"
                        : ", and the file has no record of its inputs and options",
                    suspect->pair);
    release_suspect(suspect);
}

/* What is judged: 8 bits, with light above 1 pressed into them. The caller frees the pixels. */
static struct fxb_picture view_of(const struct fxb_picture *picture,
                                  const struct fxb_picture *weights)
{
    const size_t size = 4 * (size_t)picture->width;
    const struct fxb_picture view =
        fxb_picture_of(fxb_alloc(size, (size_t)picture->height), picture->width, picture->height,
                       FXB_CHANNEL_UINT8);
    const bool is_weighted =
        weights && weights->width == view.width && weights->height == view.height;
    float *row = fxb_alloc(2 * size, sizeof *row), *colors = row + size;
    for (int y = 0; y < view.height; y++) {
        fxb_channels_load(picture->type, fxb_picture_at(picture, 0, y), row, size);
        for (size_t i = 0; picture->type == FXB_CHANNEL_HALF && i < size; i++)
            row[i] = fabsf(row[i]) / (fabsf(row[i]) + 0.5F);
        if (is_weighted)
            fxb_channels_load(weights->type, fxb_picture_at(weights, 0, y), colors, size);
        for (size_t i = 0; is_weighted && i < size; i++)
            row[i] *= i % 4 < 3 ? colors[i | 3] : 1;
        fxb_channels_store(view.type, row, (void *)fxb_picture_at(&view, 0, y), size);
    }
    free(row);
    return view;
}

static void make_views(const struct fxb_picture pair[2], const struct fxb_picture *weights,
                       struct fxb_picture views[2])
{
    for (int i = 0; i < 2; i++)
        views[i] =
            weights || pair[i].type != FXB_CHANNEL_UINT8 ? view_of(&pair[i], weights) : pair[i];
}

static void free_views(const struct fxb_picture pair[2], const struct fxb_picture views[2])
{
    for (int i = 0; i < 2; i++)
        if (views[i].pixels != pair[i].pixels)
            free((void *)views[i].pixels);
}

static bool are_equal(const struct fxb_picture pair[2])
{
    return pair[0].type == pair[1].type &&
           fxb_picture_bytes(&pair[0]) == fxb_picture_bytes(&pair[1]) &&
           memcmp(pair[0].pixels, pair[1].pixels, fxb_picture_bytes(pair)) == 0;
}

static struct fxb_difference compare_views(struct fxb_comparison *comparison, const char *path,
                                           const char *frame, const struct fxb_picture pair[2])
{
    const struct fxb_tolerance *tolerance = &comparison->tolerance;
    if (!have_one_size(comparison, path, frame, pair))
        return (struct fxb_difference){.is_visible = true};
    const struct fxb_difference difference = fxb_difference_measure(tolerance, pair);
    const bool is_lossy = comparison->is_lossy;
    comparison->has_drift |= difference.is_visible;
    const bool may_be_noise =
        is_lossy || comparison->is_sensitive || comparison->inputs == FXB_INPUTS_SAME;
    if (!difference.is_rounding &&
        !(may_be_noise && tolerance->channel && fxb_difference_is_noise(tolerance, pair)))
        note_pixels(comparison, tolerance, path, frame, difference.largest, "", pair);
    else if (is_lossy &&
             (comparison->inputs == FXB_INPUTS_UNKNOWN ||
              (comparison->inputs == FXB_INPUTS_OTHER && difference.largest > tolerance->channel)))
        keep_suspect(comparison, path, frame, difference.largest, pair);
    return difference;
}

struct fxb_difference fxb_compare_pictures(struct fxb_comparison *comparison, const char *path,
                                           const char *frame, const struct fxb_picture pair[2])
{
    struct fxb_picture views[2];
    make_views(pair, comparison->tolerance.channel ? comparison->weights : NULL, views);
    const struct fxb_difference difference = compare_views(comparison, path, frame, views);
    if (views[0].pixels != pair[0].pixels && comparison->tolerance.channel)
        comparison->has_drift |= !are_equal(pair);
    free_views(pair, views);
    return difference;
}

bool fxb_compare_exactly(struct fxb_comparison *comparison, const char *path, const char *frame,
                         const struct fxb_picture pair[2])
{
    const struct fxb_tolerance none = {.is_straight = comparison->tolerance.is_straight};
    struct fxb_picture views[2];
    make_views(pair, NULL, views);
    const bool agree = have_one_size(comparison, path, frame, views);
    const bool differs = agree && !are_equal(pair);
    const struct fxb_difference difference =
        differs ? fxb_difference_measure(&none, views) : (struct fxb_difference){0};
    if (differs)
        note_pixels(comparison, &none, path, frame, MAX(difference.largest, !difference.is_hidden),
                    "", views);
    free_views(pair, views);
    return agree && !differs;
}

/* Videos and animations, a frame at a time. */
#include "commands/check/compare.h"

#include "base/integer.h"
#include "image/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OLD, NEW };

struct videos {
    struct fxb_comparison *comparison;
    const char *path;
    struct fxb_image_reader readers[2];
    double starts[2];    /* of the next frames */
    bool is_timed_alike; /* so far */
};

static const char *describe_plays(struct fxb_arena *arena, int plays)
{
    return plays == 0 ? "for ever" : plays == 1 ? "once" : fxb_format(arena, "%d times", plays);
}

static double mean_rate(const struct fxb_image_reader *reader)
{
    double seconds = 0;
    for (int i = 0; reader->seconds && i < reader->count; i++)
        seconds += reader->seconds[i];
    return seconds > 0 ? reader->count / seconds : 0;
}

static void compare_timing(struct videos *videos)
{
    struct fxb_comparison *comparison = videos->comparison;
    const struct fxb_image_reader *old = &videos->readers[OLD], *new = &videos->readers[NEW];
    /* Versions of FFmpeg round the last frame's length differently. */
    videos->is_timed_alike = fabs(mean_rate(old) - mean_rate(new)) <= 1e-4 * mean_rate(new);
    if (old->count != new->count)
        fxb_comparison_note(comparison, videos->path, "frames %d-%d are %s",
                            MIN(old->count, new->count), MAX(old->count, new->count) - 1,
                            old->count < new->count ? "missing" : "left over");
    else if (!videos->is_timed_alike)
        fxb_comparison_note(comparison, videos->path, "the rate differs: it is %g, and would be %g",
                            mean_rate(old), mean_rate(new));
    if (old->plays != new->plays)
        fxb_comparison_note(comparison, videos->path, "it plays %s, and would play %s",
                            describe_plays(comparison->load.arena, old->plays),
                            describe_plays(comparison->load.arena, new->plays));
}

static bool compare_encoding(const struct videos *videos)
{
    const struct fxb_image_reader *old = &videos->readers[OLD], *new = &videos->readers[NEW];
    struct fxb_provenance records[2] = {{0}};
    for (int i = OLD; i <= NEW; i++)
        fxb_provenance_find(videos->readers[i].comment, &records[i]);
    if (strcmp(old->codec, new->codec) == 0)
        return fxb_compare_records(videos->comparison, videos->path, &records[OLD], &records[NEW]);
    fxb_comparison_note(videos->comparison, videos->path,
                        "the codec differs: it is %s, and would be %s", old->codec, new->codec);
    return false;
}

/* A damaged file on disk is a difference, and a damaged one of our own a failure. */
static bool blame(const struct videos *videos, int which, const struct fxb_error *err)
{
    if (which == OLD)
        fxb_comparison_note(videos->comparison, videos->path, "%s", err->message);
    else
        fxb_comparison_fail(videos->comparison, err);
    return false;
}

static void compare_frames(struct videos *videos, int number, const struct fxb_picture pair[2])
{
    struct fxb_comparison *comparison = videos->comparison;
    const double *starts = videos->starts;
    const char *frame = fxb_format(comparison->load.arena, "frame %d", number);
    if (videos->is_timed_alike && fabs(starts[OLD] - starts[NEW]) > 1e-6) {
        videos->is_timed_alike = false;
        fxb_comparison_note(comparison, videos->path, "%s starts at %.7g s, and would at %.7g",
                            frame, starts[OLD], starts[NEW]);
    }
    const struct fxb_difference difference =
        fxb_compare_pictures(comparison, videos->path, frame, pair);
    if (difference.is_rounding && difference.is_hidden &&
        (!comparison->is_lossy || !comparison->tolerance.channel))
        fxb_comparison_note(comparison, videos->path, "the colour under clear pixels differs in %s",
                            frame);
}

static bool compare_next(struct videos *videos, int number)
{
    struct fxb_picture pair[2] = {{0}};
    bool ok = true;
    for (int i = OLD; ok && i <= NEW; i++) {
        struct fxb_image image = {0};
        struct fxb_error err;
        ok = fxb_image_reader_read(&videos->readers[i], number, &image, &err) ||
             blame(videos, i, &err);
        pair[i] = fxb_picture_of(image.pixels, image.width, image.height, image.type);
    }
    if (ok)
        compare_frames(videos, number, pair);
    for (int i = OLD; i <= NEW; i++) {
        videos->starts[i] += videos->readers[i].seconds ? videos->readers[i].seconds[number] : 0;
        free((void *)pair[i].pixels);
    }
    return ok;
}

void fxb_compare_video(struct fxb_comparison *comparison, const struct fxb_staged_file *file)
{
    const char *const paths[] = {file->path, file->staged_path};
    struct fxb_arena *arena = fxb_arena_create();
    struct videos videos = {.comparison = comparison, .path = file->path};
    bool ok = true;
    for (int i = OLD; ok && i <= NEW; i++) {
        struct fxb_error err;
        videos.readers[i] =
            (struct fxb_image_reader){arena, file->path, fxb_file_map(paths[i]), .layer = NULL};
        ok = fxb_image_reader_open(&videos.readers[i], &err) || blame(&videos, i, &err);
    }
    if (ok) {
        compare_timing(&videos);
        ok = compare_encoding(&videos);
    }
    for (int i = 0; ok && i < MIN(videos.readers[OLD].count, videos.readers[NEW].count); i++)
        ok = compare_next(&videos, i);
    fxb_comparison_settle(comparison);
    fxb_arena_free(arena);
    for (int i = OLD; i <= NEW; i++)
        fxb_file_unmap(videos.readers[i].file);
}

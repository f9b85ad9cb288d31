#include "commands/check/diff_files.h"

#include "base/integer.h"
#include "base/path.h"
#include "platform/listing.h"

#include <stdlib.h>
#include <string.h>

enum { DIFF_GAIN = 8 };

static const char *const endings[] = {".old.png", ".new.png", ".diff.png"};

/* Opaque: the difference of each channel, with that of alpha in all three, made brighter. */
static struct fxb_picture draw_difference(const struct fxb_tolerance *tolerance,
                                          const struct fxb_picture pair[2])
{
    static const uint8_t clear[4];
    const int width = MAX(pair[0].width, pair[1].width);
    const int height = MAX(pair[0].height, pair[1].height);
    uint8_t *pixels = fxb_alloc((size_t)width * (size_t)height, 4), *to = pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, to += 4) {
            const uint8_t *from[2];
            for (int i = 0; i < 2; i++)
                from[i] = x < pair[i].width && y < pair[i].height ? fxb_picture_at(&pair[i], x, y)
                                                                  : clear;
            for (int channel = 0; channel < 3; channel++) {
                const int colour = abs(fxb_seen(tolerance, from[0], channel) -
                                       fxb_seen(tolerance, from[1], channel));
                to[channel] =
                    (uint8_t)MIN(255, DIFF_GAIN * MAX(colour, abs(from[0][3] - from[1][3])));
            }
            to[3] = 255;
        }
    }
    return (struct fxb_picture){pixels, width, height, .stride = 4 * (size_t)width};
}

void fxb_diff_write(struct fxb_comparison *comparison, const struct fxb_tolerance *tolerance,
                    const char *path, const char *frame, const struct fxb_picture pair[2])
{
    if (!comparison->diffs)
        return;
    struct fxb_arena *arena = comparison->load.arena;
    char *name = fxb_format(arena, "%s%s%s", path + strspn(path, "./"), frame ? "." : "",
                            frame ? frame : "");
    for (char *at = name; (at = strpbrk(at, "/ :")); at++)
        *at = '_';
    /* The end tells the frames apart, and a file's name has a limit. */
    name += strlen(name) > 200 ? strlen(name) - 200 : 0;
    const struct fxb_picture pictures[] = {pair[0], pair[1], draw_difference(tolerance, pair)};
    struct fxb_buffer file = {0};
    for (size_t i = 0; i < FXB_COUNT(endings); i++) {
        const char *to = fxb_path_join(arena, comparison->request->diff,
                                       fxb_format(arena, "%s%s", name, endings[i]));
        struct fxb_error err;
        if (!fxb_png_encode(&pictures[i], 4, FXB_COMPRESSION_FAST, NULL, &file, &err) ||
            !fxb_transaction_claim_derived(comparison->diffs, to, NULL, fxb_picture_is_ours,
                                           &err) ||
            !fxb_transaction_write(comparison->diffs, to, file.data, file.size, &err))
            fxb_comparison_fail(comparison, &err);
    }
    fxb_buffer_free(&file);
    free((void *)pictures[2].pixels);
}

/* An output's name, perhaps a frame's, and then one of the endings. */
static bool is_diff_name(struct fxb_arena *arena, const char *name)
{
    bool has_ending = false;
    for (size_t i = 0; i < FXB_COUNT(endings); i++)
        has_ending |= fxb_path_ends_with(name, endings[i]);
    if (!has_ending)
        return false;
    char *start = fxb_path_stem(arena, name);
    for (char *dot; (dot = strrchr(start, '.'));) {
        *dot = '\0';
        if (fxb_has_output_extension(start))
            return true;
    }
    return false;
}

bool fxb_diff_check_folder(struct fxb_job *job, struct fxb_error *err)
{
    const char *folder = job->request.diff;
    struct fxb_listing listing;
    if (!folder || !fxb_listing_open(&listing, folder))
        return true;
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_transaction *transaction = fxb_job_transaction(job, NULL, NULL);
    bool ok = true;
    for (const char *name; ok && (name = fxb_listing_next(&listing));)
        ok = !is_diff_name(arena, name) ||
             fxb_transaction_check(transaction, fxb_path_join(arena, folder, name),
                                   fxb_picture_is_ours, err);
    fxb_listing_close(&listing);
    fxb_transaction_free(transaction);
    fxb_arena_free(arena);
    return ok;
}

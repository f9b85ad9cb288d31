/* Playing an animated image. */
#include "params/types/image.h"

#include "anim/calculus.h"
#include "asset/image_store.h"

#include <math.h>

enum after { LOOP, HOLD, CLEAR }; /* as in effects/common/image.json */

/* By which a sum of frames' lengths may fall short of the frame that it should reach. */
#define SLACK 1e-6

/* The parameters that come with the image, in the order of that file. */
enum companion { COLUMNS = 1, ROWS, MARGIN, GAP, COUNT, CLIP, LAYER, FPS, FRAME, AFTER, ALPHA };

struct shown {
    struct fxb_value base;
    struct fxb_value *played; /* in frames */
    struct fxb_flipbook book;
    double lowest;
    enum after after;
};

static bool compute_shown(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct shown *shown = (struct shown *)self;
    double played;
    if (!fxb_value_at(shown->played, time, &played, err))
        return false;
    const double length = fxb_flipbook_length(&shown->book);
    played += SLACK;
    if (shown->after == LOOP)
        played = fmod(fmod(played, length) + length, length);
    const bool is_clear = shown->after == CLEAR && (played >= length || played < shown->lowest);
    *out = is_clear ? -1 : fxb_flipbook_cel_at(&shown->book, played);
    return true;
}

/* Refuses a parameter that is written where it could do nothing. */
static bool check_unwritten(const struct fxb_arg *image, const struct fxb_arg *arg,
                            const char *needs, struct fxb_error *err)
{
    return arg->is_default || fxb_json_reject(err, image->json ? image->json : arg->json,
                                              "\"%s\" needs %s", arg->param->name, needs);
}

static bool read_whole(const struct fxb_arg *arg, int *out, struct fxb_error *err)
{
    for (int i = 0; i < arg->value->size; i++)
        out[i] = (int)lround(arg->value->last[i]);
    return fxb_arg_check_constant(arg, err);
}

static bool load_book(struct fxb_load *load, const struct fxb_arg *image, struct fxb_flipbook *book,
                      struct fxb_error *err)
{
    const char *path = fxb_json_path(load->arena, image->string);
    if (image[LAYER].string || fxb_path_has_frames(load, path)) {
        for (enum companion i = COLUMNS; i <= GAP; i++)
            if (!check_unwritten(image, image + i, "one picture", err))
                return false;
        return fxb_flipbook_load(
            load, path, (struct fxb_flipbook_part){image[CLIP].string, image[LAYER].string}, book,
            err);
    }
    const struct fxb_image *page;
    struct fxb_cell_grid grid = {0};
    return check_unwritten(image, image + CLIP, FXB_FILES_WITH_CLIPS, err) &&
           read_whole(image + COLUMNS, &grid.cells[0], err) &&
           read_whole(image + ROWS, &grid.cells[1], err) &&
           read_whole(image + MARGIN, grid.margin, err) && read_whole(image + GAP, grid.gap, err) &&
           fxb_image_load(load, path, &page, err) &&
           fxb_flipbook_of_grid(load->arena, page, grid, book, err);
}

static bool time_frames(const struct fxb_arg_reading *reading, const struct fxb_arg *image,
                        struct fxb_playback *playback, struct fxb_error *err)
{
    struct fxb_arena *arena = reading->scope->arena;
    const struct fxb_flipbook *book = &playback->book;
    const struct fxb_arg *after = image + AFTER, *fps = image + FPS, *frame = image + FRAME;
    struct shown *shown = fxb_value_create(arena, sizeof *shown, 1, compute_shown);
    shown->book = *book;
    shown->book.starts = frame->is_set ? NULL : book->starts;
    shown->after = after->is_default && book->plays_once ? HOLD : (enum after)after->value->last[0];
    /* Motion blur looks a little before the start, where only a written frame may clear it. */
    shown->lowest = frame->is_set ? 0 : -INFINITY;
    shown->played = frame->value;
    struct fxb_value *rate =
        fps->is_set ? fps->value
                    : fxb_value_number(arena, book->fps > 0 ? book->fps : reading->owner->fps);
    struct fxb_value *per_period;
    if (!frame->is_set && (book->count > 1 || shown->after == CLEAR) &&
        !fxb_value_integral(reading->scope, rate,
                            shown->after == LOOP ? fxb_flipbook_length(book) : 0,
                            reading->owner->json, &shown->played, &per_period, err))
        return false;
    playback->shown = &shown->base;
    if (shown->played->is_constant)
        return fxb_value_freeze(playback->shown, err);
    fxb_arg_watch(reading, playback->shown);
    return true;
}

bool fxb_playback_parse(const struct fxb_arg_reading *reading, struct fxb_arg *image,
                        struct fxb_error *err)
{
    for (int i = 1; !image->string && i <= image->param->companions; i++)
        if (!check_unwritten(image, image + i, "a file, and this is a layer", err))
            return false;
    if (!image->string)
        return true;
    struct fxb_playback *playback = FXB_NEW(reading->scope->arena, struct fxb_playback, 1);
    struct fxb_flipbook *book = &playback->book;
    int count = 0;
    if (!read_whole(image + COUNT, &count, err) ||
        !load_book(reading->scope->load, image, book, err))
        return fxb_json_blame(err, image->string);
    if (count > book->count)
        return fxb_json_reject(err, image->string, "\"count\" is %d, but there are only %d frames",
                               count, book->count);
    book->count = count ? count : book->count;
    const struct fxb_arg *alpha = image + ALPHA;
    book->is_premultiplied =
        alpha->is_default ? book->is_premultiplied : alpha->value->last[0] != 0;
    image->data = playback;
    if (!time_frames(reading, image, playback, err))
        return false;
    image->is_animated = !playback->shown->is_constant;
    return true;
}

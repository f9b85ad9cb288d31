#include "output/atlas/strip.h"

#include "base/limits.h"
#include "output/leftover.h"

#include <string.h>

static bool is_wanted(const struct fxb_sheet *sheet)
{
    return fxb_output_has_meta(sheet->output, FXB_META_GAMEMAKER);
}

static const char *name_of(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip)
{
    return fxb_sheet_clip_file(sheet, clip, fxb_format(sheet->arena, "_strip%d.png", clip->count));
}

static uint32_t source_of(const struct fxb_clip_info *clip)
{
    return fxb_source_id(clip->name, "strip");
}

void fxb_strips_list(const struct fxb_sheet *sheet, int page, struct fxb_sheet_extras *extras)
{
    for (int i = 0; is_wanted(sheet) && !page && i < sheet->clip_count; i++)
        *FXB_APPEND(sheet->arena, extras->items, extras->count) =
            (struct fxb_sheet_extra){name_of(sheet, &sheet->clips[i]), fxb_picture_is_ours};
}

bool fxb_strips_check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    const struct fxb_output *output = sheet->output;
    if (is_wanted(sheet) && !fxb_path_ends_with(output->path, ".png"))
        return fxb_reject(err, output->path, "GameMaker's strips need a sheet that ends in .png");
    for (const struct fxb_clip_info *clip = sheet->clips;
         is_wanted(sheet) && clip < sheet->clips + sheet->clip_count; clip++)
        if (clip->count > FXB_MAX_SIDE / clip->width)
            return fxb_reject(err, output->path,
                              "the strip of \"%s\", with %d frames of %d pixels, is wider than the "
                              "limit of %d",
                              clip->name, clip->count, clip->width, FXB_MAX_SIDE) ||
                   fxb_hint(err, "bake fewer or smaller frames");
    return true;
}

bool fxb_strip_add(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                   const struct fxb_sheet_frame *frame, const struct fxb_cut *cut,
                   struct fxb_box box, struct fxb_buffer *strip, struct fxb_error *err)
{
    if (!is_wanted(sheet))
        return true;
    const struct fxb_clip_info *clip = frame->clip;
    const int index = frame->number - clip->first, x = index * clip->width;
    struct fxb_picture row =
        fxb_picture_of(NULL, clip->count * clip->width, clip->height, sheet->output->type);
    row.pixels = fxb_buffer_resize(strip, fxb_picture_bytes(&row));
    if (index == 0)
        memset(strip->data, 0, strip->size);
    const struct fxb_picture colors = fxb_tile_plane(sheet->output, cut, FXB_PLANE_COLOR);
    fxb_tile_paint(&colors, box,
                   &(struct fxb_sheet_frame){.x = x, .cell = {x, 0, clip->width, clip->height}}, 0,
                   &row);
    if (index + 1 < clip->count)
        return true;
    struct fxb_buffer file = {0};
    const bool ok =
        fxb_sink_encode(sink, FXB_PLANE_COLOR, &row,
                        (struct fxb_provenance){.source = source_of(clip)}, sink->pool, &file,
                        err) &&
        fxb_transaction_write(sink->transaction, fxb_sheet_path(sheet, name_of(sheet, clip)),
                              file.data, file.size, err);
    fxb_buffer_free(&file);
    return ok;
}

void fxb_strips_retire(const struct fxb_sheet *sheet, struct fxb_sink *sink)
{
    for (const struct fxb_clip_info *clip = sheet->clips;
         is_wanted(sheet) && clip < sheet->clips + sheet->clip_count; clip++)
        fxb_retire_outsiders(
            sink,
            &(struct fxb_series){fxb_sheet_path(sheet, fxb_sheet_clip_file(sheet, clip, "_strip")),
                                 ".png", 1, 1, clip->count},
            source_of(clip));
}

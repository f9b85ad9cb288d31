#include "output/atlas/strip.h"

#include "base/limits.h"
#include "output/atlas/files.h"

#include <string.h>

static bool is_wanted(const struct fxb_sheet *sheet)
{
    return fxb_output_has_meta(sheet->output, FXB_META_GAMEMAKER);
}

static const char *name_of(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip)
{
    return fxb_sheet_clip_file(sheet, clip, fxb_format(sheet->arena, "_strip%d.png", clip->count));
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
    const char *name = name_of(sheet, clip);
    struct fxb_buffer file = {0};
    const bool ok = fxb_sink_encode(sink, FXB_PLANE_COLOR, &row, fxb_sheet_provenance(sheet, name),
                                    sink->pool, &file, err) &&
                    fxb_transaction_write(sink->transaction, fxb_sheet_path(sheet, name), file.data,
                                          file.size, err);
    fxb_buffer_free(&file);
    return ok;
}

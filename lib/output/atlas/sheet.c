#include "output/atlas/sheet.h"

#include "base/path.h"

#include <math.h>
#include <string.h>

const char *fxb_sheet_file(const struct fxb_sheet *sheet, int page, const char *ending)
{
    const char *stem = fxb_path_stem(sheet->arena, sheet->output->path);
    return page ? fxb_format(sheet->arena, "%s.page%d%s", stem, page, ending)
                : fxb_format(sheet->arena, "%s%s", stem, ending);
}

const char *fxb_sheet_clip_file(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip,
                                const char *ending)
{
    if (sheet->clip_count == 1)
        return fxb_sheet_file(sheet, 0, ending);
    const char *start = fxb_sheet_file(sheet, 0, "_");
    char *name = fxb_format(
        sheet->arena, "%s",
        clip->name + (strncmp(clip->name, start, strlen(start)) == 0 ? strlen(start) : 0));
    /* Those that no file's name may have on Windows. */
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\"*/:<>?\\|", *c))
            *c = '_';
    return fxb_format(sheet->arena, "%s%s%s", start, name, ending);
}

const char *fxb_sheet_image(const struct fxb_sheet *sheet, int page)
{
    return fxb_sheet_file(sheet, page, fxb_path_extension(sheet->output->path));
}

const char *fxb_sheet_plane_image(const struct fxb_sheet *sheet, int page, enum fxb_plane plane)
{
    return fxb_plane_is_in(plane, sheet->output->maps)
               ? fxb_plane_path(sheet->arena, fxb_sheet_image(sheet, page), plane)
               : NULL;
}

const char *fxb_sheet_path(const struct fxb_sheet *sheet, const char *name)
{
    const char *path = sheet->output->path;
    return fxb_format(sheet->arena, "%.*s%s", (int)(fxb_path_name(path) - path), path, name);
}

int fxb_sheet_run(const struct fxb_sheet *sheet, int first, int end)
{
    const struct fxb_sheet_frame *frame = &sheet->frames[first];
    const int left = frame->clip->first + frame->clip->count - frame->number;
    return left < end - first ? left : end - first;
}

bool fxb_sheet_is_uneven(const struct fxb_sheet *sheet)
{
    for (int i = 0; i < sheet->clip_count; i++)
        if (sheet->clips[i].starts)
            return true;
    return false;
}

bool fxb_has_nine_slice(const struct fxb_output *output, const struct fxb_clip_info *clip)
{
    return clip->patch || output->has_nine_slice;
}

bool fxb_sheet_has_nine_slice(const struct fxb_sheet *sheet)
{
    for (int i = 0; i < sheet->clip_count; i++)
        if (fxb_has_nine_slice(sheet->output, &sheet->clips[i]))
            return true;
    return false;
}

void fxb_sheet_borders(const struct fxb_output *output, const struct fxb_clip_info *clip,
                       int borders[4])
{
    for (int i = 0; i < 4; i++)
        borders[i] = clip->patch              ? clip->patch->borders[i]
                     : output->has_nine_slice ? (int)lround(output->nine_slice[i] * clip->density)
                                              : 0;
}

struct fxb_box fxb_sheet_middle(const struct fxb_output *output,
                                const struct fxb_sheet_frame *frame)
{
    int border[4];
    fxb_sheet_borders(output, frame->clip, border);
    return (struct fxb_box){border[0], border[1], frame->width - border[0] - border[2],
                            frame->height - border[1] - border[3]};
}

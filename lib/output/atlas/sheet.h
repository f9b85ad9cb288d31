/* The one description of a sprite sheet. The layouts fill it in, and the metadata is made of it. */
#ifndef FXB_OUTPUT_ATLAS_SHEET_H
#define FXB_OUTPUT_ATLAS_SHEET_H

#include "output/sink.h"

struct fxb_sheet_frame {
    const char *key;
    const struct fxb_clip_info *clip;
    int number;
    int width, height;   /* before trimming */
    struct fxb_box trim; /* the part that is stored, from the frame's corner; never empty */
    int tile;            /* frames with the same stored pixels have the same tile */

    int page;
    int x, y;            /* of the stored part, on its page */
    struct fxb_box cell; /* the stored part with its extrusion and its share of the padding */
    int original;        /* the first frame in this cell: itself, unless it is a repeat */
};

/* Each page holds a run of the sheet's frames. */
struct fxb_sheet_page {
    int first, count;
    int width, height;
    int columns, rows; /* of a grid */
};

struct fxb_sheet {
    struct fxb_arena *arena;
    const struct fxb_output *output;
    const struct fxb_clip_info *clips;
    int clip_count;
    double scale;                   /* the clips' density; where theirs differ, the output's own */
    struct fxb_sheet_frame *frames; /* in order of clip and number */
    int frame_count, tile_count;
    struct fxb_sheet_page *pages;
    int page_count;
};

/* Files beside a sheet that are not one for each page or format: Unity's, and strips. */
struct fxb_sheet_extras {
    struct fxb_sheet_extra {
        const char *name;
        fxb_recogniser *is_ours;
    } * items;
    int count;
};

/* Names of files beside the sheet: "X" or "X.page1", and then the ending. */
const char *fxb_sheet_file(const struct fxb_sheet *sheet, int page, const char *ending);
/* "X" on a sheet of one clip, or else "X_CLIP"; and then the ending. */
const char *fxb_sheet_clip_file(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip,
                                const char *ending);
const char *fxb_sheet_image(const struct fxb_sheet *sheet, int page);
/* NULL if the sheet has no such map. */
const char *fxb_sheet_plane_image(const struct fxb_sheet *sheet, int page, enum fxb_plane plane);
/* The path of a file with such a name. */
const char *fxb_sheet_path(const struct fxb_sheet *sheet, const char *name);

/* The frames of one clip, among those from `first` to below `end`, start at `first`: how many? */
int fxb_sheet_run(const struct fxb_sheet *sheet, int first, int end);
/* Whether the frames of some clip have durations of their own. */
bool fxb_sheet_is_uneven(const struct fxb_sheet *sheet);
bool fxb_has_nine_slice(const struct fxb_output *output, const struct fxb_clip_info *clip);
bool fxb_sheet_has_nine_slice(const struct fxb_sheet *sheet);
/* Left, top, right and bottom, in pixels; 0 without a nine-slice. */
void fxb_sheet_borders(const struct fxb_output *output, const struct fxb_clip_info *clip,
                       int borders[4]);
/* What lies within them, and stretches. */
struct fxb_box fxb_sheet_middle(const struct fxb_output *output,
                                const struct fxb_sheet_frame *frame);

#endif

/* A tile is what a sheet keeps of a frame until the pages are laid out: the pixels that show, and
 * the colour bled around them. */
#ifndef FXB_OUTPUT_ATLAS_TILE_H
#define FXB_OUTPUT_ATLAS_TILE_H

#include "output/atlas/sheet.h"

/* Both boxes are from the frame's corner. */
struct fxb_tile_place {
    struct fxb_box content; /* empty for a blank frame */
    struct fxb_box box;     /* of the tile, which may reach past the frame */
};

struct fxb_cut {
    struct fxb_tile_place place;
    uint64_t hash;
    size_t size;
    uint8_t pixels[]; /* the box, in each of the output's planes in turn */
};

/* Whether each frame stores only its own content. */
bool fxb_trims_frames(const struct fxb_output *output, const struct fxb_clip_info *clip);
/* Leaves a struct fxb_cut in `cut`. */
void fxb_tile_cut(const struct fxb_output *output, const struct fxb_clip_info *clip,
                  const struct fxb_frame *frame, struct fxb_buffer *cut);
struct fxb_picture fxb_tile_plane(const struct fxb_output *output, const struct fxb_cut *cut,
                                  enum fxb_plane plane);
/* Copies one plane of a tile into the frame's cell, and extrudes the frame's edges. */
void fxb_tile_paint(const struct fxb_picture *plane, struct fxb_box box,
                    const struct fxb_sheet_frame *frame, int extrude,
                    const struct fxb_picture *page);

#endif

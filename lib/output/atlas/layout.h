/* Dividing a sheet's frames among pages, and giving each its cell. */
#ifndef FXB_OUTPUT_ATLAS_LAYOUT_H
#define FXB_OUTPUT_ATLAS_LAYOUT_H

#include "output/atlas/sheet.h"

/* The longest side that a page may have. */
int fxb_page_side(const struct fxb_output *output);
/* Pixels from a cell's left or top edge to its frame. Both start on a block of the format's. */
int fxb_cell_lead(const struct fxb_output *output);
/* The side of a cell whose frame has that side. */
int fxb_cell_side(const struct fxb_output *output, int frame_side);
/* From one of a grid's cells to the next, if the largest needs that side. */
int fxb_grid_pitch(const struct fxb_output *output, int cell_side);
/* Refuses a stored part of this size if its cell, or a row of `columns` of them, fits no page. */
bool fxb_cell_check(const struct fxb_output *output, const char *name, int width, int height,
                    struct fxb_error *err);
/* How many pages the frames take as they are now, in equal cells. */
int fxb_untrimmed_pages(const struct fxb_sheet *sheet);

/* Both take frames that passed that check, and set the pages and each frame's place. */
void fxb_layout_grid(struct fxb_sheet *sheet);
/* Adds the pages that the first `arrived` frames fill. Only all the frames complete the last. */
void fxb_layout_packed(struct fxb_sheet *sheet, int arrived, struct fxb_pool *pool);

#endif

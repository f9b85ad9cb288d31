/* From a frame's planes to the pictures that an output stores. */
#ifndef FXB_OUTPUT_MAPS_MAP_H
#define FXB_OUTPUT_MAPS_MAP_H

#include "output/plane.h"

/* Premultiplied RGBA of a part of one row of the colour, or of the cover. */
void fxb_color_row(const struct fxb_output *output, const struct fxb_frame *frame, int picture,
                   int x, int y, size_t count, float *row);
/* Fills `map`, whose corner is at (x, y) of the frame, and which may reach past it. `density` is
 * the clip's. */
void fxb_map_cut(enum fxb_plane plane, const struct fxb_output *output, double density,
                 const struct fxb_frame *frame, int x, int y, const struct fxb_picture *map);
/* The pixels by which the output's maps go on past the silhouette. */
int fxb_map_margin(const struct fxb_output *output);

#endif

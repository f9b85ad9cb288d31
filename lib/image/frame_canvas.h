/* The canvas of a GIF or an APNG, on which each frame replaces a part. Its pixels are straight
 * 8-bit RGBA. */
#ifndef FXB_IMAGE_FRAME_CANVAS_H
#define FXB_IMAGE_FRAME_CANVAS_H

#include "image/reader.h"

/* What becomes of a frame's part before the next is drawn. */
enum fxb_disposal { FXB_DISPOSE_KEEP, FXB_DISPOSE_CLEAR, FXB_DISPOSE_RESTORE };

struct fxb_frame_part {
    int x, y, width, height; /* it may reach past the right and bottom edges */
    enum fxb_disposal disposal;
    bool blends; /* otherwise its clear pixels replace too */
};

/* Start from {0}. */
struct fxb_frame_canvas {
    uint8_t *pixels, *saved;
    struct fxb_frame_part part;
};

/* Readies it for the reader's next frame. */
void fxb_frame_canvas_begin(struct fxb_frame_canvas *canvas, const struct fxb_image_reader *reader,
                            struct fxb_frame_part part);
/* Draws a row of that frame's part. */
void fxb_frame_canvas_row(const struct fxb_frame_canvas *canvas,
                          const struct fxb_image_reader *reader, int y, const uint8_t *row);

#endif

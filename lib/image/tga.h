#ifndef FXB_IMAGE_TGA_H
#define FXB_IMAGE_TGA_H

#include "image/picture.h"

/* Fills the empty `file` with run-length encoded RGBA. */
void fxb_tga_encode(const struct fxb_picture *picture, struct fxb_buffer *file);

#endif

#ifndef FXB_IMAGE_SVG_SVG_H
#define FXB_IMAGE_SVG_SVG_H

#include "image/image.h"

/* Draws the file over the size that the image has. The caller frees the pixels with free(). */
bool fxb_svg_draw(const char *name, struct fxb_bytes file, struct fxb_image *image,
                  struct fxb_error *err);

#endif

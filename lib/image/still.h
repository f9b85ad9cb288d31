/* The writers of WebP and TGA files. Each fills an empty buffer. */
#ifndef FXB_IMAGE_STILL_H
#define FXB_IMAGE_STILL_H

#include "image/picture.h"

bool fxb_webp_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                     struct fxb_buffer *file, struct fxb_error *err);
void fxb_tga_encode(const struct fxb_picture *picture, struct fxb_buffer *file);

#endif

#ifndef FXB_IMAGE_WEBP_H
#define FXB_IMAGE_WEBP_H

#include "image/picture.h"

/* Fills the empty `file` with a lossless still. */
bool fxb_webp_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                     struct fxb_buffer *file, struct fxb_error *err);

#endif

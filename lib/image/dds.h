/* DirectDraw Surface files, with the header of Direct3D 9 that every loader reads. */
#ifndef FXB_IMAGE_DDS_H
#define FXB_IMAGE_DDS_H

#include "image/picture.h"

/* Appends the file. */
void fxb_dds_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                    struct fxb_pool *pool, struct fxb_buffer *file);
int fxb_dds_levels(struct fxb_bytes file);
/* Appends its format in words: "bc3 DDS with mipmaps". */
void fxb_dds_describe(struct fxb_bytes file, struct fxb_buffer *text);

#endif

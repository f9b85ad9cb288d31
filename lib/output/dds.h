/* DirectDraw Surface files, with the header of Direct3D 9 that every loader reads. */
#ifndef FXB_OUTPUT_DDS_H
#define FXB_OUTPUT_DDS_H

#include "output/picture.h"

/* Appends the file. */
void fxb_dds_encode(const struct fxb_picture *picture, const struct fxb_output *output,
                    struct fxb_pool *pool, struct fxb_buffer *file);
/* The largest level of a file in BC1, BC2 or BC3, or with a byte for each channel. Sets no hash. */
bool fxb_dds_decode(const char *name, const uint8_t *bytes, size_t size, struct fxb_image *out,
                    struct fxb_error *err);

#endif

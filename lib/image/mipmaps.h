/* A picture's smaller levels, for the formats that store them. */
#ifndef FXB_IMAGE_MIPMAPS_H
#define FXB_IMAGE_MIPMAPS_H

#include "image/picture.h"

/* Down to one pixel. */
int fxb_mipmap_levels(int64_t width, int64_t height);
/* Replaces an 8-bit level with the next. It frees the pixels of any but `first`'s, and the caller
 * does so with the last. */
void fxb_mipmap_halve(struct fxb_picture *level, const struct fxb_picture *first,
                      const struct fxb_picture_options *options, struct fxb_pool *pool);
void fxb_mipmap_free(const struct fxb_picture *level, const struct fxb_picture *first);
/* Appends nothing for one level, and else " with mipmaps" or their number. */
void fxb_mipmap_describe(int levels, int64_t width, int64_t height, struct fxb_buffer *text);

#endif

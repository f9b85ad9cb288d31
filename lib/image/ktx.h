/* KTX 1 files of ASTC blocks. PixiJS and Phaser draw these, and not KTX 2. */
#ifndef FXB_IMAGE_KTX_H
#define FXB_IMAGE_KTX_H

#include "image/picture.h"

#define FXB_KTX_MAGIC                                                                              \
    "\xAB"                                                                                         \
    "KTX 11\xBB"
/* Where our own files have room for a provenance record. */
enum { FXB_KTX_RECORD = 75 };

bool fxb_ktx_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                    struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err);
int fxb_ktx_levels(struct fxb_bytes file);
void fxb_ktx_describe(struct fxb_bytes file, struct fxb_buffer *text);

#endif

/* ASTC blocks, through astcenc. */
#ifndef FXB_IMAGE_ASTC_H
#define FXB_IMAGE_ASTC_H

#include "image/picture.h"

struct fxb_astc_format {
    int block[2];
    bool is_srgb;
};

size_t fxb_astc_bytes(struct fxb_astc_format format, int width, int height);
/* Both take 8-bit pixels with no gap between rows, and return NULL or what went wrong. The blocks
 * do not depend on the pool. */
const char *fxb_astc_encode(struct fxb_astc_format format, const struct fxb_picture *picture,
                            struct fxb_pool *pool, uint8_t *blocks);
const char *fxb_astc_decode(struct fxb_astc_format format, const uint8_t *blocks,
                            const struct fxb_picture *picture);

#endif

/* One palette for some pictures: count them, choose, then map each of them. */
#ifndef FXB_IMAGE_QUANTISER_H
#define FXB_IMAGE_QUANTISER_H

#include "image/picture.h"

enum {
    FXB_PALETTE_SIZE = 256,
    FXB_PALETTE_CLEAR = 0, /* the index of clear pixels, whose entry is all 0 */
};

struct fxb_quantiser;

struct fxb_palette_colors {
    int count; /* with FXB_PALETTE_CLEAR */
    uint8_t rgba[FXB_PALETTE_SIZE][4];
    bool has_clear, has_soft_alpha;
};

/* Its memory does not depend on how much it counts. If it `has_alpha`, that is a channel like the
 * others, only a pixel that is all 0 is clear, and nothing is dithered. Otherwise one that is less
 * than half opaque is clear. */
struct fxb_quantiser *fxb_quantiser_create(bool has_alpha);
void fxb_quantiser_free(struct fxb_quantiser *quantiser);
void fxb_quantiser_count(struct fxb_quantiser *quantiser, const struct fxb_picture *picture);
/* `most` counts the clear entry. If the colours fit, all are kept exactly. The quantiser owns the
 * result. */
const struct fxb_palette_colors *fxb_quantiser_choose(struct fxb_quantiser *quantiser, int most);
/* Writes an index for each pixel, with no gap between rows. Many threads may call this at once. */
void fxb_quantiser_map(struct fxb_quantiser *quantiser, const struct fxb_picture *picture,
                       uint8_t *indices);

#endif

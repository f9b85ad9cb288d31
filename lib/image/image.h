/* A decoded picture. */
#ifndef FXB_IMAGE_IMAGE_H
#define FXB_IMAGE_IMAGE_H

#include "base/file.h"
#include "base/load.h"
#include "fxbake.h"

/* RGBA, top row first, with no gap between rows. */
struct fxb_image {
    int width, height;
    const uint8_t *pixels;
    uint64_t hash; /* equal for equal pictures from equal files; textures are cached by it */
    bool is_premultiplied;      /* the file says so; others are taken to have straight alpha */
    enum fxb_channel_type type; /* halves are linear light, and the others sRGB or the profile's */
    struct fxb_bytes profile;   /* empty, or an ICC profile that lies in the pixels' allocation */
    const struct fxb_source *vector; /* NULL, or a file that can be drawn at any other size */
};

size_t fxb_image_bytes(const struct fxb_image *image);
/* Refuses a size that a file claims, if it is empty or over the limit. */
bool fxb_image_check_size(const char *name, uint32_t width, uint32_t height, struct fxb_error *err);
/* Whether any pixel is clear, and whether any is partly so. */
enum { FXB_HAS_CLEAR = 1, FXB_HAS_PARTIAL = 2 };
unsigned fxb_image_alphas(const struct fxb_image *image);
/* Two of Exif's orientations. */
enum { FXB_FLIPPED_X = 2, FXB_FLIPPED_Y = 4 };
/* For 8-bit pixels that malloc gave, which it replaces. `orientation` is Exif's, from 1 to 8. An
 * image with no pixels changes only its size. */
void fxb_image_turn_upright(struct fxb_image *image, int orientation);

#endif

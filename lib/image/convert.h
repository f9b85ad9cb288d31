/* From one form of pixels to another. */
#ifndef FXB_IMAGE_CONVERT_H
#define FXB_IMAGE_CONVERT_H

#include "image/image.h"
#include "image/options.h"

struct fxb_pixel_form {
    enum fxb_channel_type type;
    enum fxb_alpha alpha;
    bool is_linear;
};

/* New pixels for the caller to free, or NULL if the image's own will do. */
uint8_t *fxb_image_convert(const struct fxb_image *image, struct fxb_pixel_form from,
                           struct fxb_pixel_form to);
/* Four floats a pixel, for the caller to free. With `encodes`, linear light becomes sRGB, but is
 * not clamped. */
float *fxb_image_floats(const struct fxb_image *image, bool encodes);
/* To 8-bit sRGB. It replaces pixels that malloc gave. */
void fxb_image_narrow(struct fxb_image *image);

#endif

/* What `trim_blank` takes for a frame that shows nothing. */
#ifndef FXB_IMAGE_BLANK_H
#define FXB_IMAGE_BLANK_H

#include "image/options.h"

#include <stddef.h>
#include <stdint.h>

/* Whether 8-bit RGBA pixels are all clear, or all opaque black, to the eye. */
bool fxb_pixels_are_blank(const uint8_t *pixels, size_t count, enum fxb_alpha alpha);

#endif

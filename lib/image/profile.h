/* ICC colour profiles, through Little CMS. A profile that is damaged is ignored, as viewers do. */
#ifndef FXB_IMAGE_PROFILE_H
#define FXB_IMAGE_PROFILE_H

#include "image/image.h"

/* Brings the pixels into sRGB, in place. */
void fxb_image_apply_profile(struct fxb_image *image);
/* From CMYK in which 255 is no ink to opaque RGBA, in place. The profile may be empty. */
void fxb_inks_to_srgb(struct fxb_bytes profile, uint8_t *pixels, size_t count);

#endif

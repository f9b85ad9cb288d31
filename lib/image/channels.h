/* Converting a picture's channels from one type to another. */
#ifndef FXB_IMAGE_CHANNELS_H
#define FXB_IMAGE_CHANNELS_H

#include "fxbake.h"
#include <stddef.h>
#include <stdint.h>

enum { FXB_HALF_ONE = 0x3C00 };

static inline size_t fxb_pixel_bytes(enum fxb_channel_type type)
{
    return type == FXB_CHANNEL_UINT8 ? 4 : 8;
}

/* Rec. 709's, of values as they are encoded. */
static inline float fxb_luma(const float *pixel)
{
    return 0.2126F * pixel[0] + 0.7152F * pixel[1] + 0.0722F * pixel[2];
}

/* The largest of red, green and blue. */
static inline float fxb_peak(const float *pixel)
{
    const float most = pixel[0] > pixel[1] ? pixel[0] : pixel[1];
    return most > pixel[2] ? most : pixel[2];
}

/* Integers run from 0 to 1. `count` is of channels. */
void fxb_channels_load(enum fxb_channel_type type, const void *from, float *to, size_t count);
void fxb_channels_store(enum fxb_channel_type type, const float *from, void *to, size_t count);

/* To the nearest; what is too large, or no number, becomes the largest half. */
void fxb_floats_to_halves(const float *from, uint16_t *to, size_t count);
/* From 0 to 1, and clamped to that. */
void fxb_floats_to_uint16(const float *from, uint16_t *to, size_t count);

#endif

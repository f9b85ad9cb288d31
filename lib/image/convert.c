#include "image/convert.h"

#include "anim/color.h"
#include "base/integer.h"
#include "base/simd.h"
#include "image/picture.h"
#include "image/profile.h"

#include <math.h>
#include <stdlib.h>

FXB_VECTORISED static void premultiply(const uint8_t *restrict from, uint8_t *restrict to,
                                       size_t size)
{
    for (size_t i = 0; i < size; i += 4) {
        for (size_t channel = 0; channel < 3; channel++)
            to[i + channel] = (uint8_t)((uint16_t)(from[i + channel] * from[i + 3] + 127) / 255);
        to[i + 3] = from[i + 3];
    }
}

/* As the renderer does, this raises alpha to the largest channel, which keeps additive light. */
static void straighten(const uint8_t *restrict from, uint8_t *restrict to, size_t size)
{
    for (size_t i = 0; i < size; i += 4) {
        uint8_t alpha = from[i + 3];
        for (size_t channel = 0; channel < 3; channel++)
            alpha = from[i + channel] > alpha ? from[i + channel] : alpha;
        for (size_t channel = 0; channel < 3; channel++)
            to[i + channel] = (uint8_t)(alpha ? (from[i + channel] * 255 + alpha / 2) / alpha : 0);
        to[i + 3] = alpha;
    }
}

/* As in the renderer, light beyond what alpha covers is converted apart. */
static float convert_light(float light, float alpha, double (*curve)(double))
{
    const double covered = MIN(light, alpha);
    return (float)((alpha > 0 ? curve(covered / alpha) * alpha : 0) +
                   (light > alpha ? curve(light) - curve(covered) : 0));
}

static const struct fxb_pixel_form linear_light = {.alpha = FXB_ALPHA_PREMULTIPLIED,
                                                   .is_linear = true};

static void apply_curve(float *pixel, double (*curve)(double))
{
    for (int c = 0; c < 3; c++)
        pixel[c] = (float)curve(MIN(MAX(pixel[c], 0), 1));
}

static void convert_pixel(float *pixel, struct fxb_pixel_form from, struct fxb_pixel_form to)
{
    const bool is_data = to.alpha == FXB_ALPHA_RAW;
    const bool changes_form =
        !is_data && (from.alpha != to.alpha || from.is_linear != to.is_linear);
    for (int c = 0; c < 3; c++) {
        pixel[c] *= changes_form && from.alpha == FXB_ALPHA_STRAIGHT ? pixel[3] : 1;
        if (from.is_linear != to.is_linear)
            pixel[c] = convert_light(MIN(pixel[c], 1), is_data ? 1 : pixel[3],
                                     to.is_linear ? fxb_srgb_to_linear : fxb_linear_to_srgb);
    }
    if (!changes_form || to.alpha != FXB_ALPHA_STRAIGHT)
        return;
    pixel[3] = MAX(pixel[3], fxb_peak(pixel));
    for (int c = 0; c < 3; c++)
        pixel[c] = pixel[3] > 0 ? pixel[c] / pixel[3] : 0;
}

uint8_t *fxb_image_convert(const struct fxb_image *image, struct fxb_pixel_form from,
                           struct fxb_pixel_form to)
{
    if (from.type == to.type && from.is_linear == to.is_linear &&
        (from.alpha == to.alpha || to.alpha == FXB_ALPHA_RAW))
        return NULL;
    const struct fxb_picture source =
        fxb_picture_of(image->pixels, image->width, image->height, from.type);
    struct fxb_picture result = fxb_picture_of(NULL, image->width, image->height, to.type);
    uint8_t *pixels = fxb_realloc(NULL, fxb_picture_bytes(&result), 1);
    const bool decodes = from.alpha == FXB_ALPHA_PREMULTIPLIED_LINEAR,
               encodes = to.alpha == FXB_ALPHA_PREMULTIPLIED_LINEAR;
    if (from.type == FXB_CHANNEL_UINT8 && to.type == FXB_CHANNEL_UINT8 && !decodes && !encodes) {
        (from.alpha == FXB_ALPHA_STRAIGHT ? premultiply : straighten)(image->pixels, pixels,
                                                                      fxb_picture_bytes(&result));
        return pixels;
    }
    const size_t size = 4 * (size_t)image->width;
    float *row = fxb_alloc(size, sizeof *row);
    for (int y = 0; y < image->height; y++) {
        fxb_channels_load(from.type, fxb_picture_at(&source, 0, y), row, size);
        for (size_t at = 0; at < size; at += 4) {
            if (decodes)
                apply_curve(row + at, fxb_srgb_to_linear);
            convert_pixel(row + at, decodes ? linear_light : from, encodes ? linear_light : to);
            if (encodes)
                apply_curve(row + at, fxb_linear_to_srgb);
        }
        fxb_channels_store(to.type, row, pixels + (size_t)y * result.stride, size);
    }
    free(row);
    return pixels;
}

float *fxb_image_floats(const struct fxb_image *image, bool encodes)
{
    const size_t count = 4 * (size_t)image->width * (size_t)image->height;
    float *floats = fxb_realloc(NULL, count, sizeof *floats);
    fxb_channels_load(image->type, image->pixels, floats, count);
    for (size_t at = 0; image->type == FXB_CHANNEL_HALF && at < count; at++) {
        floats[at] = isnan(floats[at]) ? 0 : fmaxf(fminf(floats[at], 65504), -65504);
        for (size_t c = at - 3; encodes && at % 4 == 3 && c < at; c++)
            floats[c] = convert_light(MAX(floats[c], 0), floats[at], fxb_linear_to_srgb);
    }
    return floats;
}

void fxb_image_narrow(struct fxb_image *image)
{
    fxb_image_apply_profile(image);
    const enum fxb_alpha alpha =
        image->is_premultiplied ? FXB_ALPHA_PREMULTIPLIED : FXB_ALPHA_STRAIGHT;
    const uint8_t *pixels = fxb_image_convert(
        image, (struct fxb_pixel_form){image->type, alpha, image->type == FXB_CHANNEL_HALF},
        (struct fxb_pixel_form){.alpha = alpha});
    if (!pixels)
        return;
    free((void *)image->pixels);
    image->pixels = pixels;
    image->type = FXB_CHANNEL_UINT8;
}

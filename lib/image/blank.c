#include "image/blank.h"

#include "base/integer.h"

#include <stdlib.h>

enum { FAINTEST = 3 }; /* of 255, that counts as seen */

bool fxb_pixels_are_blank(const uint8_t *pixels, size_t count, enum fxb_alpha alpha)
{
    const int ground = pixels[3] < FAINTEST ? 0 : 255;
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        const int brightest = MAX(pixel[0], MAX(pixel[1], pixel[2]));
        const int light = alpha == FXB_ALPHA_STRAIGHT ? brightest * pixel[3] / 255 : brightest;
        if (light >= FAINTEST || abs(pixel[3] - ground) >= FAINTEST)
            return false;
    }
    return true;
}

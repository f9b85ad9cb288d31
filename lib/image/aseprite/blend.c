/* Aseprite's blend modes. They are W3C's and three more, but they meet a partly clear backdrop in
 * their own way. */
#include "base/integer.h"
#include "image/aseprite/sprite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum mode {
    NORMAL,
    MULTIPLY,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    DODGE,
    BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION,
    HUE,
    SATURATION,
    COLOR,
    LUMINOSITY,
    ADDITION,
    SUBTRACT,
    DIVIDE
};

/* Of numbers in 255ths. */
static int product(int a, int b)
{
    const int sum = a * b + 128;
    return (sum + (sum >> 8)) >> 8;
}

static int quotient(int a, int b)
{
    return !a ? 0 : a >= b ? 255 : (255 * a + b / 2) / b;
}

static int soft_light(double under, double top)
{
    const double lifted = under <= 0.25 ? ((16 * under - 12) * under + 4) * under : sqrt(under);
    return (int)lround(
        255 * (under + (2 * top - 1) * (top <= 0.5 ? under * (1 - under) : lifted - under)));
}

static int mix_channel(enum mode mode, int under, int top)
{
    switch (mode) {
    case MULTIPLY:
        return product(under, top);
    case SCREEN:
        return under + top - product(under, top);
    case OVERLAY:
        return mix_channel(HARD_LIGHT, top, under);
    case DARKEN:
        return MIN(under, top);
    case LIGHTEN:
        return MAX(under, top);
    case DODGE:
        return quotient(under, 255 - top);
    case BURN:
        return 255 - quotient(255 - under, top);
    case HARD_LIGHT:
        return top < 128 ? product(under, 2 * top) : mix_channel(SCREEN, under, 2 * top - 255);
    case SOFT_LIGHT:
        return soft_light(under / 255.0, top / 255.0);
    case DIFFERENCE:
        return abs(under - top);
    case EXCLUSION:
        return under + top - 2 * product(under, top);
    case ADDITION:
        return MIN(under + top, 255);
    case SUBTRACT:
        return MAX(under - top, 0);
    default:
        return quotient(under, top);
    }
}

static double luminosity(const double c[3])
{
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
}

static double least(const double c[3])
{
    return fmin(c[0], fmin(c[1], c[2]));
}

static double most(const double c[3])
{
    return fmax(c[0], fmax(c[1], c[2]));
}

/* Where channels are equal, Aseprite takes one of them for two ranks, and leaves another as it was.
 */
static void set_saturation(double c[3], double wanted)
{
    int low = 2, high = 2;
    for (int i = 1; i >= 0; i--) {
        low = c[i] < c[low] ? i : low;
        high = c[i] > c[high] ? i : high;
    }
    const bool is_green_between = c[0] > c[1] ? c[1] > c[2] : c[1] <= c[2];
    const int middle = is_green_between ? 1 : (c[0] > c[1] ? c[0] > c[2] : c[2] > c[0]) ? 2 : 0;
    const double range = c[high] - c[low];
    c[middle] = range > 0 ? (c[middle] - c[low]) * wanted / range : 0;
    c[high] = range > 0 ? wanted : 0;
    c[low] = 0;
}

static void mix_color(enum mode mode, const uint8_t *under, const uint8_t *top, uint8_t *out)
{
    double below[3], above[3], c[3];
    for (int i = 0; i < 3; i++) {
        below[i] = under[i] / 255.0;
        above[i] = top[i] / 255.0;
        c[i] = mode == HUE || mode == COLOR ? above[i] : below[i];
    }
    const double *saturated = mode == HUE ? below : above;
    if (mode == HUE || mode == SATURATION)
        set_saturation(c, most(saturated) - least(saturated));
    const double lift = luminosity(mode == LUMINOSITY ? above : below) - luminosity(c);
    for (int i = 0; i < 3; i++)
        c[i] += lift;
    const double grey = luminosity(c), low = least(c), high = most(c);
    for (int i = 0; i < 3; i++) {
        c[i] = low < 0 ? grey + (c[i] - grey) * grey / (grey - low) : c[i];
        c[i] = high > 1 ? grey + (c[i] - grey) * (1 - grey) / (high - grey) : c[i];
        out[i] = (uint8_t)fmin(fmax(255 * c[i], 0), 255);
    }
}

void fxb_ase_blend(int mode, int opacity, const uint8_t top[4], uint8_t under[4])
{
    const int alpha = product(top[3], opacity), ground = under[3];
    if (!alpha)
        return;
    const int total = alpha + ground - product(alpha, ground);
    uint8_t mixed[3];
    memcpy(mixed, top, sizeof mixed);
    if (mode >= HUE && mode <= LUMINOSITY)
        mix_color((enum mode)mode, under, top, mixed);
    else
        for (int c = 0; mode != NORMAL && c < 3; c++)
            mixed[c] = (uint8_t)mix_channel((enum mode)mode, under[c], top[c]);
    for (int c = 0; c < 3; c++) {
        const int blended = under[c] + (mixed[c] - under[c]) * alpha / total;
        int color = under[c] + (top[c] - under[c]) * alpha / total;
        color += product(blended - color, ground);
        under[c] = (uint8_t)(color + product(blended - color, product(ground, alpha)));
    }
    under[3] = (uint8_t)total;
}

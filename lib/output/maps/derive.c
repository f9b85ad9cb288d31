#include "output/maps/derive.h"

#include "base/integer.h"
#include "image/channels.h"

#include <math.h>

enum {
    RELIEF = 8, /* the height of an opaque or white pixel at strength 1, in document pixels */
    PUFFS = 6,  /* smoke is taken to be as deep as the frame's side divided by this */
};

static float height_of(const struct fxb_map_rows *rows, const float *pixel)
{
    return rows->output->normal_map == FXB_NORMALS_LUMINANCE ? fxb_luma(pixel) : pixel[3];
}

/* Sobel's slopes, whose weights add up to 8. Each column is summed once, and the last three are
 * kept. */
void fxb_derive_normals(const struct fxb_map_rows *rows, float *map)
{
    const float gain = (float)(RELIEF * rows->output->normal_strength * rows->density) / 8;
    const float *const lines[] = {rows->above - 4, rows->row - 4, rows->below - 4};
    float sums[3] = {0}, rises[3] = {0};
    for (size_t x = 0; x < rows->count + 2; x++) {
        const float above = height_of(rows, lines[0] + 4 * x),
                    below = height_of(rows, lines[2] + 4 * x);
        sums[x % 3] = above + below + 2 * height_of(rows, lines[1] + 4 * x);
        rises[x % 3] = below - above;
        if (x < 2)
            continue;
        const float right = (sums[(x - 2) % 3] - sums[x % 3]) * gain;
        const float up = (rises[(x - 2) % 3] + rises[x % 3] + 2 * rises[(x - 1) % 3]) * gain;
        const float half = 0.5F / sqrtf(right * right + up * up + 1);
        map[0] = 0.5F + right * half;
        map[1] = 0.5F + up * half;
        map[2] = 0.5F + half;
        map += 4;
    }
}

/* Roughly the optical depth that gives this opacity, but finite where it is opaque. */
static float thickness_of(const float *pixel)
{
    return pixel[3] / (1 - 0.7F * pixel[3]);
}

/* The share of a light that passes so much smoke, roughly as sRGB has it. */
static float transmitted(float depth)
{
    return 1 / (1 + 0.4F * MAX(depth, 0));
}

/* Light from the side crosses the smoke of the row or the column. `way` is 1 from the left. */
static void light_row(const struct fxb_map_rows *rows, ptrdiff_t way, float *map)
{
    const float per_pixel = (float)PUFFS / (float)rows->side;
    float passed = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t x = way > 0 ? i : rows->count - 1 - i;
        const float own = thickness_of(rows->row + 4 * x);
        rows->columns[x] -= (float)way * own;
        passed += own;
        map[4 * x] = transmitted((passed - own / 2) * per_pixel);
        map[4 * x + 1] = transmitted((rows->columns[x] + (float)way * own / 2) * per_pixel);
        /* The eye sees the near side, which light from behind reaches last. */
        map[4 * x + 2] = transmitted(own * (way > 0 ? 0.15F : 1.5F));
    }
}

void fxb_derive_six_way_a(const struct fxb_map_rows *rows, float *map)
{
    light_row(rows, -1, map);
}

void fxb_measure_six_way_b(const struct fxb_map_rows *rows)
{
    for (size_t x = 0; x < rows->count; x++)
        rows->columns[x] += thickness_of(rows->row + 4 * x);
}

void fxb_derive_six_way_b(const struct fxb_map_rows *rows, float *map)
{
    light_row(rows, 1, map);
}

/* For frames that are not drawn here. render/glsl/finish.glsl does the same for each layer. */
void fxb_derive_emissive(const struct fxb_map_rows *rows, float *map)
{
    for (size_t at = 0; at < 4 * rows->count; at += 4) {
        const float *pixel = rows->row + at;
        const float rise = MIN(MAX(2 * fxb_peak(pixel) / MAX(pixel[3], 1e-6F) - 1, 0), 1);
        for (size_t c = 0; c < 3; c++)
            map[at + c] = pixel[c] * rise * rise * (3 - 2 * rise);
    }
}

/* The subject is as thick as it is opaque, about the middle of the range. */
void fxb_derive_depth(const struct fxb_map_rows *rows, float *map)
{
    for (size_t at = 0; at < 4 * rows->count; at += 4)
        map[at] = map[at + 1] = map[at + 2] =
            rows->row[at + 3] > 0 ? 0.5F - 0.5F * rows->row[at + 3] : 1;
}

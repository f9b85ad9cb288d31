/* A map is what the layers drew of it, and for the rest of each pixel what follows from the colour.
 */
#include "output/maps/map.h"

#include "anim/color.h"
#include "output/content.h"
#include "output/maps/derive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Six-way light is carried this many of the map's texels past the silhouette, against dark rims. */
enum { SIX_WAY_BLEED = 2 };

struct cut {
    enum fxb_plane plane;
    const struct fxb_output *output;
    const struct fxb_frame *frame;
    struct fxb_box box; /* of the frame */
    struct fxb_map_rows rows;
    float *lines[3], *drawn, *map;
};

void fxb_color_row(const struct fxb_output *output, const struct fxb_frame *frame, int picture,
                   int x, int y, size_t count, float *row)
{
    const struct fxb_picture colors = fxb_frame_picture(output, frame, picture);
    fxb_channels_load(colors.type, fxb_picture_at(&colors, x, y), row, 4 * count);
    if (picture != FXB_PLANE_COLOR || fxb_alpha_is_premultiplied(output->alpha))
        return;
    for (size_t at = 0; at < 4 * count; at += 4)
        for (size_t c = 0; c < 3; c++)
            row[at + c] *= row[at + 3];
}

/* Beyond a frame that does not tile, its edge pixels repeat, so that it gets no bevel there. */
static int within(int at, int size, bool wraps)
{
    return wraps ? (at % size + size) % size : MIN(MAX(at, 0), size - 1);
}

static void load_line(const struct cut *cut, int y, float *line)
{
    const struct fxb_frame *frame = cut->frame;
    const bool is_plain = !frame->planes[FXB_PICTURE_COVER] ||
                          (cut->plane == FXB_PLANE_NORMAL && !frame->planes[FXB_PLANE_NORMAL]);
    const int first = cut->box.x - 1, end = first + cut->box.width + 2;
    for (int x = first, count; x < end; x += count) {
        count = x < 0 || x >= frame->width ? 1 : MIN(end, frame->width) - x;
        fxb_color_row(cut->output, frame, is_plain ? FXB_PLANE_COLOR : FXB_PICTURE_COVER,
                      within(x, frame->width, frame->tiles & 1),
                      within(y, frame->height, frame->tiles & 2), (size_t)count,
                      line + 4 * (ptrdiff_t)(x - first));
    }
}

/* For each row in turn, from the box's first. */
static void advance(struct cut *cut, int y)
{
    for (int next = y == cut->box.y ? y - 1 : y + 1; next <= y + 1; next++) {
        float *oldest = cut->lines[0];
        memmove(cut->lines, cut->lines + 1, 2 * sizeof *cut->lines);
        load_line(cut, next, cut->lines[2] = oldest);
    }
    cut->rows.above = cut->lines[0] + 4;
    cut->rows.row = cut->lines[1] + 4;
    cut->rows.below = cut->lines[2] + 4;
}

/* Into `drawn`, which is clear outside the frame. */
static void load_drawn(const struct cut *cut, enum fxb_plane plane, int y)
{
    const struct fxb_picture drawn = fxb_frame_picture(cut->output, cut->frame, (int)plane);
    const struct fxb_box part = fxb_box_overlap((struct fxb_box){cut->box.x, y, cut->box.width, 1},
                                                fxb_picture_box(&drawn));
    memset(cut->drawn, 0, 4 * cut->rows.count * sizeof *cut->drawn);
    if (!fxb_box_is_empty(part))
        fxb_channels_load(drawn.type, fxb_picture_at(&drawn, part.x, y),
                          cut->drawn + 4 * (ptrdiff_t)(part.x - cut->box.x),
                          4 * (size_t)part.width);
}

/* What the layers drew counts for the share of the pixel's alpha that they cover. */
static void mix_drawn(const struct cut *cut, int y)
{
    load_drawn(cut, cut->plane, y);
    for (size_t at = 0; at < 4 * cut->rows.count; at += 4) {
        const float cover = cut->drawn[at + 3], alpha = cut->rows.row[at + 3];
        const float share = cover < alpha ? cover / alpha : cover > 0 ? 1 : 0;
        const float *rest = alpha > 0 ? cut->map + at : fxb_planes[cut->plane].fill;
        for (size_t c = 0; c < 3; c++)
            cut->map[at + c] = cut->drawn[at + c] * share + rest[c] * (1 - share);
    }
}

/* Into `drawn`. */
static void find_emission(const struct cut *cut, int y)
{
    if (cut->frame->planes[FXB_PLANE_EMISSIVE])
        load_drawn(cut, FXB_PLANE_EMISSIVE, y);
    else
        fxb_derive_emissive(&cut->rows, cut->drawn);
}

static bool is_six_way(enum fxb_plane plane)
{
    return plane == FXB_PLANE_SIX_WAY_A || plane == FXB_PLANE_SIX_WAY_B;
}

/* Six-way light has the opacity as its alpha here. */
static void make_row(const struct cut *cut, int y)
{
    const size_t size = 4 * cut->rows.count;
    float *map = cut->map;
    if (cut->plane == FXB_PLANE_EMISSIVE) {
        find_emission(cut, y);
        memcpy(map, cut->drawn, size * sizeof *map);
    } else {
        fxb_planes[cut->plane].derive(&cut->rows, map);
        if (cut->frame->planes[cut->plane])
            mix_drawn(cut, y);
    }
    const bool has_opacity = is_six_way(cut->plane);
    for (size_t at = 0; at < size; at += 4) {
        map[at + 3] = has_opacity ? cut->rows.row[at + 3] : 1;
        for (size_t c = 0; c < 3; c++)
            map[at + c] = map[at + 3] > 0 ? map[at + c] : 0;
    }
    for (size_t at = 0; has_opacity && cut->output->is_linear && at < size; at++)
        map[at] = at % 4 < 3 ? (float)fxb_srgb_to_linear(map[at]) : map[at];
    if (cut->plane == FXB_PLANE_NORMAL && cut->output->normal_green == FXB_GREEN_DOWN)
        for (size_t at = 1; at < size; at += 4)
            map[at] = 1 - map[at];
}

/* The emission's largest channel, in linear light, replaces the alpha. */
static void add_mask(struct cut *cut, const struct fxb_picture *map)
{
    const size_t size = 4 * cut->rows.count;
    for (int y = cut->box.y; y < cut->box.y + cut->box.height; y++) {
        void *row = (void *)fxb_picture_at(map, 0, y - cut->box.y);
        if (!cut->frame->planes[FXB_PLANE_EMISSIVE])
            advance(cut, y);
        find_emission(cut, y);
        fxb_channels_load(map->type, row, cut->map, size);
        for (size_t at = 0; at < size; at += 4) {
            const float peak = fxb_peak(cut->drawn + at);
            cut->map[at + 3] = cut->output->is_linear ? peak : (float)fxb_srgb_to_linear(peak);
        }
        fxb_channels_store(map->type, cut->map, row, size);
    }
}

static int six_way_bleed(const struct fxb_output *output)
{
    return (int)ceil(SIX_WAY_BLEED / output->map_scale);
}

int fxb_map_margin(const struct fxb_output *output)
{
    return fxb_plane_is_in(FXB_PLANE_SIX_WAY_A, output->maps) ? six_way_bleed(output)
           : fxb_plane_is_in(FXB_PLANE_NORMAL, output->maps)  ? 1
                                                              : 0;
}

static void make_map(struct cut *cut, const struct fxb_picture *map)
{
    const struct fxb_plane_class *class = &fxb_planes[cut->plane];
    const int top = cut->box.y, bottom = top + cut->box.height;
    for (int y = top; class->measure && y < bottom; y++) {
        advance(cut, y);
        class->measure(&cut->rows);
    }
    for (int y = top; y < bottom; y++) {
        advance(cut, y);
        make_row(cut, y);
        fxb_channels_store(map->type, cut->map, (void *)fxb_picture_at(map, 0, y - top),
                           4 * cut->rows.count);
    }
    if (is_six_way(cut->plane) && map->type != FXB_CHANNEL_HALF)
        fxb_bleed_picture(map, six_way_bleed(cut->output));
    if (cut->plane == FXB_PLANE_SIX_WAY_B)
        add_mask(cut, map);
}

void fxb_map_cut(enum fxb_plane plane, const struct fxb_output *output, double density,
                 const struct fxb_frame *frame, int x, int y, const struct fxb_picture *map)
{
    const struct fxb_picture own = fxb_frame_picture(output, frame, (int)plane);
    fxb_plane_fill(plane, map);
    if (own.pixels && frame->stored >> plane & 1) {
        fxb_picture_paste(&own, map, -x, -y);
        return;
    }
    /* Only slopes go on past the frame. */
    struct fxb_box box = {x, y, map->width, map->height};
    if (plane != FXB_PLANE_NORMAL || own.pixels)
        box = fxb_box_overlap(box, fxb_picture_box(&own));
    if (!fxb_planes[plane].derive || fxb_box_is_empty(box))
        return;
    const size_t line = 4 * ((size_t)box.width + 2);
    float *memory = fxb_alloc(6 * line, sizeof *memory);
    struct cut cut = {plane,
                      output,
                      frame,
                      box,
                      {output, density, MIN(frame->width, frame->height), (size_t)box.width,
                       .columns = memory + 5 * line},
                      {memory, memory + line, memory + 2 * line},
                      memory + 3 * line,
                      memory + 4 * line};
    const struct fxb_picture part =
        fxb_picture_part(map, (struct fxb_box){box.x - x, box.y - y, box.width, box.height});
    make_map(&cut, &part);
    free(memory);
}

#include "output/atlas/tile.h"

#include "image/picture.h"
#include "output/atlas/layout.h"
#include "output/box.h"
#include "output/content.h"
#include "output/maps/channels.h"
#include "output/maps/map.h"

#include <string.h>

bool fxb_trims_frames(const struct fxb_output *output, const struct fxb_clip_info *clip)
{
    /* Engines measure a nine-slice's borders from the edges of what is stored. */
    return output->layout == FXB_LAYOUT_PACKED && !fxb_has_nine_slice(output, clip);
}

static struct fxb_box tile_box(const struct fxb_output *output, const struct fxb_clip_info *clip,
                               const struct fxb_frame *frame, struct fxb_box content, int margin)
{
    const struct fxb_box whole = {0, 0, frame->width, frame->height};
    struct fxb_box core = fxb_box_union(content, (struct fxb_box){content.x, content.y, 1, 1});
    if (fxb_has_nine_slice(output, clip))
        core = whole;
    /* Colour that is carried further than this from the stored part would leave the cell. */
    const int reach = fxb_cell_lead(output) + fxb_output_block(output);
    return fxb_box_overlap(fxb_box_grown(core, margin),
                           fxb_box_grown(fxb_trims_frames(output, clip) ? core : whole, reach));
}

/* With FXB_PLANE_COUNT, the size of them all. */
static size_t plane_offset(const struct fxb_output *output, struct fxb_box box,
                           enum fxb_plane plane)
{
    const struct fxb_picture one = fxb_picture_of(NULL, box.width, box.height, output->type);
    size_t offset = 0;
    for (enum fxb_plane earlier = 0; earlier < plane; earlier++)
        if (fxb_plane_is_in(earlier, output->maps))
            offset += fxb_picture_bytes(&one);
    return offset;
}

struct fxb_picture fxb_tile_plane(const struct fxb_output *output, const struct fxb_cut *cut,
                                  enum fxb_plane plane)
{
    const struct fxb_box box = cut->place.box;
    return fxb_picture_of(cut->pixels + plane_offset(output, box, plane), box.width, box.height,
                          output->type);
}

void fxb_tile_cut(const struct fxb_output *output, const struct fxb_clip_info *clip,
                  const struct fxb_frame *frame, struct fxb_buffer *cut)
{
    struct fxb_buffer copy = {0};
    const struct fxb_picture colors = fxb_stored_color(output, clip->density, frame, &copy);
    const enum fxb_alpha alpha = fxb_plane_output(output, FXB_PLANE_COLOR).alpha;
    const struct fxb_box content = fxb_box_union(fxb_picture_content(&colors, alpha), frame->reach);
    const struct fxb_box box =
        tile_box(output, clip, frame, content, MAX(output->bleed, fxb_map_margin(output)));
    const size_t size = plane_offset(output, box, FXB_PLANE_COUNT);
    struct fxb_cut *out = fxb_buffer_resize(cut, sizeof *out + size);
    out->place = (struct fxb_tile_place){content, box};
    out->size = size;

    const struct fxb_picture tile = fxb_tile_plane(output, out, FXB_PLANE_COLOR);
    memset(out->pixels, 0, fxb_picture_bytes(&tile));
    if (!fxb_box_is_empty(content)) {
        const struct fxb_picture from = fxb_picture_part(&colors, content);
        const struct fxb_picture to =
            fxb_picture_part(&tile, (struct fxb_box){content.x - box.x, content.y - box.y,
                                                     content.width, content.height});
        fxb_picture_copy_visible(&from, &to, alpha);
    }
    fxb_buffer_free(&copy);
    fxb_bleed_picture(&tile, output->bleed);
    for (enum fxb_plane plane = FXB_FIRST_MAP; plane < FXB_PLANE_COUNT; plane++) {
        const struct fxb_picture map = fxb_tile_plane(output, out, plane);
        if (fxb_plane_is_in(plane, output->maps))
            fxb_map_cut(plane, output, clip->density, frame, box.x, box.y, &map);
    }
    out->hash = fxb_hash(out->pixels, size, (uint64_t)box.width);
}

static void copy_pixels(const struct fxb_picture *page, int to_x, int to_y, int x, int y, int count)
{
    memcpy((void *)fxb_picture_at(page, to_x, to_y), fxb_picture_at(page, x, y),
           fxb_pixel_bytes(page->type) * (size_t)count);
}

static void extrude_edges(struct fxb_box box, int by, const struct fxb_picture *page)
{
    const int right = box.x + box.width - 1, bottom = box.y + box.height - 1, left = box.x - by;
    for (int y = box.y; y <= bottom; y++) {
        for (int i = 1; i <= by; i++) {
            copy_pixels(page, box.x - i, y, box.x, y, 1);
            copy_pixels(page, right + i, y, right, y, 1);
        }
    }
    for (int i = 1; i <= by; i++) {
        copy_pixels(page, left, box.y - i, left, box.y, box.width + 2 * by);
        copy_pixels(page, left, bottom + i, left, bottom, box.width + 2 * by);
    }
}

void fxb_tile_paint(const struct fxb_picture *plane, struct fxb_box box,
                    const struct fxb_sheet_frame *frame, int extrude,
                    const struct fxb_picture *page)
{
    const struct fxb_picture cell = fxb_picture_part(page, frame->cell);
    fxb_picture_paste(plane, &cell, box.x + frame->x - frame->trim.x - frame->cell.x,
                      box.y + frame->y - frame->trim.y - frame->cell.y);
    extrude_edges((struct fxb_box){frame->x, frame->y, frame->trim.width, frame->trim.height},
                  extrude, page);
}

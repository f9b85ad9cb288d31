#include "commands/check/stored_sheet.h"

#include "commands/check/compare.h"
#include "output/atlas/tile.h"
#include "output/box.h"
#include "output/content.h"
#include "output/lossy.h"
#include "json/json.h"

#include <stdlib.h>
#include <string.h>

/* By key where the metadata has keys, and otherwise in order. */
static void match_frames(struct fxb_stored_sheet *stored)
{
    const struct fxb_sheet *sheet = stored->sink->sheet;
    const struct fxb_places *places = &stored->places;
    const bool has_keys = places->items != sheet->frames && places->items->key;
    struct fxb_map by_key = {0};
    struct fxb_buffer key = {0};
    for (int i = 0; has_keys && i < places->count; i++)
        fxb_map_put(&by_key, stored->arena, places->items[i].key, &places->items[i]);
    stored->matches = FXB_NEW(stored->arena, const struct fxb_sheet_frame *, sheet->frame_count);
    for (int i = 0; i < sheet->frame_count; i++) {
        if (has_keys) {
            fxb_buffer_resize(&key, 0);
            fxb_json_print_string(sheet->frames[i].key, &key);
            stored->matches[i] = fxb_map_get(&by_key, key.data);
        } else if (i < places->count) {
            stored->matches[i] = &places->items[i];
        }
    }
    fxb_buffer_free(&key);
}

struct fxb_stored_sheet fxb_stored_sheet_open(const struct fxb_sink *sink, bool is_staged,
                                              struct fxb_arena *arena)
{
    struct fxb_stored_sheet stored = {.sink = sink, .arena = arena, .is_staged = is_staged};
    if (is_staged || !fxb_meta_read_places(sink->sheet, arena, &stored.places))
        stored.places = (struct fxb_places){sink->sheet->frames, sink->sheet->frame_count};
    match_frames(&stored);
    fxb_stored_sheet_release(&stored);
    return stored;
}

void fxb_stored_sheet_release(struct fxb_stored_sheet *stored)
{
    for (int plane = 0; plane < FXB_PLANE_COUNT; plane++) {
        free((void *)stored->decoded[plane].image.pixels);
        stored->decoded[plane].image = (struct fxb_image){0};
        stored->decoded[plane].page = -1;
    }
}

const char *fxb_stored_sheet_path(const struct fxb_stored_sheet *stored, enum fxb_plane plane,
                                  int page)
{
    const struct fxb_sheet *sheet = stored->sink->sheet;
    return fxb_sheet_path(sheet, fxb_sheet_plane_image(sheet, page, plane));
}

static const struct fxb_image *decode_page(struct fxb_stored_sheet *stored, enum fxb_plane plane,
                                           int page)
{
    struct fxb_image *image = &stored->decoded[plane].image;
    if (stored->decoded[plane].page == page)
        return image;
    stored->decoded[plane].page = page;
    free((void *)image->pixels);
    const char *path = fxb_stored_sheet_path(stored, plane, page);
    if (stored->is_staged)
        path = fxb_transaction_file(stored->sink->transaction, stored->arena, path).staged_path;
    struct fxb_error unused;
    if (!fxb_picture_read(path, image, &unused))
        *image = (struct fxb_image){0};
    if (image->pixels && plane != FXB_PLANE_COLOR && stored->sink->output.map_scale < 1) {
        /* Frames are cut out by the colour's places. */
        const struct fxb_image *color = decode_page(stored, FXB_PLANE_COLOR, page);
        const struct fxb_picture small =
            fxb_picture_of(image->pixels, image->width, image->height, image->type);
        image->width = color->width;
        image->height = color->height;
        image->pixels =
            color->pixels ? fxb_picture_resize(&small, color->width, color->height).pixels : NULL;
        free((void *)small.pixels);
    }
    return image;
}

static struct fxb_picture blank_frame(const struct fxb_sheet_frame *place,
                                      enum fxb_channel_type type)
{
    struct fxb_picture frame = fxb_picture_of(NULL, place->width, place->height, type);
    frame.pixels = fxb_alloc(fxb_picture_bytes(&frame), 1);
    return frame;
}

struct fxb_picture fxb_stored_sheet_frame(struct fxb_stored_sheet *stored, enum fxb_plane plane,
                                          const struct fxb_sheet_frame *place, int margin)
{
    const struct fxb_image *page = decode_page(stored, plane, place->page);
    if (!page->pixels || place->x + place->trim.width > page->width ||
        place->y + place->trim.height > page->height)
        return (struct fxb_picture){0};
    const struct fxb_picture frame = blank_frame(place, page->type);
    fxb_plane_fill(plane, &frame);
    const struct fxb_picture whole =
        fxb_picture_of(page->pixels, page->width, page->height, page->type);
    const struct fxb_box box = fxb_box_overlap(
        fxb_box_grown((struct fxb_box){place->x, place->y, place->trim.width, place->trim.height},
                      margin),
        fxb_picture_box(&whole));
    const struct fxb_picture part = fxb_picture_part(&whole, box);
    fxb_picture_paste(&part, &frame, box.x - place->x + place->trim.x,
                      box.y - place->y + place->trim.y);
    return frame;
}

/* Fills the stored part with a colour that only frames in the same cell share. */
static struct fxb_picture plain_box(const struct fxb_sheet_frame *place)
{
    const struct fxb_picture frame = blank_frame(place, FXB_CHANNEL_UINT8);
    const int cell[] = {place->page, place->x, place->y};
    const uint64_t hash = fxb_hash(cell, sizeof cell, 0);
    uint8_t color[4];
    memcpy(color, &hash, sizeof color);
    color[3] |= 1;
    for (int y = place->trim.y; y < place->trim.y + place->trim.height; y++)
        for (int x = place->trim.x; x < place->trim.x + place->trim.width; x++)
            memcpy((uint8_t *)fxb_picture_at(&frame, x, y), color, sizeof color);
    return frame;
}

unsigned fxb_stored_planes(const struct fxb_sink *sink)
{
    unsigned planes = sink->output.source_count ? 1U << FXB_PLANE_COLOR : 0;
    for (enum fxb_plane plane = FXB_FIRST_MAP; plane < FXB_PLANE_COUNT; plane++)
        for (int i = 0; i < sink->clip_count; i++)
            planes |= (unsigned)!fxb_map_follows_color(sink, &sink->clips[i], plane) << plane;
    return planes;
}

static bool repack_frame(struct fxb_stored_sheet *stored, struct fxb_sink *sink, int index,
                         struct fxb_buffer *scratch, struct fxb_error *err)
{
    const struct fxb_sheet_frame *own = &stored->sink->sheet->frames[index];
    const struct fxb_sheet_frame *place = stored->matches[index];
    const struct fxb_output *output = &sink->output;
    const bool is_lossy = fxb_output_is_lossy(output);
    const struct fxb_picture colors =
        is_lossy ? plain_box(place) : fxb_stored_sheet_frame(stored, FXB_PLANE_COLOR, place, 0);
    struct fxb_frame frame = {(int)(own->clip - sink->clips),
                              own->number,
                              colors.width,
                              colors.height,
                              {[FXB_PLANE_COLOR] = colors.pixels},
                              .tiles = own->clip->tiles,
                              .stored = sink->stored};
    if (fxb_plane_is_in(FXB_PLANE_MOTION, output->pictures & sink->stored) &&
        fxb_trims_frames(output, own->clip))
        frame.reach = place->trim;
    const int margin = output->extrude + output->padding / 2;
    bool is_whole = colors.pixels && colors.type == output->type;
    for (enum fxb_plane plane = FXB_FIRST_MAP; !is_lossy && plane < FXB_PLANE_COUNT; plane++) {
        if (!fxb_plane_is_in(plane, output->maps & sink->stored) ||
            (plane == FXB_PLANE_NORMAL && fxb_map_follows_color(stored->sink, own->clip, plane)))
            continue;
        const struct fxb_picture map = fxb_stored_sheet_frame(stored, plane, place, margin);
        frame.planes[plane] = map.pixels;
        is_whole &= map.type == output->type;
    }
    fxb_buffer_resize(scratch, 0);
    const bool ok = (is_whole || fxb_fail(err, output->path, "it changed during the check")) &&
                    sink->class->prepare(sink, &frame, scratch, err) &&
                    sink->class->write(sink, &frame, scratch, err);
    for (int plane = 0; plane < FXB_PLANE_COUNT; plane++)
        free((void *)frame.planes[plane]);
    return ok;
}

bool fxb_stored_sheet_repack(struct fxb_stored_sheet *stored, struct fxb_transaction *transaction,
                             struct fxb_error *err)
{
    const struct fxb_sink *first = stored->sink;
    struct fxb_load load = {.arena = stored->arena};
    struct fxb_sink sink = {.output = first->output,
                            .clips = first->clips,
                            .clip_count = first->clip_count,
                            .transaction = transaction,
                            .pool = first->pool,
                            .stored = fxb_stored_planes(first),
                            .load = &load};
    struct fxb_buffer scratch = {0};
    bool ok = fxb_sink_open(&sink, err);
    for (int i = 0; ok && i < first->sheet->frame_count; i++)
        ok = repack_frame(stored, &sink, i, &scratch, err);
    fxb_stored_sheet_release(stored);
    ok = ok && sink.class->finish(&sink, err);
    fxb_sink_close(&sink);
    fxb_buffer_free(&scratch);
    return ok;
}

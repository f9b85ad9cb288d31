/* Keeps a tile of each distinct frame until its page is full, and writes one page at a time. */
#include "image/picture.h"
#include "output/atlas/files.h"
#include "output/atlas/layout.h"
#include "output/atlas/strip.h"
#include "output/box.h"
#include "output/metadata/unity/unity.h"
#include "platform/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_BYTES = 4 << 20,    /* of tiles are painted, and then let go of */
    BATCH_BYTES = 128 << 20, /* of tiles arrive, and then the full pages are written */
};

struct tile {
    struct fxb_cut *cut; /* NULL once it has no users */
    int index;
    int users; /* frames that are yet to be painted */
};

struct kept_frame {
    struct tile *tile;
    struct fxb_tile_place place;
    const struct fxb_sheet_frame *frame;
};

struct sheet_state {
    struct fxb_sheet sheet;
    struct kept_frame *kept; /* a page's are in the same run as its frames */
    int kept_count;
    struct fxb_map tiles;   /* by their hash and width */
    struct fxb_box content; /* what any frame so far uses */
    struct fxb_buffer strip;
    size_t batch_bytes;
    int claimed_pages, written_pages;
};

struct painting {
    const struct fxb_sheet *sheet;
    const struct kept_frame *band;
    enum fxb_plane plane;
    struct fxb_picture page;
};

static bool crops(const struct fxb_output *output)
{
    return output->crop && output->layout == FXB_LAYOUT_GRID;
}

static bool check_frame_size(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                             struct fxb_error *err)
{
    if (fxb_box_is_empty(fxb_sheet_middle(output, frame)))
        return fxb_reject(err, output->path,
                          "the borders of nine_slice leave no middle in the %dx%d of \"%s\"",
                          frame->width, frame->height, frame->key) ||
               fxb_hint(err, "give narrower ones, in the order left, top, right, bottom");
    return fxb_trims_frames(output, frame->clip) || crops(output) ||
           fxb_cell_check(output, frame->key, frame->width, frame->height, err);
}

static bool take_name(struct fxb_sheet *sheet, struct fxb_map *names, const char *name,
                      struct fxb_error *err)
{
    if (fxb_map_get(names, name))
        return fxb_reject(err, sheet->output->path, "the name \"%s\" would be in the sheet twice",
                          name) ||
               fxb_hint(err, "rename one of its sources, or give each a sheet of its own");
    fxb_map_put(names, sheet->arena, name, sheet);
    return true;
}

/* Until a frame arrives, it is taken to be untrimmed and as large as its clip. */
static bool list_frames(struct fxb_sheet *sheet, struct fxb_error *err)
{
    struct fxb_map names = {0}, keys = {0};
    sheet->scale = sheet->clips->density;
    for (int i = 0; i < sheet->clip_count; i++) {
        sheet->frame_count += sheet->clips[i].count;
        if (sheet->clips[i].density != sheet->clips->density)
            sheet->scale = sheet->output->density;
        if (!take_name(sheet, &names, sheet->clips[i].name, err))
            return false;
    }
    sheet->frames = FXB_NEW(sheet->arena, struct fxb_sheet_frame, sheet->frame_count);
    struct fxb_sheet_frame *frame = sheet->frames;
    for (const struct fxb_clip_info *clip = sheet->clips; clip < sheet->clips + sheet->clip_count;
         clip++) {
        /* All keys of a clip are of one length, so that they sort into the order of play. */
        int digits = 4;
        for (int rest = (clip->total - 1) / 10000; rest > 0; rest /= 10)
            digits++;
        for (int number = clip->first; number < clip->first + clip->count; number++, frame++) {
            *frame = (struct fxb_sheet_frame){
                .key = clip->is_lone_image
                           ? clip->name
                           : fxb_format(sheet->arena, "%s_%0*d", clip->name, digits, number),
                .clip = clip,
                .number = number,
                .width = clip->width,
                .height = clip->height,
                .trim = {0, 0, clip->width, clip->height},
            };
            if (!take_name(sheet, &keys, frame->key, err) ||
                !check_frame_size(sheet->output, frame, err))
                return false;
        }
    }
    return true;
}

static bool claim_pages(struct fxb_sink *sink, int count, struct fxb_error *err)
{
    struct sheet_state *state = sink->state;
    for (; state->claimed_pages < count; state->claimed_pages++)
        if (!fxb_sheet_claim_page(&state->sheet, sink, state->claimed_pages, err))
            return false;
    return true;
}

/* Trimming decides how many pages there are, and a refusal must not wait for it. */
static bool check_possible_pages(struct fxb_sink *sink, struct fxb_error *err)
{
    const struct sheet_state *state = sink->state;
    const int most = state->sheet.page_count ? 0 : fxb_untrimmed_pages(&state->sheet);
    for (int page = 1; page < most; page++)
        if (!fxb_sheet_check_page(&state->sheet, sink, page, err))
            return false;
    return true;
}

/* For the pages that are known before rendering. What the tiles take depends on the frames. */
static bool check_memory(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    size_t size = 1;
    for (int i = 0; i < sheet->page_count; i++)
        size = MAX(size, fxb_pixel_bytes(sheet->output->type) * (size_t)sheet->pages[i].height *
                             (size_t)sheet->pages[i].width);
    if (!fxb_memory_is_available(size))
        return fxb_fail(err, sheet->output->path, "out of memory: a page needs %zu MiB",
                        size >> 20) ||
               fxb_hint(err, "lower max_size");
    return true;
}

/* Frames that `pack` is given may be uneven without the user's asking. */
static bool check_durations(struct fxb_sink *sink, const struct fxb_sheet *sheet,
                            struct fxb_error *err)
{
    const struct fxb_output *output = &sink->output;
    if (!fxb_meta_drops_durations(output))
        return true;
    if (output->spacing != FXB_SPACING_EVEN)
        return fxb_reject(
                   err, output->path,
                   "spacing gives each frame its own duration, which this metadata cannot hold") ||
               fxb_hint(err, "add json to meta and read the durations from that, or drop spacing");
    if (fxb_sheet_is_uneven(sheet))
        fxb_load_notice(
            sink->load,
            "%s: the frames differ in duration, which this metadata cannot hold; add json to meta",
            output->path);
    return true;
}

static bool sheet_open(struct fxb_sink *sink, struct fxb_error *err)
{
    const struct fxb_output *output = &sink->output;
    struct fxb_arena *arena = fxb_arena_create();
    struct sheet_state *state = FXB_NEW(arena, struct sheet_state, 1);
    struct fxb_sheet *sheet = &state->sheet;
    *sheet = (struct fxb_sheet){
        .arena = arena, .output = output, .clips = sink->clips, .clip_count = sink->clip_count};
    sink->state = state;

    if (crops(output) && fxb_sheet_has_nine_slice(sheet))
        return fxb_reject(err, output->path, "crop would cut into the borders of nine_slice") ||
               fxb_hint(err, "drop one of the two");
    if (!list_frames(sheet, err))
        return false;
    state->kept = FXB_NEW(arena, struct kept_frame, sheet->frame_count);
    if (output->layout == FXB_LAYOUT_GRID && output->power_of_two &&
        !fxb_is_power_of_two(output->columns))
        fxb_load_notice(sink->load,
                        "%s: %d columns cannot divide a power-of-two page evenly, so an engine "
                        "must read the metadata to find the frames",
                        output->path, output->columns);
    if (output->layout == FXB_LAYOUT_GRID && !crops(output))
        fxb_layout_grid(sheet);
    return check_durations(sink, sheet, err) && fxb_meta_check(sheet, err) &&
           fxb_unity_check(sheet, err) && fxb_strips_check(sheet, err) &&
           check_memory(sheet, err) && claim_pages(sink, MAX(sheet->page_count, 1), err) &&
           check_possible_pages(sink, err);
}

static bool sheet_prepare(struct fxb_sink *sink, const struct fxb_frame *frame,
                          struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)err;
    fxb_tile_cut(&sink->output, &sink->clips[frame->clip], frame, scratch);
    return true;
}

/* A new tile takes the memory of `scratch`, so that this step, which is serial, copies nothing. */
static struct tile *keep_tile(struct sheet_state *state, struct fxb_buffer *scratch)
{
    struct fxb_sheet *sheet = &state->sheet;
    struct fxb_cut *cut = (void *)scratch->data;
    const char *key = fxb_format(sheet->arena, "%" PRIx64 " %d", cut->hash, cut->place.box.width);
    struct tile *tile = fxb_map_get(&state->tiles, key);
    if (tile && tile->cut && tile->cut->size == cut->size &&
        memcmp(tile->cut->pixels, cut->pixels, cut->size) == 0)
        return tile;
    tile = FXB_NEW(sheet->arena, struct tile, 1);
    *tile = (struct tile){.cut = fxb_realloc(cut, scratch->size, 1), .index = sheet->tile_count++};
    state->batch_bytes += scratch->size;
    *scratch = (struct fxb_buffer){0};
    fxb_map_put(&state->tiles, sheet->arena, key, tile);
    return tile;
}

/* A frame that stores nothing keeps one clear pixel: to engines an empty region is a whole page. */
static struct fxb_box at_least_a_pixel(struct fxb_box trim)
{
    return fxb_box_is_empty(trim) ? (struct fxb_box){0, 0, 1, 1} : trim;
}

static bool keep_frame(struct fxb_sink *sink, const struct fxb_frame *frame, struct tile *tile,
                       struct fxb_tile_place place, struct fxb_error *err)
{
    const struct fxb_output *output = &sink->output;
    struct sheet_state *state = sink->state;
    struct fxb_sheet_frame *entry = &state->sheet.frames[state->kept_count];
    tile->users++;
    state->kept[state->kept_count++] = (struct kept_frame){tile, place, entry};
    state->content = fxb_box_union(state->content, place.content);

    entry->tile = tile->index;
    entry->width = frame->width;
    entry->height = frame->height;
    entry->trim = (struct fxb_box){0, 0, frame->width, frame->height};
    if (fxb_trims_frames(output, entry->clip))
        entry->trim = at_least_a_pixel(place.content);
    const struct fxb_box stored = crops(output) ? at_least_a_pixel(state->content) : entry->trim;
    return check_frame_size(output, entry, err) &&
           fxb_cell_check(output, entry->key, stored.width, stored.height, err) &&
           fxb_strip_add(&state->sheet, sink, entry, tile->cut, place.box, &state->strip, err);
}

static bool sheet_repeat(struct fxb_sink *sink, const struct fxb_frame *frame,
                         struct fxb_buffer *scratch, struct fxb_error *err)
{
    (void)scratch;
    const struct sheet_state *state = sink->state;
    const struct kept_frame *last = &state->kept[state->kept_count - 1];
    return keep_frame(sink, frame, last->tile, last->place, err);
}

static void paint_frame(void *context, int index)
{
    const struct painting *painting = context;
    const struct fxb_sheet *sheet = painting->sheet;
    const struct kept_frame *kept = &painting->band[index];
    const struct fxb_picture plane =
        fxb_tile_plane(sheet->output, kept->tile->cut, painting->plane);
    if (kept->frame == &sheet->frames[kept->frame->original])
        fxb_tile_paint(&plane, kept->place.box, kept->frame, sheet->output->extrude,
                       &painting->page);
}

static void release_tiles(struct kept_frame *kept, int count)
{
    for (int i = 0; i < count; i++) {
        if (kept[i].tile && --kept[i].tile->users == 0) {
            free(kept[i].tile->cut);
            kept[i].tile->cut = NULL;
        }
        kept[i].tile = NULL;
    }
}

static int highest_first(const void *left, const void *right)
{
    const struct kept_frame *a = left, *b = right;
    return a->frame->y - b->frame->y;
}

/* From the top down, so that the page takes up its memory as the tiles give theirs back. */
static void paint_page(struct painting *painting, struct kept_frame *kept, int count,
                       struct fxb_pool *pool)
{
    qsort(kept, (size_t)count, sizeof *kept, highest_first);
    for (int first = 0, end = 0; first < count; first = end) {
        size_t bytes = 0;
        while (end < count && bytes < BAND_BYTES)
            bytes += kept[end++].tile->cut->size;
        painting->band = kept + first;
        fxb_pool_for(pool, end - first, paint_frame, painting);
        if (painting->plane == FXB_PLANE_COLOR)
            release_tiles(kept + first, end - first);
        if (bytes >= BAND_BYTES)
            fxb_memory_trim();
    }
}

static bool write_image(struct fxb_sink *sink, int index, enum fxb_plane plane,
                        struct fxb_error *err)
{
    struct sheet_state *state = sink->state;
    const struct fxb_sheet *sheet = &state->sheet;
    const struct fxb_sheet_page *page = &sheet->pages[index];
    struct painting painting = {sheet, NULL, plane,
                                fxb_picture_of(NULL, page->width, page->height, sink->output.type)};
    painting.page.pixels = fxb_alloc(fxb_picture_bytes(&painting.page), 1);
    /* Clear memory that is never written takes no room. */
    if (plane != FXB_PLANE_COLOR)
        fxb_plane_fill(plane, &painting.page);
    paint_page(&painting, state->kept + page->first, page->count, sink->pool);

    const char *name = fxb_sheet_plane_image(sheet, index, plane);
    struct fxb_buffer file = {0};
    bool ok = fxb_sink_encode(sink, plane, &painting.page, fxb_sheet_provenance(sheet, name),
                              sink->pool, &file, err);
    free((void *)painting.page.pixels);
    ok = ok && fxb_transaction_write(sink->transaction, fxb_sheet_path(sheet, name), file.data,
                                     file.size, err);
    fxb_buffer_free(&file);
    return ok;
}

/* The newest frame's page waits for the finish or a later batch, since the next may repeat it. */
static bool write_pages(struct fxb_sink *sink, bool is_finish, struct fxb_error *err)
{
    struct sheet_state *state = sink->state;
    struct fxb_sheet *sheet = &state->sheet;
    if (sink->output.layout == FXB_LAYOUT_PACKED)
        fxb_layout_packed(sheet, state->kept_count, sink->pool);
    if (!claim_pages(sink, sheet->page_count, err))
        return false;
    for (; state->written_pages < sheet->page_count; state->written_pages++) {
        const int page = state->written_pages;
        if (!is_finish && sheet->pages[page].first + sheet->pages[page].count >= state->kept_count)
            break;
        /* The maps go first, since painting the colours lets go of the tiles. */
        for (enum fxb_plane plane = FXB_PLANE_COUNT; plane-- > 0;)
            if (fxb_plane_is_in(plane, sink->output.maps) && !write_image(sink, page, plane, err))
                return false;
    }
    state->batch_bytes = 0;
    return true;
}

static bool sheet_write(struct fxb_sink *sink, const struct fxb_frame *frame,
                        struct fxb_buffer *scratch, struct fxb_error *err)
{
    struct sheet_state *state = sink->state;
    const struct fxb_tile_place place = ((const struct fxb_cut *)scratch->data)->place;
    return keep_frame(sink, frame, keep_tile(state, scratch), place, err) &&
           (state->batch_bytes < BATCH_BYTES || write_pages(sink, false, err));
}

static bool sheet_finish(struct fxb_sink *sink, struct fxb_error *err)
{
    struct sheet_state *state = sink->state;
    struct fxb_sheet *sheet = &state->sheet;
    if (crops(&sink->output)) {
        for (int i = 0; i < sheet->frame_count; i++)
            sheet->frames[i].trim =
                at_least_a_pixel(fxb_box_overlap(sheet->frames[i].trim, state->content));
        fxb_layout_grid(sheet);
    }
    if (!write_pages(sink, true, err))
        return false;
    sink->sheet = sink->keeps_sheet ? sheet : NULL;
    fxb_sheet_retire(sheet, sink);
    return fxb_meta_write(sheet, sink, err);
}

static void sheet_close(struct fxb_sink *sink)
{
    struct sheet_state *state = sink->state;
    if (!state)
        return;
    release_tiles(state->kept, state->kept_count);
    fxb_buffer_free(&state->strip);
    if (!sink->sheet)
        fxb_arena_free(state->sheet.arena);
    sink->state = NULL;
}

const struct fxb_sink_class fxb_sheet_sink = {
    .open = sheet_open,
    .prepare = sheet_prepare,
    .write = sheet_write,
    .repeat = sheet_repeat,
    .finish = sheet_finish,
    .close = sheet_close,
};

/* Sheets are compared by their frames, rebuilt through the JSON metadata: on another device a faint
 * pixel can trim a frame differently, and then every frame moves. */
#include "bake/compare.h"

#include "base/limits.h"
#include "base/path.h"
#include "output/meta.h"

#include <stdlib.h>
#include <string.h>

enum { OLD, NEW };

/* A page, its normals and its JSON, on disk and staged. */
struct page {
    const struct fxb_staged_file *images[2], *meta;
    const struct fxb_json *json[2];
};

struct frame {
    const char *key;
    const struct fxb_json *json;
    int page;
    struct fxb_box box, trim, whole;
};

struct side {
    struct frame *frames;
    int count;
    struct fxb_map by_key;
    int page; /* the one that is decoded, or -1 */
    struct fxb_image image;
};

struct sheets {
    struct fxb_comparison *comparison;
    struct page *pages;
    int page_count;
    struct side sides[2];
};

static bool read_box(const struct fxb_json *json, struct fxb_box *box)
{
    static const char *const keys[] = {"x", "y", "w", "h"};
    int *const members[] = {&box->x, &box->y, &box->width, &box->height};
    for (size_t i = 0; i < FXB_COUNT(keys); i++) {
        const struct fxb_json *item = fxb_json_get(json, keys[i]);
        if (item && (item->number < 0 || item->number > FXB_MAX_SIDE))
            return false;
        *members[i] = item ? (int)item->number : 0;
    }
    return box->width && box->height;
}

static bool fits(struct fxb_box box, int width, int height)
{
    return box.x + box.width <= width && box.y + box.height <= height;
}

static bool read_frames(struct sheets *sheets, int index, int which)
{
    struct fxb_load *load = &sheets->comparison->load;
    struct page *page = &sheets->pages[index];
    struct side *side = &sheets->sides[which];
    const struct fxb_source *source;
    struct fxb_error unused;
    if (!page->meta ||
        !fxb_load_file(load, which == OLD ? page->meta->path : page->meta->staged_path,
                       FXB_MAX_ASSET_BYTES, &source, &unused) ||
        !fxb_json_parse(load->arena, source, &page->json[which], &unused))
        return false;
    const struct fxb_json *frames = fxb_json_get(page->json[which], "frames");
    if (!fxb_json_is(frames, FXB_JSON_OBJECT))
        return false;
    for (int i = 0; i < frames->count; i++) {
        const struct fxb_json *json = frames->items[i];
        struct frame frame = {.key = json->key, .json = json, .page = index};
        if (!read_box(fxb_json_get(json, "frame"), &frame.box) ||
            !read_box(fxb_json_get(json, "spriteSourceSize"), &frame.trim) ||
            !read_box(fxb_json_get(json, "sourceSize"), &frame.whole) ||
            frame.box.width != frame.trim.width || frame.box.height != frame.trim.height ||
            !fits(frame.trim, frame.whole.width, frame.whole.height))
            return false;
        *FXB_APPEND(load->arena, side->frames, side->count) = frame;
    }
    return true;
}

static bool read_sides(struct sheets *sheets)
{
    for (int which = OLD; which <= NEW; which++) {
        struct side *side = &sheets->sides[which];
        /* A page that is missing on disk holds no frames. */
        for (int page = 0; page < sheets->page_count; page++)
            if (!read_frames(sheets, page, which) && (page == 0 || which == NEW))
                return false;
        for (int i = 0; i < side->count; i++)
            fxb_map_put(&side->by_key, sheets->comparison->load.arena, side->frames[i].key,
                        &side->frames[i]);
    }
    return true;
}

static void turn_to(struct side *side, int page, const char *path)
{
    struct fxb_error unused;
    free((void *)side->image.pixels);
    side->page = page;
    if (!path || !fxb_picture_read(path, &side->image, &unused))
        side->image = (struct fxb_image){0};
}

/* With NULL pixels if the page does not hold the frame. */
static struct fxb_picture rebuild(struct sheets *sheets, int which, int layer,
                                  const struct frame *frame)
{
    struct side *side = &sheets->sides[which];
    const struct fxb_staged_file *file = sheets->pages[frame->page].images[layer];
    if (side->page != frame->page)
        turn_to(side, frame->page, which == OLD ? file->path : file->staged_path);
    if (!side->image.pixels || !fits(frame->box, side->image.width, side->image.height))
        return (struct fxb_picture){0};
    const size_t stride = 4 * (size_t)frame->whole.width, from = 4 * (size_t)side->image.width;
    uint8_t *pixels = fxb_alloc(stride, (size_t)frame->whole.height);
    for (int y = 0; y < frame->box.height; y++)
        memcpy(pixels + (size_t)(frame->trim.y + y) * stride + 4 * (size_t)frame->trim.x,
               side->image.pixels + (size_t)(frame->box.y + y) * from + 4 * (size_t)frame->box.x,
               4 * (size_t)frame->box.width);
    return (struct fxb_picture){pixels, frame->whole.width, frame->whole.height, stride};
}

static void compare_frames(struct sheets *sheets, int layer)
{
    struct fxb_comparison *comparison = sheets->comparison;
    for (int which = OLD; which <= NEW; which++)
        sheets->sides[which].page = -1;
    for (int i = 0; i < sheets->sides[NEW].count; i++) {
        const struct frame *new = &sheets->sides[NEW].frames[i];
        const struct frame *old = fxb_map_get(&sheets->sides[OLD].by_key, new->key);
        const char *path = sheets->pages[new->page].images[layer]->path;
        struct fxb_picture pair[2] = {{0}};
        if (old) {
            pair[OLD] = rebuild(sheets, OLD, layer, old);
            pair[NEW] = rebuild(sheets, NEW, layer, new);
        }
        if (pair[OLD].pixels && pair[NEW].pixels)
            fxb_compare_pictures(comparison, path, new->key, pair);
        else
            fxb_comparison_note(comparison, path, "%s is missing", new->key);
        free((void *)pair[OLD].pixels);
        free((void *)pair[NEW].pixels);
    }
    for (int which = OLD; which <= NEW; which++)
        turn_to(&sheets->sides[which], -1, NULL);
}

static void note_leftovers(struct sheets *sheets)
{
    for (int i = 0; i < sheets->sides[OLD].count; i++) {
        const struct frame *old = &sheets->sides[OLD].frames[i];
        if (!fxb_map_get(&sheets->sides[NEW].by_key, old->key))
            fxb_comparison_note(sheets->comparison, sheets->pages[old->page].images[0]->path,
                                "%s is left over", old->key);
    }
}

static bool has_moved(const struct sheets *sheets)
{
    for (int i = 0; i < sheets->sides[NEW].count; i++) {
        const struct frame *new = &sheets->sides[NEW].frames[i];
        const struct frame *old = fxb_map_get(&sheets->sides[OLD].by_key, new->key);
        if (old && (old->page != new->page || memcmp(&old->box, &new->box, sizeof old->box) != 0 ||
                    memcmp(&old->trim, &new->trim, sizeof old->trim) != 0))
            return true;
    }
    return false;
}

static bool agree_but_for(struct fxb_arena *arena, const struct fxb_json *old,
                          const struct fxb_json *new, const char *const *keys)
{
    if (!fxb_json_is(old, FXB_JSON_OBJECT) || !fxb_json_is(new, FXB_JSON_OBJECT))
        return false;
    struct fxb_buffer texts[2] = {{0}};
    for (; *keys; keys++) {
        old = fxb_json_with(arena, old, *keys, NULL);
        new = fxb_json_with(arena, new, *keys, NULL);
    }
    fxb_json_print(old, &texts[OLD]);
    fxb_json_print(new, &texts[NEW]);
    const bool agree = strcmp(texts[OLD].data, texts[NEW].data) == 0;
    fxb_buffer_free(&texts[OLD]);
    fxb_buffer_free(&texts[NEW]);
    return agree;
}

/* All that the metadata says, but for where the frames lie. */
static void compare_but_for_places(struct sheets *sheets)
{
    static const char *const of_frame[] = {"frame", "trimmed", "spriteSourceSize", NULL};
    static const char *const of_sheet[] = {"size", NULL};
    struct fxb_arena *arena = sheets->comparison->load.arena;
    const struct page *first = sheets->pages;
    bool agree = agree_but_for(arena, fxb_json_get(first->json[OLD], "meta"),
                               fxb_json_get(first->json[NEW], "meta"), of_sheet);
    for (int i = 0; agree && i < sheets->sides[NEW].count; i++) {
        const struct frame *new = &sheets->sides[NEW].frames[i];
        const struct frame *old = fxb_map_get(&sheets->sides[OLD].by_key, new->key);
        agree = !old || agree_but_for(arena, old->json, new->json, of_frame);
    }
    if (!agree)
        fxb_comparison_note(sheets->comparison, first->meta->path, "the metadata differs");
}

static void find_pages(struct sheets *sheets, const struct fxb_output *output,
                       const struct fxb_staged_file *files, int count)
{
    struct fxb_arena *arena = sheets->comparison->load.arena;
    const struct fxb_sheet sheet = {.arena = arena, .output = output};
    struct fxb_map by_name = {0};
    for (int i = 0; i < count; i++)
        fxb_map_put(&by_name, arena, fxb_path_name(files[i].path), (void *)&files[i]);
    for (int i = 0; fxb_map_get(&by_name, fxb_sheet_image(&sheet, i)); i++)
        *FXB_APPEND(arena, sheets->pages, sheets->page_count) = (struct page){
            .images = {fxb_map_get(&by_name, fxb_sheet_image(&sheet, i)),
                       fxb_map_get(&by_name, fxb_sheet_normal_image(&sheet, i))},
            .meta = fxb_map_get(&by_name, fxb_sheet_file(&sheet, i, fxb_meta_json.ending))};
}

void fxb_compare_sheet(struct fxb_comparison *comparison, const struct fxb_output *output,
                       const struct fxb_staged_file *files, int count)
{
    bool *differs = FXB_NEW(comparison->load.arena, bool, count), any_differs = false;
    for (int i = 0; i < count; i++)
        any_differs |= differs[i] = fxb_comparison_needs_look(comparison, &files[i]);
    if (!any_differs)
        return;

    struct sheets sheets = {.comparison = comparison};
    find_pages(&sheets, output, files, count);
    const size_t noted = comparison->findings.size;
    if (sheets.page_count && read_sides(&sheets)) {
        compare_frames(&sheets, 0);
        note_leftovers(&sheets);
        /* Frames that moved though no pixel changed were moved by the options. */
        if (comparison->has_drift && has_moved(&sheets) &&
            (output->layout == FXB_LAYOUT_PACKED || output->crop)) {
            compare_but_for_places(&sheets);
            return;
        }
        if (sheets.pages->images[1] && comparison->findings.size == noted)
            compare_frames(&sheets, 1);
    }
    /* A whole page says more only where its frames are the very same. */
    const bool is_explained = comparison->findings.size > noted || comparison->has_drift;
    comparison->is_page = true;
    for (int i = 0; i < count; i++) {
        const bool is_image = fxb_path_ends_with(files[i].path, fxb_path_extension(output->path));
        if (differs[i] && !is_image)
            fxb_compare_text(comparison, &files[i]);
        else if (differs[i] && !is_explained)
            fxb_compare_image(comparison, &files[i]);
    }
}

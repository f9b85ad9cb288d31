/* A line with a colon is a field. Any other names a page if a blank line came before, and otherwise
 * a region. */
#include "asset/sheet/listing.h"

#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

struct region {
    const char *path, *page, *name;
    int line;
    int box[4], trim[4]; /* the trim is from the bottom left, and then the size before it */
    int index, degrees;
};

static char *trimmed(struct fxb_arena *arena, const char *start, const char *end)
{
    start += strspn(start, " \t");
    while (end > start && strchr(" \t\r", end[-1]))
        end--;
    return fxb_arena_copy(arena, start, end > start ? (size_t)(end - start) : 0);
}

static bool read_numbers(const char *text, int count, int most, int *out)
{
    for (int i = 0; i < count; i++) {
        char *end;
        const int64_t number = strtoll(text, &end, 10);
        if (end == text || number < -1 || number > most)
            return false;
        out[i] = (int)number;
        text = end + strspn(end, " \t,");
    }
    return true;
}

/* The newer format joins two of the older one's fields into one. */
static bool read_field(struct region *region, const char *key, const char *value)
{
    const struct {
        const char *key;
        int *numbers, count;
    } fields[] = {{"xy", region->box, 2},        {"size", region->box + 2, 2},
                  {"bounds", region->box, 4},    {"offset", region->trim, 2},
                  {"orig", region->trim + 2, 2}, {"offsets", region->trim, 4}};
    for (size_t i = 0; i < FXB_COUNT(fields); i++)
        if (strcmp(key, fields[i].key) == 0)
            return read_numbers(value, fields[i].count, FXB_MAX_SIDE, fields[i].numbers);
    if (strcmp(key, "rotate") == 0)
        region->degrees = strcmp(value, "true") == 0 ? 90 : (int)(strtoll(value, NULL, 10) % 360);
    return strcmp(key, "index") != 0 || read_numbers(value, 1, INT32_MAX, &region->index);
}

static bool complete(struct fxb_load *load, struct fxb_listed_frame *frame, struct fxb_error *err)
{
    const struct region *region = frame->written;
    struct fxb_cel *cel = &frame->cel;
    for (int axis = 0; axis < 2; axis++) {
        cel->corner[axis] = region->box[axis];
        cel->size[axis] = region->box[2 + axis];
        cel->full[axis] = region->trim[2 + axis] > 0 ? region->trim[2 + axis] : cel->size[axis];
        if (cel->corner[axis] < 0 || cel->size[axis] < 1 ||
            (region->degrees && region->degrees != 90 && region->degrees != 270))
            return fxb_reject_line(
                err, region->path, region->line,
                "the region has no rectangle, or is turned by other than a quarter");
    }
    cel->offset[0] = region->trim[0];
    cel->offset[1] = cel->full[1] - cel->size[1] - region->trim[1];
    cel->turn = region->degrees == 90 ? -1 : region->degrees == 270;
    if (fxb_sheet_find_page(load, region->path, region->page, cel, err))
        return true;
    const struct fxb_error cause = *err;
    return cel->page && fxb_reject_line(err, region->path, region->line, "%s", cause.message);
}

static void read_page_field(struct fxb_flipbook *book, const char *key, const char *value)
{
    if (strcmp(key, "pma") == 0)
        book->is_premultiplied = strcmp(value, "true") == 0;
    if (strcmp(key, "scale") == 0 && strtod(value, NULL) > 1e-6 && strtod(value, NULL) < 1e6)
        book->density = strtod(value, NULL);
}

bool fxb_sheet_list_atlas(struct fxb_sheet_listing *listing, const char *path,
                          struct fxb_error *err)
{
    struct fxb_arena *arena = listing->load->arena;
    const struct fxb_source *file;
    if (!fxb_load_text(listing->load, path, &file, err))
        return false;
    const char *page = NULL;
    struct region *region = NULL;
    listing->complete = complete;
    int number = 1;
    for (const char *at = file->bytes, *end; *at; at = end + (*end != '\0'), number++) {
        end = strchrnul(at, '\n');
        const char *line = trimmed(arena, at, end), *colon = strchr(line, ':');
        const char *key = colon ? trimmed(arena, line, colon) : NULL,
                   *value = colon ? colon + 1 + strspn(colon + 1, " \t") : NULL;
        if (!line[0]) {
            page = NULL;
            region = NULL;
        } else if (colon && !region) {
            read_page_field(&listing->book, key, value);
        } else if (colon) {
            if (!read_field(region, key, value))
                return fxb_reject_line(err, path, number, "\"%s\" needs whole numbers from 0 to %d",
                                       key, FXB_MAX_SIDE);
            if (region->index >= 0)
                listing->frames[listing->frame_count - 1].name =
                    fxb_format(arena, "%s_%d", region->name, region->index);
        } else if (!page) {
            page = line;
        } else {
            region = FXB_NEW(arena, struct region, 1);
            *region = (struct region){path, page, line, number, .index = -1};
            *FXB_APPEND(arena, listing->frames, listing->frame_count) =
                (struct fxb_listed_frame){line, .written = region};
        }
        if (!fxb_load_has_room(listing->load, err))
            return false;
    }
    return listing->frame_count ||
           fxb_reject(err, path, "this is not an atlas: it lists no region");
}

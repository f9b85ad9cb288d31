#include "asset/sheet/listing.h"

#include "asset/image_store.h"
#include "base/integer.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

bool fxb_sheet_list_reader(struct fxb_sheet_listing *listing, const struct fxb_source *file,
                           struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct fxb_arena *arena = listing->load->arena;
    const struct fxb_image *image = &reader->image;
    listing->is_in_order = true;
    listing->book.plays_once = reader->plays == 1;
    listing->book.is_premultiplied = image->is_premultiplied;
    for (int i = 0; i < reader->count; i++)
        FXB_APPEND(arena, listing->frames, listing->frame_count)->cel =
            (struct fxb_cel){file, reader, i, .full = {image->width, image->height},
                             .seconds = reader->seconds ? reader->seconds[i] : 0};
    for (int i = 0; i < reader->tag_count; i++)
        FXB_APPEND(arena, listing->clips, listing->clip_count)->tag = reader->tags[i];
    return fxb_load_has_room(listing->load, err);
}

/* Exporters write the path that the page had on the artist's machine, and people rename both files.
 */
static const char *page_path(struct fxb_load *load, const char *sheet, const char *page)
{
    struct fxb_arena *arena = load->arena;
    const char *folder = fxb_path_folder(arena, sheet);
    const char *const paths[] = {fxb_path_join(arena, folder, page),
                                 fxb_path_join(arena, folder, fxb_path_name(page))};
    const char *namesake = fxb_path_join(
        arena, folder,
        fxb_format(arena, "%s%s", fxb_path_stem(arena, sheet), fxb_path_extension(page)));
    for (size_t i = 0; i < FXB_COUNT(paths); i++)
        if (fxb_load_look_for(load, paths[i]))
            return paths[i];
    /* A bare name may be that of another page, which is missing. */
    return strchr(page, '/') && fxb_load_look_for(load, namesake) ? namesake : paths[0];
}

bool fxb_sheet_find_page(struct fxb_load *load, const char *sheet, const char *page,
                         struct fxb_cel *cel, struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "page %zu %s%s", strlen(sheet), sheet, page);
    if (!(cel->page = fxb_map_get(&load->made, key))) {
        if (!fxb_image_load(load, page_path(load, sheet, page), &cel->page, err))
            return false;
        fxb_map_put(&load->made, load->arena, key, (void *)cel->page);
    }
    const int sides[2] = {cel->page->width, cel->page->height};
    for (int axis = 0; axis < 2; axis++) {
        if (cel->corner[axis] + cel->size[cel->turn ? !axis : axis] > sides[axis])
            return fxb_reject(err, NULL, "the frame reaches past the %dx%d pixels of %s", sides[0],
                              sides[1], page);
        if (!cel->full[axis] || cel->offset[axis] < 0 ||
            cel->offset[axis] + cel->size[axis] > cel->full[axis])
            return fxb_reject(err, NULL, "the frame does not fit its size before trimming");
    }
    return true;
}

static bool add_cel(const struct fxb_sheet_listing *listing, struct fxb_listed_frame frame,
                    struct fxb_flipbook *book, struct fxb_error *err)
{
    if (book->count == FXB_MAX_FRAMES)
        return fxb_reject(err, NULL, "the clip has more than the limit of %d frames",
                          FXB_MAX_FRAMES);
    if (listing->complete && !listing->complete(listing->load, &frame, err))
        return false;
    *FXB_APPEND(listing->load->arena, book->cels, book->count) = frame.cel;
    book->is_premultiplied |= frame.cel.page && frame.cel.page->is_premultiplied;
    return fxb_load_has_room(listing->load, err);
}

/* A bounce shows each end once. */
bool fxb_sheet_take_tag(struct fxb_sheet_listing *listing, const struct fxb_tag *tag,
                        struct fxb_flipbook *out, struct fxb_error *err)
{
    const int length = MIN(tag->last, listing->frame_count - 1) - tag->first + 1;
    if (tag->first < 0 || length < 1)
        return fxb_reject(err, NULL, "the tag \"%s\" has none of the %d frames", tag->name,
                          listing->frame_count);
    const bool bounces = tag->bounces && length > 1;
    const int period = bounces ? 2 * length - 2 : length;
    const int64_t count = !tag->passes ? period
                          : bounces    ? (int64_t)tag->passes * (length - 1) + 1
                                       : (int64_t)tag->passes * length;
    *out = listing->book;
    out->plays_once = tag->passes > 0;
    for (int64_t i = 0; i < count; i++) {
        const int along = (int)(i % period < length ? i % period : period - i % period);
        if (!add_cel(listing,
                     listing->frames[tag->first + (tag->is_reversed ? length - 1 - along : along)],
                     out, err))
            return false;
    }
    fxb_flipbook_time(listing->load->arena, out);
    return true;
}

static bool add_named_frames(const struct fxb_sheet_listing *listing,
                             const struct fxb_listed_clip *clip, struct fxb_flipbook *book,
                             struct fxb_error *err)
{
    const struct fxb_json *names = clip->names;
    struct fxb_map by_name = {0};
    for (int i = 0; i < listing->frame_count; i++)
        fxb_map_put(&by_name, listing->load->arena, listing->frames[i].name, &listing->frames[i]);
    book->fps = clip->fps;
    book->plays_once = clip->tag.passes > 0;
    for (int i = 0; i < names->count; i++) {
        const struct fxb_json *name = fxb_json_get(names->items[i], "frame");
        name = name ? name : names->items[i];
        if (!fxb_json_expect(name, FXB_JSON_STRING, err))
            return false;
        const struct fxb_listed_frame *frame = fxb_map_get(&by_name, name->string);
        if (!frame)
            return fxb_json_reject(err, name, "the sheet has no such frame");
        if (!add_cel(listing, *frame, book, err))
            return false;
    }
    return names->count > 0 || fxb_json_reject(err, names, "the clip has no frames");
}

/* By its whole name, or else by the clip's part of NAME_CLIP. */
static const struct fxb_listed_clip *find_clip(const struct fxb_sheet_listing *listing,
                                               const char *wanted)
{
    const struct fxb_listed_clip *found = NULL;
    const size_t length = strlen(wanted);
    for (int i = 0; i < listing->clip_count; i++) {
        const char *name = listing->clips[i].tag.name, *tail = name + strlen(name);
        if (strcmp(name, wanted) == 0)
            return &listing->clips[i];
        if (!found && strlen(name) > length && (tail -= length)[-1] == '_' &&
            strcmp(tail, wanted) == 0)
            found = &listing->clips[i];
    }
    return found;
}

/* "run" has "run", "run.png", "run_02.png" and "run/2.png", but not "runner.png". */
static bool belongs_to(const char *frame, const char *clip)
{
    if (strncmp(frame, clip, strlen(clip)) != 0)
        return false;
    const char *rest = frame + strlen(clip);
    const bool is_numbered = *clip && strchr("0123456789", rest[-1]) && !strspn(rest, "_-/ ");
    rest += is_numbered ? 0 : strspn(rest, "_-/ 0123456789");
    return *rest == '\0' || *rest == '.';
}

/* The clip that a frame belongs to: "run_02.png" gives "run", and "2.png" gives "2". */
static const char *clip_of(struct fxb_arena *arena, const char *frame)
{
    const char *end = fxb_path_extension(frame), *number = end;
    while (number > frame && strchr("_-/ 0123456789", number[-1]))
        number--;
    return fxb_arena_copy(arena, frame, (size_t)((number > frame ? number : end) - frame));
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const struct fxb_listed_frame *)a)->name,
                      ((const struct fxb_listed_frame *)b)->name);
}

static bool add_matching_frames(struct fxb_sheet_listing *listing, const struct fxb_json *wanted,
                                struct fxb_flipbook *book, struct fxb_error *err)
{
    const struct fxb_listed_frame *frames = listing->frames;
    if (!listing->is_in_order)
        qsort(listing->frames, (size_t)listing->frame_count, sizeof *frames, by_name);
    for (int i = 0; i < listing->frame_count; i++)
        if ((!wanted || (frames[i].name && belongs_to(frames[i].name, wanted->string))) &&
            !add_cel(listing, frames[i], book, err))
            return false;
    if (!wanted || book->count)
        return true;
    if (!frames->name && !listing->clip_count)
        return fxb_json_reject(err, wanted, "the file has no clips");
    struct fxb_suggestion suggestion = {.typed = wanted->string};
    for (int i = 0; i < listing->clip_count; i++)
        fxb_suggestion_offer(&suggestion, listing->clips[i].tag.name);
    for (int i = 0; frames->name && i < listing->frame_count; i++)
        fxb_suggestion_offer(&suggestion, clip_of(listing->load->arena, frames[i].name));
    fxb_json_error(err, wanted, false, "the sheet has no clip or frame \"%s\"", wanted->string);
    return fxb_suggestion_hint(&suggestion, err);
}

bool fxb_sheet_take_clip(struct fxb_sheet_listing *listing, const struct fxb_json *name,
                         struct fxb_flipbook *out, struct fxb_error *err)
{
    const struct fxb_listed_clip *clip = name ? find_clip(listing, name->string)
                                         : listing->clip_count && listing->clips->names
                                             ? listing->clips
                                             : NULL;
    if (clip && !clip->names)
        return fxb_sheet_take_tag(listing, &clip->tag, out, err);
    *out = listing->book;
    if (!(clip ? add_named_frames(listing, clip, out, err)
               : add_matching_frames(listing, name, out, err)))
        return false;
    fxb_flipbook_time(listing->load->arena, out);
    return true;
}

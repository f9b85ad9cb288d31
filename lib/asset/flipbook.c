#include "asset/flipbook.h"

#include "asset/budget.h"
#include "asset/sheet/listing.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/search.h"
#include "image/picture.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *numbered(struct fxb_arena *arena, const char *pattern, int64_t number)
{
    struct fxb_number_slot slot;
    fxb_number_slot_find(pattern, &slot);
    return fxb_format(arena, "%.*s%0*" PRId64 "%s", (int)slot.offset, pattern, slot.digits, number,
                      pattern + slot.offset + slot.length);
}

/* Sets the lowest and highest numbers of the files that fit the pattern. */
static bool find_range(struct fxb_load *load, const char *pattern, int64_t range[2],
                       struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    const char *name = fxb_path_name(pattern);
    struct fxb_number_slot slot;
    fxb_number_slot_find(name, &slot);
    const char *suffix = name + slot.offset + slot.length;
    const struct fxb_matches matches =
        fxb_load_search(load, fxb_path_folder(arena, pattern),
                        fxb_format(arena, "%s[0-9]+%s", fxb_pattern_of(arena, name, slot.offset),
                                   fxb_pattern_of(arena, suffix, strlen(suffix))));
    range[0] = INT_MAX;
    range[1] = -1;
    for (int i = 0; i < matches.count; i++) {
        const char *found = fxb_path_name(matches.paths[i]);
        const size_t digits = strlen(found) - slot.offset - strlen(suffix);
        const int64_t number =
            strtoll(fxb_arena_copy(arena, found + slot.offset, digits), NULL, 10);
        if (number >= INT_MAX || strcmp(numbered(arena, name, number), found) != 0)
            continue;
        range[0] = number < range[0] ? number : range[0];
        range[1] = number > range[1] ? number : range[1];
    }
    if (range[1] - range[0] >= FXB_MAX_FRAMES)
        return fxb_reject(err, pattern, "the numbers span more than the limit of %d frames",
                          FXB_MAX_FRAMES);
    return range[1] >= 0 || fxb_reject(err, pattern, "there is no such file, with any number");
}

static bool load_sequence(struct fxb_load *load, const char *pattern, struct fxb_flipbook *out,
                          struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    int64_t range[2];
    if (!find_range(load, pattern, range, err))
        return false;
    const int count = (int)(range[1] - range[0] + 1);
    *out = (struct fxb_flipbook){FXB_NEW(arena, struct fxb_cel, count), count, .density = 1};
    for (int i = 0; i < count; i++) {
        if (!fxb_load_record(load, numbered(arena, pattern, range[0] + i), &out->cels[i].file, err))
            return fxb_hint(err, "the sequence runs from %" PRId64 " to %" PRId64, range[0],
                            range[1]);
    }
    struct fxb_image first;
    if (!fxb_picture_measure(numbered(arena, pattern, range[0]), &first, err))
        return false;
    out->cels->full[0] = first.width;
    out->cels->full[1] = first.height;
    out->is_premultiplied = first.is_premultiplied;
    return true;
}

static bool is_sequence(struct fxb_load *load, const char *path)
{
    struct fxb_number_slot slot;
    return fxb_number_slot_find(path, &slot) && !fxb_load_look_for(load, path);
}

static bool is_sheet(const char *path)
{
    return fxb_path_ends_with(path, ".json") || fxb_path_ends_with(path, ".atlas") ||
           fxb_path_ends_with(path, ".atlas.txt");
}

static bool open_reader(struct fxb_load *load, const struct fxb_source *file, const char *layer,
                        struct fxb_image_reader **out, struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "reader %zu %s%s%s", strlen(file->path), file->path,
                                 layer ? " " : "", layer ? layer : "");
    if ((*out = fxb_map_get(&load->made, key)))
        return true;
    struct fxb_image_reader *reader = *out = FXB_NEW(load->arena, struct fxb_image_reader, 1);
    *reader =
        (struct fxb_image_reader){load->arena, file->path, fxb_source_bytes(file), .layer = layer};
    /* Its canvas, what a frame covers of that, and the frame. */
    if (!fxb_image_reader_open(reader, err) ||
        !fxb_asset_reserve(load, file->path, 3 * fxb_image_bytes(&reader->image), err))
        return false;
    fxb_map_put(&load->made, load->arena, key, reader);
    return true;
}

/* Whatever is wrong with the file, reading it as a still will say. */
bool fxb_path_has_frames(struct fxb_load *load, const char *path)
{
    const struct fxb_source *file;
    struct fxb_image_reader *reader;
    struct fxb_error ignored;
    if (is_sheet(path) || is_sequence(load, path))
        return true;
    const struct fxb_image_format *format = fxb_asset_read(load, path, &file, &ignored)
                                                ? fxb_image_format_of(fxb_source_bytes(file))
                                                : NULL;
    return format && format->has_frames && open_reader(load, file, NULL, &reader, &ignored) &&
           reader->count > 1;
}

static bool list_frames(struct fxb_sheet_listing *listing, const char *path,
                        const struct fxb_json *layer, struct fxb_error *err)
{
    const struct fxb_source *file;
    struct fxb_image_reader *reader;
    if (is_sheet(path))
        return (fxb_path_ends_with(path, ".json") ? fxb_sheet_list_json
                                                  : fxb_sheet_list_atlas)(listing, path, err);
    return fxb_asset_read(listing->load, path, &file, err) &&
           open_reader(listing->load, file, layer ? layer->string : NULL, &reader, err) &&
           fxb_sheet_list_reader(listing, file, reader, err);
}

static bool load_once(struct fxb_load *load, const char *path, struct fxb_flipbook_part part,
                      struct fxb_flipbook *out, struct fxb_error *err)
{
    struct fxb_sheet_listing listing = {.load = load, .book.density = 1};
    const bool is_numbered = !is_sheet(path) && is_sequence(load, path);
    if (part.layer && (is_numbered || is_sheet(path)))
        return fxb_json_reject(err, part.layer, "\"layer\" needs an Aseprite file");
    if (is_numbered)
        return part.clip ? fxb_json_reject(err, part.clip, "\"clip\" needs " FXB_FILES_WITH_CLIPS)
                         : load_sequence(load, path, out, err);
    return list_frames(&listing, path, part.layer, err) &&
           fxb_sheet_take_clip(&listing, part.clip, out, err);
}

/* Every clip of a document asks again, and a folder or a sheet may list many frames. */
bool fxb_flipbook_load(struct fxb_load *load, const char *path, struct fxb_flipbook_part part,
                       struct fxb_flipbook *out, struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    fxb_buffer_text(&text, "frames ");
    fxb_json_print_string(path, &text);
    for (int i = 0; i < 2; i++) {
        fxb_buffer_text(&text, " ");
        if (i ? part.layer : part.clip)
            fxb_json_print(i ? part.layer : part.clip, &text);
    }
    const char *key = fxb_buffer_finish(&text, load->arena);
    struct fxb_flipbook *known = fxb_map_get(&load->made, key);
    if (!known) {
        known = FXB_NEW(load->arena, struct fxb_flipbook, 1);
        if (!load_once(load, path, part, known, err))
            return false;
        fxb_map_put(&load->made, load->arena, key, known);
    }
    *out = *known;
    return true;
}

/* The first frame cannot speak for all: many writers leave alpha out of a frame that needs none. */
bool fxb_flipbook_is_opaque(struct fxb_load *load, const struct fxb_flipbook *book)
{
    const char *key = fxb_format(load->arena, "opaque %p", (void *)book->cels);
    bool *is_opaque = fxb_map_get(&load->made, key);
    if (!is_opaque) {
        is_opaque = FXB_NEW(load->arena, bool, 1);
        *is_opaque = true;
        for (int i = 0; *is_opaque && i < book->count; i++)
            *is_opaque = fxb_cel_is_opaque(&book->cels[i]);
        fxb_map_put(&load->made, load->arena, key, is_opaque);
    }
    return *is_opaque;
}

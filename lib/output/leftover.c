#include "output/leftover.h"

#include "base/integer.h"
#include "image/picture.h"
#include "platform/listing.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct range {
    int64_t lowest, highest;
};

/* Returns the last number in the name, or -1. The key has "//" in its place. */
static int64_t split_name(const char *folder, const char *name, char key[FXB_PATH_SIZE])
{
    const char *end = name + strlen(name);
    while (end > name && !isdigit((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1]))
        start--;
    snprintf(key, FXB_PATH_SIZE, "%s/%.*s//%s", folder, (int)(start - name), name, end);
    return start < end ? strtoll(start, NULL, 10) : -1;
}

static void list_folder(struct fxb_folder_index *index, const char *folder)
{
    struct fxb_arena *arena = index->arena;
    fxb_map_put(&index->ranges, arena, folder, index);
    struct fxb_listing listing;
    if (!fxb_listing_open(&listing, folder))
        return;
    for (const char *name; (name = fxb_listing_next(&listing));) {
        char key[FXB_PATH_SIZE];
        const int64_t number = split_name(folder, name, key);
        if (number < 0)
            continue;
        struct range *range = fxb_map_get(&index->ranges, key);
        if (!range) {
            *(range = FXB_NEW(arena, struct range, 1)) = (struct range){number, number};
            fxb_map_put(&index->ranges, arena, fxb_format(arena, "%s", key), range);
        }
        *range = (struct range){MIN(range->lowest, number), MAX(range->highest, number)};
    }
    fxb_listing_close(&listing);
}

/* The numbers of the files that fit the series, and those of the series itself. NULL for none. */
static const struct range *look_up(struct fxb_folder_index *index, const struct fxb_series *series,
                                   struct range *own)
{
    static const struct range unknown = {INT64_MIN, INT64_MAX};
    const char *folder = fxb_path_folder(index->arena, series->prefix);
    char path[FXB_PATH_SIZE], key[FXB_PATH_SIZE];
    own->lowest = split_name(folder, fxb_path_name(fxb_series_path(series, 0, path)), key);
    own->highest =
        split_name(folder, fxb_path_name(fxb_series_path(series, series->count - 1, path)), key);
    if (strpbrk(series->suffix, "0123456789"))
        return &unknown;
    if (!fxb_map_get(&index->ranges, folder))
        list_folder(index, folder);
    return fxb_map_get(&index->ranges, key);
}

bool fxb_folder_index_has_more(struct fxb_folder_index *index, const struct fxb_series *series)
{
    struct range own;
    const struct range *found = look_up(index, series, &own);
    return found && (found->lowest < own.lowest || found->highest > own.highest);
}

bool fxb_folder_index_has_any(struct fxb_folder_index *index, const struct fxb_series *series)
{
    struct range unused;
    return look_up(index, series, &unused) != NULL;
}

bool fxb_retire_if_intact(struct fxb_sink *sink, const char *path)
{
    return fxb_file_is(path, fxb_provenance_is_intact) &&
           fxb_transaction_retire(sink->transaction, path);
}

void fxb_note_kept(struct fxb_sink *sink, const char *path)
{
    fxb_load_notice(sink->load,
                    "%s is no longer part of %s, but it stays: it is read-only, or may hold "
                    "other work",
                    path, sink->output.path);
}

static int by_value(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* The files that fit the series but lie outside it, by their index in it, in order. */
static int list_outsiders(struct fxb_arena *arena, const struct fxb_series *series, int64_t **out)
{
    int count = 0;
    struct fxb_listing listing;
    if (!fxb_listing_open(&listing, fxb_path_folder(arena, series->prefix)))
        return 0;
    for (const char *name; (name = fxb_listing_next(&listing));) {
        const int64_t number = fxb_series_number(series, name), index = number - series->first;
        if (number >= 0 && (index < 0 || index >= series->count))
            *FXB_APPEND(arena, *out, count) = index;
    }
    fxb_listing_close(&listing);
    if (count)
        qsort(*out, (size_t)count, sizeof **out, by_value);
    return count;
}

/* Whether the earlier bake's frames are the new ones under other numbers. */
static bool is_renumbered(struct fxb_sink *sink, const struct fxb_series *series,
                          const struct fxb_provenance *earlier)
{
    struct fxb_series old = *series;
    old.first = earlier->first;
    bool is_equal = earlier->count == (uint32_t)series->count;
    for (int i = 0; is_equal && i < series->count; i++) {
        char path[FXB_PATH_SIZE];
        struct fxb_arena *arena = fxb_arena_create();
        const uint32_t hash = fxb_provenance_of(fxb_series_path(&old, i, path)).hash;
        fxb_series_path(series, i, path);
        is_equal =
            fxb_provenance_of(fxb_transaction_file(sink->transaction, arena, path).staged_path)
                .hash == hash;
        fxb_arena_free(arena);
    }
    return is_equal;
}

/* Sources may share a name, and one may be baked to several ranges with different options. So a
 * bake is superseded only if this one writes over it, or repeats it. */
static bool is_superseded(struct fxb_sink *sink, const struct fxb_series *series,
                          const struct fxb_provenance *earlier)
{
    return (earlier->first < series->first + series->count &&
            series->first < (int64_t)earlier->first + earlier->count) ||
           is_renumbered(sink, series, earlier);
}

void fxb_retire_series(struct fxb_sink *sink, const struct fxb_series *series, uint32_t source)
{
    bool has_noted = false;
    for (int i = 0; i < series->count; i++) {
        char path[FXB_PATH_SIZE];
        const bool stays = fxb_provenance_of(fxb_series_path(series, i, path)).source == source &&
                           !fxb_retire_if_intact(sink, path);
        if (stays && !has_noted)
            fxb_note_kept(sink, path);
        has_noted |= stays;
    }
}

void fxb_retire_frames(struct fxb_sink *sink, const struct fxb_series *colors,
                       const struct fxb_series *series, uint32_t source)
{
    int64_t *indices = NULL;
    const int count = list_outsiders(sink->load->arena, series, &indices);
    struct fxb_provenance judged = {0};
    bool is_stale = false, has_noted = false;
    for (int i = 0; i < count; i++) {
        char path[FXB_PATH_SIZE];
        const struct fxb_provenance record =
            fxb_provenance_of(fxb_series_path(series, (int)indices[i], path));
        const int64_t place = series->first + indices[i] - record.first;
        bool is_doubtful = false;
        if (record.source == source && place >= 0 && place < record.count) {
            if (record.first != judged.first || record.count != judged.count)
                is_stale = is_superseded(sink, colors, &record);
            judged = record;
            is_doubtful = is_stale && !fxb_retire_if_intact(sink, path);
        } else if (!record.source && (indices[i] == -1 || indices[i] == series->count)) {
            is_doubtful = fxb_file_is(path, fxb_picture_is_ours);
        }
        if (is_doubtful && !has_noted)
            fxb_note_kept(sink, path);
        has_noted |= is_doubtful;
    }
}

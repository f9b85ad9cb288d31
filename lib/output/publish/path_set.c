#include "output/publish/internal.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

/* The start of a text, as a key. NULL if it is too long for a path. */
static const char *start_of(const char *text, size_t length, char key[FXB_PATH_SIZE])
{
    if (length >= FXB_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    key[length] = '\0';
    return memcpy(key, text, length);
}

static const char *lasting_key(struct fxb_arena *arena, const char *name)
{
    char key[FXB_PATH_SIZE];
    return name && fxb_name_key(name, key) == key ? fxb_format(arena, "%s", key) : name;
}

struct fxb_folder *fxb_path_set_folder(struct fxb_path_set *set, const char *path, size_t length)
{
    char spelling[FXB_PATH_SIZE];
    if (!start_of(path, length, spelling))
        return NULL;
    struct fxb_folder *folder = fxb_map_get(&set->folders, spelling);
    if (folder)
        return folder;
    struct fxb_arena *arena = set->arena;
    const char *real = fxb_folder_resolve(arena, spelling);
    if (!real)
        return NULL;
    const char *key = lasting_key(arena, real);
    folder = fxb_map_get(&set->folders, key);
    if (!folder) {
        folder = FXB_NEW(arena, struct fxb_folder, 1);
        folder->real = real;
        fxb_map_put(&set->folders, arena, key, folder);
    }
    fxb_map_put(&set->folders, arena, fxb_arena_copy(arena, path, length), folder);
    return folder;
}

struct fxb_folder *fxb_path_set_folder_of(struct fxb_path_set *set, const char *path)
{
    return fxb_path_set_folder(set, path, (size_t)(fxb_path_name(path) - path));
}

struct fxb_claimed_file fxb_path_set_find(struct fxb_path_set *set, const char *path)
{
    const struct fxb_folder *folder = fxb_path_set_folder_of(set, path);
    char key[FXB_PATH_SIZE];
    const char *name = fxb_name_key(fxb_path_name(path), key);
    if (!folder)
        return (struct fxb_claimed_file){0};
    /* The number may start at any digit, since a prefix may end in one. */
    for (const char *rest = name; folder->series.count && *rest; rest++) {
        char prefix[FXB_PATH_SIZE];
        if (!isdigit((unsigned char)*rest) || !start_of(name, (size_t)(rest - name), prefix))
            continue;
        for (struct fxb_claim *claim = fxb_map_get(&folder->series, prefix); claim;
             claim = claim->next) {
            const int64_t index = fxb_series_number(&claim->key, name) - claim->files.series.first;
            if (index >= 0 && index < claim->files.series.count)
                return (struct fxb_claimed_file){claim, (int)index};
        }
    }
    return (struct fxb_claimed_file){fxb_map_get(&folder->lone, name), 0};
}

struct fxb_claim *fxb_path_set_add(struct fxb_path_set *set, const struct fxb_series *series)
{
    struct fxb_arena *arena = set->arena;
    struct fxb_folder *folder = fxb_path_set_folder_of(set, series->prefix);
    if (!folder)
        return NULL;
    struct fxb_claim *claim = FXB_NEW(arena, struct fxb_claim, 1);
    *claim = (struct fxb_claim){
        {.series = fxb_series_copy(arena, series)}, .folder = folder, .serial = set->file_count};
    struct fxb_map *names = series->suffix ? &folder->series : &folder->lone;
    claim->key = claim->files.series;
    claim->key.suffix = lasting_key(arena, claim->key.suffix);
    const char *name = claim->key.prefix = lasting_key(arena, fxb_path_name(claim->key.prefix));
    claim->next = fxb_map_get(names, name);
    fxb_map_put(names, arena, name, claim);
    set->file_count += series->count;
    return *FXB_APPEND(arena, set->claims, set->claim_count) = claim;
}

const char *fxb_folder_path(const struct fxb_folder *folder, const char *path,
                            char real[FXB_PATH_SIZE])
{
    snprintf(real, FXB_PATH_SIZE, "%s/%s", folder->real, fxb_path_name(path));
    return real;
}

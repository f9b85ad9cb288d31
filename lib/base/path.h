/* Paths as text. Nothing here looks at the disk. */
#ifndef FXB_BASE_PATH_H
#define FXB_BASE_PATH_H

#include "base/memory.h"
#include "platform/disk.h"

#include <stdbool.h>

/* `path` seen from `folder`. An absolute or built-in path stands alone. */
char *fxb_path_join(struct fxb_arena *arena, const char *folder, const char *path);
/* "a/b.png" gives "a", and "b.png" gives ".". */
char *fxb_path_folder(struct fxb_arena *arena, const char *path);
/* "a/b.png" gives "b.png". */
const char *fxb_path_name(const char *path);
/* "a/b.c.png" gives ".png"; with no extension, the empty end of `path`. */
const char *fxb_path_extension(const char *path);
/* "a/b.c.png" gives "b.c". */
char *fxb_path_stem(struct fxb_arena *arena, const char *path);
/* Whether it is that folder, or lies in it. Both are free of links and dots. */
bool fxb_path_is_inside(const char *path, const char *folder);
/* A copy of a path that a user typed, with forward slashes. */
char *fxb_path_from_user(struct fxb_arena *arena, const char *typed);
/* Ignores letter case. */
bool fxb_path_ends_with(const char *path, const char *ending);
/* "a%20b" gives "a b". */
char *fxb_percent_decoded(struct fxb_arena *arena, const char *text);
/* Whether a user's word is a path (it has a slash or a dot) and not a built-in's name. */
bool fxb_is_path(const char *word);
bool fxb_path_is_builtin(const char *path);
/* By their bytes, so that the order is the same on every machine. */
void fxb_paths_sort(const char **paths, size_t count);

/* Where a sequence's path takes the frame number: "%04d" or "####" in the file's name. */
struct fxb_number_slot {
    size_t offset, length;
    int digits;
};
bool fxb_number_slot_find(const char *path, struct fxb_number_slot *out);

/* The paths of `count` files in one folder: the prefix, a padded number from `first`, and the
 * suffix. With no suffix, the prefix alone is the path of one file. */
struct fxb_series {
    const char *prefix, *suffix;
    int digits, count;
    int64_t first;
};
/* Sets the prefix, digits and suffix from a path with a number slot; false if it has none. The
 * suffix is borrowed. */
bool fxb_series_from_pattern(struct fxb_arena *arena, const char *pattern,
                             struct fxb_series *series);
struct fxb_series fxb_series_copy(struct fxb_arena *arena, const struct fxb_series *series);
/* Returns `path`. */
const char *fxb_series_path(const struct fxb_series *series, int index, char path[FXB_PATH_SIZE]);
/* The number in a file name that fits the series' pattern, whether or not it is in range; or -1. */
int64_t fxb_series_number(const struct fxb_series *series, const char *name);

#endif

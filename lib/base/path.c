#include "base/path.h"

#include "base/builtin.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 16 };

bool fxb_path_is_builtin(const char *path)
{
    return strncmp(path, FXB_BUILTIN, strlen(FXB_BUILTIN)) == 0;
}

char *fxb_path_join(struct fxb_arena *arena, const char *folder, const char *path)
{
    if (fxb_path_root(path) || fxb_path_is_builtin(path) || strcmp(folder, ".") == 0)
        return fxb_format(arena, "%s", path);
    /* No file system resolves ".." among the built-in files, and they have no links. */
    if (fxb_path_is_builtin(folder) && strncmp(path, "../", 3) == 0)
        return fxb_path_join(arena, fxb_path_folder(arena, folder), path + 3);
    return fxb_format(arena, "%s%s%s", folder, fxb_path_ends_with(folder, "/") ? "" : "/", path);
}

char *fxb_path_folder(struct fxb_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    const size_t length = slash ? (size_t)(slash - path) : 0, root = fxb_path_root(path);
    return slash || root ? fxb_arena_copy(arena, path, length > root ? length : root)
                         : fxb_format(arena, ".");
}

const char *fxb_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *fxb_path_extension(const char *path)
{
    const char *name = fxb_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *fxb_path_stem(struct fxb_arena *arena, const char *path)
{
    const char *name = fxb_path_name(path);
    return fxb_arena_copy(arena, name, (size_t)(fxb_path_extension(name) - name));
}

bool fxb_path_is_inside(const char *path, const char *folder)
{
    const size_t length = strlen(folder) - fxb_path_ends_with(folder, "/");
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

char *fxb_path_from_user(struct fxb_arena *arena, const char *typed)
{
    char *path = fxb_format(arena, "%s", typed);
    fxb_path_use_slashes(path);
    return path;
}

bool fxb_path_ends_with(const char *path, const char *ending)
{
    const size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

char *fxb_percent_decoded(struct fxb_arena *arena, const char *text)
{
    char *decoded = fxb_format(arena, "%s", text), *to = decoded;
    for (; *text; text++) {
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            *to++ = (char)strtoll((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        } else {
            *to++ = *text;
        }
    }
    *to = '\0';
    return decoded;
}

bool fxb_is_path(const char *word)
{
    return strpbrk(word, "/.") != NULL;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void fxb_paths_sort(const char **paths, size_t count)
{
    if (count)
        qsort(paths, count, sizeof *paths, by_bytes);
}

/* "100%done" and "take #2" are plain names. */
static struct fxb_number_slot slot_at(const char *path, size_t offset)
{
    const char *at = path + offset;
    const size_t hashes = strspn(at, "#");
    if (hashes && hashes <= MAX_DIGITS && !isdigit((unsigned char)at[hashes]))
        return (struct fxb_number_slot){offset, hashes, (int)hashes};
    if (*at == '%') {
        const size_t figures = strspn(at + 1, "0123456789");
        const int64_t digits = figures ? strtoll(at + 1, NULL, 10) : 1;
        if (at[figures + 1] == 'd' && digits <= MAX_DIGITS &&
            (at[1] == '0' || !isalpha((unsigned char)at[figures + 2])))
            return (struct fxb_number_slot){offset, figures + 2, (int)digits};
    }
    return (struct fxb_number_slot){0};
}

/* The longest wins, since a name that was put into the path may hold a stray '#'. */
bool fxb_number_slot_find(const char *path, struct fxb_number_slot *out)
{
    *out = (struct fxb_number_slot){0};
    for (size_t i = (size_t)(fxb_path_name(path) - path); path[i]; i++) {
        const struct fxb_number_slot slot = slot_at(path, i);
        if (slot.length >= out->length)
            *out = slot;
    }
    return out->length > 0;
}

bool fxb_series_from_pattern(struct fxb_arena *arena, const char *pattern,
                             struct fxb_series *series)
{
    struct fxb_number_slot slot;
    if (!fxb_number_slot_find(pattern, &slot))
        return false;
    series->prefix = fxb_arena_copy(arena, pattern, slot.offset);
    series->suffix = pattern + slot.offset + slot.length;
    series->digits = slot.digits;
    return true;
}

struct fxb_series fxb_series_copy(struct fxb_arena *arena, const struct fxb_series *series)
{
    struct fxb_series copy = *series;
    copy.prefix = fxb_format(arena, "%s", series->prefix);
    copy.suffix = series->suffix ? fxb_format(arena, "%s", series->suffix) : NULL;
    return copy;
}

const char *fxb_series_path(const struct fxb_series *series, int index, char path[FXB_PATH_SIZE])
{
    if (series->suffix)
        snprintf(path, FXB_PATH_SIZE, "%s%0*" PRId64 "%s", series->prefix, series->digits,
                 series->first + index, series->suffix);
    else
        snprintf(path, FXB_PATH_SIZE, "%s", series->prefix);
    return path;
}

int64_t fxb_series_number(const struct fxb_series *series, const char *name)
{
    const char *prefix = fxb_path_name(series->prefix);
    const size_t start = strlen(prefix), rest = start + strlen(series->suffix), size = strlen(name);
    if (size <= rest || size - rest > MAX_DIGITS || strncmp(name, prefix, start) != 0 ||
        strcmp(name + start + size - rest, series->suffix) != 0)
        return -1;
    char written[MAX_DIGITS + 1] = "", padded[2 * MAX_DIGITS];
    const int64_t number = strtoll(memcpy(written, name + start, size - rest), NULL, 10);
    snprintf(padded, sizeof padded, "%0*" PRId64, series->digits, number);
    return number >= 0 && number <= INT_MAX && strcmp(padded, written) == 0 ? number : -1;
}

/* As an input's path, a search is FOLDER//PATTERN/. No file's path ends in a slash. */
#include "base/search.h"

#include "base/path.h"
#include "platform/listing.h"
#include "platform/regex.h"

#include <string.h>

const char *fxb_pattern_of(struct fxb_arena *arena, const char *text, size_t length)
{
    char *pattern = fxb_arena_alloc(arena, 2 * length + 1, 1), *to = pattern;
    for (size_t i = 0; i < length; i++) {
        if (strchr(".[\\()*+?{|^$", text[i]))
            *to++ = '\\';
        *to++ = text[i];
    }
    return pattern;
}

static struct fxb_matches list_matches(struct fxb_arena *arena, const char *folder,
                                       const char *pattern)
{
    struct fxb_matches matches = {0};
    struct fxb_listing listing;
    if (!fxb_listing_open(&listing, folder))
        return matches;
    fxb_allocations_watch();
    struct fxb_regex *regex = fxb_regex_create(pattern, FXB_REGEX_NAME);
    for (const char *name; regex && (name = fxb_listing_next(&listing));)
        if (fxb_regex_match(regex, name, NULL))
            *FXB_APPEND(arena, matches.paths, matches.count) = fxb_path_join(arena, folder, name);
    fxb_allocations_check();
    fxb_regex_free(regex);
    fxb_listing_close(&listing);
    return matches;
}

static void add_matches(struct fxb_arena *arena, const char *folder, const char *pattern,
                        struct fxb_matches *matches)
{
    pattern += strspn(pattern, "/");
    if (!*pattern) {
        *FXB_APPEND(arena, matches->paths, matches->count) = folder;
        return;
    }
    const int length = (int)strcspn(pattern, "/");
    const struct fxb_matches here =
        list_matches(arena, folder, fxb_format(arena, "^(%.*s)$", length, pattern));
    for (int i = 0; i < here.count; i++)
        add_matches(arena, here.paths[i], pattern + length, matches);
}

static struct fxb_matches search(struct fxb_arena *arena, const char *folder, const char *pattern)
{
    struct fxb_matches matches = {0};
    add_matches(arena, folder, pattern, &matches);
    fxb_paths_sort(matches.paths, (size_t)matches.count);
    return matches;
}

static uint64_t hash_of(struct fxb_matches matches)
{
    uint64_t hash = 1;
    for (int i = 0; i < matches.count; i++)
        hash = fxb_hash_text(matches.paths[i], hash);
    return hash;
}

struct fxb_matches fxb_load_search(struct fxb_load *load, const char *folder, const char *pattern)
{
    if (fxb_path_is_builtin(folder))
        return (struct fxb_matches){0};
    const struct fxb_matches matches = search(load->arena, folder, pattern);
    struct fxb_buffer path = {0};
    fxb_buffer_printf(&path, "%s//", folder);
    /* A stamp holds only UTF-8, and a model's paths may be in any encoding. */
    for (const unsigned char *at = (const unsigned char *)pattern; *at; at++)
        if (*at != '/' || path.data[path.size - 1] != '/')
            fxb_buffer_printf(&path, *at == '%' || *at > 127 ? "%%%02X" : "%c", *at);
    fxb_buffer_text(&path, path.data[path.size - 1] == '/' ? "" : "/");
    fxb_load_list(load, path.data, 0, hash_of(matches));
    fxb_buffer_free(&path);
    return matches;
}

bool fxb_input_is_search(const char *path)
{
    return fxb_path_ends_with(path, "/") && strstr(path, "//");
}

char *fxb_search_folder(struct fxb_arena *arena, const char *path)
{
    const char *divide = path + strlen(path) - 2;
    while (strncmp(divide, "//", 2) != 0)
        divide--;
    return fxb_arena_copy(arena, path, (size_t)(divide - path));
}

uint64_t fxb_search_hash(const char *path)
{
    struct fxb_arena *arena = fxb_arena_create();
    const char *folder = fxb_search_folder(arena, path);
    const uint64_t hash =
        hash_of(search(arena, folder, fxb_percent_decoded(arena, path + strlen(folder) + 2)));
    fxb_arena_free(arena);
    return hash;
}

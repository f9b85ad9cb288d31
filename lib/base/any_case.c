#include "base/any_case.h"

#include "base/path.h"
#include "base/search.h"

#include <string.h>

char *fxb_forward_slashes(struct fxb_arena *arena, const char *name)
{
    char *copy = fxb_format(arena, "%s", name);
    for (char *slash = copy; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return copy;
}

const char *fxb_find_any_case(struct fxb_load *load, const char *folder, const char *name)
{
    const char *path = fxb_path_join(load->arena, folder, name);
    if (fxb_file_exists(path))
        return path;
    const size_t root = fxb_path_root(name);
    const struct fxb_matches matches =
        fxb_load_search(load, root ? fxb_arena_copy(load->arena, name, root) : folder,
                        fxb_pattern_of(load->arena, name + root, strlen(name + root)));
    return matches.count ? matches.paths[0] : NULL;
}

#include "base/path.h"

#include "base/builtin.h"

#include <string.h>
#include <strings.h>

bool fxb_path_is_builtin(const char *path)
{
    return strncmp(path, FXB_BUILTIN, strlen(FXB_BUILTIN)) == 0;
}

char *fxb_path_join(struct fxb_arena *arena, const char *folder, const char *path)
{
    if (path[0] == '/' || fxb_path_is_builtin(path) || strcmp(folder, ".") == 0)
        return fxb_format(arena, "%s", path);
    /* No file system resolves ".." among the built-in files, and they have no links. */
    if (fxb_path_is_builtin(folder) && strncmp(path, "../", 3) == 0)
        return fxb_path_join(arena, fxb_path_folder(arena, folder), path + 3);
    return fxb_format(arena, "%s%s%s", folder, fxb_path_ends_with(folder, "/") ? "" : "/", path);
}

char *fxb_path_folder(struct fxb_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return fxb_format(arena, ".");
    return fxb_arena_copy(arena, path, slash == path ? 1 : (size_t)(slash - path));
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

bool fxb_path_ends_with(const char *path, const char *ending)
{
    const size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

bool fxb_is_path(const char *word)
{
    return strpbrk(word, "/.") != NULL;
}

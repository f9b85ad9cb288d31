#include "base/builtin.h"

#include "base/path.h"

#include <string.h>

const struct fxb_builtin *fxb_builtin_find(const char *path)
{
    for (const struct fxb_builtin *file = fxb_builtins; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

const char *const *fxb_builtin_names(struct fxb_arena *arena, const char *folder,
                                     const char *ending)
{
    const char **names = NULL;
    size_t count = 0;
    for (const struct fxb_builtin *file = fxb_builtins; file->path; file++) {
        const char *name = file->path + strlen(FXB_BUILTIN);
        if (strncmp(name, folder, strlen(folder)) != 0)
            continue;
        name += strlen(folder);
        const size_t length = strcspn(name, "./");
        if (strcmp(name + length, ending) == 0)
            *FXB_APPEND(arena, names, count) = fxb_arena_copy(arena, name, length);
    }
    fxb_paths_sort(names, count);
    *FXB_APPEND(arena, names, count) = NULL;
    return names;
}

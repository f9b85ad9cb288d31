#include "base/builtin.h"

#include <string.h>

const struct fxb_builtin *fxb_builtin_find(const char *path)
{
    for (const struct fxb_builtin *file = fxb_builtins; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

#include "base/any_case.h"

#include "base/load.h"
#include "base/path.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

char *fxb_forward_slashes(struct fxb_arena *arena, const char *name)
{
    char *copy = fxb_format(arena, "%s", name);
    for (char *slash = copy; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return copy;
}

static const char *pattern_of(struct fxb_arena *arena, const char *text, bool any_case)
{
    struct fxb_buffer pattern = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (any_case && isalpha(*c))
            fxb_buffer_printf(&pattern, "[%c%c]", tolower(*c), toupper(*c));
        else
            fxb_buffer_printf(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    }
    return fxb_buffer_finish(&pattern, arena);
}

const char *fxb_find_any_case(struct fxb_arena *arena, const char *folder, const char *name)
{
    const char *path = fxb_path_join(arena, folder, name);
    if (fxb_file_exists(path))
        return path;
    if (fxb_path_is_builtin(path))
        return NULL;
    const char *pattern =
        fxb_path_join(arena, pattern_of(arena, folder, false), pattern_of(arena, name, true));
    glob_t matches = {0};
    path =
        glob(pattern, 0, NULL, &matches) == 0 ? fxb_format(arena, "%s", matches.gl_pathv[0]) : NULL;
    globfree(&matches);
    return path;
}

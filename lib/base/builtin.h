/* Files that are compiled into the program: effects/, presets/, lib's own shaders and pages, and
 * fonts/default.ttf. Their paths start with FXB_BUILTIN, and fxb_load_file reads them like any. */
#ifndef FXB_BASE_BUILTIN_H
#define FXB_BASE_BUILTIN_H

#include "base/memory.h"

#define FXB_BUILTIN "builtin:/"

struct fxb_builtin {
    const char *path;
    const char *begin, *end; /* *end is a NUL */
};

/* Ends with a NULL path. */
extern const struct fxb_builtin fxb_builtins[];

/* NULL when there is no such file. */
const struct fxb_builtin *fxb_builtin_find(const char *path);
/* Each NAME for which FOLDER NAME ENDING is a file, sorted; ends with NULL. */
const char *const *fxb_builtin_names(struct fxb_arena *arena, const char *folder,
                                     const char *ending);

#endif

/* Code that is loaded on first use, since its libraries take longer to load than a small bake
 * takes. */
#ifndef FXB_BASE_MODULE_H
#define FXB_BASE_MODULE_H

#include "base/error.h"

struct fxb_module {
    const char *name; /* of fxbake-NAME.so, which exports fxb_NAME_module_table */
    const char *hint; /* for a build that lacks it */
    /* Its first member is its FXB_VERSION, so that any two versions can be told apart. */
    const void *table;
};

/* Any thread may call this. It gives NULL on failure, with an error about `path`. */
const void *fxb_module_table(struct fxb_module *module, const char *path, struct fxb_error *err);

#endif

#include "base/module.h"

#include "platform/module.h"

#include <pthread.h>
#include <string.h>

/* Returns NULL, or why it cannot be used. */
static const char *load(struct fxb_module *module, struct fxb_arena *arena)
{
    const char *file = fxb_format(arena, "fxbake-%s" FXB_MODULE_SUFFIX, module->name), *reason;
    char path[FXB_PATH_SIZE];
    if (!fxb_module_find(file, path))
        return fxb_format(arena, "%s is not installed", file);
    const char *const *version =
        fxb_module_load(path, fxb_format(arena, "fxb_%s_module_table", module->name), &reason);
    if (!version)
        return reason;
    if (strcmp(*version, FXB_VERSION) != 0)
        return fxb_format(arena, "%s is from fxbake %s", path, *version);
    module->table = version;
    return NULL;
}

const void *fxb_module_table(struct fxb_module *module, const char *path, struct fxb_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct fxb_arena *arena = fxb_arena_create();
    pthread_mutex_lock(&lock);
    const char *failure = module->table ? NULL : load(module, arena);
    const void *table = module->table;
    pthread_mutex_unlock(&lock);
    if (failure) {
        fxb_error_set(err, FXB_FAILED, path, 0, "cannot load the %s module: %s", module->name,
                      failure);
        fxb_error_hint(err, "%s", module->hint);
    }
    fxb_arena_free(arena);
    return table;
}

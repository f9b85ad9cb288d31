#include "platform/module.h"

#include <string.h>

bool fxb_module_find(const char *name, char path[FXB_PATH_SIZE])
{
    /* A build tree, and an install's bin/ or lib/. */
    static const char *const places[] = {".", "../lib/fxbake"};
    if (!fxb_module_path(path))
        return false;
    const size_t length = (size_t)(strrchr(path, '/') - path);
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        snprintf(path + length, FXB_PATH_SIZE - length, "/%s/%s", places[i], name);
        struct fxb_file_state state;
        if (fxb_disk_inspect(path, true, &state) && state.exists)
            return true;
    }
    return false;
}

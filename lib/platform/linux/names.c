#include "platform/names.h"

const char fxb_not_in_names[] = "/\\";

// NOLINTNEXTLINE(readability-non-const-parameter): it is written on other systems
void fxb_path_use_slashes(char *path)
{
    (void)path;
}

size_t fxb_path_root(const char *path)
{
    return path[0] == '/';
}

// NOLINTNEXTLINE(readability-non-const-parameter)
const char *fxb_name_key(const char *name, char key[FXB_PATH_SIZE])
{
    (void)key;
    return name;
}

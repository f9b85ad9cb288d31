#include "base/file.h"

#include "base/path.h"

#include <string.h>

bool fxb_bytes_hold(struct fxb_bytes bytes, size_t offset, const void *wanted, size_t size)
{
    return offset < bytes.size && size <= bytes.size - offset &&
           memcmp(bytes.data + offset, wanted, size) == 0;
}

bool fxb_bytes_match(struct fxb_bytes bytes, const char *pattern)
{
    for (size_t at = 0; *pattern; pattern++) {
        if (*pattern == '*') {
            while (at < bytes.size && bytes.data[at] != pattern[1] && bytes.data[at] != '\n')
                at++;
            continue;
        }
        at += *pattern == '\n' && fxb_bytes_hold(bytes, at, "\r", 1);
        if (!fxb_bytes_hold(bytes, at++, pattern, 1))
            return false;
    }
    return true;
}

bool fxb_file_is_nobodys(struct fxb_bytes file)
{
    (void)file;
    return false;
}

bool fxb_file_is(const char *path, fxb_recogniser *recognises)
{
    const struct fxb_bytes file = fxb_file_map(path);
    const bool is_recognised = file.size && recognises(file);
    fxb_file_unmap(file);
    return is_recognised;
}

const char *fxb_folder_resolve(struct fxb_arena *arena, const char *folder)
{
    char real[FXB_PATH_SIZE];
    const size_t root = fxb_path_root(folder);
    if (!fxb_disk_resolve(root ? fxb_arena_copy(arena, folder, root) : ".", real))
        return NULL;
    const char *resolved = fxb_format(arena, "%s", real);
    char *rest = fxb_format(arena, "%s", folder + root);
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (strcmp(name, "..") == 0) {
            resolved = fxb_path_folder(arena, resolved);
        } else if (name[0] && strcmp(name, ".") != 0) {
            resolved = fxb_path_join(arena, resolved, name);
            struct fxb_file_state state;
            if (!fxb_disk_inspect(resolved, false, &state) ||
                (state.exists && !fxb_disk_resolve(resolved, real)))
                return NULL;
            if (state.exists)
                resolved = fxb_format(arena, "%s", real);
        }
    }
    return resolved;
}

#include "asset/budget.h"

#include "base/limits.h"

#include <sys/stat.h>

bool fxb_asset_reserve(struct fxb_load *load, const char *path, size_t bytes, struct fxb_error *err)
{
    if (bytes > FXB_MAX_ALL_ASSETS_BYTES - load->assets)
        return fxb_reject(err, path,
                          "with this, the document's images, fonts and models pass the limit of "
                          "%d MiB of memory",
                          FXB_MAX_ALL_ASSETS_BYTES >> 20) ||
               fxb_hint(err, "a pixel takes 4 bytes; use smaller images, or split the document");
    load->assets += bytes;
    return true;
}

bool fxb_asset_read(struct fxb_load *load, const char *path, const struct fxb_source **out,
                    struct fxb_error *err)
{
    struct stat status;
    /* Reading has the better message for a file that is missing, or too large by itself. */
    const bool counts = !fxb_map_get(&load->sources, path) && stat(path, &status) == 0 &&
                        status.st_size <= FXB_MAX_ASSET_BYTES;
    return (!counts || fxb_asset_reserve(load, path, (size_t)status.st_size, err)) &&
           fxb_load_file(load, path, FXB_MAX_ASSET_BYTES, out, err);
}

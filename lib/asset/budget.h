/* The limit on the memory that one document's images, fonts and models take together. */
#ifndef FXB_ASSET_BUDGET_H
#define FXB_ASSET_BUDGET_H

#include "base/load.h"

/* Counts memory before it is taken. The error names `path`, the asset that passes the limit. */
bool fxb_asset_reserve(struct fxb_load *load, const char *path, size_t bytes,
                       struct fxb_error *err);
/* fxb_load_file, for a file that counts. */
bool fxb_asset_read(struct fxb_load *load, const char *path, const struct fxb_source **out,
                    struct fxb_error *err);

#endif

/* A document's images. Loading reads only their headers, and they have pixels only while the
 * document is drawn, so that a limit is met before any decoding and documents do not add up. */
#ifndef FXB_ASSET_IMAGE_STORE_H
#define FXB_ASSET_IMAGE_STORE_H

#include "image/image.h"

struct fxb_image_file {
    const struct fxb_source *source;
    struct fxb_image image; /* its pixels, and `alphas`, come from fxb_image_store_fill */
    unsigned alphas;
};

/* Reads an image's file, with any others that it shows. */
bool fxb_image_read(struct fxb_load *load, const char *path, const struct fxb_source **out,
                    struct fxb_error *err);
/* Adds an image to the load's, where equal files are one. It lives as long as load->arena. */
bool fxb_image_add(struct fxb_load *load, const struct fxb_source *source,
                   const struct fxb_image_file **out, struct fxb_error *err);
/* The same from a path. The image has no pixels until a store gives them. */
bool fxb_image_load(struct fxb_load *load, const char *path, const struct fxb_image **out,
                    struct fxb_error *err);

/* Owns the pixels of one load, and a few from earlier loads that may come again. Start from {0}. */
struct fxb_image_store {
    struct fxb_image_file *files; /* the most recently wanted last */
    size_t count;
    bool has_overflowed; /* the last fill let some go */
};

/* Gives all of the load's images their pixels, until the store is filled again. */
bool fxb_image_store_fill(struct fxb_image_store *store, const struct fxb_load *load,
                          struct fxb_error *err);
void fxb_image_store_free(struct fxb_image_store *store);

#endif

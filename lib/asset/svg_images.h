/* The images that an SVG file links to. They are read here and put into its text, so that they are
 * inputs like any other, and its renderer needs to open no file. */
#ifndef FXB_ASSET_SVG_IMAGES_H
#define FXB_ASSET_SVG_IMAGES_H

#include "base/load.h"

/* Replaces *file, if it links to any. */
bool fxb_svg_embed_images(struct fxb_load *load, const struct fxb_source **file,
                          struct fxb_error *err);

#endif

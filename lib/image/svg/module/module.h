/* All that the core and the SVG module know of each other. The module reads no file but fonts. */
#ifndef FXB_IMAGE_SVG_MODULE_MODULE_H
#define FXB_IMAGE_SVG_MODULE_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fxb_svg_drawing {
    const void *bytes;
    size_t size;
    /* NULL, or clear pixels that it is stretched over: premultiplied RGBA, with no gap between
     * rows. */
    uint8_t *pixels;
    int width, height;

    double own_size[2];
    char problem[200];
};

struct fxb_svg_module {
    const char *version;
    bool (*draw)(struct fxb_svg_drawing *drawing);
};

#endif

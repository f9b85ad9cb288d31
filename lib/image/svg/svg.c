#include "image/svg/svg.h"

#include "base/module.h"
#include "image/reader.h"
#include "image/svg/module/module.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct fxb_module module = {
    "svg", .hint = "install librsvg2-dev and build fxbake again, or save the picture as a PNG"};

static bool is_svg(struct fxb_bytes file)
{
    size_t at = fxb_bytes_hold(file, 0, "\xEF\xBB\xBF", 3) ? 3 : 0;
    while (at < file.size && file.data[at] && strchr(" \t\r\n", file.data[at]))
        at++;
    return fxb_bytes_hold(file, at, "<", 1) &&
           (memmem(file.data, file.size, "<svg", 4) || memmem(file.data, file.size, ":svg ", 5));
}

static bool draw(const char *name, struct fxb_svg_drawing *drawing, struct fxb_error *err)
{
    const struct fxb_svg_module *svg = fxb_module_table(&module, name, err);
    return svg && (svg->draw(drawing) ||
                   fxb_reject(err, name, "the SVG file cannot be drawn: %s", drawing->problem));
}

bool fxb_svg_draw(const char *name, struct fxb_bytes file, struct fxb_image *image,
                  struct fxb_error *err)
{
    struct fxb_svg_drawing drawing = {file.data, file.size, fxb_alloc(fxb_image_bytes(image), 1),
                                      image->width, .height = image->height};
    const bool ok = draw(name, &drawing, err);
    image->pixels = ok ? drawing.pixels : NULL;
    if (!ok)
        free(drawing.pixels);
    return ok;
}

static bool open_svg(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct fxb_svg_drawing drawing = {reader->file.data, .size = reader->file.size};
    if (!draw(reader->name, &drawing, err))
        return false;
    uint32_t size[2];
    for (int axis = 0; axis < 2; axis++)
        size[axis] = drawing.own_size[axis] > 0
                         ? (uint32_t)fmin(fmax(round(drawing.own_size[axis]), 1), UINT32_MAX)
                         : 0;
    reader->image.is_premultiplied = true;
    return fxb_image_reader_accept(reader, size[0], size[1], true, err);
}

static bool read_svg(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    (void)index;
    struct fxb_image image = reader->image;
    const bool ok = fxb_svg_draw(reader->name, reader->file, &image, err);
    *pixels = (uint8_t *)image.pixels;
    return ok;
}

const struct fxb_image_format fxb_svg_format = {"SVG", is_svg, open_svg, .read = read_svg};

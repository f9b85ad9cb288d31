#include "module.h"

#include <librsvg/rsvg.h>

/* Without a width and a height, that of its viewBox, or else as far as it draws. */
static bool measure(RsvgHandle *svg, double size[2], GError **error)
{
    RsvgRectangle box = {0};
    gboolean has_box;
    if (rsvg_handle_get_intrinsic_size_in_pixels(svg, &size[0], &size[1]))
        return true;
    rsvg_handle_get_intrinsic_dimensions(svg, NULL, NULL, NULL, NULL, &has_box, &box);
    if (!has_box && !rsvg_handle_get_geometry_for_layer(svg, NULL, &(RsvgRectangle){0, 0, 100, 100},
                                                        &box, NULL, error))
        return false;
    size[0] = box.width + (has_box ? 0 : box.x);
    size[1] = box.height + (has_box ? 0 : box.y);
    return true;
}

static bool render(RsvgHandle *svg, const struct fxb_svg_drawing *drawing, GError **error)
{
    const double *own = drawing->own_size;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        drawing->pixels, CAIRO_FORMAT_ARGB32, drawing->width, drawing->height, 4 * drawing->width);
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, drawing->width / own[0], drawing->height / own[1]);
    const bool ok =
        rsvg_handle_render_document(svg, cairo, &(RsvgRectangle){0, 0, own[0], own[1]}, error);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    uint32_t *words = (void *)drawing->pixels;
    for (size_t i = 0; i < (size_t)drawing->width * (size_t)drawing->height; i++)
        words[i] = GUINT32_TO_BE(words[i] << 8 | words[i] >> 24);
    return ok;
}

/* With no base address, librsvg follows only `data:` references. */
static bool draw(struct fxb_svg_drawing *drawing)
{
    GError *error = NULL;
    RsvgHandle *svg = rsvg_handle_new_from_data(drawing->bytes, drawing->size, &error);
    if (svg)
        rsvg_handle_set_dpi(svg, 96);
    const bool ok = svg && measure(svg, drawing->own_size, &error) &&
                    (!drawing->pixels || render(svg, drawing, &error));
    if (error)
        g_strlcpy(drawing->problem, g_strchomp(error->message), sizeof drawing->problem);
    g_clear_error(&error);
    g_clear_object(&svg);
    return ok;
}

__attribute__((visibility("default")))
const struct fxb_svg_module fxb_svg_module_table = {FXB_VERSION, draw};

#include "asset/svg_images.h"

#include "asset/budget.h"
#include "base/base64.h"
#include "base/path.h"
#include "image/reader.h"

#include <string.h>

static const char spaces[] = " \t\r\n";

/* After a '<'. Comments and character data may hold what looks like a tag. */
static const char *skip_text(const char *at)
{
    const char *end = strncmp(at, "!--", 3) == 0        ? "-->"
                      : strncmp(at, "![CDATA[", 8) == 0 ? "]]>"
                                                        : "";
    const char *found = strstr(at, end);
    return found ? found : at + strlen(at);
}

static bool is_name(const char *at, size_t length, const char *name)
{
    const char *colon = memchr(at, ':', length), *local = colon ? colon + 1 : at;
    return (size_t)(at + length - local) == strlen(name) && strncmp(local, name, strlen(name)) == 0;
}

/* The next address of an image, between its quotes; empty after the last. */
static struct fxb_bytes next_link(const char *at)
{
    while ((at = strchr(at, '<'))) {
        at = skip_text(at + 1);
        size_t length = strcspn(at, " \t\r\n/><");
        bool is_image = is_name(at, length, "image") || is_name(at, length, "feImage");
        for (at += length; is_image;) {
            const char *name = at + strspn(at, spaces);
            length = strcspn(name, " \t\r\n=/><");
            const char *quote = name + length + strspn(name + length, " \t\r\n=");
            const char *end = *quote == '"' || *quote == '\'' ? strchr(quote + 1, *quote) : NULL;
            if (end && is_name(name, length, "href") && end > quote + 1 && quote[1] != '#' &&
                strncmp(quote + 1, "data:", 5) != 0)
                return (struct fxb_bytes){quote + 1, (size_t)(end - quote - 1)};
            is_image = end != NULL;
            at = end ? end + 1 : at;
        }
    }
    return (struct fxb_bytes){0};
}

static const char *path_of(struct fxb_arena *arena, const struct fxb_source *file,
                           struct fxb_bytes link)
{
    char *address = fxb_arena_copy(arena, link.data, link.size);
    for (char *at = address; (at = strstr(at, "&amp;")); at++)
        memmove(at + 1, at + 5, strlen(at + 5) + 1);
    return fxb_path_join(
        arena, file->folder,
        fxb_percent_decoded(arena, address + (strncmp(address, "file://", 7) == 0 ? 7 : 0)));
}

static bool add_image(struct fxb_load *load, const struct fxb_source *file, struct fxb_bytes link,
                      struct fxb_buffer *text, struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    const char *path = path_of(arena, file, link),
               *folder = fxb_folder_resolve(arena, file->folder);
    char real[FXB_PATH_SIZE];
    if (!fxb_load_look_for(load, path) || !folder || !fxb_disk_resolve(path, real) ||
        !fxb_path_is_inside(real, folder))
        return fxb_reject(err, file->path,
                          "its image \"%.*s\" is not in its own folder, or one within that",
                          (int)(link.size < 200 ? link.size : 200), link.data) ||
               fxb_hint(err, "put the image there, or embed it");
    const struct fxb_source *image;
    if (!fxb_asset_read(load, path, &image, err) ||
        !fxb_asset_reserve(load, path, 2 * image->size, err))
        return false;
    const struct fxb_image_format *format = fxb_image_format_of(fxb_source_bytes(image));
    const char *type = format == &fxb_png_format || format == &fxb_apng_format ? "png"
                       : format == &fxb_jpeg_format                            ? "jpeg"
                       : format == &fxb_svg_format                             ? "svg+xml"
                                                                               : NULL;
    if (!type)
        return fxb_reject(err, path, "an SVG file can show only a PNG, JPEG or SVG image");
    fxb_buffer_printf(text, "data:image/%s;base64,", type);
    fxb_buffer_base64(text, (const uint8_t *)image->bytes, image->size);
    return true;
}

bool fxb_svg_embed_images(struct fxb_load *load, const struct fxb_source **file,
                          struct fxb_error *err)
{
    const char *at = (*file)->bytes;
    struct fxb_buffer text = {0};
    for (struct fxb_bytes link; (link = next_link(at)).size; at = link.data + link.size) {
        fxb_buffer_add(&text, at, (size_t)(link.data - at));
        if (!add_image(load, *file, link, &text, err)) {
            fxb_buffer_free(&text);
            return false;
        }
    }
    if (!text.size)
        return true;
    fxb_buffer_text(&text, at);
    struct fxb_source *whole = FXB_NEW(load->arena, struct fxb_source, 1);
    *whole = **file;
    whole->size = text.size;
    whole->hash = fxb_hash(text.data, text.size, 0);
    whole->bytes = fxb_buffer_finish(&text, load->arena);
    load->exempt += whole->size;
    *file = whole;
    return true;
}

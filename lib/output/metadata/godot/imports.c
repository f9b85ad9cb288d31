#include "output/metadata/godot/imports.h"

#include "output/metadata/godot/material.h"

#include <string.h>

static bool alters_pixels(struct fxb_bytes file)
{
    static const char *const lines[] = {"\nprocess/fix_alpha_border=true",
                                        "\nprocess/premult_alpha=true"};
    for (size_t i = 0; i < FXB_COUNT(lines); i++)
        if (memmem(file.data, file.size, lines[i], strlen(lines[i])))
            return true;
    return false;
}

/* Godot fills in the rest. */
#define SETTINGS(mipmaps)                                                                          \
    "[remap]\n\n"                                                                                  \
    "importer=\"texture\"\n"                                                                       \
    "type=\"CompressedTexture2D\"\n\n"                                                             \
    "[params]\n\n"                                                                                 \
    "compress/mode=0\n"                                                                            \
    "mipmaps/generate=" mipmaps "\n"                                                               \
    "process/fix_alpha_border=false\n"                                                             \
    "process/premult_alpha=false\n"                                                                \
    "detect_3d/compress_to=0\n"

/* Godot adds a uid to the first section as it imports the image. */
static bool is_unused(struct fxb_bytes file)
{
    return fxb_bytes_match(file, SETTINGS("*"));
}

void fxb_godot_retire_import(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                             const char *image_path)
{
    const char *path = fxb_format(sheet->arena, "%s.import", image_path);
    if (!fxb_transaction_is_diverted(sink->transaction) && fxb_file_is(path, is_unused))
        fxb_transaction_retire(sink->transaction, path);
}

static bool write_import(const struct fxb_sheet *sheet, struct fxb_sink *sink, const char *image,
                         struct fxb_error *err)
{
    const char *path = fxb_sheet_path(sheet, fxb_format(sheet->arena, "%s.import", image));
    if (!fxb_file_exists(path)) {
        /* Only the materials' shaders ask for mipmaps. */
        const char *settings = fxb_godot_has_material(sheet) ? SETTINGS("true") : SETTINGS("false");
        return fxb_transaction_claim(sink->transaction, path, sink->within, err) &&
               fxb_transaction_write(sink->transaction, path, settings, strlen(settings), err);
    }
    if (fxb_file_is(path, alters_pixels))
        fxb_load_notice(sink->load,
                        "%s: Godot would alter this image; turn off Fix Alpha Border and "
                        "Premult Alpha in its Import dock, or delete this file and bake again",
                        path);
    return true;
}

bool fxb_godot_write_imports(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                             struct fxb_error *err)
{
    const struct fxb_output *output = sheet->output;
    /* DDS and KTX files are loaded as they are. */
    if (!fxb_output_has_meta(output, FXB_META_GODOT) || fxb_path_ends_with(output->path, ".dds") ||
        fxb_path_ends_with(output->path, ".ktx") || fxb_transaction_is_diverted(sink->transaction))
        return true;
    for (int page = 0; page < sheet->page_count; page++) {
        for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++) {
            const char *image = fxb_sheet_plane_image(sheet, page, plane);
            if (image && !write_import(sheet, sink, image, err))
                return false;
        }
    }
    return true;
}

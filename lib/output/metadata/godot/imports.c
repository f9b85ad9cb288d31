/* Left to itself, Godot's importer recolours every pixel whose alpha is low, and compresses an
 * image once it is used in 3D. Both damage maps. */
#include "output/metadata/godot/material.h"

#include <string.h>

/* Godot fills in the rest. */
static const char settings[] = "[remap]\n\n"
                               "importer=\"texture\"\n"
                               "type=\"CompressedTexture2D\"\n\n"
                               "[params]\n\n"
                               "compress/mode=0\n"
                               "mipmaps/generate=true\n"
                               "process/fix_alpha_border=false\n"
                               "process/premult_alpha=false\n"
                               "detect_3d/compress_to=0\n";

static bool alters_pixels(struct fxb_bytes file)
{
    static const char *const lines[] = {"\nprocess/fix_alpha_border=true",
                                        "\nprocess/premult_alpha=true"};
    for (size_t i = 0; i < FXB_COUNT(lines); i++)
        if (memmem(file.data, file.size, lines[i], strlen(lines[i])))
            return true;
    return false;
}

bool fxb_godot_write_imports(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                             struct fxb_error *err)
{
    /* DDS and KTX files are loaded as they are. */
    if (!fxb_godot_has_material(sheet) || fxb_path_ends_with(sheet->output->path, ".dds") ||
        fxb_path_ends_with(sheet->output->path, ".ktx"))
        return true;
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++) {
        const char *image = fxb_sheet_plane_image(sheet, 0, plane);
        if (!image)
            continue;
        const char *path = fxb_sheet_path(sheet, fxb_format(sheet->arena, "%s.import", image));
        if (!fxb_file_exists(path)) {
            if (!fxb_transaction_claim(sink->transaction, path, sink->within, err) ||
                !fxb_transaction_write(sink->transaction, path, settings, strlen(settings), err))
                return false;
        } else if (sink->load && fxb_file_is(path, alters_pixels)) {
            fxb_load_notice(sink->load,
                            "%s: Godot would alter this image; turn off Fix Alpha Border and "
                            "Premult Alpha in its Import dock, or delete this file and bake again",
                            path);
        }
    }
    return true;
}

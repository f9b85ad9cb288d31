/* Import settings for a sheet's images. Left to itself, Godot recolours every pixel whose alpha is
 * low, and compresses an image once it is used in 3D. Both damage glows and maps. */
#ifndef FXB_OUTPUT_METADATA_GODOT_IMPORTS_H
#define FXB_OUTPUT_METADATA_GODOT_IMPORTS_H

#include "output/atlas/sheet.h"

/* If the output asks for Godot's files: stages settings for those of its images that have none
 * yet. They are Godot's from then on, and are never replaced or checked. */
bool fxb_godot_write_imports(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                             struct fxb_error *err);
/* For an image that is retired: its settings go too, unless Godot has taken them over. */
void fxb_godot_retire_import(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                             const char *image_path);

#endif

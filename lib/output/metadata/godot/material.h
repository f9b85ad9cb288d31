/* Godot 4 materials that play a sheet with its maps. Their files are companions in metadata.h. */
#ifndef FXB_OUTPUT_METADATA_GODOT_MATERIAL_H
#define FXB_OUTPUT_METADATA_GODOT_MATERIAL_H

#include "output/atlas/sheet.h"

bool fxb_godot_has_material(const struct fxb_sheet *sheet);
/* Appends the line that gives a .tres file an image, with the id "KIND_PAGE". */
void fxb_godot_print_texture(const char *name, const char *kind, int page, struct fxb_buffer *text);

#endif

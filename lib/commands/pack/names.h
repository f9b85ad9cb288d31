/* The numbers in the names of `pack`'s images, and the names of their animations. */
#ifndef FXB_COMMANDS_PACK_NAMES_H
#define FXB_COMMANDS_PACK_NAMES_H

#include "commands/pack/image_sequence.h"

/* Sets the file's family and number, if the name has one. The number ends the name, as in walk7 and
 * "walk (7)", unless it is padded, as in 0007_walk. So hero@2x and icon_32x32 have none. The family
 * keeps a '/' where the number was. */
void fxb_name_split(struct fxb_arena *arena, const char *path, struct fxb_sequence_file *file);
/* "walk_/" gives "walk", and "/_walk" too. */
const char *fxb_family_name(struct fxb_arena *arena, const char *family);
/* Namesakes in one folder gain their extensions, and those in several their folders' names, for as
 * long as that takes. */
void fxb_names_make_unique(struct fxb_arena *arena, struct fxb_image_sequences *sequences);

#endif

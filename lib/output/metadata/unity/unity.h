/* Unity's files for a sheet: a .meta beside each image, and an .anim for each clip. They are shared
 * with Unity, so a bake changes in them only what follows from the frames. */
#ifndef FXB_OUTPUT_METADATA_UNITY_UNITY_H
#define FXB_OUTPUT_METADATA_UNITY_UNITY_H

#include "output/metadata/metadata.h"
#include "output/metadata/unity/yaml.h"

/* What an animation knows a frame by. */
struct fxb_unity_sprite {
    const char *guid, *id;
};

/* files.c. These do nothing unless the output asks for Unity's files. */
void fxb_unity_list(const struct fxb_sheet *sheet, int page, struct fxb_sheet_extras *extras);
bool fxb_unity_check(const struct fxb_sheet *sheet, struct fxb_error *err);
bool fxb_unity_write(const struct fxb_sheet *sheet, struct fxb_sink *sink, struct fxb_error *err);

/* texture.c: the text of a new file, and then the changes to that or an old one. */
const char *fxb_unity_new_texture(const struct fxb_sheet *sheet, int page, enum fxb_plane plane);
/* `sprites` has an item for each of the sheet's frames, and the colour sets those of its page. */
void fxb_unity_update_texture(const struct fxb_sheet *sheet, int page, enum fxb_plane plane,
                              struct fxb_yaml_entry root, struct fxb_unity_sprite *sprites);

/* animation.c: likewise. `sprites` starts at the clip's first. */
const char *fxb_unity_new_animation(struct fxb_arena *arena, const char *name, bool loops);
void fxb_unity_update_animation(const struct fxb_clip_info *clip,
                                const struct fxb_unity_sprite *sprites, struct fxb_yaml_entry root);
/* Whether only bakes have written the animation of that name. Unity takes no comments, so it has
 * no provenance record to tell by. */
bool fxb_unity_is_unedited(struct fxb_arena *arena, const char *name, const char *text);

#endif

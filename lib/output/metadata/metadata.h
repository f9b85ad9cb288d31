/* A sheet's metadata files. A format is one file here, and one row in metadata.c. */
#ifndef FXB_OUTPUT_METADATA_METADATA_H
#define FXB_OUTPUT_METADATA_METADATA_H

#include "output/atlas/sheet.h"

struct fxb_meta_format {
    const char *ending;
    /* Each page has a file, and the first file lists the others. Otherwise one lists all pages. */
    bool is_per_page;
    /* Optional. Refuses, before any rendering, a sheet that the format cannot describe. */
    bool (*check)(const struct fxb_sheet *sheet, struct fxb_error *err);
    /* Optional. NULL if the format can hold the name, and otherwise what to use. */
    const char *(*broken_name_rule)(const char *name);
    void (*print)(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text);
    fxb_recogniser *is_ours;
    /* Other tools write the very same, so such a file is not ours if the sheet's picture is not. */
    bool is_generic;
    /* Of a companion: whether the sheet has it. It is removed once the sheet no longer does. */
    bool (*is_needed)(const struct fxb_sheet *sheet);
    /* With a file for each page, or of a companion: what stands around the provenance record, on
     * the second line. */
    const char *before_record, *after_record;
};

extern const struct fxb_meta_format fxb_meta_json, fxb_meta_phaser, fxb_meta_aseprite,
    fxb_meta_godot, fxb_meta_libgdx, fxb_meta_starling, fxb_meta_css, fxb_meta_c, fxb_meta_spine,
    fxb_meta_unreal, fxb_meta_cocos;
/* Companions are the further files that a format has for some sheets. */
extern const struct fxb_meta_format fxb_meta_godot_table, fxb_meta_godot_shader_3d,
    fxb_meta_godot_material_3d, fxb_meta_godot_shader_2d, fxb_meta_godot_material_2d,
    fxb_meta_godot_sprite_3d, fxb_meta_spine_skeleton;
enum { FXB_META_COUNT = FXB_META_COCOS + 1, FXB_META_FILE_COUNT = FXB_META_COUNT + 7 };
/* By enum fxb_meta, and then the companions. */
extern const struct fxb_meta_format *const fxb_meta_formats[FXB_META_FILE_COUNT];

/* For an index in that list. */
bool fxb_meta_is_wanted(const struct fxb_sheet *sheet, int index);

/* Whether the output has metadata, and none of it is for an engine that reads how long a frame
 * lasts. */
bool fxb_meta_drops_durations(const struct fxb_output *output);

/* These work on all the formats that the sheet's output asks for. */
bool fxb_meta_check(const struct fxb_sheet *sheet, struct fxb_error *err);
bool fxb_meta_write(const struct fxb_sheet *sheet, struct fxb_sink *sink, struct fxb_error *err);

/* For formats. Refuses a name that is not UTF-8, or that breaks the rule, which may be NULL. */
bool fxb_meta_check_names(const struct fxb_sheet *sheet, const char *path,
                          const char *(*broken_rule)(const char *name), struct fxb_error *err);
/* For an engine whose editor imports only PNG, TGA and EXR as sprites. */
bool fxb_meta_check_image(const struct fxb_sheet *sheet, const char *engine, struct fxb_error *err);
/* Appends a name between two pieces of markup. */
void fxb_meta_xml(const char *before, const char *name, const char *after, struct fxb_buffer *text);

/* A sheet of `channels` holds data, whatever its `alpha` says. */
static inline bool fxb_sheet_is_premultiplied(const struct fxb_sheet *sheet)
{
    return fxb_alpha_is_premultiplied(fxb_plane_output(sheet->output, FXB_PLANE_COLOR).alpha);
}

static inline bool fxb_sheet_frame_is_trimmed(const struct fxb_sheet_frame *frame)
{
    return frame->trim.width != frame->width || frame->trim.height != frame->height;
}

#endif

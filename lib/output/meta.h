/* A sheet's metadata files. A format is one file here, and one row in meta.c. */
#ifndef FXB_OUTPUT_META_H
#define FXB_OUTPUT_META_H

#include "output/sheet.h"

struct fxb_meta_format {
    const char *ending;
    /* Each page has a file, and the first file lists the others. Otherwise one lists all pages. */
    bool is_per_page;
    /* Optional. Refuses, before any rendering, a sheet that the format cannot describe. */
    bool (*check)(const struct fxb_sheet *sheet, struct fxb_error *err);
    /* Optional. NULL if the format can hold the name, and otherwise what to use. */
    const char *(*broken_name_rule)(const char *name);
    void (*print)(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text);
    /* Appends a file's name just as `print` lists it, with the marks on both sides. */
    void (*quote)(const char *name, struct fxb_buffer *text);
};

extern const struct fxb_meta_format fxb_meta_json, fxb_meta_phaser, fxb_meta_aseprite,
    fxb_meta_godot, fxb_meta_libgdx, fxb_meta_starling, fxb_meta_css, fxb_meta_c;

/* These work on all the formats that the sheet's output asks for. */
bool fxb_meta_check(const struct fxb_sheet *sheet, struct fxb_error *err);
bool fxb_meta_claim(const struct fxb_sheet *sheet, int page, struct fxb_stage *stage,
                    const char *within, struct fxb_error *err);
bool fxb_meta_write(const struct fxb_sheet *sheet, struct fxb_stage *stage, struct fxb_error *err);
/* Retires the files of the sheet's pages that its previous metadata lists. */
void fxb_meta_retire(const struct fxb_sheet *sheet, struct fxb_stage *stage);

static inline double fxb_reel_fps(const struct fxb_reel *reel)
{
    return (double)reel->fps.num / reel->fps.den;
}

static inline bool fxb_sheet_frame_is_trimmed(const struct fxb_sheet_frame *frame)
{
    return frame->trim.width != frame->width || frame->trim.height != frame->height;
}

#endif

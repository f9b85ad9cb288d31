/* The members that the formats descended from TexturePacker's JSON have in common. */
#ifndef FXB_OUTPUT_METADATA_TEXTUREPACKER_H
#define FXB_OUTPUT_METADATA_TEXTUREPACKER_H

#include "output/metadata/metadata.h"
#include "json/json.h"

/* Appends `before`, and then a quoted string. */
void fxb_meta_string(const char *before, const char *string, struct fxb_buffer *text);
/* Appends `before`, and then an object of x, y, w and h. */
void fxb_meta_box(const char *before, struct fxb_box box, struct fxb_buffer *text);
/* `frame`, `rotated`, the trim's members and `duration`. */
void fxb_meta_frame(const struct fxb_sheet_frame *frame, struct fxb_buffer *text);
/* The pivot and the nine-slice, where the output has them, each after a comma. */
void fxb_meta_frame_extras(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                           struct fxb_buffer *text);
/* The file's start, and a page's `frames` as an object. */
void fxb_meta_frame_hash(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text);
/* `image`, `normalMap`, `format`, `size` and `alpha`. */
void fxb_meta_image(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text);
/* Those, and `scale`. */
void fxb_meta_page(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text);
/* On the first of several pages, `related_multi_packs` after a comma. */
void fxb_meta_related(const struct fxb_sheet *sheet, int page, const char *ending,
                      struct fxb_buffer *text);
/* Whether the file's "app" is fxbake, however it has been indented since. */
bool fxb_meta_names_us(struct fxb_bytes file);

#endif

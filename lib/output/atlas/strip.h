/* GameMaker's strips: each clip's whole frames in one row, in a file named NAME_stripN.png. */
#ifndef FXB_OUTPUT_ATLAS_STRIP_H
#define FXB_OUTPUT_ATLAS_STRIP_H

#include "output/atlas/tile.h"

/* These do nothing unless the output asks for strips. */
void fxb_strips_list(const struct fxb_sheet *sheet, int page, struct fxb_sheet_extras *extras);
bool fxb_strips_check(const struct fxb_sheet *sheet, struct fxb_error *err);
/* `strip` starts empty, and holds a clip's frames until its last is added. */
bool fxb_strip_add(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                   const struct fxb_sheet_frame *frame, const struct fxb_cut *cut,
                   struct fxb_box box, struct fxb_buffer *strip, struct fxb_error *err);

#endif

/* What the preview page is told of a source: its sheet, kept as text. */
#ifndef FXB_COMMANDS_PREVIEW_DATA_H
#define FXB_COMMANDS_PREVIEW_DATA_H

#include "pipeline/output_group.h"

/* Turns the staged sheet into the leader's `preview_data`: PreviewData in page/sources.js. */
bool fxb_preview_data_make(struct fxb_output_group *group, struct fxb_error *err);

#endif

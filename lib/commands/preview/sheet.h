/* The sheet that `preview` bakes of each source. It is never published. */
#ifndef FXB_COMMANDS_PREVIEW_SHEET_H
#define FXB_COMMANDS_PREVIEW_SHEET_H

#include "pipeline/output_group.h"

/* The output keys that `preview` takes as flags. Ends with NULL. */
extern const char *const fxb_preview_keys[];

/* Gives the plan that sheet as its one output, with the layout of the document's first. */
bool fxb_preview_choose_outputs(const struct fxb_job *job, struct fxb_plan *plan,
                                struct fxb_error *err);
/* These name the source where an error or a notice would name the sheet's path. */
void fxb_preview_place_error(const struct fxb_output_group *group, struct fxb_error *err);
void fxb_preview_adopt_notices(const struct fxb_output_group *group);

#endif

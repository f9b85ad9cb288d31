/* The pictures that --diff writes. */
#ifndef FXB_COMMANDS_CHECK_DIFF_FILES_H
#define FXB_COMMANDS_CHECK_DIFF_FILES_H

#include "commands/check/compare.h"

/* The old picture, the new one and their difference; nothing without --diff. `frame` names the part
 * of the file that they are, and may be NULL. */
void fxb_diff_write(struct fxb_comparison *comparison, const struct fxb_tolerance *tolerance,
                    const char *path, const char *frame, const struct fxb_picture pair[2]);
/* Refuses a file in the job's --diff folder that has such a picture's name and must not be
 * replaced. Which ones are written is known only after rendering, and a refusal must not wait. */
bool fxb_diff_check_folder(struct fxb_job *job, struct fxb_error *err);

#endif

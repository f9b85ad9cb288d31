/* --stamp and --depfile: what a bake read and wrote, for the next bake and for build tools. */
#ifndef FXB_PIPELINE_INCREMENTAL_STAMP_H
#define FXB_PIPELINE_INCREMENTAL_STAMP_H

#include "pipeline/preflight.h"

/* Marks as fresh each entry whose record still holds, and fills it in from the record. A stamp
 * that is missing or damaged vouches for nothing. */
void fxb_stamp_read(struct fxb_job *job, struct fxb_preflight *preflight, struct fxb_pool *pool);
/* After the preflight: claims both files, and makes the stamp look old until it is written again.
 */
bool fxb_stamp_begin(const struct fxb_job *job, const struct fxb_preflight *preflight,
                     struct fxb_transaction *transaction, struct fxb_error *err);
/* Records the entries that succeeded. */
bool fxb_stamp_end(struct fxb_job *job, const struct fxb_preflight *preflight,
                   struct fxb_transaction *transaction, struct fxb_error *err);
/* If the job succeeded, gives the stamp the present time. It comes after all other work on files,
 * since the depfile may list their folders. */
bool fxb_stamp_touch(const struct fxb_job *job, struct fxb_error *err);

#endif

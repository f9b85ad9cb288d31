/* The script beside a watched page, by which the open page learns of a newer one, and how its
 * watcher is doing: a page that was opened as a file may load scripts, but not fetch. */
#ifndef FXB_COMMANDS_PREVIEW_LIVE_H
#define FXB_COMMANDS_PREVIEW_LIVE_H

#include "output/publish/transaction.h"
#include "pipeline/job.h"

/* Refuses what fxb_live_publish would refuse to replace. */
bool fxb_live_check(struct fxb_job *job, struct fxb_transaction *transaction,
                    struct fxb_error *err);
/* Sends open pages for this version. From the first call on, the script tells the time, so that a
 * page can see that its watcher was killed. */
bool fxb_live_publish(struct fxb_job *job, uint64_t version, struct fxb_error *err);
void fxb_live_begin_bake(void);
/* The last bake did not reach the page. */
void fxb_live_fail(const struct fxb_error *cause);
/* Leaves the script with the reason that the watcher ends. */
void fxb_live_stop(const struct fxb_error *cause);
/* The same, from any thread of a process that is about to end for a timeout or a fatal error. With
 * no such reason, as on Ctrl-C, it removes the script. */
void fxb_live_abandon(void);

#endif

/* The files that a job's sources read and have written. Each group has a stage of its own, so this
 * is what keeps one from replacing another's. */
#ifndef FXB_BAKE_LEDGER_H
#define FXB_BAKE_LEDGER_H

#include "bake/entry.h"
#include "base/stage.h"

struct fxb_ledger;

/* Starts with every entry's inputs, and the outputs of the fresh ones. The job's arena owns it. */
struct fxb_ledger *fxb_ledger_create(struct fxb_job *job, const struct fxb_entry *entries,
                                     int count);
/* Publishes the stage unless that would replace a listed file, and lists what it published. Any
 * thread may call this. With a NULL ledger it only publishes. */
bool fxb_ledger_publish(struct fxb_ledger *ledger, struct fxb_stage *stage, struct fxb_error *err);

#endif

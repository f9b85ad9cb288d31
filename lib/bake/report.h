/* --json: what a job did, for scripts. */
#ifndef FXB_BAKE_REPORT_H
#define FXB_BAKE_REPORT_H

#include "bake/entry.h"

void fxb_print_report(struct fxb_job *job, const struct fxb_entry *entries, int count);

#endif

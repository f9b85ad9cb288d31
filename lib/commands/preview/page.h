/* The page that `preview` writes. */
#ifndef FXB_COMMANDS_PREVIEW_PAGE_H
#define FXB_COMMANDS_PREVIEW_PAGE_H

#include "pipeline/entry.h"

/* One source on the page. */
struct fxb_panel {
    const char *source;
    struct fxb_buffer preview_data; /* from its last bake that succeeded; empty before that */

    struct fxb_arena *arena; /* owns these, which are from its last bake */
    struct fxb_words errors;
    struct fxb_files inputs;
};

/* Publishes the job's -o. *version is a hash of all that it shows. */
bool fxb_page_write(struct fxb_job *job, const struct fxb_panel *panels, int count,
                    uint64_t *version, struct fxb_error *err);

#endif

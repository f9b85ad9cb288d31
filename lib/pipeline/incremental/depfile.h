/* --depfile: a bake's inputs, in Make's syntax, which Ninja and CMake also read. */
#ifndef FXB_PIPELINE_INCREMENTAL_DEPFILE_H
#define FXB_PIPELINE_INCREMENTAL_DEPFILE_H

#include "pipeline/preflight.h"

bool fxb_depfile_print(struct fxb_job *job, const struct fxb_preflight *preflight,
                       struct fxb_buffer *text, struct fxb_error *err);
bool fxb_depfile_is_ours(struct fxb_bytes file);

#endif

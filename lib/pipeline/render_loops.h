/* A job's render loops, each with a context of its own on the job's device. A driver compiles and
 * prepares draws on the caller's thread, so small documents use all cores only side by side. */
#ifndef FXB_PIPELINE_RENDER_LOOPS_H
#define FXB_PIPELINE_RENDER_LOOPS_H

#include "pipeline/render_loop.h"

struct fxb_render_loops;

/* `pool` encodes. */
struct fxb_render_loops *fxb_render_loops_create(struct fxb_job *job, struct fxb_pool *pool);
/* Every sink group must be over, and the pool already freed. */
void fxb_render_loops_free(struct fxb_render_loops *loops);
/* Opens the device, and the first loop. */
bool fxb_render_loops_open(struct fxb_render_loops *loops, const struct fxb_device_info **out,
                           struct fxb_error *err);
/* From now on other threads may take loops too. */
void fxb_render_loops_share(struct fxb_render_loops *loops);
/* A loop for this thread alone, until it gives it back: an idle one, or else a new one. */
struct fxb_render_loop *fxb_render_loops_take(struct fxb_render_loops *loops);
void fxb_render_loops_give(struct fxb_render_loops *loops, struct fxb_render_loop *loop);

#endif

/* Decides where and when each group of a bake is drawn. On a software device small groups are drawn
 * side by side. A GPU is slow to switch between contexts, so there they take turns, while the
 * driver compiles for those that follow. Only the job's own thread calls these. */
#ifndef FXB_PIPELINE_SCHEDULER_H
#define FXB_PIPELINE_SCHEDULER_H

#include "pipeline/output_group.h"
#include "pipeline/render_loop.h"

struct fxb_scheduler;

struct fxb_scheduled_clip {
    struct fxb_render_request request;
    const struct fxb_entry *entry;
};

/* `pool` encodes. */
struct fxb_scheduler *fxb_scheduler_create(struct fxb_job *job, struct fxb_pool *pool,
                                           int group_count);
/* Every group must have been taken back, and the pool already freed. */
void fxb_scheduler_free(struct fxb_scheduler *scheduler);
/* Unless it is open. It must be, before a timing is chosen or a group with clips is added. */
bool fxb_scheduler_open_device(struct fxb_scheduler *scheduler, struct fxb_error *err);
bool fxb_scheduler_choose_timing(struct fxb_scheduler *scheduler, const struct fxb_plan *plan,
                                 const struct fxb_plan_part *part, struct fxb_error *err);
/* The group and its members' plans are then the scheduler's, until it gives the group back. */
void fxb_scheduler_add(struct fxb_scheduler *scheduler, struct fxb_output_group *group,
                       struct fxb_scheduled_clip *clips, int count);
/* Gives groups back in order, once they are over; or NULL. It waits while it holds too many for
 * another to be added, and with `wants_all` while it holds any. */
struct fxb_output_group *fxb_scheduler_take_back(struct fxb_scheduler *scheduler, bool wants_all);

#endif

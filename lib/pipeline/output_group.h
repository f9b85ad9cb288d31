/* The outputs of one group of sources: opened together, and published together or not at all. */
#ifndef FXB_PIPELINE_OUTPUT_GROUP_H
#define FXB_PIPELINE_OUTPUT_GROUP_H

#include "pipeline/encode_queue.h"
#include "pipeline/preflight.h"

struct fxb_output_state {
    struct fxb_sink_queue sink_queue;
    struct fxb_load load; /* its own, since sinks finish on any thread */
    const struct fxb_output_spec *spec;
    const struct fxb_entry *last_user;
    struct fxb_clip_info *clips;
    uint64_t version; /* of its last clip */
};

struct fxb_output_group {
    struct fxb_sink_group sink_group;
    struct fxb_job *job;
    struct fxb_pool *pool;
    struct fxb_transaction *parent;
    struct fxb_arena *arena; /* owns the group */
    struct fxb_transaction *transaction;
    struct fxb_output_state **outputs;
    int output_count;
    struct fxb_map outputs_by_path;
    bool is_trial; /* its sinks are opened, and get no frames */

    struct fxb_entry *leader;
    const struct fxb_entry *culprit; /* the member that the sink group's error is about */
    struct fxb_buffer findings;      /* of a check: a path and a message for each, ending in NULs */
    double started;
};

/* `parent` is NULL, or holds what the job's other sources read and write. */
struct fxb_output_group *fxb_output_group_create(struct fxb_job *job, struct fxb_pool *pool,
                                                 struct fxb_transaction *parent,
                                                 struct fxb_entry *leader);
/* Frames that are chosen by what they show must be drawn before the sinks can open. For such a
 * group, whose members must be loaded, this first refuses all that does not depend on the choice.
 */
bool fxb_output_group_try(struct fxb_output_group *group, const struct fxb_preflight *preflight,
                          struct fxb_error *err);
/* Adds a clip of `entry` to the output at `path`. */
bool fxb_output_group_route(struct fxb_output_group *group, const struct fxb_entry *entry,
                            const struct fxb_clip_output *clip_output, const char *path,
                            struct fxb_sink_route *out, struct fxb_error *err);
/* Keeps the transaction from replacing any member's input. */
void fxb_output_group_protect(const struct fxb_output_group *group,
                              struct fxb_transaction *transaction);
/* Opens the sinks, once all clips are added. */
bool fxb_output_group_open(struct fxb_output_group *group, struct fxb_error *err);
/* Once the sink group is over: reports how it went, marks the members, and frees the group. */
void fxb_output_group_close(struct fxb_output_group *group);

#endif

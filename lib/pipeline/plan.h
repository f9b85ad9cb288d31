/* One source, loaded and checked: which frames of which clips go where. */
#ifndef FXB_PIPELINE_PLAN_H
#define FXB_PIPELINE_PLAN_H

#include "output/sink.h"
#include "pipeline/target.h"
#include "pipeline/timing.h"

/* One clip in one output, and which of its frames go there. */
struct fxb_clip_output {
    struct fxb_output_target target;
    struct fxb_clip_info info;
    uint64_t version; /* equal on any machine where the frames would be */
};

/* One clip's frames at one size and length, which are drawn once for all its outputs. */
struct fxb_plan_part {
    const struct fxb_document *document;
    const struct fxb_clip *clip;
    int first, count;          /* frame numbers; a shard may have none */
    double offset;             /* from a frame's number to the frame that is drawn */
    struct fxb_timing *timing; /* NULL unless its frames are chosen by what they show */
    struct fxb_clip_output *clip_outputs;
    int clip_output_count;
};

struct fxb_plan {
    struct fxb_load load; /* its arena owns the plan */
    const char *source;
    const struct fxb_document *document;
    struct fxb_plan_part *parts;
    int part_count;
    int64_t frames;  /* of all the parts */
    uint64_t inputs; /* a hash of them, and of the options that change the document */
    struct fxb_output_specs specs;
};

/* What the job's options change in a document. */
struct fxb_overrides fxb_job_overrides(const struct fxb_job *job, struct fxb_arena *arena);
/* `given` holds the job's -o. *out is set after a failure too, for the inputs that were read. */
bool fxb_plan_make(const struct fxb_job *job, const struct fxb_output_specs *given,
                   const char *source, struct fxb_plan **out, struct fxb_error *err);
/* Makes a part and its outputs follow its timing, once that is chosen. */
bool fxb_plan_retime(const struct fxb_job *job, struct fxb_plan_part *part, struct fxb_error *err);
/* Whether it takes so much memory that no other should be loaded beside it without need. */
bool fxb_plan_is_heavy(const struct fxb_plan *plan);
/* Whether drawing it takes so little memory that others may be drawn at the same time. */
bool fxb_plan_is_small(const struct fxb_plan *plan);
void fxb_plan_free(struct fxb_plan *plan);

#endif

/* The render loop: draws clips into a ring of read-backs, and sends them to the encode queue. */
#ifndef FXB_PIPELINE_RENDER_LOOP_H
#define FXB_PIPELINE_RENDER_LOOP_H

#include "pipeline/encode_queue.h"
#include "pipeline/plan.h"

struct fxb_render_loop {
    struct fxb_job *job;
    int index; /* among the job's */
    struct fxb_encode_queue *queue;
    struct fxb_renderer renderer;
};

/* One clip's frames, and where they go. */
struct fxb_render_request {
    struct fxb_plan *plan; /* gets the notices */
    const struct fxb_clip *clip;
    int first, count;                /* frame numbers */
    double offset;                   /* from a frame's number to the frame that is drawn */
    const struct fxb_timing *timing; /* NULL, or what gives that frame instead */
    struct fxb_sink_route *routes;
    int route_count;
};

/* Looks at the clip of a part that has a timing. */
bool fxb_render_loop_choose_timing(struct fxb_render_loop *loop, const struct fxb_plan *plan,
                                   const struct fxb_plan_part *part, struct fxb_error *err);
/* Starts to build the programs that the request is likely to need, by a dry run of a few frames. */
void fxb_render_loop_compile_ahead(struct fxb_render_loop *loop,
                                   const struct fxb_render_request *request);
/* Draws the frames once for each density among the routes, which it reorders. It stops early if
 * the sink group fails. With no frames or no routes it only compiles the clip's shaders. */
void fxb_render_loop_draw(struct fxb_render_loop *loop, struct fxb_render_request *request,
                          struct fxb_sink_group *sink_group);

#endif

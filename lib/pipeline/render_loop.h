/* The render loop: draws clips into a ring of read-backs, and sends them to the encode queue. */
#ifndef FXB_PIPELINE_RENDER_LOOP_H
#define FXB_PIPELINE_RENDER_LOOP_H

#include "pipeline/encode_queue.h"
#include "pipeline/plan.h"

struct fxb_render_loop;

/* One clip's frames, and where they go. */
struct fxb_render_request {
    const char *source;
    const struct fxb_clip *clip;
    int first, count;                /* frame numbers */
    double offset;                   /* from a frame's number to the frame that is drawn */
    const struct fxb_timing *timing; /* NULL, or what gives that frame instead */
    struct fxb_sink_route *routes;
    int route_count;
};

/* Opens the job's device. */
bool fxb_render_loop_open(struct fxb_job *job, struct fxb_encode_queue *queue,
                          struct fxb_render_loop **out, struct fxb_error *err);
/* Every sink group must be over. */
void fxb_render_loop_close(struct fxb_render_loop *loop);
/* Decodes a document's images, in place of the last one's. Call it before that document's requests.
 */
bool fxb_render_loop_load_images(struct fxb_render_loop *loop, const struct fxb_load *load,
                                 struct fxb_error *err);
/* Looks at the clip of a part that has a timing. */
bool fxb_render_loop_choose_timing(struct fxb_render_loop *loop, const struct fxb_plan *plan,
                                   const struct fxb_plan_part *part, struct fxb_error *err);
/* Draws the frames once for each density among the routes, which it reorders. It stops early if
 * the sink group fails. With no frames or no routes it only compiles the clip's shaders. */
void fxb_render_loop_draw(struct fxb_render_loop *loop, struct fxb_render_request *request,
                          struct fxb_sink_group *sink_group);

#endif

/* Passes batches of frames to sinks on a pool of threads, in bounded memory. One thread at a
 * time, the producer, calls these. */
#ifndef FXB_PIPELINE_ENCODE_QUEUE_H
#define FXB_PIPELINE_ENCODE_QUEUE_H

#include "output/sink.h"
#include "pipeline/frame_planes.h"

#include <stdatomic.h>

struct fxb_encode_queue;

/* Sinks that succeed or fail together. Start from {.conclude = ...}. */
struct fxb_sink_group {
    /* Runs on the pool once the sink group is sealed and all its sinks have finished. */
    bool (*conclude)(struct fxb_sink_group *sink_group, struct fxb_error *err);
    atomic_bool has_failed; /* what is left of it is then skipped */
    struct fxb_error error; /* the first */

    struct fxb_encode_queue *queue;
    int pending;
    bool is_sealed, is_over;
};

/* An open sink. It is finished and closed as soon as its last frame is written. */
struct fxb_sink_queue {
    struct fxb_sink sink;
    int remaining; /* frames */
    bool is_open;

    struct fxb_sink_task *first, *last; /* waiting to be written */
    bool is_writing;
};

struct fxb_sink_route {
    struct fxb_sink_queue *sink_queue;
    int clip;
};

enum { FXB_BATCH_FRAMES = 8 };

/* Consecutive frames of one clip. Small frames go together, which saves context switches. */
struct fxb_batch {
    struct fxb_sink_group *sink_group;
    const struct fxb_sink_route *routes;
    int route_count;
    int number, count;
    struct fxb_plane_formats formats; /* of the frames: from fxb_routes_formats */
    struct fxb_frame_planes frames[FXB_BATCH_FRAMES];
    /* Optional. The clip's frame before these, which the first may repeat. */
    struct fxb_frame_planes before;
    /* Optional. Makes the frames, on the pool. */
    bool (*fill)(struct fxb_batch *batch, struct fxb_error *err);
    /* Runs on the producer's thread once no sink needs the frames. */
    void (*release)(struct fxb_batch *batch);
    void *context;
};

struct fxb_encode_queue *fxb_encode_queue_create(struct fxb_pool *pool);
/* Releases the last batches. Every sink group must be over, and the pool already freed. */
void fxb_encode_queue_free(struct fxb_encode_queue *queue);
/* All that the routes' sinks ask for, and their clip has. */
struct fxb_plane_formats fxb_routes_formats(const struct fxb_sink_route *routes, int count);
/* How many frames of this many bytes belong in a batch. */
int fxb_batch_length(size_t frame_bytes);
/* An empty batch, which must be sent. With no room for it: NULL, or with `wait` it waits. */
struct fxb_batch *fxb_encode_queue_take(struct fxb_encode_queue *queue, size_t bytes, bool wait);
/* A sink writes batches in the order sent. */
void fxb_encode_queue_send(struct fxb_encode_queue *queue, struct fxb_batch *batch);
/* Unless it has failed already. */
void fxb_sink_group_fail(struct fxb_sink_group *sink_group, const struct fxb_error *err);
/* No more batches will come for it. */
void fxb_encode_queue_seal(struct fxb_encode_queue *queue, struct fxb_sink_group *sink_group);
/* Whether a sink group that is sealed, or that no queue will see, is over. Any thread may ask. */
bool fxb_sink_group_is_over(struct fxb_sink_group *sink_group, bool wait);

#endif

#include "pipeline/encode_queue.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    BATCH_BYTES = 512 << 10, /* about a millisecond of encoding */
    BYTES_IN_FLIGHT = 512 << 20,
    COPIES = 3,        /* of a frame in flight: the device's, ours, and what a sink makes of it */
    SPARE_BATCHES = 3, /* beyond the threads' own: being drawn, or being read back */
};

/* A batch at one sink. */
struct fxb_sink_task {
    struct queued_batch *queued;
    struct fxb_sink_route route;
    struct fxb_sink_task *next;
    bool is_prepared;
    bool repeats[FXB_BATCH_FRAMES];
    struct fxb_buffer scratch[FXB_BATCH_FRAMES];
};

/* A batch, with the memory that is kept from one to the next. */
struct queued_batch {
    struct fxb_batch batch;
    struct fxb_encode_queue *queue;
    struct queued_batch *next;
    struct fxb_sink_task *tasks;
    int task_capacity, pending;
    size_t bytes, held_bytes;
};

struct fxb_encode_queue {
    struct fxb_pool *pool;
    struct queued_batch *idle;
    int batches_out;
    size_t bytes_out;

    pthread_mutex_t lock; /* for `returned`, and the queues and counts of sink queues and groups */
    pthread_cond_t changed;
    struct queued_batch *returned;
};

struct fxb_encode_queue *fxb_encode_queue_create(struct fxb_pool *pool)
{
    struct fxb_encode_queue *queue = fxb_alloc(1, sizeof *queue);
    queue->pool = pool;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    return queue;
}

static void free_tasks(struct queued_batch *queued)
{
    for (int i = 0; i < queued->task_capacity; i++)
        for (int j = 0; j < FXB_BATCH_FRAMES; j++)
            fxb_buffer_free(&queued->tasks[i].scratch[j]);
    free(queued->tasks);
    queued->tasks = NULL;
    queued->task_capacity = 0;
}

struct fxb_plane_formats fxb_routes_formats(const struct fxb_sink_route *routes, int count)
{
    struct fxb_plane_formats formats = {0};
    for (int i = 0; i < count; i++) {
        const struct fxb_sink *sink = &routes[i].sink_queue->sink;
        const struct fxb_clip_info *clip = &sink->clips[routes[i].clip];
        for (int picture = 0; picture < FXB_PICTURE_COUNT; picture++)
            if (fxb_sink_gets(sink, clip, picture))
                fxb_plane_formats_add(&formats, fxb_sink_format(sink, clip, picture));
    }
    return formats;
}

int fxb_batch_length(size_t frame_bytes)
{
    const size_t length = BATCH_BYTES / frame_bytes;
    return length > FXB_BATCH_FRAMES ? FXB_BATCH_FRAMES : length ? (int)length : 1;
}

void fxb_sink_group_fail(struct fxb_sink_group *sink_group, const struct fxb_error *err)
{
    if (!atomic_exchange(&sink_group->has_failed, true))
        sink_group->error = *err;
}

static void conclude(void *context)
{
    struct fxb_sink_group *sink_group = context;
    struct fxb_encode_queue *queue = sink_group->queue;
    struct fxb_error err;
    if (!sink_group->has_failed && !sink_group->conclude(sink_group, &err))
        fxb_sink_group_fail(sink_group, &err);
    pthread_mutex_lock(&queue->lock);
    sink_group->is_over = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

static struct fxb_frame frame_of(const struct fxb_sink_task *task, int index)
{
    const struct fxb_batch *batch = &task->queued->batch;
    const struct fxb_frame_planes *planes = index < 0 ? &batch->before : &batch->frames[index];
    const struct fxb_sink *sink = &task->route.sink_queue->sink;
    struct fxb_frame frame = {task->route.clip,
                              batch->number + index,
                              .tiles = sink->clips[task->route.clip].tiles,
                              .width = planes->width,
                              .height = planes->height,
                              .stored = sink->stored};
    const struct fxb_clip_info *clip = &sink->clips[frame.clip];
    for (int picture = 0; picture < FXB_PICTURE_COUNT; picture++)
        if (fxb_sink_gets(sink, clip, picture))
            frame.planes[picture] = planes->pixels[fxb_plane_formats_find(
                &batch->formats, fxb_sink_format(sink, clip, picture))];
    return frame;
}

static void prepare_frames(struct fxb_sink_task *task)
{
    const struct fxb_batch *batch = &task->queued->batch;
    struct fxb_sink *sink = &task->route.sink_queue->sink;
    const struct fxb_sink_class *class = sink->class;
    for (int i = 0; i < batch->count && !batch->sink_group->has_failed; i++) {
        const struct fxb_frame frame = frame_of(task, i);
        struct fxb_error err;
        task->repeats[i] =
            class->repeat && fxb_frames_are_equal(sink->formats, frame, frame_of(task, i - 1));
        if (!task->repeats[i] && class->prepare &&
            !class->prepare(sink, &frame, &task->scratch[i], &err))
            fxb_sink_group_fail(batch->sink_group, &err);
    }
}

static bool write_frame(struct fxb_sink_task *task, int index, struct fxb_error *err)
{
    struct fxb_sink *sink = &task->route.sink_queue->sink;
    const struct fxb_frame frame = frame_of(task, index);
    if (task->repeats[index])
        return sink->class->repeat(sink, &frame, &sink->last_scratch, err);
    /* The sink keeps this scratch, since the next frame may repeat it from another batch. */
    const struct fxb_buffer spare = sink->last_scratch;
    sink->last_scratch = task->scratch[index];
    task->scratch[index] = spare;
    return !sink->class->write || sink->class->write(sink, &frame, &sink->last_scratch, err);
}

static void write_frames(struct fxb_sink_task *task)
{
    const struct fxb_batch *batch = &task->queued->batch;
    struct fxb_error err;
    for (int i = 0; i < batch->count && !batch->sink_group->has_failed; i++)
        if (!write_frame(task, i, &err))
            fxb_sink_group_fail(batch->sink_group, &err);
}

static bool keeps_order(const struct fxb_sink_queue *sink_queue)
{
    return sink_queue->sink.class->write || sink_queue->sink.class->repeat;
}

static void finish_sink(struct fxb_sink_queue *sink_queue, struct fxb_sink_group *sink_group)
{
    const struct fxb_sink_class *class = sink_queue->sink.class;
    struct fxb_error err;
    if (!sink_group->has_failed && class->finish && !class->finish(&sink_queue->sink, &err))
        fxb_sink_group_fail(sink_group, &err);
    fxb_sink_close(&sink_queue->sink);
    sink_queue->is_open = false;
}

/* Called with the lock held. The task may be reused as soon as the lock is released. */
static void finish_task(struct fxb_sink_task *task, struct fxb_encode_queue *queue)
{
    struct queued_batch *queued = task->queued;
    struct fxb_sink_group *sink_group = queued->batch.sink_group;
    struct fxb_sink_queue *sink_queue = task->route.sink_queue;
    sink_queue->remaining -= queued->batch.count;
    if (--queued->pending == 0) {
        queued->next = queue->returned;
        queue->returned = queued;
        pthread_cond_broadcast(&queue->changed);
    }
    if (sink_queue->remaining == 0) {
        pthread_mutex_unlock(&queue->lock);
        finish_sink(sink_queue, sink_group);
        pthread_mutex_lock(&queue->lock);
    }
    sink_group->pending--;
}

/* Whichever thread completes the front of a sink's queue writes on, as far as it is prepared. */
static void write_in_order(struct fxb_sink_queue *sink_queue, struct fxb_encode_queue *queue)
{
    if (sink_queue->is_writing)
        return;
    sink_queue->is_writing = true;
    while (sink_queue->first && sink_queue->first->is_prepared) {
        struct fxb_sink_task *task = sink_queue->first;
        sink_queue->first = task->next;
        pthread_mutex_unlock(&queue->lock);
        write_frames(task);
        pthread_mutex_lock(&queue->lock);
        finish_task(task, queue);
    }
    sink_queue->is_writing = false;
}

static void run_task(void *context)
{
    struct fxb_sink_task *task = context;
    struct fxb_encode_queue *queue = task->queued->queue;
    struct fxb_sink_group *sink_group = task->queued->batch.sink_group;
    struct fxb_sink_queue *sink_queue = task->route.sink_queue;
    prepare_frames(task);

    pthread_mutex_lock(&queue->lock);
    task->is_prepared = true;
    if (keeps_order(sink_queue))
        write_in_order(sink_queue, queue);
    else
        finish_task(task, queue);
    const bool was_last = sink_group->is_sealed && sink_group->pending == 0;
    pthread_mutex_unlock(&queue->lock);
    if (was_last)
        conclude(sink_group);
}

static void start_tasks(void *context)
{
    struct queued_batch *queued = context;
    struct fxb_batch *batch = &queued->batch;
    struct fxb_error err;
    if (batch->fill && !batch->sink_group->has_failed && !batch->fill(batch, &err))
        fxb_sink_group_fail(batch->sink_group, &err);
    for (int i = 1; i < batch->route_count; i++)
        fxb_pool_submit(queued->queue->pool, run_task, &queued->tasks[i]);
    run_task(&queued->tasks[0]);
}

static void release_returned(struct fxb_encode_queue *queue, bool wait)
{
    pthread_mutex_lock(&queue->lock);
    while (wait && !queue->returned)
        pthread_cond_wait(&queue->changed, &queue->lock);
    struct queued_batch *queued = queue->returned;
    queue->returned = NULL;
    pthread_mutex_unlock(&queue->lock);

    for (struct queued_batch *next; queued; queued = next) {
        next = queued->next;
        queued->batch.release(&queued->batch);
        queue->batches_out--;
        queue->bytes_out -= queued->bytes + queued->held_bytes;
        queued->next = queue->idle;
        queue->idle = queued;
    }
}

void fxb_encode_queue_free(struct fxb_encode_queue *queue)
{
    if (!queue)
        return;
    release_returned(queue, false);
    while (queue->idle) {
        struct queued_batch *queued = queue->idle;
        queue->idle = queued->next;
        free_tasks(queued);
        free(queued);
    }
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static bool has_room(const struct fxb_encode_queue *queue, size_t bytes)
{
    const int threads = fxb_pool_threads(queue->pool);
    return queue->batches_out == 0 || (queue->batches_out < threads + threads / 2 + SPARE_BATCHES &&
                                       queue->bytes_out + bytes <= BYTES_IN_FLIGHT);
}

struct fxb_batch *fxb_encode_queue_take(struct fxb_encode_queue *queue, size_t bytes, bool wait)
{
    bytes *= COPIES;
    release_returned(queue, false);
    while (!has_room(queue, bytes)) {
        if (!wait)
            return NULL;
        release_returned(queue, true);
    }
    struct queued_batch *queued = queue->idle;
    if (queued)
        queue->idle = queued->next;
    else
        queued = fxb_alloc(1, sizeof *queued);
    if (bytes < queued->bytes / 2)
        free_tasks(queued);
    queued->batch = (struct fxb_batch){0};
    queued->queue = queue;
    queued->bytes = bytes;
    queue->batches_out++;
    queue->bytes_out += bytes;
    return &queued->batch;
}

static void enqueue(struct fxb_sink_task *task)
{
    struct fxb_sink_queue *sink_queue = task->route.sink_queue;
    if (sink_queue->first)
        sink_queue->last->next = task;
    else
        sink_queue->first = task;
    sink_queue->last = task;
}

/* What sinks hold until they have written this batch. It takes room from the next clip's batches,
 * so that short clips do not start an encoder on every thread. */
static size_t bytes_held_for(const struct fxb_batch *batch)
{
    size_t bytes = 0;
    for (int i = 0; i < batch->route_count; i++) {
        const struct fxb_sink *sink = &batch->routes[i].sink_queue->sink;
        const struct fxb_clip_info *clip = &sink->clips[batch->routes[i].clip];
        if (batch->number + batch->count == clip->first + clip->count)
            bytes += sink->held_bytes;
    }
    return bytes;
}

void fxb_encode_queue_send(struct fxb_encode_queue *queue, struct fxb_batch *batch)
{
    struct queued_batch *queued = (struct queued_batch *)batch;
    if (queued->task_capacity < batch->route_count) {
        free_tasks(queued);
        queued->task_capacity = batch->route_count;
        queued->tasks = fxb_alloc((size_t)queued->task_capacity, sizeof *queued->tasks);
    }
    queued->held_bytes = bytes_held_for(batch);
    queue->bytes_out += queued->held_bytes;
    pthread_mutex_lock(&queue->lock);
    queued->pending = batch->route_count;
    batch->sink_group->queue = queue;
    batch->sink_group->pending += batch->route_count;
    for (int i = 0; i < batch->route_count; i++) {
        struct fxb_sink_task *task = &queued->tasks[i];
        task->queued = queued;
        task->route = batch->routes[i];
        task->next = NULL;
        task->is_prepared = false;
        for (int j = 0; j < batch->count; j++)
            task->scratch[j].size = 0;
        if (keeps_order(task->route.sink_queue))
            enqueue(task);
    }
    pthread_mutex_unlock(&queue->lock);
    fxb_pool_submit(queue->pool, start_tasks, queued);
}

void fxb_encode_queue_seal(struct fxb_encode_queue *queue, struct fxb_sink_group *sink_group)
{
    pthread_mutex_lock(&queue->lock);
    sink_group->is_sealed = true;
    const bool is_empty = sink_group->pending == 0;
    if (is_empty)
        sink_group->queue = queue;
    pthread_mutex_unlock(&queue->lock);
    if (is_empty)
        fxb_pool_submit(queue->pool, conclude, sink_group);
}

bool fxb_sink_group_is_over(struct fxb_sink_group *sink_group, bool wait)
{
    struct fxb_encode_queue *queue = sink_group->queue;
    if (!queue)
        return true;
    pthread_mutex_lock(&queue->lock);
    while (wait && !sink_group->is_over)
        pthread_cond_wait(&queue->changed, &queue->lock);
    const bool is_over = sink_group->is_over;
    pthread_mutex_unlock(&queue->lock);
    return is_over;
}

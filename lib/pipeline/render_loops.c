#include "pipeline/render_loops.h"

#include <stdlib.h>
#include <string.h>

struct fxb_render_loops {
    struct fxb_job *job;
    struct fxb_pool *pool;
    struct fxb_render_loop all[FXB_MOST_RENDER_LOOPS]; /* one that failed to open has no device */
    bool is_shared; /* until then the first stays current, since a GPU is slow to switch */

    pthread_mutex_t lock; /* for what follows */
    pthread_cond_t given;
    struct fxb_render_loop *idle[FXB_MOST_RENDER_LOOPS];
    int count, idle_count;
};

struct fxb_render_loops *fxb_render_loops_create(struct fxb_job *job, struct fxb_pool *pool)
{
    struct fxb_render_loops *loops = fxb_alloc(1, sizeof *loops);
    loops->job = job;
    loops->pool = pool;
    pthread_mutex_init(&loops->lock, NULL);
    pthread_cond_init(&loops->given, NULL);
    return loops;
}

void fxb_render_loops_free(struct fxb_render_loops *loops)
{
    for (int i = 0; i < loops->idle_count; i++) {
        struct fxb_render_loop *loop = loops->idle[i];
        fxb_device_acquire(loop->renderer.device);
        fxb_encode_queue_free(loop->queue);
        fxb_renderer_stop(&loop->renderer);
    }
    pthread_cond_destroy(&loops->given);
    pthread_mutex_destroy(&loops->lock);
    free(loops);
}

static struct fxb_render_loop *start_loop(struct fxb_render_loops *loops, int index,
                                          struct fxb_device *device)
{
    loops->all[index] = (struct fxb_render_loop){
        loops->job, index, fxb_encode_queue_create(loops->pool), {.device = device}};
    return &loops->all[index];
}

bool fxb_render_loops_open(struct fxb_render_loops *loops, const struct fxb_device_info **out,
                           struct fxb_error *err)
{
    const double started = fxb_now();
    struct fxb_device *device;
    if (!fxb_device_open(loops->job->request.device, &device, err))
        return false;
    loops->job->device_seconds = fxb_now() - started;
    struct fxb_status step = {0};
    memcpy(step.device, fxb_device_describe(device)->name, sizeof step.device - 1);
    fxb_job_count(loops->job, &step);
    *out = fxb_device_describe(device);
    loops->idle[loops->idle_count++] = start_loop(loops, loops->count++, device);
    return true;
}

void fxb_render_loops_share(struct fxb_render_loops *loops)
{
    fxb_device_release(loops->all[0].renderer.device);
    loops->is_shared = true;
}

struct fxb_render_loop *fxb_render_loops_take(struct fxb_render_loops *loops)
{
    if (!loops->is_shared)
        return loops->all;
    pthread_mutex_lock(&loops->lock);
    if (!loops->idle_count && loops->count < FXB_MOST_RENDER_LOOPS) {
        const int index = loops->count++;
        pthread_mutex_unlock(&loops->lock);
        struct fxb_device *device = fxb_device_open_another(loops->all[0].renderer.device);
        if (device)
            return start_loop(loops, index, device);
        pthread_mutex_lock(&loops->lock);
    }
    while (!loops->idle_count)
        pthread_cond_wait(&loops->given, &loops->lock);
    /* The last one used is the likeliest to have the programs. */
    struct fxb_render_loop *loop = loops->idle[--loops->idle_count];
    pthread_mutex_unlock(&loops->lock);
    fxb_device_acquire(loop->renderer.device);
    return loop;
}

void fxb_render_loops_give(struct fxb_render_loops *loops, struct fxb_render_loop *loop)
{
    if (!loops->is_shared)
        return;
    fxb_device_release(loop->renderer.device);
    pthread_mutex_lock(&loops->lock);
    loops->idle[loops->idle_count++] = loop;
    pthread_cond_signal(&loops->given);
    pthread_mutex_unlock(&loops->lock);
}

#include "pipeline/scheduler.h"

#include "base/integer.h"
#include "pipeline/render_loops.h"
#include "platform/host.h"

#include <stdlib.h>

enum {
    GROUPS_A_THREAD = 4,  /* enough to keep every thread at work behind a slow group */
    GROUPS_AHEAD = 8,     /* are compiled for, while one is drawn on a GPU */
    CLIPS_AHEAD = 4,      /* of a group. Further ones mostly need the same programs */
    LOOP_BYTES = 1 << 30, /* the most that a render loop should take for small groups */
};

/* Its group's arena owns it. */
struct task {
    struct fxb_scheduler *scheduler;
    struct fxb_output_group *group;
    struct fxb_scheduled_clip *clips;
    int count;
    bool is_started, is_drawn;
    struct task *next;
};

struct fxb_scheduler {
    struct fxb_pool *pool;
    struct fxb_pool *drawing_pool; /* NULL if all is drawn on the job's own thread */
    struct fxb_render_loops *loops;
    const struct fxb_device_info *device;
    int group_count;
    struct task *oldest, *newest;
    int held, unstarted;
    bool holds_heavy;
    pthread_mutex_t lock; /* for each `is_drawn` */
    pthread_cond_t drawn;
};

struct fxb_scheduler *fxb_scheduler_create(struct fxb_job *job, struct fxb_pool *pool,
                                           int group_count)
{
    struct fxb_scheduler *scheduler = fxb_alloc(1, sizeof *scheduler);
    *scheduler = (struct fxb_scheduler){pool, .loops = fxb_render_loops_create(job, pool),
                                        .group_count = group_count};
    pthread_mutex_init(&scheduler->lock, NULL);
    pthread_cond_init(&scheduler->drawn, NULL);
    return scheduler;
}

void fxb_scheduler_free(struct fxb_scheduler *scheduler)
{
    if (!scheduler)
        return;
    fxb_pool_free(scheduler->drawing_pool);
    fxb_render_loops_free(scheduler->loops);
    pthread_cond_destroy(&scheduler->drawn);
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

bool fxb_scheduler_open_device(struct fxb_scheduler *scheduler, struct fxb_error *err)
{
    if (scheduler->device)
        return true;
    if (!fxb_render_loops_open(scheduler->loops, &scheduler->device, err))
        return false;
    /* One loop is kept for the job's own thread. */
    int threads = MIN(MIN(scheduler->group_count, FXB_MOST_RENDER_LOOPS - 1),
                      fxb_pool_threads(scheduler->pool));
    if (threads > 1)
        threads = (int)MIN((size_t)threads, fxb_usable_memory() / LOOP_BYTES);
    if (threads > 1 && scheduler->device->is_software) {
        fxb_render_loops_share(scheduler->loops);
        scheduler->drawing_pool = fxb_pool_create(threads);
    }
    return true;
}

bool fxb_scheduler_choose_timing(struct fxb_scheduler *scheduler, const struct fxb_plan *plan,
                                 const struct fxb_plan_part *part, struct fxb_error *err)
{
    struct fxb_render_loop *loop = fxb_render_loops_take(scheduler->loops);
    const bool ok = fxb_renderer_load_images(&loop->renderer, &plan->load, err) &&
                    fxb_render_loop_choose_timing(loop, plan, part, err);
    fxb_render_loops_give(scheduler->loops, loop);
    return ok;
}

static bool load_images(struct fxb_render_loop *loop, const struct task *task, int clip,
                        struct fxb_error *err)
{
    const struct fxb_entry *entry = task->clips[clip].entry;
    return (clip && task->clips[clip - 1].entry == entry) ||
           fxb_renderer_load_images(&loop->renderer, &entry->plan->load, err);
}

static void compile_ahead(const struct task *task)
{
    struct fxb_render_loop *loop = fxb_render_loops_take(task->scheduler->loops);
    struct fxb_error left_for_later;
    for (int i = 0;
         i < MIN(task->count, CLIPS_AHEAD) && load_images(loop, task, i, &left_for_later); i++)
        fxb_render_loop_compile_ahead(loop, &task->clips[i].request);
    fxb_render_loops_give(task->scheduler->loops, loop);
}

static void draw(void *context)
{
    struct task *task = context;
    struct fxb_scheduler *scheduler = task->scheduler;
    struct fxb_sink_group *sink_group = &task->group->sink_group;
    struct fxb_render_loop *loop = fxb_render_loops_take(scheduler->loops);
    for (int i = 0; i < task->count && !sink_group->has_failed; i++) {
        struct fxb_error err;
        task->group->culprit = task->clips[i].entry;
        if (load_images(loop, task, i, &err))
            fxb_render_loop_draw(loop, &task->clips[i].request, sink_group);
        else
            fxb_sink_group_fail(sink_group, &err);
    }
    fxb_encode_queue_seal(loop->queue, sink_group);
    fxb_render_loops_give(scheduler->loops, loop);
    pthread_mutex_lock(&scheduler->lock);
    task->is_drawn = true;
    pthread_cond_signal(&scheduler->drawn);
    pthread_mutex_unlock(&scheduler->lock);
}

static bool is_drawn(const struct task *task, bool wait)
{
    struct fxb_scheduler *scheduler = task->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    while (wait && !task->is_drawn)
        pthread_cond_wait(&scheduler->drawn, &scheduler->lock);
    const bool result = task->is_drawn;
    pthread_mutex_unlock(&scheduler->lock);
    return result;
}

/* On this thread, in order and each alone, until no more than `left` have yet to start. */
static void draw_in_turn(struct fxb_scheduler *scheduler, int left)
{
    for (struct task *task = scheduler->oldest; scheduler->unstarted > left; task = task->next) {
        if (task->is_started) {
            is_drawn(task, true);
            continue;
        }
        task->is_started = true;
        scheduler->unstarted--;
        draw(task);
    }
}

static bool is_small(const struct fxb_entry *member)
{
    while (member && fxb_plan_is_small(member->plan))
        member = member->next_member;
    return !member;
}

void fxb_scheduler_add(struct fxb_scheduler *scheduler, struct fxb_output_group *group,
                       struct fxb_scheduled_clip *clips, int count)
{
    struct task *task = FXB_NEW(group->arena, struct task, 1);
    const bool is_over = group->sink_group.has_failed || !count,
               is_light = !is_over && is_small(group->leader);
    *task =
        (struct task){scheduler, group, clips, count, .is_started = is_over, .is_drawn = is_over};
    *(scheduler->oldest ? &scheduler->newest->next : &scheduler->oldest) = task;
    scheduler->newest = task;
    scheduler->held++;
    scheduler->holds_heavy = fxb_plan_is_heavy(group->leader->plan);
    if (is_over)
        return;
    if (is_light && scheduler->drawing_pool) {
        task->is_started = true;
        fxb_pool_submit(scheduler->drawing_pool, draw, task);
        return;
    }
    const bool compiles_ahead = scheduler->device->compiles_in_parallel;
    if (compiles_ahead)
        compile_ahead(task);
    scheduler->unstarted++;
    draw_in_turn(scheduler, compiles_ahead && is_light ? GROUPS_AHEAD : 0);
}

struct fxb_output_group *fxb_scheduler_take_back(struct fxb_scheduler *scheduler, bool wants_all)
{
    const int drawing =
        scheduler->drawing_pool ? GROUPS_A_THREAD * fxb_pool_threads(scheduler->drawing_pool) : 0;
    const int room = MAX(fxb_pool_threads(scheduler->pool), drawing) + scheduler->unstarted;
    wants_all |= scheduler->holds_heavy;
    if (wants_all)
        draw_in_turn(scheduler, 0);
    const struct task *task = scheduler->oldest;
    const bool wait = task && task->is_started && (wants_all || scheduler->held > room);
    if (!task || !is_drawn(task, wait) || !fxb_sink_group_is_over(&task->group->sink_group, wait))
        return NULL;
    scheduler->oldest = task->next;
    scheduler->held--;
    return task->group;
}

/* One group of sources after another is drawn, while the pool completes earlier ones. */
#include "commands/bake.h"

#include "commands/commands.h"
#include "commands/report.h"
#include "pipeline/incremental/stamp.h"
#include "pipeline/output_group.h"
#include "pipeline/render_loop.h"

struct bake {
    struct fxb_job *job;
    struct fxb_preflight *preflight;
    struct fxb_transaction *transaction; /* of the stamp and depfile; the parent of each group's */
    struct fxb_pool *pool;
    struct fxb_encode_queue *queue;
    struct fxb_render_loop *loop; /* opened on first need */
    bool has_no_device;
    struct fxb_output_group *oldest, *newest; /* not yet closed */
    int in_flight;
};

/* A member's clip, ready to be drawn. */
struct scheduled_clip {
    struct fxb_render_request request;
    const struct fxb_entry *entry;
};

struct schedule {
    struct scheduled_clip *clips;
    int count;
};

static bool open_loop(struct bake *bake, struct fxb_error *err)
{
    if (!bake->loop)
        bake->has_no_device = !fxb_render_loop_open(bake->job, bake->queue, &bake->loop, err);
    return !bake->has_no_device;
}

static bool choose_timings(struct bake *bake, struct fxb_entry *entry, struct fxb_error *err)
{
    struct fxb_plan *plan = entry->plan;
    for (int i = 0; i < plan->part_count && bake->job->task != FXB_TASK_VALIDATE; i++) {
        struct fxb_plan_part *part = &plan->parts[i];
        const int planned = part->count;
        if (part->timing &&
            !(open_loop(bake, err) && fxb_render_loop_load_images(bake->loop, &plan->load, err) &&
              fxb_render_loop_choose_timing(bake->loop, plan, part, err) &&
              fxb_plan_retime(bake->job, part, err)))
            return false;
        entry->frames += part->count - planned;
        fxb_job_count(bake->job, &(struct fxb_status){.total_frames = part->count - planned});
    }
    return true;
}

static bool schedule_entry(struct bake *bake, struct fxb_output_group *group,
                           const struct fxb_entry *entry, struct schedule *schedule,
                           struct fxb_error *err)
{
    const struct fxb_plan *plan = entry->plan;

    for (int i = 0; i < plan->part_count; i++) {
        const struct fxb_plan_part *part = &plan->parts[i];
        const struct fxb_clip_output *clip_output = part->clip_outputs;
        if (!part->count)
            continue;
        struct fxb_sink_route *routes =
            FXB_NEW(group->arena, struct fxb_sink_route, part->clip_output_count);
        for (int j = 0; j < part->clip_output_count; j++, clip_output++)
            if (!fxb_output_group_route(group, entry, clip_output,
                                        fxb_preflight_path(bake->preflight, &clip_output->target),
                                        &routes[j], err))
                return false;
        *FXB_APPEND(group->arena, schedule->clips, schedule->count) = (struct scheduled_clip){
            {.source = entry->source,
             .clip = part->clip,
             .first = part->first,
             .count = bake->job->task == FXB_TASK_VALIDATE ? 0 : part->count,
             .offset = part->offset,
             .timing = part->timing,
             .routes = routes,
             .route_count = part->clip_output_count},
            entry};
    }
    return true;
}

/* All that can be refused is refused here, and the device comes last, unless frames are chosen by
 * what they show. */
static bool prepare(struct bake *bake, struct fxb_output_group *group, struct schedule *schedule,
                    struct fxb_error *err)
{
    for (struct fxb_entry *member = group->leader; member; member = member->next_member) {
        if (!fxb_preflight_load(bake->job, bake->preflight, member, err) ||
            !choose_timings(bake, member, err) ||
            !schedule_entry(bake, group, member, schedule, err)) {
            group->culprit = member;
            return false;
        }
    }
    return fxb_output_group_open(group, err) && (!schedule->count || open_loop(bake, err));
}

static void bake_group(struct bake *bake, struct fxb_entry *leader)
{
    struct fxb_output_group *group =
        fxb_output_group_create(bake->job, bake->pool, bake->transaction, leader);
    *(bake->oldest ? &bake->newest->next : &bake->oldest) = group;
    bake->newest = group;
    bake->in_flight++;

    struct fxb_sink_group *sink_group = &group->sink_group;
    struct schedule schedule = {0};
    struct fxb_error err;
    if (!prepare(bake, group, &schedule, &err))
        fxb_sink_group_fail(sink_group, &err);
    for (int i = 0; i < schedule.count && !sink_group->has_failed; i++) {
        const struct fxb_entry *entry = group->culprit = schedule.clips[i].entry;
        const bool is_ready = i && schedule.clips[i - 1].entry == entry;
        if (is_ready || fxb_render_loop_load_images(bake->loop, &entry->plan->load, &err))
            fxb_render_loop_draw(bake->loop, &schedule.clips[i].request, sink_group);
        else
            fxb_sink_group_fail(sink_group, &err);
    }
    fxb_encode_queue_seal(bake->queue, sink_group);
}

static void unload(struct fxb_entry *entry)
{
    fxb_plan_free(entry->plan);
    entry->plan = NULL;
}

/* Closes the groups that are over, in order, and waits until at most `limit` are left. */
static void close_groups(struct bake *bake, int limit)
{
    while (bake->oldest && fxb_encode_queue_is_over(bake->queue, &bake->oldest->sink_group,
                                                    bake->in_flight > limit)) {
        struct fxb_output_group *group = bake->oldest;
        struct fxb_entry *member = group->leader;
        bake->oldest = group->next;
        bake->in_flight--;
        fxb_output_group_close(group);
        for (; member; member = member->next_member)
            unload(member);
    }
}

static void bake_pending(struct bake *bake)
{
    const struct fxb_preflight *preflight = bake->preflight;
    for (int i = 0; i < preflight->count && !bake->has_no_device; i++) {
        struct fxb_entry *entry = &preflight->entries[i];
        if (entry->leader != entry || entry->result != FXB_RESULT_PENDING)
            continue;
        bake_group(bake, entry);
        close_groups(bake, fxb_plan_is_heavy(entry->plan) ? 0 : fxb_pool_threads(bake->pool));
    }
    close_groups(bake, 0);
}

/* No source may replace what another reads, or has written in an earlier bake that still holds. */
static void guard_files(struct fxb_transaction *transaction, const struct fxb_entry *entry)
{
    for (int i = 0; i < entry->inputs.count; i++) {
        const struct fxb_file *input = &entry->inputs.items[i];
        fxb_transaction_protect(transaction, input->path);
        /* By its name too, since an editor that saves it makes a new file. */
        if (input->hash)
            fxb_transaction_reserve(transaction, &(struct fxb_series){input->path, .count = 1});
    }
    for (int i = 0; entry->result == FXB_RESULT_FRESH && i < entry->outputs.count; i++)
        fxb_transaction_reserve(transaction, &entry->outputs.items[i].series);
}

static bool bake_all(struct bake *bake, struct fxb_error *err)
{
    struct fxb_job *job = bake->job;
    struct fxb_preflight *preflight = bake->preflight;
    const bool keeps_records = job->request.stamp || job->request.depfile;
    fxb_stamp_read(job, preflight, bake->pool);
    const bool is_sound = fxb_preflight_run(job, preflight, err) || fxb_job_report(job, NULL, err);
    for (int i = 0; (keeps_records || preflight->count > 1) && i < preflight->count; i++)
        guard_files(bake->transaction, &preflight->entries[i]);
    if (keeps_records && !fxb_stamp_begin(job, preflight, bake->transaction, err))
        return false;
    if (is_sound)
        bake_pending(bake);
    return !keeps_records || fxb_stamp_end(job, preflight, bake->transaction, err);
}

bool fxb_bake(struct fxb_job *job, struct fxb_preflight *preflight, struct fxb_error *err)
{
    struct bake bake = {.job = job, .preflight = preflight};
    if (!fxb_preflight_start(job, preflight, err))
        return false;
    bake.pool = fxb_pool_create(fxb_job_threads(job));
    bake.queue = fxb_encode_queue_create(bake.pool);
    bake.transaction = fxb_job_transaction(job, NULL, NULL);
    if (!bake_all(&bake, err))
        fxb_job_report(job, NULL, err);

    fxb_transaction_free(bake.transaction);
    if (!fxb_stamp_touch(job, err))
        fxb_job_report(job, NULL, err);
    fxb_pool_free(bake.pool);
    fxb_encode_queue_free(bake.queue);
    fxb_render_loop_close(bake.loop);
    for (int i = 0; i < preflight->count; i++)
        unload(&preflight->entries[i]);
    return true;
}

bool fxb_run_bake(struct fxb_job *job, struct fxb_error *err)
{
    struct fxb_preflight preflight;
    if (!fxb_bake(job, &preflight, err))
        return false;
    if (job->request.json)
        fxb_print_report(job, preflight.entries, preflight.count);
    return true;
}

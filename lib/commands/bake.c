/* Groups of sources are prepared and reported in order, while earlier ones are drawn and encoded.
 */
#include "commands/bake.h"

#include "commands/commands.h"
#include "commands/report.h"
#include "pipeline/incremental/stamp.h"
#include "pipeline/scheduler.h"

struct bake {
    struct fxb_job *job;
    struct fxb_preflight *preflight;
    struct fxb_transaction *transaction; /* of the stamp and depfile; the parent of each group's */
    struct fxb_pool *pool;
    struct fxb_scheduler *scheduler;
    bool has_no_device;
};

struct schedule {
    struct fxb_scheduled_clip *clips;
    int count;
};

static bool open_device(struct bake *bake, struct fxb_error *err)
{
    bake->has_no_device = !fxb_scheduler_open_device(bake->scheduler, err);
    return !bake->has_no_device;
}

static bool choose_timings(struct bake *bake, struct fxb_entry *entry, struct fxb_error *err)
{
    struct fxb_plan *plan = entry->plan;
    for (int i = 0; i < plan->part_count && bake->job->task != FXB_TASK_VALIDATE; i++) {
        struct fxb_plan_part *part = &plan->parts[i];
        const int planned = part->count;
        if (part->timing && !(open_device(bake, err) &&
                              fxb_scheduler_choose_timing(bake->scheduler, plan, part, err) &&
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
    struct fxb_plan *plan = entry->plan;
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
        *FXB_APPEND(group->arena, schedule->clips, schedule->count) = (struct fxb_scheduled_clip){
            {.plan = plan,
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

/* All that can be refused is refused here, before the device starts. */
static bool prepare(struct bake *bake, struct fxb_output_group *group, struct schedule *schedule,
                    struct fxb_error *err)
{
    for (struct fxb_entry *member = group->leader; member; member = member->next_member) {
        if (!fxb_preflight_load(bake->job, bake->preflight, member, err)) {
            group->culprit = member;
            return false;
        }
    }
    if (!fxb_output_group_try(group, bake->preflight, err))
        return false;
    for (struct fxb_entry *member = group->leader; member; member = member->next_member) {
        if (!choose_timings(bake, member, err) ||
            !schedule_entry(bake, group, member, schedule, err)) {
            group->culprit = member;
            return false;
        }
    }
    return fxb_output_group_open(group, err) &&
           (schedule->count ? open_device(bake, err)
                            : group->sink_group.conclude(&group->sink_group, err));
}

static void bake_group(struct bake *bake, struct fxb_entry *leader)
{
    struct fxb_output_group *group =
        fxb_output_group_create(bake->job, bake->pool, bake->transaction, leader);
    struct schedule schedule = {0};
    struct fxb_error err;
    if (!prepare(bake, group, &schedule, &err))
        fxb_sink_group_fail(&group->sink_group, &err);
    fxb_scheduler_add(bake->scheduler, group, schedule.clips, schedule.count);
}

static void unload(struct fxb_entry *entry)
{
    fxb_plan_free(entry->plan);
    entry->plan = NULL;
}

static void close_groups(struct bake *bake, bool all)
{
    for (struct fxb_output_group *group; (group = fxb_scheduler_take_back(bake->scheduler, all));) {
        struct fxb_entry *member = group->leader;
        fxb_output_group_close(group);
        for (; member; member = member->next_member)
            unload(member);
    }
}

static bool leads_pending_group(const struct fxb_entry *entry)
{
    return entry->leader == entry && entry->result == FXB_RESULT_PENDING;
}

static void bake_pending(struct bake *bake)
{
    const struct fxb_preflight *preflight = bake->preflight;
    int groups = 0;
    for (int i = 0; i < preflight->count; i++)
        groups += leads_pending_group(&preflight->entries[i]);
    bake->scheduler = fxb_scheduler_create(bake->job, bake->pool, groups);
    for (int i = 0; i < preflight->count && !bake->has_no_device; i++) {
        if (!leads_pending_group(&preflight->entries[i]))
            continue;
        bake_group(bake, &preflight->entries[i]);
        close_groups(bake, false);
    }
    close_groups(bake, true);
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
    bake.transaction = fxb_job_transaction(job, NULL, NULL);
    if (!bake_all(&bake, err))
        fxb_job_report(job, NULL, err);

    fxb_transaction_free(bake.transaction);
    if (!fxb_stamp_touch(job, err))
        fxb_job_report(job, NULL, err);
    fxb_pool_free(bake.pool);
    fxb_scheduler_free(bake.scheduler);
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

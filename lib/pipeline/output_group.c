#include "pipeline/output_group.h"

#include "output/atlas/sheet.h"
#include "pipeline/incremental/shard.h"

#include <string.h>

static bool conclude(struct fxb_sink_group *sink_group, struct fxb_error *err)
{
    struct fxb_output_group *group = (struct fxb_output_group *)sink_group;
    if (group->job->task == FXB_TASK_VALIDATE)
        return true;
    if (group->job->consume)
        return group->job->consume(group, err);
    return fxb_transaction_publish(group->transaction, err);
}

/* NULL unless the files are only to be read. */
static const char *diverted_folder(const struct fxb_job *job)
{
    return job->consume ? fxb_temporary_folder() : NULL;
}

struct fxb_output_group *fxb_output_group_create(struct fxb_job *job, struct fxb_pool *pool,
                                                 struct fxb_transaction *parent,
                                                 struct fxb_entry *leader)
{
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_output_group *group = FXB_NEW(arena, struct fxb_output_group, 1);
    *group = (struct fxb_output_group){.sink_group = {.conclude = conclude},
                                       .job = job,
                                       .pool = pool,
                                       .parent = parent,
                                       .arena = arena,
                                       .transaction =
                                           fxb_job_transaction(job, parent, diverted_folder(job)),
                                       .leader = leader,
                                       .culprit = leader,
                                       .started = fxb_now()};
    return group;
}

static struct fxb_output_state *add_output(struct fxb_output_group *group,
                                           const struct fxb_output_spec *spec, const char *path)
{
    const char *out_dir = group->job->request.out_dir;
    struct fxb_output_state *output = FXB_NEW(group->arena, struct fxb_output_state, 1);
    output->load.arena = fxb_arena_create();
    output->spec = spec;
    output->sink_queue.sink = (struct fxb_sink){
        .output = spec->output,
        .within = !spec->is_own ? NULL
                  : out_dir     ? out_dir
                                : ".",
        .transaction = group->transaction,
        .pool = group->pool,
        .load = &output->load,
        .folders = &group->job->folders,
        .keeps_sheet = group->job->request.check,
        /* Motion is found anew, since a sheet has one scale for all its frames. */
        .stored = group->job->task == FXB_TASK_PACK
                      ? FXB_ALL_PLANES & ~(1U << FXB_PLANE_COLOR | 1U << FXB_PLANE_MOTION)
                      : 0};
    output->sink_queue.sink.output.path = path;
    *FXB_APPEND(group->arena, group->outputs, group->output_count) = output;
    fxb_map_put(&group->outputs_by_path, group->arena, path, output);
    return output;
}

static bool check_shareable(const struct fxb_output_state *output, const struct fxb_entry *entry,
                            const struct fxb_output_target *target, struct fxb_error *err)
{
    const struct fxb_output_spec *spec = target->spec;
    const char *path = output->sink_queue.sink.output.path;
    if (target->sharing != FXB_SHARING_JOIN || (output->last_user == entry && output->spec != spec))
        return fxb_json_reject(err, spec->place, "two outputs go to \"%s\"", path) ||
               fxb_hint(err, "give each a path of its own");
    if (output->spec->keys_hash != spec->keys_hash)
        return fxb_json_reject(err, spec->place, "%s writes \"%s\" too, with other keys",
                               output->last_user->source, path) ||
               fxb_hint(err, "give both outputs the same keys, or each a path of its own");
    return true;
}

bool fxb_output_group_route(struct fxb_output_group *group, const struct fxb_entry *entry,
                            const struct fxb_clip_output *clip_output, const char *path,
                            struct fxb_sink_route *out, struct fxb_error *err)
{
    struct fxb_output_state *output = fxb_map_get(&group->outputs_by_path, path);
    if (output && !check_shareable(output, entry, &clip_output->target, err))
        return false;
    if (!output)
        output = add_output(group, clip_output->target.spec, path);
    struct fxb_sink *sink = &output->sink_queue.sink;
    *out = (struct fxb_sink_route){&output->sink_queue, sink->clip_count};
    *FXB_APPEND(group->arena, output->clips, sink->clip_count) = clip_output->info;
    sink->clips = output->clips;
    output->sink_queue.remaining +=
        clip_output->info.count + clip_output->info.has_before + clip_output->info.has_after;
    output->spec = clip_output->target.spec;
    output->version = clip_output->version;
    output->last_user = entry;
    return true;
}

void fxb_output_group_protect(const struct fxb_output_group *group,
                              struct fxb_transaction *transaction)
{
    for (const struct fxb_entry *member = group->leader; member; member = member->next_member)
        for (int i = 0; i < member->inputs.count; i++)
            fxb_transaction_protect(transaction, member->inputs.items[i].path);
}

static bool open_output(const struct fxb_output_group *group, struct fxb_output_state *output,
                        struct fxb_error *err)
{
    struct fxb_job *job = group->job;
    struct fxb_sink *sink = &output->sink_queue.sink;
    const bool is_written =
        !group->is_trial && job->task != FXB_TASK_VALIDATE && !job->request.check;
    output->sink_queue.is_open = true;
    return fxb_sink_open(sink, err) && (sink->output.kind != FXB_OUTPUT_SEQUENCE || !is_written ||
                                        fxb_shard_stage(job, sink, output->version, err));
}

bool fxb_output_group_open(struct fxb_output_group *group, struct fxb_error *err)
{
    fxb_output_group_protect(group, group->transaction);
    for (int i = 0; i < group->output_count; i++) {
        struct fxb_output_state *output = group->outputs[i];
        if (!open_output(group, output, err)) {
            group->culprit = output->last_user;
            return output->spec->is_own && fxb_json_blame(err, output->spec->place);
        }
    }
    return true;
}

static void close_output(struct fxb_output_state *output)
{
    if (output->sink_queue.is_open)
        fxb_sink_close(&output->sink_queue.sink);
    if (output->sink_queue.sink.sheet)
        fxb_arena_free(output->sink_queue.sink.sheet->arena);
    fxb_arena_free(output->load.arena);
}

static bool has_timing(const struct fxb_entry *leader)
{
    for (const struct fxb_entry *member = leader; member; member = member->next_member)
        for (int i = 0; i < member->plan->part_count; i++)
            if (member->plan->parts[i].timing)
                return true;
    return false;
}

/* Trimming may leave as little as one frame, and which of them are a shard's is not known. */
static int certain_frames(const struct fxb_job *job, const struct fxb_plan_part *part)
{
    const bool may_shrink = part->timing && part->timing->trims_blank && !part->timing->keeps_count;
    return !may_shrink ? part->count : job->request.shard ? 0 : 1;
}

static bool route_certain_frames(struct fxb_output_group *trial,
                                 const struct fxb_preflight *preflight,
                                 const struct fxb_entry *entry, struct fxb_error *err)
{
    trial->culprit = entry;
    for (int i = 0; i < entry->plan->part_count; i++) {
        const struct fxb_plan_part *part = &entry->plan->parts[i];
        const int count = certain_frames(trial->job, part);
        for (int j = 0; count && j < part->clip_output_count; j++) {
            struct fxb_clip_output clip_output = part->clip_outputs[j];
            struct fxb_sink_route unused;
            clip_output.info.count = count;
            if (!fxb_output_group_route(trial, entry, &clip_output,
                                        fxb_preflight_path(preflight, &clip_output.target), &unused,
                                        err))
                return false;
        }
    }
    return true;
}

bool fxb_output_group_try(struct fxb_output_group *group, const struct fxb_preflight *preflight,
                          struct fxb_error *err)
{
    if (!has_timing(group->leader))
        return true;
    struct fxb_job *job = group->job;
    struct fxb_output_group trial = {
        .job = job,
        .pool = group->pool,
        .arena = group->arena,
        .transaction = fxb_transaction_create(
            &(struct fxb_transaction_params){group->parent, diverted_folder(job), .is_trial = true,
                                             .is_forced = fxb_job_is_forced(job)}),
        .is_trial = true,
        .leader = group->leader};
    bool ok = true;
    for (const struct fxb_entry *member = group->leader; ok && member; member = member->next_member)
        ok = route_certain_frames(&trial, preflight, member, err);
    ok = ok && fxb_output_group_open(&trial, err);
    if (!ok)
        group->culprit = trial.culprit;
    for (int i = 0; i < trial.output_count; i++)
        close_output(trial.outputs[i]);
    fxb_transaction_free(trial.transaction);
    return ok;
}

static void note_outputs(struct fxb_output_group *group)
{
    struct fxb_job *job = group->job;
    struct fxb_status step = {0};
    step.files = fxb_transaction_count(group->transaction, &step.bytes);
    fxb_job_count(job, &step);
    if (!job->request.json && !job->request.stamp && !job->request.depfile)
        return;
    const struct fxb_file_sets sets = fxb_transaction_file_sets(group->transaction);
    struct fxb_file_sets *outputs = &group->leader->outputs;
    *outputs =
        (struct fxb_file_sets){FXB_NEW(job->arena, struct fxb_file_set, sets.count), sets.count};
    for (int i = 0; i < sets.count; i++)
        outputs->items[i] = (struct fxb_file_set){
            fxb_series_copy(job->arena, &sets.items[i].series), sets.items[i].hash};
    struct fxb_words *main_files = &group->leader->main_files;
    for (int i = 0; i < group->output_count; i++) {
        const struct fxb_sink *sink = &group->outputs[i]->sink_queue.sink;
        if (sink->output.kind != FXB_OUTPUT_RAW)
            *FXB_APPEND(job->arena, main_files->items, main_files->count) = fxb_format(
                job->arena, "%s", fxb_frame_path(group->arena, &sink->output, sink->clips->first));
    }
}

static void note_removed(struct fxb_output_group *group)
{
    struct fxb_job *job = group->job;
    const char *const *paths;
    for (int i = 0, count = fxb_transaction_removed(group->transaction, &paths); i < count; i++)
        *FXB_APPEND(job->arena, job->removed.items, job->removed.count) =
            fxb_format(job->arena, "%s", paths[i]);
}

static void report_findings(struct fxb_output_group *group)
{
    const struct fxb_buffer *findings = &group->findings;
    for (size_t at = 0; at < findings->size;) {
        const char *path = findings->data + at, *message = path + strlen(path) + 1;
        struct fxb_error err;
        fxb_error_set(&err, FXB_DIFFERS, path, 0, "%s", message);
        fxb_entry_fail(group->job, group->leader, &err);
        at += strlen(path) + strlen(message) + 2;
    }
}

static void mark_members(struct fxb_output_group *group)
{
    const struct fxb_sink_group *sink_group = &group->sink_group;
    for (struct fxb_entry *member = group->leader; member; member = member->next_member) {
        member->seconds = fxb_now() - group->started;
        if (member->plan)
            fxb_job_notices(group->job, member->source, &member->plan->load);
        if (!sink_group->has_failed && group->findings.size) {
            if (member == group->leader)
                report_findings(group);
            else
                fxb_entry_fail_with(group->job, member, group->leader, FXB_DIFFERS);
        } else if (!sink_group->has_failed) {
            member->result = FXB_RESULT_DONE;
            fxb_job_count(group->job, &(struct fxb_status){.done = 1});
        } else if (member == group->culprit) {
            fxb_entry_fail(group->job, member, &sink_group->error);
        } else {
            fxb_entry_fail_with(group->job, member, group->culprit, sink_group->error.code);
        }
    }
}

void fxb_output_group_close(struct fxb_output_group *group)
{
    for (int i = 0; i < group->output_count; i++) {
        if (!group->sink_group.has_failed)
            fxb_job_notices(group->job, NULL, &group->outputs[i]->load);
        close_output(group->outputs[i]);
    }
    if (!group->sink_group.has_failed && group->job->task != FXB_TASK_PREVIEW)
        note_outputs(group);
    if (group->sink_group.has_failed && group->job->place_error)
        group->job->place_error(group, &group->sink_group.error);
    note_removed(group);
    mark_members(group);
    fxb_buffer_free(&group->findings);
    fxb_transaction_free(group->transaction);
    fxb_arena_free(group->arena);
}

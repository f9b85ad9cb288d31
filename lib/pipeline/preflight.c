#include "pipeline/preflight.h"

#include "base/path.h"

#include <math.h>
#include <string.h>

/* The first few plans are needed again at once, so they are not loaded twice. */
enum { KEPT_PLANS = 8 };

/* The sources that name one key. */
struct place {
    struct fxb_entry *first;
    enum fxb_sharing sharing;
    bool is_shared;
};

static bool is_picture(const char *path)
{
    static const char *const others[] = {".jpg", ".jpeg", ".bmp", ".exr", ".tif", ".tiff", ".psd"};
    bool found = fxb_has_output_extension(path);
    for (size_t i = 0; i < FXB_COUNT(others); i++)
        found |= fxb_path_ends_with(path, others[i]);
    return found;
}

static bool check_request(const struct fxb_job *job, struct fxb_error *err)
{
    const struct fxb_request *request = &job->request;
    if (!job->operands.count)
        return fxb_reject(err, NULL, "there is no SOURCE") ||
               fxb_hint(err, "for example: fxbake %s",
                        job->task == FXB_TASK_BAKE ? "bake liquid-health-bar -o health.png"
                                                   : "validate fire.json");
    for (int i = 0; i < job->operands.count; i++)
        if (is_picture(job->operands.items[i]))
            return fxb_reject(err, job->operands.items[i], "this is not a SOURCE") ||
                   fxb_hint(err, "put -o before an output, or use `fxbake pack` for images");
    if (!isnan(request->at) && (request->range || request->shard))
        return fxb_reject(err, "--at", "one picture cannot be cut by --range or --shard");
    if (!isnan(request->at) && !request->output.count)
        return fxb_reject(err, "--at", "the picture needs an output of its own") ||
               fxb_hint(err, "add -o still.png");
    return true;
}

bool fxb_preflight_start(struct fxb_job *job, struct fxb_preflight *out, struct fxb_error *err)
{
    *out = (struct fxb_preflight){.count = job->operands.count};
    out->entries = FXB_NEW(job->arena, struct fxb_entry, out->count);
    for (int i = 0; i < out->count; i++)
        out->entries[i] =
            (struct fxb_entry){.source = job->operands.items[i], .leader = &out->entries[i]};
    /* A preview's -o is its page, to which no frames go. */
    if (job->task == FXB_TASK_PREVIEW)
        return true;
    return check_request(job, err) &&
           fxb_output_specs_read(job, job->arena, NULL, &out->given, err) &&
           (!out->given.count || fxb_check_flags_used(job, out->given.flags_used, err));
}

static bool lists_inputs(const struct fxb_files *files, const struct fxb_load *load)
{
    for (int i = 0; i < load->input_count && files->count == load->input_count; i++)
        if (files->items[i].hash != load->inputs[i]->hash ||
            strcmp(files->items[i].path, load->inputs[i]->path) != 0)
            return false;
    return files->count == load->input_count;
}

bool fxb_preflight_load(struct fxb_job *job, const struct fxb_preflight *preflight,
                        struct fxb_entry *entry, struct fxb_error *err)
{
    if (entry->plan)
        return true;
    const bool ok = fxb_plan_make(job, &preflight->given, entry->source, &entry->plan, err);
    const struct fxb_load *load = &entry->plan->load;
    entry->frames = entry->plan->frames;
    if (lists_inputs(&entry->inputs, load))
        return ok;
    entry->inputs = (struct fxb_files){FXB_NEW(job->arena, struct fxb_file, load->input_count),
                                       load->input_count};
    for (int i = 0; i < load->input_count; i++) {
        const struct fxb_source *input = load->inputs[i];
        entry->inputs.items[i] = (struct fxb_file){
            fxb_arena_copy(job->arena, input->path, strlen(input->path)), input->size, input->hash};
    }
    return ok;
}

static void add_place(struct fxb_job *job, struct fxb_entry *entry, struct fxb_map *seen,
                      const struct fxb_output_target *target)
{
    if (fxb_map_get(seen, target->key))
        return;
    fxb_map_put(seen, entry->plan->load.arena, target->key, entry);
    *FXB_APPEND(job->arena, entry->places, entry->place_count) = (struct fxb_place){
        fxb_arena_copy(job->arena, target->key, strlen(target->key)), target->sharing};
}

/* A source that does not load still has its part in a shared sheet, and in the others' names. */
static void guess_places(struct fxb_job *job, const struct fxb_preflight *preflight,
                         struct fxb_entry *entry)
{
    struct fxb_arena *arena = entry->plan->load.arena;
    const char *stem = fxb_path_stem(arena, entry->source);
    const struct fxb_path_names names = {stem, "default", fxb_path_folder(arena, entry->source),
                                         stem, false};
    struct fxb_map seen = {0};
    for (int i = 0; i < preflight->given.count; i++) {
        const struct fxb_output_target target =
            fxb_output_target_make(job, arena, &preflight->given.items[i], &names);
        if (target.sharing != FXB_SHARING_NONE)
            add_place(job, entry, &seen, &target);
    }
}

static bool validate_frames(const struct fxb_plan *plan, struct fxb_error *err)
{
    for (int i = 0; i < plan->part_count; i++)
        if ((!i || plan->parts[i].document != plan->parts[i - 1].document) &&
            !fxb_document_validate_frames(plan->parts[i].document, err))
            return false;
    return true;
}

/* Returns the output flags that its own outputs may use. */
static uint64_t look_at(struct fxb_job *job, const struct fxb_preflight *preflight,
                        struct fxb_entry *entry)
{
    struct fxb_error err;
    if (!fxb_preflight_load(job, preflight, entry, &err) ||
        (job->task == FXB_TASK_VALIDATE && !validate_frames(entry->plan, &err))) {
        fxb_entry_fail(job, entry, &err);
        guess_places(job, preflight, entry);
        return UINT64_MAX;
    }
    const struct fxb_plan *plan = entry->plan;
    struct fxb_map seen = {0};
    for (int i = 0; i < plan->part_count; i++)
        for (int j = 0; j < plan->parts[i].clip_output_count; j++)
            add_place(job, entry, &seen, &plan->parts[i].clip_outputs[j].target);
    return plan->specs.flags_used;
}

static struct fxb_entry *leader_of(struct fxb_entry *entry)
{
    while (entry->leader != entry)
        entry = entry->leader = entry->leader->leader;
    return entry;
}

static void refuse_clash(struct fxb_job *job, struct fxb_entry *first, struct fxb_entry *second,
                         const char *key)
{
    struct fxb_entry *const pair[] = {first, second};
    for (int i = 0; i < 2; i++) {
        struct fxb_error err;
        fxb_error_set(&err, FXB_BAD_INPUT, pair[i]->source, 0, "\"%s\" is also an output of %s",
                      key, pair[1 - i]->source);
        fxb_error_hint(&err, "only a sheet can be shared; give each a name or a path of its own");
        if (pair[i]->result != FXB_RESULT_FAILED)
            fxb_entry_fail(job, pair[i], &err);
    }
}

static void take_place(struct fxb_job *job, struct fxb_preflight *preflight,
                       struct fxb_entry *entry, const struct fxb_place *wanted)
{
    struct place *place = fxb_map_get(&preflight->places, wanted->key);
    if (!place) {
        place = FXB_NEW(job->arena, struct place, 1);
        *place = (struct place){entry, wanted->sharing, false};
        fxb_map_put(&preflight->places, job->arena, wanted->key, place);
        return;
    }
    place->is_shared = true;
    if (place->sharing != wanted->sharing || place->sharing == FXB_SHARING_NONE) {
        refuse_clash(job, place->first, entry, wanted->key);
    } else if (place->sharing == FXB_SHARING_JOIN) {
        struct fxb_entry *a = leader_of(place->first), *b = leader_of(entry);
        a->leader = b->leader = a < b ? a : b;
    }
}

static uint64_t group_hash_of(const struct fxb_preflight *preflight, const struct fxb_entry *leader)
{
    uint64_t hash = 0;
    for (const struct fxb_entry *member = leader; member; member = member->next_member) {
        hash = fxb_hash_text(member->source, hash);
        for (int i = 0; i < member->place_count; i++) {
            const struct place *place = fxb_map_get(&preflight->places, member->places[i].key);
            hash = fxb_hash(&place->is_shared, sizeof place->is_shared, hash);
        }
    }
    return hash;
}

static void settle_group(struct fxb_job *job, const struct fxb_preflight *preflight,
                         struct fxb_entry *leader)
{
    const uint64_t group_hash = group_hash_of(preflight, leader);
    const struct fxb_entry *failed = NULL;
    bool is_fresh = true;
    for (const struct fxb_entry *member = leader; member; member = member->next_member) {
        is_fresh &= member->result == FXB_RESULT_FRESH && member->group_hash == group_hash;
        failed = member->result == FXB_RESULT_FAILED ? member : failed;
    }
    for (struct fxb_entry *member = leader; member; member = member->next_member) {
        member->group_hash = group_hash;
        if (is_fresh) {
            fxb_job_count(job, &(struct fxb_status){.skipped = 1});
        } else if (!failed) {
            member->result = FXB_RESULT_PENDING;
            member->outputs = (struct fxb_file_sets){0};
            fxb_job_count(job, &(struct fxb_status){.total_frames = member->frames});
        } else if (member->result != FXB_RESULT_FAILED) {
            fxb_entry_fail_with(job, member, failed, FXB_BAD_INPUT);
        }
    }
}

bool fxb_preflight_run(struct fxb_job *job, struct fxb_preflight *preflight, struct fxb_error *err)
{
    struct fxb_entry *entries = preflight->entries;
    uint64_t flags_used = 0;
    int kept = 0;
    for (struct fxb_entry *entry = entries; entry < entries + preflight->count; entry++) {
        if (entry->result == FXB_RESULT_FRESH) {
            flags_used = UINT64_MAX;
        } else {
            flags_used |= look_at(job, preflight, entry);
            const bool is_burden =
                kept++ >= KEPT_PLANS || (preflight->count > 1 && fxb_plan_is_heavy(entry->plan));
            /* Standard input cannot be read again. */
            if (entry->result == FXB_RESULT_FAILED ||
                (is_burden && strcmp(entry->source, "-") != 0)) {
                fxb_plan_free(entry->plan);
                entry->plan = NULL;
            }
        }
        for (int i = 0; i < entry->place_count; i++)
            take_place(job, preflight, entry, &entry->places[i]);
    }
    if (!fxb_check_flags_used(job, flags_used, err))
        return false;

    /* Backwards, so that members follow their leader in the order given. */
    for (int i = preflight->count - 1; i >= 0; i--) {
        struct fxb_entry *leader = entries[i].leader = leader_of(&entries[i]);
        if (leader != &entries[i]) {
            entries[i].next_member = leader->next_member;
            leader->next_member = &entries[i];
        }
    }
    for (int i = 0; i < preflight->count; i++)
        if (entries[i].leader == &entries[i])
            settle_group(job, preflight, &entries[i]);
    return true;
}

const char *fxb_preflight_path(const struct fxb_preflight *preflight,
                               const struct fxb_output_target *target)
{
    const struct place *place = fxb_map_get(&preflight->places, target->key);
    return target->renamed && place && place->is_shared ? target->renamed : target->path;
}

/* `preview`: bakes the sources into a page, and with "watch" again each one that changes. */
#include "base/path.h"
#include "commands/bake.h"
#include "commands/commands.h"
#include "commands/preview/data.h"
#include "commands/preview/live.h"
#include "commands/preview/page.h"
#include "commands/preview/sheet.h"
#include "commands/preview/watch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TICK_MILLISECONDS = 50, TICKS_BETWEEN_RETRIES = 10 };

struct tracker {
    struct fxb_watch watch;
    bool is_stale, did_not_load;
};

struct preview {
    struct fxb_job *job;
    struct fxb_panel *panels;
    struct tracker *trackers; /* one for each panel */
    int count;
    const struct fxb_listener *listener; /* the caller's */
    struct fxb_error last_error;
};

static bool check_request(const struct fxb_job *job, struct fxb_error *err)
{
    const struct fxb_words *output = &job->request.output;
    if (!job->operands.count || output->count != 1 ||
        !(fxb_path_ends_with(output->items[0], ".html") ||
          fxb_path_ends_with(output->items[0], ".htm")))
        return fxb_reject(err, NULL, "preview takes SOURCEs, and one -o that ends in .html") ||
               fxb_hint(err, "for example: fxbake preview liquid-health-bar -o preview.html");
    for (int i = 0; job->request.watch && i < job->operands.count; i++)
        if (strcmp(job->operands.items[i], "-") == 0)
            return fxb_reject(err, "--watch", "standard input cannot be watched");
    return true;
}

/* Refuses, before any rendering, a file that could not be replaced afterwards. */
static bool check_files(struct fxb_job *job, struct fxb_error *err)
{
    struct fxb_transaction *transaction = fxb_job_transaction(job, NULL, NULL);
    for (int i = 0; i < job->operands.count; i++)
        fxb_transaction_protect(transaction, job->operands.items[i]);
    const bool ok = fxb_transaction_check(transaction, job->request.output.items[0], NULL, err) &&
                    (!job->request.watch || fxb_live_check(job, transaction, err));
    fxb_transaction_free(transaction);
    return ok;
}

static void list_sources(struct preview *preview)
{
    struct fxb_job *job = preview->job;
    preview->panels = FXB_NEW(job->arena, struct fxb_panel, job->operands.count);
    preview->trackers = FXB_NEW(job->arena, struct tracker, job->operands.count);
    struct fxb_map seen = {0};
    for (int i = 0; i < job->operands.count; i++) {
        const char *source = job->operands.items[i];
        if (fxb_map_get(&seen, source))
            continue;
        fxb_map_put(&seen, job->arena, source, job);
        preview->trackers[preview->count].is_stale = true;
        preview->panels[preview->count++].source = source;
    }
}

static void update_panel(struct fxb_panel *panel, struct fxb_entry *entry)
{
    fxb_arena_free(panel->arena);
    struct fxb_arena *arena = fxb_arena_create();
    *panel = (struct fxb_panel){panel->source, panel->preview_data, .arena = arena};
    for (int i = 0; i < entry->errors.count; i++)
        *FXB_APPEND(arena, panel->errors.items, panel->errors.count) =
            fxb_format(arena, "%s", entry->errors.items[i]);
    for (int i = 0; i < entry->inputs.count; i++) {
        struct fxb_file *input = FXB_APPEND(arena, panel->inputs.items, panel->inputs.count);
        *input = entry->inputs.items[i];
        input->path = fxb_format(arena, "%s", input->path);
    }
    const bool is_done = entry->result == FXB_RESULT_DONE;
    fxb_buffer_free(is_done ? &panel->preview_data : &entry->preview_data);
    if (is_done)
        panel->preview_data = entry->preview_data;
}

/* False if the bake could not go on to every source, for a reason that it has reported. */
static bool bake_stale(struct preview *preview)
{
    /* What a bake keeps in the job's arena would pile up over a day of saves. */
    struct fxb_job *job = preview->job;
    struct fxb_arena *lasting = job->arena;
    const struct fxb_words operands = job->operands;
    job->arena = fxb_arena_create();
    job->operands = (struct fxb_words){0};
    for (int i = 0; i < preview->count; i++)
        if (preview->trackers[i].is_stale)
            fxb_job_add(job, preview->panels[i].source);

    struct fxb_preflight preflight;
    struct fxb_error err;
    bool ok = fxb_bake(job, &preflight, &err) || fxb_job_report(job, NULL, &err);
    struct fxb_entry *entry = preflight.entries;
    for (int i = 0; i < preview->count; i++) {
        if (!preview->trackers[i].is_stale)
            continue;
        ok = ok && entry->result != FXB_RESULT_PENDING;
        preview->trackers[i] = (struct tracker){.did_not_load = entry->frames == 0};
        update_panel(&preview->panels[i], entry++);
    }
    fxb_arena_free(job->arena);
    job->arena = lasting;
    job->operands = operands;
    return ok;
}

/* A file that is missing is no input, so only another attempt shows that it has come. */
static bool loads_differently(const struct fxb_job *job, const struct fxb_panel *panel)
{
    struct fxb_plan *plan;
    struct fxb_error err;
    char *text = fxb_plan_make(job, &(struct fxb_output_specs){0}, panel->source, &plan, &err)
                     ? NULL
                     : fxb_error_text(&err);
    const bool differs = !text || strcmp(text, panel->errors.items[0]) != 0;
    free(text);
    fxb_plan_free(plan);
    return differs;
}

/* False if the deadline came first. */
static bool wait_for_change(struct preview *preview, double deadline)
{
    bool has_change = false;
    for (unsigned tick = 1; !has_change && fxb_now() < deadline; tick++) {
        fxb_sleep(TICK_MILLISECONDS);
        for (int i = 0; i < preview->count; i++) {
            struct tracker *tracker = &preview->trackers[i];
            const struct fxb_panel *panel = &preview->panels[i];
            tracker->is_stale = fxb_watch_sees_change(&tracker->watch, &panel->inputs) ||
                                (tracker->did_not_load && tick % TICKS_BETWEEN_RETRIES == 0 &&
                                 loads_differently(preview->job, panel));
            has_change |= tracker->is_stale;
        }
    }
    return has_change;
}

static void announce(const struct preview *preview, double started, bool is_first)
{
    int failed = 0;
    for (int i = 0; i < preview->count; i++)
        failed += preview->panels[i].errors.count > 0;
    struct fxb_load load = {.arena = fxb_arena_create()};
    fxb_load_notice(&load, "%s in %.2f s%s%s", is_first ? "written" : "updated",
                    fxb_now() - started, failed ? ", with errors" : "",
                    is_first ? "; open it in a browser, and stop watching with Ctrl-C" : "");
    fxb_job_notices(preview->job, preview->job->request.output.items[0], &load);
    fxb_arena_free(load.arena);
}

/* The page goes first, so that it is there when the script sends a browser for it. */
static bool publish(struct preview *preview, struct fxb_error *err)
{
    struct fxb_job *job = preview->job;
    uint64_t version;
    const bool ok = fxb_page_write(job, preview->panels, preview->count, &version, err) &&
                    fxb_live_publish(job, version, err);
    fxb_job_restart_status(job);
    return ok;
}

/* Nothing tells us that a full disk has room again, so the write is retried until the next change.
 * A large page is tried seldom enough to take a tenth of the time. */
static bool retry_publish(struct preview *preview)
{
    struct fxb_error err;
    for (double cost = 0; !wait_for_change(preview, fxb_now() + fmax(1, 10 * cost));) {
        const double started = fxb_now();
        if (publish(preview, &err)) {
            announce(preview, started, false);
            return true;
        }
        cost = fxb_now() - started;
    }
    return false;
}

/* Returns only if it cannot start, or if no source can be baked. */
static void bake_each_change(struct preview *preview)
{
    struct fxb_job *job = preview->job;
    for (bool is_first = true;; is_first = false) {
        const double started = fxb_now();
        if (!bake_stale(preview))
            return;
        struct fxb_error err;
        bool is_published = publish(preview, &err);
        if (is_published) {
            announce(preview, started, is_first);
        } else {
            fxb_job_report(job, NULL, &err);
            if (is_first)
                return;
            fxb_live_fail(&err);
            is_published = retry_publish(preview);
        }
        if (is_published)
            wait_for_change(preview, INFINITY);
        fxb_live_begin_bake();
        fxb_job_restart_status(job);
    }
}

static void keep_error(void *context, const struct fxb_error *err)
{
    struct preview *preview = context;
    preview->last_error = *err;
    if (preview->listener->error)
        preview->listener->error(preview->listener->context, err);
}

static void pass_notice(void *context, const char *source, const char *text)
{
    const struct fxb_listener *listener = ((const struct preview *)context)->listener;
    if (listener->notice)
        listener->notice(listener->context, source, text);
}

/* It listens to the job, so that the page can be told the error that ended it. */
static void watch(struct preview *preview)
{
    struct fxb_job *job = preview->job;
    const struct fxb_listener listener = {keep_error, pass_notice, .context = preview};
    preview->listener = job->listener;
    job->listener = &listener;
    bake_each_change(preview);
    job->listener = preview->listener;
    fxb_live_stop(&preview->last_error);
}

bool fxb_run_preview(struct fxb_job *job, struct fxb_error *err)
{
    job->choose_outputs = fxb_preview_choose_outputs;
    job->consume = fxb_preview_data_make;
    job->place_error = fxb_preview_place_error;
    if (!check_request(job, err) || !check_files(job, err))
        return false;
    struct preview preview = {.job = job};
    list_sources(&preview);
    bool ok = true;
    if (job->request.watch) {
        watch(&preview);
    } else if (bake_stale(&preview) && job->code == FXB_OK) {
        uint64_t version;
        ok = fxb_page_write(job, preview.panels, preview.count, &version, err);
    }
    if (!ok || job->code != FXB_OK)
        fxb_job_restart_status(job);
    for (int i = 0; i < preview.count; i++) {
        fxb_buffer_free(&preview.panels[i].preview_data);
        fxb_arena_free(preview.panels[i].arena);
    }
    return ok;
}

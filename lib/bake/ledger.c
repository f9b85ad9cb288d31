#include "bake/ledger.h"

#include "base/roster.h"

#include <limits.h>
#include <stdlib.h>

struct fxb_ledger {
    pthread_mutex_t lock;
    struct fxb_roster roster;
};

/* Under the path that links lead to. A file that does not exist needs no guard. */
static void list_file(struct fxb_roster *roster, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real) && fxb_roster_folder_of(roster, real) &&
        !fxb_roster_find(roster, real).claim)
        fxb_roster_add(roster, &(struct fxb_series){real, .count = 1});
}

static void list_runs(struct fxb_roster *roster, struct fxb_runs runs)
{
    for (int i = 0; i < runs.count; i++) {
        const struct fxb_series *series = &runs.items[i].series;
        char path[FXB_PATH_SIZE];
        if (fxb_roster_folder_of(roster, series->prefix))
            fxb_roster_add(roster, series);
        /* This adds only what a link among them leads to. */
        for (int j = 0; j < series->count; j++)
            list_file(roster, fxb_series_path(series, j, path));
    }
}

static bool is_listed(struct fxb_roster *roster, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && fxb_roster_find(roster, real).claim;
}

static bool check_unlisted(struct fxb_roster *roster, const struct fxb_series *series,
                           struct fxb_error *err)
{
    char path[FXB_PATH_SIZE];
    for (int i = 0; i < series->count; i++)
        if (is_listed(roster, fxb_series_path(series, i, path)))
            return fxb_reject(err, path, "this file is an input or an output of another source") ||
                   fxb_hint(err, "give each output a path of its own");
    return true;
}

static void release(void *object)
{
    struct fxb_ledger *ledger = object;
    fxb_arena_free(ledger->roster.arena);
    pthread_mutex_destroy(&ledger->lock);
}

struct fxb_ledger *fxb_ledger_create(struct fxb_job *job, const struct fxb_entry *entries,
                                     int count)
{
    struct fxb_ledger *ledger = FXB_NEW(job->arena, struct fxb_ledger, 1);
    pthread_mutex_init(&ledger->lock, NULL);
    ledger->roster.arena = fxb_arena_create();
    fxb_arena_defer(job->arena, release, ledger);
    for (const struct fxb_entry *entry = entries; entry < entries + count; entry++) {
        for (int i = 0; i < entry->inputs.count; i++)
            list_file(&ledger->roster, entry->inputs.items[i].path);
        if (entry->result == FXB_RESULT_FRESH)
            list_runs(&ledger->roster, entry->outputs);
    }
    return ledger;
}

bool fxb_ledger_publish(struct fxb_ledger *ledger, struct fxb_stage *stage, struct fxb_error *err)
{
    if (!ledger)
        return fxb_stage_publish(stage, err);
    pthread_mutex_lock(&ledger->lock);
    const char *const *leftovers;
    for (int i = fxb_stage_leftovers(stage, &leftovers) - 1; i >= 0; i--)
        if (is_listed(&ledger->roster, leftovers[i]))
            fxb_stage_protect(stage, leftovers[i]);
    const struct fxb_runs runs = fxb_stage_runs(stage);
    bool ok = true;
    for (int i = 0; ok && i < runs.count; i++)
        ok = check_unlisted(&ledger->roster, &runs.items[i].series, err);
    ok = ok && fxb_stage_publish(stage, err);
    if (ok)
        list_runs(&ledger->roster, runs);
    pthread_mutex_unlock(&ledger->lock);
    return ok;
}

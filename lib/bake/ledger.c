#include "bake/ledger.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>

/* Files are known by a hash of their real path, which keeps a long list small. */
struct fxb_ledger {
    pthread_mutex_t lock;
    struct fxb_arena *arena;
    void *tree;
};

static int compare_hashes(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* False when the file does not exist. */
static bool identify(const char *path, uint64_t *hash)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return false;
    *hash = fxb_hash_text(real, 0);
    return true;
}

static void list_file(struct fxb_ledger *ledger, const char *path)
{
    uint64_t *hash = FXB_NEW(ledger->arena, uint64_t, 1);
    if (identify(path, hash) && !tsearch(hash, &ledger->tree, compare_hashes))
        fxb_fatal("out of memory");
}

static bool check_unlisted(struct fxb_ledger *ledger, const char *path, struct fxb_error *err)
{
    uint64_t hash;
    return !identify(path, &hash) || !tfind(&hash, &ledger->tree, compare_hashes) ||
           fxb_reject(err, path, "this file is an input or an output of another source") ||
           fxb_hint(err, "give each output a path of its own");
}

static void keep_key(void *key)
{
    (void)key;
}

static void release(void *object)
{
    struct fxb_ledger *ledger = object;
    tdestroy(ledger->tree, keep_key);
    fxb_arena_free(ledger->arena);
    pthread_mutex_destroy(&ledger->lock);
}

struct fxb_ledger *fxb_ledger_create(struct fxb_job *job, const struct fxb_entry *entries,
                                     int count)
{
    struct fxb_ledger *ledger = FXB_NEW(job->arena, struct fxb_ledger, 1);
    pthread_mutex_init(&ledger->lock, NULL);
    ledger->arena = fxb_arena_create();
    fxb_arena_defer(job->arena, release, ledger);
    for (const struct fxb_entry *entry = entries; entry < entries + count; entry++) {
        for (int i = 0; i < entry->inputs.count; i++)
            list_file(ledger, entry->inputs.items[i].path);
        for (int i = 0; entry->result == FXB_RESULT_FRESH && i < entry->outputs.count; i++)
            list_file(ledger, entry->outputs.items[i].path);
    }
    return ledger;
}

bool fxb_ledger_publish(struct fxb_ledger *ledger, struct fxb_stage *stage, struct fxb_error *err)
{
    if (!ledger)
        return fxb_stage_publish(stage, err);
    pthread_mutex_lock(&ledger->lock);
    const char *const *leftovers;
    for (int i = fxb_stage_leftovers(stage, &leftovers) - 1; i >= 0; i--) {
        struct fxb_error unused;
        if (!check_unlisted(ledger, leftovers[i], &unused))
            fxb_stage_protect(stage, leftovers[i]);
    }
    const struct fxb_staged_file *files;
    const int count = fxb_stage_files(stage, &files);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = check_unlisted(ledger, files[i].path, err);
    ok = ok && fxb_stage_publish(stage, err);
    for (int i = 0; ok && i < count; i++)
        list_file(ledger, files[i].path);
    pthread_mutex_unlock(&ledger->lock);
    return ok;
}

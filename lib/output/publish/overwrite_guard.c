/* What a transaction may replace, and what it may remove. */
#include "output/publish/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { IDENTITY_SIZE = 40 };

bool fxb_cannot_write(const char *path, struct fxb_error *err)
{
    return fxb_fail(err, path, "cannot write the file: %s", strerror(errno));
}

uint32_t fxb_file_version(const struct fxb_file_state *state)
{
    return (uint32_t)fxb_hash(&state->written, sizeof state->written, state->identity[1]);
}

static const char *identity_of(const struct fxb_file_state *state, char text[IDENTITY_SIZE])
{
    snprintf(text, IDENTITY_SIZE, "%" PRIx64 ":%" PRIx64, state->identity[0], state->identity[1]);
    return text;
}

static const char *input_at(const struct fxb_transaction *self, const struct fxb_file_state *state)
{
    char identity[IDENTITY_SIZE];
    const char *input = fxb_map_get(&self->inputs, identity_of(state, identity));
    return input || !self->params.parent ? input : input_at(self->params.parent, state);
}

void fxb_transaction_protect(struct fxb_transaction *transaction, const char *input)
{
    struct fxb_arena *arena = transaction->arena;
    struct fxb_file_state state;
    char identity[IDENTITY_SIZE];
    if (!fxb_disk_inspect(input, true, &state) || !state.exists)
        return;
    pthread_mutex_lock(&transaction->lock);
    fxb_map_put(&transaction->inputs, arena, fxb_format(arena, "%s", identity_of(&state, identity)),
                fxb_format(arena, "%s", input));
    pthread_mutex_unlock(&transaction->lock);
}

void fxb_transaction_reserve(struct fxb_transaction *transaction, const struct fxb_series *series)
{
    pthread_mutex_lock(&transaction->lock);
    fxb_path_set_add(&transaction->paths, series);
    pthread_mutex_unlock(&transaction->lock);
}

/* The caller holds both locks. */
static const struct fxb_claim *holder_of(struct fxb_transaction *self, const char *path)
{
    const struct fxb_claim *claim = fxb_path_set_find(&self->paths, path).claim;
    return claim || !self->params.parent ? claim : holder_of(self->params.parent, path);
}

/* Nothing overrides these. */
static bool check_kind(const struct fxb_transaction *self, const char *path, const char *real,
                       struct fxb_file_state *state, struct fxb_error *err)
{
    if (!fxb_disk_inspect(real, true, state))
        return fxb_cannot_write(path, err);
    if (state->exists && !state->is_regular)
        return fxb_reject(err, path, "an output cannot replace a folder, pipe or device");
    const char *input = state->exists ? input_at(self, state) : NULL;
    return !input || fxb_reject(err, path, "this output would replace the input \"%s\"", input) ||
           fxb_hint(err, "give the output another name");
}

static bool check_owner(const struct fxb_transaction *self, const char *path, const char *real,
                        const struct fxb_file_state *state, fxb_recogniser *is_ours,
                        struct fxb_error *err)
{
    if (self->params.is_forced || self->params.diverted)
        return true;
    if (is_ours && state->size && !fxb_file_is(real, is_ours))
        return fxb_reject(err, path, "this file would be replaced, and it is not fxbake's own") ||
               fxb_hint(err, "move it, give the output another name, or use --force");
    return !state->is_read_only ||
           fxb_reject(err, path, "this file would be replaced, and it is read-only") ||
           fxb_hint(err, "make it writable, or use --force");
}

bool fxb_transaction_check(struct fxb_transaction *transaction, const char *path,
                           fxb_recogniser *is_ours, struct fxb_error *err)
{
    struct fxb_file_state state;
    pthread_mutex_lock(&transaction->lock);
    const bool ok = check_kind(transaction, path, path, &state, err);
    pthread_mutex_unlock(&transaction->lock);
    return ok && check_owner(transaction, path, path, &state, is_ours, err);
}

bool fxb_guard_recheck(const struct fxb_transaction *transaction, const struct fxb_claim *claim,
                       const char *path, const char *real, struct fxb_file_state *state,
                       struct fxb_error *err)
{
    return check_kind(transaction, path, real, state, err) &&
           check_owner(transaction, path, real, state,
                       fxb_file_version(state) == claim->approved ? NULL : claim->is_ours, err);
}

static bool check_claim(struct fxb_transaction *self, const char *path, const char *within,
                        fxb_recogniser *is_ours, struct fxb_file_state *state,
                        struct fxb_error *err)
{
    const struct fxb_folder *folder = fxb_path_set_folder_of(&self->paths, path);
    const struct fxb_folder *bound =
        folder && within ? fxb_path_set_folder(&self->paths, within, strlen(within)) : folder;
    char real[FXB_PATH_SIZE], target[FXB_PATH_SIZE];
    if (!bound)
        return fxb_cannot_write(path, err);
    if (!check_kind(self, path, fxb_folder_path(folder, path, real), state, err))
        return false;
    const struct fxb_claim *holder = holder_of(self, path);
    if (holder && holder->marks)
        return fxb_reject(err, path, "two outputs would be written to this path") ||
               fxb_hint(err, "put {name} or {clip} in it, or give each its own");
    if (holder)
        return fxb_reject(err, path, "this file is an input or an output of another source") ||
               fxb_hint(err, "give each output a path of its own");
    if (within && !(fxb_path_is_inside(folder->real, bound->real) &&
                    (!state->exists ||
                     (fxb_disk_resolve(real, target) && fxb_path_is_inside(target, bound->real)))))
        return fxb_reject(err, path, "this output leaves the output folder \"%s\"", within) ||
               fxb_hint(err, "choose the folder with --out-dir, or the path with -o");
    return check_owner(self, path, real, state, is_ours, err);
}

bool fxb_transaction_claim_series(struct fxb_transaction *transaction,
                                  const struct fxb_series *series, const char *within,
                                  fxb_recogniser *is_ours, struct fxb_error *err)
{
    char path[FXB_PATH_SIZE];
    struct fxb_file_state state = {0};
    bool ok = true;
    fxb_transaction_lock_with_parent(transaction);
    for (int i = 0; ok && i < series->count; i++)
        ok = check_claim(transaction, fxb_series_path(series, i, path), within, is_ours, &state,
                         err);
    if (ok && series->count) {
        struct fxb_claim *added = fxb_path_set_add(&transaction->paths, series);
        added->marks = FXB_NEW(transaction->arena, uint32_t, series->count);
        added->is_ours = is_ours;
        added->approved = fxb_file_version(&state);
        if (transaction->params.parent && !transaction->params.is_trial)
            fxb_path_set_add(&transaction->params.parent->paths, series);
    }
    fxb_transaction_unlock_with_parent(transaction);
    return ok;
}

bool fxb_transaction_claim_derived(struct fxb_transaction *transaction, const char *path,
                                   const char *within, fxb_recogniser *is_ours,
                                   struct fxb_error *err)
{
    return fxb_transaction_claim_series(transaction, &(struct fxb_series){path, .count = 1}, within,
                                        is_ours, err);
}

bool fxb_transaction_claim(struct fxb_transaction *transaction, const char *path,
                           const char *within, struct fxb_error *err)
{
    return fxb_transaction_claim_derived(transaction, path, within, NULL, err);
}

bool fxb_transaction_retire(struct fxb_transaction *transaction, const char *path)
{
    struct fxb_file_state state;
    if (!fxb_disk_inspect(path, false, &state) || !state.is_regular ||
        (state.is_read_only && !transaction->params.is_forced))
        return false;
    pthread_mutex_lock(&transaction->lock);
    *FXB_PUSH(transaction->retired, transaction->retired_count) =
        fxb_arena_copy(transaction->arena, path, strlen(path));
    pthread_mutex_unlock(&transaction->lock);
    return true;
}

void fxb_guard_sift_retired(struct fxb_transaction *transaction)
{
    int count = 0;
    for (int i = 0; i < transaction->retired_count; i++) {
        struct fxb_file_state state;
        const char *path = transaction->retired[i];
        if (fxb_disk_inspect(path, false, &state) && state.is_regular &&
            !input_at(transaction, &state) && !holder_of(transaction, path))
            transaction->retired[count++] = path;
    }
    transaction->retired_count = count;
}

int fxb_transaction_leftovers(struct fxb_transaction *transaction, const char *const **paths)
{
    fxb_transaction_lock_with_parent(transaction);
    fxb_guard_sift_retired(transaction);
    *paths = transaction->retired;
    const int count = transaction->retired_count;
    fxb_transaction_unlock_with_parent(transaction);
    return count;
}

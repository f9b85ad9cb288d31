#include "output/publish/internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXTENSION = 16 };

/* A file's mark. With IS_EQUAL, its higher bits tell which version it was compared with. */
enum { IS_STAGED = 1, IS_EQUAL = 2, HAS_BACKUP = 4, IS_PUBLISHED = 8, FLAGS = 15 };

struct walk {
    struct fxb_claimed_file file;
    int claim, next;
};

static const char *copy_of(struct fxb_arena *arena, const char *path)
{
    return fxb_arena_copy(arena, path, strlen(path));
}

struct fxb_transaction *fxb_transaction_create(const struct fxb_transaction_params *params)
{
    struct fxb_transaction *self = fxb_alloc(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    self->arena = self->paths.arena = fxb_arena_create();
    if (params)
        self->params = *params;
    if (self->params.diverted)
        self->params.diverted = copy_of(self->arena, self->params.diverted);
    return self;
}

void fxb_transaction_free(struct fxb_transaction *transaction)
{
    if (!transaction)
        return;
    /* Newest first, since a folder made for an earlier one may hold a later one. */
    while (transaction->temporary_count)
        fxb_temporary_free(transaction->temporaries[--transaction->temporary_count]);
    free(transaction->temporaries);
    free(transaction->retired);
    free(transaction->sets);
    fxb_arena_free(transaction->arena);
    pthread_mutex_destroy(&transaction->lock);
    free(transaction);
}

bool fxb_transaction_is_diverted(const struct fxb_transaction *transaction)
{
    return transaction->params.diverted != NULL;
}

void fxb_transaction_lock_with_parent(struct fxb_transaction *transaction)
{
    pthread_mutex_lock(&transaction->lock);
    if (transaction->params.parent)
        pthread_mutex_lock(&transaction->params.parent->lock);
}

void fxb_transaction_unlock_with_parent(struct fxb_transaction *transaction)
{
    if (transaction->params.parent)
        pthread_mutex_unlock(&transaction->params.parent->lock);
    pthread_mutex_unlock(&transaction->lock);
}

static uint32_t equal_mark(const struct fxb_file_state *state)
{
    return fxb_file_version(state) * (FLAGS + 1) | IS_EQUAL | IS_STAGED;
}

static const char *path_of(struct fxb_claimed_file file, char path[FXB_PATH_SIZE])
{
    return fxb_series_path(&file.claim->files.series, file.index, path);
}

/* It keeps its extension, for writers and readers that go by that. */
static const char *temporary_path(struct fxb_claimed_file file, const char *role,
                                  char path[FXB_PATH_SIZE])
{
    char own[FXB_PATH_SIZE];
    snprintf(path, FXB_PATH_SIZE, "%s/%s%d%.*s", fxb_temporary_path(file.claim->folder->temporary),
             role, file.claim->serial + file.index, MAX_EXTENSION,
             fxb_path_extension(path_of(file, own)));
    return path;
}

bool fxb_transaction_blame(const struct fxb_transaction *transaction, struct fxb_error *err)
{
    if (!transaction->params.diverted)
        return false;
    snprintf(err->file, sizeof err->file, "%s", transaction->params.diverted);
    return fxb_hint(err, "set TMPDIR to a folder that can be written, and has room");
}

static bool cannot_stage(const struct fxb_transaction *self, const char *path,
                         struct fxb_error *err)
{
    if (!self->params.diverted)
        return fxb_cannot_write(path, err);
    return fxb_fail(err, path, "cannot write a temporary file: %s", strerror(errno)) ||
           fxb_transaction_blame(self, err);
}

static bool make_temporary(struct fxb_transaction *self, struct fxb_folder *folder)
{
    const char *diverted = self->params.diverted;
    const char *within = diverted ? fxb_folder_resolve(self->arena, diverted) : folder->real;
    folder->temporary = within ? fxb_temporary_create(within) : NULL;
    if (folder->temporary)
        *FXB_PUSH(self->temporaries, self->temporary_count) = folder->temporary;
    return folder->temporary != NULL;
}

/* Finds the claimed file, and where to write it. */
static bool begin(struct fxb_transaction *self, const char *path, struct fxb_claimed_file *file,
                  char staged[FXB_PATH_SIZE], struct fxb_error *err)
{
    fxb_temporary_block_if_abandoned();
    pthread_mutex_lock(&self->lock);
    *file = fxb_path_set_find(&self->paths, path);
    struct fxb_folder *folder = file->claim && file->claim->marks ? file->claim->folder : NULL;
    const bool ok =
        folder ? folder->temporary || make_temporary(self, folder) || cannot_stage(self, path, err)
               : fxb_fail(err, path, "this output was not declared before writing");
    pthread_mutex_unlock(&self->lock);
    if (ok)
        temporary_path(*file, "new", staged);
    return ok;
}

/* Comparing here, and not on publishing, shares the work among the writers' threads. Without the
 * bytes, the hash decides. */
static void record(struct fxb_transaction *self, struct fxb_claimed_file file, const char *path,
                   const void *bytes, uint64_t size, uint64_t hash)
{
    struct fxb_claim *claim = file.claim;
    char real[FXB_PATH_SIZE];
    struct fxb_file_state state;
    const bool is_equal =
        fxb_disk_inspect(fxb_folder_path(claim->folder, path, real), true, &state) &&
        state.exists && state.size == size &&
        (bytes ? fxb_file_holds(real, 0, bytes, size) : fxb_file_has_hash(real, size, hash));
    pthread_mutex_lock(&self->lock);
    claim->marks[file.index] = is_equal ? equal_mark(&state) : IS_STAGED;
    claim->files.hash += fxb_file_set_term(file.index, hash);
    claim->staged_count++;
    self->staged_count++;
    self->staged_bytes += (int64_t)size;
    pthread_mutex_unlock(&self->lock);
}

bool fxb_transaction_write(struct fxb_transaction *transaction, const char *path, const void *bytes,
                           size_t size, struct fxb_error *err)
{
    char staged[FXB_PATH_SIZE];
    struct fxb_claimed_file file;
    if (!begin(transaction, path, &file, staged, err))
        return false;
    if (!fxb_file_create(staged, bytes, size))
        return cannot_stage(transaction, path, err);
    record(transaction, file, path, bytes, size, fxb_hash(bytes, size, 0));
    return true;
}

bool fxb_transaction_begin_file(struct fxb_transaction *transaction, const char *path,
                                const char **staged_path, struct fxb_error *err)
{
    char staged[FXB_PATH_SIZE];
    struct fxb_claimed_file file;
    if (!begin(transaction, path, &file, staged, err))
        return false;
    *staged_path = fxb_transaction_file(transaction, transaction->arena, path).staged_path;
    return true;
}

bool fxb_transaction_end_file(struct fxb_transaction *transaction, const char *path,
                              struct fxb_error *err)
{
    char staged[FXB_PATH_SIZE];
    struct fxb_claimed_file file;
    if (!begin(transaction, path, &file, staged, err))
        return false;
    uint64_t size, hash;
    if (!fxb_file_hash(staged, &size, &hash))
        return cannot_stage(transaction, path, err);
    record(transaction, file, path, NULL, size, hash);
    return true;
}

struct fxb_file_sets fxb_transaction_file_sets(struct fxb_transaction *transaction)
{
    pthread_mutex_lock(&transaction->lock);
    const struct fxb_path_set *paths = &transaction->paths;
    struct fxb_file_sets sets = {0};
    sets.items = transaction->sets =
        fxb_realloc(transaction->sets, (size_t)paths->claim_count, sizeof *sets.items);
    for (int i = 0; i < paths->claim_count; i++)
        if (paths->claims[i]->staged_count == paths->claims[i]->files.series.count)
            sets.items[sets.count++] = paths->claims[i]->files;
    pthread_mutex_unlock(&transaction->lock);
    return sets;
}

struct fxb_staged_file fxb_transaction_file(struct fxb_transaction *transaction,
                                            struct fxb_arena *arena, const char *path)
{
    char staged[FXB_PATH_SIZE];
    pthread_mutex_lock(&transaction->lock);
    const struct fxb_claimed_file file = fxb_path_set_find(&transaction->paths, path);
    const struct fxb_staged_file found = {path, copy_of(arena, temporary_path(file, "new", staged)),
                                          file.claim->marks[file.index] & IS_EQUAL};
    pthread_mutex_unlock(&transaction->lock);
    return found;
}

int fxb_transaction_count(struct fxb_transaction *transaction, int64_t *bytes)
{
    pthread_mutex_lock(&transaction->lock);
    const int count = transaction->staged_count;
    *bytes = transaction->staged_bytes;
    pthread_mutex_unlock(&transaction->lock);
    return count;
}

/* Steps through the staged files, in the order claimed. Start from {0}. */
static bool next_staged(const struct fxb_transaction *self, struct walk *walk)
{
    for (; walk->claim < self->paths.claim_count; walk->claim++, walk->next = 0) {
        struct fxb_claim *claim = self->paths.claims[walk->claim];
        while (claim->marks && walk->next < claim->files.series.count) {
            walk->file = (struct fxb_claimed_file){claim, walk->next++};
            if (claim->marks[walk->file.index] & IS_STAGED)
                return true;
        }
    }
    return false;
}

static bool publish_file(const struct fxb_transaction *self, struct fxb_claimed_file file,
                         struct fxb_error *err)
{
    char path[FXB_PATH_SIZE], real[FXB_PATH_SIZE], temporary[FXB_PATH_SIZE];
    uint32_t *mark = &file.claim->marks[file.index];
    struct fxb_file_state state;
    fxb_folder_path(file.claim->folder, path_of(file, path), real);
    /* It may have been made, edited or locked while the frames were rendered. */
    if (!fxb_guard_recheck(self, file.claim, path, real, &state, err))
        return false;
    if (state.exists && *mark == equal_mark(&state))
        return true;
    if (state.exists && !fxb_disk_back_up(real, temporary_path(file, "old", temporary)))
        return fxb_cannot_write(path, err);
    *mark |= state.exists ? HAS_BACKUP : 0;
    if (!fxb_disk_move(temporary_path(file, "new", temporary), real, state.exists ? &state : NULL))
        return fxb_cannot_write(path, err);
    *mark |= IS_PUBLISHED;
    return true;
}

static void restore_file(struct fxb_claimed_file file)
{
    char path[FXB_PATH_SIZE], real[FXB_PATH_SIZE];
    const uint32_t mark = file.claim->marks[file.index];
    fxb_folder_path(file.claim->folder, path_of(file, path), real);
    if (mark & HAS_BACKUP)
        fxb_disk_move(temporary_path(file, "old", path), real, NULL);
    else if (mark & IS_PUBLISHED)
        fxb_disk_remove(real);
}

static bool remove_retired(struct fxb_transaction *self, struct fxb_error *err)
{
    for (int i = 0; i < self->retired_count; i++) {
        const char *path = self->retired[i];
        if (fxb_disk_remove(path))
            self->retired[self->removed_count++] = path;
        else if (errno != ENOENT)
            return fxb_fail(err, path, "cannot remove this leftover file: %s", strerror(errno));
    }
    return true;
}

bool fxb_transaction_publish(struct fxb_transaction *transaction, struct fxb_error *err)
{
    /* No sibling may claim a leftover's path before it is gone. */
    const bool has_retired = transaction->retired_count > 0;
    if (has_retired)
        fxb_transaction_lock_with_parent(transaction);
    fxb_guard_sift_retired(transaction);
    bool ok = true;
    fxb_temporary_hold();
    for (struct walk walk = {0}; ok && next_staged(transaction, &walk);)
        ok = publish_file(transaction, walk.file, err);
    for (struct walk walk = {0}; !ok && next_staged(transaction, &walk);)
        restore_file(walk.file);
    ok = ok && remove_retired(transaction, err);
    fxb_temporary_release();
    if (has_retired)
        fxb_transaction_unlock_with_parent(transaction);
    return ok;
}

int fxb_transaction_removed(const struct fxb_transaction *transaction, const char *const **paths)
{
    *paths = transaction->retired;
    return transaction->removed_count;
}

void fxb_transaction_abandon_all(void)
{
    fxb_temporary_abandon_all();
}

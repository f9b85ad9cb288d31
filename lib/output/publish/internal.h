/* What the files of this folder share. */
#ifndef FXB_OUTPUT_PUBLISH_INTERNAL_H
#define FXB_OUTPUT_PUBLISH_INTERNAL_H

#include "base/hash.h"
#include "base/map.h"
#include "output/publish/transaction.h"
#include "platform/temporary_folder.h"

#include <pthread.h>

/* path_set.c: paths, under any spelling of their folders. Start from {.arena = ...}. */
struct fxb_path_set {
    struct fxb_arena *arena;
    struct fxb_map folders; /* by each spelling, the real one among them */
    struct fxb_claim **claims;
    int claim_count, file_count;
};

struct fxb_folder {
    const char *real;      /* from fxb_folder_resolve */
    struct fxb_map lone;   /* claims of one file, by its name */
    struct fxb_map series; /* chains of the others, by the name of their prefix */
    struct fxb_temporary *temporary;
};

/* Paths that were added together. It holds no text for each, so a long sequence costs little. */
struct fxb_claim {
    struct fxb_file_set files;
    struct fxb_series key; /* its names, as the system tells them apart */
    struct fxb_folder *folder;
    struct fxb_claim *next;
    int serial;      /* of its first file, among all the set's */
    uint32_t *marks; /* one for each file; NULL if they are only reserved */
    int staged_count;
    fxb_recogniser *is_ours; /* NULL if any file may be replaced */
    uint32_t approved;       /* the version of the file that passed that test */
};

struct fxb_claimed_file {
    struct fxb_claim *claim; /* NULL if the path is free */
    int index;
};

/* The folder that the first `length` characters name. NULL, with errno, if there can be none. */
struct fxb_folder *fxb_path_set_folder(struct fxb_path_set *set, const char *path, size_t length);
struct fxb_folder *fxb_path_set_folder_of(struct fxb_path_set *set, const char *path);
struct fxb_claimed_file fxb_path_set_find(struct fxb_path_set *set, const char *path);
/* Copies the series. NULL if it can have no folder. */
struct fxb_claim *fxb_path_set_add(struct fxb_path_set *set, const struct fxb_series *series);
/* The path in its real folder. Returns `real`. */
const char *fxb_folder_path(const struct fxb_folder *folder, const char *path,
                            char real[FXB_PATH_SIZE]);

struct fxb_transaction {
    struct fxb_transaction_params params;
    pthread_mutex_t lock; /* a child takes its own before its parent's */
    struct fxb_arena *arena;
    struct fxb_path_set paths;
    struct fxb_map inputs;     /* their paths, by identity */
    struct fxb_file_set *sets; /* what fxb_transaction_file_sets last gave */
    struct fxb_temporary **temporaries;
    const char **retired;
    int staged_count, temporary_count, retired_count, removed_count;
    int64_t staged_bytes;
};

void fxb_transaction_lock_with_parent(struct fxb_transaction *transaction);
void fxb_transaction_unlock_with_parent(struct fxb_transaction *transaction);

/* overwrite_guard.c. Looks again at a claimed file, which is at `real`. Allocates nothing. */
bool fxb_guard_recheck(const struct fxb_transaction *transaction, const struct fxb_claim *claim,
                       const char *path, const char *real, struct fxb_file_state *state,
                       struct fxb_error *err);
/* Keeps the retired files that may be removed. If there are any, the caller holds both locks. */
void fxb_guard_sift_retired(struct fxb_transaction *transaction);
/* Changes when the file is written or replaced. */
uint32_t fxb_file_version(const struct fxb_file_state *state);
/* Gives errno's cause. Returns false. */
bool fxb_cannot_write(const char *path, struct fxb_error *err);

/* file_set.c. A set's hash is the sum of these, which may be added in any order. */
uint64_t fxb_file_set_term(int index, uint64_t file_hash);

#endif

/* An output transaction: files are claimed before rendering, written to temporary folders, and
 * published together once all of them are whole. This is the module's only public header. */
#ifndef FXB_OUTPUT_PUBLISH_TRANSACTION_H
#define FXB_OUTPUT_PUBLISH_TRANSACTION_H

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"

#include <stdint.h>

/* All functions but publish and free may be called from many threads at once. */
struct fxb_transaction;

struct fxb_transaction_params {
    /* NULL, or one without a parent that outlives this, and has all its inputs by now. Its children
     * replace and remove none of its files, nor each other's. */
    struct fxb_transaction *parent;
    /* For files that are only read and never published: they are kept under this folder, so that
     * nothing is made beside the destinations. */
    const char *diverted;
    bool is_trial;  /* it only tries its claims, so its parent does not keep them */
    bool is_forced; /* it replaces files that are read-only, or are not ours */
};

struct fxb_staged_file {
    const char *path;        /* the destination */
    const char *staged_path; /* where its bytes lie until they are published */
    bool is_unchanged;       /* the destination had the same bytes */
};

/* Files that were claimed together, known by one hash however many they are. */
struct fxb_file_set {
    struct fxb_series series;
    uint64_t hash;
};

struct fxb_file_sets {
    struct fxb_file_set *items;
    int count;
};

/* `params` may be NULL. */
struct fxb_transaction *fxb_transaction_create(const struct fxb_transaction_params *params);
/* Removes whatever was not published, and the folders that were made for it. */
void fxb_transaction_free(struct fxb_transaction *transaction);

/* Whether its files are only to be read, and never published. */
bool fxb_transaction_is_diverted(const struct fxb_transaction *transaction);

/* Names an input: no output may replace it, by any path or link. */
void fxb_transaction_protect(struct fxb_transaction *transaction, const char *input);
/* Keeps these paths from being claimed or retired. */
void fxb_transaction_reserve(struct fxb_transaction *transaction, const struct fxb_series *series);
/* Declares a destination before rendering starts. Refuses an input, a folder, a read-only file, a
 * path that is taken, and, unless `within` is NULL, one that leaves that folder by any route. */
bool fxb_transaction_claim(struct fxb_transaction *transaction, const char *path,
                           const char *within, struct fxb_error *err);
/* For a name that the user did not write out: also refuses a file that is not ours, unless it is
 * empty. With a NULL `is_ours` it is a plain claim. */
bool fxb_transaction_claim_derived(struct fxb_transaction *transaction, const char *path,
                                   const char *within, fxb_recogniser *is_ours,
                                   struct fxb_error *err);
/* The same, for each file of a series. */
bool fxb_transaction_claim_series(struct fxb_transaction *transaction,
                                  const struct fxb_series *series, const char *within,
                                  fxb_recogniser *is_ours, struct fxb_error *err);
/* Refuses the file at the path as that would, but claims nothing. */
bool fxb_transaction_check(struct fxb_transaction *transaction, const char *path,
                           fxb_recogniser *is_ours, struct fxb_error *err);

/* Stages a whole file for a claimed path, creating missing folders. */
bool fxb_transaction_write(struct fxb_transaction *transaction, const char *path, const void *bytes,
                           size_t size, struct fxb_error *err);
/* For writers that need a real file: the caller creates and closes *staged_path, which the
 * transaction owns, and then calls fxb_transaction_end_file. */
bool fxb_transaction_begin_file(struct fxb_transaction *transaction, const char *path,
                                const char **staged_path, struct fxb_error *err);
bool fxb_transaction_end_file(struct fxb_transaction *transaction, const char *path,
                              struct fxb_error *err);
/* For such a writer's failure: if the files are diverted, moves it from the destination to that
 * folder. Returns false. */
bool fxb_transaction_blame(const struct fxb_transaction *transaction, struct fxb_error *err);
/* Removes a leftover file on publishing, unless it is an input or its path is taken. False for one
 * that must stay: a link, or a read-only file. */
bool fxb_transaction_retire(struct fxb_transaction *transaction, const char *path);

/* The claims whose files are all staged, in the order claimed. Valid until the next call. */
struct fxb_file_sets fxb_transaction_file_sets(struct fxb_transaction *transaction);
/* One of their files, by its path, which is borrowed. */
struct fxb_staged_file fxb_transaction_file(struct fxb_transaction *transaction,
                                            struct fxb_arena *arena, const char *path);
/* How many files are staged, and their size. */
int fxb_transaction_count(struct fxb_transaction *transaction, int64_t *bytes);
/* The files that publishing would remove. Valid until the transaction next changes. */
int fxb_transaction_leftovers(struct fxb_transaction *transaction, const char *const **paths);

/* Renames each file into place, with the mode of the one that it replaces. One whose bytes would
 * not change keeps its modification time. On failure, the earlier files are there again. */
bool fxb_transaction_publish(struct fxb_transaction *transaction, struct fxb_error *err);
/* The leftovers that publishing has removed. */
int fxb_transaction_removed(const struct fxb_transaction *transaction, const char *const **paths);
/* Whether the files on disk are those that were hashed. */
bool fxb_file_set_is_on_disk(const struct fxb_file_set *set, struct fxb_pool *pool);

/* Removes the unpublished files of every transaction, for a process that is about to die. Any
 * thread may call it, but not a signal handler. Later writes fail or block. */
void fxb_transaction_abandon_all(void);

#endif

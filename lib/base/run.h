/* Files that were written together, known by one hash, so that a record of them is of one size
 * however many they are. */
#ifndef FXB_BASE_RUN_H
#define FXB_BASE_RUN_H

#include "base/path.h"
#include "base/pool.h"

#include <stdint.h>

struct fxb_run {
    struct fxb_series series;
    uint64_t hash; /* the sum of its files' terms, which may be added in any order */
};

struct fxb_runs {
    struct fxb_run *items;
    int count;
};

/* For the file at `index`, whose own fxb_hash is `hash`. */
uint64_t fxb_run_term(int index, uint64_t hash);
/* Whether the files on disk are those that were hashed. */
bool fxb_run_is_on_disk(const struct fxb_run *run, struct fxb_pool *pool);

#endif

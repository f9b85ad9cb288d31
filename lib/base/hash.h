/* Content hashes (XXH3). */
#ifndef FXB_BASE_HASH_H
#define FXB_BASE_HASH_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Pass one result as the next seed to hash several pieces. */
uint64_t fxb_hash(const void *bytes, size_t size, uint64_t seed);
uint64_t fxb_hash_text(const char *text, uint64_t seed);
/* The size of a regular file, and its fxb_hash with seed 0. False if it cannot be read. */
bool fxb_file_hash(const char *path, uint64_t *size, uint64_t *hash);
/* Whether the path is a regular file with this size and hash. */
bool fxb_file_has_hash(const char *path, uint64_t size, uint64_t hash);

#endif

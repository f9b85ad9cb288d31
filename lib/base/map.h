/* A table keyed by text. */
#ifndef FXB_BASE_MAP_H
#define FXB_BASE_MAP_H

#include "base/memory.h"

/* Start from {0}. */
struct fxb_map {
    struct fxb_map_entry *entries;
    size_t count, capacity;
};

/* NULL when the key is absent. */
void *fxb_map_get(const struct fxb_map *map, const char *key);
/* The key is borrowed. The arena owns the table. */
void fxb_map_put(struct fxb_map *map, struct fxb_arena *arena, const char *key, void *value);

#endif

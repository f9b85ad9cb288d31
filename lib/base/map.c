#include "base/map.h"

#include "base/hash.h"

#include <string.h>

struct fxb_map_entry {
    const char *key;
    void *value;
};

/* The key's entry, or the empty one where it would go. The table is never more than half full. */
static struct fxb_map_entry *slot_of(const struct fxb_map *map, const char *key)
{
    for (size_t i = fxb_hash_text(key, 0);; i++) {
        struct fxb_map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0)
            return entry;
    }
}

void *fxb_map_get(const struct fxb_map *map, const char *key)
{
    return map->capacity ? slot_of(map, key)->value : NULL;
}

void fxb_map_put(struct fxb_map *map, struct fxb_arena *arena, const char *key, void *value)
{
    if (2 * map->count >= map->capacity) {
        const struct fxb_map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 16;
        map->entries = FXB_NEW(arena, struct fxb_map_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *slot_of(map, old.entries[i].key) = old.entries[i];
    }
    struct fxb_map_entry *entry = slot_of(map, key);
    map->count += !entry->key;
    *entry = (struct fxb_map_entry){key, value};
}

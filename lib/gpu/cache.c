#include "gpu/internal.h"

#include <stdlib.h>
#include <string.h>

#define LASTING_BYTES ((size_t)128 << 20)

/* Where the key is, or would go. */
static size_t place_of(const struct fxb_device *device, uint64_t key)
{
    size_t low = 0, high = device->cache_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (device->cache[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *fxb_cache_find(struct fxb_device *device, uint64_t key)
{
    const size_t at = place_of(device, key);
    if (at == device->cache_count || device->cache[at].key != key)
        return NULL;
    device->cache[at].last_used = device->tick;
    return device->cache[at].object;
}

void fxb_cache_keep(struct fxb_device *device, struct fxb_cached entry)
{
    const size_t at = place_of(device, entry.key), after = device->cache_count - at;
    FXB_PUSH(device->cache, device->cache_count)->key = 0;
    memmove(&device->cache[at + 1], &device->cache[at], after * sizeof entry);
    entry.last_used = device->tick;
    entry.is_blank = device->is_dry && !entry.outlasts_dry_run;
    device->cache[at] = entry;
    *(entry.is_lasting ? &device->lasting_bytes : &device->passing_bytes) += entry.bytes;
}

bool fxb_cache_has_room(const struct fxb_device *device, size_t bytes)
{
    return device->passing_bytes + bytes <= device->passing_limit;
}

void fxb_cache_offer(struct fxb_device *device, struct fxb_arena *arena, struct fxb_cached entry)
{
    if (entry.is_lasting ? device->lasting_bytes < 4 * LASTING_BYTES
                         : fxb_cache_has_room(device, entry.bytes))
        fxb_cache_keep(device, entry);
    else
        fxb_arena_defer(arena, entry.release, entry.object);
}

void fxb_cache_offer_texture(uint64_t key, struct fxb_texture *texture)
{
    const size_t bytes = fxb_texture_bytes(texture);
    if (fxb_cache_has_room(texture->device, bytes) && !fxb_cache_find(texture->device, key))
        fxb_cache_keep(texture->device, (struct fxb_cached){.key = key,
                                                            .object = fxb_texture_hold(texture),
                                                            .release = fxb_texture_release,
                                                            .bytes = bytes});
}

void fxb_cache_size_for(struct fxb_device *device, int width, int height)
{
    const size_t least = (size_t)512 << 20, most = (size_t)2 << 30;
    /* Twenty frames of half floats. */
    const size_t bytes = 160 * (size_t)width * (size_t)height;
    device->passing_limit = bytes < least ? least : bytes > most ? most : bytes;
}

size_t fxb_cache_count(const struct fxb_device *device)
{
    return device->cache_count;
}

static void evict(struct fxb_device *device, uint64_t passing_before, uint64_t lasting_before)
{
    size_t kept = 0;
    for (size_t i = 0; i < device->cache_count; i++) {
        const struct fxb_cached *entry = &device->cache[i];
        if (!entry->is_blank &&
            entry->last_used >= (entry->is_lasting ? lasting_before : passing_before)) {
            device->cache[kept++] = *entry;
            continue;
        }
        *(entry->is_lasting ? &device->lasting_bytes : &device->passing_bytes) -= entry->bytes;
        entry->release(entry->object);
    }
    device->cache_count = kept;
}

void fxb_cache_tick(struct fxb_device *device)
{
    if (device->is_dry)
        return;
    /* Two frames' grace, since several players may take turns. */
    const uint64_t recent = device->tick > 2 ? device->tick - 2 : 0;
    evict(device, recent, 0);
    /* Over its room, what lasts goes too, the longest unused first. */
    for (uint64_t age = device->tick / 2; age > 2 && device->lasting_bytes > LASTING_BYTES;
         age /= 2)
        evict(device, recent, device->tick - age);
    fxb_textures_trim(device, recent, true);
    device->table_bytes = 0;
    device->tick++;
}

void fxb_cache_end_dry_run(struct fxb_device *device)
{
    evict(device, 0, 0);
}

void fxb_cache_empty(struct fxb_device *device)
{
    evict(device, UINT64_MAX, UINT64_MAX);
    fxb_textures_trim(device, UINT64_MAX, true);
}

void fxb_cache_shed(struct fxb_device *device)
{
    if (device->lasting_bytes + device->passing_bytes > LASTING_BYTES)
        fxb_cache_empty(device);
}

/* The one cache: programs, textures and finished pictures, each under a hash of all that it depends
 * on. It is shared by all documents on a device. */
#ifndef FXB_GPU_CACHE_H
#define FXB_GPU_CACHE_H

#include "gpu/texture.h"

struct fxb_cached {
    uint64_t key, last_used;
    void *object;
    void (*release)(void *);
    size_t bytes;
    bool is_lasting;       /* it stays while there is room; the rest goes once it is not used */
    bool outlasts_dry_run; /* it holds nothing that is drawn */
    bool is_blank;         /* the cache's own: it was made in a dry run */
};

/* Frees what has not been used lately. Call it between frames. */
void fxb_cache_tick(struct fxb_device *device);
/* Empties a cache that has outgrown its room. Call it between documents. */
void fxb_cache_shed(struct fxb_device *device);
/* How much may be offered, going by the pixels of a frame. */
void fxb_cache_size_for(struct fxb_device *device, int width, int height);
size_t fxb_cache_count(const struct fxb_device *device);

/* NULL when absent. What is found or kept stays until at least the next tick. */
void *fxb_cache_find(struct fxb_device *device, uint64_t key);
void fxb_cache_keep(struct fxb_device *device, struct fxb_cached entry);
bool fxb_cache_has_room(const struct fxb_device *device, size_t bytes);
/* For what each of a frame's layers may make: once the cache is full, the arena takes it. */
void fxb_cache_offer(struct fxb_device *device, struct fxb_arena *arena, struct fxb_cached entry);
/* Takes a hold of its own, if there is room and the key is new. */
void fxb_cache_offer_texture(uint64_t key, struct fxb_texture *texture);

#endif

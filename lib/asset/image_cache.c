/* Decoded images, shared by all documents of the process and found by their files' content. */
#include "asset/image.h"

#include "base/limits.h"

#include <pthread.h>
#include <stdlib.h>

/* What is kept of images that no document is using. */
enum { MAX_IDLE_BYTES = 128 << 20, MAX_IDLE_IMAGES = 256 };

struct entry {
    struct entry *next;
    uint64_t file_hash;
    size_t file_size;
    int users;
    pthread_mutex_t decoding;
    struct fxb_image image; /* no pixels until it has been decoded */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry *entries; /* the most recently wanted first */

static struct entry *acquire(const struct fxb_source *file)
{
    pthread_mutex_lock(&lock);
    struct entry **link = &entries;
    while (*link && ((*link)->file_hash != file->hash || (*link)->file_size != file->size))
        link = &(*link)->next;
    struct entry *entry = *link;
    if (entry) {
        *link = entry->next;
    } else {
        entry = fxb_alloc(1, sizeof *entry);
        *entry = (struct entry){.file_hash = file->hash, .file_size = file->size};
        pthread_mutex_init(&entry->decoding, NULL);
    }
    entry->next = entries;
    entries = entry;
    entry->users++;
    pthread_mutex_unlock(&lock);
    return entry;
}

static void evict_idle(void)
{
    size_t bytes = 0, count = 0;
    for (struct entry **link = &entries, *entry; (entry = *link);) {
        const size_t size =
            entry->users ? 0 : 4 * (size_t)entry->image.width * (size_t)entry->image.height;
        if (entry->users || (bytes + size <= MAX_IDLE_BYTES && count++ < MAX_IDLE_IMAGES)) {
            bytes += size;
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        pthread_mutex_destroy(&entry->decoding);
        free((void *)entry->image.pixels);
        free(entry);
    }
}

static void release(void *object)
{
    struct entry *entry = object;
    pthread_mutex_lock(&lock);
    if (--entry->users == 0)
        evict_idle();
    pthread_mutex_unlock(&lock);
}

bool fxb_image_load(struct fxb_load *load, const char *path, const struct fxb_image **out,
                    struct fxb_error *err)
{
    const struct fxb_source *file;
    if (!fxb_load_file(load, path, FXB_MAX_ASSET_BYTES, &file, err))
        return false;
    struct entry *entry = acquire(file);
    fxb_arena_defer(load->arena, release, entry);
    pthread_mutex_lock(&entry->decoding);
    const bool ok = entry->image.pixels ||
                    fxb_image_decode(file->path, file->bytes, file->size, &entry->image, err);
    pthread_mutex_unlock(&entry->decoding);
    if (ok)
        *out = &entry->image;
    return ok;
}

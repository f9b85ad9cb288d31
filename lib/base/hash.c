#include "base/hash.h"

#include "base/error.h"
#include "base/file.h"

#include <string.h>
#include <xxhash.h>

uint64_t fxb_hash(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t fxb_hash_text(const char *text, uint64_t seed)
{
    return fxb_hash(text, strlen(text), seed);
}

bool fxb_file_hash(const char *path, uint64_t *size, uint64_t *hash)
{
    uint64_t length;
    const int fd = fxb_file_open(path, &length);
    if (fd < 0)
        return false;
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        fxb_fatal("out of memory");
    XXH3_64bits_reset(state);
    bool ok = true;
    char chunk[65536];
    for (*size = 0; ok && *size < length;) {
        const ptrdiff_t got = fxb_file_read(fd, chunk, sizeof chunk);
        ok = got > 0 && XXH3_64bits_update(state, chunk, (size_t)got) == XXH_OK;
        *size += (uint64_t)got;
    }
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    fxb_file_close(fd);
    return ok;
}

bool fxb_file_has_hash(const char *path, uint64_t size, uint64_t hash)
{
    struct fxb_file_state state;
    uint64_t own_size, own_hash;
    return fxb_disk_inspect(path, true, &state) && state.size == size &&
           fxb_file_hash(path, &own_size, &own_hash) && own_size == size && own_hash == hash;
}

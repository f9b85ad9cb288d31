#include "platform/memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

bool fxb_memory_is_available(size_t size)
{
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return false;
    munmap(room, size);
    return true;
}

void fxb_memory_trim(void)
{
    malloc_trim(0);
}

void fxb_memory_keep_freed(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

void fxb_memory_use_large_pages(size_t size)
{
    void *room;
    if (posix_memalign(&room, (size_t)getpagesize(), size) != 0)
        return;
    madvise(room, size, MADV_HUGEPAGE);
    free(room);
}

#include "platform/memory.h"

#include <malloc.h>
#include <windows.h>

bool fxb_memory_is_available(size_t size)
{
    void *room = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return room && VirtualFree(room, 0, MEM_RELEASE);
}

void fxb_memory_trim(void)
{
    _heapmin();
}

/* Windows' heap has no such settings. */
void fxb_memory_keep_freed(void)
{
}

void fxb_memory_use_large_pages(size_t size)
{
    (void)size;
}

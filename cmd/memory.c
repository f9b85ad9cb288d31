/* A failed allocation ends the program with a message, in whichever library it happens: drivers and
 * codecs would crash on some, and after others go on to give a wrong picture. */
#include "fxbake.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Callers do check a request this large, and may have a better message: a damaged file that claims
 * a huge size is bad input, and the other sources can still be baked. */
enum { CHECKED_BYTES = 256 << 20 };

static int messages = STDERR_FILENO;

/* The library points standard error elsewhere while a driver starts. */
__attribute__((constructor)) static void keep_error_stream(void)
{
    messages = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static void run_out(size_t size)
{
    static const char message[] = "fxbake: error: out of memory\n";
    static atomic_flag has_run_out = ATOMIC_FLAG_INIT;
    if (size == 0 || size >= CHECKED_BYTES)
        return;
    while (atomic_flag_test_and_set(&has_run_out))
        pause();
    fxb_abandon();
    TEMP_FAILURE_RETRY(write(messages, message, strlen(message)));
    _exit(FXB_FAILED);
}

static void *checked(void *memory, size_t size)
{
    if (!memory)
        run_out(size);
    return memory;
}

/* Calls the allocator that we hide, which may be one that the user has preloaded. */
#define NEXT(name, ...)                                                                            \
    __extension__({                                                                                \
        static __typeof__(name) *_Atomic next;                                                     \
        if (!next)                                                                                 \
            next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                    \
        next(__VA_ARGS__);                                                                         \
    })

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
void *malloc(size_t size)
{
    return checked(NEXT(malloc, size), size);
}

void *calloc(size_t count, size_t size)
{
    size_t total;
    return checked(NEXT(calloc, count, size),
                   __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
}

void *realloc(void *memory, size_t size)
{
    return checked(NEXT(realloc, memory, size), size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return checked(NEXT(aligned_alloc, alignment, size), size);
}

void *memalign(size_t alignment, size_t size)
{
    return checked(NEXT(memalign, alignment, size), size);
}

int posix_memalign(void **out, size_t alignment, size_t size)
{
    const int code = NEXT(posix_memalign, out, alignment, size);
    if (code == ENOMEM)
        run_out(size);
    return code;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop

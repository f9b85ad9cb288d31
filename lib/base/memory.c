#include "base/memory.h"

#include "base/error.h"

#include <errno.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 16384, FIRST_CAPACITY = 4, SHORT_TEXT = 256 };

struct cleanup {
    struct cleanup *next;
    void (*release)(void *);
    void *object;
};

struct block {
    struct block *next;
    max_align_t bytes[];
};

struct fxb_arena {
    struct block *blocks;
    struct cleanup *cleanups;
    char *spare;
    size_t spare_size, size;
};

static void *checked(void *memory)
{
    if (!memory)
        fxb_fatal("out of memory");
    return memory;
}

void *fxb_alloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *fxb_realloc(void *memory, size_t count, size_t size)
{
    size_t total;
    return checked(
        __builtin_mul_overflow(count, size, &total) ? NULL : realloc(memory, total ? total : 1));
}

void fxb_allocations_watch(void)
{
    errno = 0;
}

void fxb_allocations_check(void)
{
    if (errno == ENOMEM)
        fxb_fatal("out of memory");
}

/* Capacities are powers of two, so an array is full exactly when its count is one. */
static size_t next_capacity(size_t count)
{
    if (count == 0)
        return FIRST_CAPACITY;
    return count >= FIRST_CAPACITY && (count & (count - 1)) == 0 ? 2 * count : 0;
}

void *fxb_grow(void *array, size_t count, size_t size)
{
    const size_t capacity = next_capacity(count);
    char *grown = capacity ? fxb_realloc(array, capacity, size) : array;
    memset(grown + count * size, 0, size);
    return grown;
}

struct fxb_arena *fxb_arena_create(void)
{
    return fxb_alloc(1, sizeof(struct fxb_arena));
}

void fxb_arena_free(struct fxb_arena *arena)
{
    if (!arena)
        return;
    for (const struct cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->object);
    while (arena->blocks) {
        struct block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    free(arena);
}

size_t fxb_arena_size(const struct fxb_arena *arena)
{
    return arena->size;
}

void fxb_arena_defer(struct fxb_arena *arena, void (*release)(void *), void *object)
{
    struct cleanup *cleanup = FXB_NEW(arena, struct cleanup, 1);
    *cleanup = (struct cleanup){arena->cleanups, release, object};
    arena->cleanups = cleanup;
}

static char *add_block(struct fxb_arena *arena, size_t size)
{
    struct block *block = fxb_alloc(1, sizeof *block + size);
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)block->bytes;
}

void *fxb_arena_alloc(struct fxb_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > (size_t)-1 / 2)
        fxb_fatal("out of memory");
    arena->size += total;
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    /* AddressSanitizer sees an overrun only where it leaves a block. */
    return add_block(arena, total);
#endif
    total = (total / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (total > BLOCK_SIZE / 4)
        return add_block(arena, total);
    if (total > arena->spare_size) {
        arena->spare = add_block(arena, BLOCK_SIZE);
        arena->spare_size = BLOCK_SIZE;
    }
    void *memory = arena->spare;
    arena->spare += total;
    arena->spare_size -= total;
    return memory;
}

void *fxb_arena_grow(struct fxb_arena *arena, void *array, size_t count, size_t size)
{
    const size_t capacity = next_capacity(count);
    if (!capacity)
        return array;
    void *grown = fxb_arena_alloc(arena, capacity, size);
    return count ? memcpy(grown, array, count * size) : grown;
}

char *fxb_arena_copy(struct fxb_arena *arena, const void *bytes, size_t size)
{
    char *copy = fxb_arena_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* Prints into `start` if that has room, and otherwise into memory that the caller frees. */
static char *print_list(char start[SHORT_TEXT], size_t *length, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const int printed = vsnprintf(start, SHORT_TEXT, format, args);
    if (printed < 0)
        fxb_fatal("out of memory");
    *length = (size_t)printed;
    char *text = *length < SHORT_TEXT ? start : fxb_realloc(NULL, *length + 1, 1);
    if (text != start)
        vsnprintf(text, *length + 1, format, again);
    va_end(again);
    return text;
}

char *fxb_format(struct fxb_arena *arena, const char *format, ...)
{
    char start[SHORT_TEXT];
    size_t length;
    va_list args;
    va_start(args, format);
    char *text = print_list(start, &length, format, args);
    va_end(args);
    char *copy = fxb_arena_copy(arena, text, length);
    if (text != start)
        free(text);
    return copy;
}

void *fxb_buffer_resize(struct fxb_buffer *buffer, size_t size)
{
    if (!buffer->data || size >= buffer->capacity) {
        buffer->capacity = size + buffer->size / 2 + 64;
        buffer->data = fxb_realloc(buffer->data, buffer->capacity, 1);
    }
    buffer->size = size;
    buffer->data[size] = '\0';
    return buffer->data;
}

void fxb_buffer_add(struct fxb_buffer *buffer, const void *bytes, size_t size)
{
    const size_t used = buffer->size;
    char *data = fxb_buffer_resize(buffer, used + size);
    if (size)
        memcpy(data + used, bytes, size);
}

void fxb_buffer_text(struct fxb_buffer *buffer, const char *text)
{
    fxb_buffer_add(buffer, text, strlen(text));
}

void fxb_buffer_vprintf(struct fxb_buffer *buffer, const char *format, va_list args)
{
    char start[SHORT_TEXT];
    size_t length;
    char *text = print_list(start, &length, format, args);
    fxb_buffer_add(buffer, text, length);
    if (text != start)
        free(text);
}

void fxb_buffer_printf(struct fxb_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fxb_buffer_vprintf(buffer, format, args);
    va_end(args);
}

char *fxb_buffer_finish(struct fxb_buffer *buffer, struct fxb_arena *arena)
{
    fxb_buffer_add(buffer, "", 0);
    char *data = buffer->data;
    fxb_arena_defer(arena, free, data);
    arena->size += buffer->size;
    *buffer = (struct fxb_buffer){0};
    return data;
}

void fxb_buffer_free(struct fxb_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct fxb_buffer){0};
}

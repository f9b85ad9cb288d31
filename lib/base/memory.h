/* Allocation. None of these returns NULL: running out of memory is fatal (see fxb_fatal). */
#ifndef FXB_BASE_MEMORY_H
#define FXB_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define FXB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FXB_PRINTF(format_index, first)                                                            \
    __attribute__((format(FXB_PRINTF_STYLE, format_index, first)))
#define FXB_NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed; release with free(). */
FXB_NEVER_NULL void *fxb_alloc(size_t count, size_t size);
/* New bytes are not zeroed. `memory` may be NULL. */
FXB_NEVER_NULL void *fxb_realloc(void *memory, size_t count, size_t size);
/* Makes room for one more item in a malloc'd array that holds `count`, and zeroes that item.
 * The capacity is implied by `count`, so the array must have been grown only by this. */
FXB_NEVER_NULL void *fxb_grow(void *array, size_t count, size_t size);
/* Appends a zeroed item to such an array, and yields its address. */
#define FXB_PUSH(array, count)                                                                     \
    ((array) = fxb_grow((array), (size_t)(count), sizeof *(array)), &(array)[(count)++])

/* Put these round calls to a library that goes on past a failed allocation, or blames its input for
 * one. The second is fatal if there was one, which it knows from what malloc leaves in errno. */
void fxb_allocations_watch(void);
void fxb_allocations_check(void);

/* Owns many allocations, all freed together. Not thread-safe. */
struct fxb_arena;

FXB_NEVER_NULL struct fxb_arena *fxb_arena_create(void);
void fxb_arena_free(struct fxb_arena *arena);
/* The bytes that it has handed out or been handed. */
size_t fxb_arena_size(const struct fxb_arena *arena);
/* Calls release(object) when the arena is freed, newest first. */
void fxb_arena_defer(struct fxb_arena *arena, void (*release)(void *), void *object);
/* Zeroed. */
FXB_NEVER_NULL void *fxb_arena_alloc(struct fxb_arena *arena, size_t count, size_t size);
#define FXB_NEW(arena, type, count) ((type *)fxb_arena_alloc(arena, (size_t)(count), sizeof(type)))
/* fxb_grow and FXB_PUSH for arrays that an arena owns. */
FXB_NEVER_NULL void *fxb_arena_grow(struct fxb_arena *arena, void *array, size_t count,
                                    size_t size);
#define FXB_APPEND(arena, array, count)                                                            \
    ((array) = fxb_arena_grow(arena, (array), (size_t)(count), sizeof *(array)),                   \
     &(array)[(count)++])
/* Copies `size` bytes and adds a NUL. */
FXB_NEVER_NULL char *fxb_arena_copy(struct fxb_arena *arena, const void *bytes, size_t size);
FXB_NEVER_NULL FXB_PRINTF(2, 3) char *fxb_format(struct fxb_arena *arena, const char *format, ...);

/* A growing run of bytes or text. Start from {0}. `data` ends in a NUL once anything is added. */
struct fxb_buffer {
    char *data;
    size_t size, capacity;
};

/* Sets the size, keeping the bytes that fit. New bytes are not zeroed. Returns `data`. */
FXB_NEVER_NULL void *fxb_buffer_resize(struct fxb_buffer *buffer, size_t size);
void fxb_buffer_add(struct fxb_buffer *buffer, const void *bytes, size_t size);
void fxb_buffer_text(struct fxb_buffer *buffer, const char *text);
FXB_PRINTF(2, 3) void fxb_buffer_printf(struct fxb_buffer *buffer, const char *format, ...);
FXB_PRINTF(2, 0)
void fxb_buffer_vprintf(struct fxb_buffer *buffer, const char *format, va_list args);
/* Hands the bytes to the arena and empties the buffer. */
FXB_NEVER_NULL char *fxb_buffer_finish(struct fxb_buffer *buffer, struct fxb_arena *arena);
void fxb_buffer_free(struct fxb_buffer *buffer);

#endif

#include "base/scratch.h"

#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>

/* A 4K frame is kept; a large page, which comes once, is not. */
enum { MAX_DEPTH = 8, MAX_KEPT_BYTES = 40 << 20 };

struct stack {
    struct fxb_buffer blocks[MAX_DEPTH];
    int depth;
};

static pthread_key_t key;

static void free_stack(void *memory)
{
    struct stack *stack = memory;
    for (int i = 0; i < MAX_DEPTH; i++)
        fxb_buffer_free(&stack->blocks[i]);
    free(stack);
}

static void create_key(void)
{
    if (pthread_key_create(&key, free_stack) != 0)
        fxb_fatal("cannot keep memory for each thread");
}

void *fxb_scratch_take(size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct stack *stack = pthread_getspecific(key);
    if (!stack) {
        stack = fxb_alloc(1, sizeof *stack);
        pthread_setspecific(key, stack);
    }
    if (stack->depth == MAX_DEPTH)
        fxb_fatal("work space is nested too deeply");
    struct fxb_buffer *block = &stack->blocks[stack->depth++];
    if (size >= block->capacity)
        fxb_buffer_free(block);
    return fxb_buffer_resize(block, size);
}

void fxb_scratch_give_back(void)
{
    struct stack *stack = pthread_getspecific(key);
    struct fxb_buffer *block = &stack->blocks[--stack->depth];
    if (block->capacity > MAX_KEPT_BYTES)
        fxb_buffer_free(block);
}

#include "base/scratch.h"

#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>

/* A thread keeps the room for a 1080p frame. That for a 4K frame is shared, since few of those are
 * in flight. A large page, which comes once, is not kept. */
enum { MAX_DEPTH = 8, MAX_OWN_BYTES = 12 << 20, MAX_KEPT_BYTES = 40 << 20 };

struct stack {
    struct fxb_buffer blocks[MAX_DEPTH];
    int depth;
};

static pthread_key_t key;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stack shared; /* its first `depth` blocks are spare */

static void free_blocks(struct stack *stack)
{
    for (int i = 0; i < MAX_DEPTH; i++)
        fxb_buffer_free(&stack->blocks[i]);
    stack->depth = 0;
}

static void free_stack(void *stack)
{
    free_blocks(stack);
    free(stack);
    pthread_mutex_lock(&lock);
    free_blocks(&shared);
    pthread_mutex_unlock(&lock);
}

static void move_block(struct fxb_buffer *to, struct fxb_buffer *from)
{
    fxb_buffer_free(to);
    *to = *from;
    *from = (struct fxb_buffer){0};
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
    if (size > MAX_OWN_BYTES) {
        pthread_mutex_lock(&lock);
        if (shared.depth)
            move_block(block, &shared.blocks[--shared.depth]);
        pthread_mutex_unlock(&lock);
    }
    if (size >= block->capacity)
        fxb_buffer_free(block);
    return fxb_buffer_resize(block, size);
}

void fxb_scratch_give_back(void)
{
    struct stack *stack = pthread_getspecific(key);
    struct fxb_buffer *block = &stack->blocks[--stack->depth];
    if (block->capacity <= MAX_OWN_BYTES)
        return;
    pthread_mutex_lock(&lock);
    if (block->capacity <= MAX_KEPT_BYTES && shared.depth < MAX_DEPTH)
        move_block(&shared.blocks[shared.depth++], block);
    pthread_mutex_unlock(&lock);
    fxb_buffer_free(block);
}

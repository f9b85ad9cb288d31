#include "platform/thread.h"

bool fxb_thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    return pthread_create(thread, NULL, run, context) == 0;
}

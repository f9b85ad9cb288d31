/* How much of the machine this process may use, given a container's limits and its own. */
#ifndef FXB_PLATFORM_HOST_H
#define FXB_PLATFORM_HOST_H

#include <stddef.h>

int fxb_usable_cores(void);
/* In bytes. It reads several files, so ask only about what is large. */
size_t fxb_usable_memory(void);

#endif

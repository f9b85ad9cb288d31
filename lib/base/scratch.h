/* Work space that each thread keeps, so that work done for every frame faults in no new pages. */
#ifndef FXB_BASE_SCRATCH_H
#define FXB_BASE_SCRATCH_H

#include "base/memory.h"

/* Not zeroed. Give it back on the same thread, the newest first. */
FXB_NEVER_NULL void *fxb_scratch_take(size_t size);
void fxb_scratch_give_back(void);

#endif

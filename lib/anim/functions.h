/* The functions that expressions have besides muparser's own. */
#ifndef FXB_ANIM_FUNCTIONS_H
#define FXB_ANIM_FUNCTIONS_H

#include "base/suggest.h"

#include <stdint.h>

/* `seed` must outlive the muparser handle. */
void fxb_functions_define(void *parser, uint32_t *seed);
/* How it is called, as in "mix(a, b, share)". NULL if the name is no function's. */
const char *fxb_function_usage(const char *name);
void fxb_functions_offer(struct fxb_suggestion *suggestion);

#endif

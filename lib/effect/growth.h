/* A few lines can make a compiler run until the memory is gone, by macros or functions that each
 * use the next twice. These refuse such a shader first. */
#ifndef FXB_EFFECT_GROWTH_H
#define FXB_EFFECT_GROWTH_H

#include "effect/glsl.h"

/* For an effect whose passes are the user's GLSL. */
bool fxb_check_growth(const struct fxb_effect *effect, struct fxb_error *err);
/* The part of that which concerns functions, for preprocessed tokens. */
bool fxb_check_inlining(const struct fxb_effect *effect, const struct fxb_token *tokens,
                        struct fxb_error *err);

#endif

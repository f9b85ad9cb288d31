/* Macros that each use the next twice make a driver's preprocessor run out of memory and crash. */
#ifndef FXB_EFFECT_MACRO_GROWTH_H
#define FXB_EFFECT_MACRO_GROWTH_H

#include "effect/effect.h"

/* Refuses such GLSL without expanding it. What a macro's arguments multiply is not counted. */
bool fxb_check_macro_growth(const struct fxb_effect *effect, const char *path,
                            struct fxb_error *err);

#endif

/* A parameter in words, for `show`, the schema and the reference. */
#ifndef FXB_EFFECT_DESCRIBE_H
#define FXB_EFFECT_DESCRIBE_H

#include "effect/effect.h"

/* Its type, choices, unit and range: "number in px, 0 or more". */
void fxb_param_describe(const struct fxb_param *param, struct fxb_buffer *text);
/* ", 0 to 1", or nothing when the two are equal. */
void fxb_range_describe(double min, double max, struct fxb_buffer *text);

#endif

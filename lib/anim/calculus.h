/* Integrals and rates of scalar values. Neither depends on which times were asked for before. */
#ifndef FXB_ANIM_CALCULUS_H
#define FXB_ANIM_CALCULUS_H

#include "anim/scope.h"

/* An animated rate is summed in cells of time, which lie on a fixed grid. */
enum { FXB_CELLS_PER_FRAME = 4 };

/* From the clock's origin. Under a clock with a period, `rate` repeats, and if `cycle` is not 0 it
 * is scaled so that a period holds a whole number of cycles, at least one. *per_period is then
 * what the integral gains in a period, and otherwise 0. Nothing is summed until one
 * of the two is read. Errors are placed at `place`. */
bool fxb_value_integral(const struct fxb_scope *scope, struct fxb_value *rate, double cycle,
                        const struct fxb_json *place, struct fxb_value **out,
                        struct fxb_value **per_period, struct fxb_error *err);
/* Change per second, over the frame's length. */
struct fxb_value *fxb_value_rate(const struct fxb_scope *scope, struct fxb_value *of);
/* The greatest of each component over the clock's time, as a constant. It looks every
 * fxb_most_spacing seconds: at each frame, unless there are very many. */
bool fxb_value_most(struct fxb_arena *arena, const struct fxb_clock *clock, struct fxb_value *value,
                    struct fxb_value **out, struct fxb_error *err);
double fxb_most_spacing(const struct fxb_clock *clock);

#endif

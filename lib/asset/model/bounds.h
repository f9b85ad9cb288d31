/* Measuring the space that a model takes up. */
#ifndef FXB_ASSET_MODEL_BOUNDS_H
#define FXB_ASSET_MODEL_BOUNDS_H

#include "asset/model/pose.h"

/* Sets its bounds, at rest and over all animations. False if a vertex is ever at no finite place.
 */
bool fxb_model_measure(struct fxb_model *model);
/* Into how many steps a motion of that length is cut, to measure it. */
int fxb_bounds_steps(double seconds);
/* Grows the bounds about their centre, until they hold a finished pose of one of the load's
 * models. */
void fxb_bounds_widen(struct fxb_bounds *bounds, struct fxb_load *load, struct fxb_pose *pose);

#endif

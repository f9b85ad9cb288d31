/* The program for a draw: its GLSL is put together and compiled on first use. `fixed` is NULL, or
 * has the inputs that are compiled in as constants. */
#ifndef FXB_RENDER_PROGRAMS_H
#define FXB_RENDER_PROGRAMS_H

#include "render/draw.h"

bool fxb_draw_program(struct fxb_device *device, const struct fxb_draw_source *source,
                      const struct fxb_draw_state *state, const struct fxb_inputs *fixed,
                      const struct fxb_program **out, struct fxb_error *err);
bool fxb_dispatch_program(struct fxb_device *device, const struct fxb_draw_source *source,
                          struct fxb_look look, const struct fxb_inputs *fixed,
                          const struct fxb_program **out, struct fxb_error *err);

#endif

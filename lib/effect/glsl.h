/* GLSL text from users' files, marked so that a compiler's errors lead back to them. */
#ifndef FXB_EFFECT_GLSL_H
#define FXB_EFFECT_GLSL_H

#include "effect/effect.h"

/* Drivers lose a #line's source number, so the file goes into the line number:
 * (index in effect->files + 1) * FXB_LINES_PER_FILE + line. Lower numbers are generated code. */
enum { FXB_LINES_PER_FILE = 1000000 };

/* Appends a #line directive: what follows is `line` of `file`, or, for NULL, generated. */
void fxb_glsl_mark(struct fxb_arena *arena, struct fxb_effect *effect, const char *file, int line,
                   struct fxb_buffer *glsl);
/* An included file lies in `folder`, but "common/..." falls back on the built-in effects/common. */
const char *fxb_effect_file(struct fxb_arena *arena, const char *folder, const char *name);
/* Appends the source, marked, with each #include expanded once. */
bool fxb_glsl_append(struct fxb_load *load, struct fxb_effect *effect,
                     const struct fxb_source *source, struct fxb_buffer *glsl,
                     struct fxb_error *err);
/* Sets an input error from a compiler's log, at the user's file and line. Returns false. */
bool fxb_glsl_reject(const struct fxb_effect *effect, const char *log, struct fxb_error *err);

#endif

/* Reads a shader and its includes into one text, with line marks. */
#ifndef FXB_SHADER_GLSL_H
#define FXB_SHADER_GLSL_H

#include "shader/line_marks.h"
#include "shader/scan.h"

enum { FXB_MAX_TOKENS = 2000000 }; /* of one shader, with its includes and what its macros make */

/* An included file lies in `folder`, but "common/..." falls back on the built-in effects/common. */
const char *fxb_included_path(struct fxb_load *load, const char *folder, const char *name);
/* The name between the quotes or angle brackets that `at` points to; or NULL. */
const char *fxb_included_name(struct fxb_arena *arena, const char *at);
/* Reads a file of GLSL or HLSL, `depth` includes deep. The error for a limit names no file. */
bool fxb_load_shader(struct fxb_load *load, const struct fxb_shader_files *files, const char *path,
                     int depth, const struct fxb_source **out, struct fxb_error *err);
/* Appends the source, marked, with each #include expanded once. */
bool fxb_glsl_append(struct fxb_load *load, struct fxb_shader_files *files,
                     const struct fxb_source *source, struct fxb_buffer *glsl,
                     struct fxb_error *err);

#endif

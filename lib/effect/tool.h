/* Runs the shader translators, glslangValidator and spirv-cross: no shell and no files. */
#ifndef FXB_EFFECT_TOOL_H
#define FXB_EFFECT_TOOL_H

#include "base/error.h"

/* Paths for a tool's arguments: they hold its input, and take its output. */
#define FXB_TOOL_INPUT "/dev/stdin"
#define FXB_TOOL_OUTPUT "/dev/fd/3"

struct fxb_tool_result {
    bool succeeded;     /* it exited with 0 */
    const char *log;    /* its standard output and standard error */
    const char *output; /* what it wrote to FXB_TOOL_OUTPUT, followed by a NUL */
    size_t size;
};

/* `arguments` starts with a program on the PATH and ends with NULL. `input` is its standard input.
 * False only when it could not be run; the error then says what to install. */
bool fxb_tool_run(struct fxb_arena *arena, const char *const *arguments, const void *input,
                  size_t size, struct fxb_tool_result *out, struct fxb_error *err);
/* Runs spirv-cross in that way. Its output is GLSL ES 3.00 whose variables start at zero. */
bool fxb_tool_spirv_to_es(struct fxb_arena *arena, const void *spirv, size_t size,
                          struct fxb_tool_result *out, struct fxb_error *err);

#endif

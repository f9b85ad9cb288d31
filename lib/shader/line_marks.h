/* The #line directives that lead a compiler's errors back to users' files. */
#ifndef FXB_SHADER_LINE_MARKS_H
#define FXB_SHADER_LINE_MARKS_H

#include "base/load.h"
#include "shader/token.h"

/* The files that #line directives number. Start from {.name = ...}. */
struct fxb_shader_files {
    const char *name; /* the place of an error while there are none */
    const char **paths;
    int count;
    struct fxb_map marks; /* a path -> its int line 0 */
};

/* Drivers lose a #line's source number, so the file goes into the line number:
 * (index in files->paths + 1) * FXB_LINES_PER_FILE + line. Lower numbers are generated code. */
enum { FXB_LINES_PER_FILE = 1000000 };

/* Appends a #line directive: what follows is `line` of `file`, or, for NULL, generated. */
void fxb_glsl_mark(struct fxb_arena *arena, struct fxb_shader_files *files, const char *file,
                   int line, struct fxb_buffer *glsl);
/* Sets an input error from a compiler's log, at the user's file and line. Returns false. */
bool fxb_glsl_reject(const struct fxb_shader_files *files, const char *log, struct fxb_error *err);
/* Sets an input error at the token's own file and line, and yields false. */
#define fxb_token_reject(files, token, err, ...)                                                   \
    (fxb_error_set(err, FXB_BAD_INPUT, NULL, 0, __VA_ARGS__),                                      \
     fxb_glsl_blame(files, (token)->line, err), fxb_false())
/* Gives an error the place of a marked line. */
void fxb_glsl_blame(const struct fxb_shader_files *files, int64_t mark, struct fxb_error *err);
/* Rewriting can multiply a shader's text, so it asks this as it goes: see fxb_load_has_room. */
bool fxb_token_has_room(const struct fxb_load *load, const struct fxb_shader_files *files,
                        const struct fxb_token *token, struct fxb_error *err);

#endif

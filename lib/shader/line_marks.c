#include "shader/line_marks.h"

#include "platform/regex.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fxb_glsl_mark(struct fxb_arena *arena, struct fxb_shader_files *files, const char *file,
                   int line, struct fxb_buffer *glsl)
{
    int *first = file ? fxb_map_get(&files->marks, file) : &(int){0};
    if (!first) {
        *FXB_APPEND(arena, files->paths, files->count) = file;
        first = FXB_NEW(arena, int, 1);
        *first = files->count * FXB_LINES_PER_FILE;
        fxb_map_put(&files->marks, arena, file, first);
    }
    fxb_buffer_printf(glsl, "\n#line %d\n", *first + line);
}

void fxb_glsl_blame(const struct fxb_shader_files *files, int64_t mark, struct fxb_error *err)
{
    const int64_t index = mark / FXB_LINES_PER_FILE - 1;
    const bool is_users = index >= 0 && index < files->count;
    snprintf(err->file, sizeof err->file, "%s",
             files->count ? files->paths[is_users ? index : 0] : files->name);
    err->line = is_users ? (int)(mark % FXB_LINES_PER_FILE) : 0;
}

bool fxb_token_has_room(const struct fxb_load *load, const struct fxb_shader_files *files,
                        const struct fxb_token *token, struct fxb_error *err)
{
    if (fxb_load_has_room(load, err))
        return true;
    fxb_glsl_blame(files, token->line, err);
    return fxb_hint(err, "make the shader smaller");
}

bool fxb_glsl_reject(const struct fxb_shader_files *files, const char *log, struct fxb_error *err)
{
    /* Mesa: "0:10(14): error: text". NVIDIA: "0(10) : error C0000: text".
     * glslang: "ERROR: 0:10: text". */
    struct fxb_regex *opening =
        fxb_regex_create("^(ERROR: [^:]*:([0-9]+): |[0-9]+[:(]([0-9]+)([()][0-9]*)?[) ]*: "
                         "(preprocessor )?error[^:]*: )",
                         FXB_REGEX_LINES);
    if (!opening)
        fxb_fatal("out of memory");
    struct fxb_regex_group parts[FXB_REGEX_MOST_GROUPS];
    const bool is_placed = fxb_regex_match(opening, log, parts);
    fxb_regex_free(opening);

    const char *text = is_placed ? log + parts[0].end : log;
    /* Mesa's openings, then glslang's. */
    static const char *const openings[] = {"error: ", "#error ", "'' :  ", "'#error' : "};
    for (size_t i = 0; i < FXB_COUNT(openings); i++)
        text += strncmp(text, openings[i], strlen(openings[i])) == 0 ? strlen(openings[i]) : 0;
    const int64_t mark =
        is_placed ? strtoll(log + parts[parts[2].start < 0 ? 3 : 2].start, NULL, 10) : 0;
    fxb_error_set(err, FXB_BAD_INPUT, NULL, 0, "%.*s", (int)strcspn(text, "\n"), text);
    fxb_glsl_blame(files, mark, err);
    return false;
}

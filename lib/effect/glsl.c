#include "effect/glsl.h"

#include "base/builtin.h"
#include "base/limits.h"
#include "base/path.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 2000 }; /* so that a marked line fits an int */

/* Only the compiler knows which branch of an #if counts, so a file that was included under one is
 * included again, behind a guard. The limit keeps such copies from multiplying. */
enum { MOST_COPIES = 8 };

struct inclusion {
    int copies;
    bool is_certain; /* the compiler will have seen it by now */
};

struct expansion {
    struct fxb_load *load;
    struct fxb_effect *effect;
    struct fxb_buffer *glsl;
    struct fxb_map seen;
    size_t size; /* of what was there, and of every file that has been opened */
    int open_ifs;
};

void fxb_glsl_mark(struct fxb_arena *arena, struct fxb_effect *effect, const char *file, int line,
                   struct fxb_buffer *glsl)
{
    int index = 0;
    while (file && index < effect->file_count && strcmp(effect->files[index], file) != 0)
        index++;
    if (file && index == effect->file_count)
        *FXB_APPEND(arena, effect->files, effect->file_count) = file;
    const long long mark = (file ? (index + 1LL) * FXB_LINES_PER_FILE : 0) + line;
    fxb_buffer_printf(glsl, "\n#line %lld\n", mark);
}

const char *fxb_effect_file(struct fxb_arena *arena, const char *folder, const char *name)
{
    const char *path = fxb_path_join(arena, folder, strcmp(name, "-") == 0 ? "./-" : name);
    if (strncmp(name, "common/", 7) == 0 && !fxb_file_exists(path))
        return fxb_format(arena, FXB_BUILTIN "effects/%s", name);
    return path;
}

/* What follows `#WORD`, or NULL for another line. */
static const char *after_directive(const char *line, const char *word)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

/* The name in `#include "name"` or `#include <name>`, or NULL for another line. */
static const char *included_name(struct fxb_arena *arena, const char *line)
{
    line = after_directive(line, "include");
    if (!line)
        return NULL;
    line += strspn(line, " \t");
    if (*line != '"' && *line != '<')
        return NULL;
    return fxb_arena_copy(arena, line + 1, strcspn(line + 1, "\">\n"));
}

/* Whether a block comment is open at the end of the line. */
static bool ends_in_comment(const char *at, const char *end, bool in_comment)
{
    for (; at < end; at++) {
        if (!in_comment && at[0] == '/' && at[1] == '/')
            break;
        if (at[0] == (in_comment ? '*' : '/') && at[1] == (in_comment ? '/' : '*')) {
            in_comment = !in_comment;
            at++;
        }
    }
    return in_comment;
}

/* Returns whether the line ends a branch of an #if. */
static bool follow_condition(struct expansion *expansion, const char *line)
{
    const bool closes = after_directive(line, "endif");
    expansion->open_ifs += (after_directive(line, "if") != NULL) - closes;
    return closes || after_directive(line, "else") || after_directive(line, "elif");
}

static void add_line(struct fxb_buffer *glsl, const char *at, const char *end)
{
    const size_t start = glsl->size;
    fxb_buffer_add(glsl, at, (size_t)(end - at));
    for (char *space = glsl->data + start; (space = strstr(space, FXB_NO_BREAK_SPACE));)
        memset(space, ' ', 2);
    fxb_buffer_text(glsl, "\n");
}

static bool expand(struct expansion *expansion, const struct fxb_source *source, int depth,
                   struct fxb_error *err);

static bool expand_once(struct expansion *expansion, const struct fxb_source *source, int depth,
                        struct fxb_error *err)
{
    struct fxb_arena *arena = expansion->load->arena;
    /* By content, since one file has many spellings. */
    const char *guard = fxb_format(arena, "FX_INCLUDED_%llx", (unsigned long long)source->hash);
    struct inclusion *inclusion = fxb_map_get(&expansion->seen, guard);
    if (!inclusion) {
        inclusion = FXB_NEW(arena, struct inclusion, 1);
        fxb_map_put(&expansion->seen, arena, guard, inclusion);
    }
    if (inclusion->is_certain || inclusion->copies == MOST_COPIES)
        return true;
    const bool is_conditional = expansion->open_ifs > 0;
    const bool is_guarded = inclusion->copies++ > 0 || is_conditional;
    if (is_guarded)
        fxb_buffer_printf(expansion->glsl, "#ifndef %s\n#define %s\n", guard, guard);
    inclusion->is_certain = true;
    const bool ok = expand(expansion, source, depth, err);
    inclusion->is_certain = !is_conditional;
    fxb_buffer_text(expansion->glsl, is_guarded ? "#endif\n" : "");
    return ok;
}

static bool include(struct expansion *expansion, const struct fxb_source *from, int line,
                    const char *name, int depth, struct fxb_error *err)
{
    const char *path = fxb_effect_file(expansion->load->arena, from->folder, name);
    if (depth == FXB_MAX_NESTING || expansion->effect->file_count >= MOST_FILES)
        return fxb_reject_line(err, from->path, line,
                               "includes pass the limit of %d deep or %d files", FXB_MAX_NESTING,
                               MOST_FILES);
    const struct fxb_source *source;
    if (fxb_load_text(expansion->load, path, &source, err))
        return expand_once(expansion, source, depth + 1, err);
    fxb_error_set(err, FXB_BAD_INPUT, from->path, line, "cannot include \"%s\": %s", name,
                  err->message);
    if (expansion->open_ifs <= 0)
        return false;
    /* Only the compiler knows whether this branch counts. */
    fxb_buffer_printf(expansion->glsl, "#error %s\n", err->message);
    return expansion->glsl->size <= FXB_MAX_TEXT_BYTES;
}

static bool expand(struct expansion *expansion, const struct fxb_source *source, int depth,
                   struct fxb_error *err)
{
    struct fxb_arena *arena = expansion->load->arena;
    expansion->size += source->size;
    if (expansion->size > FXB_MAX_TEXT_BYTES)
        return fxb_reject(err, source->path, "the shader and its includes pass the limit of %d MiB",
                          FXB_MAX_TEXT_BYTES >> 20);

    fxb_glsl_mark(arena, expansion->effect, source->path, 1, expansion->glsl);
    bool in_comment = false, has_branch_marks = false;
    int line = 1;
    for (const char *at = source->bytes; *at; line++) {
        const char *end = strchrnul(at, '\n');
        const char *name = in_comment ? NULL : included_name(arena, at);
        if (name) {
            if (!include(expansion, source, line, name, depth, err))
                return false;
            fxb_glsl_mark(arena, expansion->effect, source->path, line + 1, expansion->glsl);
            has_branch_marks |= expansion->open_ifs > 0;
        } else {
            const bool ends_branch = !in_comment && follow_condition(expansion, at);
            in_comment = ends_in_comment(at, end, in_comment);
            add_line(expansion->glsl, at, end);
            /* A branch that is skipped takes its marks with it. */
            if (ends_branch && has_branch_marks && !in_comment && end[-1] != '\\')
                fxb_glsl_mark(arena, expansion->effect, source->path, line + 1, expansion->glsl);
        }
        at = *end ? end + 1 : end;
    }
    return true;
}

bool fxb_glsl_append(struct fxb_load *load, struct fxb_effect *effect,
                     const struct fxb_source *source, struct fxb_buffer *glsl,
                     struct fxb_error *err)
{
    struct expansion expansion = {.load = load, .effect = effect, .glsl = glsl, .size = glsl->size};
    return expand_once(&expansion, source, 0, err);
}

bool fxb_glsl_reject(const struct fxb_effect *effect, const char *log, struct fxb_error *err)
{
    /* Mesa: "0:10(14): error: text". NVIDIA: "0(10) : error C0000: text".
     * glslang: "ERROR: 0:10: text". */
    regex_t pattern;
    regmatch_t parts[7];
    if (regcomp(&pattern,
                "^(ERROR: [^:]*:([0-9]+): |[0-9]+[:(]([0-9]+)([()][0-9]*)?[) ]*: "
                "(preprocessor )?error[^:]*: )",
                REG_EXTENDED | REG_NEWLINE))
        fxb_fatal("out of memory");
    const bool is_placed = regexec(&pattern, log, FXB_COUNT(parts), parts, 0) == 0;
    regfree(&pattern);

    const char *text = is_placed ? log + parts[0].rm_eo : log;
    /* Mesa's openings, then glslang's. */
    static const char *const openings[] = {"error: ", "#error ", "'' :  ", "'#error' : "};
    for (size_t i = 0; i < FXB_COUNT(openings); i++)
        text += strncmp(text, openings[i], strlen(openings[i])) == 0 ? strlen(openings[i]) : 0;
    const long mark =
        is_placed ? strtol(log + parts[parts[2].rm_so < 0 ? 3 : 2].rm_so, NULL, 10) : 0;
    const long index = mark / FXB_LINES_PER_FILE - 1;
    const int length = (int)strcspn(text, "\n");
    if (index >= 0 && index < effect->file_count)
        return fxb_reject_line(err, effect->files[index], (int)(mark % FXB_LINES_PER_FILE), "%.*s",
                               length, text);
    return fxb_reject(err, effect->file_count ? effect->files[0] : effect->name, "%.*s", length,
                      text);
}

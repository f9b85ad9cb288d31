#include "shader/glsl.h"

#include "base/builtin.h"
#include "base/limits.h"
#include "base/path.h"

#include <inttypes.h>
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
    struct fxb_shader_files *files;
    struct fxb_buffer *glsl;
    struct fxb_map seen;   /* a guard -> its inclusion */
    struct fxb_map opened; /* a path -> its source */
    size_t size;           /* of what was there, and of every file that has been opened */
    int open_ifs;
};

/* Godot's "res://" is the nearest folder with a project.godot. A shader that was taken out of its
 * project may have the file beside it. */
static const char *project_path(struct fxb_load *load, const char *folder, const char *name)
{
    const char *above = folder;
    for (int level = 0; level < FXB_MAX_NESTING / 4;
         level++, above = fxb_path_join(load->arena, above, ".."))
        if (fxb_file_exists(fxb_path_join(load->arena, above, "project.godot")))
            return fxb_path_join(load->arena, above, name);
    const char *path = fxb_path_join(load->arena, folder, name);
    return fxb_load_look_for(load, path) ? path
                                         : fxb_path_join(load->arena, folder, fxb_path_name(name));
}

const char *fxb_included_path(struct fxb_load *load, const char *folder, const char *name)
{
    if (strncmp(name, "res://", 6) == 0)
        return project_path(load, folder, name + 6 + strspn(name + 6, "/"));
    const char *path = fxb_path_join(load->arena, folder, strcmp(name, "-") == 0 ? "./-" : name);
    if (!fxb_load_look_for(load, path) && strncmp(name, "common/", 7) == 0)
        return fxb_format(load->arena, FXB_BUILTIN "effects/%s", name);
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

const char *fxb_included_name(struct fxb_arena *arena, const char *at)
{
    at += strspn(at, " \t");
    return *at == '"' || *at == '<' ? fxb_arena_copy(arena, at + 1, strcspn(at + 1, "\">\n"))
                                    : NULL;
}

bool fxb_load_shader(struct fxb_load *load, const struct fxb_shader_files *files, const char *path,
                     int depth, const struct fxb_source **out, struct fxb_error *err)
{
    if (depth >= FXB_MAX_NESTING || files->count >= MOST_FILES)
        return fxb_reject(err, NULL, "includes pass the limit of %d deep or %d files",
                          FXB_MAX_NESTING, MOST_FILES);
    return fxb_load_text(load, path, out, err);
}

/* Compilers join a line that ends in a backslash to the next before all else, even within a word or
 * a comment. Empty lines follow it, so that the rest keep their numbers. */
static const char *join_lines(struct fxb_arena *arena, const char *text)
{
    if (!strstr(text, "\\\n"))
        return text;
    char *joined = fxb_arena_alloc(arena, strlen(text) + 1, 1), *to = joined;
    for (size_t owed = 0; *text; text++) {
        if (text[0] == '\\' && text[1] == '\n') {
            owed++;
            text++;
            continue;
        }
        if (*text == '\n' && owed) {
            *to++ = ' '; /* after a backslash that joining has left last */
            to = (char *)memset(to, '\n', owed) + owed;
            owed = 0;
        }
        *to++ = *text;
    }
    return joined;
}

/* Whether a block comment is open at the end of the line. */
static bool ends_in_comment(const char *at, const char *end, bool in_comment)
{
    if (!memchr(at, '/', (size_t)(end - at)))
        return in_comment;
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
    const char *guard = fxb_format(arena, "FX_INCLUDED_%" PRIx64, source->hash);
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
    struct fxb_arena *arena = expansion->load->arena;
    const char *path = fxb_included_path(expansion->load, from->folder, name);
    const struct fxb_source *source = fxb_map_get(&expansion->opened, path);
    if (source || fxb_load_shader(expansion->load, expansion->files, path, depth, &source, err)) {
        fxb_map_put(&expansion->opened, arena, path, (void *)source);
        return expand_once(expansion, source, depth + 1, err);
    }
    const bool is_limit = !*err->file;
    fxb_error_set(err, FXB_BAD_INPUT, from->path, line, "cannot include \"%s\": %s", name,
                  err->message);
    if (is_limit || expansion->open_ifs <= 0)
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

    fxb_glsl_mark(arena, expansion->files, source->path, 1, expansion->glsl);
    bool in_comment = false, has_branch_marks = false;
    int line = 1;
    for (const char *at = join_lines(arena, source->bytes); *at; line++) {
        const char *end = strchrnul(at, '\n');
        const char *rest = in_comment ? NULL : after_directive(at, "include");
        const char *name = rest ? fxb_included_name(arena, rest) : NULL;
        if (name) {
            if (!include(expansion, source, line, name, depth, err))
                return false;
            fxb_glsl_mark(arena, expansion->files, source->path, line + 1, expansion->glsl);
            has_branch_marks |= expansion->open_ifs > 0;
        } else {
            const bool ends_branch = !in_comment && follow_condition(expansion, at);
            in_comment = ends_in_comment(at, end, in_comment);
            add_line(expansion->glsl, at, end);
            /* A branch that is skipped takes its marks with it. */
            if (ends_branch && has_branch_marks && !in_comment)
                fxb_glsl_mark(arena, expansion->files, source->path, line + 1, expansion->glsl);
        }
        at = *end ? end + 1 : end;
    }
    return true;
}

bool fxb_glsl_append(struct fxb_load *load, struct fxb_shader_files *files,
                     const struct fxb_source *source, struct fxb_buffer *glsl,
                     struct fxb_error *err)
{
    struct expansion expansion = {.load = load, .files = files, .glsl = glsl, .size = glsl->size};
    if (!expand_once(&expansion, source, 0, err))
        return false;
    return glsl->size <= FXB_MAX_TOKENS || fxb_count_tokens(glsl->data) <= FXB_MAX_TOKENS ||
           fxb_reject(err, source->path, "the shader and its includes pass the limit of %d tokens",
                      FXB_MAX_TOKENS);
}

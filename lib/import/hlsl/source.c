/* A file and its includes as one run of tokens. glslang's preprocessor would open included files
 * itself, and so hide inputs. */
#include "import/hlsl/hlsl.h"

#include "base/any_case.h"
#include "base/limits.h"
#include "base/path.h"
#include "shader/preprocess.h"

#include <inttypes.h>
#include <string.h>

/* What MonoGame's compiler defines for its OpenGL platforms, whose shaders XNA takes too. */
#define PREDEFINED "#define MGFX 1\n#define GLSL 1\n#define OPENGL 1\n"

struct file {
    const char *folder;
    const char *identity; /* by content, since one file has many spellings */
    struct fxb_token *tokens;
};

struct reader {
    struct fxb_hlsl *hlsl;
    struct fxb_preprocessor pre;
    struct fxb_map files; /* a folder and the name that was written in it -> file */
    struct fxb_map once;  /* the identities of files with #pragma once */
    const struct file *open[FXB_MAX_NESTING + 1];
    int depth;
};

static struct file *scan_file(const struct fxb_hlsl *hlsl, const struct fxb_source *source)
{
    struct fxb_buffer text = {0};
    fxb_glsl_mark(hlsl->arena, &hlsl->adapter.effect->files, source->path, 1, &text);
    fxb_buffer_text(&text, source->bytes);
    struct file *file = FXB_NEW(hlsl->arena, struct file, 1);
    *file = (struct file){source->folder, fxb_format(hlsl->arena, "%" PRIx64, source->hash),
                          fxb_scan(hlsl->arena, fxb_buffer_finish(&text, hlsl->arena))};
    return file;
}

static const char *locate(const struct reader *reader, const char *written)
{
    struct fxb_load *load = reader->hlsl->adapter.load;
    struct fxb_arena *arena = load->arena;
    const char *name = strcmp(written, "-") == 0 ? "./-" : fxb_forward_slashes(arena, written);
    const char *root = reader->open[0]->folder;
    const char *path = fxb_find_any_case(load, reader->open[reader->depth]->folder, name);
    path = path ? path : fxb_find_any_case(load, root, name);
    return path ? path : fxb_path_join(arena, root, name);
}

static bool include(struct reader *reader, const struct fxb_token *keyword, struct fxb_error *err)
{
    struct fxb_hlsl *hlsl = reader->hlsl;
    const char *name = fxb_included_name(hlsl->arena, keyword[1].start);
    if (!name)
        return fxb_hlsl_reject(hlsl, keyword, err, "#include needs a file's name in quotes");
    const char *key = fxb_format(hlsl->arena, "%s\n%s", reader->open[reader->depth]->folder, name);
    struct file *file = fxb_map_get(&reader->files, key);
    if (!file || reader->depth == FXB_MAX_NESTING) {
        const struct fxb_source *source;
        if (!fxb_load_shader(hlsl->adapter.load, &hlsl->adapter.effect->files, locate(reader, name),
                             reader->depth, &source, err))
            return fxb_hlsl_reject(hlsl, keyword, err, "cannot include \"%s\": %s", name,
                                   err->message);
        file = scan_file(hlsl, source);
        fxb_map_put(&reader->files, hlsl->arena, key, file);
    }
    if (fxb_map_get(&reader->once, file->identity))
        return true;
    reader->open[++reader->depth] = file;
    const bool ok = fxb_preprocess(&reader->pre, file->tokens, err);
    reader->depth--;
    return ok;
}

static bool obey(void *context, const struct fxb_token *keyword, const struct fxb_token *end,
                 struct fxb_error *err)
{
    struct reader *reader = context;
    struct fxb_arena *arena = reader->hlsl->arena;
    if (fxb_token_is(keyword, "include"))
        return include(reader, keyword, err);
    if (fxb_token_is(keyword, "pragma") && keyword + 1 < end && fxb_token_is(keyword + 1, "once"))
        fxb_map_put(&reader->once, arena, reader->open[reader->depth]->identity, reader);
    return fxb_token_among(keyword, "pragma warning") ||
           fxb_hlsl_reject(reader->hlsl, keyword, err, "%s#%s",
                           fxb_token_is(keyword, "error") ? "" : "this is no directive: ",
                           fxb_tokens_text(arena, keyword, end));
}

static bool match_brackets(const struct fxb_hlsl *hlsl, struct fxb_error *err)
{
    const struct fxb_token *open[FXB_MAX_NESTING];
    int depth = 0;
    for (struct fxb_token *token = hlsl->tokens; token->kind != FXB_TOKEN_END; token++) {
        /* Left over from a macro, it could start a line, and glslang would obey it. */
        if (fxb_token_is(token, "#"))
            return fxb_hlsl_reject(hlsl, token, err, "a # can only start a directive");
        const char *closer = strchr(")]}", *token->text);
        if (closer && !depth)
            return fxb_hlsl_reject(hlsl, token, err, "this %c closes nothing", *closer);
        if (closer && *open[--depth]->text != (*closer == ')' ? '(' : *closer == ']' ? '[' : '{'))
            return fxb_hlsl_reject(hlsl, *closer == '}' ? open[depth] : token, err,
                                   "a %s is closed by a %c", open[depth]->text, *closer);
        token->in_directive = false;
        token->depth = depth;
        if (!strchr("([{", *token->text))
            continue;
        if (depth == FXB_MAX_NESTING)
            return fxb_hlsl_reject(hlsl, token, err, "brackets nest past the limit of %d deep",
                                   FXB_MAX_NESTING);
        open[depth++] = token;
    }
    fxb_tokens_link(hlsl->tokens);
    return !depth || fxb_hlsl_reject(hlsl, open[depth - 1], err, "this %s is never closed",
                                     open[depth - 1]->text);
}

bool fxb_hlsl_preprocess(struct fxb_hlsl *hlsl, const struct fxb_source *source,
                         struct fxb_error *err)
{
    /* Ends on both sides let readers look two tokens back or ahead. */
    const struct fxb_token ends[] = {{.text = "", .start = ""}, {.text = "", .start = ""}};
    struct fxb_buffer run = {0};
    struct reader reader = {
        .hlsl = hlsl,
        .pre = {.macros = {.arena = hlsl->arena, .files = &hlsl->adapter.effect->files},
                .run = &run,
                .obey = obey,
                .context = &reader},
        .open = {scan_file(hlsl, source)}};
    fxb_buffer_add(&run, ends, sizeof ends);
    const bool ok = fxb_preprocess(&reader.pre, fxb_scan(hlsl->arena, PREDEFINED), err) &&
                    fxb_preprocess(&reader.pre, reader.open[0]->tokens, err);
    fxb_buffer_add(&run, ends, sizeof ends);
    hlsl->tokens = (void *)(fxb_buffer_finish(&run, hlsl->arena) + sizeof ends);
    return ok && match_brackets(hlsl, err);
}

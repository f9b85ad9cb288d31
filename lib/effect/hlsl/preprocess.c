/* Directives. glslang's preprocessor would open included files itself, and so hide inputs. */
#include "effect/hlsl/macros.h"

#include "base/any_case.h"
#include "base/limits.h"
#include "base/path.h"
#include "effect/glsl.h"

#include <string.h>

enum { MOST_FILES = 2000 };

/* What MonoGame's compiler defines for its OpenGL platforms, whose shaders XNA takes too. */
#define PREDEFINED "#define MGFX 1\n#define GLSL 1\n#define OPENGL 1\n"

struct preprocessor {
    struct fxb_hlsl *hlsl;
    struct fxb_macros macros;
    struct fxb_map scanned; /* path -> its tokens */
    struct fxb_map once;    /* the hashes of files with #pragma once */
    struct fxb_buffer run;
    const char *root;
    int depth;
};

struct branch {
    const struct fxb_token *start;
    bool is_live, is_settled;
};

struct file {
    const struct fxb_source *source;
    const char *identity;
    struct branch branches[FXB_MAX_NESTING + 1]; /* the first is the file itself */
    int depth;
};

static bool read_file(struct preprocessor *pre, const struct fxb_source *source,
                      struct fxb_error *err);

static bool test(struct preprocessor *pre, struct fxb_token *keyword, const struct fxb_token *end,
                 bool *out, struct fxb_error *err)
{
    struct fxb_arena *arena = pre->hlsl->arena;
    if (fxb_token_among(keyword, "ifdef ifndef")) {
        *out = fxb_macros_has(&pre->macros, keyword + 1) == fxb_token_is(keyword, "ifdef");
        return true;
    }
    struct fxb_token *asked = FXB_NEW(arena, struct fxb_token, end - keyword), *last = asked;
    for (const struct fxb_token *token = keyword + 1; token < end; token++, last++) {
        *last = *token;
        if (!fxb_token_is(token, "defined") || token + 1 == end)
            continue;
        const bool has_brackets = fxb_token_is(token + 1, "(") && token + 3 < end;
        last->kind = FXB_TOKEN_NUMBER;
        last->text = fxb_macros_has(&pre->macros, token + 1 + has_brackets) ? "1" : "0";
        token += has_brackets ? 3 : 1;
    }
    struct fxb_buffer run = {0};
    const bool is_expanded = fxb_macros_expand(&pre->macros, asked, last, &run, err);
    fxb_buffer_add(&run, &(struct fxb_token){.text = ""}, sizeof *last);
    struct fxb_token *tokens = (void *)fxb_buffer_finish(&run, arena);
    if (!is_expanded)
        return false;
    for (struct fxb_token *token = tokens; token->kind != FXB_TOKEN_END; token++)
        if (token->kind == FXB_TOKEN_WORD && !fxb_token_is(token, "true"))
            token->text = "false";
    struct fxb_hlsl_numbers value;
    if (!fxb_hlsl_evaluate(arena, &(struct fxb_map){0}, tokens, &value))
        return fxb_hlsl_reject(pre->hlsl, keyword, err, "#%s needs a constant expression",
                               keyword->text);
    *out = value.items[0] != 0;
    return true;
}

static bool take_branch(struct preprocessor *pre, struct file *file, struct fxb_token *keyword,
                        const struct fxb_token *end, struct fxb_error *err)
{
    if (fxb_token_among(keyword, "if ifdef ifndef")) {
        if (file->depth == FXB_MAX_NESTING)
            return fxb_hlsl_reject(pre->hlsl, keyword, err, "#if nests past the limit of %d deep",
                                   FXB_MAX_NESTING);
        const bool is_skipped = !file->branches[file->depth].is_live;
        file->branches[++file->depth] = (struct branch){.start = keyword, .is_settled = is_skipped};
    } else if (!file->depth) {
        return fxb_hlsl_reject(pre->hlsl, keyword, err, "this #%s has no #if", keyword->text);
    } else if (fxb_token_is(keyword, "endif")) {
        file->depth--;
        return true;
    }
    struct branch *branch = &file->branches[file->depth];
    branch->is_live = !branch->is_settled;
    if (branch->is_live && !fxb_token_is(keyword, "else") &&
        !test(pre, keyword, end, &branch->is_live, err))
        return false;
    branch->is_settled |= branch->is_live;
    return true;
}

static const char *locate(const struct preprocessor *pre, const char *folder, const char *written)
{
    struct fxb_arena *arena = pre->hlsl->arena;
    const char *name = strcmp(written, "-") == 0 ? "./-" : fxb_forward_slashes(arena, written);
    const char *path = fxb_find_any_case(arena, folder, name);
    path = path ? path : fxb_find_any_case(arena, pre->root, name);
    return path ? path : fxb_path_join(arena, pre->root, name);
}

static bool include(struct preprocessor *pre, const struct file *file,
                    const struct fxb_token *keyword, struct fxb_error *err)
{
    struct fxb_hlsl *hlsl = pre->hlsl;
    const char *quote = keyword[1].start;
    if (*quote != '"' && *quote != '<')
        return fxb_hlsl_reject(hlsl, keyword, err, "#include needs a file's name in quotes");
    if (pre->depth == FXB_MAX_NESTING || hlsl->port.effect->file_count >= MOST_FILES)
        return fxb_hlsl_reject(hlsl, keyword, err, "includes pass the limit of %d deep or %d files",
                               FXB_MAX_NESTING, MOST_FILES);
    const char *name = fxb_arena_copy(hlsl->arena, quote + 1, strcspn(quote + 1, "\">\n"));
    const char *path = locate(pre, file->source->folder, name);
    const struct fxb_source *source;
    if (!fxb_load_text(hlsl->port.load, path, &source, err))
        return fxb_hlsl_reject(hlsl, keyword, err, "cannot include \"%s\": %s", name, err->message);
    pre->depth++;
    const bool ok = read_file(pre, source, err);
    pre->depth--;
    return ok;
}

static bool obey(struct preprocessor *pre, struct file *file, struct fxb_token *keyword,
                 const struct fxb_token *end, struct fxb_error *err)
{
    struct fxb_arena *arena = pre->hlsl->arena;
    if (fxb_token_among(keyword, "if ifdef ifndef elif else endif"))
        return take_branch(pre, file, keyword, end, err);
    if (!file->branches[file->depth].is_live)
        return true;
    if (fxb_token_is(keyword, "include"))
        return include(pre, file, keyword, err);
    const bool has_name = keyword + 1 < end && keyword[1].kind == FXB_TOKEN_WORD;
    if (has_name && fxb_token_is(keyword, "define"))
        fxb_macros_define(&pre->macros, keyword + 1, end);
    else if (has_name && fxb_token_is(keyword, "undef"))
        fxb_macros_undefine(&pre->macros, keyword + 1);
    else if (has_name && fxb_token_is(keyword, "pragma") && fxb_token_is(keyword + 1, "once"))
        fxb_map_put(&pre->once, arena, file->identity, pre);
    else if (!fxb_token_among(keyword, "pragma line warning"))
        return fxb_hlsl_reject(pre->hlsl, keyword, err, "%s#%s",
                               fxb_token_is(keyword, "error") ? "" : "this is no directive: ",
                               fxb_tokens_text(arena, keyword, end));
    return true;
}

static struct fxb_token *scan_file(struct preprocessor *pre, const struct fxb_source *source)
{
    struct fxb_arena *arena = pre->hlsl->arena;
    struct fxb_token *tokens = fxb_map_get(&pre->scanned, source->path);
    if (tokens)
        return tokens;
    struct fxb_buffer text = {0};
    fxb_glsl_mark(arena, pre->hlsl->port.effect, source->path, 1, &text);
    fxb_buffer_text(&text, source->bytes);
    tokens = fxb_scan(arena, fxb_buffer_finish(&text, arena));
    fxb_map_put(&pre->scanned, arena, source->path, tokens);
    return tokens;
}

static bool read_tokens(struct preprocessor *pre, struct file *file, struct fxb_token *token,
                        struct fxb_error *err)
{
    file->branches[0].is_live = true;
    for (struct fxb_token *end; token->kind != FXB_TOKEN_END; token = end) {
        bool ok = true;
        if (token->kind == FXB_TOKEN_DIRECTIVE) {
            end = fxb_directive_end(token);
            ok = end == token + 1 || obey(pre, file, token + 1, end, err);
        } else {
            for (end = token; end->kind != FXB_TOKEN_END && end->kind != FXB_TOKEN_DIRECTIVE;)
                end++;
            if (file->branches[file->depth].is_live)
                ok = fxb_macros_expand(&pre->macros, token, end, &pre->run, err);
        }
        if (!ok || !fxb_macros_spend(&pre->macros, token, (size_t)(end - token), err))
            return false;
    }
    return !file->depth || fxb_hlsl_reject(pre->hlsl, file->branches[file->depth].start, err,
                                           "this #if has no #endif");
}

static bool read_file(struct preprocessor *pre, const struct fxb_source *source,
                      struct fxb_error *err)
{
    struct file file = {.source = source,
                        .identity =
                            fxb_format(pre->hlsl->arena, "%llx", (unsigned long long)source->hash)};
    return fxb_map_get(&pre->once, file.identity) ||
           read_tokens(pre, &file, scan_file(pre, source), err);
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
    return !depth || fxb_hlsl_reject(hlsl, open[depth - 1], err, "this %s is never closed",
                                     open[depth - 1]->text);
}

bool fxb_hlsl_preprocess(struct fxb_hlsl *hlsl, const struct fxb_source *source,
                         struct fxb_error *err)
{
    /* Ends on both sides let readers look two tokens back or ahead. */
    const struct fxb_token ends[] = {{.text = "", .start = ""}, {.text = "", .start = ""}};
    struct preprocessor pre = {.hlsl = hlsl, .macros = {.hlsl = hlsl}, .root = source->folder};
    fxb_buffer_add(&pre.run, ends, sizeof ends);
    const bool ok = read_tokens(&pre, &(struct file){.source = source},
                                fxb_scan(hlsl->arena, PREDEFINED), err) &&
                    read_file(&pre, source, err);
    fxb_buffer_add(&pre.run, ends, sizeof ends);
    hlsl->tokens = (void *)(fxb_buffer_finish(&pre.run, hlsl->arena) + sizeof ends);
    return ok && match_brackets(hlsl, err);
}

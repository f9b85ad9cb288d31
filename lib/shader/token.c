#include "shader/token.h"

#include <string.h>

enum { LONGEST_COMMENT = 4096 };

static const char *token_end(const struct fxb_token *token)
{
    return token->start + strlen(token->text);
}

static const char *printed(const struct fxb_token *token)
{
    return token->replacement ? token->replacement : token->text;
}

void fxb_tokens_print(const struct fxb_token *tokens, struct fxb_buffer *text)
{
    for (const struct fxb_token *token = tokens;; token++) {
        const char *gap = token_end(token - 1);
        fxb_buffer_add(text, gap, (size_t)(token->start - gap));
        fxb_buffer_text(text, printed(token));
        if (token->kind == FXB_TOKEN_END)
            return;
    }
}

bool fxb_token_is(const struct fxb_token *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}

bool fxb_token_among(const struct fxb_token *token, const char *words)
{
    const size_t length = strlen(token->text);
    for (const char *at = words; length && (at = strstr(at, token->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

int fxb_token_nesting(const struct fxb_token *token)
{
    const char first = *token->text;
    return (first == '(' || first == '[' || first == '{') -
           (first == ')' || first == ']' || first == '}');
}

bool fxb_token_is_erased(const struct fxb_token *token)
{
    return token->replacement && !*token->replacement;
}

struct fxb_token *fxb_token_next(struct fxb_token *token)
{
    token += token->kind != FXB_TOKEN_END;
    return token->in_directive ? token + token->reach : token;
}

struct fxb_token *fxb_token_close(struct fxb_token *open)
{
    return open + open->reach;
}

struct fxb_token *fxb_token_until(struct fxb_token *token, const char *symbols)
{
    const int depth = token->depth;
    while (token->kind != FXB_TOKEN_END && token->depth >= depth &&
           (token->depth > depth || !strchr(symbols, *token->text)))
        token += token->reach;
    return token;
}

struct fxb_token *fxb_directive_end(struct fxb_token *hash)
{
    do
        hash++;
    while (!hash->starts_line);
    return hash;
}

struct fxb_token *fxb_token_find(struct fxb_token *token, const char *text)
{
    for (; token->kind != FXB_TOKEN_END; token++)
        if (fxb_token_is(token, text))
            return token;
    return NULL;
}

struct fxb_token *fxb_token_find_function(struct fxb_token *token, const char *name)
{
    for (; (token = fxb_token_find(token, name)); token++) {
        struct fxb_token *open = fxb_token_next(token);
        /* In HLSL a semantic may follow the parameters. */
        if (!token->in_directive && !token->depth && fxb_token_is(open, "(") &&
            fxb_token_among(fxb_token_next(fxb_token_close(open)), "{ :"))
            return token;
    }
    return NULL;
}

const char *fxb_token_comment(struct fxb_arena *arena, const struct fxb_token *name,
                              const struct fxb_token *semicolon)
{
    const struct fxb_token *places[] = {name, semicolon};
    for (size_t i = 0; i < FXB_COUNT(places); i++) {
        const char *at = token_end(places[i]);
        at += strspn(at, " \t");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            continue;
        at += 2 + strspn(at + 2, " \t");
        char *comment = fxb_arena_copy(arena, at, strnlen(at, LONGEST_COMMENT));
        *strchrnul(comment, '\n') = '\0';
        char *close = strstr(comment, "*/");
        if (close)
            *close = '\0';
        return comment;
    }
    return "";
}

void fxb_tokens_erase(struct fxb_token *first, const struct fxb_token *end)
{
    for (; first < end; first++)
        first->replacement = "";
}

void fxb_tokens_replace(struct fxb_token *token, const char *words, const char *replacement)
{
    for (; token->kind != FXB_TOKEN_END; token++)
        if (token->kind == FXB_TOKEN_WORD && !fxb_token_is_erased(token) &&
            fxb_token_among(token, words))
            token->replacement = replacement;
}

char *fxb_tokens_text(struct fxb_arena *arena, const struct fxb_token *first,
                      const struct fxb_token *end)
{
    struct fxb_buffer text = {0};
    for (const struct fxb_token *token = first; token < end; token++) {
        if (token > first && token_end(token - 1) != token->start)
            fxb_buffer_text(&text, " ");
        fxb_buffer_text(&text, printed(token));
    }
    return fxb_buffer_finish(&text, arena);
}

#include "shader/scan.h"

#include "base/limits.h"
#include "base/load.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct scanner {
    const char *at;
    int line;
    bool at_line_start, in_directive;
};

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_in_word(at[length]))
        length++;
    return length;
}

bool fxb_is_identifier(const char *text)
{
    return *text && !text[word_length(text)] && !isdigit((unsigned char)*text);
}

static void skip_space(struct scanner *scanner)
{
    for (const char *at = scanner->at;; scanner->at = at) {
        if (*at == '\n') {
            scanner->at_line_start = true;
            scanner->in_directive = false;
            at++;
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else if ((at[0] == '\\' && at[1] == '\n') || strncmp(at, FXB_NO_BREAK_SPACE, 2) == 0) {
            at += 2;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchr(at, '\0');
        } else {
            return;
        }
        for (const char *passed = scanner->at; passed < at; passed++)
            scanner->line += *passed == '\n';
    }
}

static size_t number_length(const char *at)
{
    const bool is_hex = at[0] == '0' && is_one_of(at[1], "xX");
    size_t length = 1;
    while (is_in_word(at[length]) || at[length] == '.' ||
           (!is_hex && is_one_of(at[length], "+-") && is_one_of(at[length - 1], "eE")))
        length++;
    return length;
}

static size_t measure(const struct scanner *scanner, enum fxb_token_kind *kind)
{
    const char *at = scanner->at;
    if (isdigit((unsigned char)at[at[0] == '.'])) {
        *kind = FXB_TOKEN_NUMBER;
        return number_length(at);
    }
    if (is_in_word(*at)) {
        *kind = FXB_TOKEN_WORD;
        return word_length(at);
    }
    if (*at == '"') {
        *kind = FXB_TOKEN_STRING;
        const size_t length = 1 + strcspn(at + 1, "\"\n");
        return length + (at[length] == '"');
    }
    *kind = *at == '#' && scanner->at_line_start ? FXB_TOKEN_DIRECTIVE : FXB_TOKEN_SYMBOL;
    return 1;
}

struct depths {
    int depth;
    int nesting, unused_nesting; /* of the #ifs, and of the #if 0 among them */
    struct {
        int before, after; /* `after` is -1 until a branch has ended */
    } ifs[FXB_MAX_NESTING + 1];
};

/* Branches may open or close brackets. Each starts at the same depth, and the first one counts. */
static void follow_directive(struct depths *depths, struct fxb_token *hash)
{
    const bool opens = fxb_token_among(hash + 1, "if ifdef ifndef");
    if (!opens && !(depths->nesting && fxb_token_among(hash + 1, "else elif endif")))
        return;
    depths->nesting += opens;
    const int slot = depths->nesting < FXB_MAX_NESTING ? depths->nesting : FXB_MAX_NESTING;
    int *before = &depths->ifs[slot].before, *after = &depths->ifs[slot].after;
    if (opens) {
        *before = depths->depth;
        *after = -1;
        if (!depths->unused_nesting && fxb_token_is(hash + 2, "0") &&
            fxb_directive_end(hash) == hash + 3)
            depths->unused_nesting = depths->nesting;
        return;
    }
    if (depths->unused_nesting == depths->nesting)
        depths->unused_nesting = 0;
    else if (*after < 0)
        *after = depths->depth;
    const bool closes = fxb_token_is(hash + 1, "endif");
    depths->depth = closes && *after >= 0 ? *after : *before;
    depths->nesting -= closes;
}

static void find_depths(struct fxb_token *token)
{
    struct depths depths = {0};
    for (; token->kind != FXB_TOKEN_END; token++) {
        if (token->kind == FXB_TOKEN_DIRECTIVE)
            follow_directive(&depths, token);
        token->in_directive |= depths.unused_nesting != 0;
        const int nesting = token->in_directive ? 0 : fxb_token_nesting(token);
        depths.depth -= depths.depth && nesting < 0;
        token->depth = depths.depth;
        depths.depth += nesting > 0;
    }
}

void fxb_tokens_link(struct fxb_token *first)
{
    struct fxb_token *next = first;
    while (next->kind != FXB_TOKEN_END)
        next++;
    for (struct fxb_token *token = next - 1; token >= first; token--) {
        const struct fxb_token *level = next;
        while (!token->in_directive && level->depth > token->depth)
            level += level->reach;
        token->reach = (int)(level - token);
        next = token->in_directive ? next : token;
    }
}

size_t fxb_count_tokens(const char *text)
{
    size_t count = 0;
    enum fxb_token_kind kind;
    struct scanner scanner = {.at = text};
    for (skip_space(&scanner); *scanner.at; skip_space(&scanner), count++)
        scanner.at += measure(&scanner, &kind);
    return count;
}

static struct fxb_token *add_token(struct fxb_buffer *tokens, const struct scanner *scanner)
{
    const struct fxb_token token = {.text = "",
                                    .start = scanner->at,
                                    .line = scanner->line,
                                    .starts_line = scanner->at_line_start || !*scanner->at};
    fxb_buffer_add(tokens, &token, sizeof token);
    return (void *)(tokens->data + tokens->size - sizeof token);
}

struct fxb_token *fxb_scan(struct fxb_arena *arena, const char *text)
{
    struct fxb_buffer tokens = {0};
    char *copies = fxb_arena_alloc(arena, strlen(text) + 1, 2);
    struct scanner scanner = {.at = text, .line = 1, .at_line_start = true};
    add_token(&tokens, &scanner);
    for (skip_space(&scanner); *scanner.at; skip_space(&scanner)) {
        struct fxb_token *token = add_token(&tokens, &scanner);
        const size_t length = measure(&scanner, &token->kind);
        scanner.in_directive |= token->kind == FXB_TOKEN_DIRECTIVE;
        token->text = memcpy(copies, scanner.at, length);
        token->in_directive = scanner.in_directive;
        copies += length + 1;
        scanner.at += length;
        scanner.at_line_start = false;
        if (token->kind == FXB_TOKEN_NUMBER && fxb_token_is(token - 1, "line") &&
            token[-2].kind == FXB_TOKEN_DIRECTIVE) {
            const int64_t line = strtoll(token->text, NULL, 10);
            if (line < INT_MAX - FXB_MAX_TEXT_BYTES)
                scanner.line = (int)line - 1;
        }
    }
    add_token(&tokens, &scanner);
    struct fxb_token *first = (void *)(fxb_buffer_finish(&tokens, arena) + sizeof *first);
    find_depths(first);
    fxb_tokens_link(first);
    return first;
}

/* Shader text (GLSL or HLSL) as tokens that can be edited in place and printed again, with every
 * line where it was. */
#ifndef FXB_SHADER_TOKEN_H
#define FXB_SHADER_TOKEN_H

#include "base/memory.h"

#include <stdbool.h>

enum fxb_token_kind {
    FXB_TOKEN_END,
    FXB_TOKEN_WORD,
    FXB_TOKEN_NUMBER,    /* with its suffix, and with no sign */
    FXB_TOKEN_STRING,    /* with its quotes */
    FXB_TOKEN_SYMBOL,    /* one character */
    FXB_TOKEN_DIRECTIVE, /* the # that opens a preprocessor line */
};

struct fxb_token {
    const char *text;
    const char *start;       /* in the scanned text */
    const char *replacement; /* if set, it is printed in place of `text` */
    enum fxb_token_kind kind;
    int line;          /* from 1, or as the last #line has it */
    int depth;         /* of the (, [ and { around it; a bracket lies outside its own pair */
    int reach;         /* how far it is to the next token, or from a bracket to its partner */
    bool in_directive; /* on a preprocessor line, or under #if 0 */
    bool starts_line;  /* the end does too */
    bool is_final;     /* a macro's name in its own expansion, where it is never expanded */
};

/* Appends the text with its replacements, comments and spacing, given the first token. */
void fxb_tokens_print(const struct fxb_token *tokens, struct fxb_buffer *text);

bool fxb_token_is(const struct fxb_token *token, const char *text);
/* Whether it is one of `words`, which are separated by spaces. */
bool fxb_token_among(const struct fxb_token *token, const char *words);
/* 1 for a bracket that opens, -1 for one that closes, and otherwise 0. */
int fxb_token_nesting(const struct fxb_token *token);
bool fxb_token_is_erased(const struct fxb_token *token);
/* The next token that is in no directive. It stops at the end, as do the functions below. */
struct fxb_token *fxb_token_next(struct fxb_token *token);
/* The bracket that closes this one. */
struct fxb_token *fxb_token_close(struct fxb_token *open);
/* From `token` on, the first of `symbols` at its depth, or else the bracket that closes it in. */
struct fxb_token *fxb_token_until(struct fxb_token *token, const char *symbols);
/* The first token after the line of a directive, given its #. */
struct fxb_token *fxb_directive_end(struct fxb_token *hash);
/* From `token` on, directives included, the first that is this text; or NULL. */
struct fxb_token *fxb_token_find(struct fxb_token *token, const char *text);
/* The name in the first definition of this function, from `token` on; or NULL. */
struct fxb_token *fxb_token_find_function(struct fxb_token *token, const char *name);
/* The comment after a variable's name, or else the one after its statement's `;`; or "". */
const char *fxb_token_comment(struct fxb_arena *arena, const struct fxb_token *name,
                              const struct fxb_token *semicolon);
/* Replaces the tokens from `first` to before `end` with nothing. */
void fxb_tokens_erase(struct fxb_token *first, const struct fxb_token *end);
/* Replaces each of the `words` from `token` on. */
void fxb_tokens_replace(struct fxb_token *token, const char *words, const char *replacement);
/* The tokens from `first` to before `end` on one line, as they will be printed. */
char *fxb_tokens_text(struct fxb_arena *arena, const struct fxb_token *first,
                      const struct fxb_token *end);

#endif

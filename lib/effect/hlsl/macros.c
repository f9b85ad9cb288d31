#include "effect/hlsl/macros.h"

#include "base/limits.h"

#include <string.h>

enum { MOST_TOKENS = 2000000 };

struct macro {
    const struct fxb_token *parameters; /* names with commas between; NULL if it takes none */
    int parameter_count;
    const struct fxb_token *body, *end;
    bool is_defined, is_expanding;
};

static size_t length_of(const struct fxb_buffer *run)
{
    return run->size / sizeof(struct fxb_token);
}

static struct fxb_token *tokens_of(const struct fxb_buffer *run)
{
    return (void *)run->data;
}

static void add(struct fxb_buffer *run, const struct fxb_token *token)
{
    fxb_buffer_add(run, token, sizeof *token);
}

void fxb_macros_define(struct fxb_macros *macros, const struct fxb_token *name,
                       const struct fxb_token *end)
{
    struct macro *macro = FXB_NEW(macros->hlsl->arena, struct macro, 1);
    *macro = (struct macro){.body = name + 1, .end = end, .is_defined = true};
    if (name + 1 < end && name->start[strlen(name->text)] == '(') {
        macro->parameters = macro->body = name + 2;
        while (macro->body < end && !fxb_token_is(macro->body++, ")"))
            ;
        macro->parameter_count = (int)(macro->body - macro->parameters) / 2;
    }
    fxb_map_put(&macros->by_name, macros->hlsl->arena, name->text, macro);
}

static struct macro *find(const struct fxb_macros *macros, const struct fxb_token *name)
{
    struct macro *macro = fxb_map_get(&macros->by_name, name->text);
    return macro && macro->is_defined ? macro : NULL;
}

void fxb_macros_undefine(struct fxb_macros *macros, const struct fxb_token *name)
{
    struct macro *macro = find(macros, name);
    if (macro)
        macro->is_defined = false;
}

bool fxb_macros_has(const struct fxb_macros *macros, const struct fxb_token *name)
{
    return find(macros, name) != NULL;
}

bool fxb_macros_spend(struct fxb_macros *macros, const struct fxb_token *place, size_t count,
                      struct fxb_error *err)
{
    macros->work += count;
    return macros->work <= MOST_TOKENS ||
           fxb_hlsl_reject(macros->hlsl, place, err,
                           "macros and includes expand past the limit of %d tokens", MOST_TOKENS);
}

/* What is still to be read is a stack, with the next token last. An end token that names a macro
 * closes that macro's expansion. */
static const struct fxb_token *peek(const struct fxb_macros *macros, struct fxb_buffer *stack)
{
    for (; stack->size; stack->size -= sizeof(struct fxb_token)) {
        const struct fxb_token *top = &tokens_of(stack)[length_of(stack) - 1];
        if (top->kind != FXB_TOKEN_END)
            return top;
        find(macros, top)->is_expanding = false;
    }
    return NULL;
}

static bool pop(const struct fxb_macros *macros, struct fxb_buffer *stack, struct fxb_token *out)
{
    const struct fxb_token *top = peek(macros, stack);
    if (!top)
        return false;
    *out = *top;
    stack->size -= sizeof *top;
    return true;
}

/* Moves a call from ( to ) into a run, with the depth of each token. False if it is not closed. */
static bool take_call(const struct fxb_macros *macros, struct fxb_buffer *stack,
                      struct fxb_buffer *call)
{
    struct fxb_token token;
    for (int depth = 0; pop(macros, stack, &token);) {
        depth -= fxb_token_is(&token, ")");
        token.depth = depth;
        depth += fxb_token_is(&token, "(");
        add(call, &token);
        if (!depth)
            return true;
    }
    return false;
}

static const struct fxb_token *argument_end(const struct fxb_token *token)
{
    while (token->depth > 1 || (token->depth == 1 && !fxb_token_is(token, ",")))
        token++;
    return token;
}

static int count_arguments(const struct fxb_token *call)
{
    int count = 1;
    for (const struct fxb_token *end = argument_end(call + 1); end->depth; count++)
        end = argument_end(end + 1);
    return count;
}

/* The first token of the argument that `word` stands for; NULL if it is no parameter. */
static const struct fxb_token *argument_for(const struct macro *macro, const struct fxb_token *call,
                                            const struct fxb_token *word)
{
    for (ptrdiff_t i = 0; call && i < macro->parameter_count; i++) {
        if (fxb_token_is(word, macro->parameters[2 * i].text))
            return call + 1;
        call = argument_end(call + 1);
    }
    return NULL;
}

static bool is_paste(const struct macro *macro, const struct fxb_token *token)
{
    return token + 1 < macro->end && fxb_token_is(token, "#") && fxb_token_is(token + 1, "#");
}

/* Joins the token at `index` to the one before it, if they make a word or a number. */
static void paste(struct fxb_arena *arena, struct fxb_buffer *run, size_t index)
{
    if (!index || index >= length_of(run))
        return;
    struct fxb_token *right = tokens_of(run) + index, *left = right - 1;
    if (left->kind > FXB_TOKEN_NUMBER || right->kind > FXB_TOKEN_NUMBER)
        return;
    left->start = left->text = fxb_format(arena, "%s%s", left->text, right->text);
    run->size -= sizeof *right;
    memmove(right, right + 1, run->size - index * sizeof *right);
}

static bool substitute(struct fxb_macros *macros, const struct macro *macro,
                       const struct fxb_token *name, const struct fxb_token *call,
                       struct fxb_buffer *run, struct fxb_error *err)
{
    struct fxb_arena *arena = macros->hlsl->arena;
    for (const struct fxb_token *token = macro->body; token < macro->end; token++) {
        const bool is_pasted = is_paste(macro, token) && token + 2 < macro->end;
        token += is_pasted ? 2 : 0;
        const bool is_quoted = call && fxb_token_is(token, "#") && token + 1 < macro->end;
        token += is_quoted;
        const size_t before = length_of(run);
        const struct fxb_token *first = argument_for(macro, call, token);
        const struct fxb_token *end = first ? argument_end(first) : NULL;
        /* Strings only ever go into annotations, so what they say does not matter. */
        if (is_quoted)
            add(run, &(struct fxb_token){FXB_TOKEN_STRING, "\"\"", .start = "\"\""});
        else if (!first)
            add(run, token);
        else if (is_pasted || is_paste(macro, token + 1))
            fxb_buffer_add(run, first, (size_t)(end - first) * sizeof *first);
        else if (!fxb_macros_expand(macros, first, end, run, err))
            return false;
        if (is_pasted)
            paste(arena, run, before);
        const bool made_word = is_pasted && before && length_of(run) >= before;
        const size_t letters = made_word ? strlen(tokens_of(run)[before - 1].text) : 0;
        if (!fxb_macros_spend(macros, name, 1 + letters + length_of(run) - before, err))
            return false;
    }
    return true;
}

static bool expand_one(struct fxb_macros *macros, struct macro *macro, const struct fxb_token *name,
                       struct fxb_buffer *stack, struct fxb_error *err)
{
    struct fxb_buffer call = {0}, result = {0};
    bool ok = true;
    if (macro->parameters && !take_call(macros, stack, &call))
        ok = fxb_hlsl_reject(macros->hlsl, name, err, "the macro \"%s\" lacks its )", name->text);
    else if (macro->parameter_count && count_arguments(tokens_of(&call)) != macro->parameter_count)
        ok = fxb_hlsl_reject(macros->hlsl, name, err, "the macro \"%s\" takes %d arguments",
                             name->text, macro->parameter_count);
    ok = ok && substitute(macros, macro, name, tokens_of(&call), &result, err);
    macro->is_expanding = true;
    add(stack, &(struct fxb_token){.kind = FXB_TOKEN_END, .text = name->text});
    for (size_t i = length_of(&result); i-- > 0;) {
        tokens_of(&result)[i].line = name->line;
        add(stack, &tokens_of(&result)[i]);
    }
    fxb_buffer_free(&call);
    fxb_buffer_free(&result);
    return ok;
}

bool fxb_macros_expand(struct fxb_macros *macros, const struct fxb_token *first,
                       const struct fxb_token *end, struct fxb_buffer *run, struct fxb_error *err)
{
    if (macros->depth == FXB_MAX_NESTING)
        return fxb_hlsl_reject(macros->hlsl, first, err, "macros nest past the limit of %d deep",
                               FXB_MAX_NESTING);
    bool ok = fxb_macros_spend(macros, first, (size_t)(end - first), err);
    struct fxb_buffer stack = {0};
    while (ok && end > first)
        add(&stack, --end);
    macros->depth++;
    for (struct fxb_token token; ok && pop(macros, &stack, &token);) {
        struct macro *macro = find(macros, &token);
        bool is_call = macro && !macro->is_expanding;
        if (is_call && macro->parameters) {
            const struct fxb_token *next = peek(macros, &stack);
            is_call = next && fxb_token_is(next, "(");
        }
        if (is_call)
            ok = expand_one(macros, macro, &token, &stack, err);
        else
            add(run, &token);
    }
    macros->depth--;
    fxb_buffer_free(&stack);
    return ok;
}

/* Browsers start every variable at zero, and shaders rely on it. Drivers do not. */
#include "import/glsl_adapter/adapter.h"

#include <inttypes.h>
#include <string.h>

/* A long array's zeros take llvmpipe seconds to compile, so it gets them only if it holds sums. */
enum { LONGEST_ZERO = 65536, LONGEST_ARRAY = 64, LONGEST_SUMS = 1024 };

struct zeroer {
    struct fxb_glsl_adapter *adapter;
    struct fxb_error *err;
    struct fxb_map structs; /* name -> the GLSL of its zero */
    struct fxb_map sums;    /* the names of arrays whose elements are added to */
};

static bool has_room(const struct zeroer *zeroer, const struct fxb_token *token)
{
    return fxb_adapter_has_room(zeroer->adapter, token, zeroer->err);
}

static void find_sums(struct zeroer *zeroer)
{
    for (struct fxb_token *name = zeroer->adapter->tokens; name->kind != FXB_TOKEN_END; name++) {
        if (name->kind != FXB_TOKEN_WORD || name->in_directive || !fxb_token_is(name + 1, "["))
            continue;
        struct fxb_token *after = fxb_token_next(fxb_token_close(name + 1));
        while (fxb_token_is(after, "."))
            after = fxb_token_next(fxb_token_next(after));
        if ((fxb_token_among(after, "+ - | ^") &&
             (fxb_token_is(after + 1, "=") || fxb_token_is(after + 1, after->text))) ||
            (fxb_token_among(name - 1, "+ -") && fxb_token_is(name - 2, name[-1].text)))
            fxb_map_put(&zeroer->sums, zeroer->adapter->load->arena, name->text, name);
    }
}

/* These give NULL when the zero is not known. */
static const char *zero_of_type(const struct zeroer *zeroer, struct fxb_token *type)
{
    if (fxb_type_components(fxb_adapter_plain_type(zeroer->adapter, type)))
        return fxb_format(zeroer->adapter->load->arena, "%s(0)", type->text);
    return fxb_map_get(&zeroer->structs, type->text);
}

static const char *zero_of(const struct zeroer *zeroer, const struct fxb_declaration *variable)
{
    const char *zero = zero_of_type(zeroer, variable->type);
    if (!zero || fxb_map_get(&zeroer->adapter->macros, variable->name->text))
        return NULL;
    if (!variable->bracket)
        return zero;
    const int64_t length = fxb_adapter_array_length(zeroer->adapter, variable->bracket, true);
    const bool holds_sums = fxb_map_get(&zeroer->sums, variable->name->text);
    if (length < 1 || length > (holds_sums ? LONGEST_SUMS : LONGEST_ARRAY) ||
        strlen(zero) > LONGEST_ZERO / (size_t)length)
        return NULL;
    struct fxb_buffer list = {0};
    fxb_buffer_printf(&list, "%s[%" PRId64 "](", variable->type->text, length);
    for (int64_t i = 1; i <= length; i++)
        fxb_buffer_printf(&list, "%s%s", zero, i < length ? ", " : ")");
    return fxb_buffer_finish(&list, zeroer->adapter->load->arena);
}

/* Returns its closing brace. */
static struct fxb_token *read_struct(struct zeroer *zeroer, struct fxb_token *keyword)
{
    struct fxb_arena *arena = zeroer->adapter->load->arena;
    struct fxb_token *open = fxb_token_until(keyword, "{;");
    if (!fxb_token_is(open, "{"))
        return open;
    struct fxb_token *close = fxb_token_close(open), *token = open;
    struct fxb_declaration *members = NULL;
    int count = 0;
    do
        token = fxb_declarations_read(arena, token + (token < close), &members, &count);
    while (fxb_token_is(token, ";") && token + 1 < close && !token[1].in_directive);

    /* A name that is declared twice, as under #if, has no one constructor. */
    bool is_known = token + 1 == close && count && !fxb_map_get(&zeroer->structs, keyword[1].text);
    struct fxb_buffer zero = {0};
    fxb_buffer_text(&zero, fxb_tokens_text(arena, keyword + 1, open));
    for (int i = 0; is_known && i < count; i++) {
        const char *member = zero_of(zeroer, &members[i]);
        is_known = member && zero.size + strlen(member) < LONGEST_ZERO;
        if (is_known)
            fxb_buffer_printf(&zero, "%s%s", i ? ", " : "(", member);
    }
    fxb_buffer_text(&zero, ")");
    char *text = fxb_buffer_finish(&zero, arena);
    fxb_map_put(&zeroer->structs, arena, keyword[1].text, is_known ? text : NULL);
    return close;
}

static struct fxb_token *zero_statement(struct zeroer *zeroer, struct fxb_token *token)
{
    struct fxb_arena *arena = zeroer->adapter->load->arena;
    struct fxb_declaration *variables = NULL;
    int count = 0;
    token = fxb_declarations_read(arena, token, &variables, &count);
    for (int i = 0; i < count && has_room(zeroer, variables[i].name); i++) {
        struct fxb_token *last = variables[i].end - 1;
        const char *zero =
            variables[i].storage || variables[i].equals ? NULL : zero_of(zeroer, &variables[i]);
        if (zero)
            last->replacement =
                fxb_format(arena, "%s = %s", fxb_tokens_text(arena, last, last + 1), zero);
    }
    return token;
}

/* Zeroes a function's `out` parameters as its body opens. Returns the end of its parameters. */
static struct fxb_token *zero_results(const struct zeroer *zeroer, struct fxb_token *open)
{
    struct fxb_arena *arena = zeroer->adapter->load->arena;
    struct fxb_token *close = fxb_token_close(open), *body = close + (close->kind != FXB_TOKEN_END);
    for (const struct fxb_token *token = open; token < close; token++)
        if (token->in_directive)
            return close;
    if (!fxb_token_is(body, "{"))
        return close;
    struct fxb_buffer opening = {0};
    fxb_buffer_text(&opening, "{");
    for (struct fxb_token *token = open; token < close && opening.size < LONGEST_ZERO; token++) {
        const char *zero = fxb_token_is(token, "out") ? zero_of_type(zeroer, token + 1) : NULL;
        if (zero && token + 2 < close && token[2].kind == FXB_TOKEN_WORD &&
            fxb_token_among(token + 3, ", )"))
            fxb_buffer_printf(&opening, " %s = %s;", fxb_tokens_text(arena, token + 2, token + 3),
                              zero);
    }
    body->replacement = fxb_buffer_finish(&opening, arena);
    return close;
}

bool fxb_adapter_zero_variables(struct fxb_glsl_adapter *adapter, struct fxb_error *err)
{
    struct zeroer zeroer = {.adapter = adapter, .err = err};
    find_sums(&zeroer);
    for (struct fxb_token *token = adapter->tokens; has_room(&zeroer, token);) {
        if (token->kind == FXB_TOKEN_END)
            return true;
        if (token->in_directive)
            token++;
        else if (fxb_token_is(token, "struct"))
            token = read_struct(&zeroer, token);
        else if (!token->depth && fxb_token_is(token, "("))
            token = zero_results(&zeroer, token);
        else
            token = zero_statement(&zeroer, token);
    }
    return false;
}

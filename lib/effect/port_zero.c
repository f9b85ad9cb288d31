/* Browsers start every variable at zero, and shaders rely on it. Drivers do not. */
#include "effect/port.h"

enum { LONGEST_ZERO = 4096 };

struct zeroer {
    struct fxb_port *port;
    struct fxb_map structs; /* name -> the GLSL of its zero */
};

/* NULL when it is not known. */
static const char *zero_of(const struct zeroer *zeroer, const struct fxb_declaration *variable)
{
    const struct fxb_port *port = zeroer->port;
    if (variable->bracket || fxb_map_get(&port->macros, variable->name->text))
        return NULL;
    struct fxb_token *type = variable->type, *macro = fxb_map_get(&port->macros, type->text);
    const bool is_alias = macro && fxb_directive_end(macro) == macro + 2;
    if (fxb_type_components(is_alias ? macro + 1 : type))
        return fxb_format(port->load->arena, "%s(0)", type->text);
    return fxb_map_get(&zeroer->structs, type->text);
}

/* Returns its closing brace. */
static struct fxb_token *read_struct(struct zeroer *zeroer, struct fxb_token *keyword)
{
    struct fxb_arena *arena = zeroer->port->load->arena;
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
        is_known = member && zero.size < LONGEST_ZERO;
        if (is_known)
            fxb_buffer_printf(&zero, "%s%s", i ? ", " : "(", member);
    }
    fxb_buffer_text(&zero, ")");
    char *text = fxb_buffer_finish(&zero, arena);
    fxb_map_put(&zeroer->structs, arena, keyword[1].text, is_known ? text : NULL);
    return close;
}

static struct fxb_token *zero_statement(const struct zeroer *zeroer, struct fxb_token *token)
{
    struct fxb_arena *arena = zeroer->port->load->arena;
    struct fxb_declaration *variables = NULL;
    int count = 0;
    token = fxb_declarations_read(arena, token, &variables, &count);
    for (int i = 0; i < count; i++) {
        struct fxb_token *name = variables[i].name;
        const char *zero = zero_of(zeroer, &variables[i]);
        if (zero && !variables[i].storage && !variables[i].equals)
            name->replacement =
                fxb_format(arena, "%s = %s", fxb_tokens_text(arena, name, name + 1), zero);
    }
    return token;
}

void fxb_port_zero_variables(struct fxb_port *port)
{
    struct zeroer zeroer = {.port = port};
    struct fxb_token *token = port->tokens;
    while (token->kind != FXB_TOKEN_END) {
        if (token->in_directive)
            token++;
        else if (fxb_token_is(token, "struct"))
            token = read_struct(&zeroer, token);
        else if (!token->depth && fxb_token_is(token, "("))
            token = fxb_token_close(token); /* parameters take no initialiser */
        else
            token = zero_statement(&zeroer, token);
    }
}

#include "import/hlsl/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ARRAY = 65536 };

/* vector<float, 3>, matrix<float, 4, 3> or Texture2D<float4>. */
static struct fxb_token *read_template(struct fxb_arena *arena, struct fxb_token *open,
                                       struct fxb_hlsl_type *type)
{
    struct fxb_token *close = fxb_token_until(open, ">");
    if (type->columns && close - open == (type->rows ? 6 : 4)) {
        const struct fxb_token spelled = {.text = fxb_format(arena, "%s%s%s%s", open[1].text,
                                                             open[3].text, type->rows ? "x" : "",
                                                             type->rows ? open[5].text : "")};
        *type = fxb_hlsl_type_named(&spelled);
    }
    return fxb_token_next(close);
}

struct fxb_token *fxb_hlsl_read_type(struct fxb_arena *arena, const struct fxb_map *types,
                                     struct fxb_token *token, struct fxb_hlsl_variable *variable)
{
    *variable = (struct fxb_hlsl_variable){.first = token, .slot = -1};
    for (; fxb_token_among(token, "static const uniform extern shared volatile inline precise in "
                                  "out inout row_major column_major linear centroid "
                                  "nointerpolation noperspective");
         token++) {
        variable->is_static |= fxb_token_is(token, "static");
        variable->is_uniform |= fxb_token_is(token, "uniform");
        variable->is_in |= fxb_token_among(token, "in inout");
        variable->is_out |= fxb_token_among(token, "out inout");
        if (!fxb_token_among(token, "static const in out inout"))
            token->replacement = "";
    }
    variable->is_in |= !variable->is_out;
    /* It holds one struct, which is a uniform like any other. */
    if (fxb_token_is(token, "ConstantBuffer") && fxb_token_is(token + 1, "<") &&
        fxb_token_is(fxb_token_next(token + 2), ">")) {
        token[0].replacement = token[1].replacement = token[3].replacement = "";
        const struct fxb_hlsl_type *held = fxb_map_get(types, token[2].text);
        variable->type = held ? *held : fxb_hlsl_type_named(token + 2);
        return token + 4;
    }
    const struct fxb_hlsl_type *own = fxb_map_get(types, token->text);
    variable->type = own ? *own : fxb_hlsl_type_named(token);
    variable->length = variable->type.length;
    token = fxb_token_next(token);
    return fxb_token_is(token, "<") ? read_template(arena, token, &variable->type) : token;
}

static struct fxb_token *skip_annotations(struct fxb_token *token)
{
    return fxb_token_is(token, "<") ? fxb_token_next(fxb_token_until(token, ">")) : token;
}

struct fxb_token *fxb_hlsl_body_of(struct fxb_token *keyword)
{
    return fxb_token_until(skip_annotations(fxb_token_until(keyword, "<{")), "{");
}

/* `token` follows a colon. Returns the token after the semantic or register. */
static struct fxb_token *read_binding(struct fxb_token *token, struct fxb_hlsl_variable *variable)
{
    struct fxb_token *after = fxb_token_next(token);
    if (!fxb_token_is(after, "(")) {
        variable->semantic = token->text;
        return after;
    }
    struct fxb_token *close = fxb_token_close(after);
    for (const struct fxb_token *word = after; word < close; word++)
        if (word->kind == FXB_TOKEN_WORD && strchr("sStT", *word->text) &&
            isdigit((unsigned char)word->text[1]))
            variable->slot = (int)(strtoull(word->text + 1, NULL, 10) & 0xFFFF);
    return fxb_token_next(close);
}

static int read_length(struct fxb_arena *arena, const struct fxb_map *constants,
                       struct fxb_token *open)
{
    struct fxb_constant length;
    return fxb_constant_evaluate(arena, constants, open + 1, &length) && length.items[0] >= 1 &&
                   length.items[0] <= LONGEST_ARRAY
               ? (int)length.items[0]
               : -1;
}

void fxb_hlsl_read_declarator(struct fxb_arena *arena, const struct fxb_map *constants,
                              struct fxb_token *name, struct fxb_hlsl_variable *variable)
{
    variable->name = name;
    struct fxb_token *token = fxb_token_next(name);
    if (fxb_token_is(token, "("))
        token = fxb_token_next(fxb_token_close(token));
    for (; fxb_token_is(token, "["); token = fxb_token_next(fxb_token_close(token))) {
        const int64_t length = read_length(arena, constants, token);
        const int64_t total = variable->length ? variable->length * length : length;
        variable->length = length < 0 || total < 0 || total > LONGEST_ARRAY ? -1 : (int)total;
    }
    struct fxb_token *bindings = token;
    while (fxb_token_among(token, ": <"))
        token = fxb_token_is(token, ":") ? read_binding(fxb_token_next(token), variable)
                                         : skip_annotations(token);
    fxb_tokens_erase(bindings, token);
    if (fxb_token_is(token, "{")) {
        variable->value = token;
        token = fxb_token_next(fxb_token_close(token));
    } else if (fxb_token_is(token, "=")) {
        variable->value = token + 1;
        token = fxb_token_until(token, ",;");
    }
    variable->end = token;
}

void fxb_hlsl_read_states(struct fxb_arena *arena, struct fxb_token *open,
                          struct fxb_hlsl_states *states)
{
    const struct fxb_token *close = fxb_token_close(open);
    for (struct fxb_token *name = open + 1; name < close;
         name = fxb_token_next(fxb_token_until(name, ";,"))) {
        struct fxb_token *value = fxb_token_until(name, "=(;,");
        if (!fxb_token_among(value, "= ("))
            continue;
        do
            value++;
        while (fxb_token_among(value, "< ("));
        *FXB_APPEND(arena, states->items, states->count) = (struct fxb_hlsl_state){name, value};
    }
}

struct fxb_token *fxb_hlsl_state(const struct fxb_hlsl_states *states, const char *names)
{
    for (; states; states = states->earlier)
        for (int i = states->count; i-- > 0;)
            if (fxb_hlsl_is_like(states->items[i].name, names))
                return states->items[i].value;
    return NULL;
}

void fxb_hlsl_print(const struct fxb_token *first, const struct fxb_token *end,
                    struct fxb_buffer *text)
{
    for (const struct fxb_token *token = first; token < end; token++) {
        if (token == first || token->line != token[-1].line)
            fxb_buffer_printf(text, "\n#line %d\n", token->line);
        else if (token->kind != FXB_TOKEN_SYMBOL || token[-1].start + 1 != token->start)
            fxb_buffer_text(text, " ");
        fxb_buffer_text(text, token->replacement ? token->replacement : token->text);
    }
}

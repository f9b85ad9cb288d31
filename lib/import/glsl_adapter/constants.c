/* Works out an array's length or a uniform's default, through the macros and constants in it. */
#include "import/glsl_adapter/adapter.h"

#include "shader/constant.h"

enum { MOST_TOKENS = 256, LONGEST_ARRAY = 1 << 20 };

struct expansion {
    const struct fxb_glsl_adapter *adapter;
    const struct fxb_token *place; /* the [ or = before the expression */
    bool is_unsure;
    struct fxb_token tokens[MOST_TOKENS + 1];
    int count, steps;
};

/* Scopes are not followed, so a name has a sure value only until it is given a second. */
struct initialiser {
    struct fxb_token *equals;
    const struct fxb_token *next; /* the second; or NULL */
};

void fxb_adapter_index_initialisers(struct fxb_glsl_adapter *adapter)
{
    struct fxb_arena *arena = adapter->load->arena;
    for (struct fxb_token *name = adapter->tokens; name->kind != FXB_TOKEN_END; name++) {
        if (name->kind != FXB_TOKEN_WORD || name->in_directive || !fxb_token_is(name + 1, "=") ||
            fxb_token_is(name + 2, "=") ||
            !(fxb_token_is(name - 1, ",") || fxb_type_components(name - 1)))
            continue;
        struct initialiser *known = fxb_map_get(&adapter->initialisers, name->text);
        if (known && (name->depth || !known->equals->depth)) {
            known->next = known->next ? known->next : name;
            continue;
        }
        known = FXB_NEW(arena, struct initialiser, 1);
        known->equals = name + 1;
        fxb_map_put(&adapter->initialisers, arena, name->text, known);
    }
}

static bool add(struct expansion *expansion, struct fxb_token token)
{
    if (expansion->count == MOST_TOKENS)
        return false;
    expansion->tokens[expansion->count++] = token;
    return true;
}

static bool expand(struct expansion *expansion, const struct fxb_token *token,
                   const struct fxb_token *end);

static bool expand_name(struct expansion *expansion, const struct fxb_token *name)
{
    const struct fxb_glsl_adapter *adapter = expansion->adapter;
    struct fxb_token *macro = fxb_map_get(&adapter->macros, name->text);
    const struct initialiser *known = fxb_map_get(&adapter->initialisers, name->text);
    if (++expansion->steps > MOST_TOKENS)
        return false;
    if (macro) {
        expansion->is_unsure |= known || fxb_map_get(&adapter->redefined, name->text);
        return expand(expansion, macro + 1, fxb_directive_end(macro));
    }
    if (!known)
        return add(expansion, *name);
    expansion->is_unsure |=
        known->equals > expansion->place || (known->next && known->next < expansion->place);
    return add(expansion, (struct fxb_token){"(", .kind = FXB_TOKEN_SYMBOL}) &&
           expand(expansion, known->equals + 1, fxb_token_until(known->equals, ",;")) &&
           add(expansion, (struct fxb_token){")", .kind = FXB_TOKEN_SYMBOL});
}

static bool expand(struct expansion *expansion, const struct fxb_token *token,
                   const struct fxb_token *end)
{
    bool ok = true;
    for (; ok && token < end; token++)
        ok = token->kind == FXB_TOKEN_WORD ? expand_name(expansion, token) : add(expansion, *token);
    return ok;
}

static bool evaluate(struct fxb_arena *arena, struct expansion *expansion,
                     const struct fxb_token *end, struct fxb_constant *out)
{
    if (!expand(expansion, expansion->place + 1, end))
        return false;
    expansion->tokens[expansion->count] = (struct fxb_token){.text = ""};
    return fxb_constant_evaluate(arena, &(struct fxb_map){0}, expansion->tokens, out) ==
           expansion->tokens + expansion->count;
}

int64_t fxb_adapter_array_length(const struct fxb_glsl_adapter *adapter, struct fxb_token *bracket,
                                 bool must_be_sure)
{
    struct expansion expansion = {.adapter = adapter, .place = bracket};
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_constant length;
    const bool is_known = evaluate(arena, &expansion, fxb_token_close(bracket), &length) &&
                          !(must_be_sure && expansion.is_unsure) && length.items[0] >= 1 &&
                          length.items[0] <= LONGEST_ARRAY;
    const int64_t result = is_known ? (int64_t)length.items[0] : 0;
    fxb_arena_free(arena);
    return result;
}

bool fxb_adapter_evaluate(const struct fxb_glsl_adapter *adapter,
                          const struct fxb_declaration *variable, struct fxb_adapter_numbers *out)
{
    struct fxb_arena *arena = adapter->load->arena;
    struct expansion expansion = {.adapter = adapter, .place = variable->equals};
    struct fxb_constant value;
    if (!evaluate(arena, &expansion, variable->end, &value) || value.count > FXB_VALUE_MAX)
        return false;
    for (out->count = 0; out->count < value.count; out->count++)
        out->items[out->count] = fxb_format(arena, "%.15g", value.items[out->count]);
    return true;
}

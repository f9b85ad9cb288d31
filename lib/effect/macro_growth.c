#include "effect/macro_growth.h"

#include "effect/scan.h"

#include <math.h>
#include <string.h>

enum { MOST_ADDED_TOKENS = 2000000, DEEPEST = 1024 };

struct macro {
    struct fxb_token *hash;
    bool is_measured;
    double added; /* 0 while it is being measured, as a macro is not expanded within itself */
};

/* How many tokens the word adds by being expanded. */
static double added_by(const struct fxb_map *macros, const char *word, int depth)
{
    struct macro *macro = fxb_map_get(macros, word);
    if (!macro || macro->is_measured)
        return macro ? macro->added : 0;
    if (depth == DEEPEST)
        return HUGE_VAL;
    macro->is_measured = true;
    const struct fxb_token *end = fxb_directive_end(macro->hash);
    double added = 0;
    for (const struct fxb_token *token = macro->hash + 3; token < end; token++)
        added += 1 + added_by(macros, token->text, depth + 1);
    macro->added = added;
    return added;
}

static bool is_modest(const char *glsl)
{
    if (!glsl || !strstr(glsl, "define"))
        return true;
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_map macros = {0};
    double added = 0;
    for (struct fxb_token *token = fxb_scan(arena, glsl); token->kind != FXB_TOKEN_END;) {
        if (token->kind != FXB_TOKEN_DIRECTIVE) {
            added += added_by(&macros, token++->text, 0);
            continue;
        }
        struct fxb_token *end = fxb_directive_end(token);
        if (end - token > 2 && fxb_token_is(token + 1, "define")) {
            struct macro *macro = FXB_NEW(arena, struct macro, 1);
            macro->hash = token;
            fxb_map_put(&macros, arena, token[2].text, macro);
        }
        token = end;
    }
    fxb_arena_free(arena);
    return added <= MOST_ADDED_TOKENS;
}

bool fxb_check_macro_growth(const struct fxb_effect *effect, const char *path,
                            struct fxb_error *err)
{
    for (int i = 0; i < effect->pass_count; i++)
        if (!is_modest(effect->passes[i].fragment) || !is_modest(effect->passes[i].vertex))
            return fxb_reject(err, path, "macros expand past the limit of %d tokens",
                              MOST_ADDED_TOKENS);
    return true;
}

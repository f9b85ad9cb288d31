/* Tells a cube map from a flat picture by the coordinates that it is looked up with. This is no
 * type checker: an expression is as wide as its widest operand, and a name has its latest type. */
#include "effect/shadertoy.h"

#include "base/limits.h"
#include "effect/declaration.h"

#include <string.h>

static int width_of_name(const struct fxb_token *name)
{
    for (const struct fxb_token *token = name - 1; token->kind != FXB_TOKEN_END; token--) {
        if (!fxb_token_is(token, name->text))
            continue;
        /* In `vec3 a = b, c;` the type of c opens the statement. */
        const struct fxb_token *type = token - 1;
        if (fxb_token_is(type, ","))
            while (type[-1].kind != FXB_TOKEN_END && type[-1].depth >= token->depth &&
                   !fxb_token_among(type - 1, "; { } const"))
                type--;
        if (fxb_type_components(type) && type[1].kind == FXB_TOKEN_WORD)
            return *type->text == 'm' ? 1 : fxb_type_components(type);
    }
    return 0;
}

static int width_of(const struct fxb_token *token, const struct fxb_token *end, int nesting);

static const struct fxb_token *closing(const struct fxb_token *open)
{
    /* Counted here, as tokens in a macro have no depth. */
    for (int depth = 0; open[1].kind != FXB_TOKEN_END; open++)
        if (!(depth += fxb_token_among(open, "( [") - fxb_token_among(open, ") ]")))
            break;
    return open;
}

static int width_of_call(const struct fxb_token *name, int nesting)
{
    if (fxb_type_components(name))
        return *name->text == 'm' ? 1 : fxb_type_components(name);
    if (fxb_token_among(name, "length dot distance"))
        return 1;
    const int declared = width_of_name(name);
    return declared ? declared : width_of(name + 2, closing(name + 1), nesting + 1);
}

static int width_of(const struct fxb_token *token, const struct fxb_token *end, int nesting)
{
    int widest = 0, width = 0;
    for (; token < end && nesting < FXB_MAX_NESTING; token++) {
        if (fxb_token_is(token, "(")) {
            width = width_of(token + 1, closing(token), nesting + 1);
            token = closing(token);
        } else if (fxb_token_is(token, "[")) {
            token = closing(token);
        } else if (fxb_token_is(token, ".")) {
            token++;
            const size_t letters = strspn(token->text, "xyzwrgbastpq");
            width = letters <= 4 && !token->text[letters] ? (int)letters : width_of_name(token);
        } else if (token->kind != FXB_TOKEN_WORD) {
            widest = fxb_token_is(token, "?") ? 0 : width > widest ? width : widest;
            width = 0;
        } else if (fxb_token_is(token + 1, "(")) {
            width = width_of_call(token, nesting);
            token = closing(token + 1);
        } else {
            width = width_of_name(token);
        }
    }
    return width > widest ? width : widest;
}

bool fxb_toy_samples_in_3d(struct fxb_token *tokens, const char *sampler)
{
    int votes = 0;
    for (struct fxb_token *token = tokens; (token = fxb_token_find(token, sampler)); token++) {
        if (!fxb_token_is(token - 1, "(") || !fxb_token_is(token + 1, ",") ||
            !fxb_token_among(token - 2, "texture textureLod textureGrad textureCube"))
            continue;
        const struct fxb_token *end = token + 2;
        while (end->kind != FXB_TOKEN_END && !fxb_token_among(end, ", )"))
            end = closing(end) + 1;
        const int width = width_of(token + 2, end, 0);
        votes += (width == 3) - (width == 2);
    }
    return votes > 0;
}

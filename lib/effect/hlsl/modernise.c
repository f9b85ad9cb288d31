/* Rewrites what Direct3D 9's compiler takes and glslang does not. */
#include "effect/hlsl/hlsl.h"

#include <string.h>

static void prefix(struct fxb_arena *arena, struct fxb_token *token, const char *text)
{
    token->replacement =
        fxb_format(arena, "%s%s", text, token->replacement ? token->replacement : token->text);
}

static bool is_erased(const struct fxb_token *token)
{
    return token->replacement && !*token->replacement;
}

/* `float2 taps[2] = {1, 2, 3, 4}` needs a constructor round each element. */
static void group_elements(struct fxb_arena *arena, struct fxb_token *type, int components)
{
    if (type[1].kind != FXB_TOKEN_WORD || !fxb_token_is(type + 2, "["))
        return;
    struct fxb_token *open = fxb_token_close(type + 2) + 2;
    if (!fxb_token_is(open - 1, "=") || !fxb_token_is(open, "{"))
        return;
    struct fxb_token *close = fxb_token_close(open);
    int count = 0;
    for (struct fxb_token *item = open + 1; item < close; item = fxb_token_until(item, ",") + 1) {
        struct fxb_hlsl_numbers numbers;
        if (!fxb_hlsl_evaluate(arena, &(struct fxb_map){0}, item, &numbers) || numbers.count != 1)
            return;
        count++;
    }
    if (count % components)
        return;
    count = 0;
    for (struct fxb_token *item = open + 1; item < close; item = fxb_token_until(item, ",") + 1) {
        if (count++ % components == 0)
            prefix(arena, item, fxb_format(arena, "%s(", type->text));
        if (count % components == 0)
            prefix(arena, fxb_token_until(item, ","), ")");
    }
}

/* The first argument of Sample and its kin is the sampler's state alone. */
static void pass_state(struct fxb_arena *arena, struct fxb_token *method)
{
    prefix(arena, fxb_token_until(method + 2, ","), ".state");
}

static void modernise_word(struct fxb_hlsl *hlsl, struct fxb_token *token)
{
    struct fxb_arena *arena = hlsl->arena;
    const struct fxb_hlsl_type type = fxb_hlsl_type_named(token);
    const bool is_member = fxb_token_is(token - 1, "."), is_call = fxb_token_is(token + 1, "(");
    const bool declares = token[1].kind == FXB_TOKEN_WORD;
    if (is_member && is_call) {
        if (strncmp(token->text, "Sample", 6) == 0 || strncmp(token->text, "Gather", 6) == 0)
            pass_state(arena, token);
    } else if (declares && type.kind == FXB_HLSL_SAMPLER) {
        token->replacement = "fx_sampler";
    } else if (declares && fxb_hlsl_is_like(token, "texture texture2d")) {
        token->replacement = "Texture2D";
    } else if (declares && fxb_token_among(token, "Matrix Vector")) {
        token->replacement = type.name;
    } else if (is_call &&
               fxb_token_among(token, "tex1D tex1Dlod tex1Dbias tex1Dproj tex1Dgrad "
                                      "tex2D tex2Dlod tex2Dbias tex2Dproj tex2Dgrad "
                                      "tex3D tex3Dlod tex3Dbias tex3Dproj tex3Dgrad "
                                      "texCUBE texCUBElod texCUBEbias texCUBEproj texCUBEgrad")) {
        prefix(arena, token, "fx_");
    } else if (!declares &&
               fxb_token_among(token, "sample point line triangle linear centroid precise "
                                      "layout Buffer this namespace class")) {
        prefix(arena, token, "fx_name_");
    } else if (strncmp(token->text, "double", 6) == 0 && type.columns) {
        token->replacement = fxb_format(arena, "float%s", token->text + 6);
    }
    if (fxb_hlsl_components(&type) > 1)
        group_elements(arena, token, fxb_hlsl_components(&type));
}

/* `0.5.xxx` is one token to the scanner. */
static void bracket_number(struct fxb_arena *arena, struct fxb_token *token)
{
    const char *dot = strrchr(token->text, '.');
    if (dot && dot[1] && !dot[1 + strspn(dot + 1, "xyzwrgba")])
        token->replacement =
            fxb_format(arena, "(%.*s)%s", (int)(dot - token->text), token->text, dot);
}

void fxb_hlsl_modernise(struct fxb_hlsl *hlsl)
{
    for (struct fxb_token *token = hlsl->tokens; token->kind != FXB_TOKEN_END; token++) {
        if (is_erased(token))
            continue;
        if (token->kind == FXB_TOKEN_WORD)
            modernise_word(hlsl, token);
        else if (token->kind == FXB_TOKEN_NUMBER)
            bracket_number(hlsl->arena, token);
    }
}

/* Rewrites what Direct3D 9's compiler takes and glslang does not. */
#include "effect/hlsl/hlsl.h"

#include <string.h>

enum { LONGEST_CONSTANT = 64 }; /* in tokens */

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

/* GLSL ES 3.00 has no arrays of arrays, so `grid[2][3]` becomes one run, row by row. */
static void flatten_array(struct fxb_arena *arena, struct fxb_token *name)
{
    struct fxb_token *outer = fxb_token_close(name + 1), *inner = fxb_token_close(outer + 1);
    const char *width = fxb_tokens_text(arena, outer + 2, inner);
    fxb_tokens_erase(outer + 1, inner + 1);
    if (outer > name + 2) {
        name[1].replacement = "[(";
        outer->replacement = fxb_format(arena, ") * (%s)]", width);
    }
    if (fxb_token_is(inner + 1, "=") && fxb_token_is(inner + 2, "{"))
        for (struct fxb_token *token = inner + 3; token->depth > name->depth; token++)
            if (token->depth == name->depth + 1 && fxb_token_among(token, "{ }"))
                token->replacement = "";
    for (struct fxb_token *use = inner; use->kind != FXB_TOKEN_END && use->depth >= name->depth;
         use++) {
        if (!fxb_token_is(use, name->text) || !fxb_token_is(use + 1, "[") ||
            fxb_hlsl_type_named(use - 1).columns)
            continue;
        struct fxb_token *row = fxb_token_close(use + 1);
        if (!fxb_token_is(row + 1, "["))
            continue;
        use[1].replacement = "[(int)(";
        row->replacement = fxb_format(arena, ") * (%s) + ", width);
        row[1].replacement = "(int)(";
        fxb_token_close(row + 1)->replacement = ")]";
    }
}

/* A vertex shader may return its input as another struct with the same members. */
static void convert_returns(struct fxb_arena *arena, const struct fxb_hlsl_function *function)
{
    const struct fxb_hlsl_type *to = &function->result.type;
    if (function->parameter_count != 1 || !to->member_count)
        return;
    const struct fxb_hlsl_variable *input = function->parameters[0];
    if (input->type.members == to->members || input->type.member_count != to->member_count)
        return;
    for (struct fxb_token *token = function->result.value; token < function->result.end; token++) {
        if (!fxb_token_is(token, "return") || !fxb_token_is(token + 1, input->name->text) ||
            !fxb_token_is(token + 2, ";"))
            continue;
        struct fxb_buffer copy = {0};
        fxb_buffer_printf(&copy, "{ %s fx_copy;", to->name);
        for (int i = 0; i < to->member_count; i++)
            fxb_buffer_printf(&copy, " fx_copy.%s = %s.%s;", to->members[i]->name->text,
                              input->name->text, input->type.members[i]->name->text);
        fxb_buffer_text(&copy, " return fx_copy; }");
        fxb_tokens_erase(token, token + 3);
        token->replacement = fxb_buffer_finish(&copy, arena);
    }
}

/* The first argument of Sample and its kin is the sampler's state alone. */
static void pass_state(struct fxb_arena *arena, struct fxb_token *method)
{
    prefix(arena, fxb_token_until(method + 2, ","), ".state");
}

/* glslang works out the remainder of constants wrongly, so it must not know them. */
static void hide_operand(struct fxb_arena *arena, struct fxb_token *remainder)
{
    if (fxb_token_is(remainder, "fmod")) {
        remainder[1].replacement = "(fx_one * (";
        prefix(arena, fxb_token_until(remainder + 2, ","), ")");
        return;
    }
    if (fxb_token_is(remainder + 1, "=")) {
        remainder[1].replacement = "= fx_one * (";
        prefix(arena, fxb_token_until(remainder, ",;"), ")");
        return;
    }
    /* A whole constant may be an array's length. */
    const struct fxb_token *token = remainder;
    for (int i = 0;
         i < LONGEST_CONSTANT && token->kind != FXB_TOKEN_END && !fxb_token_is(token, ";");
         i++, token--)
        if (fxb_token_is(token, "const") && fxb_hlsl_type_named(token + 1).kind == FXB_HLSL_INT)
            return;
    prefix(arena, remainder, " * fx_one ");
}

/* A loop's variable outlives the loop. Where it is used afterwards, `for (int i = 0; ...` becomes
 * `{ int i = 0; for (; ...`, which is closed with the block around it. */
static void extend_scope(struct fxb_arena *arena, struct fxb_token *loop)
{
    const struct fxb_token *name = loop + 3;
    if (!fxb_token_among(loop - 1, "; { } ]") || !fxb_hlsl_type_named(loop + 2).columns ||
        name->kind != FXB_TOKEN_WORD)
        return;
    struct fxb_token *body = fxb_token_close(loop + 1) + 1;
    struct fxb_token *after = fxb_token_until(body, ";}");
    while (after->depth >= loop->depth &&
           !(fxb_token_is(after, name->text) && !fxb_token_is(after - 1, ".")))
        after++;
    if (after->depth < loop->depth || fxb_hlsl_type_named(after - 1).columns)
        return;
    loop->replacement = "{";
    loop[1].replacement = "";
    prefix(arena, fxb_token_until(loop + 2, ";"), "; for (");
    prefix(arena, fxb_token_until(loop, ""), "}");
}

/* mul(2, v) is ambiguous to glslang. */
static void make_factors_real(struct fxb_arena *arena, struct fxb_token *open)
{
    struct fxb_token *comma = fxb_token_until(open + 1, ",");
    struct fxb_token *factors[] = {open + 1, fxb_token_next(comma)};
    for (size_t i = 0; i < FXB_COUNT(factors); i++)
        if (factors[i]->kind == FXB_TOKEN_NUMBER && fxb_token_among(factors[i] + 1, ", )"))
            prefix(arena, factors[i], "(float)");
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
    } else if (is_call && token->depth && fxb_token_is(token, "for")) {
        extend_scope(arena, token);
    } else if (is_call && fxb_token_is(token, "mul")) {
        make_factors_real(arena, token + 1);
    } else if (strncmp(token->text, "double", 6) == 0 && type.columns) {
        token->replacement = fxb_format(arena, "float%s", token->text + 6);
    }
    const struct fxb_hlsl_function *function = fxb_map_get(&hlsl->functions, token->text);
    if (function && function->result.name == token)
        convert_returns(arena, function);
    if (declares && type.columns && fxb_token_is(token + 2, "[") &&
        fxb_token_is(fxb_token_close(token + 2) + 1, "["))
        flatten_array(arena, token + 1);
    else if (fxb_hlsl_components(&type) > 1)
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
        if (fxb_token_is(token, "fmod") ? fxb_token_is(token + 1, "(") && token->depth
                                        : fxb_token_is(token, "%"))
            hide_operand(hlsl->arena, token);
        else if (token->kind == FXB_TOKEN_WORD)
            modernise_word(hlsl, token);
        else if (token->kind == FXB_TOKEN_NUMBER)
            bracket_number(hlsl->arena, token);
    }
}

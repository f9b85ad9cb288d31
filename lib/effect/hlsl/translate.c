/* Plain HLSL to GLSL that a pass can hold, through glslang and SPIRV-Cross. */
#include "effect/hlsl/hlsl.h"

#include "effect/glsl.h"
#include "effect/tool.h"

#include <string.h>

enum { HEADER_WORDS = 5, OP_S_REM = 138, OP_S_MOD = 139, OP_F_REM = 140, OP_F_MOD = 141 };

/* In HLSL a remainder has the sign of the dividend. glslang gives it the divisor's. */
static const uint32_t *correct_remainders(struct fxb_arena *arena,
                                          const struct fxb_tool_result *spirv)
{
    const size_t count = spirv->size / sizeof(uint32_t);
    uint32_t *words = memcpy(FXB_NEW(arena, uint32_t, count + 1), spirv->output, spirv->size);
    for (size_t at = HEADER_WORDS; at < count && words[at] >> 16; at += words[at] >> 16) {
        const uint32_t opcode = words[at] & 0xFFFF;
        if (opcode == OP_S_MOD || opcode == OP_F_MOD)
            words[at] = (words[at] - opcode) | (opcode == OP_S_MOD ? OP_S_REM : OP_F_REM);
    }
    return words;
}

/* The pass declares the host block's members as loose variables. Returns the block's own name. */
static const char *erase_block(struct fxb_token *layout)
{
    struct fxb_token *end = fxb_token_until(layout, ";");
    fxb_tokens_erase(layout, fxb_token_next(end));
    return end[-1].text;
}

/* Turns a whole shader into the function fx_shade() and its variables. */
static void embed(struct fxb_arena *arena, struct fxb_token *tokens)
{
    const char *block = "";
    for (struct fxb_token *token = tokens; token->kind != FXB_TOKEN_END; token++) {
        if (token->kind == FXB_TOKEN_DIRECTIVE && fxb_token_among(token + 1, "version extension"))
            fxb_tokens_erase(token, fxb_directive_end(token));
        else if (fxb_token_is(token, "layout") &&
                 fxb_token_is(fxb_token_close(token + 1) + 1, "uniform"))
            block = erase_block(token);
        else if (fxb_token_is(token, "layout"))
            fxb_tokens_erase(token, fxb_token_next(fxb_token_close(token + 1)));
        else if (token->replacement)
            continue;
        else if (fxb_token_is(token, block) && fxb_token_is(token + 1, "."))
            fxb_tokens_erase(token, token + 2);
        else if (!token->depth && fxb_token_is(token, "out"))
            token->replacement = "";
        else if (fxb_token_among(token, "mediump lowp"))
            token->replacement = "highp";
        else if (fxb_token_is(token, "main") && fxb_token_is(token + 1, "("))
            token->replacement = "fx_shade";
        else if (fxb_token_among(token, "pow any all"))
            token->replacement = fxb_format(arena, "fx_%s", token->text);
    }
}

static bool reject_tool(const struct fxb_hlsl *hlsl, const char *tool, const char *log,
                        struct fxb_error *err)
{
    const char *reason = *log ? log : "it crashed";
    return fxb_reject(err, hlsl->port.effect->files[0], "%s cannot translate this shader: %.*s",
                      tool, (int)strcspn(reason, "\n"), reason);
}

bool fxb_hlsl_translate(struct fxb_hlsl *hlsl, enum fxb_hlsl_stage stage, const char *source,
                        struct fxb_token **glsl, struct fxb_error *err)
{
    const char *const compile[] = {"glslangValidator",
                                   "--stdin",
                                   "-S",
                                   stage == FXB_HLSL_PIXEL ? "frag" : "vert",
                                   "-D",
                                   "-V",
                                   "-e",
                                   "fx_entry",
                                   "--quiet",
                                   "--auto-map-locations",
                                   "--auto-map-bindings",
                                   "-o",
                                   FXB_TOOL_OUTPUT,
                                   NULL};
    struct fxb_tool_result spirv, es;
    if (!fxb_tool_run(hlsl->arena, compile, source, strlen(source), &spirv, err))
        return false;
    if (!spirv.succeeded)
        return strstr(spirv.log, "ERROR: ") ? fxb_glsl_reject(hlsl->port.effect, spirv.log, err)
                                            : reject_tool(hlsl, *compile, spirv.log, err);
    if (!fxb_tool_spirv_to_es(hlsl->arena, correct_remainders(hlsl->arena, &spirv), spirv.size, &es,
                              err))
        return false;
    if (!es.succeeded)
        return reject_tool(hlsl, "spirv-cross", es.log, err);
    *glsl = fxb_scan(hlsl->arena, es.output);
    embed(hlsl->arena, *glsl);
    return true;
}

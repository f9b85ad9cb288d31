/* For implicit conversions and the like: compiles as desktop GLSL, and writes that back as ES. */
#include "effect/port.h"

#include "effect/glsl.h"
#include "effect/tool.h"

#include <string.h>

static bool translate(struct fxb_arena *arena, const struct fxb_effect *effect, bool is_vertex,
                      const char *source, struct fxb_buffer *repaired, struct fxb_error *err)
{
    const char *desktop = fxb_format(arena, "#version 450%s", strchrnul(source, '\n'));
    const char *const compile[] = {"glslangValidator",
                                   "--stdin",
                                   "-S",
                                   is_vertex ? "vert" : "frag",
                                   "-G",
                                   "--auto-map-locations",
                                   "--auto-map-bindings",
                                   "-o",
                                   FXB_TOOL_OUTPUT,
                                   NULL};
    struct fxb_tool_result spirv, es;
    struct fxb_error absent; /* the shader may simply be wrong, so the driver's error stands */
    if (!fxb_tool_run(arena, compile, desktop, strlen(desktop), &spirv, &absent))
        return *absent.hint &&
               fxb_hint(err, "if this is desktop GLSL, it needs glslangValidator: %s", absent.hint);
    /* The driver's first complaint may be about something that this route allows. */
    if (!spirv.succeeded)
        return fxb_glsl_reject(effect, spirv.log, err);
    if (!fxb_tool_spirv_to_es(arena, spirv.output, spirv.size, &es, err) || !es.succeeded)
        return false;
    struct fxb_token *tokens = fxb_scan(arena, es.output);
    for (struct fxb_token *token = tokens; token->kind != FXB_TOKEN_END; token++)
        if (fxb_token_among(token, "mediump lowp"))
            token->replacement = "highp";
    fxb_tokens_print(tokens, repaired);
    return true;
}

bool fxb_port_repair(const struct fxb_effect *effect, bool is_vertex, const char *source,
                     struct fxb_buffer *repaired, struct fxb_error *err)
{
    struct fxb_arena *arena = fxb_arena_create();
    const bool ok = translate(arena, effect, is_vertex, source, repaired, err);
    fxb_arena_free(arena);
    return ok;
}

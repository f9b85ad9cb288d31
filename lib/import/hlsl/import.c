/* XNA and MonoGame effects. */
#include "import/dialects.h"

#include "base/builtin.h"
#include "import/hlsl/hlsl.h"
#include "shader/growth.h"

const char *fxb_hlsl_builtin(struct fxb_arena *arena, const char *name)
{
    return fxb_builtin_find(fxb_format(arena, FXB_BUILTIN "lib/import/hlsl/%s", name))->begin;
}

/* Declares each parameter's array of numbers, as a `type`. */
static void declare_uniforms(const struct fxb_hlsl *hlsl, const char *type, struct fxb_buffer *text)
{
    const struct fxb_signature *signature = &hlsl->adapter.effect->signature;
    for (int i = 0; i < signature->param_count; i++) {
        const struct fxb_param *param = &signature->params[i];
        if (param->uniform)
            fxb_buffer_printf(text, "%s %s[%d];\n", type, param->uniform, (param->size + 3) / 4);
    }
}

/* The HLSL that both stages share: our declarations, then the user's code without techniques. */
static bool write_shared(struct fxb_hlsl *hlsl, struct fxb_buffer *text, struct fxb_error *err)
{
    fxb_buffer_text(text, fxb_hlsl_builtin(hlsl->arena, "support.hlsl"));
    if (!fxb_hlsl_modernise(hlsl, err) || !fxb_hlsl_declare_images(hlsl, text, err) ||
        !fxb_hlsl_expose_uniforms(hlsl, err))
        return false;
    fxb_buffer_printf(text, "cbuffer fx_host {\nint fx_which, fx_one;\nfloat4 fx_in[%d];\n",
                      FXB_HLSL_MOST_SLOTS);
    declare_uniforms(hlsl, "float4", text);
    fxb_buffer_text(text, "};\n");
    const struct fxb_token *from = hlsl->tokens;
    for (int i = 0; i < hlsl->cut_count; i++) {
        fxb_hlsl_print(from, hlsl->cuts[i].first, text);
        from = hlsl->cuts[i].end;
    }
    const struct fxb_token *end = from;
    while (end->kind != FXB_TOKEN_END)
        end++;
    fxb_hlsl_print(from, end, text);
    return true;
}

static bool translate_stages(struct fxb_hlsl *hlsl, struct fxb_token *glsl[FXB_HLSL_STAGE_COUNT],
                             struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    bool ok = write_shared(hlsl, &text, err);
    const size_t shared = text.size;
    for (enum fxb_hlsl_stage stage = 0; ok && stage < FXB_HLSL_STAGE_COUNT; stage++) {
        if (!hlsl->programs[stage].shader_count)
            continue;
        fxb_buffer_resize(&text, shared);
        ok = fxb_hlsl_write_entry(hlsl, stage, &text, err) &&
             fxb_hlsl_translate(hlsl, stage, text.data, &glsl[stage], err);
        if (ok)
            fxb_hlsl_find_uses(hlsl, glsl[stage]);
    }
    fxb_buffer_free(&text);
    return ok;
}

bool fxb_import_hlsl(struct fxb_load *load, const struct fxb_source *source,
                     struct fxb_effect *effect, struct fxb_error *err)
{
    struct fxb_hlsl hlsl = {
        .adapter = {.load = load, .effect = effect},
        .arena = load->arena,
        .semantics = {[FXB_HLSL_POSITION] = "POSITION0",
                      [FXB_HLSL_COLOR] = "COLOR0",
                      [FXB_HLSL_TEXCOORD] = "TEXCOORD0"},
        .slot_count = FXB_HLSL_TEXCOORD + 1,
    };
    effect->description = "An HLSL effect, drawn as a sprite.";
    effect->result = FXB_ENCODING_PREMULTIPLIED;
    /* glslang lets whole numbers through to functions of floats. */
    effect->repair = fxb_adapter_repair;
    struct fxb_token *glsl[FXB_HLSL_STAGE_COUNT] = {0};
    if (!fxb_hlsl_preprocess(&hlsl, source, err) ||
        !fxb_check_inlining(&effect->files, hlsl.tokens, err) ||
        !fxb_hlsl_read_globals(&hlsl, err) || !fxb_hlsl_read_techniques(&hlsl, err) ||
        !translate_stages(&hlsl, glsl, err))
        return false;
    fxb_hlsl_expose_images(&hlsl);
    for (int stage = 0; stage < FXB_HLSL_STAGE_COUNT; stage++) {
        if (!glsl[stage])
            continue;
        struct fxb_buffer text = {0};
        fxb_hlsl_bind_samplers(&hlsl, &hlsl.programs[stage], glsl[stage]);
        fxb_buffer_text(&text, fxb_hlsl_builtin(hlsl.arena, "support.glsl"));
        declare_uniforms(&hlsl, "uniform vec4", &text);
        fxb_tokens_print(glsl[stage], &text);
        hlsl.programs[stage].glsl = fxb_buffer_finish(&text, hlsl.arena);
    }
    return fxb_hlsl_add_passes(&hlsl, err);
}

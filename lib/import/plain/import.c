/* Plain GLSL with a main(), as glslViewer and The Book of Shaders run it. */
#include "import/dialects.h"
#include "import/glsl_adapter/adapter.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BUFFERS = 16 };

/* glslViewer's names, then those that other hosts and hand-made ports of Shadertoy files use. */
static const struct {
    const char *names, *value;
} supplies[] = {
    {"u_time iTime iGlobalTime", "fx_time"},
    {"u_resolution resolution iResolution", "vec3(fx_resolution, 1.0)"},
    {"u_delta iTimeDelta", "1.0 / fx_fps"},
    {"u_frame iFrame", "fx_frame"},
    {"u_date iDate", FXB_ADAPTER_DATE},
    {"u_pixelDensity", "fx_resolution.x / fx_size.x"},
};

/* In the order in which they are drawn. */
static const struct {
    const char *uniform, *define;
    bool is_double;
} buffer_kinds[] = {{"u_buffer", "BUFFER_", false}, {"u_doubleBuffer", "DOUBLE_BUFFER_", true}};

static void supply(struct fxb_glsl_adapter *adapter, const struct fxb_declaration *uniform)
{
    struct fxb_arena *arena = adapter->load->arena;
    const char *name = uniform->name->text, *suffix = strstr(name, "Resolution");
    if (!fxb_type_components(uniform->type) || uniform->bracket)
        return;
    for (size_t i = 0; i < FXB_COUNT(supplies); i++)
        if (fxb_token_among(uniform->name, supplies[i].names))
            fxb_adapter_supply(adapter, name, supplies[i].value);
    if (fxb_token_among(uniform->name, "u_mouse iMouse"))
        fxb_adapter_supply_mouse(adapter, name);
    fxb_adapter_offer_clock(adapter, uniform, "time");
    const char *image = fxb_arena_copy(arena, name, suffix ? (size_t)(suffix - name) : 0);
    const struct fxb_declaration *sampler = fxb_adapter_uniform(adapter, image);
    if (sampler && fxb_type_is_sampler(sampler->type) &&
        fxb_target_index(adapter->effect, image) < 0) {
        /* The sampler knows its real pixels, but can be asked only once it is declared. */
        fxb_adapter_supply(
            adapter, name,
            sampler < uniform ? fxb_format(arena, "textureSize(%s, 0)",
                                           fxb_tokens_text(arena, sampler->name, sampler->name + 1))
                              : fxb_format(arena, "p_%s_size", image));
        if (!fxb_param_find(&adapter->effect->signature, image))
            fxb_adapter_add_image(adapter, image, "", true);
    }
}

/* `// 0.5` after the uniform scales the buffer, and `// 64x64` fixes its size. */
static void read_buffer_size(const struct fxb_glsl_adapter *adapter,
                             const struct fxb_declaration *uniform, struct fxb_target *target)
{
    char *end;
    const double first =
        strtod(fxb_token_comment(adapter->load->arena, uniform->name, uniform->semicolon), &end);
    const double second = *end == 'x' ? strtod(end + 1, &end) : 0;
    if (!(first > 0) || end[strspn(end, " \t")])
        return;
    target->fixed = second > 0;
    if (target->fixed)
        target->size = fxb_adapter_json(adapter, "[%g, %g]", first, second);
    else
        target->scale = fxb_adapter_json(adapter, "%g", first);
}

static struct fxb_target *add_buffer(struct fxb_glsl_adapter *adapter, const char *name)
{
    const struct fxb_declaration *uniform = fxb_adapter_uniform(adapter, name);
    if (!uniform || !fxb_type_is_sampler(uniform->type))
        return NULL;
    struct fxb_target *target = fxb_adapter_add_target(adapter, name);
    read_buffer_size(adapter, uniform, target);
    return target;
}

bool fxb_import_plain(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_effect *effect, struct fxb_error *err)
{
    struct fxb_glsl_adapter adapter = {.load = load, .effect = effect};
    if (!fxb_adapter_open(&adapter, "", (const struct fxb_source *[]){source, NULL}, err))
        return false;
    effect->description = "A GLSL fragment shader.";

    /* The one file is compiled for each buffer, with that buffer's macro defined. */
    const char *defines[FXB_COUNT(buffer_kinds) * MOST_BUFFERS + 1] = {0};
    for (size_t kind = 0; kind < FXB_COUNT(buffer_kinds); kind++) {
        for (int i = 0; i < MOST_BUFFERS; i++) {
            const char *macro = fxb_format(load->arena, "%s%d", buffer_kinds[kind].define, i);
            const char *name = fxb_format(load->arena, "%s%d", buffer_kinds[kind].uniform, i);
            struct fxb_target *target =
                fxb_adapter_uses(&adapter, macro) ? add_buffer(&adapter, name) : NULL;
            if (!target)
                continue;
            /* An earlier pass may read what a later buffer held in the frame before. */
            target->keep = buffer_kinds[kind].is_double || effect->target_count > 1;
            defines[effect->target_count - 1] = fxb_format(load->arena, "#define %s", macro);
        }
    }
    const bool has_scene =
        fxb_adapter_uses(&adapter, "POSTPROCESSING") && add_buffer(&adapter, "u_scene");

    /* GLSL Sandbox's: the frame before, as its canvas stored it. */
    struct fxb_target *last_frame =
        !effect->target_count && fxb_adapter_uses(&adapter, "backbuffer")
            ? add_buffer(&adapter, "backbuffer")
            : NULL;
    if (last_frame) {
        last_frame->keep = true;
        last_frame->precision = FXB_PRECISION_BYTE;
        last_frame->sampling.filter = FXB_FILTER_NEAREST;
    }
    for (int i = 0; i < adapter.global_count; i++)
        if (adapter.globals[i].storage == FXB_STORAGE_UNIFORM)
            supply(&adapter, &adapter.globals[i]);
    if (!fxb_adapter_rewrite(&adapter, err))
        return false;
    for (int i = 0; i < effect->target_count; i++) {
        fxb_adapter_add_pass(&adapter, (struct fxb_adapter_pass){.target = effect->targets[i].name,
                                                                 .defines = defines[i]});
        if (!fxb_adapter_has_room(&adapter, adapter.tokens, err))
            return false;
    }
    if (last_frame)
        fxb_adapter_add_copy(&adapter, "backbuffer");
    else
        fxb_adapter_add_pass(&adapter, (struct fxb_adapter_pass){
                                           .defines = has_scene ? "#define POSTPROCESSING" : NULL});
    return true;
}

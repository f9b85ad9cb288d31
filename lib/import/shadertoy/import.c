/* Shadertoy: a pass for each tab, with the site's uniforms and channels. */
#include "import/shadertoy/shadertoy.h"

#include "import/glsl_adapter/adapter.h"

enum { CUBE_SIDE = 1024 };

const char *const fxb_toy_tab_names[] = {"Buffer A", "Buffer B", "Buffer C",
                                         "Buffer D", "Cube A",   "Image"};
const char *const fxb_toy_feed_names[FXB_TOY_FEED_COUNT] = {[FXB_TOY_KEYBOARD] = "keyboard",
                                                            [FXB_TOY_SOUND] = "sound",
                                                            [FXB_TOY_BENEATH] = "beneath",
                                                            [FXB_TOY_NOTHING] = "none"};
static const char *const target_names[] = {"bufferA", "bufferB", "bufferC",
                                           "bufferD", "cubeA",   NULL};
static const char *const sampler_types[] = {"sampler2D", "samplerCube", "sampler3D"};

static const struct {
    const char *type, *name, *value;
} supplies[] = {
    {"vec3", "iResolution", "fx_resolution, 1.0"},
    {"float", "iTime", "fx_time"},
    {"float", "iGlobalTime", "fx_time"},
    {"float", "iTimeDelta", "1.0 / fx_fps"},
    {"float", "iFrameRate", "fx_fps"},
    {"int", "iFrame", "fx_frame"},
    {"vec4", "iDate", FXB_ADAPTER_DATE},
    {"float", "iSampleRate", "44100.0"},
    {"float[4]", "iChannelTime", "float[4](fx_time, fx_time, fx_time, fx_time)"},
};

static const char buffer_body[] = "    mainImage(fx_adapter_color, fx_adapter_at());\n"
                                  "    return fx_adapter_color;";
static const char image_body[] = "    mainImage(fx_adapter_color, fx_adapter_at());\n"
                                 "    return fx_adapter_shown();";
static const char cube_body[] =
    "    vec3 fx_adapter_ray = fx_adapter_enter_face();\n"
    "    mainCubemap(fx_adapter_color, fx_adapter_at(), vec3(0), fx_adapter_ray);\n"
    "    return fx_adapter_color;";

static const char helpers[] =
    FXB_TOY_MACROS "uniform vec4 iMouse;\n"
                   "vec2 fx_adapter_at() { return fx_adapter_coord.xy; }\n";
static const char image_helpers[] = "vec4 fx_adapter_shown() { return vec4(fx_adapter_color.rgb, "
                                    "p_keep_alpha ? fx_adapter_color.a : 1.0); }\n";
/* The target holds the six faces in a column, in OpenGL's order. */
static const char cube_helpers[] =
    "vec3 fx_adapter_enter_face()\n"
    "{\n"
    "    int face = int(fx_adapter_coord.y / fx_resolution.x);\n"
    "    fx_adapter_coord.y -= float(face) * fx_resolution.x;\n"
    "    vec2 p = fx_adapter_coord.xy / fx_resolution.x * 2.0 - 1.0;\n"
    "    float side = face % 2 == 0 ? 1.0 : -1.0;\n"
    "    return normalize(face < 2 ? vec3(side, -p.y, -side * p.x)\n"
    "                   : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side));\n"
    "}\n";

struct builder {
    struct fxb_load *load;
    struct fxb_effect *effect;
    const struct fxb_toy_tab *tabs;
    struct fxb_map sources; /* a picture that several channels may share -> its parameter */
};

struct fxb_toy_input fxb_toy_picture(void)
{
    return (struct fxb_toy_input){
        .sampling = {FXB_FILTER_MIPMAP, {FXB_WRAP_REPEAT, FXB_WRAP_REPEAT}}, .flip = true};
}

void fxb_toy_feed_from_tab(struct fxb_toy_input *input, int tab)
{
    input->feed = FXB_TOY_TAB;
    input->tab = tab;
    input->shape = tab == FXB_TOY_CUBE_A ? FXB_TOY_CUBE : FXB_TOY_FLAT;
}

const char *fxb_toy_channel_name(struct fxb_arena *arena, int tab, int channel)
{
    return tab == FXB_TOY_IMAGE ? fxb_format(arena, "iChannel%d", channel)
                                : fxb_format(arena, "%s_iChannel%d", target_names[tab], channel);
}

const char *fxb_toy_entry(int tab)
{
    return tab == FXB_TOY_CUBE_A ? "mainCubemap" : "mainImage";
}

static const char *preamble_of(struct fxb_arena *arena, const struct fxb_toy_tab *tab, int index)
{
    struct fxb_buffer glsl = {0};
    for (int i = 0; i < FXB_TOY_CHANNELS; i++)
        fxb_buffer_printf(&glsl, "uniform highp %s iChannel%d;\n",
                          sampler_types[tab->inputs[i].shape], i);
    for (size_t i = 0; i < FXB_COUNT(supplies); i++)
        fxb_buffer_printf(&glsl, "uniform %s %s;\n", supplies[i].type, supplies[i].name);
    fxb_buffer_printf(&glsl, "uniform vec3 iChannelResolution[4];\n%s%s", helpers,
                      index == FXB_TOY_IMAGE    ? image_helpers
                      : index == FXB_TOY_CUBE_A ? cube_helpers
                                                : "");
    return fxb_buffer_finish(&glsl, arena);
}

/* A channel that is only measured is needed too. */
static bool reads_channel(const struct fxb_glsl_adapter *adapter, const struct fxb_toy_input *input,
                          int channel)
{
    return fxb_adapter_uses(adapter, fxb_format(adapter->load->arena, "iChannel%d", channel)) ||
           (fxb_adapter_uses(adapter, "iChannelResolution") &&
            ((input->feed && input->feed < FXB_TOY_NOTHING) || input->link || input->file));
}

static void supply(struct fxb_glsl_adapter *adapter, const struct fxb_toy_tab *tab, int index)
{
    struct fxb_arena *arena = adapter->load->arena;
    for (size_t i = 0; i < FXB_COUNT(supplies); i++)
        fxb_adapter_supply(adapter, supplies[i].name, supplies[i].value);
    if (index == FXB_TOY_CUBE_A)
        fxb_adapter_supply(adapter, "iResolution", "fx_resolution.xx, 1.0");
    fxb_adapter_supply_mouse(adapter, "iMouse");
    struct fxb_buffer sizes = {0};
    for (int i = 0; i < FXB_TOY_CHANNELS; i++) {
        fxb_adapter_supply(adapter, fxb_format(arena, "iChannel%d", i), "");
        fxb_buffer_text(&sizes, i ? ", " : "vec3[4](");
        if (reads_channel(adapter, &tab->inputs[i], i))
            fxb_buffer_printf(&sizes, "vec3(textureSize(iChannel%d, 0)%s)", i,
                              tab->inputs[i].shape == FXB_TOY_VOLUME ? "" : ", 1");
        else
            fxb_buffer_text(&sizes, "vec3(0)");
    }
    fxb_buffer_text(&sizes, ")");
    fxb_adapter_supply(adapter, "iChannelResolution", fxb_buffer_finish(&sizes, arena));
}

/* Shaders add to their `out` colour. The adapter cannot zero one whose function a macro opens. */
static void keep_initial_color(const struct fxb_glsl_adapter *adapter, const char *entry)
{
    for (struct fxb_token *name = adapter->tokens; (name = fxb_token_find(name, entry)); name++)
        if (name->in_directive && !fxb_map_get(&adapter->macros, entry) &&
            fxb_token_is(name + 1, "(") && fxb_token_is(name + 2, "out"))
            name[2].replacement = "inout";
}

/* A common way to supersample: a macro of the entry point's name defines a new one around it. */
static bool is_wrapped(const struct fxb_glsl_adapter *adapter, const char *entry)
{
    struct fxb_token *macro = fxb_map_get(&adapter->macros, entry);
    const struct fxb_token *again = macro ? fxb_token_find(macro + 1, entry) : NULL;
    return again && again < fxb_directive_end(macro);
}

static const char *picture_of(struct builder *builder, const struct fxb_glsl_adapter *adapter,
                              int tab, int channel)
{
    static const char *const layouts[] = {"",
                                          " Six faces in a column or row: +X, -X, +Y, -Y, +Z, -Z.",
                                          " Square slices in a column or row."};
    struct fxb_arena *arena = builder->load->arena;
    const struct fxb_toy_input *input = &builder->tabs[tab].inputs[channel];
    const char *name = fxb_toy_channel_name(arena, tab, channel);
    const bool flip = input->flip && input->shape == FXB_TOY_FLAT;
    const char *key = fxb_format(arena, "%d %s", flip, input->link ? input->link : name);
    const char *shared = fxb_map_get(&builder->sources, key);
    if (shared)
        return shared;
    fxb_map_put(&builder->sources, arena, key, (void *)name);

    const char *help = fxb_format(arena, "Channel %d of %s%s%s.%s", channel, fxb_toy_tab_names[tab],
                                  input->link ? ", which on the site is " : "",
                                  input->link ? input->link : "", layouts[input->shape]);
    struct fxb_param *param = fxb_adapter_add_image(
        adapter, name, help, input->shape == FXB_TOY_FLAT && !input->link && !input->file);
    param->flip = flip;
    param->def = input->file;
    param->fallback = input->is_empty ? fxb_opaque_black : NULL;
    param->required = input->link && !input->file;
    return name;
}

/* Sound is silent: a row of spectrum at 0, then a row of waveform at rest. No key is pressed. */
static const char *pattern_of(const struct fxb_glsl_adapter *adapter, enum fxb_toy_feed feed)
{
    static const struct pattern {
        int width, height;
        const char *color;
    } patterns[] = {
        [FXB_TOY_KEYBOARD] = {256, 3, "vec4(0, 0, 0, 1)"},
        [FXB_TOY_SOUND] = {512, 2, "vec4(0.5 * step(0.5, position.y / fx_size.y), 0, 0, 1)"},
        [FXB_TOY_NOTHING] = {1, 1, "vec4(0, 0, 0, 1)"},
    };
    const char *name = fxb_toy_feed_names[feed];
    const struct pattern *pattern = &patterns[feed];
    if (fxb_target_index(adapter->effect, name) < 0)
        fxb_adapter_add_pattern(adapter, name, pattern->width, pattern->height, pattern->color);
    return name;
}

static const char *beneath_of(const struct fxb_glsl_adapter *adapter)
{
    const char *name = fxb_toy_feed_names[FXB_TOY_BENEATH];
    if (!fxb_param_find(&adapter->effect->signature, name))
        fxb_adapter_add_image(adapter, name, "What lies beneath.", false)->beneath = true;
    return name;
}

/* Its value has been obeyed by now: see fxb_import_wire. */
static void offer_wiring(const struct fxb_glsl_adapter *adapter, const struct fxb_toy_input *input,
                         int tab, int channel)
{
    struct fxb_arena *arena = adapter->load->arena;
    const char *value = input->feed == FXB_TOY_TAB ? fxb_toy_tab_names[input->tab]
                                                   : fxb_toy_feed_names[input->feed];
    struct fxb_param *param =
        fxb_adapter_add_param(adapter, fxb_toy_channel_name(arena, tab, channel), &fxb_name_class,
                              fxb_format(arena,
                                         "Channel %d of %s: a tab such as \"Buffer A\", an image, "
                                         "keyboard, sound, beneath or none.",
                                         channel, fxb_toy_tab_names[tab]));
    param->def = value ? fxb_adapter_json(adapter, "\"%s\"", value) : NULL;
}

static void keep(const struct builder *builder, int tab)
{
    builder->effect->targets[fxb_target_index(builder->effect, target_names[tab])].keep = true;
}

static const char *source_of(struct builder *builder, const struct fxb_glsl_adapter *adapter,
                             int tab, int channel)
{
    const struct fxb_toy_input *input = &builder->tabs[tab].inputs[channel];
    if (input->feed == FXB_TOY_PICTURE)
        return picture_of(builder, adapter, tab, channel);
    if (builder->effect->loose_tabs)
        offer_wiring(adapter, input, tab, channel);
    if (input->feed == FXB_TOY_BENEATH)
        return beneath_of(adapter);
    if (input->feed != FXB_TOY_TAB)
        return pattern_of(adapter, input->feed == FXB_TOY_OPEN ? FXB_TOY_NOTHING : input->feed);
    /* What is read before it is drawn is from the frame before. */
    if (input->tab >= tab)
        keep(builder, input->tab);
    return target_names[input->tab];
}

/* Unless a line says otherwise, a loose file's buffer is clamped and has no mipmaps. */
static struct fxb_sampling sampling_of(const struct builder *builder,
                                       const struct fxb_toy_input *input)
{
    struct fxb_sampling sampling = input->sampling;
    if (!builder->effect->loose_tabs || input->feed != FXB_TOY_TAB)
        return sampling;
    if (!input->is_wrap_set)
        sampling.wrap[0] = sampling.wrap[1] = FXB_WRAP_CLAMP;
    if (!input->is_filter_set && sampling.filter == FXB_FILTER_MIPMAP)
        sampling.filter = FXB_FILTER_LINEAR;
    return sampling;
}

static bool build_tab(struct builder *builder, int index, struct fxb_error *err)
{
    struct fxb_arena *arena = builder->load->arena;
    const struct fxb_toy_tab *tab = &builder->tabs[index];
    const struct fxb_source *sources[] = {tab->common, tab->code, NULL};
    struct fxb_glsl_adapter adapter = {.load = builder->load, .effect = builder->effect};
    if (!fxb_adapter_open(&adapter, preamble_of(arena, tab, index), sources + !tab->common, err))
        return false;
    const char *entry = fxb_toy_entry(index);
    if (!fxb_adapter_uses(&adapter, entry))
        return fxb_reject(err, tab->code->path, "there is no %s function", entry);

    struct fxb_channel *channels = FXB_NEW(arena, struct fxb_channel, FXB_TOY_CHANNELS);
    int count = 0;
    for (int i = 0; i < FXB_TOY_CHANNELS; i++)
        if (reads_channel(&adapter, &tab->inputs[i], i))
            channels[count++] = (struct fxb_channel){fxb_format(arena, "iChannel%d", i),
                                                     source_of(builder, &adapter, index, i),
                                                     sampling_of(builder, &tab->inputs[i])};
    /* Where a buffer discards, it holds what it held before. */
    if (target_names[index] && fxb_adapter_uses(&adapter, "discard"))
        keep(builder, index);
    supply(&adapter, tab, index);
    keep_initial_color(&adapter, entry);
    if (index == FXB_TOY_IMAGE)
        fxb_adapter_add_param(&adapter, "keep_alpha", &fxb_bool_class,
                              "Use the shader's alpha, which the site ignores.")
            ->def = fxb_adapter_json(&adapter, "false");
    if (!fxb_adapter_rewrite(&adapter, err))
        return false;
    /* Where the image discards, the site shows black. */
    if (index == FXB_TOY_IMAGE && fxb_adapter_uses(&adapter, "discard"))
        fxb_adapter_add_pass(&adapter,
                             (struct fxb_adapter_pass){.body = "    return fx_adapter_shown();"});
    const char *body = index == FXB_TOY_IMAGE    ? image_body
                       : index == FXB_TOY_CUBE_A ? cube_body
                                                 : buffer_body;
    if (is_wrapped(&adapter, entry))
        body = fxb_format(arena, "#undef %s\n%s", entry, body);
    struct fxb_pass *pass = fxb_adapter_add_pass(
        &adapter, (struct fxb_adapter_pass){.target = target_names[index], .body = body});
    pass->channels = channels;
    pass->channel_count = count;
    return true;
}

static bool is_needed(const struct fxb_toy_tab *tabs, int index)
{
    bool needed = tabs[index].code;
    for (int tab = 0; tab < FXB_TOY_TAB_COUNT; tab++)
        for (int i = 0; i < FXB_TOY_CHANNELS; i++)
            needed |= tabs[tab].inputs[i].feed == FXB_TOY_TAB && tabs[tab].inputs[i].tab == index;
    return needed;
}

bool fxb_toy_build(struct fxb_load *load, const struct fxb_toy_tab tabs[FXB_TOY_TAB_COUNT],
                   struct fxb_effect *effect, struct fxb_error *err)
{
    struct builder builder = {.load = load, .effect = effect, .tabs = tabs};
    const struct fxb_glsl_adapter adapter = {.load = load, .effect = effect};
    for (int i = 0; i < FXB_TOY_IMAGE; i++) {
        struct fxb_target *target =
            is_needed(tabs, i) ? fxb_adapter_add_target(&adapter, target_names[i]) : NULL;
        if (target && i == FXB_TOY_CUBE_A) {
            target->size = fxb_adapter_json(&adapter, "[%d, %d]", CUBE_SIDE, 6 * CUBE_SIDE);
            target->fixed = true;
            target->precision = FXB_PRECISION_HALF;
        }
    }
    for (int i = 0; i < FXB_TOY_TAB_COUNT; i++)
        if (tabs[i].code && !build_tab(&builder, i, err))
            return false;
    return true;
}

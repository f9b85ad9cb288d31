/* The passes and targets that an adapted shader becomes. */
#include "import/glsl_adapter/adapter.h"

/* What follows the user's text names nothing that one of the user's macros could change. */
static void write_shader(const struct fxb_glsl_adapter *adapter, const char *signature,
                         const char *body, struct fxb_buffer *glsl)
{
    if (adapter->has_whole_powers)
        fxb_buffer_text(
            glsl, "float fx_adapter_pow(float x, float n)\n"
                  "{\n"
                  "    return (x < 0.0 && mod(n, 2.0) == 1.0 ? -1.0 : 1.0) * pow(abs(x), n);\n"
                  "}\n");
    fxb_buffer_printf(glsl, "#define FX_ADAPTED 1\n%s%s\n{\n    fx_adapter_begin();\n",
                      adapter->text, signature);
    for (int i = 0; i < adapter->initialiser_count; i++)
        fxb_buffer_printf(glsl, "#ifdef FX_ADAPTER_INIT_%d\n    fx_adapter_init_%d();\n#endif\n", i,
                          i);
    fxb_buffer_printf(glsl, "%s\n}\n", body);
    /* The renderer's own code comes next. */
    for (int i = 0; i < adapter->undefine_count; i++)
        fxb_buffer_printf(glsl, "#undef %s\n", adapter->undefines[i]);
}

static struct fxb_pass *add_pass(const struct fxb_glsl_adapter *adapter, const char *target,
                                 const char *fragment)
{
    struct fxb_pass *pass =
        FXB_APPEND(adapter->load->arena, adapter->effect->passes, adapter->effect->pass_count);
    pass->fragment = fragment;
    pass->entry = "fx_adapter_entry";
    pass->target = target;
    pass->blend = FXB_BLEND_REPLACE;
    return pass;
}

struct fxb_pass *fxb_adapter_add_pass(const struct fxb_glsl_adapter *adapter,
                                      struct fxb_adapter_pass pass)
{
    struct fxb_buffer glsl = {0};
    const bool flips = !pass.target && !adapter->is_y_down;
    fxb_buffer_printf(
        &glsl,
        "%s\n"
        "#define fx_adapter_dFdy(v) (%sdFdy(v))\n"
        "#define FX_ADAPTER_COLOR fx_adapter_color\n"
        "vec4 fx_adapter_coord, fx_adapter_color = vec4(0.0);\n"
        "#define fx_adapter_begin() fx_adapter_coord = vec4(fx_coord.x, %sfx_coord.y, 0.5, 1.0)\n",
        pass.defines ? pass.defines : "", flips ? "-" : "", flips ? "fx_resolution.y - " : "");
    write_shader(adapter, "vec4 fx_adapter_entry(vec2 fx_adapter_position)",
                 pass.body ? pass.body : "    fx_adapter_main();\n    return FX_ADAPTER_COLOR;",
                 &glsl);
    return add_pass(adapter, pass.target, fxb_buffer_finish(&glsl, adapter->load->arena));
}

void fxb_adapter_add_copy(const struct fxb_glsl_adapter *adapter, const char *target)
{
    struct fxb_pass *pass = add_pass(adapter, NULL,
                                     "uniform sampler2D fx_adapter_shown;\n"
                                     "vec4 fx_adapter_entry(vec2 position)\n"
                                     "{\n"
                                     "    return texture(fx_adapter_shown, vec2(position.x, "
                                     "fx_size.y - position.y) / fx_size);\n"
                                     "}\n");
    *FXB_APPEND(adapter->load->arena, pass->channels, pass->channel_count) =
        (struct fxb_channel){.uniform = "fx_adapter_shown", .source = target};
}

const char *fxb_adapter_vertex(const struct fxb_glsl_adapter *adapter, struct fxb_adapter_pass pass)
{
    struct fxb_buffer glsl = {0};
    fxb_buffer_printf(&glsl, "%s\n#define fx_adapter_begin()\n", pass.defines ? pass.defines : "");
    write_shader(adapter, "void main()", pass.body, &glsl);
    return fxb_buffer_finish(&glsl, adapter->load->arena);
}

void fxb_adapter_set_vertex(const struct fxb_glsl_adapter *adapter, struct fxb_pass *pass,
                            const char *vertex)
{
    pass->vertex = vertex;
    pass->geometry = FXB_GEOMETRY_STRIP;
    pass->count = fxb_adapter_json(adapter, "4");
}

struct fxb_target *fxb_adapter_add_target(const struct fxb_glsl_adapter *adapter, const char *name)
{
    struct fxb_target *target =
        FXB_APPEND(adapter->load->arena, adapter->effect->targets, adapter->effect->target_count);
    target->name = name;
    target->precision = FXB_PRECISION_FLOAT;
    return target;
}

void fxb_adapter_add_pattern(const struct fxb_glsl_adapter *adapter, const char *name, int width,
                             int height, const char *color)
{
    struct fxb_target *target = fxb_adapter_add_target(adapter, name);
    target->size = fxb_adapter_json(adapter, "[%d, %d]", width, height);
    target->fixed = true;
    add_pass(adapter, name,
             fxb_format(adapter->load->arena,
                        "vec4 fx_adapter_entry(vec2 position) { return %s; }\n", color));
}

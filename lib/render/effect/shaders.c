/* The declarations that a layer gives each of its passes. */
#include "base/builtin.h"
#include "render/effect/meshes.h"

#include <string.h>

static const struct fxb_interface *declare_layer(const struct fxb_layer *layer,
                                                 struct fxb_arena *arena)
{
    struct fxb_interface *interface = fxb_interface_create(arena);
    struct fxb_buffer *glsl = &interface->text;
    bool is_map = false;
    for (const struct fxb_layer *outer = layer; outer; outer = outer->parent)
        is_map |= outer->is_map;
    fxb_buffer_printf(glsl, "const bool FX_MAP = %s, FX_LOOP = %s;\n", is_map ? "true" : "false",
                      layer->clock.period > 0 ? "true" : "false");
    fxb_args_declare(&layer->args, interface);
    for (int i = 0; i < layer->effect->target_count; i++) {
        const struct fxb_target *target = &layer->effect->targets[i];
        if (!target->uniform && fxb_target_has_sampler(target))
            fxb_buffer_printf(glsl, "uniform sampler%dD t_%s;\n",
                              target->kind == FXB_TARGET_VOLUME ? 3 : 2, target->name);
    }
    if (layer->effect->stepping.when)
        fxb_buffer_printf(glsl, "const bool FX_HAS_STATE = %s;\n",
                          layer->has_state ? "true" : "false");
    if (layer->effect->step_pass_count)
        fxb_buffer_text(
            glsl, "uniform int fx_step;\nuniform float fx_delta;\nuniform float fx_closing;\n");
    return interface;
}

static void declare_image(const struct fxb_target *target, int binding, const char *access,
                          const char *prefix, const char *name, struct fxb_buffer *glsl)
{
    const struct fxb_precision_info *precision = &fxb_precisions[target->precision];
    fxb_buffer_printf(glsl, "layout(%s, binding = %d) %s uniform highp %simage%dD %s%s;\n",
                      precision->layout, binding, access, precision->prefix,
                      target->kind == FXB_TARGET_VOLUME ? 3 : 2, prefix, name);
}

/* A compute shader's main() stores the targets' values by way of the macro FX_STORE. */
static void declare_bindings(const struct fxb_effect *effect, const struct fxb_pass *pass,
                             struct fxb_buffer *glsl)
{
    struct fxb_buffer stores = {0};
    const bool is_compute = pass->geometry == FXB_GEOMETRY_CELLS;
    if (pass->repeat)
        fxb_buffer_text(glsl, "uniform int fx_turn;\n");
    for (int i = !(is_compute && pass->target); i <= pass->binding_count; i++) {
        const struct fxb_binding binding =
            i ? pass->bindings[i - 1] : (struct fxb_binding){"", .target = pass->target};
        const struct fxb_target *target =
            &effect->targets[fxb_target_index(effect, binding.target)];
        const struct fxb_precision_info *precision = &fxb_precisions[target->precision];
        const bool is_read = binding.access == FXB_ACCESS_READ;
        const char *prefix = is_read ? "in_" : "io_",
                   *cell = target->kind == FXB_TARGET_VOLUME ? "" : ".xy";
        if (target->kind == FXB_TARGET_BUFFER) {
            fxb_buffer_printf(
                glsl, "layout(std430, binding = %d) %s buffer fx_buffer_%d { %s %s%s[]; };\n", i,
                is_read ? "readonly" : "", i, precision->element, prefix, binding.alias);
        } else if (binding.access != FXB_ACCESS_WRITE) {
            /* OpenGL ES lets only an image of one channel be both loaded and stored. */
            const bool is_single = target->precision == FXB_PRECISION_FLOAT1 ||
                                   target->precision == FXB_PRECISION_UINT1;
            declare_image(target, i,
                          is_read     ? "readonly"
                          : is_single ? ""
                                      : "writeonly",
                          prefix, binding.alias, glsl);
        } else if (!is_compute) {
            fxb_buffer_printf(glsl,
                              "#if !FX_IS_VERTEX\nlayout(location = %d) out vec4 out_%s;\n#endif\n",
                              i, binding.alias);
        } else {
            declare_image(target, i, "writeonly", "fx_out_", binding.alias, glsl);
            if (i)
                fxb_buffer_printf(glsl, "%s out_%s = %s(0);\n", precision->element, binding.alias,
                                  precision->element);
            fxb_buffer_printf(&stores, " imageStore(fx_out_%s, fx_cell%s, %svec4(%s%s));",
                              binding.alias, cell, precision->prefix,
                              i ? "out_" : "FX_ENTRY(fx_cell)", binding.alias);
        }
    }
    if (is_compute)
        fxb_buffer_printf(glsl, "#define FX_STORE %s\n",
                          stores.size ? stores.data : "FX_ENTRY(fx_cell);");
    fxb_buffer_free(&stores);
}

/* Only where the text might use it, so that all other passes have one program for every plane. */
static void declare_plane(const struct fxb_pass *pass, enum fxb_plane plane,
                          struct fxb_buffer *glsl)
{
    static const char *const signs[] = {"FX_PLANE", "FX_NORMALS", "fx_plane_", "##"};
    bool is_used = false;
    for (size_t i = 0; i < FXB_COUNT(signs); i++)
        is_used |=
            strstr(pass->fragment, signs[i]) || (pass->vertex && strstr(pass->vertex, signs[i]));
    if (is_used)
        fxb_buffer_printf(glsl, "const int FX_PLANE = %d;\n%s", (int)plane,
                          fxb_builtin_find(FXB_BUILTIN "lib/render/glsl/planes.glsl")->begin);
}

static struct fxb_shader make_shader(const struct fxb_layer *layer,
                                     const struct fxb_pass_instance *instance,
                                     const struct fxb_interface *shared, enum fxb_plane plane,
                                     struct fxb_arena *arena)
{
    const struct fxb_pass *pass = instance->pass;
    struct fxb_interface *own = fxb_interface_create(arena);
    if (instance->record)
        fxb_args_declare(instance->record, own);
    declare_bindings(layer->effect, pass, &own->text);
    if (!layer->effect->is_imported)
        declare_plane(pass, plane, &own->text);
    struct fxb_shader shader = {
        .effect = layer->effect, .pass = pass, .layer = pass->once ? NULL : shared, .own = own};
    const char *const texts[] = {pass->fragment, pass->entry, pass->vertex};
    shader.hash = fxb_interface_hash(own, fxb_hash(pass->group, sizeof pass->group, 0));
    for (size_t i = 0; i < FXB_COUNT(texts); i++)
        shader.hash = fxb_hash_text(texts[i] ? texts[i] : "", shader.hash + 1);
    if (shader.layer)
        shader.hash = fxb_interface_hash(shader.layer, shader.hash);
    if (pass->geometry == FXB_GEOMETRY_MESHES)
        fxb_mesh_shader_declare(&shader, arena);
    return shader;
}

const struct fxb_shader *fxb_shader_of(const struct fxb_frame_context *frame,
                                       const struct fxb_layer *layer,
                                       const struct fxb_pass_instance *instance)
{
    struct fxb_arena *arena = frame->player->arena;
    struct fxb_shader **shaders = &frame->player->slots[layer->slot].shaders[frame->plane];
    if (!*shaders) {
        const struct fxb_interface *shared = declare_layer(layer, arena);
        *shaders = FXB_NEW(arena, struct fxb_shader, layer->pass_count);
        for (int i = 0; i < layer->pass_count; i++)
            (*shaders)[i] =
                make_shader(layer, &layer->passes[i], shared,
                            i < layer->step_pass_count ? FXB_PLANE_COLOR : frame->plane, arena);
    }
    return &(*shaders)[instance - layer->passes];
}

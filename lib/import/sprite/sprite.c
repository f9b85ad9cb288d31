#include "import/sprite/sprite.h"

static bool adapt(struct fxb_sprite_shader *shader, const struct fxb_sprite_stage *stage,
                  struct fxb_error *err)
{
    struct fxb_glsl_adapter *adapter = &shader->adapter;
    *adapter = (struct fxb_glsl_adapter){adapter->load,
                                         adapter->effect,
                                         .is_vertex = stage == &shader->vertex,
                                         .is_y_down = true,
                                         .translate = adapter->translate,
                                         .has_vertex_shader = shader->vertex.source != NULL};
    if (!fxb_adapter_open(adapter, stage->preamble,
                          (const struct fxb_source *[]){stage->source, NULL}, err))
        return false;
    if (!adapter->is_vertex) {
        struct fxb_param *image = fxb_adapter_add_image(adapter, shader->image,
                                                        "The sprite's picture.", shader->has_image);
        image->uniform = shader->image;
        image->fallback = shader->has_image ? NULL : fxb_opaque_white;
    }
    if (shader->supply)
        shader->supply(shader);
    for (int i = 0; !shader->supply && i < adapter->global_count; i++)
        if (adapter->globals[i].storage == FXB_STORAGE_UNIFORM)
            fxb_adapter_offer_clock(adapter, &adapter->globals[i],
                                    "time Time u_time u_Time uTime iTime");
    return fxb_adapter_rewrite(adapter, err);
}

bool fxb_sprite_import(struct fxb_sprite_shader *shader, struct fxb_error *err)
{
    struct fxb_glsl_adapter *adapter = &shader->adapter;
    if (!adapt(shader, &shader->fragment, err))
        return false;
    struct fxb_pass *pass = fxb_adapter_add_pass(adapter, shader->fragment.pass);
    pass->starts_clear = shader->vertex.source || fxb_adapter_uses(adapter, "discard");
    if (!shader->vertex.source)
        return true;
    if (!adapt(shader, &shader->vertex, err))
        return false;
    fxb_adapter_set_vertex(adapter, pass, fxb_adapter_vertex(adapter, shader->vertex.pass));
    return true;
}

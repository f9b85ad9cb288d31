#include "render/effect/meshes.h"

#include "gpu/triangles.h"

#include <cglm/cglm.h>

/* A pixel's samples take 48 bytes, so a large picture is drawn a band at a time. */
enum { BAND_PIXELS = 2048 * 2048 };
/* From this alpha up, a see-through material hides what is behind it. */
static const double SOLID = 0.99;

/* See-through surfaces that are put in order at a pixel. Any behind them go with the last. */
enum { MOST_PEELS = 8 };
enum peeling { UNPEELED, FINDS_DEPTH, DRAWS_LAYER };

/* What a material lacks is compiled out, since llvmpipe runs both sides of a branch. */
static void declare_material(struct fxb_shader *shader, const struct fxb_material *material,
                             enum peeling peeling, struct fxb_arena *arena)
{
    shader->material = fxb_format(
        arena,
        "#define FX_COLOR_MAP %d\n#define FX_EMISSION_MAP %d\n#define FX_NORMAL_MAP %d\n"
        "#define FX_ALPHA_MODE %d\n#define FX_UNLIT bool(%d)\n"
        "#define FX_MIXES_LIGHT bool(%d)\n#define FX_EMITS bool(%d)\n#define FX_PEELING %d\n",
        material->maps[FXB_MAP_COLOR].texture != NULL,
        material->maps[FXB_MAP_EMISSION].texture != NULL,
        material->maps[FXB_MAP_NORMAL].texture != NULL, (int)fxb_material_alpha(material),
        material->is_unlit, material->mixes_light, glm_vec3_max((float *)material->emission) > 0,
        (int)peeling);
    shader->hash = fxb_hash_text(shader->material, shader->hash);
}

void fxb_mesh_shader_declare(struct fxb_shader *shader, struct fxb_arena *arena)
{
    declare_material(shader, &(struct fxb_material){0}, UNPEELED, arena);
}

static void supply_floats(struct fxb_inputs *inputs, const char *name, const void *floats,
                          int count)
{
    double numbers[16];
    for (int i = 0; i < count; i++)
        numbers[i] = ((const float *)floats)[i];
    fxb_input_numbers(inputs, name, numbers, count);
}

static bool supply_material(const struct fxb_layer_context *context,
                            const struct fxb_material *material, struct fxb_inputs *inputs,
                            struct fxb_error *err)
{
    static const char *const names[] = {[FXB_MAP_COLOR] = "fx_color_map",
                                        [FXB_MAP_EMISSION] = "fx_emission_map",
                                        [FXB_MAP_NORMAL] = "fx_normal_map"};
    static const char *const transforms[] = {[FXB_MAP_COLOR] = "fx_color_uv",
                                             [FXB_MAP_EMISSION] = "fx_emission_uv",
                                             [FXB_MAP_NORMAL] = "fx_normal_uv"};
    static const enum fxb_wrap wraps[] = {[FXB_MAP_CLAMP] = FXB_WRAP_CLAMP,
                                          [FXB_MAP_REPEAT] = FXB_WRAP_REPEAT,
                                          [FXB_MAP_MIRROR] = FXB_WRAP_MIRROR};
    supply_floats(inputs, "fx_material_color", material->color, 4);
    supply_floats(inputs, "fx_material_emission", material->emission, 3);
    for (int i = 0; i < FXB_MAP_COUNT; i++) {
        const struct fxb_texture_map *map = &material->maps[i];
        if (!map->texture)
            continue;
        const vec3 *m = map->transform;
        supply_floats(inputs, transforms[i],
                      (float[]){m[0][0], m[0][1], m[1][0], m[1][1], m[2][0], m[2][1]}, 6);
        const bool has_alpha =
            i == FXB_MAP_COLOR && fxb_material_alpha(material) != FXB_ALPHA_OPAQUE;
        struct fxb_texture *texture;
        if (!fxb_image_texture(context, &map->texture->file->image,
                               has_alpha ? FXB_ENCODING_PREMULTIPLIED : FXB_ENCODING_STRAIGHT,
                               &texture, err))
            return false;
        const struct fxb_sampling sampling = {map->is_nearest ? FXB_FILTER_NEAREST
                                                              : FXB_FILTER_MIPMAP,
                                              {wraps[map->wrap[0]], wraps[map->wrap[1]]}};
        fxb_input_texture(inputs, names[i], texture,
                          fxb_sampling_for(context->frame->look, sampling));
    }
    return true;
}

static void supply_matrices(mat4 matrix, struct fxb_inputs *inputs)
{
    /* The cofactors turn normals as the inverse transpose does, and exist for any scale. */
    mat3 cofactors;
    for (int i = 0; i < 3; i++)
        glm_vec3_cross(matrix[(i + 1) % 3], matrix[(i + 2) % 3], cofactors[i]);
    const float size =
        glm_vec3_norm(cofactors[0]) + glm_vec3_norm(cofactors[1]) + glm_vec3_norm(cofactors[2]);
    glm_mat3_scale(cofactors, copysignf(size > 0 ? 3 / size : 0, glm_mat4_det(matrix)));
    supply_floats(inputs, "fx_mesh_matrix", matrix, 16);
    supply_floats(inputs, "fx_mesh_normal_matrix", cofactors, 9);
}

/* One round of all the passes: what hides things comes first, and then what they show through. */
struct round {
    const struct fxb_layer_context *context;
    struct fxb_draw_state state;
    bool is_solid;
    enum peeling peeling;
    int peel;
    struct fxb_texture *const
        *depths; /* of the layer before this one, its own, and the next; each may be NULL */
};

static bool takes_part(const struct round *round, const struct fxb_material *material)
{
    if (fxb_material_alpha(material) != FXB_ALPHA_BLEND)
        return round->is_solid;
    return !round->is_solid || material->color[3] >= SOLID;
}

static void supply_peels(const struct round *round, struct fxb_inputs *inputs)
{
    static const char *const names[] = {"fx_peeled0", "fx_peeled1", "fx_peeled2"};
    struct fxb_texture *none = fxb_plain_texture(round->context->frame->player->device, false);
    fxb_input_number(inputs, "fx_peel", round->peel);
    for (size_t i = 0; i < FXB_COUNT(names); i++)
        fxb_input_texture(inputs, names[i], round->depths[i] ? round->depths[i] : none,
                          (struct fxb_sampling){.filter = FXB_FILTER_NEAREST});
}

static bool draw_mesh(const struct round *round, const struct fxb_mesh_pass *pass, int node,
                      struct fxb_arena *arena, struct fxb_error *err)
{
    struct fxb_device *device = round->context->frame->player->device;
    const struct fxb_model_instance *instance = pass->instance;
    const struct fxb_material *material = instance->model->nodes[node].mesh->material;
    struct fxb_draw_source source = pass->source;
    source.inputs = (struct fxb_inputs){.arena = arena, .outer = &pass->source.inputs};
    source.draws_edges = true;
    declare_material(&source.shader, material, round->peeling, arena);
    if (round->peeling)
        supply_peels(round, &source.inputs);
    if (!supply_material(round->context, material, &source.inputs, err))
        return false;
    supply_matrices(instance->pose->globals[node], &source.inputs);
    const double least =
        fxb_material_alpha(material) == FXB_ALPHA_MASK ? material->alpha_cutoff : SOLID;
    fxb_input_numbers(&source.inputs, "fx_alpha_range",
                      round->is_solid ? (double[]){least, 2} : (double[]){1e-3, SOLID}, 2);

    struct fxb_draw_state state = round->state;
    const bool hides = round->is_solid || round->peeling == FINDS_DEPTH;
    state.blend = round->peeling == FINDS_DEPTH ? FXB_BLEND_REPLACE : source.shader.pass->blend;
    if (!hides && state.blend == FXB_BLEND_REPLACE)
        state.blend = FXB_BLEND_NORMAL;
    state.overwrites = state.blend == FXB_BLEND_REPLACE;
    if (round->peeling == FINDS_DEPTH)
        source.encoding = FXB_ENCODING_WORKING;
    struct fxb_triangles triangles = fxb_triangles_of(device, instance->pose, node);
    triangles.writes_depth = hides;
    source.triangles = &triangles;
    const bool shows_backs = instance->sides == FXB_SIDES_AUTO ? !material->is_one_sided
                                                               : instance->sides == FXB_SIDES_BOTH;
    /* Within a layer, backs before fronts puts the rim of any convex shape in order. */
    if (shows_backs && !hides) {
        triangles.hidden = FXB_FACES_FRONT;
        if (!fxb_draw(device, &source, &state, err))
            return false;
    }
    triangles.hidden = shows_backs && hides ? FXB_FACES_NONE : FXB_FACES_BACK;
    return fxb_draw(device, &source, &state, err);
}

static bool draw_pass(const struct round *round, const struct fxb_mesh_pass *pass,
                      struct fxb_error *err)
{
    if (!pass->instance || !pass->source.count)
        return true;
    const struct fxb_model *model = pass->instance->model;
    bool ok = !round->is_solid ||
              fxb_model_instance_pose(pass->instance, round->context->frame->time, err);
    for (int node = 0; ok && node < model->node_count; node++) {
        if (!model->nodes[node].mesh || !takes_part(round, model->nodes[node].mesh->material))
            continue;
        struct fxb_arena *arena = fxb_arena_create();
        ok = draw_mesh(round, pass, node, arena, err);
        fxb_arena_free(arena);
    }
    return ok;
}

static bool draw_round(const struct round *round, const struct fxb_mesh_pass *passes, int count,
                       struct fxb_error *err)
{
    for (int i = 0; i < count; i++)
        if (!draw_pass(round, &passes[i], err))
            return false;
    return true;
}

static bool has_see_through(const struct fxb_mesh_pass *passes, int count)
{
    for (const struct fxb_mesh_pass *pass = passes; pass < passes + count; pass++) {
        const struct fxb_model *model =
            pass->instance && pass->source.count ? pass->instance->model : NULL;
        for (int i = 0; model && i < model->mesh_count; i++)
            if (model->meshes[i].material &&
                fxb_material_alpha(model->meshes[i].material) == FXB_ALPHA_BLEND)
                return true;
    }
    return false;
}

/* Finds the depth of each see-through layer from the front, and then draws them from the back. */
static bool draw_see_through(struct round round, const struct fxb_mesh_pass *passes, int count,
                             const struct fxb_texture *band, struct fxb_arena *arena,
                             struct fxb_error *err)
{
    struct fxb_texture *depths[MOST_PEELS + 2] = {0}; /* with none at either end */
    struct round peel = {round.context, round.state, .peeling = FINDS_DEPTH};
    for (; peel.peel < MOST_PEELS; peel.peel++) {
        struct fxb_texture *found = fxb_texture_lend(
            arena, fxb_texture_take(band->device, band->width, band->height, FXB_PRECISION_FLOAT1));
        peel.state.to.framebuffer = fxb_depth_framebuffer(arena, found, false);
        peel.depths = (struct fxb_texture *[3]){NULL, depths[peel.peel]};
        const unsigned query = fxb_samples_begin();
        const bool ok = draw_round(&peel, passes, count, err), has_any = fxb_samples_passed(query);
        if (!ok)
            return false;
        if (!has_any)
            break;
        fxb_framebuffer_copy(peel.state.to.framebuffer, depths[peel.peel + 1] = found, 0);
    }
    round.is_solid = false;
    round.peeling = peel.peel > 1 ? DRAWS_LAYER : UNPEELED;
    for (round.peel = peel.peel ? peel.peel - 1 : 0; round.peel >= 0; round.peel--) {
        round.depths = &depths[round.peel];
        if (!draw_round(&round, passes, count, err))
            return false;
    }
    return true;
}

/* Fills `band` with the rows of `whole` from `top` down. */
static bool draw_band(const struct fxb_layer_context *context, const struct fxb_mesh_pass *passes,
                      int count, struct fxb_texture *earlier, const struct fxb_texture *whole,
                      int top, struct fxb_texture *band, struct fxb_error *err)
{
    const struct fxb_look look = context->frame->look;
    struct fxb_arena *arena = fxb_arena_create();
    const struct fxb_destination to = {fxb_depth_framebuffer(arena, band, !look.is_pixel_art),
                                       FXB_ENCODING_WORKING};
    const struct fxb_affine to_whole =
        fxb_affine_fit(context->extent.box, whole->width, whole->height);
    struct round round = {.context = context,
                          .state = fxb_state_filling(to, look, context->extent.box)};
    round.state.to_pixels = fxb_affine_join(fxb_affine_of(1, 1, 0, -top), to_whole);
    bool ok = true;
    if (earlier) {
        const struct fxb_draw_source copy = fxb_source_copy(arena, earlier, to_whole, true);
        ok = fxb_draw(band->device, &copy, &round.state, err);
    }
    round.is_solid = true;
    ok = ok && draw_round(&round, passes, count, err) &&
         (!has_see_through(passes, count) ||
          draw_see_through(round, passes, count, band, arena, err));
    fxb_framebuffer_copy(to.framebuffer, band, 0);
    fxb_arena_free(arena);
    return ok;
}

bool fxb_meshes_draw(const struct fxb_layer_context *context, const struct fxb_mesh_pass *passes,
                     int count, struct fxb_texture *earlier, struct fxb_texture *texture,
                     struct fxb_error *err)
{
    const int rows = BAND_PIXELS / texture->width;
    if (rows >= texture->height)
        return draw_band(context, passes, count, earlier, texture, 0, texture, err);
    /* Samples cannot be resolved to another place than their own, so they go by way of this. */
    struct fxb_texture *band =
        fxb_texture_lend(context->arena, fxb_texture_take(texture->device, texture->width, rows,
                                                          texture->precision));

    for (int top = 0; top < texture->height; top += rows) {
        if (!draw_band(context, passes, count, earlier, texture, top, band, err))
            return false;
        fxb_framebuffer_copy(fxb_texture_framebuffer(band), texture, top);
    }
    return true;
}

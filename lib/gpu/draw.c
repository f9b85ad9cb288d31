#include "gpu/internal.h"

#include "base/integer.h"

#include <stdlib.h>

static const struct blending {
    GLenum equation, source, destination;
} blendings[] = {
    [FXB_BLEND_NORMAL] = {GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    [FXB_BLEND_ADD] = {GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA}, /* its alpha is made 0 */
    [FXB_BLEND_MULTIPLY] = {GL_FUNC_ADD, GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA},
    [FXB_BLEND_SCREEN] = {GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_COLOR},
    [FXB_BLEND_ERASE] = {GL_FUNC_ADD, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA},
    [FXB_BLEND_SUM] = {GL_FUNC_ADD, GL_ONE, GL_ONE},
    [FXB_BLEND_MAX] = {GL_MAX, GL_ONE, GL_ONE},
    [FXB_BLEND_UNDER] = {GL_FUNC_ADD, GL_ONE_MINUS_DST_ALPHA, GL_ONE},
};

enum { QUADS_A_CALL = 1 << 13, QUAD_VERTICES = 6 };

/* Two of a quad's six vertices repeat others, and with indices those are shaded once. */
static void bind_quad_indices(struct fxb_device *device)
{
    static const int corners[QUAD_VERTICES] = {0, 1, 2, 2, 1, 5};
    const bool is_new = !device->quad_indices;
    if (is_new)
        glGenBuffers(1, &device->quad_indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, device->quad_indices);
    if (!is_new)
        return;
    enum { COUNT = QUADS_A_CALL * QUAD_VERTICES };
    GLushort *indices = fxb_alloc(COUNT, sizeof *indices);
    for (int i = 0; i < COUNT; i++)
        indices[i] = (GLushort)(i - i % QUAD_VERTICES + corners[i % QUAD_VERTICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, COUNT * sizeof *indices, indices, GL_STATIC_DRAW);
    free(indices);
}

static void draw_quads(struct fxb_device *device, int count)
{
    bind_quad_indices(device);
    for (int first = 0; first < count; first += QUADS_A_CALL) {
        /* llvmpipe would queue up gigabytes of triangles if it were never made to wait. */
        if (first && first % (8 * QUADS_A_CALL) == 0)
            glFinish();
        const int vertices = QUAD_VERTICES * MIN(count - first, QUADS_A_CALL);
        if (device->is_es_3_2)
            glDrawElementsBaseVertex(GL_TRIANGLES, vertices, GL_UNSIGNED_SHORT, NULL,
                                     QUAD_VERTICES * first);
        else
            glDrawArrays(GL_TRIANGLES, QUAD_VERTICES * first, vertices);
    }
}

static void set_blending(const struct fxb_draw_call *call)
{
    if (call->blend == FXB_BLEND_REPLACE) {
        glDisable(GL_BLEND);
        return;
    }
    const struct blending *blending = &blendings[call->blend];
    glEnable(GL_BLEND);
    glBlendEquation(blending->equation);
    glBlendFuncSeparate(blending->source, blending->destination,
                        call->keeps_alpha ? GL_ZERO : blending->source,
                        call->keeps_alpha ? GL_ONE : blending->destination);
}

static void use(struct fxb_device *device, const struct fxb_draw_call *call, bool settles)
{
    static const GLenum accesses[] = {[FXB_ACCESS_WRITE] = GL_WRITE_ONLY,
                                      [FXB_ACCESS_READ] = GL_READ_ONLY,
                                      [FXB_ACCESS_UPDATE] = GL_READ_WRITE};
    fxb_program_use(device, call->program, call->inputs, settles);
    for (GLuint i = 0; i < (GLuint)call->storage_count; i++) {
        struct fxb_texture *texture = call->storage[i].texture;
        if (!texture)
            continue;
        if (settles)
            fxb_texture_settle(texture);
        if (call->storage[i].access != FXB_ACCESS_READ)
            fxb_texture_touch(texture);
        if (texture->kind == FXB_TEXTURE_BUFFER)
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, texture->id);
        else
            glBindImageTexture(i, texture->id, 0, texture->kind == FXB_TEXTURE_VOLUME, 0,
                               accesses[call->storage[i].access], fxb_texture_format(texture));
    }
}

void fxb_device_dispatch(struct fxb_device *device, const struct fxb_draw_call *call,
                         const int groups[3])
{
    if (device->is_dry)
        return;
    use(device, call, true);
    glDispatchCompute((GLuint)groups[0], (GLuint)groups[1], (GLuint)groups[2]);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void draw(struct fxb_device *device, const struct fxb_draw_call *call)
{
    use(device, call, call->geometry != FXB_GEOMETRY_RECT);
    for (size_t i = 0; i < FXB_COUNT(call->to.textures) && call->to.textures[i]; i++)
        call->to.textures[i]->drawn_in = device->epoch;
    glBindFramebuffer(GL_FRAMEBUFFER, call->to.id);
    glViewport(0, 0, call->to.width, call->to.height);
    glEnable(GL_SCISSOR_TEST);
    glScissor(call->scissor[0], call->scissor[1], call->scissor[2], call->scissor[3]);
    set_blending(call);
    if (call->geometry == FXB_GEOMETRY_QUADS)
        draw_quads(device, call->count);
    else if (call->geometry == FXB_GEOMETRY_MESHES)
        fxb_triangles_draw(device, call->triangles, call->count);
    else
        glDrawArrays(call->geometry == FXB_GEOMETRY_TRIANGLES ? GL_TRIANGLES : GL_TRIANGLE_STRIP, 0,
                     call->count);
}

bool fxb_device_draw(struct fxb_device *device, const struct fxb_draw_call *call,
                     struct fxb_error *err)
{
    if (call->blend != FXB_BLEND_REPLACE && call->to.precision == FXB_PRECISION_FLOAT &&
        !device->info.blends_floats)
        return fxb_fail(err, NULL,
                        "a pass blends into a float target, and the device (%s) lacks "
                        "GL_EXT_float_blend",
                        device->info.name) ||
               fxb_hint(err, "give the target half precision, or use --device software");
    struct fxb_draw_call rest = *call;
    struct fxb_texture *computed = fxb_compute_draw(device, &rest);
    if (!device->is_dry)
        draw(device, &rest);
    fxb_texture_release(computed);
    return true;
}

/* Binding a texture to a sampler, in the form and with the filter that the shader asks for. */
#include "gpu/internal.h"

static GLuint sampler_of(struct fxb_device *device, struct fxb_sampling sampling)
{
    static const GLint smaller[] = {GL_LINEAR, GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR};
    static const GLint larger[] = {GL_LINEAR, GL_NEAREST, GL_LINEAR};
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    GLuint *sampler = &device->samplers[sampling.filter][sampling.wrap[0]][sampling.wrap[1]];
    if (!*sampler) {
        glGenSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, smaller[sampling.filter]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, larger[sampling.filter]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[sampling.wrap[0]]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[sampling.wrap[1]]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_R, wraps[sampling.wrap[1]]);
    }
    return *sampler;
}

/* Fills the bound cube map or volume. */
static void fill_stack(struct fxb_texture *texture, GLenum target)
{
    const bool is_row = texture->width > texture->height;
    const int side = is_row ? texture->height : texture->width;
    const int length = is_row ? texture->width : texture->height;
    const int count = target == GL_TEXTURE_3D ? length / side : 6;
    const GLint format = (GLint)fxb_texture_format(texture);
    const GLenum type = fxb_texture_upload_type(texture);
    fxb_texture_settle(texture);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, fxb_texture_framebuffer_id(texture));
    if (target == GL_TEXTURE_3D)
        glTexImage3D(target, 0, format, side, side, count, 0, GL_RGBA, type, NULL);
    for (int i = 0; i < count; i++) {
        const int at = count == length / side ? i * side : (length - side) / 2;
        const int x = is_row ? at : 0, y = is_row ? 0 : at;
        if (target == GL_TEXTURE_3D) {
            glCopyTexSubImage3D(target, 0, 0, 0, i, x, y, side, side);
        } else {
            const GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)i;
            glTexImage2D(face, 0, format, side, side, 0, GL_RGBA, type, NULL);
            glCopyTexSubImage2D(face, 0, 0, 0, x, y, side, side);
        }
    }
}

void fxb_texture_bind(struct fxb_texture *texture, GLenum sampler, struct fxb_sampling sampling,
                      GLuint unit)
{
    GLenum target = GL_TEXTURE_2D;
    GLuint *id = &texture->id;
    bool *has_mipmaps = &texture->has_mipmaps;
    if (texture->kind == FXB_TEXTURE_VOLUME) {
        target = GL_TEXTURE_3D;
    } else if (sampler != GL_SAMPLER_2D) {
        const bool is_volume = sampler == GL_SAMPLER_3D;
        target = is_volume ? GL_TEXTURE_3D : GL_TEXTURE_CUBE_MAP;
        id = &texture->stacks[is_volume];
        has_mipmaps = &texture->stack_has_mipmaps[is_volume];
    }
    const bool is_new = !*id;
    if (is_new)
        glGenTextures(1, id);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, *id);
    if (is_new)
        fill_stack(texture, target);
    glBindSampler(unit, sampler_of(texture->device, sampling));
    if (sampling.filter == FXB_FILTER_MIPMAP && !*has_mipmaps) {
        /* It may move the picture to make room, and then draws the levels. */
        fxb_texture_settle(texture);
        glGenerateMipmap(target);
        texture->drawn_in = texture->device->epoch;
        *has_mipmaps = true;
    }
    /* Unit 0 is never sampled, so that making a texture disturbs none that is bound. */
    glActiveTexture(GL_TEXTURE0);
}

/* Framebuffers with a depth buffer and several samples a pixel. */
#include "gpu/internal.h"

#include <stdlib.h>

/* Every OpenGL ES 3 device has this many, and llvmpipe has no other number. */
enum { SAMPLES = 4 };
enum { PIXEL_BYTES = 48 };

struct depth_target {
    GLuint framebuffer, color, depth;
};

static void release(void *object)
{
    struct depth_target *target = object;
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->color);
    glDeleteRenderbuffers(1, &target->depth);
    free(target);
}

static GLuint attach(GLenum attachment, GLenum format, int samples,
                     const struct fxb_texture *texture)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, texture->width,
                                     texture->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

struct fxb_framebuffer fxb_depth_framebuffer(struct fxb_arena *arena,
                                             const struct fxb_texture *like, bool is_multisampled)
{
    struct fxb_framebuffer result = {0, like->width, like->height, .precision = like->precision};
    if (like->device->is_dry)
        return result;
    const int samples = is_multisampled ? SAMPLES : 0;
    const int form[] = {like->width, like->height, (int)like->precision, samples};
    const uint64_t key = fxb_hash(form, sizeof form, GL_DEPTH_ATTACHMENT);
    struct depth_target *target = fxb_cache_find(like->device, key);
    if (!target) {
        target = fxb_alloc(1, sizeof *target);
        glGenFramebuffers(1, &target->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        target->color = attach(GL_COLOR_ATTACHMENT0, fxb_texture_format(like), samples, like);
        target->depth = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples, like);
        const size_t bytes = PIXEL_BYTES * (size_t)like->width * (size_t)like->height;
        fxb_cache_offer(
            like->device, arena,
            (struct fxb_cached){.key = key, .object = target, .release = release, .bytes = bytes});
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    result.id = target->framebuffer;
    return result;
}

void fxb_framebuffer_copy(struct fxb_framebuffer from, struct fxb_texture *to, int top)
{
    if (to->device->is_dry)
        return;
    /* Samples are resolved by a draw, but a texture is copied. */
    if (from.textures[0]) {
        fxb_texture_settle(from.textures[0]);
        fxb_texture_settle(to);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, fxb_texture_framebuffer(to).id);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from.id);
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(0, 0, from.width, from.height, 0, top, from.width, top + from.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    to->drawn_in = to->device->epoch;
}

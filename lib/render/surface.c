#include "render/renderer.h"

#include <stdlib.h>

/* Past this, idle surfaces of other sizes make room at once, not when the frame ends. */
#define IDLE_BYTES ((size_t)256 << 20)

static const struct {
    GLint format;
    GLenum upload_type;
    size_t bytes;
} precisions[] = {
    [FXB_PRECISION_HALF] = {GL_RGBA16F, GL_FLOAT, 8},
    [FXB_PRECISION_FLOAT] = {GL_RGBA32F, GL_FLOAT, 16},
    [FXB_PRECISION_BYTE] = {GL_RGBA8, GL_UNSIGNED_BYTE, 4},
};

size_t fxb_surface_bytes(const struct fxb_surface *surface)
{
    return (size_t)surface->width * (size_t)surface->height * precisions[surface->precision].bytes;
}

/* What was made from its pixels, which are about to change. */
static void forget_copies(struct fxb_surface *surface)
{
    surface->has_mipmaps = false;
    for (size_t i = 0; i < FXB_COUNT(surface->stacks); i++) {
        if (surface->stacks[i])
            glDeleteTextures(1, &surface->stacks[i]);
        surface->stacks[i] = 0;
        surface->stack_has_mipmaps[i] = false;
    }
}

GLenum fxb_surface_format(const struct fxb_surface *surface)
{
    return (GLenum)precisions[surface->precision].format;
}

void fxb_surfaces_trim(struct fxb_renderer *renderer, uint64_t tick)
{
    size_t kept = 0;
    for (size_t i = 0; i < renderer->idle_count; i++) {
        struct fxb_surface *surface = renderer->idle[i];
        if (surface->idle_since >= tick) {
            renderer->idle[kept++] = surface;
            continue;
        }
        renderer->idle_bytes -= fxb_surface_bytes(surface);
        forget_copies(surface);
        glDeleteFramebuffers(1, &surface->framebuffer);
        glDeleteTextures(1, &surface->texture);
        free(surface);
    }
    renderer->idle_count = kept;
}

static struct fxb_surface *create(struct fxb_renderer *renderer, int width, int height,
                                  enum fxb_precision precision)
{
    if (renderer->idle_bytes > IDLE_BYTES)
        fxb_surfaces_trim(renderer, UINT64_MAX);
    struct fxb_surface *surface = fxb_alloc(1, sizeof *surface);
    *surface = (struct fxb_surface){
        .renderer = renderer, .width = width, .height = height, .precision = precision};
    glGenTextures(1, &surface->texture);
    glBindTexture(GL_TEXTURE_2D, surface->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, precisions[precision].format, width, height, 0, GL_RGBA,
                 precisions[precision].upload_type, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return surface;
}

struct fxb_surface *fxb_surface_take(struct fxb_renderer *renderer, int width, int height,
                                     enum fxb_precision precision)
{
    for (size_t i = renderer->idle_count; i-- > 0;) {
        struct fxb_surface *surface = renderer->idle[i];
        if (surface->width == width && surface->height == height &&
            surface->precision == precision) {
            renderer->idle[i] = renderer->idle[--renderer->idle_count];
            renderer->idle_bytes -= fxb_surface_bytes(surface);
            return fxb_surface_hold(surface);
        }
    }
    return fxb_surface_hold(create(renderer, width, height, precision));
}

struct fxb_surface *fxb_surface_hold(struct fxb_surface *surface)
{
    if (surface)
        surface->holders++;
    return surface;
}

void fxb_surface_release(void *object)
{
    struct fxb_surface *surface = object;
    if (!surface || --surface->holders > 0)
        return;
    struct fxb_renderer *renderer = surface->renderer;
    surface->idle_since = renderer->tick;
    renderer->idle_bytes += fxb_surface_bytes(surface);
    *FXB_PUSH(renderer->idle, renderer->idle_count) = surface;
}

struct fxb_surface *fxb_surface_lend(struct fxb_arena *arena, struct fxb_surface *surface)
{
    fxb_arena_defer(arena, fxb_surface_release, surface);
    return surface;
}

void fxb_surface_swap(struct fxb_surface **held, struct fxb_surface *surface)
{
    fxb_surface_release(*held);
    *held = surface;
}

static GLuint framebuffer_of(struct fxb_surface *surface)
{
    if (!surface->framebuffer) {
        glGenFramebuffers(1, &surface->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, surface->framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               surface->texture, 0);
    }
    return surface->framebuffer;
}

GLuint fxb_surface_framebuffer(struct fxb_surface *surface)
{
    forget_copies(surface);
    return framebuffer_of(surface);
}

void fxb_surface_clear(struct fxb_surface *surface)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fxb_surface_framebuffer(surface));
    glDisable(GL_SCISSOR_TEST);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
}

void fxb_surface_upload(struct fxb_surface *surface, const void *pixels)
{
    forget_copies(surface);
    glBindTexture(GL_TEXTURE_2D, surface->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, surface->width, surface->height, GL_RGBA,
                    precisions[surface->precision].upload_type, pixels);
}

struct fxb_surface *fxb_surface_copy(struct fxb_surface *surface)
{
    const int width = surface->width, height = surface->height;
    struct fxb_surface *copy =
        fxb_surface_take(surface->renderer, width, height, surface->precision);
    const GLuint from = framebuffer_of(surface), to = fxb_surface_framebuffer(copy);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return copy;
}

static GLuint sampler_of(struct fxb_renderer *renderer, struct fxb_sampling sampling)
{
    static const GLint smaller[] = {GL_LINEAR, GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR};
    static const GLint larger[] = {GL_LINEAR, GL_NEAREST, GL_LINEAR};
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    GLuint *sampler = &renderer->samplers[sampling.filter][sampling.wrap[0]][sampling.wrap[1]];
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
static void fill_stack(struct fxb_surface *surface, GLenum target)
{
    const bool is_row = surface->width > surface->height;
    const int side = is_row ? surface->height : surface->width;
    const int length = is_row ? surface->width : surface->height;
    const int count = target == GL_TEXTURE_3D ? length / side : 6;
    const GLint format = precisions[surface->precision].format;
    const GLenum type = precisions[surface->precision].upload_type;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_of(surface));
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

void fxb_surface_bind(struct fxb_surface *surface, GLenum sampler, struct fxb_sampling sampling,
                      GLuint unit)
{
    GLenum target = GL_TEXTURE_2D;
    GLuint *texture = &surface->texture;
    bool *has_mipmaps = &surface->has_mipmaps;
    if (sampler != GL_SAMPLER_2D) {
        const bool is_volume = sampler == GL_SAMPLER_3D;
        target = is_volume ? GL_TEXTURE_3D : GL_TEXTURE_CUBE_MAP;
        texture = &surface->stacks[is_volume];
        has_mipmaps = &surface->stack_has_mipmaps[is_volume];
    }
    const bool is_new = !*texture;
    if (is_new)
        glGenTextures(1, texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, *texture);
    if (is_new)
        fill_stack(surface, target);
    glBindSampler(unit, sampler_of(surface->renderer, sampling));
    if (sampling.filter == FXB_FILTER_MIPMAP && !*has_mipmaps) {
        glGenerateMipmap(target);
        *has_mipmaps = true;
    }
    /* Unit 0 is never sampled, so that making a texture disturbs none that is bound. */
    glActiveTexture(GL_TEXTURE0);
}

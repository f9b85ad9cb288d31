#include "gpu/internal.h"

#include <stdlib.h>

/* Past this, idle textures of other sizes make room at once, not when the frame ends. */
#define IDLE_BYTES ((size_t)256 << 20)

static const struct {
    GLint format;
    GLenum upload_type;
} precisions[] = {
    [FXB_PRECISION_HALF] = {GL_RGBA16F, GL_FLOAT},
    [FXB_PRECISION_FLOAT] = {GL_RGBA32F, GL_FLOAT},
    [FXB_PRECISION_BYTE] = {GL_RGBA8, GL_UNSIGNED_BYTE},
    [FXB_PRECISION_FLOAT1] = {GL_R32F, GL_FLOAT},
    [FXB_PRECISION_UINT1] = {GL_R32UI, GL_UNSIGNED_INT},
    [FXB_PRECISION_UINT4] = {GL_RGBA32UI, GL_UNSIGNED_INT},
};

size_t fxb_texture_bytes(const struct fxb_texture *texture)
{
    return (size_t)texture->width * (size_t)texture->height * (size_t)texture->depth *
           fxb_precisions[texture->precision].bytes;
}

/* A simulation takes the same few volumes in every step, so those never make room in a hurry. */
static size_t picture_bytes(const struct fxb_texture *texture)
{
    return texture->kind < FXB_TEXTURE_VOLUME ? fxb_texture_bytes(texture) : 0;
}

void fxb_texture_touch(struct fxb_texture *texture)
{
    texture->has_mipmaps = false;
    for (size_t i = 0; i < FXB_COUNT(texture->stacks); i++) {
        if (texture->stacks[i])
            glDeleteTextures(1, &texture->stacks[i]);
        texture->stacks[i] = 0;
        texture->stack_has_mipmaps[i] = false;
    }
}

void fxb_texture_settle(struct fxb_texture *texture)
{
    if (texture->device->info.is_software && texture->drawn_in == texture->device->epoch)
        fxb_device_finish(texture->device);
}

GLenum fxb_texture_format(const struct fxb_texture *texture)
{
    return (GLenum)precisions[texture->precision].format;
}

GLenum fxb_texture_upload_type(const struct fxb_texture *texture)
{
    return precisions[texture->precision].upload_type;
}

void fxb_textures_trim(struct fxb_device *device, uint64_t tick, bool volumes_too)
{
    size_t kept = 0;
    for (size_t i = 0; i < device->idle_count; i++) {
        struct fxb_texture *texture = device->idle[i];
        if (texture->idle_since >= tick || (texture->kind >= FXB_TEXTURE_VOLUME && !volumes_too)) {
            device->idle[kept++] = texture;
            continue;
        }
        device->idle_bytes -= picture_bytes(texture);
        fxb_texture_touch(texture);
        glDeleteFramebuffers(1, &texture->framebuffer);
        (texture->kind == FXB_TEXTURE_BUFFER ? glDeleteBuffers : glDeleteTextures)(1, &texture->id);
        free(texture);
    }
    device->idle_count = kept;
}

static void allocate(struct fxb_texture *texture)
{
    const GLenum format = fxb_texture_format(texture);
    if (texture->kind == FXB_TEXTURE_BUFFER) {
        glGenBuffers(1, &texture->id);
        glBindBuffer(GL_COPY_WRITE_BUFFER, texture->id);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)fxb_texture_bytes(texture), NULL,
                     GL_DYNAMIC_COPY);
        return;
    }
    const GLenum target = texture->kind == FXB_TEXTURE_VOLUME ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    glGenTextures(1, &texture->id);
    glBindTexture(target, texture->id);
    if (texture->kind == FXB_TEXTURE_VOLUME)
        glTexStorage3D(target, 1, format, texture->width, texture->height, texture->depth);
    else if (texture->kind == FXB_TEXTURE_STORAGE)
        glTexStorage2D(target, 1, format, texture->width, texture->height);
    else
        glTexImage2D(target, 0, (GLint)format, texture->width, texture->height, 0,
                     format == GL_R32F ? GL_RED : GL_RGBA, fxb_texture_upload_type(texture), NULL);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

struct fxb_texture *fxb_texture_take_kind(struct fxb_device *device, enum fxb_texture_kind kind,
                                          const int size[3], enum fxb_precision precision)
{
    for (size_t i = device->is_dry ? 0 : device->idle_count; i-- > 0;) {
        struct fxb_texture *texture = device->idle[i];
        if (texture->kind == kind && texture->width == size[0] && texture->height == size[1] &&
            texture->depth == size[2] && texture->precision == precision) {
            device->idle[i] = device->idle[--device->idle_count];
            device->idle_bytes -= picture_bytes(texture);
            return fxb_texture_hold(texture);
        }
    }
    struct fxb_texture *texture = fxb_alloc(1, sizeof *texture);
    *texture =
        (struct fxb_texture){device, kind, size[0], size[1], size[2], precision, .holders = 1};
    /* A dry run's have no storage, which a GPU takes long to give. */
    if (device->is_dry)
        return texture;
    if (device->idle_bytes > IDLE_BYTES && kind < FXB_TEXTURE_VOLUME)
        fxb_textures_trim(device, UINT64_MAX, false);
    allocate(texture);
    return texture;
}

struct fxb_texture *fxb_texture_take(struct fxb_device *device, int width, int height,
                                     enum fxb_precision precision)
{
    return fxb_texture_take_kind(device, FXB_TEXTURE_PICTURE, (int[]){width, height, 1}, precision);
}

struct fxb_texture *fxb_texture_take_like(const struct fxb_texture *texture)
{
    return fxb_texture_take_kind(texture->device, texture->kind,
                                 (int[]){texture->width, texture->height, texture->depth},
                                 texture->precision);
}

struct fxb_texture *fxb_texture_hold(struct fxb_texture *texture)
{
    if (texture)
        texture->holders++;
    return texture;
}

void fxb_texture_release(void *object)
{
    struct fxb_texture *texture = object;
    if (!texture || --texture->holders > 0)
        return;
    if (!texture->id) {
        free(texture);
        return;
    }
    struct fxb_device *device = texture->device;
    texture->idle_since = device->tick;
    device->idle_bytes += picture_bytes(texture);
    *FXB_PUSH(device->idle, device->idle_count) = texture;
}

struct fxb_texture *fxb_texture_lend(struct fxb_arena *arena, struct fxb_texture *texture)
{
    fxb_arena_defer(arena, fxb_texture_release, texture);
    return texture;
}

void fxb_texture_swap(struct fxb_texture **held, struct fxb_texture *texture)
{
    fxb_texture_release(*held);
    *held = texture;
}

GLuint fxb_texture_framebuffer_id(struct fxb_texture *texture)
{
    if (texture->id && !texture->framebuffer) {
        glGenFramebuffers(1, &texture->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
        if (texture->kind != FXB_TEXTURE_VOLUME)
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->id,
                                   0);
    }
    return texture->framebuffer;
}

static void bind_slice(GLenum binding, struct fxb_texture *texture, int slice)
{
    glBindFramebuffer(binding, fxb_texture_framebuffer_id(texture));
    if (texture->kind == FXB_TEXTURE_VOLUME)
        glFramebufferTextureLayer(binding, GL_COLOR_ATTACHMENT0, texture->id, 0, slice);
}

struct fxb_framebuffer fxb_joint_framebuffer(struct fxb_texture *const *textures, int count)
{
    struct fxb_framebuffer joint = fxb_texture_framebuffer(*textures);
    enum { MOST = FXB_COUNT(joint.textures) };
    struct fxb_device *device = (*textures)->device;
    if (count == 1 || device->is_dry)
        return joint;
    if (!device->joint_framebuffer)
        glGenFramebuffers(1, &device->joint_framebuffer);
    joint.id = device->joint_framebuffer;
    glBindFramebuffer(GL_FRAMEBUFFER, joint.id);
    GLenum attachments[MOST];
    for (int i = 0; i < MOST; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                               i < count ? textures[i]->id : 0, 0);
        if (i >= count)
            continue;
        joint.textures[i] = textures[i];
        fxb_texture_touch(textures[i]);
        if (textures[i]->precision == FXB_PRECISION_FLOAT)
            joint.precision = FXB_PRECISION_FLOAT;
    }
    glDrawBuffers(count, attachments);
    return joint;
}

struct fxb_framebuffer fxb_texture_framebuffer(struct fxb_texture *texture)
{
    fxb_texture_touch(texture);
    return (struct fxb_framebuffer){fxb_texture_framebuffer_id(texture),
                                    texture->width,
                                    texture->height,
                                    texture->precision,
                                    {texture}};
}

struct fxb_texture *fxb_texture_clear(struct fxb_texture *texture)
{
    if (texture->device->is_dry)
        return texture;
    fxb_texture_touch(texture);
    if (texture->kind == FXB_TEXTURE_BUFFER) {
        void *zeros = fxb_alloc(fxb_texture_bytes(texture), 1);
        glBindBuffer(GL_COPY_WRITE_BUFFER, texture->id);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)fxb_texture_bytes(texture), zeros);
        free(zeros);
        return texture;
    }
    if (texture->kind == FXB_TEXTURE_VOLUME && !texture->device->info.is_software) {
        fxb_volume_clear(texture);
        return texture;
    }
    texture->drawn_in = texture->device->epoch;
    glDisable(GL_SCISSOR_TEST);
    const bool is_layered = texture->kind == FXB_TEXTURE_VOLUME && texture->device->is_es_3_2;
    for (int slice = 0; slice < (is_layered ? 1 : texture->depth); slice++) {
        bind_slice(GL_FRAMEBUFFER, texture, slice);
        if (is_layered)
            glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture->id, 0);
        if (fxb_texture_upload_type(texture) == GL_UNSIGNED_INT)
            glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
        else
            glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    }
    return texture;
}

void fxb_texture_upload(struct fxb_texture *texture, const void *pixels)
{
    if (texture->device->is_dry)
        return;
    fxb_texture_touch(texture);
    fxb_texture_settle(texture);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture->width, texture->height, GL_RGBA,
                    fxb_texture_upload_type(texture), pixels);
}

struct fxb_texture *fxb_texture_copy(struct fxb_texture *texture)
{
    const int width = texture->width, height = texture->height;
    struct fxb_texture *copy = fxb_texture_take_like(texture);
    if (texture->device->is_dry)
        return copy;
    fxb_texture_touch(copy);
    if (texture->kind == FXB_TEXTURE_BUFFER) {
        glBindBuffer(GL_COPY_READ_BUFFER, texture->id);
        glBindBuffer(GL_COPY_WRITE_BUFFER, copy->id);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                            (GLsizeiptr)fxb_texture_bytes(texture));
        return copy;
    }
    fxb_texture_settle(texture);
    fxb_texture_settle(copy);
    /* Making a framebuffer binds it for both reading and drawing. */
    fxb_texture_framebuffer_id(copy);
    glDisable(GL_SCISSOR_TEST);
    for (int slice = 0; slice < texture->depth; slice++) {
        bind_slice(GL_READ_FRAMEBUFFER, texture, slice);
        bind_slice(GL_DRAW_FRAMEBUFFER, copy, slice);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }
    return copy;
}

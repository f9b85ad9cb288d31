#include "gpu/readback.h"
#include "gpu/internal.h"
#include "image/channels.h"

#include <stdlib.h>

struct fxb_readback {
    struct fxb_device *device;
    int width, height;
    enum fxb_channel_type type;
    uint16_t *narrowed; /* for 16 bits, which come as floats: OpenGL ES promises no other way */
    GLuint framebuffer, target;
    GLsync fence;          /* set from begin until wait */
    GLuint buffer;         /* on a GPU, where the copy goes */
    uint8_t *memory;       /* on a software device, likewise */
    const uint8_t *pixels; /* set from wait until begin */
};

static size_t byte_count(const struct fxb_readback *readback)
{
    return (size_t)readback->width * (size_t)readback->height *
           (readback->type == FXB_CHANNEL_UINT8 ? 4 : 16);
}

bool fxb_readback_create(struct fxb_device *device, int width, int height,
                         enum fxb_channel_type type, struct fxb_readback **out,
                         struct fxb_error *err)
{
    const struct fxb_device_info *info = fxb_device_describe(device);
    if (width > info->max_side || height > info->max_side)
        return fxb_reject(err, NULL, "%dx%d is over the device's limit of %d pixels a side", width,
                          height, info->max_side);
    struct fxb_readback *readback = fxb_alloc(1, sizeof *readback);
    *readback =
        (struct fxb_readback){.device = device, .width = width, .height = height, .type = type};
    *out = readback;
    if (device->is_dry)
        return true;
    if (type != FXB_CHANNEL_UINT8)
        readback->narrowed = fxb_realloc(NULL, byte_count(readback) / 2, 1);
    glGenRenderbuffers(1, &readback->target);
    glBindRenderbuffer(GL_RENDERBUFFER, readback->target);
    glRenderbufferStorage(GL_RENDERBUFFER, readback->narrowed ? GL_RGBA32F : GL_RGBA8, width,
                          height);
    glGenFramebuffers(1, &readback->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, readback->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              readback->target);
    if (info->is_software) {
        readback->memory = fxb_realloc(NULL, byte_count(readback), 1);
    } else {
        glGenBuffers(1, &readback->buffer);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
        glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)byte_count(readback), NULL, GL_STREAM_READ);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    if (!fxb_device_check(device, err)) {
        fxb_readback_free(readback);
        return false;
    }
    return true;
}

void fxb_readback_free(struct fxb_readback *readback)
{
    if (!readback)
        return;
    glDeleteSync(readback->fence);
    glDeleteBuffers(1, &readback->buffer);
    glDeleteFramebuffers(1, &readback->framebuffer);
    glDeleteRenderbuffers(1, &readback->target);
    free(readback->memory);
    free(readback->narrowed);
    free(readback);
}

struct fxb_framebuffer fxb_readback_framebuffer(const struct fxb_readback *readback)
{
    return (struct fxb_framebuffer){readback->framebuffer, readback->width, readback->height,
                                    .precision = readback->type == FXB_CHANNEL_UINT8
                                                     ? FXB_PRECISION_BYTE
                                                     : FXB_PRECISION_FLOAT};
}

enum fxb_channel_type fxb_readback_type(const struct fxb_readback *readback)
{
    return readback->type;
}

static void read_pixels(const struct fxb_readback *readback)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, readback->framebuffer);
    glReadPixels(0, 0, readback->width, readback->height, GL_RGBA,
                 readback->narrowed ? GL_FLOAT : GL_UNSIGNED_BYTE, readback->memory);
}

void fxb_readback_begin(struct fxb_readback *readback)
{
    if (readback->device->is_dry)
        return;
    /* A software device would finish the drawing and copy on the spot, so its copy is put off. */
    if (readback->buffer) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
        if (readback->pixels)
            glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
        read_pixels(readback);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    readback->pixels = NULL;
    glDeleteSync(readback->fence);
    readback->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

static void finish_copy(struct fxb_readback *readback)
{
    while (glClientWaitSync(readback->fence, 0, 1000000000) == GL_TIMEOUT_EXPIRED)
        continue;
    glDeleteSync(readback->fence);
    readback->fence = NULL;
    if (readback->buffer) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
        readback->pixels = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0,
                                            (GLsizeiptr)byte_count(readback), GL_MAP_READ_BIT);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    } else {
        read_pixels(readback);
        readback->pixels = readback->memory;
    }
    if (readback->pixels && readback->narrowed)
        (readback->type == FXB_CHANNEL_HALF ? fxb_floats_to_halves : fxb_floats_to_uint16)(
            (const float *)(const void *)readback->pixels, readback->narrowed,
            byte_count(readback) / sizeof(float));
}

bool fxb_readback_wait(struct fxb_readback *readback, const uint8_t **pixels, struct fxb_error *err)
{
    if (readback->fence)
        finish_copy(readback);
    if (!fxb_device_check(readback->device, err))
        return false;
    if (!readback->pixels)
        return fxb_fail(err, NULL, "the device gave no picture back");
    *pixels = readback->narrowed ? (const uint8_t *)readback->narrowed : readback->pixels;
    return true;
}

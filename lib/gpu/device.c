#include "base/hooks.h"
#include "gpu/internal.h"
#include "platform/host.h"
#include "platform/module.h"

#include <epoxy/egl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INSTALL_HINT                                                                               \
    "install Mesa (on Debian or Ubuntu: apt install libegl1 libgles2 libegl-mesa0 "                \
    "libgl1-mesa-dri) or your GPU's EGL driver"

enum { MAX_CANDIDATES = 64 };

/* EGL's displays belong to the process, so devices open and close in turn. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fxb_device *open_devices;

/* A place where a context may be had. A device's index is its place in this list. */
struct candidates {
    int count;
    struct {
        EGLenum platform;
        void *native;
        bool is_software;
    } at[MAX_CANDIDATES];
};

static void tell_program(bool is_starting)
{
    if (fxb_hooks()->driver)
        fxb_hooks()->driver(is_starting);
}

static bool lists(const char *extensions, const char *name)
{
    return extensions && epoxy_extension_in_string(extensions, name);
}

/* libepoxy aborts on a call that it cannot resolve, so each one is asked about first. */
static void find_candidates(struct candidates *found)
{
    found->count = 0;
    if (!epoxy_has_egl() || !fxb_module_has_gles())
        return;
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    EGLDeviceEXT devices[MAX_CANDIDATES];
    EGLint count = 0;
    if (lists(extensions, "EGL_EXT_platform_device") &&
        eglQueryDevicesEXT(MAX_CANDIDATES, devices, &count)) {
        for (; found->count < count; found->count++) {
            EGLDeviceEXT native = devices[found->count];
            found->at[found->count].platform = EGL_PLATFORM_DEVICE_EXT;
            found->at[found->count].native = native;
            found->at[found->count].is_software =
                lists(eglQueryDeviceStringEXT(native, EGL_EXTENSIONS), "EGL_MESA_device_software");
        }
    }
    if (found->count == 0 && lists(extensions, "EGL_MESA_platform_surfaceless")) {
        found->at[0].platform = EGL_PLATFORM_SURFACELESS_MESA;
        found->at[0].native = EGL_DEFAULT_DISPLAY;
        found->at[0].is_software = true;
        found->count = 1;
    }
}

static bool make_context(struct fxb_device *device)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                                    EGL_NONE};
    EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 3,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                           EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(device->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API) ||
        !eglChooseConfig(device->display, wanted, &config, 1, &count) || count == 0)
        return false;
    /* Without reset notification a GPU that was reset hands back garbage and no error. */
    device->context = eglCreateContext(device->display, config, EGL_NO_CONTEXT, attributes);
    if (!device->context) {
        attributes[2] = EGL_NONE;
        device->context = eglCreateContext(device->display, config, EGL_NO_CONTEXT, attributes);
    }
    return device->context &&
           eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, device->context);
}

/* EGL gives all who ask the same display, and does not count them. */
static const struct fxb_device *sharer_of(const struct fxb_device *device)
{
    const struct fxb_device *other = open_devices;
    while (other && (other == device || other->display != device->display))
        other = other->next;
    return other;
}

static void close_device(struct fxb_device *device)
{
    if (!device)
        return;
    fxb_arena_free(device->arena);
    fxb_cache_empty(device);
    free(device->cache);
    free(device->idle);
    if (device->context) {
        eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(device->display, device->context);
    }
    struct fxb_device **link = &open_devices;
    while (*link != device)
        link = &(*link)->next;
    *link = device->next;
    if (device->display && !device->is_borrowed && !sharer_of(device))
        eglTerminate(device->display);
    eglReleaseThread();
    free(device);
}

/* NULL if the candidate gives no context that can draw into float targets and filter them. One that
 * cannot filter them reads black, with no error. */
static struct fxb_device *open_candidate(const struct candidates *found, int index)
{
    struct fxb_device *device = fxb_alloc(1, sizeof *device);
    device->next = open_devices;
    open_devices = device;
    device->arena = fxb_arena_create();
    device->display =
        eglGetPlatformDisplayEXT(found->at[index].platform, found->at[index].native, NULL);
    const struct fxb_device *sharer = sharer_of(device);
    device->is_borrowed = sharer ? sharer->is_borrowed
                                 : device->display && eglQueryString(device->display, EGL_VERSION);
    if (!device->display || !make_context(device) ||
        !epoxy_has_gl_extension("GL_OES_texture_float_linear") ||
        (epoxy_gl_version() < 32 && !epoxy_has_gl_extension("GL_EXT_color_buffer_float"))) {
        close_device(device);
        return NULL;
    }
    struct fxb_device_info *info = &device->info;
    info->index = index;
    snprintf(info->name, sizeof info->name, "%s", (const char *)glGetString(GL_RENDERER));
    /* Mesa answers for a display adapter that has no 3D engine with a software renderer. */
    info->is_software = strstr(info->name, "llvmpipe") || strstr(info->name, "softpipe");
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &info->max_side);
    device->epoch = 1;
    device->is_es_3_2 = epoxy_gl_version() >= 32;
    info->has_compute = epoxy_gl_version() >= 31 && epoxy_has_gl_extension("GL_EXT_gpu_shader5");
    device->computes_derivatives = !info->is_software && epoxy_gl_version() >= 32 &&
                                   epoxy_has_gl_extension("GL_NV_compute_shader_derivatives");
    info->blends_floats = epoxy_has_gl_extension("GL_EXT_float_blend");
    /* llvmpipe lists it too, but compiles at the first draw. */
    info->compiles_in_parallel =
        (!info->is_software && epoxy_has_gl_extension("GL_KHR_parallel_shader_compile")) ||
        getenv("FXDRY");
    if (info->compiles_in_parallel)
        glMaxShaderCompilerThreadsKHR((GLuint)fxb_usable_cores());
    fxb_cache_size_for(device, 0, 0);
    glDisable(GL_DITHER);
    return device;
}

static struct fxb_device *open_first(const struct candidates *found, bool software)
{
    for (int i = 0; i < found->count; i++) {
        if (found->at[i].is_software != software)
            continue;
        struct fxb_device *device = open_candidate(found, i);
        if (device && (software || !device->info.is_software))
            return device;
        close_device(device);
    }
    return NULL;
}

static bool fail_without_driver(const char *kind, struct fxb_error *err)
{
    fxb_error_set(err, FXB_FAILED, NULL, 0,
                  "found no %s that offers OpenGL ES 3 with float targets through EGL", kind);
    return fxb_hint(err, INSTALL_HINT);
}

bool fxb_device_open(const char *choice, struct fxb_device **out, struct fxb_error *err)
{
    const bool automatic = strcasecmp(choice, "auto") == 0;
    const bool numbered = choice[0] && !choice[strspn(choice, "0123456789")];
    if (!automatic && !numbered && strcasecmp(choice, "software") != 0) {
        fxb_error_set(err, FXB_BAD_INPUT, "--device", 0, "\"%s\" names no device", choice);
        return fxb_hint(err, "use auto, software, or a number from \"fxbake list devices\"");
    }

    pthread_mutex_lock(&lock);
    tell_program(true);
    struct candidates found;
    find_candidates(&found);
    struct fxb_device *device = automatic ? open_first(&found, false) : NULL;
    const long index = strtol(choice, NULL, 10);
    if (numbered && index < found.count)
        device = open_candidate(&found, (int)index);
    else if (!numbered && !device)
        device = open_first(&found, true);
    tell_program(false);
    pthread_mutex_unlock(&lock);

    if (device) {
        *out = device;
        return true;
    }
    if (!numbered || found.count == 0)
        return fail_without_driver(automatic || numbered ? "driver" : "software driver", err);
    fxb_error_set(err, FXB_BAD_INPUT, "--device", 0, "there is no usable device %s", choice);
    return fxb_hint(err, "\"fxbake list devices\" shows the usable ones");
}

struct fxb_device *fxb_device_open_another(const struct fxb_device *device)
{
    pthread_mutex_lock(&lock);
    struct candidates found;
    find_candidates(&found);
    struct fxb_device *another = open_candidate(&found, device->info.index);
    pthread_mutex_unlock(&lock);
    return another;
}

void fxb_device_release(struct fxb_device *device)
{
    eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
}

void fxb_device_acquire(struct fxb_device *device)
{
    if (!eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, device->context))
        fxb_fatal("the graphics driver has lost its context");
}

void fxb_device_close(struct fxb_device *device)
{
    pthread_mutex_lock(&lock);
    close_device(device);
    pthread_mutex_unlock(&lock);
}

const struct fxb_device_info *fxb_device_describe(const struct fxb_device *device)
{
    return &device->info;
}

struct fxb_arena *fxb_device_arena(struct fxb_device *device)
{
    return device->arena;
}

void fxb_device_set_dry(struct fxb_device *device, bool is_dry)
{
    device->is_dry = is_dry;
    if (!is_dry)
        fxb_cache_end_dry_run(device);
}

bool fxb_device_is_dry(const struct fxb_device *device)
{
    return device->is_dry;
}

void fxb_device_finish(struct fxb_device *device)
{
    glFinish();
    device->epoch++;
}

bool fxb_device_check(const struct fxb_device *device, struct fxb_error *err)
{
    const GLenum code = glGetError();
    const char *name = device->info.name;
    if (code == GL_NO_ERROR)
        return true;
    if (code == GL_CONTEXT_LOST) {
        fxb_error_set(err, FXB_FAILED, NULL, 0, "the device (%s) was reset while drawing", name);
        return fxb_hint(err, "a shader may take longer than its driver allows");
    }
    if (code == GL_OUT_OF_MEMORY) {
        fxb_error_set(err, FXB_FAILED, NULL, 0, "the device (%s) ran out of memory", name);
        return fxb_hint(err, "lower the size, the density or the supersampling");
    }
    return fxb_fail(err, NULL, "the device (%s) reported OpenGL error 0x%04x", name, code);
}

bool fxb_device_list(struct fxb_arena *arena, struct fxb_device_info **out, int *count,
                     struct fxb_error *err)
{
    struct fxb_device_info *infos = NULL;
    int usable = 0;
    pthread_mutex_lock(&lock);
    tell_program(true);
    struct candidates found;
    find_candidates(&found);
    for (int i = 0; i < found.count; i++) {
        struct fxb_device *device = open_candidate(&found, i);
        if (device)
            *FXB_APPEND(arena, infos, usable) = device->info;
        close_device(device);
    }
    tell_program(false);
    pthread_mutex_unlock(&lock);
    if (usable == 0)
        return fail_without_driver("driver", err);
    *out = infos;
    *count = usable;
    return true;
}

#include "base/hooks.h"
#include "gpu/context.h"
#include "gpu/internal.h"
#include "platform/host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A driver's displays belong to the process, so devices open and close in turn. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void tell_program(bool is_starting)
{
    if (fxb_hooks()->driver)
        fxb_hooks()->driver(is_starting);
}

static void close_device(struct fxb_device *device)
{
    if (!device)
        return;
    fxb_arena_free(device->arena);
    fxb_cache_empty(device);
    free(device->cache);
    free(device->idle);
    fxb_context_destroy(device->context);
    free(device);
}

/* The version of OpenGL ES whose shaders and functions the context has, times ten. */
static int es_version(void)
{
    if (!epoxy_is_desktop_gl())
        return epoxy_gl_version();
    return epoxy_has_gl_extension("GL_ARB_ES3_1_compatibility") || epoxy_gl_version() >= 45 ? 31
                                                                                            : 30;
}

/* Desktop OpenGL has all that these extensions add to ES. */
static bool has_es_extension(const char *name)
{
    return epoxy_is_desktop_gl() || epoxy_has_gl_extension(name);
}

/* One that cannot filter float targets reads black, with no error. */
static bool has_float_targets(void)
{
    return has_es_extension("GL_OES_texture_float_linear") &&
           (epoxy_gl_version() >= 32 || has_es_extension("GL_EXT_color_buffer_float"));
}

static void learn_abilities(struct fxb_device *device)
{
    struct fxb_device_info *info = &device->info;
    snprintf(info->name, sizeof info->name, "%s", (const char *)glGetString(GL_RENDERER));
    /* Mesa answers for a display adapter that has no 3D engine with a software renderer. */
    info->is_software = strstr(info->name, "llvmpipe") || strstr(info->name, "softpipe");
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &info->max_side);
    info->has_compute = es_version() >= 31 && has_es_extension("GL_EXT_gpu_shader5");
    info->blends_floats = has_es_extension("GL_EXT_float_blend");
    /* llvmpipe lists it too, but compiles at the first draw. */
    info->compiles_in_parallel =
        !info->is_software && epoxy_has_gl_extension("GL_KHR_parallel_shader_compile");
    device->has_es_3_1 = es_version() >= 31;
    device->is_es_3_2 = epoxy_gl_version() >= 32;
    device->computes_derivatives = !info->is_software && device->is_es_3_2 &&
                                   epoxy_has_gl_extension("GL_NV_compute_shader_derivatives");
}

/* NULL if the candidate gives no context that is fit. */
static struct fxb_device *open_candidate(const struct fxb_candidates *found, int index)
{
    struct fxb_context *context = fxb_context_create(found->at[index]);
    if (!context)
        return NULL;
    struct fxb_device *device = fxb_alloc(1, sizeof *device);
    *device = (struct fxb_device){
        .info.index = index, .context = context, .arena = fxb_arena_create(), .epoch = 1};
    if (!has_float_targets()) {
        close_device(device);
        return NULL;
    }
    learn_abilities(device);
    if (device->info.compiles_in_parallel)
        glMaxShaderCompilerThreadsKHR((GLuint)fxb_usable_cores());
    fxb_cache_size_for(device, 0, 0);
    glDisable(GL_DITHER);
    if (epoxy_is_desktop_gl())
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    /* Desktop OpenGL draws nothing without one. */
    glGenVertexArrays(1, &device->empty_vertex_array);
    glBindVertexArray(device->empty_vertex_array);
    return device;
}

/* A GPU, or software. A system that has only one driver gives `auto` that one. */
static struct fxb_device *open_first(const struct fxb_candidates *found, bool software)
{
    for (int i = 0; i < found->count; i++) {
        if (found->at[i].kind == (software ? FXB_CANDIDATE_GPU : FXB_CANDIDATE_SOFTWARE))
            continue;
        struct fxb_device *device = open_candidate(found, i);
        if (device &&
            (software ? device->info.is_software || found->at[i].kind == FXB_CANDIDATE_SOFTWARE
                      : !device->info.is_software || found->at[i].kind == FXB_CANDIDATE_EITHER))
            return device;
        close_device(device);
    }
    return NULL;
}

static bool fail_without_driver(const char *kind, struct fxb_error *err)
{
    fxb_error_set(err, FXB_FAILED, NULL, 0, "found no %s that offers %s", kind, fxb_context_needs);
    return fxb_hint(err, "%s", fxb_context_hint);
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
    struct fxb_candidates found;
    fxb_context_find(&found);
    struct fxb_device *device = automatic ? open_first(&found, false) : NULL;
    const int64_t index = strtoll(choice, NULL, 10);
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
    struct fxb_candidates found;
    fxb_context_find(&found);
    struct fxb_device *another = open_candidate(&found, device->info.index);
    pthread_mutex_unlock(&lock);
    return another;
}

void fxb_device_release(struct fxb_device *device)
{
    fxb_context_release(device->context);
}

void fxb_device_acquire(struct fxb_device *device)
{
    if (!fxb_context_acquire(device->context))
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
    struct fxb_candidates found;
    fxb_context_find(&found);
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

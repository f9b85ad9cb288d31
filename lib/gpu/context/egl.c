#include "gpu/context.h"

#include "base/memory.h"
#include "platform/module.h"

#include <epoxy/egl.h>
#include <stdlib.h>

const char fxb_context_needs[] = "OpenGL ES 3 with float targets through EGL";
const char fxb_context_hint[] = "install Mesa (on Debian or Ubuntu: apt install libegl1 libgles2 "
                                "libegl-mesa0 libgl1-mesa-dri) or your GPU's EGL driver";

struct fxb_context {
    EGLDisplay display;
    EGLContext handle;
    bool is_borrowed; /* the program had initialised the display, and may still use it */
    struct fxb_context *next;
};

static struct fxb_context *all;

static bool lists(const char *extensions, const char *name)
{
    return extensions && epoxy_extension_in_string(extensions, name);
}

/* libepoxy aborts on a call that it cannot resolve, so each one is asked about first. */
void fxb_context_find(struct fxb_candidates *found)
{
    const char *reason;
    found->count = 0;
    if (!epoxy_has_egl() || !fxb_module_load("libGLESv2.so.2", "glFinish", &reason))
        return;
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    EGLDeviceEXT devices[FXB_MOST_CANDIDATES];
    EGLint count = 0;
    if (lists(extensions, "EGL_EXT_platform_device") &&
        eglQueryDevicesEXT(FXB_MOST_CANDIDATES, devices, &count)) {
        for (int i = 0; i < count; i++) {
            const bool is_software = lists(eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS),
                                           "EGL_MESA_device_software");
            found->at[found->count++] = (struct fxb_candidate){
                is_software ? FXB_CANDIDATE_SOFTWARE : FXB_CANDIDATE_GPU, devices[i]};
        }
    }
    if (found->count == 0 && lists(extensions, "EGL_MESA_platform_surfaceless"))
        found->at[found->count++] = (struct fxb_candidate){.kind = FXB_CANDIDATE_EITHER};
}

/* EGL gives all who ask the same display, and does not count them. */
static const struct fxb_context *user_of(EGLDisplay display)
{
    const struct fxb_context *context = all;
    while (context && context->display != display)
        context = context->next;
    return context;
}

static bool make_handle(struct fxb_context *context)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                                    EGL_NONE};
    EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 3,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                           EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(context->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API) ||
        !eglChooseConfig(context->display, wanted, &config, 1, &count) || count == 0)
        return false;
    /* Without reset notification a GPU that was reset hands back garbage and no error. */
    context->handle = eglCreateContext(context->display, config, EGL_NO_CONTEXT, attributes);
    if (!context->handle) {
        attributes[2] = EGL_NONE;
        context->handle = eglCreateContext(context->display, config, EGL_NO_CONTEXT, attributes);
    }
    return context->handle != NULL;
}

struct fxb_context *fxb_context_create(struct fxb_candidate candidate)
{
    EGLDisplay display = eglGetPlatformDisplayEXT(candidate.native ? EGL_PLATFORM_DEVICE_EXT
                                                                   : EGL_PLATFORM_SURFACELESS_MESA,
                                                  candidate.native, NULL);
    if (!display)
        return NULL;
    const struct fxb_context *sharer = user_of(display);
    struct fxb_context *context = fxb_alloc(1, sizeof *context);
    *context = (struct fxb_context){
        display, .next = all,
        .is_borrowed = sharer ? sharer->is_borrowed : eglQueryString(display, EGL_VERSION) != NULL};
    all = context;
    if (make_handle(context) && fxb_context_acquire(context))
        return context;
    fxb_context_destroy(context);
    return NULL;
}

void fxb_context_destroy(struct fxb_context *context)
{
    if (context->handle) {
        fxb_context_release(context);
        eglDestroyContext(context->display, context->handle);
    }
    struct fxb_context **link = &all;
    while (*link != context)
        link = &(*link)->next;
    *link = context->next;
    if (!context->is_borrowed && !user_of(context->display))
        eglTerminate(context->display);
    eglReleaseThread();
    free(context);
}

bool fxb_context_acquire(const struct fxb_context *context)
{
    return eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle);
}

void fxb_context_release(const struct fxb_context *context)
{
    eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglReleaseThread();
}

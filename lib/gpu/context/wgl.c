/* Not every driver for Windows offers an OpenGL ES context, and libepoxy would look for its
 * functions in another library. But OpenGL 4.3 runs the shaders of ES 3.0, and 4.5 those of 3.1.
 *
 * WGL is called directly. libepoxy's wglMakeCurrent switches to a table for each thread, which a
 * static libepoxy never makes; and all our contexts are one driver's, so they can share one. */
#include "gpu/context.h"

#include <pthread.h>
#include <windows.h>

const char fxb_context_needs[] = "OpenGL 4.3";
const char fxb_context_hint[] =
    "install your GPU's driver; or, with no GPU, put Mesa's opengl32.dll and the "
    "libraries that come with it beside fxbake.exe";

/* From WGL_ARB_create_context, and its extensions for profiles and robustness. */
typedef HGLRC WINAPI create_function(HDC surface, HGLRC shared, const int *attributes);
enum {
    MAJOR_VERSION = 0x2091,
    MINOR_VERSION = 0x2092,
    PROFILE = 0x9126,
    CORE = 1,
    RESET_STRATEGY = 0x8256,
    LOSE_CONTEXT_ON_RESET = 0x8252
};

static HDC surface;
static create_function *create_with_attributes;

/* A window ends with its thread, and one that takes no messages holds up other programs. So one
 * that is never shown has a thread of its own, for as long as the process lives. */
static DWORD WINAPI run_window(void *is_ready)
{
    const WNDCLASSW class = {.style = CS_OWNDC,
                             .lpfnWndProc = DefWindowProcW,
                             .hInstance = GetModuleHandleW(NULL),
                             .lpszClassName = L"fxbake"};
    RegisterClassW(&class);
    HWND window = CreateWindowExW(WS_EX_TOOLWINDOW, class.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1,
                                  NULL, NULL, class.hInstance, NULL);
    surface = window ? GetDC(window) : NULL;
    SetEvent(is_ready);
    for (MSG message; window && GetMessageW(&message, NULL, 0, 0) > 0;)
        DispatchMessageW(&message);
    return 0;
}

static void start(void)
{
    HANDLE is_ready = CreateEventW(NULL, TRUE, FALSE, NULL);
    HANDLE thread = is_ready ? CreateThread(NULL, 0, run_window, is_ready, 0, NULL) : NULL;
    if (!thread)
        return;
    WaitForSingleObject(is_ready, INFINITE);
    CloseHandle(thread);
    CloseHandle(is_ready);
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .cColorBits = 24};
    /* Only a context of the old kind can tell how to make a new one. */
    HGLRC old = surface && SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format)
                    ? wglCreateContext(surface)
                    : NULL;
    if (!old)
        return;
    if (wglMakeCurrent(surface, old))
        create_with_attributes =
            (create_function *)(void (*)(void))wglGetProcAddress("wglCreateContextAttribsARB");
    wglMakeCurrent(NULL, NULL);
    wglDeleteContext(old);
}

void fxb_context_find(struct fxb_candidates *found)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    found->count = create_with_attributes != NULL;
    found->at[0] = (struct fxb_candidate){.kind = FXB_CANDIDATE_EITHER};
}

struct fxb_context *fxb_context_create(struct fxb_candidate candidate)
{
    (void)candidate;
    /* Windows resets a GPU that is busy for two seconds, and then only this brings an error. */
    int attributes[] = {MAJOR_VERSION,         4, MINOR_VERSION, 3, PROFILE, CORE, RESET_STRATEGY,
                        LOSE_CONTEXT_ON_RESET, 0};
    HGLRC handle = create_with_attributes(surface, NULL, attributes);
    if (!handle) {
        attributes[6] = 0;
        handle = create_with_attributes(surface, NULL, attributes);
    }
    if (!handle || wglMakeCurrent(surface, handle))
        return (struct fxb_context *)handle;
    wglDeleteContext(handle);
    return NULL;
}

void fxb_context_destroy(struct fxb_context *context)
{
    fxb_context_release(context);
    wglDeleteContext((HGLRC)context);
}

bool fxb_context_acquire(const struct fxb_context *context)
{
    return wglMakeCurrent(surface, (HGLRC)context);
}

void fxb_context_release(const struct fxb_context *context)
{
    (void)context;
    wglMakeCurrent(NULL, NULL);
}

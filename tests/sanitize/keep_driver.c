/* Linked into every program of a sanitized build. Mesa keeps a few tables in globals, which look
 * leaked once EGL unloads it. Keeping it loaded needs no suppression that could hide a real leak.
 */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

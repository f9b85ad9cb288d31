/* Linked into every program of a sanitized build. Mesa keeps a few tables in globals, which look
 * leaked once EGL unloads it. Keeping it loaded needs no suppression that could hide a real leak.
 */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* The leak check guesses where a loaded driver's thread-local data lies from its address, and at
 * some addresses guesses wrong and crashes. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}

/* LLVM publishes its lazily made globals through atomics, which the thread sanitizer cannot see in
 * a library that was built without it. None of our data passes through LLVM. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void)
{
    return "race:libLLVM";
}

/* A program that links the library may have set a locale with a decimal comma, or other rules for
 * letter case. The library works in the C locale, thread by thread, and leaves the program's be. */
#ifndef FXB_BASE_C_LOCALE_H
#define FXB_BASE_C_LOCALE_H

#include "base/error.h"

#include <locale.h>

/* Returns the thread's locale until now, to give back to uselocale. */
static inline locale_t fxb_use_c_locale(void)
{
    /* The C libraries of Linux hand out one static object for this, so there is nothing to free. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        fxb_fatal("out of memory");
    return uselocale(plain);
}

#endif

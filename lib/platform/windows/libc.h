/* Comes before every file on Windows, as ../libc.h does elsewhere. */
#ifndef FXB_PLATFORM_WINDOWS_LIBC_H
#define FXB_PLATFORM_WINDOWS_LIBC_H

/* First, so that the macros below leave their declarations be. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Unoptimised, these are macros for functions of a DLL, which cannot be declared again. */
#undef strcasecmp
#undef strncasecmp
#include "platform/libc.h"

/* MinGW's macros name a float function for a double too, which -Wconversion refuses. */
#undef isfinite
#undef isinf
#undef isnan
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan

/* A quota that is used up is a full disk. */
#define EDQUOT ENOSPC

/* The GNU library's sort is stable, and a sheet's layout must not depend on the system. */
void fxb_stable_sort(void *items, size_t count, size_t size,
                     int (*compare)(const void *, const void *));
#define qsort fxb_stable_sort
/* "Resource device" would not tell the user to close a file. */
const char *fxb_describe_errno(int cause);
#define strerror fxb_describe_errno

#endif

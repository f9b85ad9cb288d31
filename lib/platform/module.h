/* The files that our code comes from, and loading more of them. */
#ifndef FXB_PLATFORM_MODULE_H
#define FXB_PLATFORM_MODULE_H

#include "platform/disk.h"
#include "platform/file.h"

/* The running program's own file. */
bool fxb_program_path(char path[FXB_PATH_SIZE]);
/* That of the program or shared library that holds this code. */
bool fxb_module_path(char path[FXB_PATH_SIZE]);
/* Finds a file that is built and installed with the program or shared library that holds this code:
 * beside it, or in ../lib/fxbake. */
bool fxb_module_find(const char *name, char path[FXB_PATH_SIZE]);
/* Calls `add` with the bytes that tell this build of that program or library from any other. */
void fxb_module_identify(void (*add)(void *context, struct fxb_bytes bytes), void *context);

/* Loads a shared library for good, and gives the address of its symbol. On failure it gives NULL,
 * and a reason that holds until the thread next loads one. */
const void *fxb_module_load(const char *path, const char *symbol, const char **reason);

#endif

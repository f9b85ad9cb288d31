/* How the system spells the names of files. Inside fxbake a path has only forward slashes. */
#ifndef FXB_PLATFORM_NAMES_H
#define FXB_PLATFORM_NAMES_H

#include <stddef.h>

/* A path that is cut short to fit this is too long for the system too. */
enum { FXB_PATH_SIZE = 4097, FXB_LONGEST_NAME = 255 };

/* Besides control characters. */
extern const char fxb_not_in_names[];

/* For a path as a user of this system types it. */
void fxb_path_use_slashes(char *path);
/* The length of its "/", "C:/" or "//host/share/"; 0 if it is relative. */
size_t fxb_path_root(const char *path);
/* The same text for all spellings that the system takes for one name: `name`, or else `key`. */
const char *fxb_name_key(const char *name, char key[FXB_PATH_SIZE]);

#endif

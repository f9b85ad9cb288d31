/* The part of temporary_folder.c that each system does in its own way. A folder holds a file named
 * "lock", which its process keeps locked. */
#ifndef FXB_PLATFORM_LOCKED_FOLDER_H
#define FXB_PLATFORM_LOCKED_FOLDER_H

#include <stdbool.h>

#define FXB_LOCK_NAME "lock"

/* Sets one user's folders apart from another's. */
unsigned fxb_user_number(void);
/* `path` is a parent that exists, and has room for a further name. This clears the parent of the
 * folders whose processes have ended, makes a new one, and adds its name to `path`. It gives the
 * lock; or NULL, with ENOENT in errno if another process was in the way and a retry may succeed. */
void *fxb_locked_folder_create(char *path);
/* Removes the files in it, and the lock last. `lock` may be NULL. */
void fxb_locked_folder_empty(const char *path, void *lock);
/* For a process that is about to end: lets its files be removed while other threads write them. */
void fxb_close_all_files(void);

#endif

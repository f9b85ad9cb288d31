/* Plain work on files. Each leaves the cause of a failure in errno. */
#ifndef FXB_BASE_FILE_H
#define FXB_BASE_FILE_H

#include "base/memory.h"

#include <stdbool.h>

/* For reading. It does not wait for a writer if the path is a FIFO. -1 on failure. */
int fxb_file_open(const char *path);
bool fxb_write_all(int fd, const void *bytes, size_t size);
/* The file must not exist yet. */
bool fxb_file_create(const char *path, const void *bytes, size_t size);
/* Whether the path is a regular file that has these bytes at the offset. */
bool fxb_file_holds(const char *path, size_t offset, const void *bytes, size_t size);
/* The absolute path, free of links and dots, that a folder has or will have once it is made.
 * NULL on failure. */
const char *fxb_folder_resolve(struct fxb_arena *arena, const char *folder);

#endif

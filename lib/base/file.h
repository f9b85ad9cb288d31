/* Whole reads and writes. Each leaves the cause of a failure in errno. */
#ifndef FXB_BASE_FILE_H
#define FXB_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

bool fxb_write_all(int fd, const void *bytes, size_t size);
/* The file must not exist yet. */
bool fxb_file_create(const char *path, const void *bytes, size_t size);
/* Whether the path is a regular file that has these bytes at the offset. */
bool fxb_file_holds(const char *path, size_t offset, const void *bytes, size_t size);

#endif

/* The bytes of files, pipes and standard streams. Each leaves the cause of a failure in errno. */
#ifndef FXB_PLATFORM_FILE_H
#define FXB_PLATFORM_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Descriptors, as fxb_file_open gives. */
enum { FXB_STANDARD_INPUT, FXB_STANDARD_OUTPUT };
/* What it gives in place of one. */
enum { FXB_CANNOT_OPEN = -1, FXB_NOT_REGULAR = -2 };

struct fxb_bytes {
    const char *data;
    size_t size;
};

/* Opens a regular file for reading. It does not wait for a writer if the path is a FIFO. */
int fxb_file_open(const char *path, uint64_t *size);
/* Up to `size` bytes. Returns how many: 0 at the end, and -1 on failure. */
ptrdiff_t fxb_file_read(int fd, void *bytes, size_t size);
bool fxb_write_all(int fd, const void *bytes, size_t size);
void fxb_file_close(int fd);

/* The file must not exist yet. */
bool fxb_file_create(const char *path, const void *bytes, size_t size);
/* Replaces the first bytes of a file that exists, which needs no room, nor a writable folder. */
bool fxb_file_overwrite(const char *path, const void *bytes, size_t size);
/* Creates a file for writing and reading, or returns NULL. Unless `is_named`, it leaves the path
 * free, and vanishes when it is closed. */
FILE *fxb_file_create_stream(const char *path, bool is_named);
/* -1 on failure. */
int64_t fxb_file_position(FILE *stream);
/* Whether the path is a regular file that has these bytes at the offset. */
bool fxb_file_holds(const char *path, size_t offset, const void *bytes, size_t size);
/* Empty unless the path is a regular file that can be read. Only the parts that are looked at are
 * read, and nothing is allocated. */
struct fxb_bytes fxb_file_map(const char *path);
void fxb_file_unmap(struct fxb_bytes file);

/* Readies standard output for a lot of binary data. False if it is a terminal. */
bool fxb_standard_output_for_bytes(void);

#endif

/* Telling what a file is, and where a folder is. */
#ifndef FXB_BASE_FILE_H
#define FXB_BASE_FILE_H

#include "base/memory.h"
#include "platform/disk.h"
#include "platform/file.h"

/* Tells a kind of file by its contents. It must not allocate. */
typedef bool fxb_recogniser(struct fxb_bytes file);

bool fxb_bytes_hold(struct fxb_bytes bytes, size_t offset, const void *wanted, size_t size);
/* Whether they start with the pattern. In that, "\n" also stands for CRLF, and "*" for the rest of
 * the line up to the character that follows it. */
bool fxb_bytes_match(struct fxb_bytes bytes, const char *pattern);

/* A recogniser that takes no file. */
bool fxb_file_is_nobodys(struct fxb_bytes file);
/* False for a file that is missing or empty. */
bool fxb_file_is(const char *path, fxb_recogniser *recognises);
/* The absolute path, free of links and dots, that a folder has or will have once it is made.
 * NULL on failure, with the cause in errno. */
const char *fxb_folder_resolve(struct fxb_arena *arena, const char *folder);

#endif

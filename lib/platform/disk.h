/* Files by their names: what is there, and moving it. Each leaves the cause of a failure in errno.
 */
#ifndef FXB_PLATFORM_DISK_H
#define FXB_PLATFORM_DISK_H

#include "platform/names.h"

#include <stdbool.h>
#include <stdint.h>

struct fxb_file_state {
    bool exists, is_regular, is_folder, is_link, is_read_only;
    unsigned mode;
    uint64_t size;
    uint64_t identity[2]; /* equal for every path and link to one file */
    /* In nanoseconds: when its bytes last changed, and when anything about it did. */
    uint64_t written, changed;
};

/* A missing file is no failure. Where there is none, the state is all zeros. */
bool fxb_disk_inspect(const char *path, bool follows_link, struct fxb_file_state *out);
bool fxb_disk_has(const char *path);
/* The absolute path, free of links and dots, of a file or folder that exists. */
bool fxb_disk_resolve(const char *path, char real[FXB_PATH_SIZE]);
/* Gives the file a second name, or else moves it there. */
bool fxb_disk_back_up(const char *path, const char *backup);
/* `replaced` is the file at `to`, whose mode it takes; or NULL. */
bool fxb_disk_move(const char *from, const char *to, const struct fxb_file_state *replaced);
bool fxb_disk_remove(const char *path);
bool fxb_disk_make_folder(const char *path);
/* It must be empty. */
bool fxb_disk_remove_folder(const char *path);
/* Sets when the file was written: to the present, or to these seconds after the start of 1970. */
bool fxb_disk_touch(const char *path);
bool fxb_disk_backdate(const char *path, int seconds);

bool fxb_working_folder(char path[FXB_PATH_SIZE]);
/* TMPDIR, or else the system's. */
const char *fxb_temporary_folder(void);

#endif

#include "platform/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(FXB_PATH_SIZE == PATH_MAX + 1 && FXB_LONGEST_NAME == NAME_MAX,
               "the system's limits");

static uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

bool fxb_disk_inspect(const char *path, bool follows_link, struct fxb_file_state *out)
{
    struct stat status;
    *out = (struct fxb_file_state){0};
    if ((follows_link ? stat(path, &status) : lstat(path, &status)) != 0)
        return errno == ENOENT;
    *out = (struct fxb_file_state){
        .exists = true,
        .is_regular = S_ISREG(status.st_mode),
        .is_folder = S_ISDIR(status.st_mode),
        .is_link = S_ISLNK(status.st_mode),
        .is_read_only =
            !(status.st_mode & S_IWUSR), /* by its mode, since root may write anything */
        .mode = status.st_mode & ACCESSPERMS,
        .size = (uint64_t)status.st_size,
        .identity = {status.st_dev, status.st_ino},
        .written = nanoseconds_of(status.st_mtim),
        .changed = nanoseconds_of(status.st_ctim),
    };
    return true;
}

bool fxb_disk_has(const char *path)
{
    return access(path, F_OK) == 0;
}

bool fxb_disk_resolve(const char *path, char real[FXB_PATH_SIZE])
{
    return realpath(path, real) != NULL;
}

/* With a hard link the name never stops existing, but not every file system has those. */
bool fxb_disk_back_up(const char *path, const char *backup)
{
    return link(path, backup) == 0 || rename(path, backup) == 0 || errno == ENOENT;
}

bool fxb_disk_move(const char *from, const char *to, const struct fxb_file_state *replaced)
{
    /* A file system that has no modes refuses, and nothing is lost. */
    if (replaced)
        chmod(from, replaced->mode);
    return rename(from, to) == 0;
}

bool fxb_disk_remove(const char *path)
{
    return unlink(path) == 0;
}

bool fxb_disk_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool fxb_disk_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

bool fxb_disk_touch(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool fxb_disk_backdate(const char *path, int seconds)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = seconds}};
    return utimensat(AT_FDCWD, path, times, 0) == 0;
}

bool fxb_working_folder(char path[FXB_PATH_SIZE])
{
    return getcwd(path, FXB_PATH_SIZE - 1) != NULL;
}

const char *fxb_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

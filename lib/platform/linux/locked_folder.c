#include "platform/locked_folder.h"

#include "platform/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Follows no link, so a planted one cannot turn the clearing on other files. */
#define OPEN_FOLDER (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

unsigned fxb_user_number(void)
{
    return geteuid();
}

/* Returns the locked file, or -1. Where the file system has no locks, an owner goes on without. */
static int take_lock(int folder, bool is_owner)
{
    const int fd = openat(folder, FXB_LOCK_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return -1;
    struct stat status;
    const bool is_locked = flock(fd, LOCK_EX | LOCK_NB) == 0 || (is_owner && errno != EWOULDBLOCK);
    if (is_locked && fstat(fd, &status) == 0 && status.st_nlink > 0)
        return fd;
    close(fd);
    errno = ENOENT; /* another bake is clearing the folder, so it is as good as gone */
    return -1;
}

/* The lock goes last, so that no one takes the folder while it is being emptied. */
static void remove_files(int folder)
{
    struct fxb_listing listing = {.fd = folder};
    for (const char *name; (name = fxb_listing_next(&listing));)
        if (strcmp(name, FXB_LOCK_NAME) != 0)
            unlinkat(folder, name, 0);
    unlinkat(folder, FXB_LOCK_NAME, 0);
}

static void clear_dead(int parent)
{
    struct fxb_listing listing = {.fd = parent};
    for (const char *name; (name = fxb_listing_next(&listing));) {
        const int folder = name[0] == '.' ? -1 : openat(parent, name, OPEN_FOLDER);
        if (folder < 0)
            continue;
        const int lock = take_lock(folder, false);
        if (lock >= 0) {
            remove_files(folder);
            close(lock);
            unlinkat(parent, name, AT_REMOVEDIR);
        }
        close(folder);
    }
}

/* A mapping keeps the lock without a descriptor, and a bake may write to thousands of folders. */
static void *lock_own_folder(const char *path)
{
    const int folder = open(path, OPEN_FOLDER);
    if (folder < 0)
        return NULL;
    const int lock = take_lock(folder, true);
    close(folder);
    if (lock < 0)
        return NULL;
    void *mapping = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, lock, 0);
    close(lock);
    return mapping == MAP_FAILED ? NULL : mapping;
}

/* In a sticky folder such as /tmp, another user could have made ours, to swap the files in it.
 * Elsewhere the owner means little: network and FAT file systems report any. */
static bool is_planted(int parent)
{
    struct stat own, above;
    return fstat(parent, &own) == 0 && own.st_uid != geteuid() &&
           fstatat(parent, "..", &above, 0) == 0 && above.st_mode & S_ISVTX &&
           own.st_uid != above.st_uid;
}

void *fxb_locked_folder_create(char *path)
{
    const int parent = open(path, OPEN_FOLDER);
    if (parent < 0)
        return NULL;
    const bool is_ours = !is_planted(parent);
    if (is_ours)
        clear_dead(parent);
    close(parent);
    if (!is_ours) {
        errno = EACCES;
        return NULL;
    }
    memcpy(strchr(path, '\0'), "/XXXXXX", sizeof "/XXXXXX");
    return mkdtemp(path) ? lock_own_folder(path) : NULL;
}

void fxb_locked_folder_empty(const char *path, void *lock)
{
    const int folder = open(path, OPEN_FOLDER);
    if (folder >= 0) {
        remove_files(folder);
        close(folder);
    }
    if (lock)
        munmap(lock, 1);
}

/* An open file can be removed as it is. */
void fxb_close_all_files(void)
{
}

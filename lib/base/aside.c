/* The layout is FOLDER/.fxbake-UID/RANDOM/, with a file named "lock" in it. The common parent
 * spares us from listing FOLDER, which may hold a million frames. */
#include "base/aside.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_NAME "lock"
/* Follows no link, so a planted one cannot turn the clearing on other files. */
#define OPEN_FOLDER (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

enum { ATTEMPTS = 100, ROOM_FOR_NAMES = 96 };

struct fxb_aside {
    struct fxb_aside *next;
    void *lock;        /* a mapping of the locked file; NULL until the folder is ours */
    size_t first_made; /* the length of the shortest prefix of `path` that we created */
    size_t parent_length;
    char path[];
};

/* Reads a folder without allocating, which opendir cannot. Start from {.fd = ...}. */
struct listing {
    int fd;
    ssize_t size, next;
    alignas(struct dirent64) char entries[8192];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct fxb_aside *all; /* newest first */
static atomic_bool is_abandoned;
static _Atomic pid_t maker;

/* Returns the locked file, or -1. Where the file system has no locks, an owner goes on without. */
static int take_lock(int folder, bool is_owner)
{
    const int fd = openat(folder, LOCK_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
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

/* NULL at the end. */
static const char *next_name(struct listing *listing)
{
    if (listing->next >= listing->size) {
        listing->next = 0;
        listing->size = getdents64(listing->fd, listing->entries, sizeof listing->entries);
    }
    if (listing->size <= 0)
        return NULL;
    const struct dirent64 *entry = (const void *)(listing->entries + listing->next);
    listing->next += entry->d_reclen;
    return entry->d_name;
}

/* The lock goes last, so that no one takes the folder while it is being emptied. */
static void remove_files(int folder)
{
    struct listing listing = {.fd = folder};
    for (const char *name; (name = next_name(&listing));)
        if (strcmp(name, LOCK_NAME) != 0)
            unlinkat(folder, name, 0);
    unlinkat(folder, LOCK_NAME, 0);
}

static void clear_dead(int parent)
{
    struct listing listing = {.fd = parent};
    for (const char *name; (name = next_name(&listing));) {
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

/* Creates the first `length` characters of the path, as `mkdir -p` does. */
static bool make_folders(struct fxb_aside *aside, size_t length)
{
    const char cut = aside->path[length];
    aside->path[length] = '\0';
    bool is_made = mkdir(aside->path, 0777) == 0;
    if (!is_made && errno == ENOENT) {
        const size_t above = (size_t)(strrchr(aside->path, '/') - aside->path);
        is_made = above && make_folders(aside, above) && mkdir(aside->path, 0777) == 0;
    }
    aside->path[length] = cut;
    if (is_made && length < aside->first_made)
        aside->first_made = length;
    return is_made || errno == EEXIST;
}

/* A mapping keeps the lock without a descriptor, and a bake may write to thousands of folders. */
static bool lock_own_folder(struct fxb_aside *aside)
{
    const int folder = open(aside->path, OPEN_FOLDER);
    if (folder < 0)
        return false;
    const int lock = take_lock(folder, true);
    close(folder);
    if (lock < 0)
        return false;
    void *mapping = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, lock, 0);
    close(lock);
    aside->lock = mapping == MAP_FAILED ? NULL : mapping;
    return aside->lock != NULL;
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

static bool try_create(struct fxb_aside *aside)
{
    aside->path[aside->parent_length] = '\0';
    const int parent =
        make_folders(aside, aside->parent_length) ? open(aside->path, OPEN_FOLDER) : -1;
    if (parent < 0)
        return false;
    const bool is_ours = !is_planted(parent);
    if (is_ours)
        clear_dead(parent);
    close(parent);
    if (!is_ours) {
        errno = EACCES;
        return false;
    }
    memcpy(aside->path + aside->parent_length, "/XXXXXX", sizeof "/XXXXXX");
    return mkdtemp(aside->path) && lock_own_folder(aside);
}

static void remove_aside(const struct fxb_aside *aside)
{
    /* A thread that is being abandoned may still add the file that it was about to write. */
    for (int i = 0; aside->path[aside->parent_length] && i < ATTEMPTS; i++) {
        const int folder = open(aside->path, OPEN_FOLDER);
        if (folder >= 0) {
            remove_files(folder);
            close(folder);
        }
        if (i == 0 && aside->lock)
            munmap(aside->lock, 1);
        if (rmdir(aside->path) == 0 || errno != ENOTEMPTY)
            break;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)aside->parent_length, aside->path);
    while (strlen(path) >= aside->first_made && (rmdir(path) == 0 || errno == ENOENT))
        *strrchr(path, '/') = '\0';
}

struct fxb_aside *fxb_aside_create(const char *folder)
{
    const size_t room = strlen(folder) + ROOM_FOR_NAMES;
    if (room > PATH_MAX) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    struct fxb_aside *aside = fxb_alloc(1, sizeof *aside + room);
    aside->first_made = aside->parent_length =
        (size_t)snprintf(aside->path, room, "%s/.fxbake-%u", folder, (unsigned)geteuid());

    maker = getpid();
    fxb_aside_hold();
    /* Another bake that ends, or clears up, may remove a folder that we have just made. */
    bool ok = try_create(aside);
    for (int i = 0; !ok && errno == ENOENT && i < ATTEMPTS; i++)
        ok = try_create(aside);
    const int cause = errno;
    if (ok) {
        aside->next = all;
        all = aside;
    } else {
        remove_aside(aside);
        free(aside);
    }
    fxb_aside_release();
    errno = cause;
    return ok ? aside : NULL;
}

const char *fxb_aside_path(const struct fxb_aside *aside)
{
    return aside->path;
}

void fxb_aside_free(struct fxb_aside *aside)
{
    if (!aside)
        return;
    fxb_aside_hold();
    struct fxb_aside **link = &all;
    while (*link != aside)
        link = &(*link)->next;
    *link = aside->next;
    remove_aside(aside);
    fxb_aside_release();
    free(aside);
}

void fxb_aside_hold(void)
{
    pthread_mutex_lock(&mutex);
}

void fxb_aside_release(void)
{
    pthread_mutex_unlock(&mutex);
}

void fxb_aside_abandon_all(void)
{
    /* A forked child that runs out of memory must leave its parent's be. */
    if (maker && maker != getpid())
        return;
    fxb_aside_hold();
    is_abandoned = true;
    for (const struct fxb_aside *aside = all; aside; aside = aside->next)
        remove_aside(aside);
}

void fxb_aside_block_if_abandoned(void)
{
    if (is_abandoned)
        fxb_aside_hold();
}

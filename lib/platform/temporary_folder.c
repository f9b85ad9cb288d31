/* The layout is FOLDER/.fxbake-UID/RANDOM/. The common parent
 * spares us from listing FOLDER, which may hold a million frames. */
#include "platform/temporary_folder.h"

#include "platform/disk.h"
#include "platform/locked_folder.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ATTEMPTS = 100, ROOM_FOR_NAMES = 96 };

struct fxb_temporary {
    struct fxb_temporary *next;
    void *lock;        /* NULL until the folder is ours */
    size_t first_made; /* the length of the shortest prefix of `path` that we created */
    size_t parent_length;
    char path[];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct fxb_temporary *all; /* newest first */
static atomic_bool is_abandoned;

/* Creates the first `length` characters of the path, as `mkdir -p` does. */
static bool make_folders(struct fxb_temporary *temporary, size_t length)
{
    const char cut = temporary->path[length];
    temporary->path[length] = '\0';
    bool is_made = fxb_disk_make_folder(temporary->path);
    if (!is_made && errno == ENOENT) {
        const size_t above = (size_t)(strrchr(temporary->path, '/') - temporary->path);
        is_made = above >= fxb_path_root(temporary->path) && make_folders(temporary, above) &&
                  fxb_disk_make_folder(temporary->path);
    }
    temporary->path[length] = cut;
    if (is_made && length < temporary->first_made)
        temporary->first_made = length;
    return is_made || errno == EEXIST;
}

static bool try_create(struct fxb_temporary *temporary)
{
    temporary->path[temporary->parent_length] = '\0';
    return make_folders(temporary, temporary->parent_length) &&
           (temporary->lock = fxb_locked_folder_create(temporary->path));
}

static void remove_temporary(const struct fxb_temporary *temporary)
{
    /* A thread that is being abandoned may still add the file that it was about to write. */
    for (int i = 0; temporary->path[temporary->parent_length] && i < ATTEMPTS; i++) {
        fxb_locked_folder_empty(temporary->path, i ? NULL : temporary->lock);
        if (fxb_disk_remove_folder(temporary->path) || errno != ENOTEMPTY)
            break;
    }
    char path[FXB_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s", (int)temporary->parent_length, temporary->path);
    while (strlen(path) >= temporary->first_made &&
           (fxb_disk_remove_folder(path) || errno == ENOENT))
        *strrchr(path, '/') = '\0';
}

struct fxb_temporary *fxb_temporary_create(const char *folder)
{
    const size_t room = strlen(folder) + ROOM_FOR_NAMES;
    if (room >= FXB_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    struct fxb_temporary *temporary = calloc(1, sizeof *temporary + room);
    if (!temporary)
        return NULL;
    temporary->first_made = temporary->parent_length =
        (size_t)snprintf(temporary->path, room, "%s/.fxbake-%u", folder, fxb_user_number());

    fxb_temporary_hold();
    /* Another bake that ends, or clears up, may remove a folder that we have just made. */
    bool ok = try_create(temporary);
    for (int i = 0; !ok && errno == ENOENT && i < ATTEMPTS; i++)
        ok = try_create(temporary);
    const int cause = errno;
    if (ok) {
        temporary->next = all;
        all = temporary;
    } else {
        remove_temporary(temporary);
        free(temporary);
    }
    fxb_temporary_release();
    errno = cause;
    return ok ? temporary : NULL;
}

const char *fxb_temporary_path(const struct fxb_temporary *temporary)
{
    return temporary->path;
}

void fxb_temporary_free(struct fxb_temporary *temporary)
{
    if (!temporary)
        return;
    fxb_temporary_hold();
    struct fxb_temporary **link = &all;
    while (*link != temporary)
        link = &(*link)->next;
    *link = temporary->next;
    remove_temporary(temporary);
    fxb_temporary_release();
    free(temporary);
}

void fxb_temporary_hold(void)
{
    pthread_mutex_lock(&mutex);
}

void fxb_temporary_release(void)
{
    pthread_mutex_unlock(&mutex);
}

void fxb_temporary_abandon_all(void)
{
    fxb_temporary_hold();
    is_abandoned = true;
    fxb_close_all_files();
    for (const struct fxb_temporary *temporary = all; temporary; temporary = temporary->next)
        remove_temporary(temporary);
}

void fxb_temporary_block_if_abandoned(void)
{
    if (is_abandoned)
        fxb_temporary_hold();
}

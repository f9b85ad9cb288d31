#include "platform/locked_folder.h"

#include "platform/listing.h"
#include "platform/windows/system.h"

#include <errno.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A folder's access list keeps users apart, and each has a temporary folder of their own. */
unsigned fxb_user_number(void)
{
    return 0;
}

/* While it is open, no one else can open it. */
static HANDLE take_lock(const char *folder)
{
    char path[FXB_PATH_SIZE];
    snprintf(path, sizeof path, "%s/" FXB_LOCK_NAME, folder);
    return fxb_windows_open(path, GENERIC_WRITE | DELETE, 0, OPEN_ALWAYS,
                            FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
}

/* Not a link, so that a planted one cannot turn the clearing on other files. */
static bool is_plain_folder(const char *path)
{
    struct fxb_file_state state;
    errno = ENOTDIR;
    return fxb_disk_inspect(path, false, &state) && state.is_folder;
}

void fxb_locked_folder_empty(const char *path, void *lock)
{
    struct fxb_listing listing;
    if (fxb_listing_open(&listing, path)) {
        for (const char *name; (name = fxb_listing_next(&listing));) {
            char file[FXB_PATH_SIZE];
            snprintf(file, sizeof file, "%s/%s", path, name);
            if (!fxb_listing_is_at_folder(&listing) && strcmp(name, FXB_LOCK_NAME) != 0)
                fxb_disk_remove(file);
        }
        fxb_listing_close(&listing);
    }
    if (lock)
        CloseHandle(lock);
}

static void clear_dead(const char *parent)
{
    struct fxb_listing listing;
    if (!fxb_listing_open(&listing, parent))
        return;
    for (const char *name; (name = fxb_listing_next(&listing));) {
        char folder[FXB_PATH_SIZE];
        snprintf(folder, sizeof folder, "%s/%s", parent, name);
        HANDLE lock = name[0] != '.' && is_plain_folder(folder) ? take_lock(folder) : NULL;
        if (lock) {
            fxb_locked_folder_empty(folder, lock);
            fxb_disk_remove_folder(folder);
        }
    }
    fxb_listing_close(&listing);
}

void *fxb_locked_folder_create(char *path)
{
    static atomic_uint count;
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    if (!is_plain_folder(path) || !fxb_windows_path(path, wide))
        return NULL;
    SetFileAttributesW(wide, FILE_ATTRIBUTE_HIDDEN);
    clear_dead(path);
    char *name = strchr(path, '\0');
    sprintf(name, "/%lx-%x", GetCurrentProcessId(), count++);
    /* On a shared drive, a process of another machine may have the same number. */
    const bool is_made = fxb_disk_make_folder(path);
    HANDLE lock = is_made ? take_lock(path) : NULL;
    if (!lock && (errno == EEXIST || errno == EBUSY))
        errno = ENOENT;
    if (!is_made)
        *name = '\0';
    return lock;
}

static void go_on(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                  unsigned line, uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
}

/* FFmpeg opens its file so that it cannot be removed. */
void fxb_close_all_files(void)
{
    enum { FIRST = 3, MOST_DESCRIPTORS = 2048 };
    _set_invalid_parameter_handler(go_on);
    for (int fd = FIRST; fd < MOST_DESCRIPTORS; fd++)
        if (GetFileType(fxb_windows_handle(fd)) == FILE_TYPE_DISK)
            _close(fd);
}

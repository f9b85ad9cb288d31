#include "platform/windows/system.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

/* Windows counts tenths of a microsecond from 1601. */
#define TICKS_A_SECOND INT64_C(10000000)
#define TICKS_TO_1970 (INT64_C(11644473600) * TICKS_A_SECOND)

/* A file, a folder or a device. */
static HANDLE open_any(const char *path, DWORD access, bool follows_link)
{
    return fxb_windows_open(path, access, FXB_SHARE_ALL, OPEN_EXISTING,
                            FILE_FLAG_BACKUP_SEMANTICS |
                                (follows_link ? 0 : FILE_FLAG_OPEN_REPARSE_POINT));
}

static bool close_after(HANDLE file, bool ok)
{
    if (!ok)
        fxb_windows_fail();
    CloseHandle(file);
    return ok;
}

static uint64_t nanoseconds_of(LARGE_INTEGER time)
{
    return (uint64_t)(time.QuadPart - TICKS_TO_1970) * 100;
}

bool fxb_disk_inspect(const char *path, bool follows_link, struct fxb_file_state *out)
{
    *out = (struct fxb_file_state){0};
    HANDLE file = open_any(path, FILE_READ_ATTRIBUTES, follows_link);
    if (!file)
        return errno == ENOENT;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        out->exists = true;
        return close_after(file, true);
    }
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return close_after(file, false);
    /* A cloud drive's placeholders are reparse points too, but no links. */
    const DWORD attributes = facts.dwFileAttributes;
    const bool is_link =
        !follows_link && attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
        IsReparseTagNameSurrogate(tag.ReparseTag);
    *out = (struct fxb_file_state){
        .exists = true,
        .is_regular = !is_link && !(attributes & FILE_ATTRIBUTE_DIRECTORY),
        .is_folder = !is_link && attributes & FILE_ATTRIBUTE_DIRECTORY,
        .is_link = is_link,
        .is_read_only = attributes & FILE_ATTRIBUTE_READONLY,
        .mode = attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN),
        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
        .identity = {facts.dwVolumeSerialNumber,
                     (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow},
        .written = nanoseconds_of(times.LastWriteTime),
        .changed = nanoseconds_of(times.ChangeTime),
    };
    return close_after(file, true);
}

bool fxb_disk_has(const char *path)
{
    HANDLE file = open_any(path, FILE_READ_ATTRIBUTES, true);
    return file && close_after(file, true);
}

bool fxb_disk_resolve(const char *path, char real[FXB_PATH_SIZE])
{
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    HANDLE file = open_any(path, FILE_READ_ATTRIBUTES, true);
    if (!file)
        return false;
    const DWORD length = GetFinalPathNameByHandleW(file, wide, FXB_WIDE_PATH_SIZE, 0);
    CloseHandle(file);
    /* Some RAM disks and virtual machines' shared folders cannot tell. */
    return ((length && length < FXB_WIDE_PATH_SIZE) || fxb_windows_path(path, wide)) &&
           fxb_windows_path_back(wide, real);
}

/* A virus scanner holds each new file for a moment. The wait is in milliseconds, and doubles. */
enum { ATTEMPTS = 6, FIRST_WAIT = 10 };

static bool is_held_open(const char *path)
{
    HANDLE file = fxb_windows_open(path, GENERIC_READ, 0, OPEN_EXISTING, 0);
    return file ? !close_after(file, true) : errno == EBUSY;
}

bool fxb_disk_back_up(const char *path, const char *backup)
{
    if (!fxb_disk_has(path) && errno == ENOENT)
        return true;
    /* A second name for a file that an editor holds open could not be removed again. */
    for (int i = 0; is_held_open(path); i++) {
        if (i == ATTEMPTS)
            return false;
        Sleep(FIRST_WAIT << i);
    }
    wchar_t from[FXB_WIDE_PATH_SIZE], to[FXB_WIDE_PATH_SIZE];
    return fxb_windows_path(path, from) && fxb_windows_path(backup, to) &&
           (CreateHardLinkW(to, from, NULL) || MoveFileExW(from, to, 0) || fxb_windows_fail());
}

/* Windows neither replaces nor removes a read-only file. Returns the attributes that it had. */
static DWORD make_writable(const wchar_t *path)
{
    const DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    return attributes;
}

bool fxb_disk_move(const char *from, const char *to, const struct fxb_file_state *replaced)
{
    wchar_t source[FXB_WIDE_PATH_SIZE], target[FXB_WIDE_PATH_SIZE];
    if (!fxb_windows_path(from, source) || !fxb_windows_path(to, target))
        return false;
    const DWORD attributes = make_writable(target);
    for (int i = 0; i < ATTEMPTS; i++) {
        if (MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING)) {
            if (replaced && replaced->mode)
                SetFileAttributesW(target, replaced->mode);
            return true;
        }
        fxb_windows_fail();
        if (errno != EBUSY && errno != EACCES)
            break;
        Sleep(FIRST_WAIT << i);
    }
    if (attributes != INVALID_FILE_ATTRIBUTES)
        SetFileAttributesW(target, attributes);
    /* Windows only says that access is denied, when the file to be replaced is open. */
    if (errno == EACCES)
        errno = is_held_open(to) ? EBUSY : EACCES;
    return false;
}

bool fxb_disk_remove(const char *path)
{
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    return fxb_windows_path(path, wide) &&
           (make_writable(wide), DeleteFileW(wide) || fxb_windows_fail());
}

bool fxb_disk_make_folder(const char *path)
{
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    return fxb_windows_path(path, wide) && (CreateDirectoryW(wide, NULL) || fxb_windows_fail());
}

bool fxb_disk_remove_folder(const char *path)
{
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    return fxb_windows_path(path, wide) && (RemoveDirectoryW(wide) || fxb_windows_fail());
}

static bool set_written(const char *path, FILETIME time)
{
    HANDLE file = open_any(path, FILE_WRITE_ATTRIBUTES, true);
    return file && close_after(file, SetFileTime(file, NULL, NULL, &time));
}

bool fxb_disk_touch(const char *path)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return set_written(path, now);
}

bool fxb_disk_backdate(const char *path, int seconds)
{
    const int64_t ticks = TICKS_TO_1970 + seconds * TICKS_A_SECOND;
    return set_written(path, (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)});
}

bool fxb_working_folder(char path[FXB_PATH_SIZE])
{
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    return fxb_windows_path(".", wide) && fxb_windows_path_back(wide, path);
}

static char temporary_folder[FXB_PATH_SIZE];

static void find_temporary_folder(void)
{
    wchar_t wide[FXB_PATH_SIZE] = L".";
    if (!GetEnvironmentVariableW(L"TMPDIR", wide, FXB_PATH_SIZE))
        GetTempPathW(FXB_PATH_SIZE, wide);
    fxb_windows_path_back(wide, temporary_folder);
}

const char *fxb_temporary_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_temporary_folder);
    return temporary_folder;
}

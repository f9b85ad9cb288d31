#include "platform/windows/system.h"

#include <errno.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

bool fxb_windows_fail(void)
{
    static const struct {
        DWORD code;
        int cause;
    } causes[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DELETE_PENDING, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_INVALID_NAME, EINVAL},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
        {ERROR_BAD_EXE_FORMAT, ENOEXEC},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
    };
    const DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof causes / sizeof causes[0]; i++)
        errno = causes[i].code == code ? causes[i].cause : errno;
    return false;
}

bool fxb_windows_path(const char *path, wchar_t wide[FXB_WIDE_PATH_SIZE])
{
    wchar_t given[FXB_PATH_SIZE], full[FXB_PATH_SIZE];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, FXB_PATH_SIZE))
        return fxb_windows_fail();
    const DWORD length = GetFullPathNameW(given, FXB_PATH_SIZE, full, NULL);
    if (length == 0 || length >= FXB_PATH_SIZE) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    const bool has_host = wcsncmp(full, L"\\\\", 2) == 0;
    if (has_host && (full[2] == L'.' || full[2] == L'?'))
        wcscpy(wide, full);
    else
        wcscat(wcscpy(wide, has_host ? LONG_SHARE_PREFIX : LONG_PREFIX), full + has_host);
    return true;
}

bool fxb_windows_path_back(const wchar_t *wide, char path[FXB_PATH_SIZE])
{
    const bool has_host =
        wcsncmp(wide, LONG_SHARE_PREFIX L"\\", wcslen(LONG_SHARE_PREFIX) + 1) == 0;
    if (wcsncmp(wide, LONG_PREFIX, wcslen(LONG_PREFIX)) == 0)
        wide += wcslen(has_host ? LONG_SHARE_PREFIX : LONG_PREFIX);
    path[0] = '/';
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + has_host, FXB_PATH_SIZE - 1, NULL, NULL))
        return fxb_windows_fail();
    fxb_path_use_slashes(path);
    return true;
}

HANDLE fxb_windows_open(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags)
{
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    if (!fxb_windows_path(path, wide))
        return NULL;
    HANDLE file = CreateFileW(wide, access, sharing, NULL, creation, flags, NULL);
    return file != INVALID_HANDLE_VALUE || fxb_windows_fail() ? file : NULL;
}

HANDLE fxb_windows_handle(int fd)
{
    return (HANDLE)_get_osfhandle(fd); /* NOLINT(performance-no-int-to-ptr) */
}

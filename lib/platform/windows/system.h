/* What the files for Windows share. Our paths are UTF-8 with forward slashes. */
#ifndef FXB_PLATFORM_WINDOWS_SYSTEM_H
#define FXB_PLATFORM_WINDOWS_SYSTEM_H

#include "platform/disk.h"

#include <windows.h>

enum { FXB_WIDE_PATH_SIZE = FXB_PATH_SIZE + 16 };
#define FXB_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Sets errno from GetLastError, and returns false. */
bool fxb_windows_fail(void);
/* An absolute path in the form that has no limit of 260 characters. */
bool fxb_windows_path(const char *path, wchar_t wide[FXB_WIDE_PATH_SIZE]);
bool fxb_windows_path_back(const wchar_t *wide, char path[FXB_PATH_SIZE]);
/* CreateFileW. It gives NULL on failure, with the cause in errno. */
HANDLE fxb_windows_open(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags);

/* The exit status of a child that has used up its time. */
enum { FXB_OUT_OF_TIME_STATUS = 0x7178 };
HANDLE fxb_windows_handle(int fd);

#endif

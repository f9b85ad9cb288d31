/* Descriptors are the C library's, but bytes go straight to their handles, past its text mode. */
#include "platform/file.h"

#include "platform/windows/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

enum { MOST_AT_ONCE = 1 << 30 };

static int descriptor_of(HANDLE file)
{
    const int fd =
        file ? _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT) : FXB_CANNOT_OPEN;
    if (file && fd < 0)
        CloseHandle(file);
    return fd;
}

int fxb_file_open(const char *path, uint64_t *size)
{
    HANDLE file = fxb_windows_open(path, GENERIC_READ, FXB_SHARE_ALL, OPEN_EXISTING,
                                   FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return FXB_CANNOT_OPEN;
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts) ||
        facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        CloseHandle(file);
        return FXB_NOT_REGULAR;
    }
    *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return descriptor_of(file);
}

ptrdiff_t fxb_file_read(int fd, void *bytes, size_t size)
{
    DWORD got = 0;
    const bool ok = ReadFile(fxb_windows_handle(fd), bytes,
                             size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE, &got, NULL) ||
                    GetLastError() == ERROR_BROKEN_PIPE || fxb_windows_fail();
    return ok ? (ptrdiff_t)got : -1;
}

bool fxb_write_all(int fd, const void *bytes, size_t size)
{
    DWORD wrote;
    for (size_t done = 0; done < size; done += wrote)
        if (!WriteFile(fxb_windows_handle(fd), (const char *)bytes + done,
                       size - done < MOST_AT_ONCE ? (DWORD)(size - done) : MOST_AT_ONCE, &wrote,
                       NULL))
            return fxb_windows_fail();
    return true;
}

void fxb_file_close(int fd)
{
    _close(fd);
}

bool fxb_file_create(const char *path, const void *bytes, size_t size)
{
    const int fd =
        descriptor_of(fxb_windows_open(path, GENERIC_WRITE, FXB_SHARE_ALL, CREATE_NEW, 0));
    if (fd < 0)
        return false;
    const bool is_written = fxb_write_all(fd, bytes, size);
    return _close(fd) == 0 && is_written;
}

bool fxb_file_overwrite(const char *path, const void *bytes, size_t size)
{
    const int fd =
        descriptor_of(fxb_windows_open(path, GENERIC_WRITE, FXB_SHARE_ALL, OPEN_EXISTING, 0));
    if (fd < 0)
        return false;
    const bool is_written = fxb_write_all(fd, bytes, size);
    return _close(fd) == 0 && is_written;
}

FILE *fxb_file_create_stream(const char *path, bool is_named)
{
    /* A name stays taken until its file is closed, so a nameless one takes another. */
    char own[FXB_PATH_SIZE];
    snprintf(own, sizeof own, "%s%s", path, is_named ? "" : "~");
    const int fd =
        descriptor_of(fxb_windows_open(own, GENERIC_READ | GENERIC_WRITE, FXB_SHARE_ALL,
                                       CREATE_ALWAYS, is_named ? 0 : FILE_FLAG_DELETE_ON_CLOSE));
    FILE *stream = fd < 0 ? NULL : _fdopen(fd, "w+b");
    if (fd >= 0 && !stream)
        _close(fd);
    return stream;
}

int64_t fxb_file_position(FILE *stream)
{
    return _ftelli64(stream);
}

bool fxb_file_holds(const char *path, size_t offset, const void *bytes, size_t size)
{
    const struct fxb_bytes file = fxb_file_map(path);
    const bool holds = offset + size <= file.size &&
                       (!size || (file.data && memcmp(file.data + offset, bytes, size) == 0));
    fxb_file_unmap(file);
    return holds;
}

struct fxb_bytes fxb_file_map(const char *path)
{
    uint64_t length;
    const int fd = fxb_file_open(path, &length);
    if (fd < 0)
        return (struct fxb_bytes){0};
    HANDLE mapping = CreateFileMappingW(fxb_windows_handle(fd), NULL, PAGE_READONLY, 0, 0, NULL);
    const void *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, length) : NULL;
    if (mapping)
        CloseHandle(mapping);
    _close(fd);
    return (struct fxb_bytes){data, data ? length : 0};
}

void fxb_file_unmap(struct fxb_bytes file)
{
    if (file.size)
        UnmapViewOfFile(file.data);
}

bool fxb_standard_output_for_bytes(void)
{
    return !GetConsoleMode(fxb_windows_handle(FXB_STANDARD_OUTPUT), &(DWORD){0});
}

#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int fxb_file_open(const char *path, uint64_t *size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return FXB_CANNOT_OPEN;
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(fd);
        return FXB_NOT_REGULAR;
    }
    *size = (uint64_t)status.st_size;
    return fd;
}

ptrdiff_t fxb_file_read(int fd, void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(read(fd, bytes, size));
}

bool fxb_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t wrote = write(fd, (const char *)bytes + done, size - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno == EAGAIN) /* the parent process may have left its pipe non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void fxb_file_close(int fd)
{
    close(fd);
}

bool fxb_file_create(const char *path, const void *bytes, size_t size)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    const bool is_written = fxb_write_all(fd, bytes, size);
    /* A network file system may report a full disk only on closing. */
    return close(fd) == 0 && is_written;
}

bool fxb_file_overwrite(const char *path, const void *bytes, size_t size)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return false;
    const bool is_written = fxb_write_all(fd, bytes, size);
    return close(fd) == 0 && is_written;
}

FILE *fxb_file_create_stream(const char *path, bool is_named)
{
    FILE *stream = fopen(path, "w+be");
    if (!stream || is_named || unlink(path) == 0)
        return stream;
    const int cause = errno;
    fclose(stream);
    errno = cause;
    return NULL;
}

int64_t fxb_file_position(FILE *stream)
{
    return ftello(stream);
}

bool fxb_file_holds(const char *path, size_t offset, const void *bytes, size_t size)
{
    uint64_t length;
    const int fd = fxb_file_open(path, &length);
    if (fd < 0)
        return false;
    char chunk[65536];
    size_t done = 0;
    while (done < size) {
        const size_t wanted = size - done < sizeof chunk ? size - done : sizeof chunk;
        const ssize_t got = TEMP_FAILURE_RETRY(pread(fd, chunk, wanted, (off_t)(offset + done)));
        if (got <= 0 || memcmp(chunk, (const char *)bytes + done, (size_t)got) != 0)
            break;
        done += (size_t)got;
    }
    close(fd);
    return done == size;
}

struct fxb_bytes fxb_file_map(const char *path)
{
    uint64_t length;
    const int fd = fxb_file_open(path, &length);
    if (fd < 0)
        return (struct fxb_bytes){0};
    const void *data = length ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    close(fd);
    return data == MAP_FAILED ? (struct fxb_bytes){0} : (struct fxb_bytes){data, length};
}

void fxb_file_unmap(struct fxb_bytes file)
{
    if (file.size)
        munmap((void *)file.data, file.size);
}

bool fxb_standard_output_for_bytes(void)
{
    if (isatty(STDOUT_FILENO))
        return false;
    /* A larger pipe wakes the reader less often. Anything but a pipe refuses, which is harmless. */
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
    return true;
}

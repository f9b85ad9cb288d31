/* Starts a program of the Linux archive with the archive's own loader, libraries and llvmpipe. It
 * is linked statically, and stands under each program's name in a folder just below the root. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char root[PATH_MAX];

static char *in_root(const char *folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s%s", root, folder, name) < 0)
        exit(1);
    return path;
}

/* These variables are lists, and the root's name could hold their separator. So they lead through
 * a descriptor of the folder, which stays open. */
static void set_path(const char *variable, int folder, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d/%s", folder, name);
    setenv(variable, path, 1);
}

/* Not as a standard stream, which the caller may have closed. */
static int open_libraries(void)
{
    char *path = in_root("lib", "");
    const int folder = open(path, O_PATH | O_CLOEXEC);
    free(path);
    return fcntl(folder, F_DUPFD, STDERR_FILENO + 1);
}

int main(int count, char **arguments)
{
    if (!realpath("/proc/self/exe", root)) {
        fprintf(stderr, "fxbake: error: cannot read /proc/self/exe: %s\n", strerror(errno));
        return 1;
    }
    char *name = strrchr(root, '/');
    *name++ = '\0';
    *strrchr(root, '/') = '\0';

    const int libraries = open_libraries();
    set_path("__EGL_VENDOR_LIBRARY_FILENAMES", libraries, "mesa.json");
    set_path("LIBGL_DRIVERS_PATH", libraries, "dri");
    set_path("GCONV_PATH", libraries, "gconv");
    /* The system's own would not suit the archive's C library. */
    unsetenv("LD_PRELOAD");

    /* $ORIGIN is the program's folder. The root's own name could hold a separator. */
    char *const first[] = {in_root("lib/", "ld.so"), "--inhibit-cache", "--library-path",
                           "$ORIGIN/..", in_root("lib/programs/", name)};
    char **all = calloc((size_t)count + sizeof first / sizeof *first, sizeof *all);
    if (all) {
        memcpy(mempcpy(all, first, sizeof first), arguments + 1, (size_t)count * sizeof *all);
        execv(*all, all);
    }
    fprintf(stderr, "fxbake: error: cannot start %s: %s\n", *first, strerror(errno));
    exit(1);
}

/* Starts a program of the Linux archive with the archive's own loader, libraries and llvmpipe. It
 * is linked statically, and stands under each program's name in a folder just below the root. */
#include <errno.h>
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

static void set_path(const char *variable, const char *name)
{
    char *path = in_root("lib/", name);
    setenv(variable, path, 1);
    free(path);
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

    set_path("__EGL_VENDOR_LIBRARY_FILENAMES", "mesa.json");
    set_path("LIBGL_DRIVERS_PATH", "dri");
    set_path("GCONV_PATH", "gconv");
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

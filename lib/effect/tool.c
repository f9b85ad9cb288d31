#include "effect/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, LOG, OUTPUT, FILE_COUNT };
enum { OUTPUT_DESCRIPTOR = 3 };

/* Unlike a pipe, it never fills. Its number is above those that the child's are copied to. */
static int open_memory_file(void)
{
    const int first = memfd_create("fxbake", MFD_CLOEXEC);
    if (first < 0)
        return -1;
    const int moved = fcntl(first, F_DUPFD_CLOEXEC, OUTPUT_DESCRIPTOR + 1);
    close(first);
    return moved;
}

static const char *read_memory_file(struct fxb_arena *arena, int file, size_t *size)
{
    const off_t length = lseek(file, 0, SEEK_END);
    *size = length > 0 ? (size_t)length : 0;
    char *bytes = fxb_arena_alloc(arena, *size + 1, 1);
    if (pread(file, bytes, *size, 0) != (ssize_t)*size)
        *size = 0;
    return bytes;
}

/* Returns 0 or an errno. */
static int spawn_and_wait(const char *const *arguments, const int files[FILE_COUNT], int *status)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, files[INPUT], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, files[LOG], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, files[LOG], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, files[OUTPUT], OUTPUT_DESCRIPTOR);
    /* Our threads block signals, and the child must still end on Ctrl-C. */
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    pid_t child;
    int problem = posix_spawnp(&child, arguments[0], &actions, &attributes,
                               (char *const *)arguments, environ);
    if (!problem && TEMP_FAILURE_RETRY(waitpid(child, status, 0)) < 0)
        problem = errno;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

bool fxb_tool_run(struct fxb_arena *arena, const char *const *arguments, const void *input,
                  size_t size, struct fxb_tool_result *out, struct fxb_error *err)
{
    int files[FILE_COUNT], problem = 0, status = 0;
    for (int i = 0; i < FILE_COUNT; i++)
        if ((files[i] = open_memory_file()) < 0)
            problem = errno;
    if (!problem && pwrite(files[INPUT], input, size, 0) != (ssize_t)size)
        problem = ENOSPC;
    if (!problem)
        problem = spawn_and_wait(arguments, files, &status);
    if (!problem) {
        size_t log_size;
        out->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
        out->log = read_memory_file(arena, files[LOG], &log_size);
        out->output = read_memory_file(arena, files[OUTPUT], &out->size);
    }
    for (int i = 0; i < FILE_COUNT; i++)
        if (files[i] >= 0)
            close(files[i]);
    if (!problem)
        return true;
    fxb_error_set(err, FXB_FAILED, NULL, 0, "cannot run %s, which translates this shader: %s",
                  arguments[0], strerror(problem));
    return problem == ENOENT &&
           fxb_hint(err, "install it (on Debian: apt install glslang-tools spirv-cross)");
}

bool fxb_tool_spirv_to_es(struct fxb_arena *arena, const void *spirv, size_t size,
                          struct fxb_tool_result *out, struct fxb_error *err)
{
    const char *const arguments[] = {
        "spirv-cross", FXB_TOOL_INPUT,  "--es",
        "--version",   "300",           "--force-zero-initialized-variables",
        "--output",    FXB_TOOL_OUTPUT, NULL};
    return fxb_tool_run(arena, arguments, spirv, size, out, err);
}

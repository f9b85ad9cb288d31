#include "platform/process.h"

#include "platform/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, LOG, OUTPUT, FILE_COUNT };
enum { OUTPUT_DESCRIPTOR = FXB_CHILD_PIPE };

const char fxb_tool_input[] = "/dev/stdin", fxb_tool_output[] = "/dev/fd/3";

/* Gives it a number above those that a child's are copied to. */
static int moved_clear(int fd)
{
    if (fd < 0 || fd > OUTPUT_DESCRIPTOR)
        return fd;
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, OUTPUT_DESCRIPTOR + 1);
    close(fd);
    return moved;
}

/* Returns 0 or an errno. */
static int spawn(const char *const *arguments, const int files[FILE_COUNT], const sigset_t *blocked,
                 pid_t *child)
{
    const int sources[OUTPUT_DESCRIPTOR + 1] = {files[INPUT], files[LOG], files[LOG],
                                                files[OUTPUT]};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int problem = 0;
    for (int fd = 0; !problem && fd <= OUTPUT_DESCRIPTOR; fd++)
        problem = posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);
    if (!problem)
        problem = posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments,
                               environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

/* Returns 0 or an errno. */
static int wait_for(pid_t child, struct fxb_ending *out)
{
    int status;
    *out = (struct fxb_ending){.kind = FXB_KILLED};
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return errno;
    if (WIFEXITED(status))
        *out = (struct fxb_ending){FXB_EXITED, WEXITSTATUS(status)};
    else if (WTERMSIG(status) == SIGPROF)
        out->kind = FXB_OUT_OF_TIME;
    return 0;
}

/* A limit that is lower already stays. These fail only for a child that has ended. */
static void confine(pid_t child, const struct fxb_tool *tool)
{
    const struct {
        unsigned resource;
        rlim_t most;
    } limits[] = {{RLIMIT_CPU, (rlim_t)tool->most_seconds},
                  {RLIMIT_AS, tool->most_memory},
                  {RLIMIT_FSIZE, tool->most_output},
                  {RLIMIT_CORE, 0}};
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) == 0 && limit.rlim_cur > limits[i].most)
            prlimit(child, limits[i].resource, &(struct rlimit){limits[i].most, limits[i].most},
                    NULL);
    }
}

static bool map_whole(int fd, struct fxb_bytes *out)
{
    const off_t size = lseek(fd, 0, SEEK_END);
    const void *data = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;
    if (size < 0 || data == MAP_FAILED)
        return false;
    *out = (struct fxb_bytes){data, (size_t)size};
    return true;
}

static int run_on_files(const struct fxb_tool *tool, const int files[FILE_COUNT],
                        struct fxb_tool_result *out)
{
    if (pwrite(files[INPUT], tool->input.data, tool->input.size, 0) != (ssize_t)tool->input.size)
        return ENOSPC;
    /* Our threads block signals, and the child must still end on Ctrl-C. */
    sigset_t none;
    sigemptyset(&none);
    pid_t child;
    int problem = spawn(tool->arguments, files, &none, &child);
    if (problem)
        return problem;
    confine(child, tool);
    problem = wait_for(child, &out->ending);
    if (problem || (map_whole(files[LOG], &out->log) && map_whole(files[OUTPUT], &out->output)))
        return problem;
    problem = errno;
    fxb_file_unmap(out->log);
    return problem;
}

int fxb_tool_run(const struct fxb_tool *tool, struct fxb_tool_result *out)
{
    *out = (struct fxb_tool_result){0};
    /* They lie in memory. Unlike a pipe, such a file never fills. */
    int files[FILE_COUNT], problem = 0;
    for (int i = 0; i < FILE_COUNT; i++)
        if ((files[i] = moved_clear(memfd_create("fxbake", MFD_CLOEXEC))) < 0)
            problem = errno;
    if (!problem)
        problem = run_on_files(tool, files, out);
    for (int i = 0; i < FILE_COUNT; i++)
        if (files[i] >= 0)
            close(files[i]);
    return problem;
}

int fxb_child_start(const char *const *arguments, struct fxb_child *out)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    const int null = moved_clear(open("/dev/null", O_RDWR | O_CLOEXEC));
    const int files[FILE_COUNT] = {null, null, moved_clear(ends[1])};
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGPROF);
    const int problem =
        null < 0 || files[OUTPUT] < 0 ? errno : spawn(arguments, files, &blocked, &out->id);
    close(null);
    close(files[OUTPUT]);
    if (problem)
        close(ends[0]);
    out->pipe = ends[0];
    return problem;
}

struct fxb_ending fxb_child_finish(struct fxb_child child, bool kills)
{
    close(child.pipe);
    if (kills)
        kill(child.id, SIGKILL);
    struct fxb_ending ending;
    wait_for(child.id, &ending);
    return ending;
}

#include "platform/program/program.h"

#include "platform/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A closed standard stream would be taken by the next file opened, and then be written into. Its
 * stand-in is opened the wrong way round, so that using it still fails. */
static void occupy_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void fxb_program_start(void)
{
    occupy_standard_streams();
    fxb_memory_keep_freed();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

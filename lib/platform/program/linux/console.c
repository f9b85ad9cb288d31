#include "platform/program/program.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int saved = -1; /* standard error, while it is muted */

bool fxb_console_is_terminal(void)
{
    const char *term = getenv("TERM");
    return isatty(STDERR_FILENO) && !(term && strcmp(term, "dumb") == 0);
}

int fxb_console_width(void)
{
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

static void mute(void)
{
    const int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int null = copy < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (null >= 0) {
        dup2(null, STDERR_FILENO);
        close(null);
    }
    saved = copy;
}

static void unmute(void)
{
    dup2(saved, STDERR_FILENO);
    close(saved);
    saved = -1;
}

void fxb_console_mute(bool is_muted)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    fflush(stderr);
    if (is_muted && saved < 0)
        mute();
    else if (!is_muted && saved >= 0)
        unmute();
    pthread_mutex_unlock(&lock);
}

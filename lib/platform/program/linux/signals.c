#include "platform/program/program.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* Harmless when it comes from elsewhere: its default is to be ignored. */
enum { WAKE_SIGNAL = SIGURG };

static sigset_t held, blocked_before;

static void choose_signals(sigset_t *signals)
{
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    sigemptyset(signals);
    sigaddset(signals, WAKE_SIGNAL);
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        /* What the parent had us ignore, as nohup does, stays ignored. */
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(signals, endings[i]);
    }
}

void fxb_signals_hold(void)
{
    choose_signals(&held);
    pthread_sigmask(SIG_BLOCK, &held, &blocked_before);
}

void fxb_signals_release(void)
{
    pthread_sigmask(SIG_SETMASK, &blocked_before, NULL);
}

int fxb_signals_wait(int milliseconds)
{
    const struct timespec most = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    const int number = sigtimedwait(&held, NULL, &most);
    return number < 0 ? FXB_NO_SIGNAL : number == WAKE_SIGNAL ? FXB_WOKEN : number;
}

void fxb_signals_wake(pthread_t waiter)
{
    pthread_kill(waiter, WAKE_SIGNAL);
}

void fxb_die_by(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* The first process of a container is immune to signals that it does not handle. */
    _exit(128 + number);
}

void fxb_die_if_pipe_closed(int cause)
{
    if (cause == EPIPE && signal(SIGPIPE, SIG_DFL) != SIG_ERR)
        raise(SIGPIPE);
}

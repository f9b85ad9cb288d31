/* Ctrl-C, Ctrl-Break and a closing console come as a call on a new thread. */
#include "platform/program/program.h"

#include <errno.h>
#include <signal.h>
#include <windows.h>

enum { ENDING, WAKING };
static HANDLE events[2];

/* It never returns, since Windows would then end the process before it has cleared up. */
static BOOL WINAPI on_control(DWORD kind)
{
    (void)kind;
    SetEvent(events[ENDING]);
    Sleep(INFINITE);
    return TRUE;
}

void fxb_signals_hold(void)
{
    for (int i = ENDING; i <= WAKING; i++)
        events[i] = events[i] ? events[i] : CreateEventW(NULL, FALSE, FALSE, NULL);
    SetConsoleCtrlHandler(on_control, TRUE);
}

void fxb_signals_release(void)
{
    SetConsoleCtrlHandler(on_control, FALSE);
    if (WaitForSingleObject(events[ENDING], 0) == WAIT_OBJECT_0)
        fxb_die_by(SIGINT);
}

int fxb_signals_wait(int milliseconds)
{
    const DWORD which =
        WaitForMultipleObjects(2, events, FALSE, (DWORD)milliseconds) - WAIT_OBJECT_0;
    return which == ENDING ? SIGINT : which == WAKING ? FXB_WOKEN : FXB_NO_SIGNAL;
}

void fxb_signals_wake(pthread_t waiter)
{
    (void)waiter;
    SetEvent(events[WAKING]);
}

/* Not ExitProcess, under which a driver may wait for threads that are already gone. */
void fxb_die_by(int number)
{
    (void)number;
    for (;;)
        TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/* The C library has no errno for a pipe that is closing, and gives its default. */
void fxb_die_if_pipe_closed(int cause)
{
    if (cause == EPIPE || cause == EINVAL)
        TerminateProcess(GetCurrentProcess(), 1);
}

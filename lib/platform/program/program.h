/* What only the owner of a process may do to it. This folder is built into the fxbake program, and
 * not into the library. */
#ifndef FXB_PLATFORM_PROGRAM_PROGRAM_H
#define FXB_PLATFORM_PROGRAM_PROGRAM_H

#include <pthread.h>
#include <stdbool.h>

/* start.c. Call it first. A write to a closed pipe, or past a limit, then fails with its cause. */
void fxb_program_start(void);

/* console.c, about standard error. */
bool fxb_console_is_terminal(void);
/* In characters; 0 if unknown. */
int fxb_console_width(void);
/* Drops all that is printed, or stops doing so. Any thread may stop it. */
void fxb_console_mute(bool is_muted);

/* signals.c. Between these two, a signal that would end the process waits for fxb_signals_wait.
 * Hold them before any other thread starts, so that all inherit it, the driver's too. */
void fxb_signals_hold(void);
void fxb_signals_release(void);
enum { FXB_NO_SIGNAL = -1, FXB_WOKEN = 0 };
/* Gives such a signal's number, or one of those above. */
int fxb_signals_wait(int milliseconds);
void fxb_signals_wake(pthread_t waiter);
/* Ends the process as that signal would have. */
_Noreturn void fxb_die_by(int number);
/* The same, if that errno of a write to a stream means a closed pipe, unless the parent has
 * blocked that signal. */
void fxb_die_if_pipe_closed(int cause);

#endif

/* Filling in a struct fxb_error. Each macro yields false, so a caller can return it. */
#ifndef FXB_BASE_ERROR_H
#define FXB_BASE_ERROR_H

#include "base/memory.h"
#include "fxbake.h"

/* Replaces the whole error. `file` may be NULL. */
FXB_PRINTF(5, 6)
void fxb_error_set(struct fxb_error *err, enum fxb_code code, const char *file, int line,
                   const char *format, ...);
FXB_PRINTF(2, 3) void fxb_error_hint(struct fxb_error *err, const char *format, ...);

/* Static analysis cannot see into a variadic function, so the result comes from here. */
static inline bool fxb_false(void)
{
    return false;
}

/* Rendering or writing failed. */
#define fxb_fail(err, file, ...) (fxb_error_set(err, FXB_FAILED, file, 0, __VA_ARGS__), fxb_false())
/* The user's input is at fault. */
#define fxb_reject(err, file, ...) fxb_reject_line(err, file, 0, __VA_ARGS__)
#define fxb_reject_line(err, file, line, ...)                                                      \
    (fxb_error_set(err, FXB_BAD_INPUT, file, line, __VA_ARGS__), fxb_false())
/* Adds how to fix it, to an error that is already set. */
#define fxb_hint(err, ...) (fxb_error_hint(err, __VA_ARGS__), fxb_false())

/* Appends `file:line:column: error: path: message; hint`, leaving out what is unknown. */
void fxb_error_describe(const struct fxb_error *err, struct fxb_buffer *text);

/* For what no caller can recover from: cleans up, gives the message and exits with 1. */
_Noreturn void fxb_fatal(const char *message);
/* `clean_up` removes unpublished files. */
void fxb_on_fatal(void (*clean_up)(void));
/* NULL until fxb_fatal is called. */
const char *fxb_fatal_message(void);

#endif

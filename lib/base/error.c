#include "base/error.h"

#include "base/hooks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void (*_Atomic fatal_clean_up)(void);
static const char *_Atomic fatal_message;

void fxb_error_set(struct fxb_error *err, enum fxb_code code, const char *file, int line,
                   const char *format, ...)
{
    /* Built aside, since the arguments may point into the old error. */
    struct fxb_error fresh = {.code = code, .line = line};
    snprintf(fresh.file, sizeof fresh.file, "%s", file ? file : "");
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    *err = fresh;
}

void fxb_error_hint(struct fxb_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->hint, sizeof err->hint, format, args);
    va_end(args);
}

void fxb_error_describe(const struct fxb_error *err, struct fxb_buffer *text)
{
    fxb_buffer_text(text, err->file[0] ? err->file : "fxbake");
    if (err->line)
        fxb_buffer_printf(text, ":%d", err->line);
    if (err->line && err->column)
        fxb_buffer_printf(text, ":%d", err->column);
    fxb_buffer_printf(text, ": error: %s%s%s%s%s", err->json_path, err->json_path[0] ? ": " : "",
                      err->message, err->hint[0] ? "; " : "", err->hint);
}

void fxb_fatal(const char *message)
{
    /* It is never unlocked, so that only the first thread to come here speaks. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    fatal_message = message;
    void (*clean_up)(void) = fatal_clean_up;
    if (clean_up)
        clean_up();
    if (fxb_hooks()->fatal)
        fxb_hooks()->fatal(message);
    else
        fprintf(stderr, "fxbake: error: %s\n", message);
    _Exit(FXB_FAILED);
}

void fxb_on_fatal(void (*clean_up)(void))
{
    fatal_clean_up = clean_up;
}

const char *fxb_fatal_message(void)
{
    return fatal_message;
}

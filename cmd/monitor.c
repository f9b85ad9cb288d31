/* One thread beside the job answers signals, enforces the timeout and draws the progress bar. */
#include "command.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { TICK_MILLISECONDS = 100 };

struct monitor {
    struct fxb_job *job;
    bool is_quiet;
    atomic_bool is_over;
};

static void *watch(void *context)
{
    struct monitor *monitor = context;
    while (!monitor->is_over) {
        const int number = fxb_signals_wait(TICK_MILLISECONDS);
        if (number != FXB_NO_SIGNAL && number != FXB_WOKEN) {
            fxb_abandon();
            clear_progress();
            fxb_die_by(number);
        }
        struct fxb_error err;
        if (!fxb_job_check_timeout(monitor->job, &err)) {
            fxb_abandon();
            print_error(&err);
            _Exit((int)err.code);
        }
        if (number == FXB_NO_SIGNAL && !monitor->is_quiet) {
            const struct fxb_status status = fxb_job_status(monitor->job);
            show_progress(&status);
        }
    }
    clear_progress();
    return NULL;
}

static void on_error(void *context, const struct fxb_error *err)
{
    (void)context;
    print_error(err);
}

static void on_notice(void *context, const char *source, const char *text)
{
    if (!((const struct monitor *)context)->is_quiet)
        print_notice(source, text);
}

static void on_data(void *context, const char *text)
{
    (void)context;
    print_data(text);
}

enum fxb_code run_job(struct fxb_job *job)
{
    struct monitor monitor = {.job = job, .is_quiet = fxb_job_is_on(job, "quiet")};
    fxb_signals_hold();
    pthread_t thread;
    enum fxb_code code = FXB_FAILED;
    if (pthread_create(&thread, NULL, watch, &monitor) == 0) {
        code = fxb_job_run(job, &(struct fxb_listener){on_error, on_notice, on_data, &monitor});
        monitor.is_over = true;
        fxb_signals_wake(thread);
        pthread_join(thread, NULL);
    } else {
        print_error(&(struct fxb_error){.code = code, .message = "cannot start a thread"});
    }
    fxb_signals_release();
    return code;
}

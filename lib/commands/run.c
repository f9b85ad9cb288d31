/* The public interface's jobs: making one, and running its command. */
#include "commands/commands.h"

#include "base/path.h"
#include "commands/check/check.h"
#include "commands/check/diff_files.h"
#include "commands/preview/live.h"
#include "output/publish/transaction.h"
#include "platform/locale.h"

#include <stdlib.h>

const char *fxb_version(void)
{
    return FXB_VERSION;
}

char *fxb_error_text(const struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    fxb_error_describe(err, &text);
    return text.data;
}

void fxb_abandon(void)
{
    fxb_transaction_abandon_all();
    fxb_live_abandon();
}

struct fxb_job *fxb_job_create(enum fxb_task task)
{
    struct fxb_job *job = fxb_alloc(1, sizeof *job);
    job->task = task;
    job->arena = job->folders.arena = fxb_arena_create();
    job->started = fxb_now();
    pthread_mutex_init(&job->lock, NULL);
    struct fxb_locale *callers = fxb_use_c_locale();
    fxb_job_add_options(job);
    fxb_use_locale(callers);
    return job;
}

void fxb_job_free(struct fxb_job *job)
{
    if (!job)
        return;
    pthread_mutex_destroy(&job->lock);
    fxb_arena_free(job->arena);
    free(job);
}

void fxb_job_add(struct fxb_job *job, const char *operand)
{
    *FXB_APPEND(job->arena, job->operands.items, job->operands.count) =
        fxb_path_from_user(job->arena, operand);
}

static bool run_task(struct fxb_job *job, struct fxb_error *err)
{
    struct fxb_request *request = &job->request;
    if (request->diff && !request->check)
        return fxb_reject(err, "--diff", "there is nothing to show without --check");
    if (!fxb_diff_check_folder(job, err))
        return false;
    if (request->check) {
        request->stamp = request->depfile = NULL;
        job->consume = fxb_check_group;
    }
    switch (job->task) {
    case FXB_TASK_BAKE:
    case FXB_TASK_VALIDATE:
        return fxb_run_bake(job, err);
    case FXB_TASK_PREVIEW:
        return fxb_run_preview(job, err);
    case FXB_TASK_LIST:
        return fxb_run_list(job, err);
    case FXB_TASK_SHOW:
        return fxb_run_show(job, err);
    case FXB_TASK_SCHEMA:
        return fxb_run_schema(job, err);
    case FXB_TASK_PACK:
        return fxb_run_pack(job, err);
    }
    return fxb_reject(err, NULL, "there is no such task");
}

enum fxb_code fxb_job_run(struct fxb_job *job, const struct fxb_listener *listener)
{
    static const struct fxb_listener no_listener;
    job->listener = listener ? listener : &no_listener;
    fxb_on_fatal(fxb_abandon);
    struct fxb_locale *callers = fxb_use_c_locale();
    struct fxb_error err;
    if (!run_task(job, &err))
        fxb_job_report(job, NULL, &err);
    fxb_use_locale(callers);
    return job->code;
}

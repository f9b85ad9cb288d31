#include "pipeline/job.h"

#include "output/publish/transaction.h"

#include <stdio.h>
#include <string.h>

bool fxb_job_is_forced(const struct fxb_job *job)
{
    return job->request.force || job->task == FXB_TASK_VALIDATE;
}

struct fxb_transaction *fxb_job_transaction(const struct fxb_job *job,
                                            struct fxb_transaction *parent, const char *diverted)
{
    return fxb_transaction_create(
        &(struct fxb_transaction_params){parent, diverted, .is_forced = fxb_job_is_forced(job)});
}

bool fxb_job_report(struct fxb_job *job, const char *source, const struct fxb_error *err)
{
    if (job->code == FXB_OK || err->code < job->code)
        job->code = err->code;
    struct fxb_error placed = *err;
    source = fxb_path_label(source);
    if (source && job->task != FXB_TASK_PACK && job->operands.count > 1 &&
        err->code != FXB_DIFFERS && strcmp(err->file, source) != 0) {
        /* The place is a flag or a file that many sources may use. */
        const size_t used = strlen(placed.message);
        if (err->file[0])
            snprintf(placed.message + used, sizeof placed.message - used, " (for %s)", source);
        else
            snprintf(placed.file, sizeof placed.file, "%s", source);
    }
    if (job->listener->error)
        job->listener->error(job->listener->context, &placed);
    return false;
}

void fxb_job_notices(struct fxb_job *job, const char *source, const struct fxb_load *load)
{
    for (int i = 0; job->listener->notice && i < load->notice_count; i++)
        job->listener->notice(job->listener->context, fxb_path_label(source), load->notices[i]);
}

void fxb_job_print(struct fxb_job *job, struct fxb_buffer *text)
{
    if (job->listener->data && text->size)
        job->listener->data(job->listener->context, text->data);
    fxb_buffer_free(text);
}

void fxb_job_count(struct fxb_job *job, const struct fxb_status *step)
{
    pthread_mutex_lock(&job->lock);
    struct fxb_status *status = &job->status;
    status->done += step->done;
    status->skipped += step->skipped;
    status->failed += step->failed;
    status->frames += step->frames;
    status->total_frames += step->total_frames;
    status->files += step->files;
    status->bytes += step->bytes;
    if (step->device[0])
        memcpy(status->device, step->device, sizeof status->device);
    pthread_mutex_unlock(&job->lock);
}

struct fxb_status fxb_job_status(struct fxb_job *job)
{
    pthread_mutex_lock(&job->lock);
    struct fxb_status status = job->status;
    status.seconds = fxb_now() - job->started;
    pthread_mutex_unlock(&job->lock);
    return status;
}

int fxb_job_removed(const struct fxb_job *job, const char *const **paths)
{
    *paths = job->removed.items;
    return job->removed.count;
}

void fxb_job_restart_status(struct fxb_job *job)
{
    pthread_mutex_lock(&job->lock);
    job->status = (struct fxb_status){0};
    job->started = fxb_now();
    pthread_mutex_unlock(&job->lock);
}

void fxb_job_watch(struct fxb_job *job, int loop, const char *source, int frame)
{
    pthread_mutex_lock(&job->lock);
    job->watches[loop] = (struct fxb_frame_watch){source, frame, fxb_now()};
    job->status.steps = job->status.total_steps = 0;
    pthread_mutex_unlock(&job->lock);
}

void fxb_job_note_step(struct fxb_job *job, int loop, int done, int count)
{
    pthread_mutex_lock(&job->lock);
    job->watches[loop].started = fxb_now();
    job->status.steps = done;
    job->status.total_steps = count;
    pthread_mutex_unlock(&job->lock);
}

bool fxb_job_check_timeout(struct fxb_job *job, struct fxb_error *err)
{
    pthread_mutex_lock(&job->lock);
    const double limit = job->request.timeout;
    bool is_late = false;
    for (int i = 0; i < FXB_MOST_RENDER_LOOPS && !is_late; i++) {
        const struct fxb_frame_watch *watch = &job->watches[i];
        is_late = watch->source && fxb_now() - watch->started > limit;
        if (is_late)
            fxb_error_set(err, FXB_FAILED, watch->source, 0,
                          "frame %d is still being drawn after the timeout of %g s", watch->number,
                          limit);
    }
    pthread_mutex_unlock(&job->lock);
    return !is_late || fxb_hint(err, "look for a loop that never ends, or raise --timeout");
}

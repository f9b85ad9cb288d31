/* What a job was asked to do, and how it tells the caller what happened. */
#ifndef FXB_PIPELINE_JOB_H
#define FXB_PIPELINE_JOB_H

#include "doc/document.h"
#include "output/leftover.h"
#include "platform/clock.h"

#include <pthread.h>

struct fxb_words {
    const char **items;
    int count;
};

/* The options that are no key of a document or an output. */
struct fxb_request {
    struct fxb_words output, set, clip;
    const char *out_dir, *device, *diff, *stamp, *depfile;
    const char *range, *shard;
    double at; /* NAN when not given */
    double timeout;
    int jobs, tolerance;
    bool keep_names, check, force, json, quiet, help, watch;
};

enum { FXB_MOST_RENDER_LOOPS = 16 };

/* The frame that one render loop is drawing. */
struct fxb_frame_watch {
    const char *source; /* NULL while its device is idle */
    int number;
    double started;
};

struct fxb_output_group;
struct fxb_plan;

struct fxb_job {
    enum fxb_task task;
    struct fxb_arena *arena;
    struct fxb_words operands;
    struct fxb_request request;
    const struct fxb_json *document_keys, *output_keys; /* NULL, or objects, from flags */
    int range[2], shard[2];                             /* the request's, as numbers */
    uint64_t options_hash; /* of the options that can change what is written */

    struct fxb_option *options;
    struct fxb_flag *flags; /* one for each option */
    int option_count;

    /* A command's hooks; each may be NULL. This one gives a plan its outputs, in place of the
     * document's own. */
    bool (*choose_outputs)(const struct fxb_job *job, struct fxb_plan *plan, struct fxb_error *err);
    /* Runs on the pool, and reads a group's staged files, which are then never published. */
    bool (*consume)(struct fxb_output_group *group, struct fxb_error *err);
    /* Gives a group's error a place that the user knows, if it is about a chosen output. */
    void (*place_error)(const struct fxb_output_group *group, struct fxb_error *err);

    const struct fxb_listener *listener;
    enum fxb_code code;
    double started, device_seconds;
    struct fxb_map shards; /* their records, by folder */
    struct fxb_folder_index folders;
    struct fxb_words removed;

    pthread_mutex_t lock; /* for what follows */
    struct fxb_status status;
    struct fxb_frame_watch watches[FXB_MOST_RENDER_LOOPS];
};

/* How many threads encode. */
int fxb_job_threads(const struct fxb_job *job);

/* Whether it may replace files that are read-only, or are not ours. */
bool fxb_job_is_forced(const struct fxb_job *job);
/* For files that the job writes. `parent` and `diverted` are as in its params. */
struct fxb_transaction *fxb_job_transaction(const struct fxb_job *job,
                                            struct fxb_transaction *parent, const char *diverted);

/* Tells the listener, and keeps the gravest code. `source` may be NULL. Returns false. */
bool fxb_job_report(struct fxb_job *job, const char *source, const struct fxb_error *err);
void fxb_job_notices(struct fxb_job *job, const char *source, const struct fxb_load *load);
/* Hands the text to the listener, and frees it. */
void fxb_job_print(struct fxb_job *job, struct fxb_buffer *text);
/* Adds the counts in `step` to the status. */
void fxb_job_count(struct fxb_job *job, const struct fxb_status *step);
/* Sets the counts to 0, and the clock too. */
void fxb_job_restart_status(struct fxb_job *job);
/* Starts a render loop's clock for the timeout, or with a NULL source stops it. */
void fxb_job_watch(struct fxb_job *job, int loop, const char *source, int frame);
/* A simulation has taken a step towards the watched frame, which starts the clock again. */
void fxb_job_note_step(struct fxb_job *job, int loop, int done, int count);

#endif

#include "commands/preview/live.h"

#include "platform/thread.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    /* The script is padded to this and overwritten in place, so that it can report a full disk. */
    SCRIPT_BYTES = 4096,
    CAUSE_BYTES = SCRIPT_BYTES - 256,
    TICK_MILLISECONDS = 100,
};

/* Nothing is allocated under the lock, since a failure of that would come back here. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    struct fxb_job *job; /* NULL unless a watcher has a script */
    const char *path;
    uint64_t version;
    const char *status;      /* WatcherReport in page/watcher.js lists them */
    char cause[CAUSE_BYTES]; /* escaped for a string of JavaScript */
    char written[SCRIPT_BYTES];
    pthread_t heartbeat;
    bool has_heartbeat;
} live;

static bool is_live_script(struct fxb_bytes file)
{
    return fxb_bytes_match(file, "reloadUnless(\"*\");\n");
}

static const char *script_path_of(struct fxb_job *job)
{
    return fxb_format(job->arena, "%s.live.js", job->request.output.items[0]);
}

static void add_to_cause(const char *text)
{
    size_t used = strlen(live.cause);
    for (; *text && used + sizeof "\\x00" <= sizeof live.cause; text++) {
        const unsigned char byte = (unsigned char)*text;
        const bool is_plain = byte >= ' ' && byte != '"' && byte != '\\';
        used += (size_t)snprintf(live.cause + used, sizeof live.cause - used,
                                 is_plain ? "%c" : "\\x%02x", byte);
    }
}

static void set_status(const char *status, const struct fxb_error *cause)
{
    live.status = status;
    live.cause[0] = '\0';
    if (!cause)
        return;
    const char *const parts[] = {cause->file, cause->file[0] ? ": " : "", cause->message,
                                 cause->hint[0] ? "; " : "", cause->hint};
    for (size_t i = 0; i < FXB_COUNT(parts); i++)
        add_to_cause(parts[i]);
}

static void print_script(char script[SCRIPT_BYTES])
{
    const int size = snprintf(script, SCRIPT_BYTES,
                              "reloadUnless(\"%" PRIx64 "\");\n"
                              "hearWatcher({time: %" PRId64 ", status: \"%s\", cause: \"%s\"});\n",
                              live.version, (int64_t)time(NULL), live.status, live.cause);
    memset(script + size, ' ', (size_t)(SCRIPT_BYTES - size));
}

/* The user, or another watcher, may have replaced it. */
static bool is_as_written(void)
{
    struct fxb_file_state state;
    return live.job && fxb_disk_inspect(live.path, true, &state) && state.size == SCRIPT_BYTES &&
           fxb_file_holds(live.path, 0, live.written, SCRIPT_BYTES);
}

static bool rewrite(void)
{
    char script[SCRIPT_BYTES];
    print_script(script);
    if (!is_as_written() || !fxb_file_overwrite(live.path, script, SCRIPT_BYTES))
        return false;
    memcpy(live.written, script, SCRIPT_BYTES);
    return true;
}

static void *beat(void *unused)
{
    time_t last = time(NULL);
    for (bool is_on = true; is_on;) {
        fxb_sleep(TICK_MILLISECONDS);
        const time_t now = time(NULL);
        pthread_mutex_lock(&lock);
        is_on = live.job != NULL;
        if (is_on && now != last)
            rewrite();
        pthread_mutex_unlock(&lock);
        last = now;
    }
    return unused;
}

bool fxb_live_check(struct fxb_job *job, struct fxb_transaction *transaction, struct fxb_error *err)
{
    return fxb_transaction_check(transaction, script_path_of(job), is_live_script, err);
}

static bool create_script(struct fxb_job *job, const char *path, const char *script,
                          struct fxb_error *err)
{
    struct fxb_transaction *transaction = fxb_job_transaction(job, NULL, NULL);
    const bool ok = fxb_transaction_claim_derived(transaction, path, NULL, is_live_script, err) &&
                    fxb_transaction_write(transaction, path, script, SCRIPT_BYTES, err) &&
                    fxb_transaction_publish(transaction, err);
    fxb_transaction_free(transaction);
    return ok;
}

bool fxb_live_publish(struct fxb_job *job, uint64_t version, struct fxb_error *err)
{
    const char *path = live.path ? live.path : script_path_of(job);
    char script[SCRIPT_BYTES];
    pthread_mutex_lock(&lock);
    live.job = job;
    live.path = path;
    live.version = version;
    set_status("watching", NULL);
    const bool is_rewritten = rewrite();
    if (!is_rewritten)
        print_script(live.written);
    memcpy(script, live.written, SCRIPT_BYTES);
    pthread_mutex_unlock(&lock);
    if (!is_rewritten && !create_script(job, path, script, err))
        return false;
    live.has_heartbeat = live.has_heartbeat || fxb_thread_start(&live.heartbeat, beat, NULL);
    return live.has_heartbeat || fxb_fail(err, NULL, "cannot start a thread");
}

static void report(const char *status, const struct fxb_error *cause)
{
    pthread_mutex_lock(&lock);
    set_status(status, cause);
    rewrite();
    pthread_mutex_unlock(&lock);
}

void fxb_live_begin_bake(void)
{
    report("baking", NULL);
}

void fxb_live_fail(const struct fxb_error *cause)
{
    report("failed", cause);
}

static void end_script(const struct fxb_error *cause)
{
    set_status("stopped", cause);
    if (cause)
        rewrite();
    else if (is_as_written())
        fxb_disk_remove(live.path);
    live.job = NULL;
}

void fxb_live_stop(const struct fxb_error *cause)
{
    pthread_mutex_lock(&lock);
    end_script(cause);
    live.path = NULL;
    pthread_mutex_unlock(&lock);
    if (live.has_heartbeat)
        pthread_join(live.heartbeat, NULL);
    live.has_heartbeat = false;
}

void fxb_live_abandon(void)
{
    struct fxb_error cause;
    const char *fatal = fxb_fatal_message();
    if (fatal)
        fxb_error_set(&cause, FXB_FAILED, NULL, 0, "%s", fatal);
    pthread_mutex_lock(&lock);
    if (live.job)
        end_script(fatal || !fxb_job_check_timeout(live.job, &cause) ? &cause : NULL);
    pthread_mutex_unlock(&lock);
}

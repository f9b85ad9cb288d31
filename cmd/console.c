/* What the program prints: data, messages, the progress bar and the summary. */
#include "command.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 24, MOST_NAMED = 16 };
/* Fewer are a frame's ordinary work, and would only make the bar flicker. */
enum { MANY_STEPS = 16 };

/* Has room for that many of the longest paths. */
struct line {
    char text[(MOST_NAMED + 1) * 4096];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int shown_width; /* of the progress bar, or 0 */
static int data_errno;

static bool has_colour(void)
{
    const char *no_color = getenv("NO_COLOR");
    return fxb_console_is_terminal() && !(no_color && no_color[0]);
}

static void erase_bar(void)
{
    if (shown_width)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}

/* Messages quote the user's files, which must not get to steer the terminal. */
static void print_line(char *line, const char *label, const char *colour)
{
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
            *at = '?';
    const char *found = label && has_colour() ? strstr(line, label) : NULL;
    pthread_mutex_lock(&lock);
    erase_bar();
    if (found)
        fprintf(stderr, "%.*s\033[%sm%s\033[0m%s\n", (int)(found - line), line, colour, label,
                found + strlen(label));
    else
        fprintf(stderr, "%s\n", line);
    fflush(stderr);
    pthread_mutex_unlock(&lock);
}

void print_error(const struct fxb_error *err)
{
    char *line = fxb_error_text(err);
    print_line(line, " error:", "1;31");
    free(line);
}

void print_notice(const char *source, const char *text)
{
    char line[2048];
    snprintf(line, sizeof line, "%s: notice: %s", source ? source : "fxbake", text);
    print_line(line, " notice:", "1;33");
}

void print_fatal(const char *message)
{
    fxb_console_mute(false);
    char line[2048];
    snprintf(line, sizeof line, "fxbake: error: %s", message);
    print_line(line, " error:", "1;31");
}

void mute_driver(bool is_starting)
{
    fxb_console_mute(is_starting && !getenv("EGL_LOG_LEVEL"));
}

void show_progress(const struct fxb_status *status)
{
    const bool is_stepping = status->total_steps >= MANY_STEPS;
    const int64_t done = is_stepping ? status->steps : status->frames;
    const int64_t total = is_stepping ? status->total_steps : status->total_frames;
    if (!done || !total || !fxb_console_is_terminal())
        return;
    const double share = (double)done / (double)total;
    const int64_t left = (int64_t)(status->seconds * (1 - share) / share + 0.5);
    char bar[BAR_WIDTH + 1] = {0}, tail[48] = "simulation steps", line[128];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < share * BAR_WIDTH ? '#' : '.';
    if (!is_stepping)
        snprintf(tail, sizeof tail, "frames  ETA %" PRId64 ":%02" PRId64, left / 60, left % 60);
    snprintf(line, sizeof line, "[%s] %3d%%  %" PRId64 "/%" PRId64 " %s", bar, (int)(100 * share),
             done, total, tail);
    /* A line that wraps could not be drawn over. */
    const int width = fxb_console_width();
    if (width && width <= (int)sizeof line)
        line[width - 1] = '\0';
    pthread_mutex_lock(&lock);
    shown_width = fprintf(stderr, "\r%-*s", shown_width, line) - 1;
    fflush(stderr);
    pthread_mutex_unlock(&lock);
}

void clear_progress(void)
{
    pthread_mutex_lock(&lock);
    erase_bar();
    fflush(stderr);
    pthread_mutex_unlock(&lock);
}

void print_data(const char *text)
{
    clear_progress();
    if (fputs(text, stdout) == EOF)
        data_errno = errno;
}

int finish_data(void)
{
    const bool has_failed = fflush(stdout) != 0 || ferror(stdout);
    return data_errno ? data_errno : has_failed ? errno : 0;
}

__attribute__((format(FXB_PRINTF_STYLE, 2, 3))) static void add(struct line *line,
                                                                const char *format, ...)
{
    const size_t used = strlen(line->text);
    va_list args;
    va_start(args, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, args);
    va_end(args);
}

static void add_count(struct line *line, const char *before, int64_t count, const char *noun)
{
    add(line, "%s%" PRId64 " %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void add_work(struct line *line, const struct fxb_status *status, const char *verb)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    add(line, "%s ", verb);
    if (status->frames)
        add_count(line, "", status->frames, "frame");
    if (!status->frames || status->done + status->skipped + status->failed > 1)
        add_count(line, status->frames ? " of " : "", status->done, "source");
    if (status->files) {
        double size = (double)status->bytes;
        int unit = 0;
        for (; size >= 1000 && unit < 4; unit++)
            size /= 1000;
        add_count(line, ", ", status->files, "file");
        add(line, " (%.*f %s)", unit > 0, size, units[unit]);
    }
    add(line, " in %.2f s%s%s", status->seconds, status->device[0] ? " on " : "", status->device);
}

static void add_removed(struct line *line, const char *const *paths, int count)
{
    for (int i = 0; i < count; i++) {
        if (count > MOST_NAMED && i == MOST_NAMED - 2) {
            add(line, ", %d more", count - 1 - i);
            i = count - 1;
        }
        add(line, "%s%s", i == 0 ? "removed " : i == count - 1 ? " and " : ", ", paths[i]);
    }
}

void print_summary(struct fxb_job *job, const char *verb)
{
    const struct fxb_status status = fxb_job_status(job);
    const char *const *removed;
    const int removed_count = fxb_job_removed(job, &removed);
    if (!status.done && !status.skipped && status.failed < 2 && !removed_count)
        return;
    /* One write, so that parallel bakes do not mix their lines. */
    struct line *line = &(struct line){0};
    add(line, "fxbake: ");
    if (status.done)
        add_work(line, &status, verb);
    if (status.skipped) {
        add_count(line, status.done ? "; " : "", status.skipped, "source");
        add(line, " up to date");
    }
    if (status.failed) {
        add_count(line, status.done || status.skipped ? "; " : "", status.failed, "source");
        add(line, " failed");
    }
    add(line, "%s", removed_count ? "; " : "");
    add_removed(line, removed, removed_count);
    print_line(line->text, NULL, NULL);
}

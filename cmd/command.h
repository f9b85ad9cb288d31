/* A subcommand. A new one is a file that defines its struct, and a row in main.c. */
#ifndef FXB_CMD_COMMAND_H
#define FXB_CMD_COMMAND_H

#include "fxbake.h"
#include "platform/program/program.h"

struct command {
    const char *name, *operands, *summary;
    const char *details; /* for its own --help */
    enum fxb_task task;
    const char *verb; /* of its summary, such as "baked"; NULL if it prints none */
};

extern const struct command bake_command, pack_command, preview_command, validate_command,
    list_command, show_command, schema_command;

/* Gives the job the words that follow the subcommand's name. `words` ends with NULL. */
bool parse_arguments(struct fxb_job *job, char **words, struct fxb_error *err);

/* `commands` ends with NULL. */
void print_overview(const struct command *const *commands);
void print_help(const struct command *command, const struct fxb_job *job);

/* Runs the job under a thread that answers signals, enforces the timeout and shows progress. */
enum fxb_code run_job(struct fxb_job *job);

/* Standard output. */
void print_data(const char *text);
/* Flushes it. Returns 0, or the errno of a write that failed. */
int finish_data(void);

/* Standard error. Any thread may call these. */
void print_error(const struct fxb_error *err);
void print_notice(const char *source, const char *text);
/* It allocates nothing. */
void print_fatal(const char *message);
/* Drivers print about each device that they probe in vain and each cache that they cannot write,
 * and have no common switch for it. */
void mute_driver(bool is_starting);
/* One line, such as "baked 60 frames, 2 files". */
void print_summary(struct fxb_job *job, const char *verb);
/* Only on a terminal. Other messages replace it. */
void show_progress(const struct fxb_status *status);
void clear_progress(void);

#endif

#include "command.h"

#include <stdio.h>
#include <string.h>

static const struct command *const commands[] = {&bake_command,     &pack_command, &preview_command,
                                                 &validate_command, &list_command, &show_command,
                                                 &schema_command,   NULL};

static enum fxb_code run_command(const struct command *command, char **words)
{
    struct fxb_job *job = fxb_job_create(command->task);
    struct fxb_error err;
    enum fxb_code code = FXB_OK;
    if (!parse_arguments(job, words, &err)) {
        print_error(&err);
        code = err.code;
    } else if (fxb_job_is_on(job, "help")) {
        print_help(command, job);
    } else {
        code = run_job(job);
        if (command->verb && !fxb_job_is_on(job, "quiet"))
            print_summary(job, fxb_job_is_on(job, "check") ? "checked" : command->verb);
    }
    fxb_job_free(job);
    return code;
}

static enum fxb_code refuse(const char *word)
{
    struct fxb_error err = {.code = FXB_BAD_INPUT, .hint = "use one of:"};
    if (word)
        snprintf(err.message, sizeof err.message, "there is no command \"%s\"", word);
    else
        snprintf(err.message, sizeof err.message, "a command is missing");
    for (const struct command *const *command = commands; *command; command++) {
        const size_t used = strlen(err.hint);
        snprintf(err.hint + used, sizeof err.hint - used, " %s,%s", (*command)->name,
                 command[1] ? "" : " --help");
    }
    print_error(&err);
    return err.code;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static enum fxb_code dispatch(char **words)
{
    if (!words[0])
        return refuse(NULL);
    if (strcmp(words[0], "--version") == 0) {
        printf("fxbake %s\n", fxb_version());
        return FXB_OK;
    }
    if (asks_for_help(words[0])) {
        if (words[1] && !asks_for_help(words[1]))
            return dispatch((char *[]){words[1], "--help", NULL});
        print_overview(commands);
        return FXB_OK;
    }
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp(words[0], (*command)->name) == 0)
            return run_command(*command, words + 1);
    return refuse(words[0]);
}

int main(int argc, char **argv)
{
    fxb_program_start();
    fxb_set_hooks(&(struct fxb_hooks){.driver = mute_driver, .fatal = print_fatal});
    const enum fxb_code code = dispatch(argv + (argc > 0));
    const int cause = finish_data();
    if (!cause)
        return (int)code;
    /* A reader such as `head` has had enough of a list, and needs no message. */
    fxb_die_if_pipe_closed(cause);
    struct fxb_error err = {.code = FXB_FAILED};
    snprintf(err.message, sizeof err.message, "cannot write to standard output: %s",
             strerror(cause));
    print_error(&err);
    return FXB_FAILED;
}

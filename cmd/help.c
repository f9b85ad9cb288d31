/* --help. The man page and the shell completions are made from this text, so its shape matters:
 * a heading ends in a colon, and two or more spaces part a row's name from its help. */
#include "command.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 30, WIDTH = 100 };

/* Returns the column that it ends in. */
static int print_wrapped(const char *text, int column)
{
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > HELP_COLUMN && column + 1 + length > WIDTH)
            column = printf("\n%*s", HELP_COLUMN, "") - 1;
        column += printf("%s%.*s", column == HELP_COLUMN ? "" : " ", length, text);
        text += length;
    }
    return column;
}

static int print_name(const struct fxb_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->value)
        return column + printf(" %s", option->value);
    const bool is_plain_switch = option->is_switch && !option->choices[2];
    for (int i = 0; !is_plain_switch && option->choices[i]; i++)
        column += printf("%s%s", i ? "|" : option->is_switch ? " [" : " ", option->choices[i]);
    return column + (option->is_switch && !is_plain_switch ? printf("]") : 0);
}

static void print_option(const struct fxb_option *option)
{
    int column = print_name(option);
    if (column + 2 > HELP_COLUMN)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    column = print_wrapped(option->help, HELP_COLUMN);
    if (option->value && option->choices) {
        column = print_wrapped("Any of these, with commas between:", column);
        for (const char *const *choice = option->choices; *choice; choice++)
            column = print_wrapped(*choice, column);
    }
    if (option->def && !(option->is_switch && strcmp(option->def, "false") == 0)) {
        char words[256];
        snprintf(words, sizeof words, "(default: %s)", option->def);
        print_wrapped(words, column);
    }
    printf("\n");
}

void print_help(const struct command *command, const struct fxb_job *job)
{
    printf("Usage: fxbake %s %s\n\n%s\n", command->name, command->operands, command->details);
    const char *group = "";
    for (const struct fxb_option *option = fxb_job_options(job); option->name; option++) {
        if (strcmp(option->group, group) != 0)
            printf("\n%s:\n", group = option->group);
        print_option(option);
    }
}

void print_overview(const struct command *const *commands)
{
    printf("Usage: fxbake COMMAND [ARGUMENT]...\n\n"
           "Bakes visual effects, described in JSON, to PNG sequences, sprite sheets and videos.\n"
           "Start with `fxbake bake liquid-health-bar -o health.png`.\n\n"
           "Commands:\n");
    for (; *commands; commands++)
        printf("  %-12s%s\n", (*commands)->name, (*commands)->summary);
    printf("\nOptions:\n"
           "  -h, --help  Print this help. After a command, print that command's options.\n"
           "  --version   Print the version.\n\n"
           "Exit status:\n"
           "  0  Done.\n"
           "  1  Rendering or writing failed.\n"
           "  2  Bad usage or input, such as a shader error.\n"
           "  3  --check found a difference.\n");
}

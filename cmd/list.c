#include "command.h"

const struct command list_command = {
    .name = "list",
    .operands = "[presets|effects|devices] [--json]",
    .summary = "List the presets, effects or devices.",
    .details = "Prints one row each: name, kind and description. With no word, it lists the\n"
               "presets and the effects.",
    .task = FXB_TASK_LIST,
};

#include "command.h"

const struct command show_command = {
    .name = "show",
    .operands = "NAME",
    .summary = "Print a preset's JSON, or the parameters of an effect or a shader.",
    .details = "NAME is a preset, an effect, or the path of a shader or an effect's manifest.\n"
               "A preset's JSON is a document to save and edit.",
    .task = FXB_TASK_SHOW,
};

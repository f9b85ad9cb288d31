#include "command.h"

const struct command validate_command = {
    .name = "validate",
    .operands = "SOURCE... [OPTION]...",
    .summary = "Check documents and compile their shaders, without rendering.",
    .details = "Does all that bake does with the same arguments, but draws and writes nothing.",
    .task = FXB_TASK_VALIDATE,
    .verb = "validated",
};

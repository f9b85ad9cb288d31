#include "command.h"

const struct command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "Print the JSON Schema of a document, with every built-in effect's parameters.",
    .details = "Save it, and name the file in a document's \"$schema\" for completion in editors.",
    .task = FXB_TASK_SCHEMA,
};

#include "command.h"

const struct command bake_command = {
    .name = "bake",
    .operands = "SOURCE... [-o PATH]... [OPTION]...",
    .summary = "Render documents, shaders, presets or effects to sequences, sheets and videos.",
    .details =
        "Renders each SOURCE: a document, - for one on standard input, a shader file, or the name\n"
        "of a preset or an effect. With no -o, it writes the document's own outputs. A key given\n"
        "as a flag wins over the document's; --no-KEY turns a switch off.",
    .task = FXB_TASK_BAKE,
    .verb = "baked",
};

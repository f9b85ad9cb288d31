#include "command.h"

const struct command preview_command = {
    .name = "preview",
    .operands = "SOURCE... -o PAGE.html [--watch] [OPTION]...",
    .summary = "Write a page that plays the sources in a browser, and keep it fresh as you edit.",
    .details =
        "Bakes each SOURCE into one self-contained HTML page: play, scrub, zoom, and see the\n"
        "sheet, laid out as the first one among the document's outputs. It writes none of those.",
    .task = FXB_TASK_PREVIEW,
    .verb = "previewed",
};

#include "command.h"

const struct command pack_command = {
    .name = "pack",
    .operands = "IMAGE_OR_DIR... -o PATH [OPTION]...",
    .summary = "Make sheets or videos of existing images, or of the frames that shards baked.",
    .details =
        "Takes images of any sizes, and those in folders and their subfolders, in natural order.\n"
        "Names that differ only in a number become an animation. A video needs --fps, unless the\n"
        "frames come from --shard.",
    .task = FXB_TASK_PACK,
    .verb = "packed",
};

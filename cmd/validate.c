#include "command.h"

static enum fxb_code run(struct fxb_job *job)
{
    return run_and_summarise(job, "validated");
}

const struct command validate_command = {
    .name = "validate",
    .operands = "SOURCE... [OPTION]...",
    .summary = "Check documents and compile their shaders, without rendering.",
    .details = "Does all that bake does with the same arguments, but draws and writes nothing.",
    .task = FXB_TASK_VALIDATE,
    .run = run,
};

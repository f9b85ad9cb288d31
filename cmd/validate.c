#include "command.h"

static enum fxb_code run(struct fxb_job *job)
{
    const enum fxb_code code = run_job(job);
    print_summary(job, "validated");
    return code;
}

const struct command validate_command = {
    .name = "validate",
    .operands = "SOURCE... [OPTION]...",
    .summary = "Check documents and compile their shaders, without rendering.",
    .details = "Does all that bake does with the same arguments, but draws and writes nothing.",
    .task = FXB_TASK_VALIDATE,
    .run = run,
};

/* editor SOURCE OUTPUT...: bakes four frames through the library. */
#include <fxbake.h>

#include <stdio.h>

static void report(void *context, const struct fxb_error *err)
{
    fprintf(context, "%s\n", err->message);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return FXB_BAD_INPUT;
    struct fxb_job *job = fxb_job_create(FXB_TASK_BAKE);
    fxb_job_add(job, argv[1]);
    struct fxb_error err;
    bool ok = fxb_job_set(job, "frames", "4", &err);
    for (int i = 2; ok && i < argc; i++)
        ok = fxb_job_set(job, "output", argv[i], &err);
    if (!ok)
        report(stderr, &err);
    const struct fxb_listener listener = {.error = report, .context = stderr};
    const enum fxb_code code = ok ? fxb_job_run(job, &listener) : err.code;
    fxb_job_free(job);
    return (int)code;
}

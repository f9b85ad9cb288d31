#include "bake/entry.h"

#include <inttypes.h>

bool fxb_file_is_as_recorded(const struct fxb_file *file)
{
    return file->hash ? fxb_file_has_hash(file->path, file->size, file->hash)
                      : !fxb_file_exists(file->path);
}

void fxb_entry_fail(struct fxb_job *job, struct fxb_entry *entry, const struct fxb_error *err)
{
    fxb_job_report(job, entry->source, err);
    if (job->request.json || job->task == FXB_TASK_PREVIEW) {
        struct fxb_buffer text = {0};
        fxb_error_describe(err, &text);
        *FXB_APPEND(job->arena, entry->errors.items, entry->errors.count) =
            fxb_buffer_finish(&text, job->arena);
    }
    if (entry->result == FXB_RESULT_FAILED)
        return;
    entry->code = err->code;
    entry->result = FXB_RESULT_FAILED;
    fxb_job_count(job, &(struct fxb_status){.failed = 1});
}

void fxb_entry_fail_with(struct fxb_job *job, struct fxb_entry *entry,
                         const struct fxb_entry *culprit, enum fxb_code code)
{
    struct fxb_error err;
    fxb_error_set(&err, code, entry->source, 0, "it shares an output with %s, which failed",
                  culprit->source);
    fxb_entry_fail(job, entry, &err);
}

static void print_source(const struct fxb_entry *entry, struct fxb_buffer *text)
{
    static const char *const results[] = {"not started", "done", "up to date", "failed"};
    fxb_buffer_text(text, "\n    {\"source\": ");
    fxb_json_print_string(entry->source, text);
    fxb_buffer_printf(text, ", \"result\": \"%s\", \"frames\": %" PRId64 ", \"seconds\": %.4f",
                      entry->code == FXB_DIFFERS ? "differs" : results[entry->result],
                      entry->result == FXB_RESULT_DONE ? entry->frames : 0, entry->seconds);
    fxb_buffer_text(text, ", \"errors\": ");
    fxb_json_print_strings(entry->errors.items, entry->errors.count, text);
    fxb_buffer_text(text, "}");
}

void fxb_print_report(struct fxb_job *job, const struct fxb_entry *entries, int count)
{
    const struct fxb_status status = fxb_job_status(job);
    struct fxb_buffer text = {0};
    fxb_buffer_printf(&text, "{\n  \"status\": %d,\n  \"device\": ", (int)job->code);
    if (status.device[0])
        fxb_json_print_string(status.device, &text);
    else
        fxb_buffer_text(&text, "null");
    fxb_buffer_printf(&text,
                      ",\n  \"threads\": %d,\n  \"frames\": %" PRId64 ",\n  \"bytes\": %" PRId64
                      ",\n  \"timings\": {\"total\": %.4f, \"device_start\": %.4f},\n"
                      "  \"sources\": [",
                      fxb_job_threads(job), status.frames, status.bytes, status.seconds,
                      job->device_seconds);
    for (int i = 0; i < count; i++) {
        fxb_buffer_text(&text, i ? "," : "");
        print_source(&entries[i], &text);
    }
    fxb_buffer_text(&text, "\n  ],\n  \"outputs\": [");
    const char *comma = "";
    for (const struct fxb_entry *entry = entries; entry < entries + count; entry++) {
        for (int i = 0; entry->result != FXB_RESULT_FAILED && i < entry->outputs.count; i++) {
            fxb_buffer_printf(&text, "%s\n    {\"path\": ", comma);
            fxb_json_print_string(entry->outputs.items[i].path, &text);
            fxb_buffer_printf(
                &text, ", \"bytes\": %" PRIu64 ", \"source\": ", entry->outputs.items[i].size);
            fxb_json_print_string(entry->source, &text);
            fxb_buffer_text(&text, "}");
            comma = ",";
        }
    }
    fxb_buffer_text(&text, "\n  ]\n}\n");
    fxb_job_print(job, &text);
}

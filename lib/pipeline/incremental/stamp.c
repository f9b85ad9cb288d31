#include "pipeline/incremental/stamp.h"

#include "base/limits.h"
#include "pipeline/incremental/build_id.h"
#include "pipeline/incremental/depfile.h"
#include "platform/disk.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool read_hash(const struct fxb_json *json, uint64_t *out)
{
    if (!fxb_json_is(json, FXB_JSON_STRING))
        return false;
    *out = strtoull(json->string, NULL, 16);
    return true;
}

static bool is_hash(const struct fxb_json *json, uint64_t wanted)
{
    uint64_t hash;
    return read_hash(json, &hash) && hash == wanted;
}

static bool read_count(const struct fxb_json *json, double limit, uint64_t *out)
{
    if (!fxb_json_is(json, FXB_JSON_NUMBER) || json->number < 0 || json->number > limit)
        return false;
    *out = (uint64_t)json->number;
    return true;
}

/* An array of a path and `count` more items. */
static bool is_row(const struct fxb_json *json, int count)
{
    return json->type == FXB_JSON_ARRAY && json->count == count + 1 &&
           json->items[0]->type == FXB_JSON_STRING;
}

static bool read_files(struct fxb_arena *arena, const struct fxb_json *list, struct fxb_files *out)
{
    if (!fxb_json_is(list, FXB_JSON_ARRAY))
        return false;
    *out = (struct fxb_files){FXB_NEW(arena, struct fxb_file, list->count), list->count};
    for (int i = 0; i < list->count; i++) {
        const struct fxb_json *row = list->items[i];
        struct fxb_file *file = &out->items[i];
        if (!is_row(row, 2) || !read_count(row->items[1], 1e18, &file->size) ||
            !read_hash(row->items[2], &file->hash))
            return false;
        file->path = row->items[0]->string;
    }
    return true;
}

/* A lone file's row is its path and hash. A series has the rest of its fields after those. */
static bool read_file_set(const struct fxb_json *row, struct fxb_file_set *out)
{
    const bool is_lone = is_row(row, 1);
    if (!(is_lone || is_row(row, 5)) || !read_hash(row->items[1], &out->hash))
        return false;
    out->series = (struct fxb_series){row->items[0]->string, .count = 1};
    if (is_lone)
        return true;
    uint64_t digits, first, count;
    if (row->items[2]->type != FXB_JSON_STRING ||
        !read_count(row->items[3], FXB_LONGEST_NAME, &digits) ||
        !read_count(row->items[4], 1e15, &first) ||
        !read_count(row->items[5], FXB_MAX_FRAMES, &count))
        return false;
    out->series = (struct fxb_series){row->items[0]->string, row->items[2]->string, (int)digits,
                                      (int)count, (int64_t)first};
    return true;
}

static bool read_file_sets(struct fxb_arena *arena, const struct fxb_json *list,
                           struct fxb_file_sets *out)
{
    if (!fxb_json_is(list, FXB_JSON_ARRAY))
        return false;
    *out = (struct fxb_file_sets){FXB_NEW(arena, struct fxb_file_set, list->count), list->count};
    for (int i = 0; i < list->count; i++)
        if (!read_file_set(list->items[i], &out->items[i]))
            return false;
    return true;
}

static bool read_record(struct fxb_arena *arena, const struct fxb_json *record,
                        struct fxb_entry *entry)
{
    const struct fxb_json *places = fxb_json_get(record, "places");
    uint64_t number;
    if (!fxb_json_is(places, FXB_JSON_ARRAY) ||
        !read_hash(fxb_json_get(record, "group"), &entry->group_hash) ||
        !read_count(fxb_json_get(record, "frames"), FXB_MAX_FRAMES, &number) ||
        !read_files(arena, fxb_json_get(record, "inputs"), &entry->inputs) ||
        !read_file_sets(arena, fxb_json_get(record, "outputs"), &entry->outputs))
        return false;
    entry->frames = (int64_t)number;
    for (int i = 0; i < places->count; i++) {
        const struct fxb_json *row = places->items[i];
        /* Neither standard stream keeps what went through it. */
        if (!is_row(row, 1) || !read_count(row->items[1], FXB_SHARING_RENAME, &number) ||
            strcmp(row->items[0]->string, "-") == 0)
            return false;
        *FXB_APPEND(arena, entry->places, entry->place_count) =
            (struct fxb_place){row->items[0]->string, (enum fxb_sharing)number};
    }
    return strcmp(entry->source, "-") != 0;
}

struct input_check {
    const struct fxb_file *file;
    bool holds;
};

/* Each input is read once, however many records name it. */
struct input_checks {
    struct fxb_arena *arena;
    struct fxb_pool *pool;
    struct fxb_entry *recorded;
    struct fxb_map by_path;
    struct input_check **items;
    int count;
};

static void add_checks(struct input_checks *checks, const struct fxb_files *files)
{
    for (const struct fxb_file *file = files->items; file < files->items + files->count; file++) {
        if (fxb_map_get(&checks->by_path, file->path))
            continue;
        struct input_check *check = FXB_NEW(checks->arena, struct input_check, 1);
        check->file = file;
        fxb_map_put(&checks->by_path, checks->arena, file->path, check);
        *FXB_APPEND(checks->arena, checks->items, checks->count) = check;
    }
}

static void judge_input(void *context, int index)
{
    struct input_check *check = ((struct input_checks *)context)->items[index];
    check->holds = fxb_file_is_as_recorded(check->file);
}

static bool all_hold(const struct input_checks *checks, const struct fxb_files *files)
{
    for (int i = 0; i < files->count; i++) {
        const struct input_check *check = fxb_map_get(&checks->by_path, files->items[i].path);
        if (!check->holds || check->file->hash != files->items[i].hash)
            return false;
    }
    return true;
}

static void judge_record(void *context, int index)
{
    const struct input_checks *checks = context;
    struct fxb_entry *entry = &checks->recorded[index];
    bool holds = entry->result == FXB_RESULT_FRESH && all_hold(checks, &entry->inputs);
    for (int i = 0; holds && i < entry->outputs.count; i++)
        holds = fxb_file_set_is_on_disk(&entry->outputs.items[i], checks->pool);
    entry->result = holds ? FXB_RESULT_FRESH : FXB_RESULT_PENDING;
}

/* NULL unless the stamp is from this build, with these options. */
static const struct fxb_json *load_records(struct fxb_job *job)
{
    struct fxb_load load = {.arena = job->arena};
    const struct fxb_source *source;
    const struct fxb_json *stamp;
    struct fxb_error ignored;
    if (!fxb_load_file(&load, job->request.stamp, FXB_MAX_ASSET_BYTES, &source, &ignored) ||
        !fxb_json_parse(job->arena, source, &stamp, &ignored) ||
        !is_hash(fxb_json_get(stamp, "build"), fxb_build_id()) ||
        !is_hash(fxb_json_get(stamp, "options"), job->options_hash))
        return NULL;
    const struct fxb_json *records = fxb_json_get(stamp, "sources");
    return fxb_json_is(records, FXB_JSON_OBJECT) ? records : NULL;
}

void fxb_stamp_read(struct fxb_job *job, struct fxb_preflight *preflight, struct fxb_pool *pool)
{
    const struct fxb_json *records = job->request.stamp ? load_records(job) : NULL;
    if (!records)
        return;
    struct input_checks checks = {.arena = fxb_arena_create(), .pool = pool};
    struct fxb_map by_source = {0};
    for (int i = 0; i < records->count; i++)
        fxb_map_put(&by_source, checks.arena, records->items[i]->key, (void *)records->items[i]);

    struct fxb_entry *recorded = checks.recorded =
        FXB_NEW(checks.arena, struct fxb_entry, preflight->count);
    for (int i = 0; i < preflight->count; i++) {
        recorded[i] = preflight->entries[i];
        if (!read_record(job->arena, fxb_map_get(&by_source, recorded[i].source), &recorded[i]))
            continue;
        recorded[i].result = FXB_RESULT_FRESH;
        add_checks(&checks, &recorded[i].inputs);
    }
    fxb_pool_for(pool, checks.count, judge_input, &checks);
    fxb_pool_for(pool, preflight->count, judge_record, &checks);
    for (int i = 0; i < preflight->count; i++)
        if (recorded[i].result == FXB_RESULT_FRESH)
            preflight->entries[i] = recorded[i];
    fxb_arena_free(checks.arena);
}

/* Make and Ninja then take it for older than any input. To Ninja a time of 0 means no file. */
static bool make_old(const char *path)
{
    return fxb_disk_backdate(path, 1);
}

static bool is_stamp(struct fxb_bytes file)
{
    return fxb_bytes_match(file, "{\"build\": \"*\", \"options\": \"*\", \"sources\": {");
}

static bool claim(const struct fxb_preflight *preflight, struct fxb_transaction *transaction,
                  const char *path, fxb_recogniser *is_ours, struct fxb_error *err)
{
    if (path && fxb_map_get(&preflight->places, path))
        return fxb_reject(err, path, "an output goes to this path too");
    return !path || fxb_transaction_claim_derived(transaction, path, NULL, is_ours, err);
}

bool fxb_stamp_begin(const struct fxb_job *job, const struct fxb_preflight *preflight,
                     struct fxb_transaction *transaction, struct fxb_error *err)
{
    const struct fxb_request *request = &job->request;
    bool is_fresh = true;
    for (int i = 0; i < preflight->count; i++)
        is_fresh &= preflight->entries[i].result == FXB_RESULT_FRESH;
    if (!claim(preflight, transaction, request->depfile, fxb_depfile_is_ours, err) ||
        !claim(preflight, transaction, request->stamp, is_stamp, err))
        return false;
    if (request->stamp && !is_fresh)
        make_old(request->stamp);
    return true;
}

static void print_inputs(const struct fxb_files *files, struct fxb_buffer *text)
{
    fxb_buffer_text(text, ",\n  \"inputs\": [");
    for (int i = 0; i < files->count; i++) {
        fxb_buffer_text(text, i ? ",\n    [" : "[");
        fxb_json_print_string(files->items[i].path, text);
        fxb_buffer_printf(text, ", %" PRIu64 ", \"%016" PRIx64 "\"]", files->items[i].size,
                          files->items[i].hash);
    }
    fxb_buffer_text(text, "]");
}

static void print_outputs(const struct fxb_file_sets *sets, struct fxb_buffer *text)
{
    fxb_buffer_text(text, ",\n  \"outputs\": [");
    for (int i = 0; i < sets->count; i++) {
        const struct fxb_series *series = &sets->items[i].series;
        fxb_buffer_text(text, i ? ",\n    [" : "[");
        fxb_json_print_string(series->prefix, text);
        fxb_buffer_printf(text, ", \"%016" PRIx64 "\"", sets->items[i].hash);
        if (series->suffix) {
            fxb_buffer_text(text, ", ");
            fxb_json_print_string(series->suffix, text);
            fxb_buffer_printf(text, ", %d, %" PRId64 ", %d", series->digits, series->first,
                              series->count);
        }
        fxb_buffer_text(text, "]");
    }
    fxb_buffer_text(text, "]");
}

static void print_record(const struct fxb_entry *entry, struct fxb_buffer *text)
{
    fxb_json_print_string(entry->source, text);
    fxb_buffer_printf(text,
                      ": {\"group\": \"%016" PRIx64 "\", \"frames\": %" PRId64 ", \"places\": [",
                      entry->group_hash, entry->frames);
    for (int i = 0; i < entry->place_count; i++) {
        fxb_buffer_text(text, i ? ", [" : "[");
        fxb_json_print_string(entry->places[i].key, text);
        fxb_buffer_printf(text, ", %d]", (int)entry->places[i].sharing);
    }
    fxb_buffer_text(text, "]");
    print_inputs(&entry->inputs, text);
    print_outputs(&entry->outputs, text);
    fxb_buffer_text(text, "}");
}

/* Returns how many entries it recorded. */
static int print_stamp(const struct fxb_job *job, const struct fxb_preflight *preflight,
                       struct fxb_buffer *text)
{
    int count = 0;
    fxb_buffer_printf(
        text, "{\"build\": \"%016" PRIx64 "\", \"options\": \"%016" PRIx64 "\", \"sources\": {",
        fxb_build_id(), job->options_hash);
    for (int i = 0; i < preflight->count; i++) {
        const struct fxb_entry *entry = &preflight->entries[i];
        if (entry->result != FXB_RESULT_DONE && entry->result != FXB_RESULT_FRESH)
            continue;
        fxb_buffer_text(text, count++ ? ",\n" : "\n");
        print_record(entry, text);
    }
    fxb_buffer_text(text, "\n}}\n");
    return count;
}

static bool stage_text(struct fxb_transaction *transaction, const char *path,
                       struct fxb_buffer *text, struct fxb_error *err)
{
    return fxb_transaction_write(transaction, path, text->size ? text->data : "", text->size, err);
}

/* It is published looking old, so that no moment of a failed bake leaves it looking fresh. */
static bool stage_stamp(struct fxb_job *job, struct fxb_transaction *transaction,
                        struct fxb_buffer *text, struct fxb_error *err)
{
    const char *path = job->request.stamp;
    return stage_text(transaction, path, text, err) &&
           (make_old(fxb_transaction_file(transaction, job->arena, path).staged_path) ||
            fxb_fail(err, path, "cannot set the file's time: %s", strerror(errno)));
}

bool fxb_stamp_end(struct fxb_job *job, const struct fxb_preflight *preflight,
                   struct fxb_transaction *transaction, struct fxb_error *err)
{
    const char *stamp = job->request.stamp, *depfile = job->request.depfile;
    const bool is_success = job->code == FXB_OK;
    struct fxb_buffer records = {0}, rules = {0};
    if (stamp && !print_stamp(job, preflight, &records))
        stamp = NULL;
    const bool ok = (!depfile || !is_success ||
                     (fxb_depfile_print(job, preflight, &rules, err) &&
                      stage_text(transaction, depfile, &rules, err))) &&
                    (!stamp || stage_stamp(job, transaction, &records, err)) &&
                    fxb_transaction_publish(transaction, err);
    fxb_buffer_free(&records);
    fxb_buffer_free(&rules);
    return ok;
}

bool fxb_stamp_touch(const struct fxb_job *job, struct fxb_error *err)
{
    const char *stamp = job->request.stamp;
    return !stamp || job->code != FXB_OK || fxb_disk_touch(stamp) ||
           fxb_fail(err, stamp, "cannot set the file's time: %s", strerror(errno));
}

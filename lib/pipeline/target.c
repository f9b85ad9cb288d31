#include "pipeline/target.h"

#include "base/path.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>

static const char *const placeholders[] = {"{name}", "{clip}", "{dir}"};

/* Other braces are plain text, but a near miss is surely a slip. */
static bool check_placeholders(struct fxb_arena *arena, const struct fxb_json *path,
                               struct fxb_error *err)
{
    for (const char *open = path->string; (open = strchr(open, '{')); open++) {
        struct fxb_suggestion suggestion = {
            .typed = fxb_format(arena, "%.*s", (int)strcspn(open, "}") + 1, open)};
        for (size_t i = 0; i < FXB_COUNT(placeholders); i++)
            fxb_suggestion_offer(&suggestion, placeholders[i]);
        if (suggestion.best[0] && strcmp(suggestion.best, suggestion.typed) != 0)
            return fxb_json_reject(err, path, "%s stands for nothing", suggestion.typed) ||
                   fxb_suggestion_hint(&suggestion, err);
    }
    return true;
}

uint64_t fxb_hash_keys(const struct fxb_json *object)
{
    uint64_t sum = 0;
    for (int i = 0; object && i < object->count; i++) {
        struct fxb_buffer text = {0};
        fxb_json_print(object->items[i], &text);
        if (strcmp(object->items[i]->key, "path") != 0)
            sum += fxb_hash_text(text.data, fxb_hash_text(object->items[i]->key, 0));
        fxb_buffer_free(&text);
    }
    return sum;
}

const struct fxb_json *fxb_frames_json(struct fxb_arena *arena, int count,
                                       const struct fxb_json *place)
{
    return count ? fxb_json_new_number(arena, count, place) : NULL;
}

static bool check_grid_is_filled(const struct fxb_job *job, const struct fxb_output_spec *spec,
                                 struct fxb_error *err)
{
    const struct fxb_json *frames = fxb_json_get(job->document_keys, "frames");
    const struct fxb_output *output = &spec->output;
    return !frames || !output->grid[0] || frames->number == output->frames ||
           fxb_json_reject(err, frames, "a grid of %dx%d has %d frames, not %.0f", output->grid[0],
                           output->grid[1], output->frames, frames->number);
}

bool fxb_output_specs_read(const struct fxb_job *job, struct fxb_arena *arena,
                           const struct fxb_json *outputs, struct fxb_output_specs *out,
                           struct fxb_error *err)
{
    const struct fxb_request *request = &job->request;
    *out = (struct fxb_output_specs){.count = outputs ? outputs->count : request->output.count};
    out->items = FXB_NEW(arena, struct fxb_output_spec, out->count);
    for (int i = 0; i < out->count; i++) {
        const struct fxb_json *object =
            outputs
                ? outputs->items[i]
                : fxb_json_with(arena, NULL, "path",
                                fxb_field_argument(arena, fxb_field_find(fxb_output_fields, "path"),
                                                   "-o", request->output.items[i]));
        struct fxb_output_spec *spec = &out->items[i];
        if (!fxb_output_parse(arena, object, job->output_keys, !isnan(request->at), &spec->output,
                              &out->flags_used, err))
            return false;
        spec->place = fxb_json_get(object, "path");
        spec->is_own = outputs != NULL;
        spec->size = spec->output.size[0] ? fxb_json_get(object, "size") : NULL;
        spec->frames = fxb_frames_json(arena, spec->output.frames, spec->place);
        if (!check_grid_is_filled(job, spec, err))
            return false;
        spec->keys_hash = fxb_hash_keys(object) + 3 * fxb_hash_keys(job->output_keys);
        if (!check_placeholders(arena, spec->place, err))
            return false;
        if (spec->output.kind == FXB_OUTPUT_RAW && (request->json || request->check))
            return fxb_json_reject(err, spec->place, "%s",
                                   request->json ? "raw frames and --json cannot share standard "
                                                   "output"
                                                 : "--check needs a file to compare with");
        if (request->shard && spec->output.kind != FXB_OUTPUT_SEQUENCE)
            return fxb_json_reject(err, spec->place, "a shard writes only sequences, not \"%s\"",
                                   spec->output.path) ||
                   fxb_hint(err, "bake the shards to a folder with -o frames/, then join them "
                                 "with `fxbake pack`");
    }
    return true;
}

bool fxb_check_flags_used(const struct fxb_job *job, uint64_t flags_used, struct fxb_error *err)
{
    for (int i = 0; job->output_keys && i < job->output_keys->count; i++) {
        const struct fxb_json *flag = job->output_keys->items[i];
        if (flags_used >> i & 1)
            continue;
        struct fxb_buffer owners = {0};
        fxb_output_describe_applies(fxb_field_find(fxb_output_fields, flag->key)->applies, &owners);
        fxb_json_error(err, flag, false, "this fits none of the outputs");
        fxb_error_hint(err, "it is only for %s", owners.data);
        fxb_buffer_free(&owners);
        return false;
    }
    return true;
}

/* A name is the user's text: in a path it may not name a folder, nor a frame number. */
static void add_name(struct fxb_buffer *path, const char *name)
{
    const size_t start = path->size;
    const bool is_dots = strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
    fxb_buffer_text(path, name[0] ? name : "_");
    char *added = path->data + start;
    for (char *at = added; *at; at++)
        if (is_dots || strchr(fxb_not_in_names, *at) || (unsigned char)*at < ' ')
            *at = '_';
    for (struct fxb_number_slot slot; fxb_number_slot_find(added, &slot);)
        added[slot.offset] = '_';
}

static void add_expanded(struct fxb_buffer *path, const char *from, const char *end,
                         const struct fxb_path_names *names)
{
    const char *const values[] = {names->name, names->clip, names->dir};
    while (from < end) {
        size_t i = 0;
        while (i < FXB_COUNT(values) &&
               strncmp(from, placeholders[i], strlen(placeholders[i])) != 0)
            i++;
        if (i == FXB_COUNT(values)) {
            fxb_buffer_add(path, from++, 1);
            continue;
        }
        if (strcmp(placeholders[i], "{dir}") == 0)
            fxb_buffer_text(path, values[i]);
        else
            add_name(path, values[i]);
        from += strlen(placeholders[i]);
    }
}

/* `added`, unless empty, goes before the frame number or the extension. */
static const char *expand(const struct fxb_job *job, struct fxb_arena *arena,
                          const struct fxb_output *output, const struct fxb_path_names *names,
                          const char *added)
{
    const char *pattern = output->path;
    if (output->kind == FXB_OUTPUT_RAW)
        return pattern;
    if (fxb_path_ends_with(pattern, "/")) {
        pattern = fxb_format(arena, "%s%%04d.png", pattern);
        added = names->animation;
    }
    struct fxb_number_slot slot;
    const bool is_numbered = fxb_number_slot_find(pattern, &slot);
    const char *split = is_numbered ? pattern + slot.offset : fxb_path_extension(pattern);
    struct fxb_buffer path = {0};
    add_expanded(&path, pattern, split, names);
    if (added[0]) {
        fxb_buffer_text(&path, split == pattern || strchr("/_-.", split[-1]) ? "" : "_");
        add_name(&path, added);
        fxb_buffer_text(&path, is_numbered ? "_" : "");
    }
    add_expanded(&path, split, split + strlen(split), names);
    const char *expanded = fxb_buffer_finish(&path, arena);
    while (strncmp(expanded, "./", 2) == 0)
        expanded += 1 + strspn(expanded + 1, "/");
    return job->request.out_dir ? fxb_path_join(arena, job->request.out_dir, expanded) : expanded;
}

struct fxb_output_target fxb_output_target_make(const struct fxb_job *job, struct fxb_arena *arena,
                                                const struct fxb_output_spec *spec,
                                                const struct fxb_path_names *names)
{
    const struct fxb_output *output = &spec->output;
    struct fxb_output_target target = {.spec = spec};
    target.path = target.key = expand(job, arena, output, names, "");
    if (output->kind == FXB_OUTPUT_SHEET || output->kind == FXB_OUTPUT_RAW) {
        target.sharing = FXB_SHARING_JOIN;
        return target;
    }
    if (strstr(output->path, "{clip}") || fxb_path_ends_with(output->path, "/"))
        return target;
    if (names->is_one_of_many)
        target.path = expand(job, arena, output, names, names->clip);
    if (spec->is_own || strstr(output->path, "{name}")) {
        target.key = target.path;
    } else {
        target.sharing = FXB_SHARING_RENAME;
        target.renamed = expand(job, arena, output, names, names->animation);
    }
    return target;
}

const char *fxb_frame_path(struct fxb_arena *arena, const struct fxb_output *output, int number)
{
    struct fxb_series series = {.first = output->start_number};
    char path[FXB_PATH_SIZE];
    if (output->kind != FXB_OUTPUT_SEQUENCE ||
        !fxb_series_from_pattern(arena, output->path, &series))
        return output->path;
    return fxb_format(arena, "%s", fxb_series_path(&series, number, path));
}

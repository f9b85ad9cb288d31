#include "commands/preview/data.h"

#include "base/base64.h"
#include "base/limits.h"
#include "base/path.h"
#include "output/box.h"

#include <inttypes.h>
#include <string.h>

/* Leaves room for a packed frame's extrusion and padding. */
enum { CELL_MARGIN = 8 };

const char *const fxb_preview_keys[] = {
    "layout",  "grid", "columns",   "max_size",   "power_of_two",    "crop", "padding",
    "extrude", "maps", "map_scale", "normal_map", "normal_strength", NULL};

/* *out is NULL if the document has no sheet among its outputs. */
static bool find_own_sheet(struct fxb_plan *plan, const struct fxb_json **out,
                           struct fxb_error *err)
{
    const struct fxb_json *outputs = plan->document->settings.outputs;
    *out = NULL;
    for (int i = 0; outputs && i < outputs->count; i++) {
        struct fxb_output output;
        if (!fxb_output_parse(plan->load.arena, outputs->items[i], NULL, false, &output, NULL, err))
            return false;
        if (!*out && output.kind == FXB_OUTPUT_SHEET)
            *out = outputs->items[i];
    }
    return true;
}

bool fxb_preview_choose_outputs(const struct fxb_job *job, struct fxb_plan *plan,
                                struct fxb_error *err)
{
    struct fxb_arena *arena = plan->load.arena;
    const struct fxb_json *own;
    int size[2];
    if (!find_own_sheet(plan, &own, err) ||
        !fxb_document_pixels(&plan->document->settings, 1, size, err))
        return false;
    /* Only premultiplied alpha keeps additive light. A path of its own shares it with no source. */
    const struct fxb_json *sheet = fxb_json_argument(
        arena, plan->source,
        fxb_format(arena,
                   "{\"path\": \".fxbake-preview/%" PRIx64 ".png\", \"alpha\": \"premultiplied\", "
                   "\"compression\": \"%s\"}",
                   fxb_hash_text(plan->source, 0), job->request.watch ? "fast" : "balanced"));
    for (const char *const *key = fxb_preview_keys; *key; key++)
        sheet = fxb_json_with(arena, sheet, *key, fxb_json_get(own, *key));
    struct fxb_json *list = fxb_json_new(arena, FXB_JSON_ARRAY, sheet);
    fxb_json_add(arena, list, NULL, sheet);
    if (!fxb_output_specs_read(job, arena, list, &plan->specs, err))
        return false;

    struct fxb_output_spec *spec = plan->specs.items;
    spec->is_own = false;
    /* What will become a video may be larger than a sheet's page. */
    if (!own && !spec->output.grid[0] && !fxb_json_get(job->output_keys, "max_size"))
        spec->output.max_size =
            MAX(spec->output.max_size, MIN(MAX(size[0], size[1]) + CELL_MARGIN, FXB_MAX_SIDE));
    return true;
}

/* Appends the staged files with this ending: JSON files as an array, in the order of their pages,
 * and images as an object, by name. */
static bool add_files(struct fxb_output_group *group, const char *ending, struct fxb_buffer *text,
                      struct fxb_error *err)
{
    const struct fxb_file_sets sets = fxb_transaction_file_sets(group->transaction);
    const bool is_image = strcmp(ending, ".png") == 0;
    const char *before = is_image ? "{" : "[";
    for (int i = 0; i < sets.count; i++) {
        const char *path = sets.items[i].series.prefix;
        if (!fxb_path_ends_with(path, ending))
            continue;
        struct fxb_load load = {.arena = fxb_arena_create()};
        const struct fxb_source *file;
        const bool ok = fxb_load_file(
            &load, fxb_transaction_file(group->transaction, load.arena, path).staged_path,
            FXB_MAX_ASSET_BYTES, &file, err);
        fxb_buffer_text(text, before);
        if (ok && is_image) {
            fxb_json_print_string(fxb_path_name(path), text);
            fxb_buffer_text(text, ": \"data:image/png;base64,");
            fxb_buffer_base64(text, (const uint8_t *)file->bytes, file->size);
            fxb_buffer_text(text, "\"");
        } else if (ok) {
            fxb_buffer_add(text, file->bytes, file->size);
        }
        fxb_arena_free(load.arena);
        if (!ok)
            return false;
        before = ",";
    }
    fxb_buffer_text(text, is_image ? "}" : "]");
    return true;
}

bool fxb_preview_data_make(struct fxb_output_group *group, struct fxb_error *err)
{
    const struct fxb_plan *plan = group->leader->plan;
    const struct fxb_settings *settings = &plan->parts->document->settings;
    struct fxb_buffer *text = &group->leader->preview_data;
    fxb_buffer_text(text, "{\"name\": ");
    fxb_json_print_string(settings->name, text);
    fxb_buffer_text(text, ", \"description\": ");
    fxb_json_print_string(settings->description ? settings->description : "", text);
    fxb_buffer_printf(text, ", \"first\": %d, \"start\": %.10g, \"notices\": ", plan->parts->first,
                      settings->start);
    fxb_json_print_strings(plan->load.notices, plan->load.notice_count, text);
    fxb_buffer_text(text, ", \"clips\": [");
    for (int i = 0; i < plan->part_count; i++) {
        fxb_buffer_text(text, i ? ", {\"name\": " : "{\"name\": ");
        fxb_json_print_string(plan->parts[i].clip->name, text);
        fxb_buffer_text(text, ", \"animation\": ");
        fxb_json_print_string(plan->parts[i].clip->animation, text);
        fxb_buffer_text(text, "}");
    }
    fxb_buffer_text(text, "], \"sheets\": ");
    if (!add_files(group, ".json", text, err))
        return false;
    fxb_buffer_text(text, ", \"images\": ");
    if (!add_files(group, ".png", text, err))
        return false;
    fxb_buffer_text(text, "}");
    return true;
}

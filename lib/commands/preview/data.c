#include "commands/preview/data.h"

#include "base/base64.h"
#include "base/limits.h"
#include "base/path.h"
#include "commands/preview/sheet.h"

#include <stdio.h>
#include <string.h>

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
        if (!ok) {
            snprintf(err->file, sizeof err->file, "%s", group->leader->source);
            return false;
        }
        before = ",";
    }
    fxb_buffer_text(text, is_image ? "}" : "]");
    return true;
}

static void add_clip(const struct fxb_plan_part *part, struct fxb_buffer *text)
{
    const struct fxb_settings *settings = &part->document->settings;
    const struct fxb_clip_info *info = &part->clip_outputs->info;
    const double frame = part->timing ? part->timing->frames[part->first] : part->first;
    fxb_buffer_text(text, "{\"name\": ");
    fxb_json_print_string(part->clip->name, text);
    fxb_buffer_text(text, ", \"animation\": ");
    fxb_json_print_string(part->clip->animation, text);
    fxb_buffer_printf(text, ", \"first\": %d, \"start\": %.10g", part->first,
                      settings->start + frame / fxb_rate_number(settings->fps));
    for (int i = 0; info->starts && i <= info->count; i++)
        fxb_buffer_printf(text, "%s%.10g", i ? ", " : ", \"starts\": [", fxb_clip_start(info, i));
    fxb_buffer_text(text, info->starts ? "]}" : "}");
}

bool fxb_preview_data_make(struct fxb_output_group *group, struct fxb_error *err)
{
    const struct fxb_plan *plan = group->leader->plan;
    const struct fxb_settings *settings = &plan->parts->document->settings;
    struct fxb_buffer *text = &group->leader->preview_data;
    fxb_preview_adopt_notices(group);
    fxb_buffer_text(text, "{\"name\": ");
    fxb_json_print_string(settings->name, text);
    fxb_buffer_text(text, ", \"description\": ");
    fxb_json_print_string(settings->description ? settings->description : "", text);
    fxb_buffer_text(text, ", \"notices\": ");
    fxb_json_print_strings(plan->load.notices, plan->load.notice_count, text);
    fxb_buffer_text(text, ", \"clips\": [");
    for (int i = 0; i < plan->part_count; i++) {
        fxb_buffer_text(text, i ? ", " : "");
        add_clip(&plan->parts[i], text);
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

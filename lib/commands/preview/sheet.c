#include "commands/preview/sheet.h"

#include "base/limits.h"
#include "output/box.h"

#include <inttypes.h>
#include <string.h>

#define FOLDER ".fxbake-preview/"

/* Leaves room for a packed frame's extrusion and padding. */
enum { CELL_MARGIN = 8 };

const char *const fxb_preview_keys[] = {
    "trim_blank",      "spacing",      "layout",    "grid",         "columns",
    "max_size",        "power_of_two", "crop",      "padding",      "extrude",
    "nine_slice",      "maps",         "map_scale", "motion_scale", "normal_map",
    "normal_strength", "normal_green", NULL};
/* These shape a sheet too, but as flags they are the document's. */
static const char *const format_keys[] = {"density", "size", "frames", NULL};

struct own_sheet {
    const struct fxb_json *json; /* NULL if the document has no sheet among its outputs */
    struct fxb_output output;
};

static bool find_own_sheet(struct fxb_plan *plan, struct own_sheet *out, struct fxb_error *err)
{
    const struct fxb_json *outputs = plan->document->settings.outputs;
    *out = (struct own_sheet){0};
    for (int i = 0; outputs && i < outputs->count; i++) {
        struct fxb_output output;
        if (!fxb_output_parse(plan->load.arena, outputs->items[i], NULL, false, &output, NULL, err))
            return false;
        if (!out->json && output.kind == FXB_OUTPUT_SHEET)
            *out = (struct own_sheet){outputs->items[i], output};
    }
    return true;
}

static const struct fxb_json *with_keys(struct fxb_arena *arena, const struct fxb_json *object,
                                        const struct fxb_json *from, const char *const *keys)
{
    for (; *keys; keys++)
        object = fxb_json_with(arena, object, *keys, fxb_json_get(from, *keys));
    return object;
}

bool fxb_preview_choose_outputs(const struct fxb_job *job, struct fxb_plan *plan,
                                struct fxb_error *err)
{
    struct fxb_arena *arena = plan->load.arena;
    struct own_sheet own;
    int size[2];
    if (!find_own_sheet(plan, &own, err) ||
        !fxb_document_pixels(&plan->document->settings, 1, size, err))
        return false;
    const bool is_per_clip = own.json && strstr(own.output.path, "{clip}");
    /* Only premultiplied alpha keeps additive light. A path of its own shares it with no source. */
    const struct fxb_json *sheet = fxb_json_argument(
        arena, plan->source,
        fxb_format(arena,
                   "{\"path\": \"" FOLDER "%" PRIx64 "%s.png\", \"alpha\": \"premultiplied\", "
                   "\"compression\": \"%s\"}",
                   fxb_hash_text(plan->source, 0), is_per_clip ? "-{clip}" : "",
                   job->request.watch ? "fast" : "balanced"));
    sheet = with_keys(arena, sheet, own.json, fxb_preview_keys);
    sheet = with_keys(arena, sheet, own.json, format_keys);
    struct fxb_json *list = fxb_json_new(arena, FXB_JSON_ARRAY, sheet);
    fxb_json_add(arena, list, NULL, sheet);
    if (!fxb_output_specs_read(job, arena, list, &plan->specs, err))
        return false;

    struct fxb_output_spec *spec = plan->specs.items;
    spec->is_own = false;
    if (own.json) {
        spec->place = own.json;
        spec->output.block = fxb_output_block(&own.output);
        spec->output.astc_block = own.output.astc_block;
    } else if (!spec->output.grid[0] && !fxb_json_get(job->output_keys, "max_size")) {
        /* What will become a video may be larger than a sheet's page. */
        spec->output.max_size =
            MAX(spec->output.max_size, MIN(MAX(size[0], size[1]) + CELL_MARGIN, FXB_MAX_SIDE));
    }
    return true;
}

void fxb_preview_place_error(const struct fxb_output_group *group, struct fxb_error *err)
{
    if (strncmp(err->file, FOLDER, strlen(FOLDER)) != 0)
        return;
    const struct fxb_error cause = *err;
    const struct fxb_json *place = group->outputs[0]->spec->place;
    if (place->source->is_argument)
        fxb_error_set(err, cause.code, group->leader->source, 0, "%s", cause.message);
    else
        fxb_json_error(err, place, false, "%s", cause.message);
    err->code = cause.code;
    fxb_error_hint(err, "%s", cause.hint);
}

void fxb_preview_adopt_notices(const struct fxb_output_group *group)
{
    for (int i = 0; i < group->output_count; i++) {
        struct fxb_load *load = &group->outputs[i]->load;
        const char *prefix =
            fxb_format(load->arena, "%s: ", group->outputs[i]->sink_queue.sink.output.path);
        for (int j = 0; j < load->notice_count; j++) {
            const char *text = load->notices[j];
            if (strncmp(text, prefix, strlen(prefix)) == 0)
                text += strlen(prefix);
            fxb_load_notice(&group->leader->plan->load, "%s", text);
        }
        load->notice_count = 0;
    }
}

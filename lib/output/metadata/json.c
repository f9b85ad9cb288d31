/* TexturePacker's JSON hash, as PixiJS reads it, with our own list of clips. */
#include "output/metadata/texturepacker.h"

static void print_keys(const struct fxb_sheet_frame *frames, int count, struct fxb_buffer *text)
{
    for (int i = 0; i < count; i++)
        fxb_meta_string(i ? ", " : "[", frames[i].key, text);
    fxb_buffer_text(text, "]");
}

static void print_clip(const struct fxb_sheet_frame *frames, struct fxb_buffer *text)
{
    const struct fxb_clip_info *clip = frames->clip;
    fxb_buffer_printf(text, "{\"fps\": %.10g, \"loop\": %s, \"size\": {\"w\": %d, \"h\": %d}, ",
                      fxb_rate_number(clip->fps), clip->loop ? "true" : "false", clip->width,
                      clip->height);
    if (clip->is_swept)
        fxb_buffer_printf(text, "\"value\": %.15g, ", clip->swept);
    fxb_buffer_text(text, "\"frames\": ");
    print_keys(frames, clip->count, text);
    fxb_buffer_text(text, "}");
}

/* An object with a member for each animation that lies wholly among these frames. */
static void print_animations(const struct fxb_sheet *sheet, int first, int end, bool as_clips,
                             struct fxb_buffer *text)
{
    const char *indent = as_clips ? "    " : "  ", *comma = "";
    fxb_buffer_text(text, "{");
    for (int i = first, run; i < end; i += run) {
        const struct fxb_sheet_frame *frames = &sheet->frames[i];
        run = fxb_sheet_run(sheet, i, end);
        if (frames->clip->is_lone_image || run < frames->clip->count)
            continue;
        fxb_buffer_printf(text, "%s\n%s", comma, indent);
        fxb_meta_string("  ", frames->clip->name, text);
        fxb_buffer_text(text, ": ");
        if (as_clips)
            print_clip(frames, text);
        else
            print_keys(frames, run, text);
        comma = ",";
    }
    fxb_buffer_printf(text, "\n%s}", indent);
}

static void print(const struct fxb_sheet *sheet, int index, struct fxb_buffer *text)
{
    const struct fxb_sheet_page *page = &sheet->pages[index];
    fxb_meta_frame_hash(sheet, index, text);
    fxb_buffer_text(text, ",\n  \"animations\": ");
    print_animations(sheet, page->first, page->first + page->count, false, text);
    fxb_buffer_text(text, ",\n  \"meta\": {\n    \"app\": \"fxbake\", ");
    fxb_meta_page(sheet, index, text);
    if (sheet->output->layout == FXB_LAYOUT_GRID)
        fxb_buffer_printf(text, ",\n    \"columns\": %d, \"rows\": %d", page->columns, page->rows);
    fxb_meta_related(sheet, index, fxb_meta_json.ending, text);
    if (index == 0) {
        fxb_buffer_text(text, ",\n    \"clips\": ");
        print_animations(sheet, 0, sheet->frame_count, true, text);
    }
    fxb_buffer_text(text, "\n  }\n}\n");
}

const struct fxb_meta_format fxb_meta_json = {.ending = ".sheet.json",
                                              .is_per_page = true,
                                              .print = print,
                                              .is_ours = fxb_meta_names_us,
                                              .before_record = "  \"provenance\": \"",
                                              .after_record = "\","};

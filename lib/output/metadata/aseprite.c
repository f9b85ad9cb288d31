/* Aseprite's JSON hash. Frames are named by their index, since Phaser finds them no other way. */
#include "output/metadata/texturepacker.h"

#include <math.h>

static void print_tags(const struct fxb_sheet *sheet, const struct fxb_sheet_page *page,
                       struct fxb_buffer *text)
{
    const char *comma = "";
    fxb_buffer_text(text, ",\n    \"frameTags\": [");
    for (int i = 0, run; i < page->count; i += run) {
        const struct fxb_clip_info *clip = sheet->frames[page->first + i].clip;
        run = fxb_sheet_run(sheet, page->first + i, page->first + page->count);
        fxb_buffer_text(text, comma);
        fxb_meta_string("\n      {\"name\": ", clip->name, text);
        fxb_buffer_printf(text, ", \"from\": %d, \"to\": %d, \"direction\": \"forward\"%s}", i,
                          i + run - 1, clip->loop ? "" : ", \"repeat\": \"1\"");
        comma = ",";
    }
    fxb_buffer_text(text, "\n    ]");
}

/* One slice over the whole frame, with a key wherever a clip starts or the size changes. */
static void print_slice(const struct fxb_sheet *sheet, const struct fxb_sheet_page *page,
                        struct fxb_buffer *text)
{
    const struct fxb_output *output = sheet->output;
    fxb_buffer_text(text, "{\"name\": \"frame\", \"color\": \"#0000ffff\", \"keys\": [");
    for (int i = 0; i < page->count; i++) {
        const struct fxb_sheet_frame *frame = &sheet->frames[page->first + i];
        if (i > 0 && frame->clip == frame[-1].clip && frame->width == frame[-1].width &&
            frame->height == frame[-1].height)
            continue;
        fxb_buffer_printf(text, "%s\n      {\"frame\": %d", i ? "," : "", i);
        fxb_meta_box(", \"bounds\": ", (struct fxb_box){0, 0, frame->width, frame->height}, text);
        if (fxb_has_nine_slice(output, frame->clip))
            fxb_meta_box(", \"center\": ", fxb_sheet_middle(output, frame), text);
        if (output->has_pivot)
            fxb_buffer_printf(text, ", \"pivot\": {\"x\": %ld, \"y\": %ld}",
                              lround(output->pivot[0] * frame->width),
                              lround(output->pivot[1] * frame->height));
        fxb_buffer_text(text, "}");
    }
    fxb_buffer_text(text, "\n    ]}");
}

static void print(const struct fxb_sheet *sheet, int index, struct fxb_buffer *text)
{
    const struct fxb_sheet_page *page = &sheet->pages[index];
    fxb_buffer_text(text, "{\n  \"frames\": {");
    for (int i = 0; i < page->count; i++) {
        fxb_buffer_printf(text, "%s\n    \"%d\": {", i ? "," : "", i);
        fxb_meta_frame(&sheet->frames[page->first + i], text);
        fxb_buffer_text(text, "}");
    }
    /* Typed importers need every member that Aseprite writes, and its scale as a string. */
    fxb_buffer_text(text, "\n  },\n  \"meta\": {\n    \"app\": \"fxbake\", \"version\": \"1.3\", ");
    fxb_meta_image(sheet, index, text);
    fxb_buffer_text(text, ", \"scale\": \"1\"");
    fxb_meta_related(sheet, index, fxb_meta_aseprite.ending, text);
    print_tags(sheet, page, text);
    fxb_buffer_text(text, ",\n    \"layers\": [],\n    \"slices\": [");
    if (sheet->output->has_pivot || fxb_sheet_has_nine_slice(sheet))
        print_slice(sheet, page, text);
    fxb_buffer_text(text, "]\n  }\n}\n");
}

const struct fxb_meta_format fxb_meta_aseprite = {.ending = ".aseprite.json",
                                                  .is_per_page = true,
                                                  .print = print,
                                                  .is_ours = fxb_meta_names_us,
                                                  .before_record = "  \"provenance\": \"",
                                                  .after_record = "\","};

/* A Spine skeleton of one slot, with a sequence and an animation for each clip. libgdx.c writes its
 * atlas. */
#include "output/metadata/texturepacker.h"

#include <string.h>

static void print_attachment(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                             struct fxb_buffer *text)
{
    const struct fxb_clip_info *clip = frame->clip;
    const double width = frame->width / clip->density, height = frame->height / clip->density;
    fxb_buffer_printf(text, ": {\"width\": %.10g, \"height\": %.10g", width, height);
    if (output->has_pivot)
        fxb_buffer_printf(text, ", \"x\": %.10g, \"y\": %.10g", (0.5 - output->pivot[0]) * width,
                          (output->pivot[1] - 0.5) * height);
    if (!clip->is_lone_image) {
        struct fxb_buffer path = {0};
        fxb_buffer_printf(&path, "%s_", clip->name);
        fxb_meta_string(", \"path\": ", path.data, text);
        fxb_buffer_printf(text, ", \"sequence\": {\"count\": %d, \"start\": %d, \"digits\": %zu}",
                          clip->count, clip->first, strlen(frame->key) - path.size);
        fxb_buffer_free(&path);
    }
    fxb_buffer_text(text, "}");
}

/* A key for each frame, since they may differ in length. One more gives the animation's end. */
static void print_animation(const struct fxb_clip_info *clip, struct fxb_buffer *text)
{
    fxb_meta_string(": {\n      \"slots\": {\"sprite\": {\"attachment\": [{\"name\": ", clip->name,
                    text);
    fxb_meta_string("}]}},\n      \"attachments\": {\"default\": {\"sprite\": {", clip->name, text);
    for (int i = 0; i <= clip->count; i++)
        fxb_buffer_printf(
            text, "%s\n        {\"time\": %.9g, \"index\": %d}", i ? "," : ": {\"sequence\": [",
            fxb_clip_start(clip, i) / fxb_rate_number(clip->fps), i < clip->count ? i : i - 1);
    fxb_buffer_text(text, "]}}}}}");
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    fxb_buffer_text(text, "{\n  \"app\": \"fxbake\",\n  \"skeleton\": {\"spine\": \"4.3.00\"},\n  "
                          "\"bones\": [{\"name\": \"root\"}],\n");
    fxb_meta_string("  \"slots\": [{\"name\": \"sprite\", \"bone\": \"root\", \"attachment\": ",
                    sheet->clips->name, text);
    fxb_buffer_text(text,
                    "}],\n  \"skins\": [{\"name\": \"default\", \"attachments\": {\"sprite\": {");
    for (int i = 0; i < sheet->frame_count; i += sheet->frames[i].clip->count) {
        fxb_meta_string(i ? ",\n    " : "\n    ", sheet->frames[i].clip->name, text);
        print_attachment(sheet->output, &sheet->frames[i], text);
    }
    fxb_buffer_text(text, "\n  }}}],\n  \"animations\": {");
    const char *before = "\n    ";
    for (const struct fxb_clip_info *clip = sheet->clips; clip < sheet->clips + sheet->clip_count;
         clip++) {
        if (clip->is_lone_image)
            continue;
        fxb_meta_string(before, clip->name, text);
        print_animation(clip, text);
        before = ",\n    ";
    }
    fxb_buffer_text(text, "\n  }\n}\n");
}

static bool is_needed(const struct fxb_sheet *sheet)
{
    return fxb_output_has_meta(sheet->output, FXB_META_SPINE);
}

const struct fxb_meta_format fxb_meta_spine_skeleton = {.ending = ".spine.json",
                                                        .print = print,
                                                        .is_ours = fxb_provenance_is_intact,
                                                        .is_needed = is_needed,
                                                        .before_record = "  \"provenance\": \"",
                                                        .after_record = "\","};

#include "output/metadata/texturepacker.h"

#include <string.h>

void fxb_meta_string(const char *before, const char *string, struct fxb_buffer *text)
{
    fxb_buffer_text(text, before);
    fxb_json_print_string(string, text);
}

void fxb_meta_box(const char *before, struct fxb_box box, struct fxb_buffer *text)
{
    fxb_buffer_printf(text, "%s{\"x\": %d, \"y\": %d, \"w\": %d, \"h\": %d}", before, box.x, box.y,
                      box.width, box.height);
}

void fxb_meta_frame(const struct fxb_sheet_frame *frame, struct fxb_buffer *text)
{
    fxb_meta_box("\"frame\": ",
                 (struct fxb_box){frame->x, frame->y, frame->trim.width, frame->trim.height}, text);
    fxb_buffer_printf(text, ", \"rotated\": false, \"trimmed\": %s",
                      fxb_sheet_frame_is_trimmed(frame) ? "true" : "false");
    fxb_meta_box(", \"spriteSourceSize\": ", frame->trim, text);
    fxb_buffer_printf(text, ", \"sourceSize\": {\"w\": %d, \"h\": %d}, \"duration\": %d",
                      frame->width, frame->height,
                      fxb_frame_delay(frame->clip, frame->number - frame->clip->first, 1000));
}

void fxb_meta_frame_extras(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                           struct fxb_buffer *text)
{
    /* PixiJS reads anchor and borders; Phaser and most others read pivot and scale9Borders. */
    static const char *const pivot_keys[] = {"anchor", "pivot"};
    for (size_t i = 0; output->has_pivot && i < FXB_COUNT(pivot_keys); i++)
        fxb_buffer_printf(text, ", \"%s\": {\"x\": %.10g, \"y\": %.10g}", pivot_keys[i],
                          output->pivot[0], output->pivot[1]);
    if (!fxb_has_nine_slice(output, frame->clip))
        return;
    fxb_meta_box(", \"scale9Borders\": ", fxb_sheet_middle(output, frame), text);
    /* PixiJS does not divide these by the scale, so they stay in the document's pixels. */
    static const char *const sides[] = {", \"borders\": {\"left", ", \"top", ", \"right",
                                        ", \"bottom"};
    const struct fxb_clip_info *clip = frame->clip;
    for (int i = 0; i < 4; i++)
        fxb_buffer_printf(text, "%s\": %.10g", sides[i],
                          clip->patch ? clip->patch->borders[i] / clip->density
                                      : output->nine_slice[i]);
    fxb_buffer_text(text, "}");
}

void fxb_meta_frame_hash(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    const struct fxb_sheet_page *own = &sheet->pages[page];
    fxb_buffer_text(text, "{\n  \"frames\": {");
    for (int i = 0; i < own->count; i++) {
        const struct fxb_sheet_frame *frame = &sheet->frames[own->first + i];
        fxb_meta_string(i ? ",\n    " : "\n    ", frame->key, text);
        fxb_buffer_text(text, ": {");
        fxb_meta_frame(frame, text);
        fxb_meta_frame_extras(sheet->output, frame, text);
        fxb_buffer_text(text, "}");
    }
    fxb_buffer_text(text, "\n  }");
}

static void print_maps(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    const struct fxb_output *output = sheet->output;
    for (int i = 0; i < output->source_count; i++)
        fxb_meta_string(i ? ", " : ", \"channels\": [", output->sources[i].name, text);
    fxb_buffer_text(text, output->source_count ? "]" : "");
    const unsigned maps = output->maps | (output->pictures & 1U << FXB_PLANE_MOTION);
    for (enum fxb_plane plane = FXB_FIRST_MAP; plane < FXB_PLANE_COUNT; plane++) {
        if (!fxb_plane_is_in(plane, maps))
            continue;
        const char *image = fxb_sheet_plane_image(sheet, page, plane);
        fxb_meta_string(maps & ((1U << plane) - 1) ? ", " : ",\n    \"maps\": {",
                        fxb_planes[plane].name, text);
        fxb_meta_string(": {\"image\": ", image ? image : fxb_sheet_image(sheet, page), text);
        if (plane == FXB_PLANE_MOTION)
            fxb_buffer_printf(text, ", \"scale\": %.10g", output->motion_scale);
        if (plane == FXB_PLANE_MOTION && output->layout == FXB_LAYOUT_GRID)
            fxb_buffer_printf(text, ", \"cell\": {\"w\": %d, \"h\": %d}", sheet->frames->cell.width,
                              sheet->frames->cell.height);
        fxb_buffer_text(text, plane == FXB_PLANE_NORMAL && output->normal_green == FXB_GREEN_DOWN
                                  ? ", \"green\": \"down\"}"
                                  : "}");
    }
    fxb_buffer_text(text, maps ? "}" : "");
}

void fxb_meta_image(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    static const char *const formats[] = {[FXB_CHANNEL_UINT8] = "RGBA8888",
                                          [FXB_CHANNEL_UINT16] = "RGBA16",
                                          [FXB_CHANNEL_HALF] = "RGBA16F"};
    fxb_meta_string("\"image\": ", fxb_sheet_image(sheet, page), text);
    const char *normals = fxb_sheet_plane_image(sheet, page, FXB_PLANE_NORMAL);
    if (normals)
        fxb_meta_string(", \"normalMap\": ", normals, text);
    fxb_buffer_printf(text,
                      ", \"format\": \"%s\", \"size\": {\"w\": %d, \"h\": %d}, "
                      "\"alpha\": \"%s\"",
                      formats[sheet->output->type], sheet->pages[page].width,
                      sheet->pages[page].height,
                      fxb_alpha_names[fxb_plane_output(sheet->output, FXB_PLANE_COLOR).alpha]);
    print_maps(sheet, page, text);
}

void fxb_meta_page(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    fxb_meta_image(sheet, page, text);
    fxb_buffer_printf(text, ", \"scale\": %.10g", sheet->scale);
}

void fxb_meta_related(const struct fxb_sheet *sheet, int page, const char *ending,
                      struct fxb_buffer *text)
{
    /* PixiJS deadlocks on pages that list each other. */
    if (page > 0 || sheet->page_count == 1)
        return;
    for (int i = 1; i < sheet->page_count; i++)
        fxb_meta_string(i > 1 ? ", " : ",\n    \"related_multi_packs\": [",
                        fxb_sheet_file(sheet, i, ending), text);
    fxb_buffer_text(text, "]");
}

bool fxb_meta_names_us(struct fxb_bytes file)
{
    static const char key[] = "\"app\"";
    const char *end = file.data + file.size;
    for (const char *at = file.data; (at = memmem(at, (size_t)(end - at), key, strlen(key))); at++)
        if (fxb_bytes_match((struct fxb_bytes){at, (size_t)(end - at)}, "\"app\"*\"fxbake\""))
            return true;
    return false;
}

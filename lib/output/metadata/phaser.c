/* Phaser's multiatlas. The same file holds the animations, for load.animation. */
#include "output/metadata/texturepacker.h"

static void print_texture(const struct fxb_sheet *sheet, int index, struct fxb_buffer *text)
{
    const struct fxb_sheet_page *page = &sheet->pages[index];
    fxb_buffer_text(text, index ? ",\n    {" : "\n    {");
    fxb_meta_page(sheet, index, text);
    fxb_buffer_text(text, ", \"frames\": [");
    for (int i = 0; i < page->count; i++) {
        const struct fxb_sheet_frame *frame = &sheet->frames[page->first + i];
        fxb_buffer_text(text, i ? "," : "");
        fxb_meta_string("\n      {\"filename\": ", frame->key, text);
        fxb_buffer_text(text, ", ");
        fxb_meta_frame(frame, text);
        fxb_meta_frame_extras(sheet->output, frame, text);
        fxb_buffer_text(text, "}");
    }
    fxb_buffer_text(text, "\n    ]}");
}

static void print_animation(const struct fxb_sheet_frame *frames, const char *texture,
                            struct fxb_buffer *text)
{
    const struct fxb_clip_info *clip = frames->clip;
    fxb_meta_string("\n    {\"key\": ", clip->name, text);
    fxb_buffer_printf(text, ", \"frameRate\": %.10g, \"repeat\": %d, \"frames\": [",
                      fxb_rate_number(clip->fps), clip->loop ? -1 : 0);
    for (int i = 0; i < clip->count; i++) {
        fxb_meta_string(i ? ", {\"key\": " : "{\"key\": ", texture, text);
        fxb_meta_string(", \"frame\": ", frames[i].key, text);
        if (clip->starts)
            fxb_buffer_printf(text, ", \"duration\": %.10g",
                              1000 * fxb_clip_length(clip, i) / fxb_rate_number(clip->fps));
        fxb_buffer_text(text, "}");
    }
    fxb_buffer_text(text, "]}");
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    fxb_buffer_text(text, "{\n  \"textures\": [");
    for (int i = 0; i < sheet->page_count; i++)
        print_texture(sheet, i, text);
    fxb_buffer_text(text, "\n  ],\n  \"anims\": [");
    const char *texture = fxb_sheet_file(sheet, page, ""), *comma = "";
    for (int i = 0; i < sheet->frame_count; i += sheet->frames[i].clip->count) {
        if (sheet->frames[i].clip->is_lone_image)
            continue;
        fxb_buffer_text(text, comma);
        print_animation(&sheet->frames[i], texture, text);
        comma = ",";
    }
    fxb_buffer_text(text, "\n  ],\n  \"meta\": {\"app\": \"fxbake\"}\n}\n");
}

const struct fxb_meta_format fxb_meta_phaser = {
    .ending = ".phaser.json", .print = print, .is_ours = fxb_meta_names_us};

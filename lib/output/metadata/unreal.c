/* Paper 2D's sprite sheet, which is TexturePacker's JSON hash. */
#include "output/metadata/texturepacker.h"

#include <ctype.h>

/* Unreal's names ignore case, and its importer gives up on a repeated one. */
static bool check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    struct fxb_map names = {0};
    for (const struct fxb_sheet_frame *frame = sheet->frames;
         frame < sheet->frames + sheet->frame_count; frame++) {
        char *name = fxb_format(sheet->arena, "%s", frame->key);
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        const char *other = fxb_map_get(&names, name);
        if (other)
            return fxb_reject(err, sheet->output->path, "Unreal cannot tell \"%s\" from \"%s\"",
                              frame->key, other) ||
                   fxb_hint(err, "rename one of them");
        fxb_map_put(&names, sheet->arena, name, (void *)frame->key);
    }
    return fxb_meta_check_image(sheet, "Unreal", err);
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    fxb_meta_frame_hash(sheet, page, text);
    fxb_buffer_text(text, ",\n  \"meta\": {\"app\": \"fxbake\", \"target\": \"paper2d\", ");
    fxb_meta_page(sheet, page, text);
    fxb_buffer_text(text, "}\n}\n");
}

const struct fxb_meta_format fxb_meta_unreal = {.ending = ".paper2dsprites",
                                                .is_per_page = true,
                                                .check = check,
                                                .print = print,
                                                .is_ours = fxb_meta_names_us,
                                                .before_record = "  \"provenance\": \"",
                                                .after_record = "\","};

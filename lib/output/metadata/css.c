/* A class for each animation, which steps an element's background through a grid. */
#include "output/metadata/metadata.h"

#include "base/path.h"
#include "output/box.h"

#include <ctype.h>
#include <string.h>

static bool check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    const struct fxb_output *output = sheet->output;
    const char *needed = NULL;
    if (output->layout != FXB_LAYOUT_GRID)
        needed = "layout \"grid\"";
    else if (output->alpha != FXB_ALPHA_STRAIGHT)
        needed = "alpha \"straight\"";
    else if (!fxb_path_ends_with(output->path, ".png") &&
             !fxb_path_ends_with(output->path, ".webp"))
        needed = "a .png or .webp page";
    return !needed || fxb_reject(err, output->path, "meta \"css\" needs %s", needed) ||
           fxb_hint(err, "use that, or write the CSS from a second output");
}

static void quote(const char *name, struct fxb_buffer *text)
{
    fxb_buffer_text(text, "url(\"");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        const bool is_plain = *c < 128 && (isalnum(*c) || strchr("-._~@", *c));
        fxb_buffer_printf(text, is_plain ? "%c" : "%%%02X", *c);
    }
    fxb_buffer_text(text, "\")");
}

static const char *identifier(struct fxb_arena *arena, const char *name)
{
    struct fxb_buffer text = {0};
    for (const char *at = name; *at; at++) {
        const unsigned char c = (unsigned char)*at;
        const bool is_plain =
            c >= 128 || isalpha(c) || c == '_' || (at > name && (isdigit(c) || c == '-'));
        fxb_buffer_printf(&text, is_plain ? "%c" : "\\%06x ", c);
    }
    return fxb_buffer_finish(&text, arena);
}

static void print_background(const struct fxb_sheet *sheet, const struct fxb_sheet_frame *frame,
                             bool with_page, struct fxb_buffer *text)
{
    const double density = frame->clip->density;
    const struct fxb_sheet_page *page = &sheet->pages[frame->page];
    if (with_page) {
        fxb_buffer_text(text, "background-image: ");
        quote(fxb_sheet_image(sheet, frame->page), text);
        fxb_buffer_printf(text, "; background-size: %.10gpx %.10gpx; ", page->width / density,
                          page->height / density);
    }
    fxb_buffer_printf(text, "background-position: %.10gpx %.10gpx;", -frame->x / density,
                      -frame->y / density);
}

static void print_class(const struct fxb_sheet *sheet, const struct fxb_sheet_frame *frames,
                        const char *name, struct fxb_buffer *text)
{
    const struct fxb_clip_info *clip = frames->clip;
    const double density = clip->density;
    struct fxb_box trim = {0};
    for (int i = 0; i < clip->count; i++)
        trim = fxb_box_union(trim, frames[i].trim);
    /* Padding puts back what crop removed. */
    fxb_buffer_printf(text,
                      ".%s {\n  display: inline-block; box-sizing: content-box; "
                      "width: %.10gpx; height: %.10gpx;\n"
                      "  padding: %.10gpx %.10gpx %.10gpx %.10gpx;\n"
                      "  background-origin: content-box; background-clip: content-box; "
                      "background-repeat: no-repeat;\n  ",
                      name, trim.width / density, trim.height / density, trim.y / density,
                      (clip->width - trim.x - trim.width) / density,
                      (clip->height - trim.y - trim.height) / density, trim.x / density);
    print_background(sheet, frames, true, text);
    if (clip->is_pixel_art)
        fxb_buffer_text(text, "\n  image-rendering: pixelated;");
    if (sheet->output->has_pivot)
        fxb_buffer_printf(text, "\n  transform-origin: %.10g%% %.10g%%;",
                          100 * sheet->output->pivot[0], 100 * sheet->output->pivot[1]);
    /* The prefix keeps a name such as "none" or "linear" from being read as a keyword. */
    if (clip->count > 1)
        fxb_buffer_printf(text, "\n  animation: fxbake-%s %.10gs step-end %s;", name,
                          fxb_clip_start(clip, clip->count) / fxb_rate_number(clip->fps),
                          clip->loop ? "infinite" : "forwards");
    fxb_buffer_text(text, "\n}\n");
}

static void print_keyframes(const struct fxb_sheet *sheet, const struct fxb_sheet_frame *frames,
                            const char *name, struct fxb_buffer *text)
{
    const int count = frames->clip->count;
    fxb_buffer_printf(text, "@keyframes fxbake-%s {\n", name);
    for (int i = 0; i < count; i++) {
        /* The last frame holds to the end, which is where a one-shot stays. */
        fxb_buffer_printf(text, "  %.10g%%%s { ",
                          100 * fxb_clip_start(frames->clip, i) /
                              fxb_clip_start(frames->clip, count),
                          i == count - 1 ? ", 100%" : "");
        print_background(sheet, &frames[i], frames[0].page != frames[count - 1].page, text);
        fxb_buffer_text(text, " }\n");
    }
    fxb_buffer_text(text, "}\n");
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    fxb_buffer_text(text, "@charset \"UTF-8\";\n");
    for (int i = 0; i < sheet->frame_count; i += sheet->frames[i].clip->count) {
        const struct fxb_sheet_frame *frames = &sheet->frames[i];
        const char *name = identifier(sheet->arena, frames->clip->name);
        print_class(sheet, frames, name, text);
        if (frames->clip->count > 1)
            print_keyframes(sheet, frames, name, text);
    }
}

static bool is_ours(struct fxb_bytes file)
{
    return fxb_bytes_match(file, "@charset \"UTF-8\";\n.*{\n"
                                 "  display: inline-block; box-sizing: content-box; width: *\n"
                                 "  padding: *\n  background-origin: content-box; ");
}

const struct fxb_meta_format fxb_meta_css = {
    .ending = ".css", .check = check, .print = print, .is_ours = is_ours};

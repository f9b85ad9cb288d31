/* libGDX's and Spine's atlas, with its fields in the order that the older parsers need. */
#include "output/metadata/metadata.h"

#include <string.h>

/* The format has no escapes: a name is a trimmed line, and a line with a colon is a field. */
static const char *broken_name_rule(const char *name)
{
    const size_t length = strlen(name);
    if (length && (unsigned char)name[0] > ' ' && (unsigned char)name[length - 1] > ' ' &&
        !strpbrk(name, ":\r\n"))
        return NULL;
    return "use one with no colon, no line break and no space at either end";
}

static void print_sides(const char *key, const int sides[4], struct fxb_buffer *text)
{
    fxb_buffer_printf(text, "  %s: %d, %d, %d, %d\n", key, sides[0], sides[2], sides[1], sides[3]);
}

static void print_frame(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                        bool is_spines, struct fxb_buffer *text)
{
    const struct fxb_box trim = frame->trim;
    fxb_buffer_printf(text, "%s\n  rotate: false\n  xy: %d, %d\n  size: %d, %d\n",
                      is_spines ? frame->key : frame->clip->name, frame->x, frame->y, trim.width,
                      trim.height);
    const struct fxb_nine_patch *patch = frame->clip->patch;
    int borders[4];
    fxb_sheet_borders(output, frame->clip, borders);
    if (fxb_has_nine_slice(output, frame->clip))
        print_sides("split", borders, text);
    if (patch && patch->has_padding)
        print_sides("pad", patch->padding, text);
    /* The offset is from the bottom left. */
    fxb_buffer_printf(text, "  orig: %d, %d\n  offset: %d, %d\n  index: %d\n", frame->width,
                      frame->height, trim.x, frame->height - trim.y - trim.height,
                      is_spines || frame->clip->is_lone_image ? -1 : frame->number);
}

/* Spine finds a region by its name alone, and libGDX a frame by its index. */
static void print_pages(const struct fxb_sheet *sheet, bool is_spines, struct fxb_buffer *text)
{
    bool is_pixel_art = true;
    for (int i = 0; i < sheet->clip_count; i++)
        is_pixel_art = is_pixel_art && sheet->clips[i].is_pixel_art;
    for (int index = 0; index < sheet->page_count; index++) {
        const struct fxb_sheet_page *page = &sheet->pages[index];
        fxb_buffer_printf(text, "\n%s\n", fxb_sheet_image(sheet, index));
        fxb_buffer_printf(text, "size: %d, %d\nformat: RGBA8888\nfilter: %s\nrepeat: none\n",
                          page->width, page->height,
                          is_pixel_art ? "Nearest, Nearest" : "Linear, Linear");
        if (fxb_sheet_is_premultiplied(sheet))
            fxb_buffer_text(text, "pma: true\n");
        for (int i = 0; i < page->count; i++)
            print_frame(sheet->output, &sheet->frames[page->first + i], is_spines, text);
    }
}

static void print(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_pages(sheet, false, text);
}

static void print_for_spine(const struct fxb_sheet *sheet, int page, struct fxb_buffer *text)
{
    (void)page;
    print_pages(sheet, true, text);
}

static bool is_ours(struct fxb_bytes file)
{
    return fxb_bytes_match(file, "\n*\nsize: *, *\nformat: RGBA8888\nfilter: *, *\nrepeat: none\n");
}

const struct fxb_meta_format fxb_meta_libgdx = {.ending = ".atlas",
                                                .broken_name_rule = broken_name_rule,
                                                .print = print,
                                                .is_ours = is_ours,
                                                .is_generic = true};
const struct fxb_meta_format fxb_meta_spine = {.ending = ".spine.atlas",
                                               .broken_name_rule = broken_name_rule,
                                               .print = print_for_spine,
                                               .is_ours = is_ours,
                                               .is_generic = true};

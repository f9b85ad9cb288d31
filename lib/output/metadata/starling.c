/* The XML of Starling and Sparrow. */
#include "output/metadata/metadata.h"

#include "base/provenance.h"

static void quote(const char *name, struct fxb_buffer *text)
{
    fxb_meta_xml("\"", name, "\"", text);
}

static void print_frame(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                        struct fxb_buffer *text)
{
    fxb_buffer_text(text, "  <SubTexture name=");
    quote(frame->key, text);
    fxb_buffer_printf(text, " x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", frame->x, frame->y,
                      frame->trim.width, frame->trim.height);
    if (fxb_sheet_frame_is_trimmed(frame))
        fxb_buffer_printf(text, " frameX=\"%d\" frameY=\"%d\" frameWidth=\"%d\" frameHeight=\"%d\"",
                          -frame->trim.x, -frame->trim.y, frame->width, frame->height);
    if (output->has_pivot)
        fxb_buffer_printf(text, " pivotX=\"%.10g\" pivotY=\"%.10g\"",
                          output->pivot[0] * frame->width, output->pivot[1] * frame->height);
    fxb_buffer_text(text, "/>\n");
}

static void print(const struct fxb_sheet *sheet, int index, struct fxb_buffer *text)
{
    const struct fxb_sheet_page *page = &sheet->pages[index];
    fxb_buffer_text(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<TextureAtlas imagePath=");
    quote(fxb_sheet_image(sheet, index), text);
    fxb_buffer_printf(text, " width=\"%d\" height=\"%d\"", page->width, page->height);
    const char *normals = fxb_sheet_plane_image(sheet, index, FXB_PLANE_NORMAL);
    if (normals) {
        fxb_buffer_text(text, " normalMap=");
        quote(normals, text);
    }
    for (int i = 1; index == 0 && i < sheet->page_count; i++) {
        fxb_buffer_printf(text, " page%d=", i);
        quote(fxb_sheet_file(sheet, i, fxb_meta_starling.ending), text);
    }
    fxb_buffer_text(text, ">\n");
    for (int i = 0; i < page->count; i++)
        print_frame(sheet->output, &sheet->frames[page->first + i], text);
    fxb_buffer_text(text, "</TextureAtlas>\n");
}

static bool is_ours(struct fxb_bytes file)
{
    struct fxb_provenance record;
    return fxb_provenance_find(file, &record) ||
           fxb_bytes_match(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                 "<TextureAtlas imagePath=\"*\" width=\"*\" height=*\n"
                                 "  <SubTexture name=\"*\" x=\"*\" y=\"*\" width=");
}

const struct fxb_meta_format fxb_meta_starling = {.ending = ".xml",
                                                  .is_per_page = true,
                                                  .print = print,
                                                  .is_ours = is_ours,
                                                  .is_generic = true,
                                                  .before_record = "<!-- ",
                                                  .after_record = " -->"};

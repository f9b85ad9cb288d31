/* Cocos's property list of sprite frames, in its format 3. */
#include "output/metadata/metadata.h"

#define START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define MARK "<!-- Written by fxbake. -->\n"

static void print_frame(const struct fxb_output *output, const struct fxb_sheet_frame *frame,
                        struct fxb_buffer *text)
{
    const struct fxb_box trim = frame->trim;
    fxb_meta_xml("    <key>", frame->key, "</key>\n    <dict>\n      <key>aliases</key><array/>\n",
                 text);
    if (output->has_pivot)
        fxb_buffer_printf(text, "      <key>anchor</key><string>{%.10g,%.10g}</string>\n",
                          output->pivot[0], 1 - output->pivot[1]);
    /* The offset is from the frame's middle to the stored part's, with y up. */
    fxb_buffer_printf(text,
                      "      <key>textureRect</key><string>{{%d,%d},{%d,%d}}</string>\n"
                      "      <key>textureRotated</key><false/>\n"
                      "      <key>spriteSize</key><string>{%d,%d}</string>\n"
                      "      <key>spriteSourceSize</key><string>{%d,%d}</string>\n"
                      "      <key>spriteOffset</key><string>{%g,%g}</string>\n    </dict>\n",
                      frame->x, frame->y, trim.width, trim.height, trim.width, trim.height,
                      frame->width, frame->height, trim.x + (trim.width - frame->width) / 2.0,
                      (frame->height - trim.height) / 2.0 - trim.y);
}

static void print(const struct fxb_sheet *sheet, int index, struct fxb_buffer *text)
{
    const struct fxb_sheet_page *page = &sheet->pages[index];
    fxb_buffer_text(text,
                    START MARK "<plist version=\"1.0\">\n<dict>\n  <key>frames</key>\n  <dict>\n");
    for (int i = 0; i < page->count; i++)
        print_frame(sheet->output, &sheet->frames[page->first + i], text);
    fxb_buffer_printf(text,
                      "  </dict>\n  <key>metadata</key>\n  <dict>\n"
                      "    <key>format</key><integer>3</integer>\n"
                      "    <key>pixelFormat</key><string>RGBA8888</string>\n"
                      "    <key>premultiplyAlpha</key><%s/>\n"
                      "    <key>size</key><string>{%d,%d}</string>\n",
                      fxb_sheet_is_premultiplied(sheet) ? "true" : "false", page->width,
                      page->height);
    fxb_meta_xml("    <key>realTextureFileName</key><string>", fxb_sheet_image(sheet, index),
                 "</string>\n", text);
    fxb_meta_xml("    <key>textureFileName</key><string>", fxb_sheet_image(sheet, index),
                 "</string>\n", text);
    fxb_buffer_text(text, "  </dict>\n</dict>\n</plist>\n");
}

static bool is_ours(struct fxb_bytes file)
{
    return fxb_bytes_match(file, START MARK) || fxb_bytes_match(file, START "*\n" MARK);
}

const struct fxb_meta_format fxb_meta_cocos = {.ending = ".plist",
                                               .is_per_page = true,
                                               .print = print,
                                               .is_ours = is_ours,
                                               .before_record = "<!-- ",
                                               .after_record = " -->"};

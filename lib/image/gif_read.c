/* A record at a time, since giflib's own loader would hold every frame at once. */
#include "base/cursor.h"
#include "base/integer.h"
#include "image/frame_canvas.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS_A_BYTE = 4096 }; /* a code of 12 bits stands for fewer than this */

struct gif {
    GifFileType *file;
    struct fxb_cursor cursor;
    GraphicsControlBlock control; /* of the frame that has been reached */
    struct fxb_frame_canvas canvas;
};

static bool is_gif(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, "GIF8", 4);
}

static int read_bytes(GifFileType *file, GifByteType *to, int size)
{
    const struct fxb_bytes bytes =
        fxb_cursor_take(&((struct gif *)file->UserData)->cursor, (size_t)size);
    memcpy(to, bytes.data, bytes.size);
    return (int)bytes.size;
}

static void close_file(void *state)
{
    struct gif *gif = state;
    DGifCloseFile(gif->file, NULL);
    gif->file = NULL;
}

static bool reject(const struct fxb_image_reader *reader, int code, struct fxb_error *err)
{
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        fxb_fatal("out of memory");
    const struct gif *gif = reader->state;
    const char *cause = gif->cursor.is_short ? "it is cut short" : GifErrorString(code);
    return fxb_image_reader_reject(reader, cause ? cause : "a frame has no colours", err);
}

static bool start_over(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct gif *gif = reader->state;
    int code = 0;
    close_file(gif);
    gif->cursor = fxb_cursor_at(reader->file, 0);
    return (gif->file = DGifOpen(gif, read_bytes, &code)) || reject(reader, code, err);
}

static bool read_extension(struct fxb_image_reader *reader)
{
    struct gif *gif = reader->state;
    GifByteType *block;
    int kind;
    if (!DGifGetExtension(gif->file, &kind, &block))
        return false;
    if (block && kind == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, &gif->control);
    const bool loops = block && kind == APPLICATION_EXT_FUNC_CODE && block[0] == 11 &&
                       !memcmp(block + 1, "NETSCAPE2.0", 11);
    while (block) {
        if (!DGifGetExtensionNext(gif->file, &block))
            return false;
        /* The file counts the repeats. */
        if (loops && block && block[0] == 3 && block[1] == 1)
            reader->plays = block[2] || block[3] ? 1 + (block[2] | block[3] << 8) : 0;
    }
    return true;
}

/* Reads up to a frame's pixels. Some files end without their trailer. */
static bool find_frame(struct fxb_image_reader *reader, bool *is_found, struct fxb_error *err)
{
    struct gif *gif = reader->state;
    GifRecordType record = EXTENSION_RECORD_TYPE;
    gif->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    while (record == EXTENSION_RECORD_TYPE && gif->cursor.rest.size)
        if (!DGifGetRecordType(gif->file, &record) ||
            (record == EXTENSION_RECORD_TYPE && !read_extension(reader)))
            return reject(reader, gif->file->Error, err);
    *is_found = record == IMAGE_DESC_RECORD_TYPE;
    /* Otherwise giflib keeps a record of each. */
    GifFreeSavedImages(gif->file);
    gif->file->ImageCount = 0;
    return !*is_found || DGifGetImageDesc(gif->file) || reject(reader, gif->file->Error, err);
}

static bool skip_pixels(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct gif *gif = reader->state;
    const size_t before = gif->cursor.rest.size;
    GifByteType *block;
    bool ok = DGifGetCode(gif->file, &(int){0}, &block);
    while (ok && block)
        ok = DGifGetCodeNext(gif->file, &block);
    const GifImageDesc *box = &gif->file->Image;
    return (ok || reject(reader, gif->file->Error, err)) &&
           ((size_t)box->Width * (size_t)box->Height / MOST_PIXELS_A_BYTE <=
                before - gif->cursor.rest.size ||
            fxb_image_reader_reject(reader, "a frame is cut short", err));
}

static bool open_gif(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct gif *gif = reader->state = FXB_NEW(reader->arena, struct gif, 1);
    fxb_arena_defer(reader->arena, close_file, gif);
    reader->plays = 1;
    if (!start_over(reader, err))
        return false;
    int width = gif->file->SWidth, height = gif->file->SHeight;
    bool is_found = false, is_cleared = true;
    reader->is_opaque = true;
    while (true) {
        if (!find_frame(reader, &is_found, err))
            return false;
        if (!is_found)
            break;
        const GifImageDesc *box = &gif->file->Image;
        if (!reader->count) {
            width = MAX(width, box->Left + box->Width);
            height = MAX(height, box->Top + box->Height);
        }
        reader->is_opaque &= !is_cleared || (gif->control.TransparentColor < 0 &&
                                             box->Width == width && box->Height == height);
        is_cleared = gif->control.DisposalMode == DISPOSE_BACKGROUND ||
                     (is_cleared && gif->control.DisposalMode == DISPOSE_PREVIOUS);
        if (!skip_pixels(reader, err) ||
            !fxb_image_reader_add_frame(reader, fxb_browser_delay(gif->control.DelayTime / 100.0),
                                        err))
            return false;
    }
    return (reader->count || fxb_image_reader_reject(reader, "it has no frame", err)) &&
           fxb_image_reader_accept(reader, (uint32_t)width, (uint32_t)height, true, err);
}

static bool draw_rows(struct fxb_image_reader *reader, const ColorMapObject *colors,
                      GifPixelType *indices, uint8_t *row)
{
    static const int starts[] = {0, 4, 2, 1}, strides[] = {8, 8, 4, 2};
    struct gif *gif = reader->state;
    const GifImageDesc *box = &gif->file->Image;
    uint8_t table[256][4] = {{0}};
    for (int i = 0; i < MIN(colors->ColorCount, 256); i++) {
        memcpy(table[i], &colors->Colors[i], 3);
        table[i][3] = i == gif->control.TransparentColor ? 0 : 255;
    }
    for (int pass = 0; pass < (box->Interlace ? 4 : 1) && box->Width; pass++) {
        for (int y = starts[pass]; y < box->Height; y += box->Interlace ? strides[pass] : 1) {
            if (!DGifGetLine(gif->file, indices, box->Width))
                return false;
            for (size_t x = 0; x < (size_t)box->Width; x++)
                memcpy(row + 4 * x, table[indices[x]], 4);
            fxb_frame_canvas_row(&gif->canvas, reader, y, row);
        }
    }
    return true;
}

static bool advance(struct fxb_image_reader *reader, const uint8_t **canvas, struct fxb_error *err)
{
    struct gif *gif = reader->state;
    bool is_found = false;
    if ((!reader->next && !start_over(reader, err)) || !find_frame(reader, &is_found, err))
        return false;
    const GifImageDesc *box = &gif->file->Image;
    const ColorMapObject *colors = box->ColorMap ? box->ColorMap : gif->file->SColorMap;
    if (!is_found || !colors)
        return reject(reader, 0, err);
    const int mode = gif->control.DisposalMode;
    fxb_frame_canvas_begin(&gif->canvas, reader,
                           (struct fxb_frame_part){box->Left, box->Top, box->Width, box->Height,
                                                   mode == DISPOSE_BACKGROUND ? FXB_DISPOSE_CLEAR
                                                   : mode == DISPOSE_PREVIOUS ? FXB_DISPOSE_RESTORE
                                                                              : FXB_DISPOSE_KEEP,
                                                   true});
    uint8_t *row = fxb_alloc((size_t)box->Width + 1, 5);
    const bool ok = draw_rows(reader, colors, row + 4 * (size_t)box->Width, row);
    free(row);
    *canvas = gif->canvas.pixels;
    return ok || reject(reader, gif->file->Error, err);
}

const struct fxb_image_format fxb_gif_format = {"GIF", is_gif, open_gif, .advance = advance,
                                                .has_frames = true};

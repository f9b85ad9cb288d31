/* Where each image format keeps a provenance record. All its readers pass over that place. */
#include "image/picture.h"

#include "image/exr.h"
#include "image/ktx.h"
#include "image/png.h"

#include <string.h>
#include <webp/mux.h>

enum {
    DDS_RESERVED = 32, /* the offset of dwReserved1 */
    TGA_HEADER_SIZE = 18,
    WEBP_FIRST_CHUNK = 12,
};

static const char blank[FXB_PROVENANCE_SIZE];

/* Only the extended format may have chunks of other kinds, and libwebp puts them last. */
static size_t make_room_in_webp(struct fxb_buffer *file)
{
    WebPMux *mux = WebPMuxCreate(&(WebPData){(const uint8_t *)file->data, file->size}, 0);
    const WebPData room = {(const uint8_t *)blank, sizeof blank};
    WebPData extended;
    if (!mux || WebPMuxSetChunk(mux, "fxbk", &room, 0) != WEBP_MUX_OK ||
        WebPMuxAssemble(mux, &extended) != WEBP_MUX_OK)
        fxb_fatal("out of memory");
    WebPMuxDelete(mux);
    memcpy(fxb_buffer_resize(file, extended.size), extended.bytes, extended.size);
    WebPDataClear(&extended);
    return file->size - sizeof blank;
}

/* The image ID follows the header, whose first byte is its length. */
static size_t make_room_in_tga(struct fxb_buffer *file)
{
    const size_t rest = file->size - TGA_HEADER_SIZE;
    char *id = (char *)fxb_buffer_resize(file, file->size + sizeof blank) + TGA_HEADER_SIZE;
    memmove(id + sizeof blank, id, rest);
    file->data[0] = sizeof blank;
    return TGA_HEADER_SIZE;
}

void fxb_picture_add_provenance(struct fxb_buffer *file, struct fxb_provenance record)
{
    const struct fxb_bytes bytes = {file->data, file->size};
    if (fxb_bytes_match(bytes, "RIFF"))
        fxb_provenance_write(record, file, make_room_in_webp(file));
    else if (fxb_bytes_match(bytes, "DDS "))
        fxb_provenance_write(record, file, DDS_RESERVED);
    else if (fxb_bytes_match(bytes, FXB_KTX_MAGIC))
        fxb_provenance_write(record, file, FXB_KTX_RECORD);
    else if (fxb_bytes_match(bytes, FXB_EXR_MAGIC))
        fxb_provenance_write(record, file, fxb_exr_blank_record(bytes));
    else if (!fxb_bytes_match(bytes, "\x89PNG"))
        fxb_provenance_write(record, file, make_room_in_tga(file));
    /* Without any of these, its Software chunk says all. */
    else if (record.source || record.inputs || record.alpha)
        fxb_png_add_provenance(file, record);
}

bool fxb_picture_is_ours(struct fxb_bytes file)
{
    struct fxb_provenance record;
    return fxb_provenance_find(file, &record) ? fxb_provenance_is_intact(file)
                                              : fxb_png_names_us(file);
}

bool fxb_picture_is_bare(struct fxb_bytes file)
{
    if (fxb_bytes_match(file, "RIFF"))
        return fxb_bytes_hold(file, WEBP_FIRST_CHUNK, "VP8L", 4);
    if (fxb_bytes_match(file, "DDS "))
        return fxb_bytes_hold(file, DDS_RESERVED, blank, sizeof blank);
    if (fxb_bytes_match(file, FXB_EXR_MAGIC))
        return fxb_exr_blank_record(file) != 0;
    /* Run-length encoded, 32 bits, rows from the bottom up, and without a later version's footer.
     */
    return fxb_bytes_hold(file, 0, "\0\0\x0A\0\0\0\0\0\0\0\0\0", 12) &&
           fxb_bytes_hold(file, 16, "\x20\x08", 2) &&
           !fxb_bytes_hold(file, file.size - sizeof "TRUEVISION-XFILE.", "TRUEVISION", 10);
}

bool fxb_picture_may_be_ours(struct fxb_bytes file)
{
    return fxb_picture_is_bare(file) || fxb_picture_is_ours(file);
}

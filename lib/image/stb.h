/* What the readers of BMP and TGA share. */
#ifndef FXB_IMAGE_STB_H
#define FXB_IMAGE_STB_H

#include "base/cursor.h"
#include "image/reader.h"

/* A field of the header, or 0 past the file's end. */
static inline uint32_t fxb_little_at(struct fxb_bytes file, size_t offset, size_t size)
{
    struct fxb_cursor cursor = fxb_cursor_at(file, offset);
    return fxb_cursor_little(&cursor, size);
}

/* A format's `read`. stb_image makes up the pixels that a short file lacks, so `open` must have
 * checked that all are there. */
bool fxb_stb_read(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                  struct fxb_error *err);

#endif

/* The parts of a PNG file. */
#ifndef FXB_OUTPUT_PNG_H
#define FXB_OUTPUT_PNG_H

#include "output/picture.h"

enum fxb_png_colour {
    FXB_PNG_GREY = 0,
    FXB_PNG_RGB = 2,
    FXB_PNG_PALETTE = 3,
    FXB_PNG_GREY_ALPHA = 4,
    FXB_PNG_RGBA = 6,
};

struct fxb_png_rows {
    const uint8_t *bytes;
    size_t stride;
    int row_bytes, height;
    int pixel_bytes; /* a pixel of under 8 bits counts as one byte */
};

struct fxb_png_rows fxb_png_rows_of(const struct fxb_picture *picture);
/* Appends the signature, IHDR and the chunk that marks the file as ours. */
void fxb_png_add_header(struct fxb_buffer *file, int width, int height, int depth,
                        enum fxb_png_colour colour);
/* `type` has four letters. */
void fxb_png_add_chunk(struct fxb_buffer *file, const char *type, const void *bytes, size_t size);
/* For a chunk whose data is appended in between. The first gives the second its `start`. */
size_t fxb_png_begin_chunk(struct fxb_buffer *file, const char *type);
void fxb_png_end_chunk(struct fxb_buffer *file, size_t start);
/* Appends the IDAT chunk. */
void fxb_png_add_rows(const struct fxb_png_rows *rows, enum fxb_compression compression,
                      struct fxb_pool *pool, struct fxb_buffer *file);
/* Appends all but IEND, in the narrowest pixel format that loses nothing. */
void fxb_png_add_smallest(const struct fxb_picture *picture, struct fxb_pool *pool,
                          struct fxb_buffer *file);

#endif

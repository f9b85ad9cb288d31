/* The parts of a PNG file, for what stb_image_write cannot write by itself. */
#ifndef FXB_OUTPUT_PNG_H
#define FXB_OUTPUT_PNG_H

#include "output/picture.h"

enum fxb_png_filter {
    FXB_PNG_NONE,
    FXB_PNG_SUB,
    FXB_PNG_UP,
    FXB_PNG_AVERAGE,
    FXB_PNG_PAETH,
    FXB_PNG_FILTER_COUNT,
};
enum fxb_png_colour {
    FXB_PNG_GREY = 0,
    FXB_PNG_RGB = 2,
    FXB_PNG_PALETTE = 3,
    FXB_PNG_GREY_ALPHA = 4,
    FXB_PNG_RGBA = 6,
};

/* Appends the signature, IHDR and the chunk that marks the file as ours. */
void fxb_png_add_header(struct fxb_buffer *file, int width, int height, int depth,
                        enum fxb_png_colour colour);
/* `type` has four letters. */
void fxb_png_add_chunk(struct fxb_buffer *file, const char *type, const void *bytes, size_t size);
/* Writes each row to `out` behind its filter's byte. A pixel of under 8 bits counts as one byte. */
void fxb_png_filter_rows(const uint8_t *rows, int row_bytes, int height, int pixel_bytes,
                         enum fxb_png_filter filter, uint8_t *out);
/* Appends a whole file, in the narrowest pixel format that loses nothing. */
void fxb_png_add_smallest(const struct fxb_picture *picture, struct fxb_buffer *file);

#endif

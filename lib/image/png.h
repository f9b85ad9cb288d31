/* PNG files: from stb_image_write, and in parts for what it cannot write by itself. */
#ifndef FXB_IMAGE_PNG_H
#define FXB_IMAGE_PNG_H

#include "image/picture.h"
#include "image/png_plain.h"

/* Where IHDR ends, and where our own chunk after it does. */
enum { FXB_PNG_IHDR_END = 33, FXB_PNG_HEADER_SIZE = 60 };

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

/* Replaces `file` with a whole 8-bit RGBA file. */
void fxb_png_write_with_stb(const struct fxb_picture *picture, enum fxb_compression compression,
                            struct fxb_pool *pool, struct fxb_buffer *file);

struct fxb_png_rows fxb_png_rows_of(const struct fxb_picture *picture);
/* Appends the chunk that marks the file as ours. */
void fxb_png_add_software(struct fxb_buffer *file);
/* Appends the signature, IHDR and that chunk. */
void fxb_png_add_header(struct fxb_buffer *file, int width, int height, int depth,
                        enum fxb_png_colour colour);
/* `type` has four letters. */
void fxb_png_add_chunk(struct fxb_buffer *file, const char *type, const void *bytes, size_t size);
/* Writes the rows from `top` up to `bottom` to `out`, each behind its filter's byte. */
void fxb_png_filter_rows(const struct fxb_png_rows *rows, int top, int bottom,
                         enum fxb_png_filter filter, uint8_t *out);
/* Appends a zlib stream of the rows. It chooses their filters. */
void fxb_png_add_stream(const struct fxb_png_rows *rows, enum fxb_compression compression,
                        struct fxb_pool *pool, struct fxb_buffer *file);
/* Appends the IDAT chunks. */
void fxb_png_add_rows(const struct fxb_png_rows *rows, enum fxb_compression compression,
                      struct fxb_pool *pool, struct fxb_buffer *file);
/* Appends all but IEND, at the picture's depth. `colours` is 1, for red as grey, or 3. */
void fxb_png_add_direct(const struct fxb_picture *picture, int colours, bool has_alpha,
                        enum fxb_compression compression, struct fxb_pool *pool,
                        struct fxb_buffer *file);
/* The same for 8 bits, in the narrowest pixel format that loses nothing. */
void fxb_png_add_smallest(const struct fxb_picture *picture, struct fxb_pool *pool,
                          struct fxb_buffer *file);
/* The same, with a palette. It does nothing, and says so, if there are more colours than `most`. */
bool fxb_png_add_indexed(const struct fxb_picture *picture, int most,
                         enum fxb_compression compression, struct fxb_pool *pool,
                         struct fxb_buffer *file);
/* Appends a whole file of at most the options' `colors`. */
void fxb_png_encode_palette(const struct fxb_picture *picture,
                            const struct fxb_picture_options *options, struct fxb_pool *pool,
                            struct fxb_buffer *file);
/* Puts a text chunk with the record before the IEND of a whole file. */
void fxb_png_add_provenance(struct fxb_buffer *file, struct fxb_provenance record);
/* Whether the file has our chunk after IHDR, where an editor does not leave it. */
bool fxb_png_names_us(struct fxb_bytes file);

#endif

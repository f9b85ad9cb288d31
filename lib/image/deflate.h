/* Deflate streams. Any thread may call these. */
#ifndef FXB_IMAGE_DEFLATE_H
#define FXB_IMAGE_DEFLATE_H

#include "base/memory.h"
#include "image/options.h"

#include <stdint.h>

/* The most bytes that one of a stream can stand for. */
enum { FXB_DEFLATE_BEST_RATIO = 1032 };

/* Appends a whole raw stream: from ISA-L for speed, or else from libdeflate. */
void fxb_deflate(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                 struct fxb_buffer *out);

/* Appends one piece of a stream. A piece ends on a byte and refers to nothing before it, so pieces
 * can be made at the same time and then joined. */
void fxb_deflate_piece(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                       bool is_last, struct fxb_buffer *out);

/* Whether the stream, in zlib's wrapping, is sound and unpacks to exactly `size` bytes. */
bool fxb_inflate(const void *stream, size_t stream_size, uint8_t *out, size_t size);

#endif

/* Raw deflate streams. Any thread may call these. */
#ifndef FXB_IMAGE_DEFLATE_H
#define FXB_IMAGE_DEFLATE_H

#include "base/memory.h"
#include "image/options.h"

#include <stdint.h>

/* Appends a whole stream: from ISA-L for speed, or else from libdeflate. */
void fxb_deflate(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                 struct fxb_buffer *out);

/* Appends one piece of a stream. A piece ends on a byte and refers to nothing before it, so pieces
 * can be made at the same time and then joined. */
void fxb_deflate_piece(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                       bool is_last, struct fxb_buffer *out);

#endif

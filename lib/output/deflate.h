/* zlib streams, from ISA-L for speed and libdeflate for size. Any thread may call these. */
#ifndef FXB_OUTPUT_DEFLATE_H
#define FXB_OUTPUT_DEFLATE_H

#include "base/pool.h"
#include "output/options.h"

/* Appends the stream. The bytes do not depend on the pool, which may be NULL. */
void fxb_deflate(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                 struct fxb_pool *pool, struct fxb_buffer *out);

#endif

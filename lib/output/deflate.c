#include "output/deflate.h"

#include "base/scratch.h"

#include <arpa/inet.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* Constants, so that the bytes do not depend on the number of threads. A full-HD frame is one
 * slice: frames already keep every core busy. */
enum { SLICE_BYTES = 8 << 20, SLICE_ROOM = SLICE_BYTES + SLICE_BYTES / 64 };
enum { BALANCED_LEVEL = 4, SMALL_LEVEL = 10 };

struct slices {
    const uint8_t *bytes;
    size_t size;
    uint8_t *out; /* SLICE_ROOM for each */
    size_t *sizes;
};

/* Enough for stored blocks, to which ISA-L falls back. */
static size_t room_for(size_t size)
{
    return size == SLICE_BYTES ? SLICE_ROOM : size + size / 128 + 1024;
}

/* A full flush ends on a byte and refers to nothing before it, so slices can be joined. */
static void deflate_slice(void *context, int index)
{
    const struct slices *slices = context;
    const size_t start = (size_t)index * SLICE_BYTES;
    const bool is_last = slices->size - start <= SLICE_BYTES;
    const size_t size = is_last ? slices->size - start : SLICE_BYTES;
    struct isal_zstream *stream = fxb_scratch_take(sizeof *stream);
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->level_buf = fxb_scratch_take(stream->level_buf_size);
    stream->next_in = (uint8_t *)slices->bytes + start;
    stream->avail_in = (uint32_t)size;
    stream->next_out = slices->out + (size_t)index * SLICE_ROOM;
    stream->avail_out = (uint32_t)room_for(size);
    stream->end_of_stream = is_last;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    if (isal_deflate_stateless(stream) != COMP_OK)
        fxb_fatal("ISA-L could not compress a picture");
    slices->sizes[index] = stream->total_out;
    fxb_scratch_give_back();
    fxb_scratch_give_back();
}

static void deflate_fast(const uint8_t *bytes, size_t size, struct fxb_pool *pool,
                         struct fxb_buffer *out)
{
    fxb_buffer_add(out, "\x78\x01", 2);
    const size_t start = out->size, whole = (size - 1) / SLICE_BYTES;
    const size_t room = whole * SLICE_ROOM + room_for(size - whole * SLICE_BYTES);
    uint8_t *stream = (uint8_t *)fxb_buffer_resize(out, start + room) + start;
    struct slices slices = {bytes, size, stream, fxb_alloc(whole + 1, sizeof(size_t))};
    fxb_pool_for(pool, (int)whole + 1, deflate_slice, &slices);
    size_t used = slices.sizes[0];
    for (size_t i = 1; i <= whole; used += slices.sizes[i++])
        memmove(stream + used, stream + i * SLICE_ROOM, slices.sizes[i]);
    free(slices.sizes);
    fxb_buffer_resize(out, start + used);
    const uint32_t checksum = htonl(libdeflate_adler32(1, bytes, size));
    fxb_buffer_add(out, &checksum, sizeof checksum);
}

/* libdeflate writes only whole streams, so one picture takes one thread. */
static void deflate_tight(const uint8_t *bytes, size_t size, int level, struct fxb_buffer *out)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        fxb_fatal("out of memory");
    const size_t start = out->size, room = libdeflate_zlib_compress_bound(compressor, size);
    char *stream = (char *)fxb_buffer_resize(out, start + room) + start;
    fxb_buffer_resize(out, start + libdeflate_zlib_compress(compressor, bytes, size, stream, room));
    libdeflate_free_compressor(compressor);
}

void fxb_deflate(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                 struct fxb_pool *pool, struct fxb_buffer *out)
{
    if (compression == FXB_COMPRESSION_FAST)
        deflate_fast(bytes, size, pool, out);
    else
        deflate_tight(bytes, size,
                      compression == FXB_COMPRESSION_SMALL ? SMALL_LEVEL : BALANCED_LEVEL, out);
}

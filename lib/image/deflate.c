#include "image/deflate.h"

#include "base/error.h"
#include "base/scratch.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

enum { BALANCED_LEVEL = 4, PIECE_LEVEL = 2, SMALL_LEVEL = 10, HISTORY_BYTES = 8 };

/* When ISA-L's x86 loop starts with no history, it hashes the stream's address in place of data,
 * and the output varies from run to run. So the first bytes are stored, and become its history. */
static void give_history(struct isal_zstream *stream, struct fxb_buffer *out)
{
    static const uint8_t stored_block[] = {0, HISTORY_BYTES, 0, (uint8_t)~HISTORY_BYTES, 0xFF};
    fxb_buffer_add(out, stored_block, sizeof stored_block);
    fxb_buffer_add(out, stream->next_in, HISTORY_BYTES);
    isal_deflate_set_dict(stream, stream->next_in, HISTORY_BYTES);
    stream->next_in += HISTORY_BYTES;
    stream->avail_in -= HISTORY_BYTES;
}

static void run_isal(const uint8_t *bytes, size_t size, bool is_last, struct fxb_buffer *out)
{
    struct isal_zstream *stream = fxb_scratch_take(sizeof *stream);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->level_buf = fxb_scratch_take(stream->level_buf_size);
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)size;
    stream->end_of_stream = is_last;
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    if (size > HISTORY_BYTES)
        give_history(stream, out);
    do {
        const size_t start = out->size, room = size + 1024;
        stream->next_out = (uint8_t *)fxb_buffer_resize(out, start + room) + start;
        stream->avail_out = (uint32_t)room;
        if (isal_deflate(stream) != COMP_OK)
            fxb_fatal("ISA-L could not compress a picture");
        fxb_buffer_resize(out, out->size - stream->avail_out);
    } while (stream->avail_out == 0);
    fxb_scratch_give_back();
    fxb_scratch_give_back();
}

/* libdeflate only writes whole streams. zlib finds where the one at `start` has its last block,
 * which loses that mark, and an empty stored block then brings the stream to a whole byte. */
static void reopen(struct fxb_buffer *out, size_t start)
{
    enum {
        WINDOW = 1 << 17,
        SPARE_BITS = 7,
        IN_LAST_BLOCK = 64,
        AT_BOUNDARY = 128,
        HEADER_BITS = 3
    };
    uint8_t *const first = (uint8_t *)out->data + start, *const window = fxb_scratch_take(WINDOW);
    z_stream stream = {.next_in = first, .avail_in = (uInt)(out->size - start)};
    size_t last_block = 0;
    bool ok = inflateInit2(&stream, -MAX_WBITS) == Z_OK;
    while (ok && (~stream.data_type & (IN_LAST_BLOCK | AT_BOUNDARY))) {
        if (stream.data_type & AT_BOUNDARY)
            last_block = 8 * stream.total_in - (size_t)(stream.data_type & SPARE_BITS);
        stream.next_out = window;
        stream.avail_out = WINDOW;
        ok = inflate(&stream, Z_BLOCK) == Z_OK;
    }
    if (!ok)
        fxb_fatal("out of memory");
    first[last_block / 8] ^= (uint8_t)(1 << last_block % 8);
    if ((stream.data_type & SPARE_BITS) < HEADER_BITS)
        fxb_buffer_add(out, "", 1);
    fxb_buffer_add(out, "\0\0\xFF\xFF", 4);
    inflateEnd(&stream);
    fxb_scratch_give_back();
}

static void run_libdeflate(const uint8_t *bytes, size_t size, int level, struct fxb_buffer *out)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        fxb_fatal("out of memory");
    const size_t start = out->size, room = libdeflate_deflate_compress_bound(compressor, size);
    char *stream = (char *)fxb_buffer_resize(out, start + room) + start;
    fxb_buffer_resize(out,
                      start + libdeflate_deflate_compress(compressor, bytes, size, stream, room));
    libdeflate_free_compressor(compressor);
}

void fxb_deflate(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                 struct fxb_buffer *out)
{
    if (compression == FXB_COMPRESSION_FAST)
        run_isal(bytes, size, true, out);
    else
        run_libdeflate(bytes, size,
                       compression == FXB_COMPRESSION_SMALL ? SMALL_LEVEL : BALANCED_LEVEL, out);
}

void fxb_deflate_piece(const uint8_t *bytes, size_t size, enum fxb_compression compression,
                       bool is_last, struct fxb_buffer *out)
{
    const size_t start = out->size;
    if (compression == FXB_COMPRESSION_FAST) {
        run_isal(bytes, size, is_last, out);
        return;
    }
    run_libdeflate(bytes, size, PIECE_LEVEL, out);
    if (!is_last)
        reopen(out, start);
}

bool fxb_inflate(const void *stream, size_t stream_size, uint8_t *out, size_t size)
{
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        fxb_fatal("out of memory");
    const enum libdeflate_result result =
        libdeflate_zlib_decompress(decompressor, stream, stream_size, out, size, NULL);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS;
}

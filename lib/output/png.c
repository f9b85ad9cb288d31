/* stb_image_write filters the rows and frames the file. Its hooks give it a faster compressor and
 * memory that is reused, and let it build the file where it is wanted, without a copy. */
#include "output/png.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/scratch.h"
#include "base/simd.h"
#include "output/deflate.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <pthread.h>
#include <string.h>

static const char software[] = "Software\0fxbake";

enum {
    CHUNK_HEAD = 8, /* length and type */
    CHUNK_FRAME = CHUNK_HEAD + 4,
    IHDR_END = 8 + CHUNK_FRAME + 13,
    SOFTWARE_SIZE = sizeof software - 1,
    /* stb's bytes start this far into the file, which leaves room to put our chunk after IHDR. */
    STB_START = CHUNK_FRAME + SOFTWARE_SIZE,
    STREAM_START = STB_START + IHDR_END + CHUNK_HEAD,
};

/* The hooks take no context, so they find it here. */
static _Thread_local struct job {
    enum fxb_compression compression;
    struct fxb_pool *pool;
    struct fxb_buffer *file;
    bool is_compressed;
} job;

/* stb asks for work space before it compresses, and for the file afterwards. */
static void *hook_allocate(size_t size)
{
    return job.is_compressed ? job.file->data + STB_START : fxb_scratch_take(size);
}

static void hook_free(const void *memory)
{
    if (!job.is_compressed || memory != job.file->data + STREAM_START)
        fxb_scratch_give_back();
}

static void hook_move(void *to, const void *from, size_t size)
{
    if (to != from)
        memmove(to, from, size);
}

static unsigned char *hook_compress(const unsigned char *bytes, int size, int *stream_size)
{
    fxb_buffer_resize(job.file, STREAM_START);
    fxb_deflate(bytes, (size_t)size, job.compression, job.pool, job.file);
    job.is_compressed = true;
    *stream_size = (int)(job.file->size - STREAM_START);
    /* Room for the stream's checksum and IEND. */
    return (unsigned char *)fxb_buffer_resize(job.file, job.file->size + 4 + CHUNK_FRAME) +
           STREAM_START;
}

/* PNG's Paeth predictor, in a form that never leaves 8 bits, so that a vector holds four times as
 * many as with stb's. The corner wins only in the middle third between the other two. */
static uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    const uint8_t low = left < above ? left : above, high = left < above ? above : left;
    const uint8_t rise = (uint8_t)((high > corner ? high : corner) - corner);
    const uint8_t fall = (uint8_t)(corner - (low < corner ? low : corner));
    const uint8_t unless_high = rise <= (uint8_t)(fall >> 1) ? low : corner;
    return fall <= (uint8_t)(rise >> 1) ? high : unless_high;
}

/* stb has no hook for the predictor. The first token of the arguments tells its definition, which
 * is set aside, from its calls, which come here. Any other form fails to compile. */
// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
#define stbiw__paeth(left, above, corner) PAETH_##left, above, corner)
#define PAETH_int __attribute__((unused)) stb_paeth(int
#define PAETH_0 paeth(0
#define PAETH_z paeth(z
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)

/* Inlined, stb's filter loop is built for each instruction set that write_rgba is built for. */
#define STBIWDEF __attribute__((always_inline)) static inline
STBIWDEF void stbiw__encode_png_line(unsigned char *pixels, int stride_bytes, int width, int height,
                                     int y, int n, int filter_type, signed char *line_buffer);

#define STBIW_MALLOC(size) hook_allocate((size_t)(size))
#define STBIW_REALLOC(memory, size) NULL /* only stb's own compressor grows memory */
#define STBIW_FREE(memory) hook_free(memory)
#define STBIW_MEMMOVE(to, from, size) hook_move(to, from, (size_t)(size))
#define STBIW_ZLIB_COMPRESS(bytes, size, stream_size, level) hook_compress(bytes, size, stream_size)
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

FXB_VECTORISED static void write_rgba(const struct fxb_picture *picture)
{
    int size;
    stbi_write_png_to_mem(picture->pixels, (int)picture->stride, picture->width, picture->height, 4,
                          &size);
}

static void choose_paeth(void)
{
    stbi_write_force_png_filter = FXB_PNG_PAETH;
}

void fxb_png_add_chunk(struct fxb_buffer *file, const char *type, const void *bytes, size_t size)
{
    const uint32_t length = htonl((uint32_t)size);
    fxb_buffer_add(file, &length, sizeof length);
    const size_t start = file->size;
    fxb_buffer_add(file, type, 4);
    fxb_buffer_add(file, bytes, size);
    const uint32_t checksum = htonl(libdeflate_crc32(0, file->data + start, file->size - start));
    fxb_buffer_add(file, &checksum, sizeof checksum);
}

void fxb_png_add_header(struct fxb_buffer *file, int width, int height, int depth,
                        enum fxb_png_colour colour)
{
    const uint32_t size[2] = {htonl((uint32_t)width), htonl((uint32_t)height)};
    uint8_t header[13] = {[8] = (uint8_t)depth, [9] = (uint8_t)colour};
    memcpy(header, size, sizeof size);
    fxb_buffer_text(file, "\x89PNG\r\n\x1a\n");
    fxb_png_add_chunk(file, "IHDR", header, sizeof header);
    fxb_png_add_chunk(file, "tEXt", software, SOFTWARE_SIZE);
}

void fxb_png_filter_rows(const uint8_t *rows, int row_bytes, int height, int pixel_bytes,
                         enum fxb_png_filter filter, uint8_t *out)
{
    for (int y = 0; y < height; y++, out += row_bytes + 1) {
        out[0] = (uint8_t)filter;
        stbiw__encode_png_line((uint8_t *)rows, row_bytes, row_bytes / pixel_bytes, height, y,
                               pixel_bytes, (int)filter, (signed char *)out + 1);
    }
}

bool fxb_png_encode(const struct fxb_picture *picture, enum fxb_compression compression,
                    struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err)
{
    /* Within this, stb's sizes fit its ints. */
    if (picture->width > FXB_MAX_SIDE || picture->height > FXB_MAX_SIDE)
        return fxb_reject(err, NULL, "a picture of %dx%d is over the limit of %d pixels a side",
                          picture->width, picture->height, FXB_MAX_SIDE);
    fxb_buffer_resize(file, 0);
    if (compression == FXB_COMPRESSION_SMALL) {
        fxb_png_add_smallest(picture, file);
        return true;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_paeth);
    job = (struct job){.compression = compression, .pool = pool, .file = file};
    write_rgba(picture);
    job = (struct job){0};

    struct fxb_buffer header = {0};
    fxb_png_add_header(&header, picture->width, picture->height, 8, FXB_PNG_RGBA);
    memcpy(file->data, header.data, header.size);
    fxb_buffer_free(&header);
    return true;
}

bool fxb_png_is_ours(const char *path)
{
    struct fxb_buffer chunk = {0};
    fxb_png_add_chunk(&chunk, "tEXt", software, SOFTWARE_SIZE);
    const bool is_ours = fxb_file_holds(path, IHDR_END, chunk.data, chunk.size);
    fxb_buffer_free(&chunk);
    return is_ours;
}

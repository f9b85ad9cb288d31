/* stb_image_write frames the file. It would filter the rows on one thread and in one way, so its
 * filters are off, and the compress hook does that as for every other PNG. */
#include "image/png.h"

#include "base/scratch.h"

#include <libdeflate.h>
#include <pthread.h>
#include <string.h>

/* The hooks take no context, so they find it here. */
static _Thread_local struct job {
    const struct fxb_picture *picture;
    enum fxb_compression compression;
    struct fxb_pool *pool;
    struct fxb_buffer *file; /* holds the stream, until stb has copied that */
} job;

static unsigned char *hook_compress(int *stream_size)
{
    const struct fxb_png_rows rows = fxb_png_rows_of(job.picture);
    fxb_png_add_stream(&rows, job.compression, job.pool, job.file);
    *stream_size = (int)job.file->size;
    return (unsigned char *)job.file->data;
}

/* Until there is a stream, stb only copies rows for that hook, which reads them where they are. */
static void hook_move(void *to, const void *from, size_t size)
{
    if (job.file->size)
        memmove(to, from, size);
}

static void hook_free(const void *memory)
{
    if (memory != job.file->data)
        fxb_scratch_give_back();
}

#define STBIW_MALLOC(size) fxb_scratch_take((size_t)(size))
#define STBIW_REALLOC(memory, size) NULL /* only stb's own compressor grows memory */
#define STBIW_FREE(memory) hook_free(memory)
#define STBIW_MEMMOVE(to, from, size) hook_move(to, from, (size_t)(size))
#define STBIW_ZLIB_COMPRESS(lines, size, stream_size, level) hook_compress(stream_size)
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

static void turn_filters_off(void)
{
    stbi_write_force_png_filter = FXB_PNG_NONE;
}

static void take_file(void *file, void *bytes, int size)
{
    fxb_buffer_resize(file, 0);
    fxb_buffer_add(file, bytes, FXB_PNG_IHDR_END);
    fxb_png_add_software(file);
    fxb_buffer_add(file, (const char *)bytes + FXB_PNG_IHDR_END, (size_t)size - FXB_PNG_IHDR_END);
}

void fxb_png_write_with_stb(const struct fxb_picture *picture, enum fxb_compression compression,
                            struct fxb_pool *pool, struct fxb_buffer *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, turn_filters_off);
    job = (struct job){picture, compression, pool, file};
    fxb_buffer_resize(file, 0);
    stbi_write_png_to_func(take_file, file, picture->width, picture->height, 4, picture->pixels,
                           (int)picture->stride);
    job = (struct job){0};
}

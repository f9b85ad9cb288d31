#include "image/astc.h"

#include "base/integer.h"

/* astcenc's functions are C's, but its header needs C++. Only it reads its configuration, whose
 * members change between versions, so that is just room. */
struct astcenc_context;
struct astcenc_config {
    uint64_t room[128];
};
struct astcenc_image {
    unsigned width, height, depth;
    int type;
    void **slices;
};
enum { PROFILE_LDR_SRGB, PROFILE_LDR, TYPE_BYTES = 0, BLOCK_BYTES = 16, MEDIUM_QUALITY = 60 };
static const int rgba[4] = {0, 1, 2, 3};

int astcenc_config_init(int profile, unsigned width, unsigned height, unsigned depth, float quality,
                        unsigned flags, struct astcenc_config *config);
int astcenc_context_alloc(const struct astcenc_config *config, unsigned threads,
                          struct astcenc_context **context);
int astcenc_compress_image(struct astcenc_context *context, struct astcenc_image *image,
                           const int swizzle[4], uint8_t *blocks, size_t size, unsigned thread);
int astcenc_decompress_image(struct astcenc_context *context, const uint8_t *blocks, size_t size,
                             struct astcenc_image *image, const int swizzle[4], unsigned thread);
void astcenc_context_free(struct astcenc_context *context);
const char *astcenc_get_error_string(int status);

struct coder {
    struct astcenc_context *context;
    struct astcenc_image image;
    void *pixels;
    uint8_t *blocks;
    size_t size;
    _Atomic int status;
};

size_t fxb_astc_bytes(struct fxb_astc_format format, int width, int height)
{
    return BLOCK_BYTES * (size_t)fxb_divide_up(width, format.block[0]) *
           (size_t)fxb_divide_up(height, format.block[1]);
}

static bool open_coder(struct coder *coder, struct fxb_astc_format format,
                       const struct fxb_picture *picture, int threads)
{
    struct astcenc_config config;
    coder->pixels = (void *)picture->pixels;
    coder->image = (struct astcenc_image){(unsigned)picture->width, (unsigned)picture->height, 1,
                                          TYPE_BYTES, &coder->pixels};
    coder->size = fxb_astc_bytes(format, picture->width, picture->height);
    coder->status = astcenc_config_init(format.is_srgb ? PROFILE_LDR_SRGB : PROFILE_LDR,
                                        (unsigned)format.block[0], (unsigned)format.block[1], 1,
                                        MEDIUM_QUALITY, 0, &config);
    if (!coder->status)
        coder->status = astcenc_context_alloc(&config, (unsigned)threads, &coder->context);
    return !coder->status;
}

static const char *close_coder(const struct coder *coder)
{
    astcenc_context_free(coder->context);
    return coder->status ? astcenc_get_error_string(coder->status) : NULL;
}

/* Each call takes blocks until none is left, so the calls need not run at the same time. */
static void compress(void *context, int thread)
{
    struct coder *coder = context;
    const int status = astcenc_compress_image(coder->context, &coder->image, rgba, coder->blocks,
                                              coder->size, (unsigned)thread);
    if (status)
        coder->status = status;
}

const char *fxb_astc_encode(struct fxb_astc_format format, const struct fxb_picture *picture,
                            struct fxb_pool *pool, uint8_t *blocks)
{
    const int threads = pool ? fxb_pool_threads(pool) : 1;
    struct coder coder = {0};
    coder.blocks = blocks;
    if (open_coder(&coder, format, picture, threads))
        fxb_pool_for(pool, threads, compress, &coder);
    return close_coder(&coder);
}

const char *fxb_astc_decode(struct fxb_astc_format format, const uint8_t *blocks,
                            const struct fxb_picture *picture)
{
    struct coder coder = {0};
    if (open_coder(&coder, format, picture, 1))
        coder.status =
            astcenc_decompress_image(coder.context, blocks, coder.size, &coder.image, rgba, 0);
    return close_coder(&coder);
}

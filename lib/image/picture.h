/* Work on finished pictures: RGBA in the host's byte order, top row first. Any thread may call
 * these. */
#ifndef FXB_IMAGE_PICTURE_H
#define FXB_IMAGE_PICTURE_H

#include "base/pool.h"
#include "base/provenance.h"
#include "image/channels.h"
#include "image/image.h"
#include "image/options.h"

struct fxb_picture {
    const uint8_t *pixels;
    int width, height;
    size_t stride; /* bytes from one row to the next */
    enum fxb_channel_type type;
};

static inline const uint8_t *fxb_picture_at(const struct fxb_picture *picture, int x, int y)
{
    return picture->pixels + (size_t)y * picture->stride +
           fxb_pixel_bytes(picture->type) * (size_t)x;
}

/* With no gap between rows. */
static inline struct fxb_picture fxb_picture_of(const void *pixels, int width, int height,
                                                enum fxb_channel_type type)
{
    return (struct fxb_picture){pixels, width, height, fxb_pixel_bytes(type) * (size_t)width, type};
}

static inline size_t fxb_picture_bytes(const struct fxb_picture *picture)
{
    return picture->stride * (size_t)picture->height;
}

/* Each new pixel is the mean of what it covers, in every channel alike. The caller frees them. */
struct fxb_picture fxb_picture_resize(const struct fxb_picture *picture, int width, int height);

/* Replaces `file` with the picture in the format that the path names: PNG (8 or 16 bits),
 * WebP, TGA, DDS or KTX (8 bits), or EXR (half floats).
 * A large picture is shared among the pool, and its bytes do not depend on the pool's size. NULL is
 * for one picture of many that keep the threads busy, and costs the least work in all. */
bool fxb_picture_encode(const struct fxb_picture *picture,
                        const struct fxb_picture_options *options, struct fxb_pool *pool,
                        struct fxb_buffer *file, struct fxb_error *err);
/* The same, for PNG. `channels` is as in the options. */
bool fxb_png_encode(const struct fxb_picture *picture, int channels,
                    enum fxb_compression compression, struct fxb_pool *pool,
                    struct fxb_buffer *file, struct fxb_error *err);
/* Adds the record, with the file's hash, to what fxb_picture_encode gave. */
void fxb_picture_add_provenance(struct fxb_buffer *file, struct fxb_provenance record);
/* Whether fxbake wrote the picture, and no other program has saved it since. */
bool fxb_picture_is_ours(struct fxb_bytes file);
/* Whether it is a WebP, TGA, DDS or EXR file as fxb_picture_encode gives it, without a record.
 * Other programs can write the same, so this alone proves nothing. */
bool fxb_picture_is_bare(struct fxb_bytes file);
/* Either of those. */
bool fxb_picture_may_be_ours(struct fxb_bytes file);
/* Reads any image file, which is no input of a document. The caller frees the pixels with free().
 */
bool fxb_picture_read(const char *path, struct fxb_image *out, struct fxb_error *err);
/* The same, from memory. Only DDS and KTX files have levels other than 0. */
bool fxb_picture_decode(const char *name, struct fxb_bytes file, int level, struct fxb_image *out,
                        struct fxb_error *err);
int fxb_picture_levels(struct fxb_bytes file);
/* Appends how the file stores its pixels, in words: "8-bit RGBA PNG". */
void fxb_picture_describe(struct fxb_bytes file, struct fxb_buffer *text);
/* A file's size and its type of channel alone. */
bool fxb_picture_measure(const char *path, struct fxb_image *out, struct fxb_error *err);
/* Carries colour `distance` pixels under alpha 0, in place. For straight alpha, of 8 or 16 bits. */
void fxb_bleed_picture(const struct fxb_picture *picture, int distance);

#endif

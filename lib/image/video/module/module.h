/* All that the core and the video module know of each other. The module holds every use of FFmpeg
 * and no policy. Its functions return 0, or a negative code for `describe`. */
#ifndef FXB_IMAGE_VIDEO_MODULE_MODULE_H
#define FXB_IMAGE_VIDEO_MODULE_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fxb_encoder;
struct fxb_decoder;

/* Names are FFmpeg's. Options are "key=value,key=value", and never hold a user's text. */
struct fxb_encoder_params {
    const char *path;
    const char *muxer, *muxer_options;
    const char *encoder, *encoder_options;
    const char *fourcc; /* NULL: the muxer's choice */
    const char *pixel_format;
    const char *comment;
    int width, height;
    int fps_num, fps_den;
};

/* What it points to lasts as long as the decoder. */
struct fxb_decoding {
    int width, height, count;
    const int64_t *starts; /* of each frame, and then the end, in ticks */
    double tick;           /* in seconds */
    int turns;             /* quarters clockwise that make it upright */
    bool has_alpha;
    const char *codec, *comment;
};

struct fxb_video_module {
    const char *version;
    void (*describe)(int code, char *text, size_t size);
    bool (*has_encoder)(const char *name);

    /* Both opens set *out even when they fail, and both closes accept NULL. */
    int (*encoder_open)(const struct fxb_encoder_params *encoding, struct fxb_encoder **out);
    /* The planes follow one another, with no gap between rows. */
    int (*encoder_write)(struct fxb_encoder *encoder, const uint8_t *planes);
    int (*encoder_finish)(struct fxb_encoder *encoder);
    void (*encoder_close)(struct fxb_encoder *encoder);

    /* The bytes are borrowed. */
    int (*decoder_open)(const void *bytes, size_t size, const char *demuxer,
                        struct fxb_decoding *found, struct fxb_decoder **out);
    /* RGBA with no gap between rows, borrowed until the next call. */
    int (*decoder_read)(struct fxb_decoder *decoder, int index, const uint8_t **pixels);
    void (*decoder_close)(struct fxb_decoder *decoder);
};

#endif

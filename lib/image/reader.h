/* The one reader of image files: stills, animations and videos. The format comes from the bytes.
 * A reader is for one thread at a time. */
#ifndef FXB_IMAGE_READER_H
#define FXB_IMAGE_READER_H

#include "image/convert.h"

/* A named run of frames, as Aseprite has them. */
struct fxb_tag {
    const char *name;
    int first, last;
    bool is_reversed, bounces;
    int passes; /* in either direction; 0: for ever */
};

struct fxb_image_reader {
    /* The caller sets these. All are borrowed. */
    struct fxb_arena *arena; /* owns the rest */
    const char *name;        /* for errors */
    struct fxb_bytes file;
    const char *layer; /* NULL, or the one layer or group of the file to show */
    bool keeps_form;   /* otherwise one of our premultiplied-linear files gives halves */
    int level;         /* of a format that stores mipmaps */

    const struct fxb_image_format *format;
    struct fxb_image image; /* of each frame, without its pixels */
    int count;
    double *seconds; /* of each frame; NULL if the format has no times */
    int plays;       /* 0: for ever, or it does not say */
    bool is_opaque;  /* for certain */
    struct fxb_tag *tags;
    int tag_count;
    const char *codec;        /* of a video; otherwise the format's name */
    struct fxb_bytes comment; /* where a provenance record would be */

    /* The format's own. */
    struct fxb_bytes profile;
    int orientation;
    struct fxb_pixel_form stored;
    void *state;
    int next; /* of frames that build on each other */
};

struct fxb_image_format {
    const char *name;
    fxb_recogniser *recognises;
    /* Reads no pixels. It sets the image's size with fxb_image_reader_accept. */
    bool (*open)(struct fxb_image_reader *reader, struct fxb_error *err);
    /* One of these two. This sets pixels that malloc gave, after a failure too. */
    bool (*read)(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                 struct fxb_error *err);
    /* This draws frame `next`, afresh if that is 0. */
    bool (*advance)(struct fxb_image_reader *reader, const uint8_t **canvas, struct fxb_error *err);
    bool has_frames;
};

extern const struct fxb_image_format fxb_png_format, fxb_apng_format, fxb_jpeg_format,
    fxb_gif_format, fxb_webp_format, fxb_animated_webp_format, fxb_bmp_format, fxb_tga_format,
    fxb_dds_format, fxb_ktx_format, fxb_exr_format, fxb_aseprite_format, fxb_svg_format,
    fxb_video_format;

/* NULL if the bytes are of no format that it reads. */
const struct fxb_image_format *fxb_image_format_of(struct fxb_bytes file);
bool fxb_image_reader_open(struct fxb_image_reader *reader, struct fxb_error *err);
/* Frames come quickest in order. The caller frees the pixels with free(). It sets no hash. */
bool fxb_image_reader_read(struct fxb_image_reader *reader, int index, struct fxb_image *out,
                           struct fxb_error *err);
/* A file's first frame. Any thread may call these. */
bool fxb_image_decode(const char *name, struct fxb_bytes file, struct fxb_image *out,
                      struct fxb_error *err);
bool fxb_image_measure(const char *name, struct fxb_bytes file, struct fxb_image *out,
                       struct fxb_error *err);
/* Either of those, for a reader that needs no arena. */
bool fxb_image_read_once(struct fxb_image_reader reader, bool has_pixels, struct fxb_image *out,
                         struct fxb_error *err);

/* For formats. `is_whole` says whether the file can hold that many pixels, so that a small file
 * cannot ask for a gigabyte. */
bool fxb_image_reader_accept(struct fxb_image_reader *reader, uint32_t width, uint32_t height,
                             bool is_whole, struct fxb_error *err);
bool fxb_image_reader_add_frame(struct fxb_image_reader *reader, double seconds,
                                struct fxb_error *err);
/* Says that the file is damaged, and how. Returns false. */
bool fxb_image_reader_reject(const struct fxb_image_reader *reader, const char *cause,
                             struct fxb_error *err);
/* Browsers show a frame of 10 ms or less for 100, and files are made to suit them. */
static inline double fxb_browser_delay(double seconds)
{
    return seconds < 0.0105 ? 0.1 : seconds;
}

#endif

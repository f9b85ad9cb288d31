/* How a picture is stored in a file. */
#ifndef FXB_IMAGE_OPTIONS_H
#define FXB_IMAGE_OPTIONS_H

#include "fxbake.h"

enum fxb_compression { FXB_COMPRESSION_FAST, FXB_COMPRESSION_BALANCED, FXB_COMPRESSION_SMALL };
enum fxb_dds_format {
    FXB_DDS_BC1,
    FXB_DDS_BC2,
    FXB_DDS_BC3,
    FXB_DDS_GREY,
    FXB_DDS_RGBA,
    FXB_DDS_BC4,
    FXB_DDS_BC5
};
extern const char *const fxb_dds_format_names[]; /* ends with NULL */
struct fxb_picture_options {
    const char *path; /* its extension picks the format */
    enum fxb_alpha alpha;
    enum fxb_compression compression;
    enum fxb_dds_format dds_format;
    int astc_block; /* its side */
    int colors;     /* in a PNG's palette; 0 for none */
    bool mipmaps;
    int channels; /* that matter: 1 for red as grey, 3 for RGB, and 0 or 4 for all */
    bool is_data; /* alpha is a channel like the others */
};

static inline bool fxb_alpha_is_premultiplied(enum fxb_alpha alpha)
{
    return alpha == FXB_ALPHA_PREMULTIPLIED || alpha == FXB_ALPHA_PREMULTIPLIED_LINEAR;
}

static inline bool fxb_alpha_is_coverage(const struct fxb_picture_options *options)
{
    return !options->is_data && options->channels != 1 && options->channels != 3;
}

/* Whether a pixel's colour shows only by as much as its alpha says, and has yet to be weighted. */
static inline bool fxb_color_is_straight(const struct fxb_picture_options *options)
{
    return options->alpha == FXB_ALPHA_STRAIGHT && fxb_alpha_is_coverage(options);
}

#endif

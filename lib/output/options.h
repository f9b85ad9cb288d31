/* One output's keys. */
#ifndef FXB_OUTPUT_OPTIONS_H
#define FXB_OUTPUT_OPTIONS_H

#include "image/options.h"
#include "json/fields.h"

/* Bits, for fxb_field.applies. */
enum fxb_output_kind {
    FXB_OUTPUT_SEQUENCE = 1,
    FXB_OUTPUT_STILL = 2,
    FXB_OUTPUT_RAW = 4,
    FXB_OUTPUT_SHEET = 8,
    FXB_OUTPUT_VIDEO = 16,    /* MP4, WebM, MOV, Ogg */
    FXB_OUTPUT_ANIMATION = 32 /* GIF, APNG, animated WebP */
};

/* More bits for fxb_field.applies. A key fits an output that has any one of its bits. */
enum fxb_output_trait {
    FXB_OUTPUT_COMPRESSED = 64, /* a PNG, APNG or WebP file */
    FXB_OUTPUT_WEBP = 128,      /* a WebP sheet or animation */
    FXB_OUTPUT_DDS = 256,
    FXB_OUTPUT_GRID = 512,
    FXB_OUTPUT_STRAIGHT = 1024, /* an image with straight alpha */
    FXB_OUTPUT_PNG = 2048,
    FXB_OUTPUT_EXR = 4096,
    FXB_OUTPUT_KTX = 8192,
};

enum fxb_spacing { FXB_SPACING_EVEN, FXB_SPACING_MOTION };
enum fxb_layout { FXB_LAYOUT_GRID, FXB_LAYOUT_PACKED };
enum fxb_normal_map { FXB_NORMALS_OFF, FXB_NORMALS_AUTO, FXB_NORMALS_ALPHA, FXB_NORMALS_LUMINANCE };

enum fxb_green { FXB_GREEN_UP, FXB_GREEN_DOWN };

/* Where one of `channels` comes from. */
struct fxb_channel_source {
    const char *name;
    int picture, component;       /* see output/plane.h and output/maps/channels.c */
    const struct fxb_json *layer; /* "@name", or NULL */
};

/* Bit positions in fxb_output.meta. */
enum fxb_meta {
    FXB_META_JSON,
    FXB_META_PHASER,
    FXB_META_ASEPRITE,
    FXB_META_GODOT,
    FXB_META_LIBGDX,
    FXB_META_STARLING,
    FXB_META_CSS,
    FXB_META_C,
    FXB_META_SPINE,
    FXB_META_UNREAL,
    FXB_META_COCOS,
    /* These have no one file of text. */
    FXB_META_UNITY,
    FXB_META_GAMEMAKER,
};

/* Defaults that depend on the kind or the layout are already resolved. */
struct fxb_output {
    enum fxb_output_kind kind;
    const char *path;
    enum fxb_alpha alpha;
    double density;
    int size[2], frames; /* 0: the document's */
    bool trim_blank;
    enum fxb_spacing spacing;
    int bleed;
    enum fxb_compression compression;
    int start_number;
    bool animated;
    int bits, colors;
    enum fxb_channel_type type; /* of its files */
    bool is_linear;             /* they hold linear light */

    unsigned maps;     /* the planes that are written beside the colour */
    unsigned pictures; /* all that it uses of a frame; see output/plane.h */
    double map_scale;
    enum fxb_normal_map normal_map;
    double normal_strength;
    enum fxb_green normal_green;
    bool has_motion_scale; /* otherwise a sheet sets it once it has all its frames */
    double motion_scale;
    const struct fxb_json *channels;
    struct fxb_channel_source sources[4];
    int source_count;

    enum fxb_layout layout;
    int grid[2]; /* the columns and rows of every page, or 0 */
    int columns; /* 0: near-square */
    int max_size, padding, extrude;
    bool power_of_two, crop;
    unsigned meta;
    bool has_pivot, has_nine_slice;
    double pivot[2];   /* shares of the frame, from its top left */
    int nine_slice[4]; /* left, top, right, bottom, in the document's pixels */

    enum fxb_dds_format dds_format;
    int astc_block;
    int block; /* 0, or stands in for its file type's, to lay a sheet out as another type would */
    bool mipmaps;

    bool has_crf;
    double crf;
    const char *codec, *codec_preset; /* NULL: the container's default */
};
extern const struct fxb_field fxb_output_fields[];
extern const char *const fxb_alpha_names[];

static inline bool fxb_output_has_meta(const struct fxb_output *output, enum fxb_meta meta)
{
    return output->meta >> meta & 1;
}

/* Reads an output's object. The kind follows from the path, and from `is_still` (--at). A key of
 * the object that does not fit the kind is an error. Those of `flags` (NULL, or an object of output
 * keys) that fit win, and for each the bit of its index in `flags` is set in *flags_used. */
bool fxb_output_parse(struct fxb_arena *arena, const struct fxb_json *object,
                      const struct fxb_json *flags, bool is_still, struct fxb_output *out,
                      uint64_t *flags_used, struct fxb_error *err);
/* For the image file at `path`, which is one of the output's. */
struct fxb_picture_options fxb_output_picture_options(const struct fxb_output *output,
                                                      const char *path);

/* The side of the blocks that its pictures are compressed in, or 1. */
int fxb_output_block(const struct fxb_output *output);
/* Whether it has a key, or metadata, that only a grid can serve. */
bool fxb_output_needs_grid(const struct fxb_output *output);
/* Whether the path ends as a sheet, a still, a video or an animation does. */
bool fxb_has_output_extension(const char *path);
/* Appends what a key applies to, in words: "sheets", "sequences and stills". */
void fxb_output_describe_applies(unsigned applies, struct fxb_buffer *text);

#endif

/* A frame is a set of planes: its colour, and maps such as its normals. One table says how each is
 * stored. */
#ifndef FXB_OUTPUT_PLANE_H
#define FXB_OUTPUT_PLANE_H

#include "image/picture.h"
#include "image/planes.h"
#include "output/box.h"
#include "output/options.h"

/* A frame's pictures are its planes, and then these. */
enum {
    FXB_PICTURE_COVER = FXB_PLANE_COUNT, /* the layers alone, premultiplied: light adds no alpha */
    FXB_PICTURE_LAYERS,                  /* a layer alone, for each of the output's `channels` */
    FXB_PICTURE_COUNT = FXB_PICTURE_LAYERS + 4,
};

/* What a sink asks for. */
struct fxb_plane_format {
    enum fxb_plane plane;
    enum fxb_channel_type type;
    enum fxb_alpha alpha;
    bool is_linear; /* light, and unclamped */
    bool omits_background;
    const struct fxb_layer *layer; /* NULL, or the only one that is drawn */
};

struct fxb_frame {
    int clip, number;
    int width, height;
    /* RGBA in the formats that the sink has asked for, top row first, with no gap between rows.
     * A map's alpha is its coverage. It is NULL unless the sink asks for it and the clip has it. */
    const uint8_t *planes[FXB_PICTURE_COUNT];
    unsigned tiles;       /* as its clip's */
    unsigned stored;      /* the planes that are already as their files hold them */
    struct fxb_box reach; /* what a trimmed frame keeps besides its content */
};

struct fxb_map_rows;

struct fxb_plane_class {
    const char *name;
    const char *suffix;         /* in a file's name, before the extension */
    float fill[4];              /* of a texel that nothing covers */
    bool has_curve;             /* it is sRGB, but for an EXR file */
    enum fxb_dds_format blocks; /* for a map, beside a colour in blocks */
    /* For maps: see output/maps/derive.h. `measure` is optional. */
    void (*measure)(const struct fxb_map_rows *rows);
    void (*derive)(const struct fxb_map_rows *rows, float *map);
};

extern const struct fxb_plane_class fxb_planes[FXB_PLANE_COUNT];

/* The format in which an output wants one of a frame's pictures. */
struct fxb_plane_format fxb_picture_format(const struct fxb_output *output, int picture,
                                           bool is_stored);
/* The output's keys, as they hold for the files of one of its planes. */
struct fxb_output fxb_plane_output(const struct fxb_output *output, enum fxb_plane plane);
/* "X.png" gives "X.normal.png". */
const char *fxb_plane_path(struct fxb_arena *arena, const char *path, enum fxb_plane plane);

struct fxb_picture fxb_frame_picture(const struct fxb_output *output, const struct fxb_frame *frame,
                                     int picture);
void fxb_plane_fill(enum fxb_plane plane, const struct fxb_picture *picture);

#endif

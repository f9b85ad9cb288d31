/* What a sink knows of a clip before its frames arrive, and when each of them starts. */
#ifndef FXB_OUTPUT_CLIP_INFO_H
#define FXB_OUTPUT_CLIP_INFO_H

#include "json/rate.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

struct fxb_layer;

/* Ways of drawing that let two devices differ by more than rounding at a few pixels. Bits. */
enum fxb_drawing {
    FXB_DRAWS_TRIANGLES = 1,
    FXB_DRAWS_MESHES = 2,
    FXB_DRAWS_BLOCKS = 4,
    FXB_DRAWS_FED_STATE = 8, /* a simulation reads a layer, whose rounding may turn its course */
};

/* What a nine-patch image says of itself: left, top, right and bottom, in pixels. */
struct fxb_nine_patch {
    int borders[4];
    bool has_padding;
    int padding[4]; /* round its content */
};

/* A run of frames: a document's clip, or files given to `pack`. */
struct fxb_clip_info {
    const char *name;   /* the animation's; frame keys are NAME_0000 */
    bool is_lone_image; /* its one frame's key is the bare name, and it is no animation */
    int width, height;  /* in pixels; of the largest frame, where they differ */
    double density;     /* pixels for each of the document's */
    int first, count;   /* the frame numbers that will arrive */
    int total;          /* of a full bake */
    /* The frame before those, or after them, arrives too: only for their motion. */
    bool has_before, has_after;
    struct fxb_rate fps;
    /* NULL if all frames last as long. Otherwise when each of those that arrive starts, and then
     * when the last ends, in frames at `fps`. */
    const double *starts;
    bool loop;
    bool is_pixel_art;                  /* engines should not smooth it */
    unsigned tiles;                     /* 1 if it wraps along x, and 2 along y */
    const struct fxb_nine_patch *patch; /* NULL, or what stands in for the output's nine_slice */
    bool is_swept;
    double swept;
    unsigned maps;                     /* that its frames can carry */
    const struct fxb_layer *layers[4]; /* that the output's `channels` name */
    unsigned drawing;                  /* bits of enum fxb_drawing */
    uint64_t inputs; /* a hash of all that it is drawn from; 0 if it is not drawn */
};

/* When a frame starts, in frames at the clip's rate. `index` is 0 for the first that arrives. */
static inline double fxb_clip_start(const struct fxb_clip_info *clip, int index)
{
    return clip->starts ? clip->starts[index] - clip->starts[0] : index;
}

static inline double fxb_clip_length(const struct fxb_clip_info *clip, int index)
{
    return fxb_clip_start(clip, index + 1) - fxb_clip_start(clip, index);
}

/* When a frame starts, in whole ticks. Delays are differences of these, so no error adds up. */
static inline int64_t fxb_frame_start(const struct fxb_clip_info *clip, int index,
                                      int ticks_per_second)
{
    return llround(fxb_clip_start(clip, index) * ticks_per_second * clip->fps.den / clip->fps.num);
}

static inline int fxb_frame_delay(const struct fxb_clip_info *clip, int index, int ticks_per_second)
{
    return (int)(fxb_frame_start(clip, index + 1, ticks_per_second) -
                 fxb_frame_start(clip, index, ticks_per_second));
}

#endif

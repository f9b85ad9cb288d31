/* Where frames go. The render loop never asks which sink it has. */
#ifndef FXB_OUTPUT_SINK_H
#define FXB_OUTPUT_SINK_H

#include "base/pool.h"
#include "base/provenance.h"
#include "output/plane.h"
#include "output/publish/transaction.h"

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

struct fxb_sink {
    /* The caller sets these. Only a sheet or raw output takes several clips. */
    struct fxb_output output; /* its path has {name} and the like expanded */
    const struct fxb_clip_info *clips;
    int clip_count;
    const char *within; /* for fxb_transaction_claim */
    struct fxb_transaction *transaction;
    struct fxb_pool *pool;
    struct fxb_load *load;            /* for its arena and notices, during open and finish only */
    struct fxb_folder_index *folders; /* shared with other sinks, during open only */
    bool keeps_sheet;
    unsigned stored; /* the planes that come from files, and so as they are stored */

    /* fxb_sink_open sets these. */
    const struct fxb_sink_class *class;
    struct fxb_plane_format formats[FXB_PICTURE_COUNT];
    struct fxb_motion *motion; /* NULL, or what stands between it and its frames */
    size_t held_bytes;         /* roughly, from its first frame to its last */
    void *state;
    struct fxb_buffer last_scratch; /* for `repeat`; fxb_sink_close frees it */
    /* With `keeps_sheet`, a finished sheet's layout. It outlives the sink, and the caller frees its
     * arena. */
    const struct fxb_sheet *sheet;
};

/* Frames are borrowed until the call returns. `scratch` belongs to the frame: prepare leaves in it
 * what write needs, and its memory is reused for later frames. */
struct fxb_sink_class {
    /* Refuses what cannot work, and claims the paths that it knows, before any rendering. */
    bool (*open)(struct fxb_sink *sink, struct fxb_error *err);
    /* Optional. Runs on many threads at once, in any order: the heavy work goes here. */
    bool (*prepare)(struct fxb_sink *sink, const struct fxb_frame *frame,
                    struct fxb_buffer *scratch, struct fxb_error *err);
    /* Optional. Runs after prepare, one frame at a time, in order of clip and number. */
    bool (*write)(struct fxb_sink *sink, const struct fxb_frame *frame, struct fxb_buffer *scratch,
                  struct fxb_error *err);
    /* Optional. Runs in write's turn, in place of prepare and write, for a frame whose pixels are
     * those of the one before it. `scratch` is as that frame left it. */
    bool (*repeat)(struct fxb_sink *sink, const struct fxb_frame *frame, struct fxb_buffer *scratch,
                   struct fxb_error *err);
    /* Optional. Stages the last files, and retires leftovers. The caller then publishes. */
    bool (*finish)(struct fxb_sink *sink, struct fxb_error *err);
    /* Optional. Always runs, even after a failed open. */
    void (*close)(struct fxb_sink *sink);
};

/* Picks the class from the output's kind and path, and opens it. The sink asks for the planes as
 * the output stores them, unless its class then changes that. */
bool fxb_sink_open(struct fxb_sink *sink, struct fxb_error *err);
void fxb_sink_close(struct fxb_sink *sink);
/* Whether that clip's frames come to the sink with the picture. */
bool fxb_sink_gets(const struct fxb_sink *sink, const struct fxb_clip_info *clip, int picture);
struct fxb_plane_format fxb_sink_format(const struct fxb_sink *sink,
                                        const struct fxb_clip_info *clip, int picture);
/* Replaces `file` with one plane of a frame or a page, at the maps' scale, and with the record. */
bool fxb_sink_encode(const struct fxb_sink *sink, enum fxb_plane plane,
                     const struct fxb_picture *picture, struct fxb_provenance record,
                     struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err);

#endif

/* Where frames go. The render loop never asks which sink it has. */
#ifndef FXB_OUTPUT_SINK_H
#define FXB_OUTPUT_SINK_H

#include "base/pool.h"
#include "base/provenance.h"
#include "output/clip_info.h"
#include "output/plane.h"
#include "output/publish/transaction.h"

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
/* The `finish` of a sink that writes one file. It completes that with its last frame, so that a
 * bake of many clips holds one encoder at a time. */
bool fxb_sink_end_file(struct fxb_sink *sink, struct fxb_error *err);
/* Whether that clip's frames come to the sink with the picture. */
bool fxb_sink_gets(const struct fxb_sink *sink, const struct fxb_clip_info *clip, int picture);
struct fxb_plane_format fxb_sink_format(const struct fxb_sink *sink,
                                        const struct fxb_clip_info *clip, int picture);
/* Replaces `file` with one plane of a frame or a page, at the maps' scale, and with the record. */
bool fxb_sink_encode(const struct fxb_sink *sink, enum fxb_plane plane,
                     const struct fxb_picture *picture, struct fxb_provenance record,
                     struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err);

#endif

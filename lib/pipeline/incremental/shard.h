/* The hidden record that a shard leaves beside its frames, by which `pack` knows that it has all
 * of one bake. */
#ifndef FXB_PIPELINE_INCREMENTAL_SHARD_H
#define FXB_PIPELINE_INCREMENTAL_SHARD_H

#include "output/sink.h"
#include "pipeline/job.h"

struct fxb_shard {
    const char *path;    /* of the record */
    const char *source;  /* a hash of all that decides the frames */
    const char *inputs;  /* its clip's, in hexadecimal; may be NULL */
    const char *pattern; /* the sequence's file name, with its number slot */
    const char *file;    /* the name of frame `first` */
    const char *name;
    int first, last, total;
    struct fxb_rate fps;
    bool loop, pixel_art, premultiplied;
    int maps;       /* beside its frames */
    int drawn_maps; /* of those, the ones that `pack` cannot work out anew */
    int tiles;
    double density;
    double value; /* swept; NAN when there is none */
};

struct fxb_shards {
    struct fxb_shard *items;
    int count;
    struct fxb_error *error; /* NULL, or why a record was left out */
};

/* The records in a folder, which is read once in a job. */
const struct fxb_shards *fxb_shards_in(struct fxb_job *job, const char *folder);
/* Whether another source has since been baked over its frames, which leaves the record there. */
bool fxb_shard_is_overwritten(struct fxb_arena *arena, const struct fxb_shard *shard);
/* For an open sequence: retires its source's records that its frames make untrue, and for a shard
 * stages a new one. */
bool fxb_shard_stage(struct fxb_job *job, const struct fxb_sink *sink, uint64_t version,
                     struct fxb_error *err);

#endif

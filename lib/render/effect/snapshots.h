/* A layer's state at some of its steps, in bounded memory. A snapshot only holds the textures,
 * which are copied if a step is about to change one in place. */
#ifndef FXB_RENDER_EFFECT_SNAPSHOTS_H
#define FXB_RENDER_EFFECT_SNAPSHOTS_H

#include "gpu/texture.h"

struct fxb_snapshot {
    int step; /* how many have been taken */
    uint64_t last_used;
    bool is_recent;     /* a frame has asked for it lately, and the next may go on from it */
    bool is_checkpoint; /* for a frame that lies further back */
    bool is_waypoint;   /* for the frames just before, while they come in reverse */
    bool is_pinned;
    struct fxb_texture **textures;
};

/* Start from {.texture_count, .budget, .is_shared}. */
struct fxb_snapshots {
    int texture_count;
    size_t *budget; /* the bytes that checkpoints may still take, over all layers */
    bool is_shared; /* other layers go over the same steps, so each is kept for a while */
    uint64_t key, clock;
    struct fxb_snapshot *items;
    int count, spacing;
    int wanted;     /* by the last restore */
    bool goes_back; /* that was before the one that it followed */
    size_t bytes;   /* of one */
};

/* Puts holds on the latest snapshot at or before `step` into `textures`, and returns its step; -1
 * if there is none. A recent one that lies within `reach` steps before is given up. */
int fxb_snapshots_restore(struct fxb_snapshots *snapshots, int step, int reach,
                          struct fxb_texture **textures);
/* Keeps the state as a checkpoint if one is due, and as a recent one or for good if asked to. */
void fxb_snapshots_offer(struct fxb_snapshots *snapshots, int step,
                         struct fxb_texture *const *textures, bool is_recent, bool is_pinned);
void fxb_snapshots_clear(struct fxb_snapshots *snapshots);

#endif

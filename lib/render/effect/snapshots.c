#include "render/effect/snapshots.h"

#include <stdlib.h>

/* A crossfade of feedback goes on from two times, and may draw each of them twice. */
enum { MOST_RECENT = 4, MOST_CHECKPOINTS = 16, FIRST_SPACING = 16 };
enum { MOST_SHARED = 32, SHARED_BYTES = 192 << 20 };

static void sweep(struct fxb_snapshots *snapshots)
{
    for (int i = snapshots->count; i-- > 0;) {
        struct fxb_snapshot *snapshot = &snapshots->items[i];
        if (snapshot->is_recent || snapshot->is_checkpoint || snapshot->is_waypoint ||
            snapshot->is_pinned)
            continue;
        for (int j = 0; j < snapshots->texture_count; j++)
            fxb_texture_release(snapshot->textures[j]);
        free(snapshot->textures);
        *snapshot = snapshots->items[--snapshots->count];
    }
}

/* `role` is one of a snapshot's two that are paid for from the budget. */
static void set_role(struct fxb_snapshots *snapshots, bool *role, bool value)
{
    *snapshots->budget += *role ? snapshots->bytes : 0;
    *snapshots->budget -= value ? snapshots->bytes : 0;
    *role = value;
}

/* Whether `step` is `wanted` with some of its low bits cleared. Going on from the nearest of those,
 * n steps that are played backwards cost n log n, and not n squared. */
static bool leads_to(int step, int wanted)
{
    return step <= wanted && wanted - step < (step & -step);
}

int fxb_snapshots_restore(struct fxb_snapshots *snapshots, int step, int reach,
                          struct fxb_texture **textures)
{
    struct fxb_snapshot *best = NULL;
    for (int i = 0; i < snapshots->count; i++)
        if (snapshots->items[i].step <= step && (!best || snapshots->items[i].step > best->step))
            best = &snapshots->items[i];
    snapshots->goes_back = step < snapshots->wanted;
    snapshots->wanted = step;
    for (int i = 0; i < snapshots->count; i++)
        if (!leads_to(snapshots->items[i].step, step))
            set_role(snapshots, &snapshots->items[i].is_waypoint, false);
    if (!best)
        return -1;
    for (int i = 0; i < snapshots->texture_count; i++)
        textures[i] = fxb_texture_hold(best->textures[i]);
    const int found = best->step;
    best->is_recent &= snapshots->is_shared || found == step || step - found > reach;
    sweep(snapshots);
    return found;
}

/* When they fill their room, every second one goes, so that they stay evenly spread. */
static bool make_room_for_checkpoint(struct fxb_snapshots *snapshots, int step)
{
    while (step > 0 && step % snapshots->spacing == 0) {
        int count = 0;
        for (int i = 0; i < snapshots->count; i++)
            count += snapshots->items[i].is_checkpoint;
        if (count < MOST_CHECKPOINTS && *snapshots->budget >= snapshots->bytes)
            return true;
        if (!count)
            break;
        snapshots->spacing *= 2;
        for (int i = 0; i < snapshots->count; i++)
            if (snapshots->items[i].step % snapshots->spacing)
                set_role(snapshots, &snapshots->items[i].is_checkpoint, false);
    }
    return false;
}

static void forget_oldest(struct fxb_snapshots *snapshots)
{
    struct fxb_snapshot *oldest = NULL;
    int count = 0;
    for (struct fxb_snapshot *item = snapshots->items; item < snapshots->items + snapshots->count;
         item++) {
        count += item->is_recent;
        if (item->is_recent && (!oldest || item->last_used < oldest->last_used))
            oldest = item;
    }
    const bool has_shared_room = snapshots->is_shared && count <= MOST_SHARED &&
                                 (size_t)count * snapshots->bytes <= SHARED_BYTES;
    if (oldest && !has_shared_room &&
        count > (snapshots->bytes > (size_t)64 << 20 ? 2 : MOST_RECENT))
        oldest->is_recent = false;
}

void fxb_snapshots_offer(struct fxb_snapshots *snapshots, int step,
                         struct fxb_texture *const *textures, bool is_recent, bool is_pinned)
{
    if (!snapshots->spacing) {
        snapshots->spacing = FIRST_SPACING;
        for (int i = 0; i < snapshots->texture_count; i++)
            snapshots->bytes += textures[i] ? fxb_texture_bytes(textures[i]) : 0;
    }
    int at = 0;
    while (at < snapshots->count && snapshots->items[at].step != step)
        at++;
    if (at == snapshots->count) {
        snapshots->items =
            fxb_realloc(snapshots->items, (size_t)++snapshots->count, sizeof *snapshots->items);
        snapshots->items[at] = (struct fxb_snapshot){
            step, .textures = fxb_alloc((size_t)snapshots->texture_count, sizeof *textures)};
        for (int i = 0; i < snapshots->texture_count; i++)
            snapshots->items[at].textures[i] = fxb_texture_hold(textures[i]);
    }
    struct fxb_snapshot *snapshot = &snapshots->items[at];
    if (!snapshot->is_checkpoint && make_room_for_checkpoint(snapshots, step))
        set_role(snapshots, &snapshot->is_checkpoint, true);
    if (snapshots->goes_back && step < snapshots->wanted && leads_to(step, snapshots->wanted) &&
        !snapshot->is_checkpoint && *snapshots->budget >= snapshots->bytes)
        set_role(snapshots, &snapshot->is_waypoint, true);
    snapshot->is_pinned |= is_pinned;
    is_recent |= snapshots->is_shared;
    snapshot->is_recent |= is_recent;
    snapshot->last_used = is_recent ? ++snapshots->clock : snapshot->last_used;
    forget_oldest(snapshots);
    sweep(snapshots);
}

void fxb_snapshots_clear(struct fxb_snapshots *snapshots)
{
    for (int i = 0; i < snapshots->count; i++) {
        set_role(snapshots, &snapshots->items[i].is_checkpoint, false);
        set_role(snapshots, &snapshots->items[i].is_waypoint, false);
        snapshots->items[i].is_recent = snapshots->items[i].is_pinned = false;
    }
    sweep(snapshots);
    free(snapshots->items);
    *snapshots = (struct fxb_snapshots){snapshots->texture_count, .budget = snapshots->budget,
                                        .is_shared = snapshots->is_shared};
}

#include "pipeline/renderer.h"

#include "gpu/cache.h"

#include <stdlib.h>

/* A read-back, shared by the frames that show it. */
struct fxb_readback_slot {
    struct fxb_readback *readback;
    int width, height;
    int users;
    const uint8_t *pixels; /* NULL until it has arrived */
    struct fxb_readback_slot *next;
};

static struct fxb_readback_slot *unlink_slot(struct fxb_readback_slot **link)
{
    struct fxb_readback_slot *slot = *link;
    *link = slot->next;
    return slot;
}

static void free_slot(struct fxb_readback_slot *slot)
{
    fxb_readback_free(slot->readback);
    free(slot);
}

void fxb_renderer_free_slots(struct fxb_renderer *renderer)
{
    while (renderer->idle)
        free_slot(unlink_slot(&renderer->idle));
}

void fxb_renderer_stop(struct fxb_renderer *renderer)
{
    fxb_renderer_free_slots(renderer);
    fxb_device_close(renderer->device);
    fxb_image_store_free(&renderer->images);
}

bool fxb_renderer_load_images(struct fxb_renderer *renderer, const struct fxb_load *load,
                              struct fxb_error *err)
{
    const bool ok = fxb_image_store_fill(&renderer->images, load, err);
    if (renderer->images.has_overflowed)
        fxb_cache_shed(renderer->device);
    return ok;
}

/* The ring grows only while frames are held. Slots of another size are let go. */
static bool take_slot(struct fxb_renderer *renderer, int width, int height,
                      enum fxb_channel_type type, struct fxb_readback_slot **out,
                      struct fxb_error *err)
{
    struct fxb_readback_slot **link = &renderer->idle;
    while (*link) {
        if ((*link)->width != width || (*link)->height != height)
            free_slot(unlink_slot(link));
        else if (fxb_readback_type((*link)->readback) != type)
            link = &(*link)->next;
        else
            break;
    }
    struct fxb_readback *readback = *link ? (*link)->readback : NULL;
    if (!readback && !fxb_readback_create(renderer->device, width, height, type, &readback, err))
        return false;
    *out = *link ? unlink_slot(link) : fxb_alloc(1, sizeof **out);
    **out = (struct fxb_readback_slot){readback, width, height, .users = 1};
    return true;
}

bool fxb_renderer_draw(struct fxb_renderer *renderer, struct fxb_player *player, double frame,
                       const struct fxb_plane_formats *formats, struct fxb_frame_planes *planes,
                       struct fxb_error *err)
{
    static const enum fxb_encoding encodings[] = {
        [FXB_ALPHA_STRAIGHT] = FXB_ENCODING_STRAIGHT,
        [FXB_ALPHA_PREMULTIPLIED] = FXB_ENCODING_PREMULTIPLIED,
        [FXB_ALPHA_RAW] = FXB_ENCODING_RAW,
        [FXB_ALPHA_PREMULTIPLIED_LINEAR] = FXB_ENCODING_LINEAR_AS_SRGB,
    };
    if (formats->has_overflowed)
        return fxb_reject(err, NULL,
                          "each frame is wanted in more than the limit of %d planes and formats",
                          FXB_MAX_FORMATS);
    struct fxb_plane_target targets[FXB_MAX_FORMATS];
    for (int i = 0; i < formats->count; i++) {
        const struct fxb_plane_format format = formats->items[i];
        struct fxb_readback_slot *slot;
        if (!take_slot(renderer, planes->width, planes->height, format.type, &slot, err))
            return false;
        planes->holders[i] = slot;
        targets[i] = (struct fxb_plane_target){
            format.plane, format.is_linear ? FXB_ENCODING_LINEAR : encodings[format.alpha],
            slot->readback, format.layer, format.omits_background};
    }
    return fxb_player_draw(player, frame, targets, formats->count, err);
}

bool fxb_renderer_wait(struct fxb_frame_planes *planes, struct fxb_error *err)
{
    for (int i = 0; i < FXB_MAX_FORMATS && planes->holders[i]; i++) {
        struct fxb_readback_slot *slot = planes->holders[i];
        if (!slot->pixels && !fxb_readback_wait(slot->readback, &slot->pixels, err))
            return false;
        planes->pixels[i] = slot->pixels;
    }
    return true;
}

struct fxb_frame_planes fxb_renderer_share(const struct fxb_frame_planes *planes)
{
    for (int i = 0; i < FXB_MAX_FORMATS && planes->holders[i]; i++)
        ((struct fxb_readback_slot *)planes->holders[i])->users++;
    return *planes;
}

void fxb_renderer_release(struct fxb_renderer *renderer, const struct fxb_frame_planes *planes)
{
    for (int i = 0; i < FXB_MAX_FORMATS && planes->holders[i]; i++) {
        struct fxb_readback_slot *slot = planes->holders[i];
        if (--slot->users == 0) {
            slot->next = renderer->idle;
            renderer->idle = slot;
        }
    }
}

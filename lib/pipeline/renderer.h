/* Draws frames into memory, for the render loop and for the library's callers. It has a device, a
 * document's images and a ring of read-backs, which all belong to one thread at a time. */
#ifndef FXB_PIPELINE_RENDERER_H
#define FXB_PIPELINE_RENDERER_H

#include "asset/image_store.h"
#include "pipeline/frame_planes.h"
#include "render/player.h"

/* Start from {.device = ...}, which it then owns. */
struct fxb_renderer {
    struct fxb_device *device;
    struct fxb_image_store images;
    struct fxb_readback_slot *idle;
};

/* Those that no frame holds. */
void fxb_renderer_free_slots(struct fxb_renderer *renderer);
/* Every frame must have been released. */
void fxb_renderer_stop(struct fxb_renderer *renderer);
/* Decodes a document's images, in place of the last one's. Call it before that document is drawn.
 */
bool fxb_renderer_load_images(struct fxb_renderer *renderer, const struct fxb_load *load,
                              struct fxb_error *err);

/* Starts to draw a frame into `planes`, which have their size and nothing else. The caller
 * releases them, after a failure too. */
bool fxb_renderer_draw(struct fxb_renderer *renderer, struct fxb_player *player, double frame,
                       const struct fxb_plane_formats *formats, struct fxb_frame_planes *planes,
                       struct fxb_error *err);
/* Sets the pixels once they have arrived. Any thread may read them until they are released. */
bool fxb_renderer_wait(struct fxb_frame_planes *planes, struct fxb_error *err);
/* A further hold on the same pixels, which needs a release of its own. */
struct fxb_frame_planes fxb_renderer_share(const struct fxb_frame_planes *planes);
void fxb_renderer_release(struct fxb_renderer *renderer, const struct fxb_frame_planes *planes);

#endif

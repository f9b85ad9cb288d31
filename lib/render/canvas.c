/* Painting onto a canvas with as few passes over its pixels as can be. */
#include "render/draw.h"

/* Past this, still pictures are drawn again each frame. The pixels are the same either way. */
static size_t memo_budget(const struct fxb_player *player)
{
    const size_t least = (size_t)512 << 20, most = (size_t)2 << 30;
    const size_t bytes = 160 * (size_t)player->size[0] * (size_t)player->size[1];
    return bytes < least ? least : bytes > most ? most : bytes;
}

/* Whether the stroke touches each of the canvas's pixels fully. */
static bool is_covered(const struct fxb_canvas *canvas, const struct fxb_stroke *stroke)
{
    const struct fxb_rect pixels = fxb_rect_crop(fxb_rect_pixels(stroke->box, stroke->to_pixels),
                                                 canvas->width, canvas->height);
    return pixels.width == canvas->width && pixels.height == canvas->height &&
           fxb_rect_is_aligned(stroke->box, stroke->to_pixels);
}

struct fxb_stroke fxb_canvas_stroke(const struct fxb_canvas *canvas, struct fxb_look look,
                                    enum fxb_blend blend)
{
    return (struct fxb_stroke){.look = look,
                               .to_pixels = fxb_affine_of(1, 1, 0, 0),
                               .box = {0, 0, canvas->width, canvas->height},
                               .blend = blend,
                               .opacity = 1};
}

static struct fxb_surface *fresh_surface(struct fxb_renderer *renderer,
                                         const struct fxb_canvas *canvas)
{
    return fxb_surface_take(renderer, canvas->width, canvas->height, FXB_PRECISION_HALF);
}

/* The shader does the blending, which saves a clear, a copy or the conversion at the end. */
static bool overwrite(struct fxb_renderer *renderer, struct fxb_canvas *canvas,
                      const struct fxb_brush *brush, struct fxb_stroke stroke,
                      struct fxb_finish *finish, struct fxb_error *err)
{
    stroke.overwrites = true;
    stroke.backdrop = stroke.blend == FXB_BLEND_REPLACE ? NULL : canvas->surface;
    if (!finish) {
        struct fxb_surface *surface = fresh_surface(renderer, canvas);
        stroke.to = fxb_destination_of(surface, FXB_ENCODING_WORKING);
        const bool ok = fxb_paint(renderer, brush, &stroke, err);
        fxb_surface_swap(&canvas->surface, surface);
        return ok;
    }
    stroke.under = finish->under;
    finish->is_done = true;
    for (int i = 0; i < finish->count; i++) {
        stroke.to = finish->to[i];
        if (!fxb_paint(renderer, brush, &stroke, err))
            return false;
    }
    return true;
}

bool fxb_canvas_paint(struct fxb_renderer *renderer, struct fxb_canvas *canvas,
                      const struct fxb_brush *brush, struct fxb_stroke stroke,
                      struct fxb_finish *finish, struct fxb_error *err)
{
    const bool is_own = canvas->surface && canvas->surface->holders == 1;
    const bool goes_over = stroke.blend == FXB_BLEND_NORMAL || stroke.blend == FXB_BLEND_ADD ||
                           stroke.blend == FXB_BLEND_REPLACE;
    if (goes_over && (finish || !is_own) && !brush->shader.discards && is_covered(canvas, &stroke))
        return overwrite(renderer, canvas, brush, stroke, finish, err);

    if (!canvas->surface) {
        canvas->surface = fresh_surface(renderer, canvas);
        fxb_surface_clear(canvas->surface);
    } else if (!is_own) {
        fxb_surface_swap(&canvas->surface, fxb_surface_copy(canvas->surface));
    }
    stroke.to = fxb_destination_of(canvas->surface, FXB_ENCODING_WORKING);
    return fxb_paint(renderer, brush, &stroke, err);
}

bool fxb_canvas_finish(const struct fxb_moment *moment, struct fxb_canvas *canvas,
                       struct fxb_finish *finish, struct fxb_error *err)
{
    if (!finish || finish->is_done)
        return true;
    struct fxb_arena *arena = fxb_arena_create();
    const struct fxb_brush nothing = fxb_brush_solid(arena, (double[4]){0});
    const bool ok =
        overwrite(moment->player->renderer, canvas, &nothing,
                  fxb_canvas_stroke(canvas, moment->look, FXB_BLEND_NORMAL), finish, err);
    fxb_arena_free(arena);
    return ok;
}

uint64_t fxb_canvas_key(const struct fxb_canvas *canvas)
{
    return fxb_hash(&canvas->to_pixels, sizeof canvas->to_pixels,
                    (uint64_t)canvas->width << 32 | (uint64_t)canvas->height);
}

struct fxb_surface *fxb_memo_find(const struct fxb_memo *memo, uint64_t key)
{
    return memo->key == key ? fxb_surface_hold(memo->surface) : NULL;
}

void fxb_memo_keep(struct fxb_player *player, struct fxb_memo *memo, uint64_t key,
                   struct fxb_surface *surface)
{
    player->memo_bytes -= memo->surface ? fxb_surface_bytes(memo->surface) : 0;
    if (surface && player->memo_bytes + fxb_surface_bytes(surface) > memo_budget(player))
        surface = NULL;
    player->memo_bytes += surface ? fxb_surface_bytes(surface) : 0;
    memo->key = key;
    fxb_surface_swap(&memo->surface, fxb_surface_hold(surface));
}

/* One frame: its cels, from the bottom up. */
#include "base/cursor.h"
#include "base/integer.h"
#include "image/aseprite/sprite.h"
#include "image/deflate.h"

#include <stdlib.h>
#include <string.h>

struct drawing {
    const struct fxb_image_reader *reader;
    const struct fxb_ase_sprite *sprite;
    const struct fxb_ase_frame *frame;
    struct fxb_arena *arena;
    struct fxb_error *err;
};

/* A cel's pixels, or its tiles and theirs. */
struct source {
    const struct fxb_ase_cel *cel;
    const struct fxb_ase_tileset *set;
    const uint8_t *pixels, *tiles;
};

static bool unpack(const struct drawing *drawing, struct fxb_ase_pixels packed, const uint8_t **out)
{
    if (!packed.is_deflated) {
        *out = (const uint8_t *)packed.bytes.data;
        return true;
    }
    uint8_t *pixels = FXB_NEW(drawing->arena, uint8_t, packed.size);
    *out = pixels;
    return fxb_inflate(packed.bytes.data, packed.bytes.size, pixels, packed.size) ||
           fxb_image_reader_reject(drawing->reader, "a cel's pixels do not unpack", drawing->err);
}

/* NULL where a tilemap has no tile. */
static const uint8_t *pixel_at(const struct source *source, size_t pixel_bytes, int x, int y)
{
    const struct fxb_ase_cel *cel = source->cel;
    const struct fxb_ase_tileset *set = source->set;
    if (!set)
        return source->pixels + pixel_bytes * ((size_t)y * (size_t)cel->width + (size_t)x);
    const size_t place = (size_t)(y / set->height) * (size_t)cel->width + (size_t)(x / set->width);
    const uint32_t tile = fxb_cursor_little(
        &(struct fxb_cursor){{(const char *)source->tiles + 4 * place, 4}, false}, 4);
    const size_t id = tile & cel->masks[FXB_TILE_ID];
    x = tile & cel->masks[FXB_TILE_FLIP_X] ? set->width - 1 - x % set->width : x % set->width;
    y = tile & cel->masks[FXB_TILE_FLIP_Y] ? set->height - 1 - y % set->height : y % set->height;
    const bool is_transposed = tile & cel->masks[FXB_TILE_FLIP_DIAGONAL];
    const int u = is_transposed ? y : x, v = is_transposed ? x : y;
    if (id >= set->count || u >= set->width || v >= set->height)
        return NULL;
    return source->pixels +
           pixel_bytes * ((id * (size_t)set->height + (size_t)v) * (size_t)set->width + (size_t)u);
}

static bool find_source(const struct drawing *drawing, struct source *source)
{
    const struct fxb_ase_sprite *sprite = drawing->sprite;
    const struct fxb_ase_cel *cel = source->cel;
    if (!cel->is_tilemap)
        return unpack(drawing, cel->pixels, &source->pixels);
    for (int i = 0; i < sprite->tileset_count; i++)
        if (sprite->tilesets[i].id == sprite->layers[cel->layer].tileset)
            source->set = &sprite->tilesets[i];
    if (!source->set)
        return fxb_image_reader_reject(drawing->reader, "a layer's tileset is missing",
                                       drawing->err);
    return unpack(drawing, source->set->pixels, &source->pixels) &&
           unpack(drawing, cel->pixels, &source->tiles);
}

static void paint(const struct drawing *drawing, const struct source *source, uint8_t *canvas)
{
    const struct fxb_ase_sprite *sprite = drawing->sprite;
    const struct fxb_ase_cel *cel = source->cel;
    const struct fxb_ase_layer *layer = &sprite->layers[cel->layer];
    const struct fxb_image *image = &drawing->reader->image;
    const int opacity = (cel->opacity * layer->opacity + 127) / 255;
    const int64_t right =
        MIN(cel->x + (int64_t)cel->width * (source->set ? source->set->width : 1), image->width);
    const int64_t bottom =
        MIN(cel->y + (int64_t)cel->height * (source->set ? source->set->height : 1), image->height);
    for (int y = MAX(cel->y, 0); y < bottom; y++) {
        for (int x = MAX(cel->x, 0); x < right; x++) {
            const uint8_t *pixel = pixel_at(source, sprite->pixel_bytes, x - cel->x, y - cel->y);
            if (!pixel || (sprite->pixel_bytes == 1 && *pixel == sprite->clear_index &&
                           !layer->is_background))
                continue;
            fxb_ase_blend(layer->blend, opacity,
                          sprite->pixel_bytes == 1   ? drawing->frame->palette[*pixel]
                          : sprite->pixel_bytes == 2 ? (uint8_t[]){*pixel, *pixel, *pixel, pixel[1]}
                                                     : pixel,
                          canvas + 4 * ((size_t)y * (size_t)image->width + (size_t)x));
        }
    }
}

static bool draw_cel(struct drawing drawing, const struct fxb_ase_cel *cel, uint8_t *canvas)
{
    struct source source = {.cel = cel};
    drawing.arena = fxb_arena_create();
    const bool ok = find_source(&drawing, &source);
    if (ok)
        paint(&drawing, &source, canvas);
    fxb_arena_free(drawing.arena);
    return ok;
}

/* A cel's z moves it that many layers. */
static int by_depth(const void *left, const void *right)
{
    const struct fxb_ase_cel *a = left, *b = right;
    return a->layer + a->z != b->layer + b->z ? a->layer + a->z - b->layer - b->z : a->z - b->z;
}

/* The outermost group within `outer` that holds the layer and is drawn by itself; or `outer`.
 * If the layer is not within `outer`, a number below that of any group and of the top. */
static int group_of(const struct fxb_ase_sprite *sprite, int layer, int outer)
{
    int found = outer;
    while (sprite->blends_groups && (layer = sprite->layers[layer].parent) != outer) {
        if (layer < 0)
            return -2;
        found = layer;
    }
    return found;
}

/* Draws cels from *next on, for as long as they lie in the group. */
static bool draw_group(const struct drawing *drawing, int group, int *next, uint8_t *canvas)
{
    const struct fxb_ase_sprite *sprite = drawing->sprite;
    const size_t size = fxb_image_bytes(&drawing->reader->image);
    bool ok = true;
    while (ok && *next < drawing->frame->cel_count) {
        const struct fxb_ase_cel *cel = &drawing->frame->cels[*next];
        const bool is_shown = sprite->layers[cel->layer].is_shown;
        const int inner = is_shown ? group_of(sprite, cel->layer, group) : group;
        if (inner < group)
            break;
        if (inner == group) {
            ok = !is_shown || draw_cel(*drawing, cel, canvas);
            ++*next;
            continue;
        }
        uint8_t *own = fxb_alloc(size, 1);
        ok = draw_group(drawing, inner, next, own);
        for (size_t at = 0; at < size; at += 4)
            fxb_ase_blend(sprite->layers[inner].blend, sprite->layers[inner].opacity, own + at,
                          canvas + at);
        free(own);
    }
    return ok;
}

bool fxb_ase_draw(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                  struct fxb_error *err)
{
    const struct fxb_ase_sprite *sprite = reader->state;
    const struct fxb_ase_frame *frame = &sprite->frames[index];
    if (frame->cel_count)
        qsort(frame->cels, (size_t)frame->cel_count, sizeof *frame->cels, by_depth);
    *pixels = fxb_alloc(fxb_image_bytes(&reader->image), 1);
    return draw_group(&(struct drawing){reader, sprite, frame, .err = err}, -1, &(int){0}, *pixels);
}

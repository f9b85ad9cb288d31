/* An Aseprite file, as its docs/ase-file-specs.md lays it out. Pixels stay packed until they are
 * drawn. */
#ifndef FXB_IMAGE_ASEPRITE_SPRITE_H
#define FXB_IMAGE_ASEPRITE_SPRITE_H

#include "image/reader.h"

struct fxb_ase_pixels {
    struct fxb_bytes bytes;
    bool is_deflated;
    size_t size; /* once inflated */
};

struct fxb_ase_tileset {
    uint32_t id, count;
    int width, height;
    struct fxb_ase_pixels pixels;
};

struct fxb_ase_layer {
    int parent; /* -1 at the top */
    bool is_group, is_shown, is_background;
    int blend, opacity;
    uint32_t tileset;
};

enum { FXB_TILE_ID, FXB_TILE_FLIP_X, FXB_TILE_FLIP_Y, FXB_TILE_FLIP_DIAGONAL, FXB_TILE_MASKS };

struct fxb_ase_cel {
    int layer, z;
    int x, y, width, height; /* the size of a tilemap is in tiles */
    int opacity;
    struct fxb_ase_pixels pixels;
    bool is_tilemap;
    uint32_t masks[FXB_TILE_MASKS];
};

struct fxb_ase_frame {
    struct fxb_ase_cel *cels;
    int cel_count;
    uint8_t (*palette)[4];
};

struct fxb_ase_sprite {
    size_t pixel_bytes; /* 1 for indices, 2 for grey, and 4 */
    int clear_index;
    bool blends_groups; /* a group is drawn by itself, and then blended as one layer */
    struct fxb_ase_layer *layers;
    int layer_count;
    struct fxb_ase_tileset *tilesets;
    int tileset_count;
    struct fxb_ase_frame *frames;
};

enum { FXB_ASE_HUE = 12, FXB_ASE_BLEND_COUNT = 19 };

/* draw.c: the format's `read`. */
bool fxb_ase_draw(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                  struct fxb_error *err);
/* blend.c: for straight RGBA. */
void fxb_ase_blend(int mode, int opacity, const uint8_t top[4], uint8_t under[4]);

#endif

/* The stated limits on input. Each is refused at once, by name. */
#ifndef FXB_BASE_LIMITS_H
#define FXB_BASE_LIMITS_H

enum {
    FXB_MAX_TEXT_BYTES = 8 << 20,   /* a document, manifest or shader with its includes */
    FXB_MAX_UNITY_BYTES = 32 << 20, /* a .meta or .anim file that is updated */
    FXB_MAX_ASSET_BYTES = 1 << 30,
    FXB_MAX_LOAD_BYTES = 512 << 20, /* a document once read, with all its clips but no assets */
    FXB_MAX_NESTING = 64,
    FXB_MAX_LAYERS = 4096,
    FXB_MAX_SIDE = 16384,
    FXB_MAX_FRAMES = 1000000, /* over all of a document's clips */
    FXB_MAX_INSTANCES = 4000000,
    FXB_MAX_STEPS = 2000000,             /* of one layer's state */
    FXB_MAX_DRAWS = 16 * FXB_MAX_LAYERS, /* of layers in one frame */
};

#endif

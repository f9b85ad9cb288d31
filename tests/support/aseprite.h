/* Writes small Aseprite files, field by field as the format's specification lists them. */
#ifndef FXB_TESTS_ASEPRITE_H
#define FXB_TESTS_ASEPRITE_H

#include "support/test.h"

/* Start from its size, its bits a pixel and its header's flags. */
struct test_sprite {
    int width, height, bits, flags;
    int frames;
    size_t frame_start;
    struct fxb_buffer bytes;
};

void test_sprite_frame(struct test_sprite *sprite, int milliseconds);
/* `fields` has a letter for each argument: b, w and d for numbers of 1, 2 and 4 bytes, s for a
 * string, and z for a pointer and a size_t to deflate. A digit is that many zero bytes, and takes
 * none. */
void test_sprite_chunk(struct test_sprite *sprite, int type, const char *fields, ...);
void test_sprite_layer(struct test_sprite *sprite, const char *name, int flags, int kind, int level,
                       int blend, int opacity);
/* One colour, or index, over a square. */
void test_sprite_cel(struct test_sprite *sprite, int layer, int corner, int side, int z,
                     const uint8_t *pixel);
void test_sprite_save(struct test_sprite *sprite, const char *path);

#endif

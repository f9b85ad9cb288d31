/* Small models whose every vertex is known. */
#ifndef FXB_TESTS_MODELS_H
#define FXB_TESTS_MODELS_H

#include "support/test.h"

#define TEST_MODELS "/usr/share/assimp/models/"
/* What is said of a model whose reader runs out of memory. A sanitizer ends it in its own way. */
#ifdef FXB_SANITIZED
#define TEST_MODEL_TOO_LARGE "the model is damaged"
#else
#define TEST_MODEL_TOO_LARGE "the model is damaged or too large: reading it ran out of memory"
#endif

/* Writes rig.gltf and rig.bin: the white mesh "bar", from x = -0.5 to 0.5 and y = 0 to 4. The bone
 * "root" holds its foot, "elbow", at y = 2, holds its top, and they share its middle. Animations:
 *   bend   the elbow turns about z by 90 degrees in a second
 *   hop    the root jumps to x = 1 at 1 s and to x = 2 at 2 s, with no way between
 *   bulge  a morph target moves the middle right vertex by 3 along z in a second */
void test_write_rig(void);
/* Appends a rectangle that faces +z, as a named object with its own colour, to an OBJ's text. */
void test_add_card(struct fxb_buffer *obj, const char *name, const char *color, double left,
                   double bottom, double right, double top, double z);

/* The area and middle of what one channel covers, and the box round it. */
struct test_patch {
    double area, x, y;
    int left, top, right, bottom;
};
struct test_patch test_find_patch(struct test_picture picture, int channel);

#endif

/* For tests of imported shaders. The JSON may use ' for ". */
#ifndef FXB_TESTS_SHADER_H
#define FXB_TESTS_SHADER_H

#include "support/render.h"

/* An 8x4 document of 11 frames at 10 fps, with one layer. `params` is the inside of an object. */
const char *test_shader_document(const char *path, const char *params);
/* Writes the shader, and renders a frame of such a document. */
struct test_picture test_shader(const char *path, const char *text, const char *params, int frame);
const char *test_shader_error(const char *path, const char *text, const char *params);
/* Writes "card.png": 2x2, with red and green above, and blue and white at half alpha below. */
void test_write_card(void);
/* Writes an opaque PNG of one column, given its greys from the top. */
void test_write_column(const char *path, const uint8_t *greys, int count);

#endif

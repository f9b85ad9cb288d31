/* Renders documents in this process, on the software device or the one that
 * FXBAKE_TEST_DEVICE names. The JSON may use ' for ". */
#ifndef FXB_TESTS_RENDER_H
#define FXB_TESTS_RENDER_H

#include "support/test.h"

/* `source` is a document's text if it starts with {, and otherwise a path or a built-in's name. */
struct test_picture test_render(const char *source, double frame);
struct test_picture test_render_premultiplied(const char *source, double frame);
/* The message of a document that must fail to load or to draw, as bad input. */
const char *test_render_error(const char *source, double frame);

/* The one that all of these draw on. */
struct fxb_device *test_device(void);

/* For several frames of one clip. It is closed when the program ends. */
struct test_clip {
    const struct fxb_document *document;
    struct fxb_player *player;
    struct fxb_readback *readback;
    int size[2];
    enum fxb_plane plane; /* that is drawn */
};
struct test_clip test_open(const char *source, int clip, double density);
struct test_picture test_draw(struct test_clip clip, double frame, bool premultiplied);

#endif

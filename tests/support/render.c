#include "support/render.h"

#include "asset/image_store.h"
#include "render/player.h"

static struct fxb_device *device;

static void close_device(void)
{
    fxb_device_close(device);
}

static void close_player(void *object)
{
    fxb_player_close(object);
}

static void free_arena(void *object)
{
    fxb_arena_free(object);
}

static void free_images(void *object)
{
    fxb_image_store_free(object);
}

static void free_readback(void *object)
{
    fxb_readback_free(object);
}

struct fxb_device *test_device(void)
{
    struct fxb_error err;
    if (device)
        return device;
    test_arena();
    const char *choice = getenv("FXBAKE_TEST_DEVICE");
    check_ok(fxb_device_open(choice ? choice : "software", &device, &err), &err);
    /* Registered after the driver's own exit handlers, so that it runs before them. */
    atexit(close_device);
    return device;
}

static bool open_clip(const char *source, int index, double density, struct test_clip *clip,
                      struct fxb_error *err)
{
    test_device();
    /* Its own arena, so that earlier pictures do not count against the document's limit. */
    struct fxb_load load = {.arena = fxb_arena_create()};
    fxb_arena_defer(test_arena(), free_arena, load.arena);
    if (source[0] == '{') {
        test_write_text("doc.json", test_json(source));
        source = "doc.json";
    }
    struct fxb_image_store *images = FXB_NEW(load.arena, struct fxb_image_store, 1);
    fxb_arena_defer(load.arena, free_images, images);
    if (!fxb_document_load(&load, source, NULL, &clip->document, err) ||
        !fxb_image_store_fill(images, &load, err))
        return false;
    check(index < clip->document->clip_count);
    if (!fxb_player_open(device, &clip->document->clips[index],
                         &(struct fxb_player_options){.density = density}, &clip->player, err))
        return false;
    fxb_arena_defer(fxb_device_arena(device), close_player, clip->player);
    if (!fxb_document_pixels(&clip->document->settings, density, clip->size, err) ||
        !fxb_readback_create(device, clip->size[0], clip->size[1], FXB_CHANNEL_UINT8,
                             &clip->readback, err))
        return false;
    fxb_arena_defer(fxb_device_arena(device), free_readback, clip->readback);
    return true;
}

struct test_clip test_open(const char *source, int clip, double density)
{
    struct test_clip opened = {0};
    struct fxb_error err;
    check_ok(open_clip(source, clip, density, &opened, &err), &err);
    return opened;
}

struct test_picture test_draw(struct test_clip clip, double frame, bool premultiplied)
{
    const struct fxb_plane_target into = {
        clip.plane, premultiplied ? FXB_ENCODING_PREMULTIPLIED : FXB_ENCODING_STRAIGHT,
        .readback = clip.readback};
    const uint8_t *pixels;
    struct fxb_error err;
    check_ok(fxb_player_draw(clip.player, frame, &into, 1, &err), &err);
    check_ok(fxb_readback_wait(clip.readback, &pixels, &err), &err);
    const size_t size = 4 * (size_t)clip.size[0] * (size_t)clip.size[1];
    return (struct test_picture){clip.size[0], clip.size[1],
                                 (const uint8_t *)fxb_arena_copy(test_arena(), pixels, size)};
}

struct test_picture test_render(const char *source, double frame)
{
    return test_draw(test_open(source, 0, 1), frame, false);
}

struct test_picture test_render_premultiplied(const char *source, double frame)
{
    return test_draw(test_open(source, 0, 1), frame, true);
}

const char *test_render_error(const char *source, double frame)
{
    struct test_clip clip;
    struct fxb_error err;
    if (open_clip(source, 0, 1, &clip, &err) &&
        fxb_player_draw(clip.player, frame,
                        &(struct fxb_plane_target){FXB_PLANE_COLOR, FXB_ENCODING_STRAIGHT,
                                                   .readback = clip.readback},
                        1, &err))
        test_fail("no error from %s", source);
    if (err.code != FXB_BAD_INPUT)
        test_fail("not an input error: %s", test_describe(&err));
    return test_describe(&err);
}

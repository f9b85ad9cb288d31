#include "support/clip.h"

#include "base/hash.h"

#include "image/reader.h"

#include <signal.h>
#include <sys/resource.h>

struct test_picture test_paint(test_painter *paint, int frame, int width, int height)
{
    uint8_t *pixels = FXB_NEW(test_arena(), uint8_t, width * height * 4), *pixel = pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, pixel += 4)
            paint(frame, x, y, pixel);
    return (struct test_picture){width, height, pixels};
}

void test_paint_noise(int frame, int x, int y, uint8_t pixel[4])
{
    const uint64_t bits = fxb_hash((int[3]){frame, x, y}, 3 * sizeof(int), 0);
    memcpy(pixel, &bits, 3);
    pixel[3] = 255;
}

static bool send_frames(struct fxb_sink *sink, struct test_clip_spec clip, struct fxb_error *err)
{
    const struct fxb_clip_info *info = sink->clips;
    struct fxb_buffer scratch = {0};
    bool ok = true;
    for (int i = 0; ok && i < info->count; i++) {
        const struct test_picture picture = test_paint(clip.paint, i, info->width - i * clip.shrink,
                                                       info->height - i * clip.shrink);
        const struct fxb_frame frame = {0, info->first + i, picture.width, picture.height,
                                        .planes = {picture.pixels}};
        ok = sink->class->prepare(sink, &frame, &scratch, err) &&
             sink->class->write(sink, &frame, &scratch, err);
    }
    fxb_buffer_free(&scratch);
    return ok && sink->class->finish(sink, err) && fxb_transaction_publish(sink->transaction, err);
}

struct test_bake test_try_clip(struct test_clip_spec clip)
{
    struct test_bake bake = {.notices = ""};
    struct fxb_load load = {.arena = test_arena()};
    /* As under --range, numbers do not start at 0. */
    const struct fxb_clip_info info = {
        .name = "clip",
        .width = clip.width ? clip.width : 64,
        .height = clip.height ? clip.height : 48,
        .first = 7,
        .count = clip.count ? clip.count : 10,
        .fps = clip.fps.num ? clip.fps : (struct fxb_rate){30, 1},
        .loop = clip.loop,
    };
    struct fxb_sink sink = {
        .clips = &info,
        .clip_count = 1,
        .transaction = fxb_transaction_create(NULL),
        .pool = clip.threads ? fxb_pool_create(clip.threads) : NULL,
        .load = &load,
    };
    const char *text =
        test_json(test_format("{'path': '%s', %s}", clip.path, clip.keys ? clip.keys : ""));
    const struct fxb_json *json;
    uint64_t flags_used = 0;
    bake.opened =
        fxb_json_parse(load.arena, fxb_source_from_text(load.arena, "output", ".", text), &json,
                       &bake.err) &&
        fxb_output_parse(load.arena, json, NULL, false, &sink.output, &flags_used, &bake.err) &&
        fxb_sink_open(&sink, &bake.err);
    bake.alpha = sink.formats[FXB_PLANE_COLOR].alpha;
    bake.ok = bake.opened && send_frames(&sink, clip, &bake.err);
    fxb_sink_close(&sink);
    fxb_transaction_free(sink.transaction);
    fxb_pool_free(sink.pool);
    for (int i = 0; i < load.notice_count; i++)
        bake.notices = test_format("%s%s\n", bake.notices, load.notices[i]);
    return bake;
}

struct test_bake test_bake_clip(struct test_clip_spec clip)
{
    const struct test_bake bake = test_try_clip(clip);
    check_ok(bake.ok, &bake.err);
    return bake;
}

struct test_frames test_frames_from(struct test_run run, int width, int height)
{
    const size_t size = (size_t)width * (size_t)height * 4;
    assert_int_equal(run.out_size % size, 0);
    struct test_frames frames = {.count = (int)(run.out_size / size)};
    frames.at = FXB_NEW(test_arena(), struct test_picture, frames.count);
    for (int i = 0; i < frames.count; i++)
        frames.at[i] =
            (struct test_picture){width, height, (const uint8_t *)run.out + (size_t)i * size};
    return frames;
}

void check_reader(const char *path, struct test_frames want, double fps, bool loop, int tolerance)
{
    struct fxb_error err;
    struct fxb_image_reader reader = {fxb_arena_create(), path, .layer = NULL};
    reader.file.data = test_read(path, &reader.file.size);
    check_ok(fxb_image_reader_open(&reader, &err), &err);
    assert_int_equal(reader.count, want.count);
    assert_int_equal(!reader.plays, loop || reader.format == &fxb_video_format);
    double seconds = 0;
    /* Forwards, and then backwards, for which it must seek. */
    for (int turn = 0; turn < 2 * want.count; turn++) {
        const int i = turn < want.count ? turn : 2 * want.count - 1 - turn;
        struct fxb_image got;
        check_ok(fxb_image_reader_read(&reader, i, &got, &err), &err);
        check_near(
            test_compare((struct test_picture){got.width, got.height, got.pixels}, want.at[i])
                .largest,
            0, tolerance);
        free((void *)got.pixels);
        seconds += reader.seconds[i] / 2;
    }
    check_near(want.count / seconds, fps, fps / 100);
    fxb_arena_free(reader.arena);
}

void check_failed_write(const char *path, const char *keys)
{
    struct rlimit old;
    check(getrlimit(RLIMIT_FSIZE, &old) == 0);
    signal(SIGXFSZ, SIG_IGN);
    check(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, old.rlim_max}) == 0);
    const struct test_bake bake = test_try_clip(
        (struct test_clip_spec){.path = path, .keys = keys, .paint = test_paint_noise});
    check(setrlimit(RLIMIT_FSIZE, &old) == 0);
    check(!bake.ok);
    assert_int_equal(bake.err.code, FXB_FAILED);
    check_contains(bake.err.message, "File too large");
    assert_string_equal(check_shell("ls -A").out, "");
}

/* MP4, WebM, MOV and Ogg, as ffprobe and ffmpeg read them. */
#include "output/video/yuv.h"
#include "support/clip.h"

/* x265 3.5 never frees a copy of its parameters. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libx265.so";
}

static const uint8_t patches[4][4] = {
    {128, 128, 128, 255}, {0, 255, 0, 255}, {204, 102, 51, 128}, {0, 0, 0, 0}};

/* Four bars 16 pixels wide, which move along by one bar each frame. */
static void paint_bars(int frame, int x, int y, uint8_t pixel[4])
{
    (void)y;
    memcpy(pixel, patches[(x / 16 + frame) % 4], 4);
}

static const char *probe(const char *path)
{
    return check_shell("ffprobe -v error -count_frames -show_streams -show_format 'file:%s'", path)
        .out;
}

static struct test_frames decode(const char *options, const char *path, int width, int height)
{
    return test_frames_from(
        check_shell("ffmpeg -v error %s -i %s -vsync passthrough -sws_flags "
                    "bilinear+full_chroma_int+accurate_rnd+bitexact -pix_fmt rgba -f rawvideo -",
                    options, path),
        width, height);
}

static void yuv_follows_bt709(void **state)
{
    (void)state;
    const struct test_picture noise = test_paint(test_paint_noise, 0, 70, 6);
    const struct fxb_picture picture = {noise.pixels, 70, 6, .stride = 280};
    struct fxb_buffer planes = {0};
    fxb_yuv_convert(&picture, FXB_YUV_420, FXB_BT709, &planes);
    assert_int_equal(planes.size, 630);
    const uint8_t *luma = (uint8_t *)planes.data, *u = luma + 420, *v = u + 105;
    for (int block = 0; block < 105; block++) {
        double blue = 0, red = 0;
        for (int corner = 0; corner < 4; corner++) {
            const int x = block % 35 * 2 + corner % 2, y = block / 35 * 2 + corner / 2;
            const uint8_t *pixel = test_pixel(noise, x, y);
            const double light = 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
            check_near(luma[y * 70 + x], 16 + light * 219 / 255, 0.51);
            blue += (pixel[2] - light) / 1.8556 / 4;
            red += (pixel[0] - light) / 1.5748 / 4;
        }
        check_near(u[block], 128 + blue * 224 / 255, 0.51);
        check_near(v[block], 128 + red * 224 / 255, 0.51);
    }
    fxb_buffer_free(&planes);
}

static void each_codec_keeps_colour_alpha_and_timing(void **state)
{
    (void)state;
    static const struct {
        const char *path, *keys, *codec, *decoder, *matrix;
        bool has_alpha;
    } cases[] = {
        {"a.mp4", "", "h264", "", "bt709", false},
        {"b.MP4", "'codec': 'libx265', 'crf': 12.5", "hevc", "", "bt709", false},
        {"c.webm", "'codec_preset': 'Good'", "vp9", "-c:v libvpx-vp9", "bt709", true},
        {"d.webm", "'codec': 'VP8'", "vp8", "-c:v libvpx", "bt470bg", true},
        {"e.mov", "", "prores", "", "bt709", true},
        {"f.mov", "'codec': 'h264'", "h264", "", "bt709", false},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const char *path = cases[i].path;
        const struct test_bake bake = test_bake_clip((struct test_clip_spec){
            .path = path, .keys = cases[i].keys, .fps = {30000, 1001}, .paint = paint_bars});
        assert_int_equal(bake.alpha,
                         cases[i].has_alpha ? FXB_ALPHA_STRAIGHT : FXB_ALPHA_PREMULTIPLIED);
        assert_string_equal(bake.notices, "");
        const char *facts = probe(path);
        check_contains(facts, test_format("codec_name=%s\n", cases[i].codec));
        check_contains(facts, "nb_read_frames=10\n");
        check_contains(facts, "avg_frame_rate=30000/1001\n");
        check_contains(facts, "\nduration=0.33");
        check_contains(facts, test_format("color_range=tv\ncolor_space=%s\n", cases[i].matrix));
        check_contains(facts, "color_transfer=iec61966-2-1\ncolor_primaries=bt709\n");

        const struct test_frames frames = decode(cases[i].decoder, path, 64, 48);
        assert_int_equal(frames.count, 10);
        for (int frame = 0; frame < 10; frame++) {
            for (int bar = 0; bar < 4; bar++) {
                const uint8_t *want = patches[(bar + frame) % 4];
                const int alpha = cases[i].has_alpha ? want[3] : 255, x = bar * 16 + 8;
                check_near(test_pixel(frames.at[frame], x, 24)[3], alpha, 1);
                if (alpha > 0)
                    check_pixel_within(frames.at[frame], x, 24, want[0], want[1], want[2], alpha,
                                       frame == 0 && bar == 0 ? 1 : 4);
            }
        }
        check_reader(path, frames, 30000 / 1001.0, false, 1);
    }
}

static void paint_held_bars(int frame, int x, int y, uint8_t pixel[4])
{
    paint_bars(frame < 3 ? frame : 3, x, y, pixel);
}

static void theora_keeps_colour_and_the_length_of_a_held_frame(void **state)
{
    (void)state;
    test_bake_clip((struct test_clip_spec){.path = "a.ogv", .paint = paint_held_bars});
    const char *facts = probe("a.ogv");
    check_contains(facts, "codec_name=theora\n");
    check_contains(facts, "r_frame_rate=30/1\n");
    check_contains(facts, "\nduration=0.333");
    const struct test_frames frames = decode("", "a.ogv", 64, 48);
    check(frames.count >= 4);
    for (int frame = 0; frame < frames.count; frame++) {
        for (int x = 8; x < 64; x += 16) {
            uint8_t want[4];
            paint_held_bars(frame, x, 24, want);
            check_pixel_within(frames.at[frame], x, 24, want[0], want[1], want[2], 255, 4);
        }
    }
}

static void short_and_fast_clips_keep_every_frame(void **state)
{
    (void)state;
    static const struct test_clip_spec clips[] = {
        {.path = "a.mp4", .count = 1, .fps = {30, 1}},
        {.path = "b.webm", .count = 1, .fps = {30, 1}},
        {.path = "c.mov", .count = 1, .fps = {30, 1}},
        {.path = "d.mp4", .count = 7, .fps = {1000, 1}},
        {.path = "e.mp4", .count = 3, .fps = {1, 4}},
    };
    for (size_t i = 0; i < FXB_COUNT(clips); i++) {
        struct test_clip_spec clip = clips[i];
        clip.paint = paint_bars;
        test_bake_clip(clip);
        const char *facts = probe(clip.path);
        check_contains(facts, test_format("nb_read_frames=%d\n", clip.count));
        const char *length = strstr(strstr(facts, "[FORMAT]"), "\nduration=");
        check_near(strtod(length + strlen("\nduration="), NULL),
                   (double)clip.count * clip.fps.den / clip.fps.num, 0.001);
    }
}

static void odd_sides_are_padded_only_where_they_must_be(void **state)
{
    (void)state;
    struct test_clip_spec clip = {.path = "a.mp4", .width = 101, .height = 75, .paint = paint_bars};
    clip.keys = "'crf': 0";
    check_contains(test_bake_clip(clip).notices, "padded from 101x75 to 102x76");
    check_contains(probe("a.mp4"), "\nwidth=102\nheight=76\n");
    /* Scaling would blur the edge between the bars at x = 80. */
    const struct test_picture first = decode("", "a.mp4", 102, 76).at[0];
    check(test_pixel(first, 79, 75)[1] < 160 && test_pixel(first, 80, 75)[1] > 200);

    clip.keys = NULL;
    for (int i = 0; i < 2; i++) {
        clip.path = i ? "a.webm" : "a.mov";
        assert_string_equal(test_bake_clip(clip).notices, "");
        const struct test_frames frames = decode(i ? "-c:v libvpx-vp9" : "", clip.path, 101, 75);
        check_pixel_within(frames.at[0], 100, 74, 204, 102, 51, 128, 4);
        check_reader(clip.path, frames, 30, false, 1);
    }
}

static void paint_square(int frame, int x, int y, uint8_t pixel[4])
{
    if (x > 20 + frame && x < 41 && y > 10 && y < 31)
        memcpy(pixel, (uint8_t[]){255, 0, 0, 255}, 4);
}

static void edges_of_alpha_keep_their_colour(void **state)
{
    (void)state;
    test_bake_clip((struct test_clip_spec){.path = "a.webm", .paint = paint_square});
    check_pixel_within(decode("-c:v libvpx-vp9", "a.webm", 64, 48).at[0], 21, 11, 255, 0, 0, 255,
                       12);
}

static void bytes_do_not_depend_on_the_run_or_the_name(void **state)
{
    (void)state;
    static const char *const extensions[] = {"mp4", "webm", "mov"};
    for (size_t i = 0; i < FXB_COUNT(extensions); i++) {
        struct test_clip_spec clip = {.path = test_format("a.%s", extensions[i]),
                                      .paint = test_paint_noise};
        test_bake_clip(clip);
        clip.path = test_format("x:y z/b.%s", extensions[i]);
        clip.threads = 3;
        test_bake_clip(clip);
        check_shell("cmp a.%s '%s'", extensions[i], clip.path);
    }
    size_t size;
    const char *bytes = test_read("a.mp4", &size);
    const char *index = memmem(bytes, size, "moov", 4), *data = memmem(bytes, size, "mdat", 4);
    check(index && data && index < data);
}

static void bad_options_are_refused_at_open(void **state)
{
    (void)state;
    static const struct {
        const char *path, *keys, *message;
    } cases[] = {
        {"a.mp4", "'codec': 'h265'", "\"h265\" is not a codec for .mp4"},
        {"a.webm", "'codec': 'libx264'", "is not a codec for .webm"},
        {"a.mp4", "'codec_preset': 'slwo'", "did you mean \"slow\""},
        {"a.mp4", "'codec_preset': 'slow,stats=other.txt'", "is not a codec_preset of h264"},
        {"a.mp4", "'crf': 52", "from 0 to 51"},
        {"a.webm", "'crf': 20.5", "whole number"},
        {"a.mov", "'crf': 20", "prores has no crf"},
        {"a.mov", "'codec_preset': 'slow'", "prores has no codec_preset"},
        {"a.mp4", "'codec': 'hevc'", "16 to 8192 pixels a side, not 8x48"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const struct test_bake bake = test_try_clip((struct test_clip_spec){
            .path = cases[i].path, .keys = cases[i].keys, .width = 8, .paint = paint_bars});
        check(!bake.opened);
        assert_int_equal(bake.err.code, FXB_BAD_INPUT);
        check_contains(test_describe(&bake.err), cases[i].message);
    }
}

static void a_failed_write_is_an_error(void **state)
{
    (void)state;
    check_failed_write("a.mp4", NULL);
    check_failed_write("a.webm", NULL);
    check_failed_write("a.mov", NULL);
}

static void a_rate_may_have_terms_of_any_size(void **state)
{
    (void)state;
    test_bake_clip((struct test_clip_spec){
        .path = "a.webm", .fps = {INT32_MAX, INT32_MAX / 25}, .paint = test_paint_noise});
    check_contains(check_shell("ffprobe -v error -show_format a.webm").out, "duration=0.400");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(yuv_follows_bt709),
        TEST(each_codec_keeps_colour_alpha_and_timing),
        TEST(theora_keeps_colour_and_the_length_of_a_held_frame),
        TEST(short_and_fast_clips_keep_every_frame),
        TEST(odd_sides_are_padded_only_where_they_must_be),
        TEST(edges_of_alpha_keep_their_colour),
        TEST(bytes_do_not_depend_on_the_run_or_the_name),
        TEST(bad_options_are_refused_at_open),
        TEST(a_failed_write_is_an_error),
        TEST(a_rate_may_have_terms_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

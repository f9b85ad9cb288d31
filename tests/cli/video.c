/* Videos through the program: flattening, and finding the video module. */
#include "support/cli.h"
#include "support/clip.h"

static void write_shader(void)
{
    test_write_text("a.frag", "void mainImage(out vec4 color, in vec2 at) {\n"
                              "    color = vec4(vec3(128.0 / 255.0), 1.0);\n"
                              "}\n");
}

static struct test_picture bake_mp4(const char *document)
{
    test_write_text("a.json", test_json(document));
    check_shell("fxbake bake a.json --size 32x32 --frames 10 -o a.mp4");
    const struct test_frames frames = test_frames_from(
        check_shell("ffmpeg -v error -i a.mp4 -sws_flags accurate_rnd+full_chroma_int "
                    "-pix_fmt rgba -f rawvideo -"),
        32, 32);
    assert_int_equal(frames.count, 10);
    return frames.at[9];
}

static void mp4_is_flattened_over_black(void **state)
{
    (void)state;
    check_pixel(bake_mp4("{'background': '#808080', 'layers': []}"), 9, 9, 128, 128, 128, 255);
    check_pixel(bake_mp4("{'background': '#ffffff40', 'layers': []}"), 9, 9, 64, 64, 64, 255);
}

static void only_video_needs_the_module(void **state)
{
    (void)state;
    write_shader();
    check_shell("mkdir -p bin lib/fxbake && cp '" FXB_BUILD_DIR "/fxbake' bin/");
    const char *bake = "bin/fxbake bake a.frag --size 16x16 --frames 2";
    check_shell("%s -o a.png -o a.gif -o a.apng", bake);
    check_fails(1, "b.mp4: error: cannot load the video module", "%s -o b.png -o b.mp4", bake);
    check_shell("test ! -e b.png");

    /* An install, reached through a link as from ~/bin. */
    check_shell("cp '" FXB_BUILD_DIR "/fxbake-video.so' lib/fxbake/ && ln -s bin/fxbake linked");
    check_shell("./linked bake a.frag --size 16x16 --frames 2 -o b.mp4 && test -s b.mp4");
}

static void a_missing_encoder_is_named(void **state)
{
    (void)state;
    write_shader();
    test_write_text("bare.c", "#include \"image/video/module/module.h\"\n"
                              "static void start(void) {}\n"
                              "static bool has_none(const char *name) { return false; }\n"
                              "const struct fxb_video_module fxb_video_module_table = {\n"
                              "    \"" FXB_VERSION "\", start, .has_encoder = has_none};\n");
    check_shell("cp '" FXB_BUILD_DIR "/fxbake' . && "
                "cc -shared -fPIC -I'" FXB_SOURCE_DIR "/lib' bare.c -o fxbake-video.so");
    check_fails(1, "has no libvpx-vp9 encoder", "./fxbake bake a.frag -o a.webm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(mp4_is_flattened_over_black),
        TEST(only_video_needs_the_module),
        TEST(a_missing_encoder_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

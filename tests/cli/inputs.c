/* Animations, sheets, deep images, profiles and SVG, as other programs write them. */
#include "support/cli.h"
#include "support/clip.h"
#include "support/pictures.h"

#include <lcms2.h>

/* Three frames of 8x8 whose red is 40, 120 and 200. */
#define FRAMES "-size 8x8 -delay 40 xc:#280000 -delay 10 xc:#780000 xc:#c80000"

static void write_layers(const char *layers)
{
    test_write_text(
        "a.json",
        test_json(test_format("{'size': [8, 8], 'fps': 10, 'frames': 8, 'layers': [%s]}", layers)));
}

/* Which of those each frame shows, by one of its channels. */
static const char *frames_shown(const char *layers, int channel)
{
    write_layers(layers);
    const struct test_frames frames =
        test_frames_from(check_shell("fxbake bake a.json -o -"), 8, 8);
    char *shown = FXB_NEW(test_arena(), char, frames.count + 1);
    for (int i = 0; i < frames.count; i++)
        shown[i] = (char)('0' + test_pixel(frames.at[i], 4, 4)[channel] / 80);
    return shown;
}

static const char *played(const char *params)
{
    return frames_shown(test_format("{'effect': 'image', 'params': {%s}}", params), 0);
}

static struct test_picture still(const char *arguments)
{
    check_shell("fxbake bake %s --at 0 -o still.png", arguments);
    return test_read_png("still.png");
}

static void animations_and_videos_play_with_their_own_times(void **state)
{
    (void)state;
    check_shell("convert " FRAMES " -scale 32x32 -loop 0 a.gif");
    check_shell("for f in '-plays 0 -f apng a.png' '-pix_fmt yuv420p a.mp4' a.webm a.ogv a.avi; do "
                "ffmpeg -v error -i a.gif -r 10 $f; done");
    check_shell("ffmpeg -v error -i a.gif -vsync vfr -plays 0 -f apng b.png");
    check_shell("ffmpeg -v error -i a.gif -r 10 -c:v libwebp -lossless 1 -loop 0 a.webp");
    static const char *const files[] = {"a.gif", "a.webp", "a.png", "b.png",
                                        "a.mp4", "a.webm", "a.ogv", "a.avi"};
    for (size_t i = 0; i < FXB_COUNT(files); i++)
        assert_string_equal(played(test_format("'image': '%s'", files[i])), "00001200");
    assert_string_equal(played("'image': 'a.gif', 'fps': 20"), "00100100");
    assert_string_equal(played("'image': 'a.gif', 'frame': 't * 10'"), "01201201");
    check_shell("convert " FRAMES " -loop 1 once.gif");
    assert_string_equal(played("'image': 'once.gif'"), "00001222");
    check_shell("fxbake pack a.gif -o s.png -o b.webp --animated");
    assert_string_equal(played("'image': 's.sheet.json'"), "00001200");
    check_contains(check_shell("identify -format '%%T ' b.webp").out, "40 10 10");
}

static void an_animation_plays_wherever_an_image_goes(void **state)
{
    (void)state;
    check_shell("convert " FRAMES " -loop 0 a.gif && convert a.gif -channel R -separate grey.gif");
    test_write_text("show.frag", "uniform sampler2D picture;\nvoid main() { gl_FragColor = "
                                 "texture2D(picture, vec2(0.5)); }");
    assert_string_equal(frames_shown("{'effect': 'show.frag', 'params': {'picture': 'a.gif'}}", 0),
                        "00001200");
    assert_string_equal(frames_shown("{'effect': 'shape', 'mask': 'grey.gif'}", 3), "00001200");
    check_contains(
        frames_shown("{'effect': 'particles', 'params': {'image': 'a.gif', 'burst': 1, 'life': "
                     "0.59, 'speed': 0, 'size': 8, 'alpha': 1, 'size_over_life': 1}}",
                     0),
        "000012");
    test_write_text("b.json", test_json("{'size': '@a', 'frames': '@a', 'layers': [{'name': 'a', "
                                        "'effect': 'image', 'params': {'image': 'a.gif'}}]}"));
    assert_int_equal(check_shell("fxbake bake b.json -o -").out_size, 6 * 8 * 8 * 4);
}

static void a_sequence_with_no_alpha_masks_by_luminance(void **state)
{
    (void)state;
    /* Each of another format. */
    check_shell("convert " FRAMES
                " -depth 8 -channel R -separate +channel +adjoin -write PNG:a_%%d "
                "-type TrueColor -write TGA:b_%%d BMP3:c_%%d && mv b_1 a_1 && mv c_2 a_2");
    const char *layers = "{'effect': 'shape', 'mask': 'a_%d'}";
    assert_string_equal(frames_shown(layers, 3), "01201201");
    /* One frame has alpha, so the others are opaque frames of a mask by alpha. */
    test_write_png("a_2", (struct test_picture){1, 1, (uint8_t[]){255, 255, 255, 120}});
    assert_string_equal(frames_shown(layers, 3), "33133133");
}

/* Each frame is only the part that changed, with each way of disposing of it. */
static void optimised_frames_are_put_together_as_other_decoders_do(void **state)
{
    (void)state;
    check_shell(
        "convert -size 24x16 -delay 10 -dispose none xc:none -fill red -draw 'rectangle 2,2 20,9' "
        "-dispose previous '(' -size 6x6 xc:lime -repage +3+4 ')' -dispose background '(' xc:blue "
        "-repage +9+1 ')' "
        "-dispose none '(' -size 9x9 gradient:white-black -repage +12+6 ')' -interlace GIF a.gif "
        "&& "
        "convert a.gif -coalesce -background black -alpha background -depth 8 want.rgba && "
        "ffmpeg -v error -f rawvideo -pix_fmt rgba -s 24x16 -i want.rgba -f apng a.png");
    check_shell("for f in a.gif a.png; do fxbake pack $f --alpha premultiplied -o - | cmp - "
                "want.rgba; done");
}

static void it_reads_every_sheet_that_it_writes(void **state)
{
    (void)state;
    check_shell("convert " FRAMES " +adjoin f_%%d.png && for e in png webp tga dds exr; do "
                "fxbake pack f_?.png --fps 5 --loop --layout packed --max-size 16 --meta "
                "json,phaser,aseprite,libgdx -o $e.$e; done");
    static const char *const files[] = {"webp.sheet.json", "tga.sheet.json",  "dds.sheet.json",
                                        "exr.sheet.json",  "png.phaser.json", "png.aseprite.json"};
    for (size_t i = 0; i < FXB_COUNT(files); i++)
        assert_string_equal(played(test_format("'image': '%s', 'clip': 'f'", files[i])),
                            "00112200");
    assert_string_equal(played("'image': 'png.atlas', 'clip': 'f'"), "01201201");
}

static void aseprites_json_gives_durations_tags_and_padding(void **state)
{
    (void)state;
    check_shell("convert " FRAMES " -bordercolor none -border 2 +append hero.png");
    const char *frame =
        "'%s': {'frame': {'x': %d, 'y': 0, 'w': 12, 'h': 12}, 'spriteSourceSize': {'x': 0, 'y': 0, "
        "'w': 8, 'h': 8}, 'sourceSize': {'w': 8, 'h': 8}, 'duration': %d}";
    static const char *const paths[] = {"hero.png", "C:\\\\Users\\\\art\\\\hero.png",
                                        "/home/art/export/old name.png"};
    for (size_t i = 0; i < FXB_COUNT(paths); i++) {
        test_write_text(
            "hero.json",
            test_json(test_format(
                "{'frames': {%s, %s, %s}, 'meta': {'image': '%s', 'scale': '1', 'frameTags': ["
                "{'name': 'back', 'from': 1, 'to': 2, 'direction': 'reverse'}, {'name': 'swing', "
                "'from': 0, 'to': 2, 'direction': 'pingpong'},"
                "{'name': 'once', 'from': 1, 'to': 2, 'direction': 'forward', 'repeat': '1'}]}}",
                test_format(frame, "wait", 0, 400), test_format(frame, "step", 12, 100),
                test_format(frame, "land", 24, 100), paths[i])));
        assert_string_equal(played("'image': 'hero.json'"), "00001200");
    }
    check_pixel(still("a.json"), 0, 0, 40, 0, 0, 255);
    assert_string_equal(played("'image': 'hero.json', 'fps': 10"), "00001200");
    assert_string_equal(played("'image': 'hero.json', 'clip': 'back'"), "21212121");
    assert_string_equal(played("'image': 'hero.json', 'clip': 'swing'"), "00001210");
    assert_string_equal(played("'image': 'hero.json', 'clip': 'once'"), "12222222");
}

/* libGDX turns a region a quarter anticlockwise, and measures its offset from the bottom. */
static void an_atlas_may_be_turned_and_trimmed_in_either_syntax(void **state)
{
    (void)state;
    check_shell("convert -size 3x5 -seed 1 plasma: -depth 8 part.png && convert part.png -rotate "
                "-90 page.png && "
                "convert -size 8x8 xc:none part.png -geometry +2+1 -composite PNG32:want.png");
    static const char *const regions[] = {"  rotate: true\r\n  xy: 0, 0\r\n  size: 3, 5\r\n  orig: "
                                          "8, 8\r\n  offset: 2, 2\r\n  index: -1\r\n",
                                          "bounds:0,0,3,5\noffsets:2,2,8,8\nrotate:90"};
    for (size_t i = 0; i < FXB_COUNT(regions); i++) {
        test_write_text(
            "a.atlas",
            test_format("\npage.png\nsize: 5, 3\nfilter: Linear,Linear\nui/part\n%s", regions[i]));
        check_same(still("image --size 8 --set image=a.atlas"), test_read_png("want.png"), 0);
    }
    test_write_text("a.atlas", "page.png\npart\nbounds: 0, 0, 6, 3\n");
    check_fails(2, "a.atlas:2", "fxbake bake image --set image=a.atlas -o s.png");
}

static void a_grid_may_have_margins_and_gaps(void **state)
{
    (void)state;
    check_shell("convert " FRAMES
                " -background white +smush 1 strip.png && convert strip.png -border 3 framed.png");
    write_layers("{'effect': 'image', 'params': {'image': 'strip.png', 'columns': 3}}");
    const struct test_run refusal = check_fails(2, "\"margin\"", "fxbake bake a.json -o s.png");
    check_contains(refusal.err, "\"gap\"");
    assert_string_equal(played("'image': 'strip.png', 'columns': 3, 'gap': 1"), "01201201");
    write_layers("{'effect': 'image', 'params': {'image': 'framed.png', 'columns': 3, 'gap': 1, "
                 "'margin': 3, 'frame': 2}}");
    const struct test_picture last = still("a.json");
    check_near(test_sum(last, 0, 0, 0, 8, 8), 64 * 200 / 255.0, 1e-6);
    /* A manifest's own parameters keep their names. */
    check_shell("mkdir own");
    test_write_text("own/effect.json",
                    test_json("{'params': {'picture': {'type': 'image', 'animated': true}, 'gap': "
                              "{'default': 9}}, 'passes': [{'fragment': 'a.frag'}]}"));
    test_write_text(
        "own/a.frag",
        "vec4 effect(vec2 at) { return texture(p_picture, at / fx_size) * p_gap / 9.0; }");
    assert_string_equal(frames_shown("{'effect': './own', 'params': {'picture': 'strip.png', "
                                     "'columns': 3, 'picture_gap': 1}}",
                                     0),
                        "01201201");
}

static void deep_images_keep_their_precision(void **state)
{
    (void)state;
    check_shell(
        "convert -size 8x512 gradient:'#400040004000-#41ff41ff41ff' -alpha set PNG64:a.png && "
        "fxbake bake image --size 8x512 --set image=a.png --at 0 --bits 16 -o b.png && compare "
        "-metric AE a.png b.png null:");
    /* Light of 4 goes through. */
    test_write("light.pfm", "PF\n1 1\n-1\n\0\0\x80\x40\0\0\x80\x40\0\0\x80\x40", 22);
    check_shell("ffmpeg -v error -i light.pfm light.exr");
    test_write_text("a.json",
                    test_json("{'size': [2, 2], 'color_space': 'linear', 'layers': [{'effect': "
                              "'image', 'params': {'image': 'light.exr'}}]}"));
    check_shell("fxbake bake a.json --at 0 -o out.exr");
    float green;
    memcpy(&green, check_shell("ffmpeg -v error -i out.exr -f rawvideo -pix_fmt gbrapf32le -").out,
           sizeof green);
    check_near(green, 4, 0.01);
    check_shell("convert -size 9x7 -seed 2 plasma: -alpha off -depth 8 PNG24:c.png && convert "
                "c.png c.bmp && "
                "convert c.png BMP3:d.bmp");
    check_same(still("image --size 9x7 --set image=c.bmp"), test_read_png("c.png"), 0);
    check_same(still("image --size 9x7 --set image=d.bmp"), test_read_png("c.png"), 0);
}

/* Adobe RGB (1998), from its primaries and its gamma. */
static void write_wide_profile(void)
{
    cmsToneCurve *curve = cmsBuildGamma(NULL, 563 / 256.0);
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1},
                            &(cmsCIExyYTRIPLE){{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}},
                            (cmsToneCurve *[]){curve, curve, curve});
    check(cmsSaveProfileToFile(profile, "wide.icc"));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    profile = cmsCreate_sRGBProfile();
    check(cmsSaveProfileToFile(profile, "srgb.icc"));
    cmsCloseProfile(profile);
}

static void a_colour_profile_is_applied_but_not_to_a_map(void **state)
{
    (void)state;
    write_wide_profile();
    check_shell("for e in png jpg webp; do convert -size 8x8 'xc:rgb(189,44,35)' -profile wide.icc "
                "-quality 100 -depth 8 a.$e; done");
    static const char *const endings[] = {"png", "jpg", "webp"};
    for (size_t i = 0; i < FXB_COUNT(endings); i++)
        check_pixel_within(still(test_format("image --size 8 --set image=a.%s", endings[i])), 4, 4,
                           220, 40, 30, 255, 2);
    check_shell("fxbake pack a.png -o packed.png");
    check_pixel_within(test_read_png("packed.png"), 4, 4, 220, 40, 30, 255, 2);
    check_shell("mkdir map");
    test_write_text("map/effect.json",
                    test_json("{'params': {'map': {'type': 'image', 'encoding': 'straight'}}, "
                              "'passes': [{'fragment': 'a.frag'}]}"));
    test_write_text("map/a.frag", "vec4 effect(vec2 at) { return texture(p_map, at / fx_size); }");
    check_pixel_within(still("./map --size 8 --set map=a.png"), 4, 4, 189, 44, 35, 255, 0);
    check_shell("convert -size 64x64 -seed 3 plasma: -depth 8 PNG32:b.png && convert b.png "
                "-profile srgb.icc tagged.png");
    check_same(still("image --size 64 --set image=tagged.png"), test_read_png("b.png"), 0);
}

static void inks_become_the_colour_that_they_print(void **state)
{
    (void)state;
    check_shell("convert -size 8x8 'xc:rgb(220,40,30)' -colorspace CMYK -quality 100 plain.jpg");
    check_shell("p=/usr/share/color/icc/ghostscript; convert -size 8x8 'xc:rgb(200,90,60)' "
                "-profile $p/srgb.icc -profile $p/default_cmyk.icc -quality 100 press.jpg");
    check_pixel_within(still("image --size 8 --set image=plain.jpg"), 4, 4, 220, 40, 30, 255, 2);
    check_pixel_within(still("image --size 8 --set image=press.jpg"), 4, 4, 200, 90, 60, 255, 3);
}

static void svg_is_drawn_at_the_size_that_it_is_shown(void **state)
{
    (void)state;
    test_write_text("a.svg",
                    "\xEF\xBB\xBF<?xml version='1.0'?>\n<svg xmlns='http://www.w3.org/2000/svg' "
                    "viewBox='0 0 4 4'><circle cx='2' cy='2' r='1.5' fill='#ff8000'/></svg>");
    write_layers("{'effect': 'shape', 'params': {'color': '#ff8000'}, 'mask': 'a.svg'}");
    static const char *const ways[] = {"image --size 200 --set image=a.svg",
                                       "image --size 50 --density 4 --set image=a.svg",
                                       "a.json --size 200"};
    for (size_t i = 0; i < FXB_COUNT(ways); i++) {
        const struct test_picture picture = still(ways[i]);
        check_near(test_area(picture), M_PI * 75 * 75, 20);
        check_pixel(picture, 26, 100, 255, 128, 0, 255);
        check_pixel(picture, 23, 100, 0, 0, 0, 0);
    }
}

static void svg_reads_only_its_own_folders_images_and_they_are_inputs(void **state)
{
    (void)state;
    const char *svg =
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' "
        "width='8' height='8'>"
        "<!-- <image href='gone.png'/> --><image width='8' height='8' xlink:href='%s'/></svg>";
    check_shell(
        "mkdir art && convert -size 8x8 xc:lime 'art/a b.png' && cp 'art/a b.png' outside.png");
    test_write_text("art/a.svg", test_format(svg, "a%20b.png"));
    check_pixel(still("image --size 8 --set image=art/a.svg --stamp stamp"), 4, 4, 0, 255, 0, 255);
    check_shell("convert -size 8x8 xc:blue 'art/a b.png'");
    check_pixel(still("image --size 8 --set image=art/a.svg --stamp stamp"), 4, 4, 0, 0, 255, 255);
    test_write_text("art/a.svg", test_format(svg, "../outside.png"));
    check_fails(2, "not in its own folder", "fxbake bake image --set image=art/a.svg -o s.png");
    test_write_text(
        "art/a.svg",
        test_format("<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'>%s%s</svg>",
                    test_repeat("<g>", 5000), test_repeat("</g>", 5000)));
    check_fails(2, "cannot be drawn", "fxbake bake image --set image=art/a.svg -o s.png");
    test_write_text("art/a.svg",
                    "<svg xmlns='http://www.w3.org/2000/svg' width='1e6' height='8'/>");
    check_fails(2, "limit of 16384", "fxbake bake image --set image=art/a.svg -o s.png");
}

static void every_message_calls_standard_input_by_one_name(void **state)
{
    (void)state;
    test_write_text("a.json", test_json("{'size': [4, 4], 'layers': [{'effect': 'blur'}]}"));
    check_contains(check_shell("fxbake validate - <a.json").err,
                   "<stdin>: notice: blur is a filter");
    check_contains(test_shell("fxbake bake - <a.json").err,
                   "<stdin>: error: there is nothing to write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(animations_and_videos_play_with_their_own_times),
        TEST(an_animation_plays_wherever_an_image_goes),
        TEST(a_sequence_with_no_alpha_masks_by_luminance),
        TEST(optimised_frames_are_put_together_as_other_decoders_do),
        TEST(it_reads_every_sheet_that_it_writes),
        TEST(aseprites_json_gives_durations_tags_and_padding),
        TEST(an_atlas_may_be_turned_and_trimmed_in_either_syntax),
        TEST(a_grid_may_have_margins_and_gaps),
        TEST(deep_images_keep_their_precision),
        TEST(a_colour_profile_is_applied_but_not_to_a_map),
        TEST(inks_become_the_colour_that_they_print),
        TEST(svg_is_drawn_at_the_size_that_it_is_shown),
        TEST(svg_reads_only_its_own_folders_images_and_they_are_inputs),
        TEST(every_message_calls_standard_input_by_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

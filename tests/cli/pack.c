/* `pack`, and the shards that it joins. */
#include "support/cli.h"
#include "support/sheet.h"

static struct test_picture write_image(const char *path, int width, int height, uint32_t color)
{
    const struct test_picture picture =
        test_box(width, height, (struct fxb_box){1, 1, width - 1, height - 1}, color);
    check_shell("mkdir -p \"$(dirname '%s')\"", path);
    test_write_png(path, picture);
    return picture;
}

static void mixed_images_rebuild_from_the_sheet(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"walk9", "walk_0009"},  {"walk10", "walk_0010"},  {"walk11", "walk_0011"},
        {"hero@2x", "hero@2x"},  {"icon_8x8", "icon_8x8"}, {"icon_9x9", "icon_9x9"},
        {"level2", "level2"},    {"run/1", "run_0001"},    {"run/2", "run_0002"},
        {"hit (1)", "hit_0001"}, {"hit (2)", "hit_0002"},  {"a/f_0", "a_f_0000"},
        {"a/f_1", "a_f_0001"},   {"b/f_0", "b_f_0000"},    {"b/f_1", "b_f_0001"},
        {"001_die", "die_0001"}, {"002_die", "die_0002"},  {"a/gem", "a_gem"},
        {"b/gem", "b_gem"},
    };
    struct test_picture pictures[FXB_COUNT(files)];
    for (int i = 0; i < (int)FXB_COUNT(files); i++)
        pictures[i] = write_image(test_format("in/%s.png", files[i][0]), 3 + i, 24 - i,
                                  0x0d000080U * (uint32_t)i | 0x80);
    check_shell("echo > in/notes.txt && echo > in/._walk9.png");
    check_shell(TEST_NO_DRIVER "fxbake pack in -o s.png --layout packed --fps 12 --loop");

    const struct fxb_json *sheet = test_load_json("s.sheet.json");
    assert_int_equal(test_member(sheet, "frames")->count, FXB_COUNT(files));
    for (size_t i = 0; i < FXB_COUNT(files); i++)
        check_rebuilds(test_member(sheet, test_format("frames/%s", files[i][1])),
                       test_read_png("s.png"), pictures[i], false);
    check_member(sheet, "animations/walk", "['walk_0009', 'walk_0010', 'walk_0011']");
    assert_int_equal(test_member(sheet, "animations")->count, 6);
    check_member(sheet, "meta/clips/run/fps", "12");
    check_member(sheet, "meta/clips/run/loop", "true");
}

static void it_premultiplies_for_outputs_that_ask(void **state)
{
    (void)state;
    write_image("a.png", 4, 4, 0xcc663380);
    check_shell("fxbake pack a.png -o s.png --alpha premultiplied");
    check_pixel_within(test_read_png("s.png"), 2, 2, 102, 51, 26, 128, 0);
}

static void our_premultiplied_files_say_so(void **state)
{
    (void)state;
    test_write_text(
        "a.json", test_json("{'size': [8, 8], 'frames': 2, 'layers': [{'effect': 'half.frag'}]}"));
    test_write_text("half.frag", "void main() { gl_FragColor = vec4(0.8, 0.4, 0.2, 0.5); }");
    check_shell("fxbake bake a.json -o f/ -o a/s.png --alpha premultiplied && "
                "fxbake pack f -o b/s.png --alpha premultiplied && diff -r a b");
    check_pixel(test_read_png("b/s.png"), 2, 2, 102, 51, 26, 128);

    check_shell("fxbake bake a.json --at 0 --alpha premultiplied --dds-format rgba "
                "-o p.png -o p.webp -o p.tga -o p.dds");
    static const char *const readers[] = {
        "pack f",
        "pack p.png",
        "pack p.webp",
        "pack p.tga",
        "pack p.dds",
        "bake image --size 8 --at 0 --set image=p.png",
        "bake image --size 8 --at 0 --set image=p.tga",
        "bake image --size 8 --at 0 --set image=f/a_%04d.png",
        "bake image --size 8 --at 0 --set image=a/s.png --set columns=2",
        "bake texture.frag --size 8 --at 0 --set picture=p.png",
    };
    test_write_text("texture.frag",
                    "uniform sampler2D picture;\n"
                    "void main() { gl_FragColor = texture2D(picture, vec2(0.5)); }");
    for (size_t i = 0; i < FXB_COUNT(readers); i++) {
        check_shell("fxbake %s -o out/s.png", readers[i]);
        check_pixel_within(test_read_png("out/s.png"), 2, 2, 204, 102, 51, 128, 2);
    }
    check_shell(
        "fxbake bake image --size 8 --at 0 --set image=p.png --set alpha=straight -o s.png");
    check_pixel(test_read_png("s.png"), 2, 2, 102, 51, 26, 128);
}

static void a_video_needs_a_rate_and_takes_natural_order(void **state)
{
    (void)state;
    write_image("in/shot2b.png", 16, 16, 0xffffff80);
    write_image("in/shot10a.png", 8, 8, 0xffffffff);
    check_fails(2, "--fps", "fxbake pack in -o v.mp4");
    check_shell("fxbake pack in/shot10a.png in/shot2b.png -o v.mp4 -o v.gif --fps 5 --crf 1");
    const struct test_run run = check_shell("ffmpeg -v error -i v.mp4 -pix_fmt rgba -f rawvideo -");
    assert_int_equal(run.out_size, 2 * 16 * 16 * 4);
    const struct test_picture both = {16, 32, (const uint8_t *)run.out};
    check_pixel_within(both, 4, 4, 128, 128, 128, 255, 3);
    check_pixel_within(both, 4, 16 + 4, 255, 255, 255, 255, 3);
    check_pixel_within(both, 12, 16 + 12, 0, 0, 0, 255, 3);
}

static void bad_input_is_named_and_not_skipped(void **state)
{
    (void)state;
    for (int i = 1; i <= 5; i++)
        write_image(test_format("in/f%d.png", i), 9, 9, 0xff0000ff);
    check_fails(2, "would replace the input", "fxbake pack in -o in/f1.png");
    check_fails(2, "in/f3.png: error", "truncate -s 60 in/f3.png; fxbake pack in -o out/s.png");
    check_fails(2, "in/f3.png: error", "echo > in/f3.png; fxbake pack in -o out/s.png");
    check_fails(2, "\"f\" has a gap: numbers 3-4 are missing",
                "rm in/f[34].png; fxbake pack in -o out/s.png");
    check_fails(2, "has the same number as",
                "cp in/f1.png in/f01.png; fxbake pack in -o out/s.png");
    check_fails(2, "holds no image", "mkdir empty; fxbake pack empty -o out/s.png");
    check_fails(2, "gone.png: error", "fxbake pack gone.png -o out/s.png");
    check_shell("test ! -e out");
}

static void bake_shards(int count, const char *options)
{
    check_shell("seq 0 %d | xargs -P %d -I @ fxbake bake a.json --shard @/%d %s", count - 1, count,
                count, options);
}

static void shards_run_at_once_equal_one_bake(void **state)
{
    (void)state;
    test_write_counter("a.json", "'loop': true, 'density': 2");
    check_shell("fxbake bake a.json --fps 30000/1001 -o whole/ -o a/s.png -o a/v.mp4");
    bake_shards(4, "--fps 30000/1001 -o parts/");
    check_shell("diff -r -x '.*.shard' whole parts");
    check_shell("fxbake pack parts -o b/s.png -o b/v.mp4 && diff -r a b");
}

static void shards_may_be_empty_or_lie_in_many_folders(void **state)
{
    (void)state;
    test_write_counter("a.json", "'background': '#804000'");
    check_shell("fxbake bake a.json --frames 2 -o a/s.png");
    bake_shards(3, "--frames 2 -o parts/@/take2%02d.png --start-number 7 --alpha premultiplied");
    check_shell("fxbake pack parts -o b/s.png && diff -r a b");
    bake_shards(2, "--frames 2 -o bare/@/%d.png");
    check_shell("fxbake pack bare -o c/s.png && diff -r a c");
    check_fails(0, "have straight alpha", "fxbake pack bare -o d/s.png --alpha premultiplied");
    check(!strstr(check_shell("fxbake pack parts -o d/s.png --alpha premultiplied").err, "notice"));
}

static void pack_refuses_a_gap_or_a_mix(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    const char *shard = "fxbake bake a.json -o f/ --shard", *pack = "fxbake pack f -o s.png";
    check_fails(2, "frames 4-5 are missing", "%s 0/3; %s 1/3; %s", shard, shard, pack);
    check_fails(2, "\"a\" is a mix", "%s 2/3 --set level=9; %s", shard, pack);
    check_fails(2, "\"a\" is a mix", "echo >> count.frag; %s 2/3; %s", shard, pack);
    /* Other shards over the same frames, and fewer frames, outdate the old records. */
    check_fails(0, "2 files of \"a\" are from no shard", "%s 0/2 --frames 4; %s 1/2 --frames 4; %s",
                shard, shard, pack);
    check_fails(2, "number 3 is missing", "rm f/a_0003.png; %s", pack);
    check_shell("fxbake bake a.json -o f/ --frames 2");
    check(!strstr(test_files("f"), ".shard"));
}

static void clips_in_one_folder_keep_their_own_records(void **state)
{
    (void)state;
    test_write_counter("a.json", "'sweep': {'set': 'level', 'from': 0, 'to': 90, 'steps': 4}");
    check_shell("fxbake bake a.json -o a/s.png");
    bake_shards(2, "-o parts/");
    check_shell("fxbake pack parts -o b/s.png && diff -r a b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(mixed_images_rebuild_from_the_sheet),
        TEST(it_premultiplies_for_outputs_that_ask),
        TEST(our_premultiplied_files_say_so),
        TEST(a_video_needs_a_rate_and_takes_natural_order),
        TEST(bad_input_is_named_and_not_skipped),
        TEST(shards_run_at_once_equal_one_bake),
        TEST(shards_may_be_empty_or_lie_in_many_folders),
        TEST(pack_refuses_a_gap_or_a_mix),
        TEST(clips_in_one_folder_keep_their_own_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Palette PNGs, ASTC pages, whole blocks, and alpha for linear light. */
#include "support/cli.h"

#include <math.h>

static size_t size_of(const char *path)
{
    size_t size;
    test_read(path, &size);
    return size;
}

static double psnr_over(double under, struct test_picture a, struct test_picture b)
{
    double sum = 0;
    const size_t size = 4 * (size_t)a.width * (size_t)a.height;
    for (size_t at = 0; at < size; at += 4)
        for (size_t c = 0; c < 3; c++)
            sum += pow(((a.pixels[at + c] - under) * a.pixels[at + 3] -
                        (b.pixels[at + c] - under) * b.pixels[at + 3]) /
                           255,
                       2);
    return 10 * log10(255.0 * 255 * 0.75 * (double)size / sum);
}

static struct test_picture read_back(const char *path)
{
    check_shell("fxbake pack %s -o back.png --bleed 0 --force", path);
    return test_read_png("back.png");
}

static void the_explosions_palette_is_small_and_faithful(void **state)
{
    (void)state;
    check_shell(
        "fxbake bake explosion -o all.png && fxbake bake explosion -o few.png --colors 256");
    check(size_of("few.png") < size_of("all.png") * 2 / 5);
    for (int under = 0; under <= 255; under += 255)
        check(psnr_over(under, test_read_png("all.png"), test_read_png("few.png")) >= 40);
    check_shell("fxbake bake explosion -o few.png --colors 256 --check");
    check_fails(3, "", "fxbake bake explosion -o few.png --colors 200 --check");
}

static void a_palette_has_no_dark_rim_and_no_more_colours_than_asked(void **state)
{
    (void)state;
    test_write_text(
        "a.json",
        test_json("{'size': [48, 48], 'frames': 1, 'layers': [{'effect': 'shape', 'rect': [8, 8, "
                  "32, 32], "
                  "'params': {'texture': {'effect': 'noise', 'params': {}}, 'softness': 4}},"
                  "{'effect': 'color', 'params': {'overlay': '#ffc080d0'}}]}"));
    static const int counts[] = {2, 3, 16, 64};
    for (size_t i = 0; i < FXB_COUNT(counts); i++) {
        check_shell("fxbake bake a.json -o a.png --colors %d", counts[i]);
        size_t size;
        const char *file = test_read("a.png", &size);
        const uint8_t *palette = memmem(file, size, "PLTE", 4);
        check(palette && (palette[-2] << 8 | palette[-1]) <= 3 * counts[i]);
        const struct test_picture picture = test_read_png("a.png");
        check(test_pixel(picture, 0, 0)[3] == 0);
        for (int x = 1; counts[i] > 2 && x < 47; x++)
            check(!(test_pixel(picture, x - 1, 24)[3] | test_pixel(picture, x + 1, 24)[3]) ||
                  test_pixel(picture, x, 24)[0] > 180);
    }
    check_shell("fxbake bake pixel-fire -o all.png --bleed 0 && fxbake bake pixel-fire -o few.png "
                "--bleed 0 --colors 32");
    check(test_compare(test_read_png("all.png"), test_read_png("few.png")).largest == 0);
    check_fails(2, "a palette has 8 bits", "fxbake bake a.json -o a.png --colors 8 --bits 16");
}

static uint32_t word_at(const char *file, size_t offset)
{
    const uint8_t *bytes = (const uint8_t *)file + offset;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* The offsets and formats are those of Khronos's KTX 1 and ASTC specifications. */
static void a_ktx_page_has_every_level_and_no_frame_shares_a_block(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("fxbake bake a.json -o a.ktx --astc-block 6x6 --mipmaps --columns 3");
    size_t size;
    const char *file = test_read("a.ktx", &size);
    check(word_at(file, 28) == 0x93B4 && word_at(file, 36) == 36 && word_at(file, 40) == 24 &&
          word_at(file, 56) == 6);
    size_t at = 64 + word_at(file, 60);
    static const uint32_t blocks[] = {24, 6, 2, 1, 1, 1};
    for (size_t level = 0; level < FXB_COUNT(blocks); at += 4 + 16 * blocks[level++])
        check(word_at(file, at) == 16 * blocks[level]);
    check(at == size);
    const struct test_picture page = read_back("a.ktx");
    for (int i = 0; i < 6; i++)
        check_pixel(page, i % 3 * 12 + 2, i / 3 * 12 + 2, 10 * i, 100, 0, 255);
    check_shell("fxbake bake a.json -o a.ktx --astc-block 6x6 --mipmaps --columns 3 --check");
    check_fails(3, "6x6 ASTC with mipmaps",
                "fxbake bake a.json -o a.ktx --astc-block 6x6 --columns 3 --check");
    check_fails(2, "would share blocks",
                "fxbake bake a.json -o b.ktx --astc-block 6x6 --power-of-two");
    check_shell("for j in 1 3; do fxbake bake fire --size 32 --frames 4 -j $j -o $j/f.ktx; done; "
                "cmp 1/f.ktx 3/f.ktx");
}

static void a_still_is_padded_to_whole_blocks(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    static const char *const files[] = {"a.dds", "a.ktx"};
    for (size_t i = 0; i < FXB_COUNT(files); i++) {
        check_contains(check_shell("fxbake bake a.json --canvas 6x9 --at 0 -o %s", files[i]).err,
                       "padded from 6x9 to 8x12");
        const struct test_picture picture = read_back(files[i]);
        check(picture.width == 8 && picture.height == 12);
        check(test_pixel(picture, 5, 8)[3] == 255 && test_pixel(picture, 6, 8)[3] == 0);
    }
}

static void a_side_that_tiles_is_stretched_to_whole_blocks(void **state)
{
    (void)state;
    /* White on the right half. Of 14 columns that is 7, and so 8 of 16. */
    test_write_text("half.frag", "void main() { gl_FragColor = vec4(step(7.0, gl_FragCoord.x)); }");
    test_write_text(
        "a.json",
        test_json("{'size': [14, 6], 'tile': 'x', 'layers': [{'effect': './half.frag'}]}"));
    check_contains(check_shell("fxbake bake a.json --at 0 -o a.dds").err,
                   "stretched and padded from 14x6 to 16x8");
    const struct test_picture picture = read_back("a.dds");
    for (int x = 0; x < 16; x++) {
        assert_int_equal(test_pixel(picture, x, 5)[3], x < 8 ? 0 : 255);
        assert_int_equal(test_pixel(picture, x, 6)[3], 0);
    }
}

/* IEC 61966-2-1. */
static double encoded(double light)
{
    return 255 * (1.055 * pow(light, 1 / 2.4) - 0.055);
}

static void linear_premultiplying_encodes_the_product_and_reads_back(void **state)
{
    (void)state;
    test_write_text("a.json",
                    test_json("{'size': [8, 8], 'frames': 1, 'layers': [{'effect': 'shape', "
                              "'opacity': 0.25, 'params': {'color': '#ff8000'}}]}"));
    const double green = pow((128.0 / 255 + 0.055) / 1.055, 2.4);
    check_shell("fxbake bake a.json -o a.png --alpha premultiplied-linear && fxbake bake a.json -o "
                "straight.png");
    check_shell("fxbake pack straight.png -o b.png --alpha premultiplied-linear && fxbake pack "
                "a.png -o c.png --alpha premultiplied-linear");
    static const char *const files[] = {"a.png", "b.png", "c.png"};
    for (size_t i = 0; i < FXB_COUNT(files); i++)
        check_pixel(test_read_png(files[i]), 4, 4, encoded(0.25), encoded(0.25 * green), 0, 63.75);
    check_shell("fxbake bake image --set image=a.sheet.json --size 8 --at 0 -o d.png");
    check_pixel_within(test_read_png("d.png"), 4, 4, 255, 128, 0, 63.75, 2);
    check_fails(3, "premultiplied-linear",
                "fxbake bake a.json -o a.png --alpha premultiplied --check");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_explosions_palette_is_small_and_faithful),
        TEST(a_palette_has_no_dark_rim_and_no_more_colours_than_asked),
        TEST(a_ktx_page_has_every_level_and_no_frame_shares_a_block),
        TEST(a_still_is_padded_to_whole_blocks),
        TEST(a_side_that_tiles_is_stretched_to_whole_blocks),
        TEST(linear_premultiplying_encodes_the_product_and_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

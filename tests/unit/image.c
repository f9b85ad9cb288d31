/* Files come from libpng and ImageMagick, which also say what is in them. */
#include "asset/image_store.h"
#include "image/convert.h"
#include "image/png.h"
#include "image/png_plain.h"
#include "image/reader.h"
#include "support/test.h"

#include <png.h>
#include <stdlib.h>

enum { WIDTH = 19, HEIGHT = 11 };

static struct fxb_error err;

static struct test_picture decode(const char *path)
{
    size_t size;
    const char *bytes = test_read(path, &size);
    struct fxb_image image;
    check_ok(fxb_image_decode(path, (struct fxb_bytes){bytes, size}, &image, &err), &err);
    fxb_image_narrow(&image);
    fxb_arena_defer(test_arena(), free, (void *)image.pixels);
    struct fxb_image header;
    check_ok(fxb_image_measure(path, (struct fxb_bytes){bytes, size}, &header, &err), &err);
    check(header.width == image.width && header.height == image.height && !header.pixels);
    return (struct test_picture){image.width, image.height, image.pixels};
}

static const char *refusal(const void *bytes, size_t size)
{
    struct fxb_image image;
    if (fxb_image_decode("bad.img", (struct fxb_bytes){bytes, size}, &image, &err))
        test_fail("%zu bytes were accepted", size);
    assert_int_equal(err.code, FXB_BAD_INPUT);
    assert_string_equal(err.file, "bad.img");
    return err.message;
}

static struct test_picture read_with_imagemagick(const char *path)
{
    check_shell("convert %s -auto-orient -strip -depth 8 png32:reference.png", path);
    return test_read_png("reference.png");
}

/* Random samples; with `has_key`, the palette has alpha, or black is clear. */
static void write_random_png(int colour_type, int depth, int interlace, bool has_key)
{
    uint64_t seed = 1;
    uint8_t samples[HEIGHT][WIDTH * 8], *rows[HEIGHT], alphas[256];
    png_color palette[256];
    for (int y = 0; y < HEIGHT; y++) {
        rows[y] = samples[y];
        for (int x = 0; x < WIDTH * 8; x++)
            samples[y][x] = (uint8_t)(x < 8 ? 0 : test_random(&seed, 256));
    }
    for (int i = 0; i < 256; i++) {
        palette[i] = (png_color){(uint8_t)(i * 77), (uint8_t)(255 - i), (uint8_t)(i * 13)};
        alphas[i] = (uint8_t)(i * 41);
    }
    FILE *file = fopen("a.png", "wb");
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, colour_type, interlace, 0, 0);
    const bool is_indexed = colour_type == PNG_COLOR_TYPE_PALETTE;
    if (is_indexed)
        png_set_PLTE(png, info, palette, 1 << depth);
    if (has_key)
        png_set_tRNS(png, info, alphas, is_indexed ? 1 << depth : 0, &(png_color_16){0});
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

/* libpng's simple reader would take 16-bit samples for linear light. */
static struct test_picture expand_with_libpng(void)
{
    FILE *file = fopen("a.png", "rb");
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    uint8_t *pixels = fxb_arena_alloc(test_arena(), (size_t)WIDTH * HEIGHT, 4), *rows[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++)
        rows[y] = pixels + y * 4 * WIDTH;
    png_read_image(png, rows);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return (struct test_picture){WIDTH, HEIGHT, pixels};
}

static void png_of_every_kind(void **state)
{
    (void)state;
    static const int kinds[][3] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                                   {PNG_COLOR_TYPE_PALETTE, 1, 8},
                                   {PNG_COLOR_TYPE_RGB, 8, 16},
                                   {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                                   {PNG_COLOR_TYPE_RGBA, 8, 16}};
    for (size_t i = 0; i < FXB_COUNT(kinds); i++) {
        for (int depth = kinds[i][1]; depth <= kinds[i][2]; depth *= 2) {
            for (int variant = 0; variant < (kinds[i][0] & PNG_COLOR_MASK_ALPHA ? 2 : 4);
                 variant++) {
                write_random_png(kinds[i][0], depth, variant & 1, variant & 2);
                if (test_compare(decode("a.png"), expand_with_libpng()).largest > (depth == 16))
                    test_fail("type %d, depth %d, variant %d", kinds[i][0], depth, variant);
            }
        }
    }
}

static void rgba_png_with_each_row_filter(void **state)
{
    (void)state;
    /* Flat and clear areas, beside noise, in several IDAT chunks. */
    check_shell("convert -seed 1 -size 203x90 plasma: -channel A -fx 'rand()' +channel -alpha on "
                "-fill red -draw 'circle 90,40 90,70' -bordercolor none -compose copy -border 21 "
                "png32:source.png");
    const struct test_picture want = test_read_png("source.png");
    static const char *const filters[] = {"none", "sub", "up", "avg", "paeth", "mixed"};
    for (size_t i = 0; i < FXB_COUNT(filters); i++) {
        check_shell("ffmpeg -v error -y -i source.png -pred %s -pix_fmt rgba a.png", filters[i]);
        size_t size;
        const uint8_t *bytes = (const uint8_t *)test_read("a.png", &size);
        uint8_t *pixels = fxb_png_read_plain(bytes, size, (size_t)want.width, (size_t)want.height);
        assert_non_null(pixels);
        assert_memory_equal(pixels, want.pixels, 4 * (size_t)want.width * (size_t)want.height);
        free(pixels);
        assert_null(fxb_png_read_plain(bytes, size, (size_t)want.width, (size_t)want.height + 1));
        assert_null(fxb_png_read_plain(bytes, size, (size_t)want.height, (size_t)want.width));
    }
}

static void write_ramp(void)
{
    check_shell("convert -size 40x24 xc: -sparse-color barycentric "
                "'0,0 red 39,0 lime 0,23 blue' -depth 8 -strip png24:ramp.png");
}

static void jpeg_of_every_kind(void **state)
{
    (void)state;
    write_ramp();
    const char *options[] = {"", "-interlace JPEG", "-sampling-factor 2x2", "-colorspace Gray"};
    for (size_t i = 0; i < FXB_COUNT(options); i++) {
        check_shell("convert ramp.png %s a.jpg", options[i]);
        check(test_compare(decode("a.jpg"), read_with_imagemagick("a.jpg")).largest <= 4);
    }
}

static void jpeg_is_turned_upright(void **state)
{
    (void)state;
    write_ramp();
    check_shell("convert ramp.png plain.jpg");
    size_t size;
    const char *plain = test_read("plain.jpg", &size);
    /* An APP1 segment with one entry: tag 0x112, a short. */
    char exif[] = "\xFF\xD8\xFF\xE1\0\x22"
                  "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0";
    for (char orientation = 1; orientation <= 8; orientation++) {
        exif[31] = orientation;
        struct fxb_buffer file = {0};
        fxb_buffer_add(&file, exif, sizeof exif - 1);
        fxb_buffer_add(&file, plain + 2, size - 2);
        test_write("a.jpg", file.data, file.size);
        fxb_buffer_free(&file);
        const struct test_picture got = decode("a.jpg");
        assert_int_equal(got.width, orientation <= 4 ? 40 : 24);
        check(test_compare(got, read_with_imagemagick("a.jpg")).largest <= 4);
    }
}

static void tga_in_each_order_and_packing(void **state)
{
    (void)state;
    /* Two by two, 32 bits; BGRA pixels that are told apart by their red. */
    uint8_t file[18 + 16] = {[2] = 2, [12] = 2, [14] = 2, [16] = 32};
    for (size_t i = 0; i < 4; i++)
        memcpy(file + 18 + 4 * i, (uint8_t[]){30, 20, (uint8_t)(50 * i), 128}, 4);
    static const uint8_t top_left_by_origin[] = {100, 150, 0, 50};
    for (int origin = 0; origin < 4; origin++) {
        file[17] = (uint8_t)(origin << 4 | 8);
        test_write("a.tga", file, sizeof file);
        check_pixel(decode("a.tga"), 0, 0, top_left_by_origin[origin], 20, 30, 128);
    }
    /* The fourth byte is padding only if the header counts no alpha, and no pixel has any. */
    file[17] = 1 << 5;
    test_write("a.tga", file, sizeof file);
    check_pixel(decode("a.tga"), 0, 0, 0, 20, 30, 128);
    for (size_t i = 0; i < 4; i++)
        file[18 + 4 * i + 3] = 0;
    for (uint8_t alpha_bits = 0; alpha_bits <= 8; alpha_bits += 8) {
        file[17] |= alpha_bits;
        test_write("a.tga", file, sizeof file);
        check_pixel(decode("a.tga"), 0, 0, 0, 20, 30, alpha_bits ? 0 : 255);
    }
    check_shell("convert -size 9x5 xc:'#c04010' -compress RLE -type Palette b.tga && "
                "convert -size 9x5 xc:'#c04010' -compress RLE -type TrueColor c.tga");
    check_pixel(decode("b.tga"), 8, 4, 192, 64, 16, 255);
    check_pixel(decode("c.tga"), 8, 4, 192, 64, 16, 255);
}

static void bmp_runs_are_unpacked(void **state)
{
    (void)state;
    check_shell("convert -size 19x11 -seed 1 plasma: -fill red -draw 'rectangle 3,2 15,6' "
                "-colors 40 -type Palette -compress RLE BMP3:a.bmp");
    assert_int_equal(test_read("a.bmp", NULL)[30], 1);
    assert_int_equal(test_compare(decode("a.bmp"), read_with_imagemagick("a.bmp")).largest, 0);

    /* Four bits an index: a run of two colours, a row's end, five spelt out, a jump and a run. */
    static const uint8_t runs[] = {5, 0x12, 0, 0, 0, 5, 0x32, 0x10, 0x30,
                                   0, 0,    2, 1, 1, 9, 0x33, 0,    1};
    static const char *const rows[] = {"......33", "32103...", "12121..."};
    enum { START = 54 + 4 * 4 };
    uint8_t file[START + sizeof runs] = {'B',      'M',      [10] = START, [14] = 40, [18] = 8,
                                         [22] = 3, [26] = 1, [28] = 4,     [30] = 2,  [46] = 4};
    for (size_t i = 0; i < 4; i++)
        memcpy(file + 54 + 4 * i, (uint8_t[]){30, 20, (uint8_t)(50 * i)}, 3);
    memcpy(file + START, runs, sizeof runs);
    test_write("b.bmp", file, sizeof file);
    const struct test_picture got = decode("b.bmp");
    for (int i = 0; i < 8 * 3; i++) {
        const char index = rows[i / 8][i % 8];
        if (index == '.')
            check_pixel(got, i % 8, i / 8, 0, 0, 0, 0);
        else
            check_pixel(got, i % 8, i / 8, 50 * (index - '0'), 20, 30, 255);
    }
    for (size_t length = 0; length < sizeof file; length++)
        refusal(file, length);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    write_ramp();
    check_shell("convert ramp.png a.jpg && convert ramp.png -interlace JPEG b.jpg && "
                "convert ramp.png a.tga && convert ramp.png -compress RLE b.tga && convert "
                "ramp.png a.webp && convert ramp.png a.bmp");
    const char *paths[] = {"ramp.png", "a.jpg", "b.jpg", "a.tga", "b.tga", "a.webp", "a.bmp"};
    for (size_t i = 0; i < FXB_COUNT(paths); i++) {
        size_t size;
        const char *bytes = test_read(paths[i], &size);
        /* PNG's last four bytes are the checksum of an empty chunk. */
        for (size_t length = 0; length < size - (i == 0 ? 4 : 0); length++)
            refusal(bytes, length);
    }
}

static void a_jpeg_that_lacks_pixels_is_refused(void **state)
{
    (void)state;
    static const char no_scan[] = "\xFF\xD8\xFF\xC0\0\x0B\x08\0\x10\0\x10\x01\x01\x11\0\xFF\xD9";
    check_contains(refusal(no_scan, sizeof no_scan - 1), "damaged");

    /* It is told to expect a restart after each block, and gives up at the first. */
    check_shell("convert -size 32x32 xc:white -colorspace Gray a.jpg && "
                "{ printf '\\377\\330\\377\\335\\0\\4\\0\\1'; tail -c +3 a.jpg | head -c -2; "
                "printf '\\377\\331'; } > b.jpg");
    size_t size;
    const char *bytes = test_read("b.jpg", &size);
    check_contains(refusal(bytes, size), "damaged");
}

static void a_png_with_any_byte_changed_is_refused(void **state)
{
    (void)state;
    write_random_png(PNG_COLOR_TYPE_RGBA, 8, 0, false);
    size_t size;
    char *bytes = (char *)test_read("a.png", &size);
    for (size_t i = 0; i < size - 12; i++) {
        bytes[i] ^= 1;
        refusal(bytes, size);
        bytes[i] ^= 1;
    }
}

static const char *refusal_of_empty_png(int width, int height)
{
    struct fxb_buffer file = {0};
    fxb_png_add_header(&file, width, height, 8, FXB_PNG_RGBA);
    fxb_png_add_chunk(&file, "IDAT", "\x78\x01", 2);
    const char *message = refusal(file.data, file.size);
    fxb_buffer_free(&file);
    return message;
}

static void refusals_name_their_cause(void **state)
{
    (void)state;
    check_contains(refusal_of_empty_png(100000, 100000), "limit of 16384");
    check_contains(refusal_of_empty_png(16384, 16384), "cut short");
    const uint8_t tga[18] = {[2] = 10, [13] = 64, [15] = 64, [16] = 32};
    check_contains(refusal(tga, sizeof tga), "cut short");
    const char *pointer = "version https://git-lfs.github.com/spec/v1\n";
    check_contains(refusal(pointer, strlen(pointer)), "Git LFS");
    check_contains(refusal("II*", 3), "not an image of a format");
}

static void documents_share_an_image_until_it_changes(void **state)
{
    (void)state;
    struct fxb_image_store store = {0};
    const uint8_t reds[] = {10, 10, 90, 10}, *pixels[FXB_COUNT(reds)];
    for (size_t i = 0; i < FXB_COUNT(reds); i++) {
        test_write_png("a.png", (struct test_picture){1, 1, (uint8_t[]){reds[i], 0, 0, 255}});
        struct fxb_load load = {.arena = fxb_arena_create()};
        const struct fxb_image *image;
        check_ok(fxb_image_load(&load, "a.png", &image, &err), &err);
        check(load.input_count == 1 && !image->pixels);
        check_ok(fxb_image_store_fill(&store, &load, &err), &err);
        pixels[i] = image->pixels;
        assert_int_equal(pixels[i][0], reds[i]);
        fxb_arena_free(load.arena);
    }
    check(pixels[0] == pixels[1] && pixels[0] == pixels[3] && store.count == 2);
    fxb_image_store_free(&store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(png_of_every_kind),
        TEST(rgba_png_with_each_row_filter),
        TEST(jpeg_of_every_kind),
        TEST(jpeg_is_turned_upright),
        TEST(tga_in_each_order_and_packing),
        TEST(bmp_runs_are_unpacked),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(a_jpeg_that_lacks_pixels_is_refused),
        TEST(a_png_with_any_byte_changed_is_refused),
        TEST(refusals_name_their_cause),
        TEST(documents_share_an_image_until_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Pictures of 16 bits and half floats, and pictures that hold data, against FFmpeg's codecs. */
#include "image/picture.h"
#include "support/pictures.h"

#include <openexr.h>

enum { HALF_ONE = 0x3C00 };

static struct fxb_error err;

/* Noise above and a ramp below, with a gap after each row. Half floats run up to 16. */
static struct fxb_picture draw(enum fxb_channel_type type, int width, int height)
{
    const size_t stride = fxb_pixel_bytes(type) * ((size_t)width + 3);
    uint8_t *pixels = fxb_arena_alloc(test_arena(), stride, (size_t)height);
    float *row = FXB_NEW(test_arena(), float, 4 * width);
    const float top = type == FXB_CHANNEL_HALF ? 16 : 1;
    uint64_t seed = 1;
    for (int y = 0; y < height; y++) {
        for (int i = 0; i < 4 * width; i++)
            row[i] = y < height / 2
                         ? top * (float)test_random(&seed, 65536) / 65535
                         : top * (float)(i + y) / (float)((4 * width + height) * (1 + i % 4));
        fxb_channels_store(type, row, pixels + (size_t)y * stride, 4 * (size_t)width);
    }
    return (struct fxb_picture){pixels, width, height, stride, type};
}

static unsigned channel_at(const struct fxb_picture *picture, int x, int y, int channel)
{
    const uint8_t *pixel = fxb_picture_at(picture, x, y);
    return picture->type == FXB_CHANNEL_UINT8 ? pixel[channel] : ((const uint16_t *)pixel)[channel];
}

static void save(struct fxb_picture picture, struct fxb_picture_options options,
                 struct fxb_pool *pool)
{
    struct fxb_buffer file = {0};
    check_ok(fxb_picture_encode(&picture, &options, pool, &file, &err), &err);
    fxb_picture_add_provenance(&file, (struct fxb_provenance){.source = 7});
    test_write(options.path, file.data, file.size);
    fxb_buffer_free(&file);
    check(fxb_file_is(options.path, fxb_picture_is_ours));
}

static struct fxb_picture read_back(const char *path)
{
    struct fxb_image image, measured;
    check_ok(fxb_picture_read(path, &image, &err), &err);
    check_ok(fxb_picture_measure(path, &measured, &err), &err);
    check(measured.width == image.width && measured.height == image.height);
    check(measured.type == image.type &&
          image.is_premultiplied == (image.type == FXB_CHANNEL_HALF));
    fxb_arena_defer(test_arena(), free, (void *)image.pixels);
    return (struct fxb_picture){image.pixels, image.width, image.height,
                                fxb_pixel_bytes(image.type) * (size_t)image.width, image.type};
}

static const char *described(const char *path)
{
    struct fxb_bytes file;
    file.data = test_read(path, &file.size);
    struct fxb_buffer text = {0};
    fxb_picture_describe(file, &text);
    const char *copy = test_format("%s", text.data);
    fxb_buffer_free(&text);
    return copy;
}

static const void *decoded_by_ffmpeg(const char *path, const char *format, size_t size)
{
    const struct test_run run =
        check_shell("ffmpeg -v error -i %s -f rawvideo -pix_fmt %s -", path, format);
    assert_int_equal(run.out_size, size);
    return memcpy(fxb_arena_alloc(test_arena(), size, 1), run.out, size);
}

/* `got` has the first `channels` of `want`: one as grey, and without four it is opaque. */
static void check_channels(struct fxb_picture got, struct fxb_picture want, int channels)
{
    static const unsigned ones[] = {
        [FXB_CHANNEL_UINT8] = 255, [FXB_CHANNEL_UINT16] = 65535, [FXB_CHANNEL_HALF] = HALF_ONE};
    check(got.type == want.type && got.width == want.width && got.height == want.height);
    for (int y = 0; y < want.height; y++)
        for (int x = 0; x < want.width; x++)
            for (int c = 0; c < 4; c++)
                check(channel_at(&got, x, y, c) ==
                      (c == 3 && channels < 4 ? ones[want.type]
                                              : channel_at(&want, x, y, c < channels ? c : 0)));
}

static void png_keeps_its_depth_and_channels(void **state)
{
    (void)state;
    static const struct {
        enum fxb_channel_type type;
        int channels;
        const char *format, *words;
    } cases[] = {{FXB_CHANNEL_UINT16, 4, "rgba64be", "16-bit RGBA PNG"},
                 {FXB_CHANNEL_UINT16, 3, "rgb48be", "16-bit RGB PNG"},
                 {FXB_CHANNEL_UINT16, 1, "gray16be", "16-bit grey PNG"},
                 {FXB_CHANNEL_UINT8, 3, "rgb24", "8-bit RGB PNG"},
                 {FXB_CHANNEL_UINT8, 1, "gray", "8-bit grey PNG"}};
    enum { WIDTH = 67, HEIGHT = 21 };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const struct fxb_picture picture = draw(cases[i].type, WIDTH, HEIGHT);
        const int channels = cases[i].channels, bytes = (int)fxb_pixel_bytes(picture.type) / 4;
        for (enum fxb_compression level = 0; level <= FXB_COMPRESSION_SMALL; level++) {
            const char *path = test_format("%d.png", (int)level);
            save(picture,
                 (struct fxb_picture_options){path, .compression = level, .channels = channels},
                 NULL);
            assert_string_equal(described(path), cases[i].words);
            check_channels(read_back(path), picture, channels);
        }
        const int count = 3 * WIDTH * HEIGHT * channels;
        const uint8_t *got =
            decoded_by_ffmpeg("%d.png", cases[i].format, (size_t)count * (size_t)bytes);
        for (int at = 0; at < count; at++, got += bytes)
            assert_int_equal(bytes == 2 ? got[0] << 8 | got[1] : got[0],
                             channel_at(&picture, at / channels % WIDTH,
                                        at / channels / WIDTH % HEIGHT, at % channels));
    }
}

static void the_widest_rows_do_not_depend_on_the_pool(void **state)
{
    (void)state;
    struct fxb_pool *pool = fxb_pool_create(3);
    for (int is_exr = 0; is_exr < 2; is_exr++) {
        const struct fxb_picture picture =
            draw(is_exr ? FXB_CHANNEL_HALF : FXB_CHANNEL_UINT16, 16384, is_exr ? 18 : 6);
        const char *one = is_exr ? "one.exr" : "one.png", *many = is_exr ? "many.exr" : "many.png";
        save(picture, (struct fxb_picture_options){.path = one}, NULL);
        save(picture, (struct fxb_picture_options){.path = many}, pool);
        check_shell("cmp %s %s", one, many);
        check_channels(read_back(many), picture, 4);
    }
    fxb_pool_free(pool);
}

static void exr_keeps_light_above_one(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1}, {45, 37}, {3, 64}};
    static const int planes[] = {2, 0, 1, 3}; /* FFmpeg's order is G, B, R, A */
    for (enum fxb_compression level = 0; level <= FXB_COMPRESSION_SMALL; level++) {
        const int width = sizes[level][0], height = sizes[level][1];
        const struct fxb_picture picture = draw(FXB_CHANNEL_HALF, width, height);
        save(picture, (struct fxb_picture_options){.path = "a.EXR", .compression = level}, NULL);
        assert_string_equal(described("a.EXR"), "half RGBA EXR");
        check(!fxb_file_is("a.EXR", fxb_picture_is_bare));
        check_channels(read_back("a.EXR"), picture, 4);
        const float *got = decoded_by_ffmpeg("a.EXR", "gbrapf32le", 16 * (size_t)(width * height));
        for (int i = 0; i < width * height; i++) {
            float want[4];
            fxb_channels_load(picture.type, fxb_picture_at(&picture, i % width, i / width), want,
                              4);
            for (int c = 0; c < 4; c++)
                check_near(got[planes[c] * width * height + i], want[c], 0);
        }
    }
}

static void exr_files_of_other_tools_are_read(void **state)
{
    (void)state;
    static const struct {
        const char *flags, *words;
        int channels;
    } cases[] = {{"-pix_fmt gbrapf32le -compression rle", "float RGBA EXR", 4},
                 {"-pix_fmt gbrpf32le -format half -compression none", "half RGB EXR", 3},
                 {"-pix_fmt gbrpf32le -compression zip1", "float RGB EXR", 3},
                 {"-vf extractplanes=r -format half -compression zip16", "half Y EXR", 1}};
    const struct fxb_picture picture = draw(FXB_CHANNEL_HALF, 45, 37);
    const size_t area = (size_t)45 * 37;
    save(picture, (struct fxb_picture_options){.path = "a.exr"}, NULL);
    const float *planes = decoded_by_ffmpeg("a.exr", "gbrapf32le", 16 * area);
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const int channels = cases[i].channels;
        test_write("raw", planes, (channels == 4 ? 16 : 12) * area);
        check_shell("ffmpeg -v error -y -f rawvideo -s 45x37 -pix_fmt %s -i raw %s b.exr",
                    channels == 4 ? "gbrapf32le" : "gbrpf32le", cases[i].flags);
        assert_string_equal(described("b.exr"), cases[i].words);
        check(!fxb_file_is("b.exr", fxb_picture_may_be_ours));
        check_channels(read_back("b.exr"), picture, channels);
    }
}

enum { TILED_WIDTH = 21, TILED_HEIGHT = 13, TILE_WIDTH = 8, TILE_HEIGHT = 5 };

/* Exact as a half. */
static float tiled_value(int x, int y, int channel)
{
    return (float)(x + 32 * y + 400 * channel) / 1024;
}

/* A tile's rows each hold their channels in turn, in the order of their names. */
static void write_plain_tile(exr_context_t context, int column, int row)
{
    float tile[5 * TILE_WIDTH * TILE_HEIGHT];
    size_t count = 0;
    for (int y = row * TILE_HEIGHT; y < (row + 1) * TILE_HEIGHT && y < TILED_HEIGHT; y++)
        for (int c = 3; c >= -1; c--)
            for (int x = column * TILE_WIDTH; x < (column + 1) * TILE_WIDTH && x < TILED_WIDTH; x++)
                tile[count++] = tiled_value(x, y, c);
    check(!exr_write_tile_chunk(context, 0, column, row, 0, 0, tile, count * sizeof *tile));
}

/* Under any compression, a writer stores a tile as it is if that is no larger. */
static void exr_tiles_are_put_together(void **state)
{
    (void)state;
    static const char *const names[] = {"A", "B", "G", "R", "Z"};
    for (exr_compression_t kind = EXR_COMPRESSION_NONE; kind <= EXR_COMPRESSION_B44A; kind++) {
        exr_context_t context;
        check(!exr_start_write(&context, "a.exr", EXR_WRITE_FILE_DIRECTLY, NULL) &&
              !exr_add_part(context, NULL, EXR_STORAGE_TILED, &(int){0}) &&
              !exr_initialize_required_attr_simple(context, 0, TILED_WIDTH, TILED_HEIGHT, kind) &&
              !exr_set_tile_descriptor(context, 0, TILE_WIDTH, TILE_HEIGHT, EXR_TILE_ONE_LEVEL,
                                       EXR_TILE_ROUND_DOWN));
        for (size_t i = 0; i < FXB_COUNT(names); i++)
            check(!exr_add_channel(context, 0, names[i], EXR_PIXEL_FLOAT, 0, 1, 1));
        check(!exr_write_header(context));
        for (int i = 0; i < 3 * 3; i++)
            write_plain_tile(context, i % 3, i / 3);
        check(!exr_finish(&context));
        const struct fxb_picture got = read_back("a.exr");
        check(got.width == TILED_WIDTH && got.height == TILED_HEIGHT);
        float values[4 * TILED_WIDTH * TILED_HEIGHT];
        fxb_channels_load(got.type, got.pixels, values, FXB_COUNT(values));
        for (int i = 0; i < (int)FXB_COUNT(values); i++)
            check_near(values[i], tiled_value(i / 4 % TILED_WIDTH, i / 4 / TILED_WIDTH, i % 4), 0);
    }
}

/* Writes b.exr: a.exr with another value for an attribute. */
static void change_attribute(const char *name, const char *type, const void *value, size_t size)
{
    size_t file_size;
    char *bytes = (char *)test_read("a.exr", &file_size), *at = bytes;
    while (strcmp(at, name) != 0)
        at++;
    memcpy(at + strlen(name) + strlen(type) + 2 + 4, value, size);
    test_write("b.exr", bytes, file_size);
}

static void exr_data_lies_within_the_display_window(void **state)
{
    (void)state;
    const struct fxb_picture picture = draw(FXB_CHANNEL_HALF, 20, 20);
    save(picture, (struct fxb_picture_options){.path = "a.exr"}, NULL);
    change_attribute("displayWindow", "box2i", (int32_t[]){-3, 5, 9, 29}, 16);
    check(!fxb_file_is("b.exr", fxb_picture_is_ours));
    const struct fxb_picture got = read_back("b.exr");
    check(got.width == 13 && got.height == 25);
    for (int i = 0; i < 4 * 13 * 25; i++) {
        const int x = i / 4 % 13, y = i / 4 / 13;
        assert_int_equal(channel_at(&got, x, y, i % 4),
                         x >= 3 && y < 15 ? channel_at(&picture, x - 3, y + 5, i % 4) : 0);
    }
}

static void check_refused(const char *path, const char *reason)
{
    struct fxb_image image;
    check(!fxb_picture_read(path, &image, &err));
    check_contains(test_describe(&err), path);
    check_contains(err.message, reason);
}

static void damaged_files_are_refused(void **state)
{
    (void)state;
    save(draw(FXB_CHANNEL_UINT16, 20, 20), (struct fxb_picture_options){.path = "a.png"}, NULL);
    check_shell("head -c 900 a.png >b.png");
    check_refused("b.png", "damaged");
    save(draw(FXB_CHANNEL_HALF, 20, 20), (struct fxb_picture_options){.path = "a.exr"}, NULL);
    size_t size;
    const char *bytes = test_read("a.exr", &size);
    for (size_t kept = 4; kept < size; kept += 1 + kept / 16) {
        test_write("b.exr", bytes, kept);
        check_refused("b.exr", "damaged");
    }
    change_attribute("displayWindow", "box2i", (int32_t[]){0, 0, 16384, 9}, 16);
    check_refused("b.exr", "16385x10, over the limit");
    change_attribute("dataWindow", "box2i", (int32_t[]){0, 0, 16383, 16383}, 16);
    check_refused("b.exr", "damaged");
    change_attribute("compression", "compression", "\x08", 1);
    check_refused("b.exr", "compression");
    change_attribute("channels", "chlist", "A\0\0", 3); /* of integers */
    check_refused("b.exr", "channels");
}

static void bleed_keeps_16_bits(void **state)
{
    (void)state;
    uint16_t row[70][4] = {[62] = {1000, 65535, 3, 1}, [66] = {2001, 65535, 3, 256}};
    const struct fxb_picture picture = {(uint8_t *)row, 70, 1, sizeof row, FXB_CHANNEL_UINT16};
    fxb_bleed_picture(&picture, 2);
    static const int reds[] = {0, 1000, 1000, 1000, 1000, 1501, 2001, 2001, 2001, 2001, 0};
    for (int x = 59; x < 70; x++) {
        assert_int_equal(row[x][0], reds[x - 59]);
        assert_int_equal(row[x][1], reds[x - 59] ? 65535 : 0);
        assert_int_equal(row[x][3], x == 62 ? 1 : x == 66 ? 256 : 0);
    }
}

static void block_formats_hold_data_under_any_alpha(void **state)
{
    (void)state;
    enum { WIDTH = 40, HEIGHT = 12 };
    static uint8_t pixels[WIDTH * HEIGHT][4];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(pixels[i],
               (uint8_t[]){(uint8_t)(i % WIDTH * 6), (uint8_t)(250 - i % WIDTH * 5), 90,
                           i % 3 ? 0 : 255},
               4);
    const struct fxb_picture picture = {pixels[0], WIDTH, HEIGHT, (size_t)4 * WIDTH,
                                        FXB_CHANNEL_UINT8};
    static const struct {
        enum fxb_dds_format format;
        int channels, tolerance;
        const char *words;
    } cases[] = {{FXB_DDS_BC4, 1, 2, "bc4 DDS"},
                 {FXB_DDS_BC5, 2, 2, "bc5 DDS"},
                 {FXB_DDS_BC1, 3, 6, "bc1 DDS"}};
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        save(picture,
             (struct fxb_picture_options){"a.dds", .dds_format = cases[i].format, .is_data = true},
             NULL);
        assert_string_equal(described("a.dds"), cases[i].words);
        const uint8_t *got = decoded_by_ffmpeg("a.dds", "rgba", sizeof pixels);
        const uint8_t *ours = read_back("a.dds").pixels;
        for (int at = 0; at < 4 * WIDTH * HEIGHT; at++) {
            if (at % 4 < cases[i].channels || at % 4 == 3) {
                check_near(got[at], at % 4 == 3 ? 255 : pixels[at / 4][at % 4], cases[i].tolerance);
                check_near(ours[at], got[at], 2);
            }
        }
    }
    /* Colour, which is no data, becomes its luma over black. */
    save((struct fxb_picture){(const uint8_t[]){0, 255, 0, 128}, 1, 1, 4, FXB_CHANNEL_UINT8},
         (struct fxb_picture_options){"a.dds", .dds_format = FXB_DDS_BC4}, NULL);
    check_near(read_back("a.dds").pixels[0], 0.7152 * 128, 1);
}

static void a_ktx_file_says_which_way_its_rows_run(void **state)
{
    (void)state;
    static const uint8_t black_over_white[] = {0, 0, 0, 255, 255, 255, 255, 255};
    save(fxb_picture_of(black_over_white, 1, 2, FXB_CHANNEL_UINT8),
         (struct fxb_picture_options){"a.ktx", .astc_block = 4}, NULL);
    check_near(read_back("a.ktx").pixels[0], 0, 2);
    check_shell("LC_ALL=C sed s/S=r,T=d/S=r,T=u/ a.ktx > b.ktx");
    check_near(read_back("b.ktx").pixels[0], 255, 2);
}

static void mipmaps_of_data_are_plain_averages(void **state)
{
    (void)state;
    static const uint8_t pixels[] = {200, 0, 40, 0, 100, 60, 40, 200};
    save((struct fxb_picture){pixels, 2, 1, 8, FXB_CHANNEL_UINT8},
         (struct fxb_picture_options){"a.dds", .dds_format = FXB_DDS_RGBA, .mipmaps = true,
                                      .is_data = true},
         NULL);
    size_t size;
    const uint8_t *file = (const uint8_t *)test_read("a.dds", &size);
    const struct test_picture last_as_bgra = {1, 1, file + size - 4};
    check_pixel(last_as_bgra, 0, 0, 40, 30, 150, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(png_keeps_its_depth_and_channels),
        TEST(the_widest_rows_do_not_depend_on_the_pool),
        TEST(exr_keeps_light_above_one),
        TEST(exr_files_of_other_tools_are_read),
        TEST(exr_tiles_are_put_together),
        TEST(exr_data_lies_within_the_display_window),
        TEST(damaged_files_are_refused),
        TEST(bleed_keeps_16_bits),
        TEST(block_formats_hold_data_under_any_alpha),
        TEST(a_ktx_file_says_which_way_its_rows_run),
        TEST(mipmaps_of_data_are_plain_averages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Images, fonts and models that would take too much are refused by name in 2 GiB of memory, and
 * what is within the limits does not add up. */
#include "support/cli.h"
#include "support/models.h"

#include <zlib.h>

#define TOGETHER "images, fonts and models pass the limit of 1536 MiB"
#define BAKE TEST_CAP TEST_NO_DRIVER "fxbake bake "
#define check_layers(status, message, layers)                                                      \
    (test_write_text("a.json", test_json(test_format("{'layers': [%s]}", layers))),                \
     check_fails(status, message, BAKE "a.json -o out/"))
#define MASK(file) "{'layers': [], 'mask': '" file "'}, "
#define LAYER(effect, key, file) "{'effect': '" effect "', 'params': {'" key "': '" file "'}}, "

/* Each of these claims 16384x16384 pixels, and is long enough to hold them. The PNG and JPEG have
 * no true data, so decoding one would give another error. `extra` makes files differ. */
static void write_padded(const char *path, const void *header, size_t size, size_t whole)
{
    test_write(path, memcpy(FXB_NEW(test_arena(), char, whole), header, size), whole);
}

static void write_png(const char *path, size_t extra)
{
    uint8_t header[33] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0\x01";
    const uLong sum = crc32(0, header + 12, 17);
    for (int i = 0; i < 4; i++)
        header[29 + i] = (uint8_t)(sum >> (24 - 8 * i));
    write_padded(path, header, sizeof header, 40000 + extra);
}

static void write_jpeg(const char *path)
{
    static const char header[] = "\xFF\xD8\xFF\xC0\0\x0B\x08\x40\0\x40\0\x01\x01\x11\0"
                                 "\xFF\xDA\0\x08\x01\x01\0\0\x3F";
    write_padded(path, header, sizeof header, 600000);
}

/* Of one grey, in runs of 128. */
static void write_tga(const char *path, int side, uint8_t grey)
{
    const uint8_t high = (uint8_t)(side >> 8);
    const size_t size = 18 + (size_t)side * (size_t)side / 64;
    uint8_t *bytes = FXB_NEW(test_arena(), uint8_t, size);
    memcpy(bytes, (uint8_t[18]){[2] = 11, [13] = high, [15] = high, [16] = 8}, 18);
    for (size_t at = 18; at < size; at++)
        bytes[at] = at % 2 ? grey : 255;
    test_write(path, bytes, size);
}

static void images_count_together_before_any_is_decoded(void **state)
{
    (void)state;
    write_png("a.png", 0);
    write_jpeg("b.jpg");
    write_tga("c.tga", 16384, 0);
    check_contains(check_layers(2, TOGETHER, MASK("a.png") MASK("b.jpg")).err,
                   "layers[1].mask: b.jpg: ");
    check_layers(2, TOGETHER, LAYER("image", "image", "b.jpg") LAYER("image", "image", "c.tga"));
    check_layers(2, TOGETHER, MASK("c.tga") MASK("a.png"));
    test_write_text("a.json", test_json("{'vars': {'v': 'a.png'}, 'layers': [" MASK(
                                  "$v") "],"
                                        " 'variants': {'a': {}, 'b': {'v': 'b.jpg'}}}"));
    check_fails(2, TOGETHER, BAKE "a.json -o out/");
}

static void the_largest_image_is_allowed_however_often_it_is_named(void **state)
{
    (void)state;
    write_png("a.png", 0);
    check_shell("cp a.png copy.png");
    /* It gets as far as the device. */
    check_layers(1, "EGL", MASK("a.png") MASK("./a.png") LAYER("image", "image", "copy.png"));
}

static void more_memory_allows_more(void **state)
{
    (void)state;
    write_png("a.png", 0);
    write_png("b.png", 1);
    test_write_text("a.json", test_json("{'layers': [" MASK("a.png") MASK("b.png") "]}"));
    check_fails(2, "limit of 1920 MiB", "ulimit -m 2621440; fxbake bake a.json -o out/");
    check_fails(1, "EGL", "ulimit -m 3145728; " TEST_NO_DRIVER "fxbake bake a.json -o out/");
}

static void files_count_before_they_are_read(void **state)
{
    (void)state;
    write_png("a.png", 0);
    check_shell("truncate -s 600M big");
    check_layers(2, TOGETHER, MASK("a.png") MASK("big"));
    check_layers(2, TOGETHER, MASK("a.png") LAYER("text", "font", "big"));
    write_padded("a.woff", "wOFF\0\1\0\0\0\0\0\x40\0\1\0\0\x70\0\0\0", 20, 64);
    check_layers(2, TOGETHER, LAYER("text", "font", "a.woff"));
}

static void the_pages_of_a_sheet_count(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        write_png(test_format("%d.png", i), (size_t)i);
        test_write_text(test_format("%d.json", i),
                        test_json(test_format(
                            "{'frames': {'f%d': {'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}}},"
                            " 'meta': {'image': '%d.png', 'related_multi_packs': ['%d.json']}}",
                            i, i, 1 - i)));
    }
    check_layers(2, TOGETHER, LAYER("image", "image", "0.json"));
}

static void clips_share_the_list_of_a_long_sequence(void **state)
{
    (void)state;
    for (int i = 0; i < 1000; i++)
        write_tga(test_format("a_sequence_with_a_long_name_%04d.tga", i), 256, 0);
    test_write_text(
        "a.json",
        test_json(
            "{'frames': 1, 'sweep': {'set': 'seed', 'to': 4095, 'steps': 4096}, 'layers': [" LAYER(
                "image", "image", "a_sequence_with_a_long_name_####.tga") "]}"));
    check_fails(1, "EGL", BAKE "a.json -o out.png");
}

static void the_textures_of_a_model_count(void **state)
{
    (void)state;
    write_png("a.png", 0);
    write_png("b.png", 1);
    const char *const images[] = {"{'uri': 'a.png'}, {'uri': 'b.png'}",
                                  "{'bufferView': 0, 'mimeType': 'image/png'},"
                                  "{'bufferView': 1, 'mimeType': 'image/png'}"};
    for (size_t i = 0; i < FXB_COUNT(images); i++) {
        test_write_text(
            "a.gltf",
            test_json(test_format(
                "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
                " 'nodes': [{'mesh': 0}],"
                " 'meshes': [{'primitives': [{'material': 0, 'attributes': {'POSITION': 0}}]}],"
                " 'materials': [{'normalTexture': {'index': 0}, 'emissiveTexture': {'index': 1}}],"
                " 'textures': [{'source': 0}, {'source': 1}], 'images': [%s],"
                " 'buffers': [{'uri': 'a.png', 'byteLength': 40000},"
                "             {'uri': 'b.png', 'byteLength': 40001}],"
                " 'bufferViews': [{'buffer': 0, 'byteLength': 40000},"
                "                 {'buffer': 1, 'byteLength': 40001}],"
                " 'accessors': [{'bufferView': 0, 'byteOffset': 64, 'type': 'VEC3',"
                "                'componentType': 5126, 'count': 3}]}",
                images[i])));
        check_layers(2, TOGETHER, LAYER("model", "file", "a.gltf"));
        check_fails(1, "EGL", BAKE "model --set file=a.gltf --set textures=false -o out/");
    }
}

static void a_model_that_claims_huge_counts_is_refused(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"a.x", "xof 0303txt 0032\nMesh a {\n300000000;\n0;0;0;,\n"},
        {"a.off", "OFF\n200000000 200000000 0\n0 0 0\n"},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 50000000\nproperty float x\nend_header\n0\n"},
    };
    for (size_t i = 0; i < FXB_COUNT(files); i++) {
        test_write_text(files[i][0], files[i][1]);
        /* With no cap of the user's, so that ours is what stops it. */
        check_fails(2, test_format("%s: " TEST_MODEL_TOO_LARGE, files[i][0]),
                    "fxbake validate model --set file=%s", files[i][0]);
    }
}

static void a_model_that_never_ends_is_refused(void **state)
{
    (void)state;
    /* assimp 5.2 looks for the rest of this header for ever. */
    test_write_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n");
    check_fails(2, "a.ply: ", BAKE "model --set file=a.ply -o out/");
}

static void a_model_that_crashes_its_reader_fails_alone(void **state)
{
    (void)state;
    struct fxb_buffer nested = {0};
    fxb_buffer_text(&nested, "xof 0303txt 0032\n");
    for (int i = 0; i < 200000; i++)
        fxb_buffer_text(&nested, "Frame a {\n");
    test_write_text("a.x", fxb_buffer_finish(&nested, test_arena()));
    test_write_rig();
    test_write_text("a.json", test_json("{'layers': [" LAYER("model", "file", "a.x") "]}"));
    test_write_text("b.json", test_json("{'layers': [" LAYER("model", "file", "rig.gltf") "]}"));
    check_fails(2, "a.x: ", "fxbake bake a.json b.json --size 8 --at 0 -o 'out/{name}.png'");
    check_files("out", "b.png ");
}

static void validate_finds_damage_past_the_header(void **state)
{
    (void)state;
    test_write_png("a.png", (struct test_picture){1, 1, (uint8_t[]){1, 2, 3, 4}});
    check_shell("truncate -s -16 a.png");
    check_fails(2, "a.png: error: the PNG file is damaged",
                "fxbake validate image --set image=a.png");
}

#ifndef FXB_SANITIZED
static void the_images_of_several_documents_do_not_add_up(void **state)
{
    (void)state;
    enum { SIDE = 5888, MIB = (4 * SIDE * SIDE) >> 20 };
    for (int i = 0; i < 3; i++) {
        write_tga(test_format("%d.tga", i), SIDE, (uint8_t)(100 + i));
        test_write_text(
            test_format("%d.json", i),
            test_json(test_format("{'size': [4, 4], 'frames': 1, 'layers': [{'effect': 'image',"
                                  " 'params': {'image': '%d.tga', 'fit': 'none'}}]}",
                                  i)));
    }
    /* The driver lets go of a texture a little late, so the second still adds some. */
    const double two = test_peak_of("fxbake bake 0.json 1.json -o two.png");
    check(test_peak_of("fxbake bake 0.json 1.json 2.json --columns 3 -o all.png") <
          two + MIB / 2.0);
    for (int i = 0; i < 3; i++)
        check_pixel_within(test_read_png("all.png"), 4 * i + 2, 2, 100 + i, 100 + i, 100 + i, 255,
                           0);
}

/* Each has a raster of its own, of about 15 MiB, from one corner to the other. */
static void the_texts_of_many_layers_do_not_add_up(void **state)
{
    (void)state;
    const char *layers = "";
    for (int i = 0; i < 72; i++)
        layers = test_format("%s{'effect': 'text', 'params': {'text': 'ii\\nii', 'size': 10,"
                             " 'line_spacing': 84, 'letter_spacing': %g}},",
                             layers, 1000 - i / 100.0);
    test_write_text("a.json",
                    test_json(test_format("{'size': [1024, 1024], 'layers': [%s]}", layers)));
    check(test_peak_of("fxbake bake a.json --at 0 -o a.png") < 900);
    const struct test_patch patch = test_find_patch(test_read_png("a.png"), 3);
    check(patch.right - patch.left > 1000 && patch.bottom - patch.top > 950);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(images_count_together_before_any_is_decoded),
        TEST(the_largest_image_is_allowed_however_often_it_is_named),
        TEST(more_memory_allows_more),
        TEST(files_count_before_they_are_read),
        TEST(the_pages_of_a_sheet_count),
        TEST(clips_share_the_list_of_a_long_sequence),
        TEST(the_textures_of_a_model_count),
        TEST(a_model_that_claims_huge_counts_is_refused),
        TEST(a_model_that_never_ends_is_refused),
        TEST(a_model_that_crashes_its_reader_fails_alone),
        TEST(validate_finds_damage_past_the_header),
#ifndef FXB_SANITIZED
        TEST(the_images_of_several_documents_do_not_add_up),
        TEST(the_texts_of_many_layers_do_not_add_up),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Aseprite's own files: layers, cels, tiles and tags. */
#include "support/aseprite.h"
#include "support/render.h"

enum {
    SHOWN = 1,
    BACKGROUND = 8,
    REFERENCE = 64,
    GROUP = 1,
    TILEMAP = 2,
    HAS_OPACITY = 1,
    BLENDS_GROUPS = 2
};
static const uint8_t red[] = {255, 0, 0, 255}, green[] = {0, 255, 0, 255},
                     blue[] = {0, 0, 255, 255};

static const char *document(const char *params)
{
    return test_format("{'size': [4, 4], 'fps': 10, 'frames': 20, 'layers': [{'effect': 'image', "
                       "'params': {'image': 'a.aseprite' %s}}]}",
                       params);
}

static void write_layers(int flags)
{
    struct test_sprite sprite = {4, 4, 32, .flags = flags};
    test_sprite_frame(&sprite, 100);
    test_sprite_layer(&sprite, "body", SHOWN, GROUP, 0, 0, 128);
    test_sprite_layer(&sprite, "skin", SHOWN, 0, 1, 0, 255);
    test_sprite_layer(&sprite, "belt", SHOWN, 0, 1, 0, 255);
    test_sprite_layer(&sprite, "armour", 0, GROUP, 0, 0, 255);
    test_sprite_layer(&sprite, "plate", SHOWN, 0, 1, 0, 255);
    test_sprite_layer(&sprite, "sketch", SHOWN | REFERENCE, 0, 0, 0, 255);
    test_sprite_cel(&sprite, 1, -1, 4, 0, red);
    test_sprite_cel(&sprite, 2, 2, 5, 0, green);
    test_sprite_cel(&sprite, 4, 0, 4, 0, blue);
    test_sprite_cel(&sprite, 5, 0, 4, 0, blue);
    test_sprite_frame(&sprite, 100);
    test_sprite_chunk(&sprite, 0x2005, "w4bww5w", 1, 255, 1, 2, 0);
    test_sprite_cel(&sprite, 2, 2, 5, 0, green);
    test_sprite_save(&sprite, "a.aseprite");
}

static void shown_layers_are_drawn_in_order_and_a_named_one_alone(void **state)
{
    (void)state;
    write_layers(HAS_OPACITY);
    const struct test_picture first = test_render(document(""), 0);
    check_pixel(first, 0, 0, 255, 0, 0, 255);
    check_pixel(first, 2, 2, 0, 255, 0, 255);
    check_pixel(first, 3, 0, 0, 0, 0, 0);
    /* A linked cel, raised above the belt. */
    check_pixel(test_render(document(""), 1), 2, 2, 255, 0, 0, 255);
    check_pixel(test_render(document(", 'layer': 'armour'"), 0), 2, 2, 0, 0, 255, 255);
    check_pixel(test_render(document(", 'layer': 'belt'"), 0), 0, 0, 0, 0, 0, 0);
    check_contains(test_render_error(document(", 'layer': 'blet'"), 0), "\"belt\"");
    write_layers(HAS_OPACITY | BLENDS_GROUPS);
    check_pixel(test_render(document(""), 0), 2, 2, 0, 255, 0, 128);
}

static void blend_modes_follow_their_formulas(void **state)
{
    (void)state;
    const double b = 200, s = 90;
    const double wanted[] = {s,
                             b * s / 255,
                             b + s - b * s / 255,
                             255 - 2 * (255 - b) * (255 - s) / 255,
                             s,
                             b,
                             255,
                             255 - 255 * (255 - b) / s,
                             2 * b * s / 255,
                             b - (1 - 2 * s / 255) * b * (1 - b / 255),
                             b - s,
                             b + s - 2 * b * s / 255,
                             s,
                             s,
                             s,
                             s,
                             255,
                             b - s,
                             255};
    for (int mode = 0; mode < (int)FXB_COUNT(wanted); mode++) {
        struct test_sprite sprite = {4, 4, 16, .flags = HAS_OPACITY};
        test_sprite_frame(&sprite, 100);
        test_sprite_layer(&sprite, "under", SHOWN, 0, 0, 0, 255);
        test_sprite_layer(&sprite, "over", SHOWN, 0, 0, mode, 204);
        test_sprite_cel(&sprite, 0, 0, 4, 0, (uint8_t[]){200, 255});
        test_sprite_cel(&sprite, 1, 0, 4, 0, (uint8_t[]){90, 255});
        test_sprite_save(&sprite, "a.aseprite");
        const double grey = b + 0.8 * (wanted[mode] - b);
        check_pixel_within(test_render(document(""), 0), 1, 1, grey, grey, grey, 255, 2);
    }
}

static void indexed_tiles_take_the_palette_and_their_flips(void **state)
{
    (void)state;
    struct test_sprite sprite = {4, 4, 8, .flags = 0};
    const uint8_t pixels[] = {0, 0, 0, 0, 1, 2, 0, 0};
    const uint8_t tiles[] = {1, 0, 0, 0, 1, 0, 0, 0x80, 1, 0, 0, 0x40, 1, 0, 0, 0x20};
    test_sprite_frame(&sprite, 100);
    test_sprite_chunk(&sprite, 0x2019, "ddd82d2d2d", 3, 0, 2, -1, (int)0xFF0000FF, (int)0xFF00FF00);
    test_sprite_chunk(&sprite, 0x2023, "dddww88s4z", 0, 2, 2, 2, 2, "set", pixels, sizeof pixels);
    test_sprite_layer(&sprite, "map", SHOWN, TILEMAP, 0, 0, 0);
    test_sprite_chunk(&sprite, 0x2005, "w4bw7wwwdddd55z", 0, 255, 3, 2, 2, 32, 0x1FFFFFFF,
                      INT32_MIN, 0x40000000, 0x20000000, tiles, sizeof tiles);
    test_sprite_save(&sprite, "a.aseprite");
    const struct test_picture picture = test_render(document(""), 0);
    static const char wanted[] = "rggr"
                                 "...."
                                 "..r."
                                 "rgg.";
    for (int i = 0; i < 16; i++)
        check_pixel(picture, i % 4, i / 4, 255 * (wanted[i] == 'r'), 255 * (wanted[i] == 'g'), 0,
                    255 * (wanted[i] != '.'));
}

static void tags_play_in_their_direction_with_their_durations(void **state)
{
    (void)state;
    struct test_sprite sprite = {4, 4, 16, .flags = 0};
    for (int i = 0; i < 4; i++) {
        test_sprite_frame(&sprite, i == 1 ? 200 : 100);
        if (!i) {
            test_sprite_layer(&sprite, "only", SHOWN, 0, 0, 0, 0);
            test_sprite_chunk(&sprite, 0x2018, "w8wwbw55swwbw55swwbw55s", 3, 1, 3, 1, 0, "back", 0,
                              2, 2, 0, "bounce", 1, 3, 3, 2, "twice");
        }
        test_sprite_cel(&sprite, 0, 0, 4, 0, (uint8_t[]){(uint8_t)('0' + i), 255});
    }
    test_sprite_save(&sprite, "a.aseprite");
    static const char *const cases[][2] = {{"null", "0112301123"},
                                           {"'back'", "3211321132"},
                                           {"'bounce'", "0112110112"},
                                           {"'twice'", "3211233333"}};
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const struct test_clip clip =
            test_open(document(i ? test_format(", 'clip': %s", cases[i][0]) : ""), 0, 1);
        char shown[11] = "";
        for (int frame = 0; frame < 10; frame++)
            shown[frame] = (char)test_draw(clip, frame, false).pixels[0];
        assert_string_equal(shown, cases[i][1]);
    }
}

static void a_file_past_a_limit_or_cut_short_is_refused(void **state)
{
    (void)state;
    struct test_sprite deep = {4, 4, 32, .flags = 0}, wide = {60000, 4, 32, .flags = 0},
                       hollow = deep;
    test_sprite_frame(&deep, 100);
    for (int level = 0; level < 70; level++)
        test_sprite_layer(&deep, "group", SHOWN, GROUP, level, 0, 255);
    test_sprite_save(&deep, "a.aseprite");
    check_contains(test_render_error(document(""), 0), "64 groups");
    test_sprite_frame(&wide, 100);
    test_sprite_save(&wide, "a.aseprite");
    check_contains(test_render_error(document(""), 0), "limit of 16384");
    test_sprite_frame(&hollow, 100);
    test_sprite_layer(&hollow, "only", SHOWN, 0, 0, 0, 255);
    test_sprite_chunk(&hollow, 0x2005, "w4bw7wwz", 0, 255, 2, 9000, 9000, red, sizeof red);
    test_sprite_save(&hollow, "a.aseprite");
    check_contains(test_render_error(document(""), 0), "cannot hold");
    write_layers(0);
    size_t size;
    const char *whole = test_read("a.aseprite", &size);
    for (size_t kept = 6; kept < size; kept += 7) {
        test_write("a.aseprite", whole, kept);
        check_contains(test_render_error(document(""), 0), "damaged");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shown_layers_are_drawn_in_order_and_a_named_one_alone),
        TEST(blend_modes_follow_their_formulas),
        TEST(indexed_tiles_take_the_palette_and_their_flips),
        TEST(tags_play_in_their_direction_with_their_durations),
        TEST(a_file_past_a_limit_or_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A layer's own time, and its copies. */
#include "support/pictures.h"
#include "support/render.h"

/* Its red is 100 t. Frames are a tenth of a second. */
#define CLOCK "'effect': 'shape', 'params': {'color': ['t / 2.55', 0, 0, 1]}"

static const char *document(const char *keys, const char *layers)
{
    return test_format("{'size': [16, 16], 'fps': 10, 'frames': 10, %s 'layers': [%s]}", keys,
                       layers);
}

static void check_shows(const char *layers, int frame, double seconds)
{
    check_pixel(test_render(document("", layers), frame), 8, 8, 100 * seconds, 0, 0, 255);
}

static void time_speed_and_step_pick_the_moment(void **state)
{
    (void)state;
    check_shows("{'time': '1 - t', " CLOCK "}", 3, 0.7);
    check_shows("{'time': 0.4, " CLOCK "}", 9, 0.4);
    check_shows("{'speed': 2, 'begin': 0.2, " CLOCK "}", 5, 0.6);
    /* The integral of 4t. */
    check_shows("{'speed': '4 * t', " CLOCK "}", 5, 0.5);
    check_shows("{'step': 3, " CLOCK "}", 8, 0.6);
    check_shows("{'step': 2, 'time': 't * t', " CLOCK "}", 7, 0.36);
    check_shows("{'speed': 2, 'layers': [{'time': 't + 0.1', 'begin': 0.5, " CLOCK "}]}", 4, 0.4);
    /* A loop plays a whole number of times. */
    check_pixel(test_render(document("'loop': true,", "{'speed': 1.8, " CLOCK "}"), 3), 8, 8, 60, 0,
                0, 255);
    check_contains(test_render_error(document("", "{'time': 1, 'speed': 1, " CLOCK "}"), 0),
                   "not both");
}

static void a_loop_replays_keys_and_cuts_at_any_speed(void **state)
{
    (void)state;
    const char *content = "'layers': [{'effect': 'shape', 'params': {'color': {'keys': [{'t': 0, "
                          "'value': 'black'}, {'t': '100%', 'value': 'red'}]}}}, "
                          "{'effect': 'shape', 'begin': 0.2, 'end': 0.6, 'rect': [0, 0, 4, 4]}]";
    for (int speed = -1; speed <= 3; speed += 2) {
        const struct test_clip clip = test_open(
            document("'loop': true,", test_format("{'speed': %d, %s}", speed, content)), 0, 1);
        for (int frame = 0; frame < 10; frame++) {
            const int shown = (speed * frame + 10) % 10;
            const struct test_picture picture = test_draw(clip, frame, false);
            check_pixel(picture, 8, 8, 25.5 * shown, 0, 0, 255);
            check((test_pixel(picture, 1, 1)[1] == 255) == (shown >= 2 && shown < 6));
        }
    }
}

static void a_simulation_has_room_for_a_time_past_its_end(void **state)
{
    (void)state;
    const char *sparks = "'effect': 'particles', 'params': {'floor': 14, 'rate': 900, 'life': 2, "
                         "'size': 1, 'speed': 4}";
    check_same(
        test_render(
            test_format("{'size': [16, 16], 'frames': 1, 'layers': [{'time': 2, %s}]}", sparks), 0),
        test_render(test_format("{'size': [16, 16], 'duration': 3, 'layers': [{%s}]}", sparks), 60),
        1);
}

static void place_and_mask_keep_the_time_around_them(void **state)
{
    (void)state;
    const char *held = "{'time': 0.5, 'rect': [0, 0, 4, 16], 'offset': ['10 * t', 0], 'mask': "
                       "{'effect': 'shape', 'opacity': 't'}, " CLOCK "}";
    const struct test_clip clip = test_open(document("", held), 0, 1);
    for (int frame = 2; frame < 10; frame += 3)
        check_pixel(test_draw(clip, frame, false), frame, 8, 50, 0, 0, 25.5 * frame);
    const struct test_picture stepped = test_render(
        document("",
                 "{'step': 4, 'effect': 'shape', 'rect': [0, 0, 1, 16], 'offset': ['10 * t', 0]}"),
        7);
    check_pixel(stepped, 4, 8, 255, 255, 255, 255);
}

static void every_kind_of_layer_plays_backwards(void **state)
{
    (void)state;
    test_write_text("count.frag", "vec4 effect(vec2 p) { return vec4(fx_read(t_sum, p).r + 0.05, "
                                  "0, 0, 1); }\nvec4 show(vec2 p) { return fx_read(t_sum, p); }");
    test_write_text("steps.json",
                    test_json("{'state': {'rate': 10}, 'targets': {'sum': {'keep': true}}, "
                              "'steps': [{'fragment': 'count.frag', 'target': 'sum'}], 'passes': "
                              "[{'fragment': 'count.frag', 'entry': 'show'}]}"));
    test_write_text(
        "feedback.json",
        test_json("{'targets': {'sum': {'keep': true}}, 'passes': [{'fragment': 'count.frag', "
                  "'target': 'sum'}, {'fragment': 'count.frag', 'entry': 'show'}]}"));
    test_write_text("used.json", test_json(document("", "{" CLOCK "}")));
    static const char *const kinds[] = {"'effect': 'particles', 'params': {'rate': 40}",
                                        "'effect': './steps.json'", "'effect': './feedback.json'",
                                        "'use': './used.json'",
                                        ("'layers': [{'rotation': '90 * t', " CLOCK "}]")};
    for (size_t i = 0; i < FXB_COUNT(kinds); i++) {
        const struct test_clip forward =
            test_open(document("", test_format("{%s}", kinds[i])), 0, 1);
        const struct test_clip backward =
            test_open(document("", test_format("{'time': '0.9 - t', %s}", kinds[i])), 0, 1);
        check(test_compare(test_draw(forward, 2, true), test_draw(forward, 8, true)).largest > 20);
        for (int frame = 0; frame < 10; frame++)
            check_same(test_draw(backward, frame, true), test_draw(forward, 9 - frame, true), 1);
    }
}

static void copies_see_their_index_and_count(void **state)
{
    (void)state;
    const struct test_picture row =
        test_render(document("'vars': {'n': 2},",
                             "{'repeat': '2 * n', 'effect': 'shape', 'rect': ['4 * index', 0, 4, "
                             "16], 'begin': 'index / 10', 'params': {'color': ['index / count', 1, "
                             "0, 1]}}, {'repeat': 0, 'effect': 'shape'}"),
                    2);
    for (int index = 0; index < 3; index++)
        check_pixel(row, 4 * index + 1, 8, 255.0 * index / 4, 255, 0, 255);
    check_pixel(row, 13, 8, 0, 0, 0, 0);

    const struct test_picture masked =
        test_render(document("", "{'effect': 'shape', 'mask': {'repeat': 4, 'effect': 'shape', "
                                 "'rect': ['4 * index', 0, 1, 16]}}"),
                    0);
    check_near(test_area(masked), 4 * 16, 0.1);
    check_contains(
        test_render_error(
            document("", "{'repeat': 100, 'layers': [{'repeat': 100, 'effect': 'shape'}]}"), 0),
        "limit of 4096 layers");
}

static void each_copy_has_its_own_names_and_randomness(void **state)
{
    (void)state;
    const char *copies =
        "{'repeat': 2, 'rect': ['8 * index', 0, 8, 16], 'layers': [{'name': 'm', 'visible': false, "
        "'effect': 'shape', 'opacity': '(index + 1) / 4'}, {'effect': 'shape', 'mask': '@m'}]}";
    const struct test_picture picture = test_render(document("", copies), 0);
    check_pixel(picture, 4, 8, 255, 255, 255, 64);
    check_pixel(picture, 12, 8, 255, 255, 255, 127.5);
    check_contains(
        test_render_error(
            document("", test_format("%s, {'effect': 'shape', 'mask': '@m'}", copies)), 0),
        "has several copies");

    for (int is_seeded = 0; is_seeded < 2; is_seeded++) {
        const struct test_picture noise =
            test_render(document("", test_format("{'name': 'n', 'repeat': 2, %s 'rect': ['8 * "
                                                 "index', 0, 8, 16], 'effect': 'noise'}",
                                                 is_seeded ? "'seed': 5," : "")),
                        0);
        check((test_compare(test_crop(noise, 0, 0, 8, 16), test_crop(noise, 8, 0, 8, 16)).largest <=
               1) == is_seeded);
    }
}

static void a_variant_adds_layers(void **state)
{
    (void)state;
    const char *text = document("'variants': {'plain': {}, 'lit': {'top.color': 'lime', 'layers': "
                                "[{'name': 'top', 'effect': 'shape', 'rect': [0, 0, 4, 4]}]}},",
                                "{'effect': 'shape', 'params': {'color': 'blue'}}");
    check_pixel(test_draw(test_open(text, 0, 1), 0, false), 1, 1, 0, 0, 255, 255);
    const struct test_picture lit = test_draw(test_open(text, 1, 1), 0, false);
    check_pixel(lit, 1, 1, 0, 255, 0, 255);
    check_pixel(lit, 8, 8, 0, 0, 255, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(time_speed_and_step_pick_the_moment),
        TEST(a_loop_replays_keys_and_cuts_at_any_speed),
        TEST(a_simulation_has_room_for_a_time_past_its_end),
        TEST(place_and_mask_keep_the_time_around_them),
        TEST(every_kind_of_layer_plays_backwards),
        TEST(copies_see_their_index_and_count),
        TEST(each_copy_has_its_own_names_and_randomness),
        TEST(a_variant_adds_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

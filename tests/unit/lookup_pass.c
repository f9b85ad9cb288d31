/* Passes that are drawn once. */
#include "support/render.h"

static void write_effect(const char *passes)
{
    test_write_text("e.json", test_json(test_format("{'params': {'gain': {}}, 'targets': {'ramp': "
                                                    "{'size': [4, 1], 'fixed': true, 'filter': "
                                                    "'nearest'}}, 'passes': [%s]}",
                                                    passes)));
    test_write_text("ramp.frag", "vec4 effect(vec2 at) { return vec4(at.x / fx_resolution.x); }");
    test_write_text("show.frag", "vec4 effect(vec2 at) { return p_gain * fx_read(t_ramp, at); }");
}

#define ONCE "{'fragment': 'ramp.frag', 'target': 'ramp', 'once': true}"
#define DOCUMENT                                                                                   \
    "{'size': [40, 2], 'layers': [{'effect': './e.json', 'params': {'gain': '1 - t'}}]}"

static void a_lookup_is_in_texels_and_lasts_through_the_frames(void **state)
{
    (void)state;
    write_effect(ONCE ", {'fragment': 'show.frag'}");
    const struct test_clip clip = test_open(DOCUMENT, 0, 1);
    for (int frame = 0; frame < 30; frame += 10) {
        const struct test_picture picture = test_draw(clip, frame, true);
        for (int texel = 0; texel < 4; texel++)
            check_near(test_pixel(picture, 10 * texel + 5, 0)[3],
                       255 * (1 - frame / 30.0) * (texel + 0.5) / 4, 1);
    }
}

static void nothing_may_make_a_lookup_differ_between_layers(void **state)
{
    (void)state;
    write_effect(ONCE ", {'fragment': 'ramp.frag', 'target': 'ramp'}, {'fragment': 'show.frag'}");
    check_contains(test_render_error(DOCUMENT, 0), "can have no other pass");
    write_effect("{'fragment': 'show.frag', 'target': 'ramp', 'once': true}, "
                 "{'fragment': 'show.frag'}");
    check_contains(test_render_error(DOCUMENT, 0), "p_gain");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_lookup_is_in_texels_and_lasts_through_the_frames),
        TEST(nothing_may_make_a_lookup_differ_between_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

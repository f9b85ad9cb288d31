/* `tile`: a document that is moved is the same picture, rolled round its edges. */
#include "support/pictures.h"
#include "support/render.h"

enum { WIDTH = 64, HEIGHT = 48, BY_X = 32, BY_Y = 16 };

/* The layers see the vars x and y, by which they move. */
static struct test_picture render(const char *tile, const char *layers, double x, double y,
                                  int density)
{
    return test_draw(
        test_open(test_format("{'size': [%d, %d], 'fps': 10, 'frames': 10, 'tile': %s, "
                              "'vars': {'x': %g, 'y': %g}, 'layers': [%s]}",
                              WIDTH, HEIGHT, tile, x, y, layers),
                  0, density),
        6, true);
}

static void check_rolled(struct test_picture moved, struct test_picture still, int by_x, int by_y,
                         int tolerance)
{
    check(test_area(still) > 30);
    for (int y = 0; y < still.height; y++) {
        for (int x = 0; x < still.width; x++) {
            const uint8_t *want = test_pixel(still, x, y);
            check_pixel_within(moved, (x + by_x) % still.width, (y + by_y) % still.height, want[0],
                               want[1], want[2], want[3], tolerance);
        }
    }
}

#define STAR                                                                                       \
    "{'name': 'star', 'effect': 'shape', 'rect': ['20 + x', '14 + y', 24, 20], 'rotation': 20, "   \
    "'params': {'kind': 'star', 'color': 'gold'}}"
#define NOISE "{'effect': 'noise', 'offset': ['x', 'y'], 'params': {'size': 16, 'speed': 1}}"
#define SPARKS                                                                                     \
    "'effect': 'particles', 'params': {'position': ['32 + x', '24 + y'], 'burst': 20, 'size': 9, "
#define BLUR "{'effect': 'blur', 'params': {'radius': 4}}"
#define GLOW "{'effect': 'glow', 'params': {'radius': 3}}"
#define DISPLACE "{'effect': 'displace', 'offset': ['x', 'y'], 'params': {'strength': 6}}"

static void moving_the_layers_rolls_the_picture(void **state)
{
    (void)state;
    static const char *const cases[] = {
        (STAR),
        NOISE,
        (STAR "," BLUR),
        (STAR "," GLOW),
        (NOISE "," DISPLACE),
        (STAR ", {'effect': 'outline', 'params': {'width': 3}}, {'effect': 'shadow'}"),
        (STAR ", {'effect': 'blur', 'params': {'kind': 'directional', 'angle': 30}}"),
        (NOISE
         ", {'effect': 'blur', 'rect': ['18 + x', '16 + y', 30, 26], 'params': {'radius': 2}}"),
        (NOISE ", {'effect': 'dissolve', 'offset': ['x', 'y']}, {'effect': 'threshold'}"),
        (NOISE ", {'effect': 'ripple', 'params': {'center': ['30 + x', '20 + y']}}"),
        (STAR ", {'effect': 'noise', 'offset': ['x', 'y'], 'mask': '@star'}"),
        ("{'layers': [" STAR "," GLOW "], 'opacity': 0.5}"),
        ("{'offset': ['x', 'y'], 'layers': [{'effect': 'shape', 'rect': [-6, -5, 20, 14]}," BLUR
         "]}"),
        ("{" SPARKS
         "'speed': 300, 'additive': 1, 'brightness': 0.4, 'trail': 0.04, 'edge_fade': 8}}, " STAR),
        ("{" SPARKS "'speed': 80, 'forces': [{'kind': 'wind'}]}}"),
        "{'effect': 'vector', 'offset': ['x', 'y'], 'params': {'path': 'M-9 -7L30 20L70 9'}}",
        ("{'effect': 'beam', 'params': {'from': ['9 + x', '20 + y'], 'to': ['44 + x', '26 + y'], "
         "'thickness': 4}}"),
        "{'effect': 'text', 'offset': ['x', 'y']}",
        (NOISE "," STAR
               ", {'effect': 'lighting', 'params': {'occluder': '@star', 'lights': [{'position': "
               "['9 + x', '20 + y'], 'radius': 70, 'glow': 0.5, 'size': 2}]}}"),
        (NOISE ", {'effect': 'shockwave', 'params': {'center': ['30 + x', '20 + y'], 'radius': 34, "
               "'strength': 4}}"),
        (NOISE ", {'effect': 'beam', 'params': {'from': ['9 + x', '20 + y'], 'to': ['44 + x', '26 "
               "+ y'], 'thickness': 4, 'bend': 3}}"),
        (NOISE ", {'effect': 'blur', 'params': {'kind': 'spin', 'center': ['30 + x', '20 + y']}}"),
        "{'effect': 'gradient', 'params': {'kind': 'radial', 'center': ['30 + x', '20 + y']}}",
        ("{'effect': 'noise'}, {'effect': 'polar', 'params': {'center': ['30 + x', '20 + y']}}"),
        (NOISE "," STAR "," DISPLACE "," BLUR "," GLOW),
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const int density = 1 + (int)(i % 2);
        check_rolled(render("true", cases[i], BY_X, BY_Y, density),
                     render("true", cases[i], 0, 0, density), density * BY_X, density * BY_Y, 3);
    }
}

/* The sum of the differences between two columns, or two rows. */
static double step_between(struct test_picture picture, int axis, int a, int b)
{
    const int width = axis ? picture.width : 1, height = axis ? 1 : picture.height;
    return test_compare(test_crop(picture, axis ? 0 : a, axis ? a : 0, width, height),
                        test_crop(picture, axis ? 0 : b, axis ? b : 0, width, height))
        .mean;
}

/* By how much the step across the edge is larger than those beside it. */
static double seam_of(struct test_picture picture, int axis)
{
    const int last = (axis ? picture.height : picture.width) - 1;
    return step_between(picture, axis, last, 0) -
           1.5 *
               fmax(step_between(picture, axis, 0, 1), step_between(picture, axis, last - 1, last));
}

static void effects_that_fill_their_rect_meet_themselves(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "{'effect': 'liquid', 'params': {'amplitude': 0.1, 'foam': 2, 'bubbles': 1}}",
        ("{'effect': 'terrain', 'params': {'edge_noise': 9, 'grounds': [{'cells': ['#..', "
         "'##.']}]}}"),
        "{'effect': 'scanner', 'params': {'angle': 30, 'sweep': 0.3}}",
        (NOISE ", {'effect': 'shatter', 'params': {'size': 14, 'speed': 30, 'gravity': 0}}"),
        ("{'effect': 'gas', 'params': {'resolution': 16, 'walls': 'box', 'emitters': [{'position': "
         "[2, 30], 'radius': 12, 'smoke': 9}]}}"),
        ("{'effect': 'splash', 'params': {'walls': 'tank', 'emitters': [{'position': [6, 30]}]}}"),
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        const double with = seam_of(render("true", cases[i], 0, 0, 4), 0),
                     without = seam_of(render("false", cases[i], 0, 0, 4), 0);
        if (with > 0.5 || without < 2)
            test_fail("%s: the seam is %g, and untiled %g", cases[i], with, without);
    }
}

static void what_stays_off_the_edge_is_as_it_would_be_untiled(void **state)
{
    (void)state;
    static const char *const cases[] = {NOISE, (STAR ", {'effect': 'outline'}"),
                                        ("{" SPARKS "'speed': 20}}")};
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_same(render("true", cases[i], 0, 0, 1), render("false", cases[i], 0, 0, 1), 1);
}

static void one_axis_tiles_alone(void **state)
{
    (void)state;
    const char *box = "{'effect': 'shape', 'rect': ['x', 'y', 20, 10]}";
    check_near(test_area(render("'x'", box, -5, -4, 1)), 20 * 6, 0.01);
    check_near(test_area(render("'y'", box, -5, -4, 1)), 15 * 10, 0.01);
    check_near(test_area(render("true", box, -645, 9596, 1)), 20 * 10, 0.01);
    check_near(test_area(render("'x'", NOISE, 10.5, 7.5, 1)), WIDTH * (HEIGHT - 7.5), 0.2);
}

static void scrolling_by_part_of_a_pixel_leaves_no_line(void **state)
{
    (void)state;
    const struct test_picture still = render("true", NOISE, 0, 0, 1),
                              moved = render("true", NOISE, 0.5, 0, 1);
    for (int y = 0; y < HEIGHT; y++) {
        const double mean = (test_pixel(still, WIDTH - 1, y)[0] + test_pixel(still, 0, y)[0]) / 2.0;
        check_pixel(moved, 0, y, mean, mean, mean, 255);
    }
}

/* It spans the tile on frame 0 alone, so only there do its reads wrap. */
static void feedback_that_leaves_the_tile_needs_no_earlier_frame(void **state)
{
    (void)state;
    test_write_text("e.frag", "vec4 grow(vec2 at) { return fx_read(t_n, at) + vec4(FX_TILE.x ? 0.3 "
                              ": 0.1); }\nvec4 effect(vec2 at) { return fx_read(t_n, at); }\n");
    test_write_text("e.json",
                    test_json("{'targets': {'n': {'keep': true}}, 'passes': [{'fragment': "
                              "'e.frag', 'entry': 'grow', 'target': 'n'}, {'fragment': "
                              "'e.frag'}]}"));
    const char *document = "{'size': [8, 8], 'fps': 1, 'frames': 2, 'tile': true, 'layers': "
                           "[{'effect': './e.json', 'scale': '1 - t / 2'}]}";
    const struct test_clip clip = test_open(document, 0, 1);
    test_draw(clip, 0, false);
    check_same(test_draw(clip, 1, false), test_render(document, 1), 0);
}

static void a_layer_over_too_many_tiles_is_refused(void **state)
{
    (void)state;
    check_contains(
        test_render_error(
            "{'size': [4, 4], 'tile': true, 'layers': [{'effect': 'shape', 'scale': 9000}]}", 0),
        "limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(moving_the_layers_rolls_the_picture),
        TEST(what_stays_off_the_edge_is_as_it_would_be_untiled),
        TEST(effects_that_fill_their_rect_meet_themselves),
        TEST(one_axis_tiles_alone),
        TEST(scrolling_by_part_of_a_pixel_leaves_no_line),
        TEST(feedback_that_leaves_the_tile_needs_no_earlier_frame),
        TEST(a_layer_over_too_many_tiles_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

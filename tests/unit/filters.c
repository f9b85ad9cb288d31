#include "support/pictures.h"
#include "support/render.h"

static const char left_half[] = "{'effect': 'shape', 'rect': [0, 0, 48, 96]}";
static const char disc[] = "{'effect': 'shape', 'rect': [28, 28, 40, 40], 'params': {'kind': "
                           "'ellipse', 'color': '#cc6633'}}";
/* Red and green give the position that a pixel was read from. */
static const char ramps[] =
    "{'effect': 'gradient', 'params': {'colors': ['black', 'red']}},"
    "{'effect': 'gradient', 'blend': 'add', 'params': {'angle': 90, 'colors': ['black', 'lime']}}";

static struct test_picture filtered(const char *beneath, const char *effect, const char *params)
{
    return test_render_premultiplied(
        test_format("{'size': [96, 96], 'layers': [%s, {'effect': '%s', 'params': {%s}}]}", beneath,
                    effect, params),
        0);
}

static struct test_picture unfiltered(const char *beneath)
{
    return test_render_premultiplied(test_format("{'size': [96, 96], 'layers': [%s]}", beneath), 0);
}

/* A Gaussian blur of an edge, at the middle of a pixel. */
static double blurred_edge(int x, double edge, double sigma)
{
    return 255 * erfc((x + 0.5 - edge) / (sigma * M_SQRT2)) / 2;
}

static void ripple_follows_its_formula(void **state)
{
    (void)state;
    const struct test_picture picture =
        filtered(ramps, "ripple", "'center': [40, 55], 'distortion': 4");
    for (int i = 0; i < 96 * 96; i += 5) {
        const int x = i % 96, y = i / 96;
        const double u = (x + 0.5) / 96, v = (y + 0.5) / 96;
        const double angle = M_PI / 0.75 / fabs(1 - hypot(u - 40 / 96.0, v - 55 / 96.0));
        const double shift = fmax(sin(angle), 0) * cos(angle) * 4 / 32;
        check_pixel(picture, x, y, 255 * fmin(fmax(u + shift, 0.5 / 96), 95.5 / 96),
                    255 * fmin(fmax(v + shift, 0.5 / 96), 95.5 / 96), 0, 255);
    }
}

static void blur_is_gaussian_at_any_radius(void **state)
{
    (void)state;
    static const double radii[] = {1.5, 3.9, 4, 11};
    for (size_t i = 0; i < FXB_COUNT(radii); i++) {
        const struct test_picture picture =
            filtered(left_half, "blur", test_format("'radius': %g", radii[i]));
        for (int x = 0; x < 96; x++)
            check_near(test_pixel(picture, x, 40)[3], blurred_edge(x, 48, radii[i]), 2);
    }
    check_same(filtered(disc, "blur", "'radius': 0"), unfiltered(disc), 1);
}

static void glow_adds_what_passes_the_threshold_as_light(void **state)
{
    (void)state;
    const struct test_picture picture =
        filtered("{'effect': 'shape', 'rect': [0, 0, 48, 96], 'params': {'color': [0.75, 0, 0]}}",
                 "glow", "'radius': 3, 'threshold': 0.5, 'spread': 0");
    for (int x = 48; x < 64; x++)
        check_pixel(picture, x, 40, blurred_edge(x, 48, 3) / 2, 0, 0, 0);
    check_same(filtered(disc, "glow", "'threshold': 0.81"), unfiltered(disc), 0);
}

static void a_shadow_is_the_shifted_blurred_alpha(void **state)
{
    (void)state;
    const struct test_picture outer =
        filtered(left_half, "shadow", "'radius': 2, 'shift': [6, 0], 'color': '#0000ff80'");
    const struct test_picture inner = filtered(
        left_half, "shadow", "'radius': 2, 'shift': [-6, 0], 'color': 'black', 'inner': true");
    check_pixel(outer, 47, 40, 255, 255, 255, 255);
    check_pixel(inner, 48, 40, 0, 0, 0, 0);
    for (int x = 0; x < 12; x++) {
        const double shade = blurred_edge(x, 6, 2) * 128 / 255;
        check_pixel(outer, 48 + x, 40, 0, 0, shade, shade);
        check_near(test_pixel(inner, 36 + x, 40)[0], blurred_edge(x, 6, 2), 1.5);
    }
}

static void a_wide_outline_is_one_too(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        "{'size': [256, 256], 'layers': [{'effect': 'shape', 'rect': [0, 100, 40, 40], 'params': "
        "{'kind': 'ellipse'}}, {'effect': 'outline', 'params': {'width': 150.5}}]}",
        0);
    for (int i = 0; i < 256 * 256; i++) {
        const int x = i % 256, y = i / 256;
        check_near(test_pixel(picture, x, y)[3] / 255.0,
                   fmin(fmax(171 - hypot(x - 19.5, y - 119.5), 0), 1), 0.3);
    }
}

static void an_outline_is_a_smooth_offset_of_the_edge(void **state)
{
    (void)state;
    const struct test_picture picture = filtered(disc, "outline", "'width': 9.5, 'color': 'blue'");
    for (int i = 0; i < 96 * 96; i++) {
        const int x = i % 96, y = i / 96;
        check_near(test_pixel(picture, x, y)[3] / 255.0,
                   fmin(fmax(30 - hypot(x - 47.5, y - 47.5), 0), 1), 0.3);
    }
    check_near(test_area(picture), M_PI * 29.5 * 29.5, 15);
    check_pixel(picture, 48, 48, 204, 102, 51, 255);
    const struct test_picture inside = filtered(disc, "outline", "'width': 5, 'side': 'inside'");
    check_near(test_area(inside), M_PI * 400, 2);
    check_near(test_sum(inside, 0, 0, 0, 96, 96) / 0.8, M_PI * 225, 10);
    check_near(test_area(test_render(
                   "{'size': [9, 9], 'pixel_art': true, 'layers': [{'effect': 'shape', 'rect': [3, "
                   "3, 2, 2]}, {'effect': 'outline', 'params': {'width': 1}}]}",
                   0)),
               12, 0);
    /* Stretched so far that the width is 163,840 real pixels. */
    check_pixel(test_render("{'size': [64, 2], 'layers': [{'rect': [0, 0, 0.1, 2], 'pivot': 0, "
                            "'scale': [640, 1], 'layers': [{'effect': 'gradient', 'rect': [0, 0, "
                            "0.05, 2], 'params': {'colors': 'white'}}, {'effect': 'outline', "
                            "'params': {'width': 256, 'color': 'red'}}]}]}",
                            0),
                63, 0, 255, 0, 0, 255);
}

static void color_grades_by_its_formulas(void **state)
{
    (void)state;
    const double luminance = 0.2126 * 204 + 0.7152 * 102 + 0.0722 * 51;
    check_same(filtered(disc, "color", ""), unfiltered(disc), 1);
    check_pixel(filtered(disc, "color", "'black': 0.2, 'white': 0.8, 'gamma': 2"), 48, 48, 255,
                255 * sqrt(1 / 3.0), 0, 255);
    check_pixel(filtered(disc, "color", "'hue': 120"), 48, 48, 51, 204, 102, 255);
    check_pixel(filtered(disc, "color", "'saturation': 0"), 48, 48, luminance, luminance, luminance,
                255);
    check_pixel(filtered(disc, "color", "'ramp': ['blue', 'red']"), 48, 48, luminance, 0,
                255 - luminance, 255);
    check_pixel(filtered(disc, "color", "'overlay': 'white'"), 2, 2, 0, 0, 0, 0);
}

static double srgb_encoded(double light)
{
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static double srgb_decoded(double level)
{
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

static double hable(double x)
{
    const double a = 0.15, b = 0.5, c = 0.1, d = 0.2, e = 0.02, f = 0.3;
    return (x * (a * x + c * b) + d * e) / (x * (a * x + b) + d * f) - e / f;
}

static void tonemap_follows_each_curve(void **state)
{
    (void)state;
    /* #cc6633 is added to itself in linear light, and then doubled. */
    static const char document[] =
        "{'size': [4, 4], 'color_space': 'linear', 'layers': ["
        "{'effect': 'shape', 'params': {'color': '#cc6633'}}, "
        "{'effect': 'shape', 'blend': 'add', 'params': {'color': '#cc6633'}}, "
        "{'effect': 'tonemap', 'params': {'curve': '%s', 'exposure': 1, 'white': 6}}]}";
    static const char *const curves[] = {"aces", "neutral", "hable", "reinhard", "clip"};
    const double light[] = {4 * srgb_decoded(0.8), 4 * srgb_decoded(0.4), 4 * srgb_decoded(0.2)};
    const double peak = light[0] - 0.04, new_peak = 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    const double whitening = 1 - 1 / (0.15 * (peak - new_peak) + 1);
    for (size_t i = 0; i < FXB_COUNT(curves); i++) {
        const struct test_picture picture = test_render(test_format(document, curves[i]), 0);
        for (int c = 0; c < 3; c++) {
            const double x = light[c], y = 0.6 * x;
            const double want[] = {y * (2.51 * y + 0.03) / (y * (2.43 * y + 0.59) + 0.14),
                                   (x - 0.04) * new_peak / peak * (1 - whitening) +
                                       new_peak * whitening,
                                   hable(x) / hable(6), x * (1 + x / 36) / (1 + x), fmin(x, 1)};
            check_near(test_pixel(picture, 1, 1)[c], 255 * srgb_encoded(want[i]), 1);
        }
    }
}

static void tonemap_keeps_coverage_and_added_light(void **state)
{
    (void)state;
    const struct test_picture picture = filtered(
        "{'effect': 'shape', 'rect': [0, 0, 48, 96], 'opacity': 0.25, 'params': {'color': '#c00'}},"
        "{'effect': 'shape', 'rect': [48, 0, 48, 48], 'blend': 'add', 'params': {'color': '#c00'}},"
        "{'effect': 'shape', 'rect': [48, 0, 48, 48], 'blend': 'add', 'params': {'color': '#c00'}}",
        "tonemap", "'curve': 'reinhard', 'white': 1000");
    const double surface = srgb_decoded(0.8), added = srgb_decoded(1.6);
    check_pixel(picture, 9, 9, 63.75 * srgb_encoded(surface / (1 + surface)), 0, 0, 63.75);
    check_pixel(picture, 70, 9, 255 * srgb_encoded(added / (1 + added)), 0, 0, 0);
    check_pixel(picture, 70, 70, 0, 0, 0, 0);
}

static void dissolve_runs_from_untouched_to_gone(void **state)
{
    (void)state;
    check_same(filtered(disc, "dissolve", "'amount': 0, 'softness': 0.1"), unfiltered(disc), 0);
    check_same(filtered(disc, "dissolve", "'amount': 1"), unfiltered(""), 0);
    check_near(test_area(filtered(ramps, "dissolve", "'amount': 0.25, 'edge': 0, 'sweep': 1")),
               0.75 * 96 * 96, 96);
    check_near(test_area(filtered(ramps, "dissolve", "'amount': 0.5, 'edge': 0, 'size': 6")),
               0.5 * 96 * 96, 600);
}

static void displace_reads_where_its_map_points(void **state)
{
    (void)state;
    test_write_png("push.png", (struct test_picture){1, 1, (uint8_t[]){255, 128, 0, 255}});
    check_pixel(filtered(ramps, "displace", "'map': 'push.png', 'strength': 12"), 30, 30,
                255 * 42.5 / 96, 255 * 30.5 / 96, 0, 255);
    const int largest =
        test_compare(filtered(ramps, "displace", "'strength': 12"), unfiltered(ramps)).largest;
    check(largest > 255 * 6 / 96 && largest <= 255 * 12 / 96 + 1);
}

static void pixelate_averages_blocks_and_dithers_to_a_palette(void **state)
{
    (void)state;
    const struct test_picture source = unfiltered(disc);
    for (int size = 3; size <= 4; size++) {
        const struct test_picture blocks =
            filtered(disc, "pixelate", test_format("'size': %d", size));
        check_same(test_reduce(blocks, size), test_reduce(source, size), 1);
        check_same(test_crop(blocks, 36, 0, 1, 96), test_crop(blocks, 38, 0, 1, 96), 0);
    }
    const char *grey = "{'effect': 'shape', 'params': {'color': [0.25, 0.25, 0.25]}}";
    check_near(test_sum(filtered(grey, "pixelate", "'palette': ['black', 'white', 'red']"), 0, 0, 0,
                        96, 96),
               0, 0);
    check_near(test_sum(filtered(grey, "pixelate", "'palette': ['black', 'white'], 'dither': 1"), 0,
                        0, 0, 96, 96),
               96 * 24, 0);
    check_near(test_sum(filtered(grey, "pixelate", "'levels': 2, 'dither': 1"), 0, 0, 0, 96, 96),
               96 * 24, 0);
    const struct test_picture hard = filtered(disc, "pixelate", "'alpha_threshold': 0.5");
    check_near(test_area(hard), M_PI * 20 * 20, 4 * 16);
    for (int x = 0; x < 96; x++)
        assert_int_equal(test_pixel(hard, x, 33)[3] % 255, 0);
}

static void a_filter_over_nothing_leaves_nothing(void **state)
{
    (void)state;
    static const char *const effects[] = {"blur", "glow", "shadow", "outline", "pixelate"};
    for (size_t i = 0; i < FXB_COUNT(effects); i++)
        check_pixel(
            test_render(
                test_format("{'size': [64, 64], 'background': 'blue', 'layers': ["
                            "{'effect': 'shape', 'begin': 0.5}, {'effect': '%s'}, "
                            "{'effect': 'shape', 'opacity': 0.5, 'params': {'color': 'red'}}]}",
                            effects[i]),
                0),
            32, 32, 127.5, 0, 127.5, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ripple_follows_its_formula),
        TEST(blur_is_gaussian_at_any_radius),
        TEST(glow_adds_what_passes_the_threshold_as_light),
        TEST(a_shadow_is_the_shifted_blurred_alpha),
        TEST(a_filter_over_nothing_leaves_nothing),
        TEST(a_wide_outline_is_one_too),
        TEST(an_outline_is_a_smooth_offset_of_the_edge),
        TEST(color_grades_by_its_formulas),
        TEST(tonemap_follows_each_curve),
        TEST(tonemap_keeps_coverage_and_added_light),
        TEST(dissolve_runs_from_untouched_to_gone),
        TEST(displace_reads_where_its_map_points),
        TEST(pixelate_averages_blocks_and_dithers_to_a_palette),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The quad effect, against a homography solved by elimination. */
#include "support/render.h"

enum { SIDE = 96 };

static const char *quad(const char *settings, const char *params)
{
    return test_format("{'size': [%d, %d], %s 'layers': [{'effect': 'quad', 'params': {%s}}]}",
                       SIDE, SIDE, settings, params);
}

/* Red is u and green is v. */
static void write_ramp(const char *path, uint8_t blue)
{
    static uint8_t pixels[256][256][4];
    for (int y = 0; y < 256; y++)
        for (int x = 0; x < 256; x++)
            memcpy(pixels[y][x], (uint8_t[]){(uint8_t)x, (uint8_t)y, blue, 255}, 4);
    test_write_png(path, (struct test_picture){256, 256, &pixels[0][0][0]});
}

/* u = (h0 x + h1 y + h2) / (h6 x + h7 y + 1), and v likewise with h3 to h5. */
static void solve(const double corners[8], double h[8])
{
    double rows[8][9] = {0};
    for (int i = 0; i < 8; i++) {
        const int corner = i / 2, axis = i % 2;
        const double x = corners[i - axis], y = corners[i - axis + 1];
        const double goal = axis ? corner >= 2 : corner == 1 || corner == 2;
        memcpy(&rows[i][axis ? 3 : 0], (double[]){x, y, 1}, 3 * sizeof(double));
        memcpy(&rows[i][6], (double[]){-goal * x, -goal * y, goal}, 3 * sizeof(double));
    }
    int pivots[8];
    for (int i = 0; i < 8; i++) {
        int pivot = 0;
        for (int j = 1; j < 8; j++)
            pivot = fabs(rows[i][j]) > fabs(rows[i][pivot]) ? j : pivot;
        pivots[i] = pivot;
        for (int other = 0; other < 8; other++) {
            const double factor = other == i ? 0 : rows[other][pivot] / rows[i][pivot];
            for (int j = 0; j < 9; j++)
                rows[other][j] -= factor * rows[i][j];
        }
    }
    for (int i = 0; i < 8; i++)
        h[pivots[i]] = rows[i][8] / rows[i][pivots[i]];
}

/* The ramp lies on these corners, and covers their area. */
static void check_mapping(struct test_picture picture, const double corners[8], double blue)
{
    double h[8], area = 0, covered = 0;
    solve(corners, h);
    for (int i = 0; i < 8; i += 2)
        area += (corners[i] * corners[(i + 3) % 8] - corners[i + 1] * corners[(i + 2) % 8]) / 2;
    const double pixel = (double)SIDE / picture.width;
    for (int i = 0; i < picture.width * picture.height; i++) {
        const int column = i % picture.width, row = i / picture.width;
        const double x = (column + 0.5) * pixel, y = (row + 0.5) * pixel;
        const double w = h[6] * x + h[7] * y + 1;
        const double u = (h[0] * x + h[1] * y + h[2]) / w, v = (h[3] * x + h[4] * y + h[5]) / w;
        const double reach = fmax(fabs(u - 0.5), fabs(v - 0.5));
        if (reach < 0.44)
            check_pixel_within(picture, column, row, 256 * u - 0.5, 256 * v - 0.5, blue, 255, 2);
        if (reach > 0.6)
            check_pixel(picture, column, row, 0, 0, 0, 0);
        covered += test_pixel(picture, column, row)[3] / 255.0 * pixel * pixel;
    }
    check_near(covered, fabs(area), 1);
}

static void any_convex_quad_gets_its_homography(void **state)
{
    (void)state;
    write_ramp("ramp.png", 0);
    uint64_t seed = 6;
    for (int round = 0; round < 12; round++) {
        double c[8];
        for (int i = 0; i < 8; i += 2) {
            const double angle = round + M_PI / 4 * i + test_random(&seed, 50) / 100.0;
            const double reach = 32 + test_random(&seed, 14);
            c[i] = 48 + reach * cos(angle);
            c[i + 1] = 48 + reach * sin(angle);
        }
        const char *source = quad(
            "",
            test_format("'image': 'ramp.png', 'corners': [[%f, %f], [%f, %f], [%f, %f], [%f, %f]]",
                        c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]));
        check_mapping(test_draw(test_open(source, 0, 1 + round % 2), 0, false), c, 0);
    }
}

static void the_centre_lands_where_the_diagonals_cross(void **state)
{
    (void)state;
    write_ramp("ramp.png", 0);
    /* The sides are 1 to 3, so the diagonals cross a quarter of the way down. */
    check_pixel(test_render(quad("", "'image': 'ramp.png', 'corners': [[33.5, 8.5], [63.5, 8.5], "
                                     "[93.5, 88.5], [3.5, 88.5]]"),
                            0),
                48, 28, 127.5, 127.5, 0, 255);
}

static void by_default_it_is_the_picture_itself(void **state)
{
    (void)state;
    static uint8_t pixels[SIDE * SIDE * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i % 4 == 3 ? 255 : test_random(&seed, 256));
    const struct test_picture noise = {SIDE, SIDE, pixels};
    test_write_png("noise.png", noise);
    check(test_compare(test_render(quad("", "'image': 'noise.png'"), 0), noise).largest <= 1);
}

#define SQUARE "'corners': [[24, 24], [72, 24], [72, 72], [24, 72]]"

static void yaw_and_pitch_are_a_pinhole_view_with_a_back(void **state)
{
    (void)state;
    write_ramp("front.png", 0);
    write_ramp("back.png", 255);
    for (int degrees = 35; degrees < 360; degrees += 100) {
        const double yaw = degrees * M_PI / 180, pitch = M_PI / 9, eye = 3 * hypot(24, 24);
        const bool is_back = cos(yaw) < 0;
        double corners[8];
        for (int i = 0; i < 8; i += 2) {
            const double x = (i == 2 || i == 4) != is_back ? 24 : -24, y = i >= 4 ? 24 : -24;
            const double depth = x * sin(yaw) * cos(pitch) - y * sin(pitch);
            corners[i] = 48 + x * cos(yaw) * eye / (eye + depth);
            corners[i + 1] =
                48 + (y * cos(pitch) + x * sin(yaw) * sin(pitch)) * eye / (eye + depth);
        }
        const char *source =
            quad("", test_format("'image': 'front.png', 'back': 'back.png', " SQUARE
                                 ", 'yaw': %d, 'pitch': 20, 'distance': 3",
                                 degrees));
        check_mapping(test_draw(test_open(source, 0, 2), 0, false), corners, 255 * is_back);
    }
    check_pixel(test_render(quad("", "'image': 'front.png', 'yaw': 90"), 0), 48, 48, 0, 0, 0, 0);
}

static void without_a_back_the_picture_shows_through(void **state)
{
    (void)state;
    write_ramp("ramp.png", 0);
    check_mapping(
        test_render(
            quad("", "'image': 'ramp.png', 'corners': [[80, 9], [9, 20], [12, 70], [85, 88]]"), 0),
        (double[]){80, 9, 9, 20, 12, 70, 85, 88}, 0);
}

static void squeezing_one_way_blurs_only_that_way(void **state)
{
    (void)state;
    static uint8_t pixels[700][SIDE][4];
    for (int y = 0; y < 700; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(pixels[y][x], (uint8_t[]){x % 2 ? 255 : 0, y % 2 ? 255 : 0, 0, 255}, 4);
    test_write_png("stripes.png", (struct test_picture){SIDE, 700, &pixels[0][0][0]});
    const struct test_picture picture = test_render(quad("", "'image': 'stripes.png'"), 0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *pixel = test_pixel(picture, i % SIDE, i / SIDE);
        check_near(pixel[0], i % 2 * 255, 2);
        check_near(pixel[1], 127.5, 20);
    }
}

static void corners_that_are_not_convex_are_refused_or_draw_nothing(void **state)
{
    (void)state;
    write_ramp("ramp.png", 0);
    check_contains(
        test_render_error(
            quad("", "'image': 'ramp.png', 'corners': [[0, 0], [9, 0], [0, 9], [9, 9]]"), 0),
        "convex");
    check_contains(
        test_render_error(quad("", "'image': 'ramp.png', 'corners': [[0, 0], [9, 0], [0, 9]]"), 0),
        "4 points");
    const struct test_clip clip = test_open(
        quad("'frames': 3,", "'image': 'ramp.png', 'corners': {'keys': ["
                             "{'t': 0, 'value': [[8, 8], [88, 8], [96, 96], [8, 88]]}, "
                             "{'t': '100%', 'value': [[8, 8], [88, 8], [40, 40], [8, 88]]}]}"),
        0, 1);
    check_mapping(test_draw(clip, 1, false), (double[]){8, 8, 88, 8, 68, 68, 8, 88}, 0);
    const struct test_picture dented = test_draw(clip, 2, false);
    for (int i = 0; i < SIDE * SIDE; i++)
        check_pixel(dented, i % SIDE, i / SIDE, 0, 0, 0, 0);
}

static void pixel_art_has_hard_edges(void **state)
{
    (void)state;
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    test_write_png("two.png", (struct test_picture){2, 1, pixels});
    const struct test_picture picture = test_render(
        quad("'pixel_art': true,", "'image': 'two.png', 'yaw': 40, 'pitch': 30, " SQUARE), 0);
    for (int i = 0; i < SIDE * SIDE * 4; i++)
        check(picture.pixels[i] % 255 == 0);
    check_pixel(picture, 40, 48, 255, 0, 0, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_convex_quad_gets_its_homography),
        TEST(the_centre_lands_where_the_diagonals_cross),
        TEST(by_default_it_is_the_picture_itself),
        TEST(yaw_and_pitch_are_a_pinhole_view_with_a_back),
        TEST(without_a_back_the_picture_shows_through),
        TEST(squeezing_one_way_blurs_only_that_way),
        TEST(corners_that_are_not_convex_are_refused_or_draw_nothing),
        TEST(pixel_art_has_hard_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The emitter and its sprites, against physics worked out here. */
#include "support/models.h"
#include "support/render.h"

static const char *particles(const char *settings, const char *params)
{
    return test_format("{'size': [128, 128], %s, 'layers': [{'effect': 'particles', 'params': "
                       "{'alpha': 1, %s}}]}",
                       settings, params);
}

static void a_flight_under_gravity_and_drag_matches_small_steps(void **state)
{
    (void)state;
    static const double drags[] = {0, 1e-4, 0.3, 2.5};
    for (size_t i = 0; i < FXB_COUNT(drags); i++) {
        const struct test_clip clip = test_open(
            particles("'duration': 1",
                      test_format("'burst': 1, 'position': [10, 70], 'speed': 120, 'spread': 0, "
                                  "'direction': -60, 'gravity': 250, 'wind': 30, 'drag': %g",
                                  drags[i])),
            0, 1);
        double at[2] = {10, 70}, velocity[2] = {60, -60 * sqrt(3)};
        const double pull[2] = {30, 250}, step = 1.0 / 30 / 1000;
        for (int frame = 0; frame < 30; frame++) {
            const struct test_patch mass = test_find_patch(test_draw(clip, frame, false), 3);
            check_near(mass.x, at[0], 0.05);
            check_near(mass.y, at[1], 0.05);
            for (int j = 0; j < 2000; j++) {
                at[j % 2] += velocity[j % 2] * step;
                velocity[j % 2] += (pull[j % 2] - drags[i] * velocity[j % 2]) * step;
            }
        }
    }
}

static void the_live_count_is_rate_times_life(void **state)
{
    (void)state;
    const struct test_clip clip =
        test_open(particles("'frames': 20000", "'rate': 10, 'life': 1.2, 'position': [4, 64], "
                                               "'speed': 100, 'direction': 0, 'spread': 0, "
                                               "'sprite': 'disc', 'size': 6"),
                  0, 1);
    static const int frames[][2] = {{0, 0}, {15, 5}, {36, 12}, {100, 12}, {10000, 12}};
    for (size_t i = 0; i < FXB_COUNT(frames); i++) {
        const struct test_picture picture = test_draw(clip, frames[i][0], false);
        int count = 0;
        for (int x = 1; x < picture.width; x++)
            count += test_pixel(picture, x, 64)[3] > 127 && test_pixel(picture, x - 1, 64)[3] < 128;
        assert_int_equal(count, frames[i][1]);
    }
}

static void a_particle_starts_from_where_its_emitter_was(void **state)
{
    (void)state;
    /* The first birth is at 0.5 s, when the emitter is at 45 and moving at 100 px/s. */
    const char *source = particles("'duration': 2", "'rate': 1, 'speed': 0, 'inherit': 0.5, "
                                                    "'position': ['20 + 100 * t^2', 64]");
    check_near(test_find_patch(test_render(source, 30), 3).x, 45 + 0.5 * 100 * 0.5, 0.05);
}

static void swirl_turns_clockwise_and_a_streak_trails_behind(void **state)
{
    (void)state;
    const char *flight = "'burst': 1, 'life': 2, 'speed': 40, 'direction': 0, 'spread': 0";
    const struct test_patch turned = test_find_patch(
        test_render(particles("'duration': 2", test_format("%s, 'swirl': 90", flight)), 30), 3);
    check_near(turned.x, 64, 0.05);
    check_near(turned.y, 104, 0.05);
    const struct test_picture streak = test_render(
        particles("'duration': 2",
                  test_format("%s, 'stretch': 0.5, 'sprite': 'square', 'size': 4", flight)),
        30);
    check_near(test_find_patch(streak, 3).x, 94, 0.05);
    check_pixel(streak, 83, 64, 255, 255, 255, 255);
    check_pixel(streak, 81, 64, 0, 0, 0, 0);
}

static void emitters_fill_their_shapes_and_no_more(void **state)
{
    (void)state;
    static const char *const names[] = {"line", "circle", "ring", "box"};
    for (int shape = 0; shape < 4; shape++) {
        const struct test_picture picture = test_render(
            particles("'frames': 1",
                      test_format("'burst': 20000, 'size': 3, 'emitter': '%s', 'extent': [100, 60]",
                                  names[shape])),
            0);
        for (int i = 0; i < 128 * 128; i++) {
            const int column = i % 128, row = i / 128;
            const double x = (column - 63.5) / 50, y = (row - 63.5) / 30;
            const double beyond_box = fmax(fabs(x), fabs(y)) - 1;
            const double outside[] = {fmax(fabs(x - y) - 0.015, beyond_box), hypot(x, y) - 1,
                                      fabs(hypot(x, y) - 1) - 0.015, beyond_box};
            const int alpha = test_pixel(picture, column, row)[3];
            check(outside[shape] > -0.005 || alpha > 0);
            check(outside[shape] < 0.1 || alpha == 0);
        }
    }
}

static void light_turns_to_cover_over_a_life(void **state)
{
    (void)state;
    const char *source = particles("'duration': 1", "'burst': 1, 'speed': 0, 'sprite': 'disc', "
                                                    "'color': ['red', 'blue'], 'additive': [1, 0]");
    check_pixel(test_render_premultiplied(source, 0), 64, 64, 255, 0, 0, 0);
    check_pixel(test_render_premultiplied(source, 24), 64, 64, 51, 0, 204, 204);
}

static void a_ramp_colours_the_joint_opacity(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        particles("'frames': 1", "'burst': 2, 'sprite': 'disc', 'color': [1, 1, 1, 0.5], "
                                 "'ramp': ['red', 'lime']"),
        0);
    check_pixel(picture, 64, 64, 255 * 0.25, 255 * 0.75, 0, 255);
    check_pixel(picture, 5, 5, 0, 0, 0, 0);
}

static void a_flipbook_plays_row_by_row_without_its_neighbours(void **state)
{
    (void)state;
    static const uint8_t cells[] = {255, 0, 0,   255, 0,   255, 0, 255,
                                    0,   0, 255, 255, 255, 255, 0, 255};
    test_write_png("book.png", (struct test_picture){2, 2, cells});
    const char *source = particles("'duration': 1", "'burst': 1, 'speed': 0, 'image': 'book.png', "
                                                    "'columns': 2, 'rows': 2, 'count': 3");
    for (int i = 0; i < 3; i++) {
        const struct test_picture picture = test_render(source, 10 * i + 5);
        const uint8_t *cell = &cells[4L * i];
        check_pixel(picture, 56, 56, cell[0], cell[1], cell[2], 255);
        check_pixel(picture, 71, 71, cell[0], cell[1], cell[2], 255);
    }
}

#define BUSY                                                                                       \
    "'rate': 40.3, 'burst': 5, 'life': 1.4, 'speed': 30, 'turbulence': 9, 'twinkle': 0.5, "        \
    "'sprite': 'smoke', 'spin': 50, 'position': ['64 + 20 * sin(tau * t)', 64]"

static void a_loop_is_full_at_frame_0_and_has_no_seam(void **state)
{
    (void)state;
    const struct test_clip clip = test_open(particles("'loop': true", BUSY), 0, 1);
    const struct test_picture first = test_draw(clip, 0, true);
    check(test_find_patch(first, 3).area >
          0.8 * test_find_patch(test_draw(clip, 15, true), 3).area);
    check(test_compare(first, test_draw(clip, 30, true)).largest <= 1);
    double widest = 0;
    for (int frame = 1; frame < 30; frame++)
        widest =
            fmax(widest,
                 test_compare(test_draw(clip, frame - 1, true), test_draw(clip, frame, true)).mean);
    check(test_compare(test_draw(clip, 29, true), first).mean <= 1.1 * widest);
}

static void the_seed_decides_the_picture(void **state)
{
    (void)state;
    const struct test_picture one = test_render(particles("'seed': 1", BUSY), 20);
    assert_int_equal(test_compare(one, test_render(particles("'seed': 1", BUSY), 20)).largest, 0);
    check(test_compare(one, test_render(particles("'seed': 2", BUSY), 20)).mean > 1);
}

static void density_keeps_the_light_of_sprites_smaller_than_a_pixel(void **state)
{
    (void)state;
    /* (1 - r^2)^3 covers a quarter of its disc. */
    const char *source = particles("'frames': 1", "'burst': 200, 'emitter': 'box', 'extent': 120, "
                                                  "'size': 1.2");
    for (int density = 1; density <= 4; density *= 2)
        check_near(test_find_patch(test_draw(test_open(source, 0, density), 0, false), 3).area /
                       (density * density),
                   200 * M_PI * 0.36 / 4, 3);
}

static void pixel_art_has_hard_edges(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        particles("'pixel_art': true", "'burst': 1, 'sprite': 'square', 'size': 3.2"), 7);
    check_near(test_find_patch(picture, 3).area, 9, 0);
}

static void more_particles_than_a_shader_loop_allows_are_all_drawn(void **state)
{
    (void)state;
    /* The youngest, and so the last drawn, is still at the emitter. */
    const struct test_picture picture =
        test_render(particles("'duration': 1", "'rate': 1e5, 'speed': 1e5"), 24);
    check(test_pixel(picture, 64, 64)[3] > 127);
    check_contains(test_render_error(particles("'frames': 1", "'burst': 4000001"), 0), "4000000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_flight_under_gravity_and_drag_matches_small_steps),
        TEST(the_live_count_is_rate_times_life),
        TEST(a_particle_starts_from_where_its_emitter_was),
        TEST(swirl_turns_clockwise_and_a_streak_trails_behind),
        TEST(emitters_fill_their_shapes_and_no_more),
        TEST(light_turns_to_cover_over_a_life),
        TEST(a_ramp_colours_the_joint_opacity),
        TEST(a_flipbook_plays_row_by_row_without_its_neighbours),
        TEST(a_loop_is_full_at_frame_0_and_has_no_seam),
        TEST(the_seed_decides_the_picture),
        TEST(density_keeps_the_light_of_sprites_smaller_than_a_pixel),
        TEST(pixel_art_has_hard_edges),
        TEST(more_particles_than_a_shader_loop_allows_are_all_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

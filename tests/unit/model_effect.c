#include "support/models.h"
#include "support/render.h"

/* One unit is one pixel, and the model's origin is the middle of a 64x64 picture. */
#define FLAT_ON                                                                                    \
    "'camera': 'orthographic', 'yaw': 0, 'pitch': 0, 'span': 64, 'target': [0, 0, 0], "            \
    "'shading': 'none'"

static const char *document(const char *keys, const char *params)
{
    return test_format("{'size': [64, 64], 'fps': 12, %s 'layers': [{'effect': 'model', "
                       "'params': {%s}}]}",
                       keys, params);
}

static struct test_picture render(const char *params, double frame)
{
    return test_render(document("", params), frame);
}

static void save(const char *path, struct fxb_buffer *obj)
{
    test_write_text(path, fxb_buffer_finish(obj, test_arena()));
}

static void write_card(const char *path, const char *color, double half, double z)
{
    struct fxb_buffer obj = {0};
    test_add_card(&obj, "card", color, -half, -half, half, half, z);
    save(path, &obj);
}

static void a_lone_file_stays_in_view_at_any_yaw_and_time(void **state)
{
    (void)state;
    const char *const sizes[] = {"[96, 40]", "[40, 96]"};
    for (size_t i = 0; i < FXB_COUNT(sizes); i++) {
        const struct test_clip clip = test_open(
            test_format("{'size': %s, 'fps': 6, 'layers': [{'effect': 'model', 'params': "
                        "{'file': '" TEST_MODELS "X/BCN_Epileptic.X', 'yaw': '100 * t'}}]}",
                        sizes[i]),
            0, 1);
        double fullest = 0;
        for (int frame = 0; frame < 20; frame++) {
            const struct test_patch patch = test_find_patch(test_draw(clip, frame, false), 3);
            check(patch.left > 0 && patch.right < clip.size[0]);
            check(patch.top > 0 && patch.bottom < clip.size[1]);
            fullest = fmax(fullest, fmax((patch.right - patch.left) / (double)clip.size[0],
                                         (patch.bottom - patch.top) / (double)clip.size[1]));
        }
        check(fullest > 0.6);
    }
}

/* The fit is 1.06 times the model's reach from its centre, which these pictures span. */
static void the_framing_holds_moved_parts_and_follows_the_heading(void **state)
{
    (void)state;
    const char *view = "'file': 'a.obj', 'camera': 'orthographic', 'yaw': 0, 'pitch': 0";
    struct fxb_buffer obj = {0};
    test_add_card(&obj, "card", "1 1 1", 99, -1, 101, 1, 50);
    save("a.obj", &obj);
    const struct test_patch turned =
        test_find_patch(render(test_format("%s, 'heading': 60", view), 0), 3);
    const double side = 64 / 1.06;
    check_near(turned.area, side * side * cos(M_PI / 3), 20);
    check_near(turned.x, 32, 0.2);

    /* Half-way through, the card's top is 4 above its centre at rest. */
    const struct test_clip clip =
        test_open(document("'frames': 4, 'loop': true,",
                           test_format("%s, 'parts': [{'name': 'card', 'offset': [0, '3 * sin(pi * "
                                       "progress)', 0]}]",
                                       view)),
                  0, 1);
    for (int frame = 0; frame <= 2; frame += 2) {
        const struct test_patch patch = test_find_patch(test_draw(clip, frame, false), 3);
        check_near(patch.area, side * side / 16, 5);
        check_near(patch.y, 32 - 1.5 * frame * side / 8, 0.2);
    }
}

static void a_model_of_any_size_and_place_gives_the_same_picture(void **state)
{
    (void)state;
    struct test_picture first = {0};
    const double sizes[] = {1, 1e-5, 1e6};
    for (size_t i = 0; i < FXB_COUNT(sizes); i++) {
        struct fxb_buffer obj = {0};
        const double size = sizes[i], x = size * 7 * (double)i;
        test_add_card(&obj, "card", "1 0.5 0", x, size, x + size, 3 * size, -x);
        save("a.obj", &obj);
        const struct test_picture picture = render("'file': 'a.obj'", 0);
        first = i ? first : picture;
        check(test_pixel(picture, 32, 32)[0] > 150);
        check(test_compare(first, picture).mean < 0.1);
    }
}

static void perspective_shrinks_with_distance(void **state)
{
    (void)state;
    /* At 90 degrees the camera stands half a span from its target. */
    write_card("a.obj", "1 1 1", 16, -32);
    const struct test_patch patch = test_find_patch(
        render("'file': 'a.obj', 'yaw': 0, 'pitch': 0, 'fov': 90, 'span': 64, 'target': 0", 0), 3);
    check_near(patch.area, 16 * 16, 0.5);
}

static void yaw_turns_a_model_clockwise_and_pitch_looks_down(void **state)
{
    (void)state;
    write_card("a.obj", "1 1 1", 3, 20);
    const struct test_patch patch = test_find_patch(
        render("'file': 'a.obj', 'camera': 'orthographic', 'span': 64, 'target': 0, 'yaw': 30, "
               "'pitch': 45",
               0),
        3);
    check_near(patch.x, 32 - 20 * sin(M_PI / 6), 0.15);
    check_near(patch.y, 32 + 20 * cos(M_PI / 6) * sin(M_PI / 4), 0.15);
}

static void edges_are_soft_with_no_fringe_and_hard_in_pixel_art(void **state)
{
    (void)state;
    write_card("a.obj", "1 0.4 0", 10.5, 0);
    check_pixel(render("'file': 'a.obj', " FLAT_ON, 0), 42, 32, 255, 102, 0, 128);
    check_pixel(test_render(document("'background': 'blue',", "'file': 'a.obj', " FLAT_ON), 0), 42,
                32, 128, 51, 128, 255);
    const struct test_picture hard =
        test_render(document("'pixel_art': true,", "'file': 'a.obj', 'heading': 20, " FLAT_ON), 0);
    check_pixel(hard, 32, 32, 255, 102, 0, 255);
    for (int x = 0; x < 64; x++)
        check(test_pixel(hard, x, 32)[3] % 255 == 0);
    const struct test_clip dense = test_open(document("", "'file': 'a.obj', " FLAT_ON), 0, 3);
    check_near(test_find_patch(test_draw(dense, 0, false), 3).area, 63 * 63, 1);
}

static void a_large_picture_is_whole(void **state)
{
    (void)state;
    write_card("a.obj", "1 1 1", 31, 0);
    const struct test_clip clip = test_open(document("", "'file': 'a.obj', " FLAT_ON), 0, 36);
    const struct test_patch patch = test_find_patch(test_draw(clip, 0, false), 3);
    check_near(patch.area, 62 * 36 * 62 * 36, 0.5);
    check_near(patch.y, 32 * 36, 0.01);
}

static void light_falls_by_the_cosine_in_both_colour_spaces(void **state)
{
    (void)state;
    write_card("a.obj", "1 1 1", 10, 0);
    const char *const spaces[] = {"", "'color_space': 'linear',"};
    for (size_t i = 0; i < FXB_COUNT(spaces); i++) {
        const struct test_picture picture = test_render(
            document(spaces[i], "'file': 'a.obj', 'yaw': 0, 'light_yaw': 60, 'light_pitch': 0, "
                                "'light_color': 'red', 'ambient': '#004000', 'bounce': '#004000'"),
            0);
        check_pixel(picture, 32, 32, 255 * sqrt(cos(M_PI / 3)), 64, 0, 255);
    }
}

static void a_texture_lies_the_right_way_up_and_its_holes_show_what_is_behind(void **state)
{
    (void)state;
    uint8_t texels[8][8][4] = {0};
    const uint8_t quarters[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {255, 255, 255, 128}, {0}};
    for (int i = 0; i < 64; i++)
        memcpy(texels[i / 8][i % 8], quarters[i / 32 * 2 + i % 8 / 4], 4);
    test_write_png("a.png", (struct test_picture){8, 8, texels[0][0]});
    test_write_text("a.mtl", "newmtl a\nKd 0.5 0.5 0.5\nmap_Kd a.png\n");
    test_write_text("a.obj", "mtllib a.mtl\nusemtl a\nv -16 -16 0\nv 16 -16 0\nv 16 16 0\n"
                             "v -16 16 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    write_card("b.obj", "0 0 1", 30, -5);
    const struct test_picture alone = render("'file': 'a.obj', " FLAT_ON, 0);
    check_pixel(alone, 24, 24, 255, 0, 0, 255);
    check_pixel(alone, 40, 24, 0, 255, 0, 255);
    check_pixel(alone, 24, 40, 255, 255, 255, 128);
    check_pixel(alone, 40, 40, 0, 0, 0, 0);
    const struct test_picture over =
        render("'file': 'a.obj', 'models': [{'file': 'b.obj'}], " FLAT_ON, 0);
    check_pixel(over, 24, 24, 255, 0, 0, 255);
    check_pixel(over, 24, 40, 128, 128, 255, 255);
    check_pixel(over, 40, 40, 0, 0, 255, 255);
}

static void an_embedded_texture_equals_the_same_file_outside(void **state)
{
    (void)state;
    const struct test_picture inside =
        render("'file': '" TEST_MODELS "glTF/BoxTextured-glTF-Embedded/BoxTextured.gltf'", 0);
    const char *outside = "'file': '" TEST_MODELS "glTF/BoxTextured-glTF/BoxTextured.gltf'";
    assert_int_equal(test_compare(inside, render(outside, 0)).largest, 0);
    check(test_compare(inside, render(test_format("%s, 'textures': false", outside), 0)).mean > 5);
}

static void models_share_one_depth_buffer(void **state)
{
    (void)state;
    write_card("red.obj", "1 0 0", 20, 0);
    write_card("green.obj", "0 1 0", 20, 0);
    /* The two cross in the middle: turned clockwise, green's right half comes forward. */
    const struct test_picture picture =
        render("'file': 'red.obj', 'models': [{'file': 'green.obj', 'heading': 30}], " FLAT_ON, 0);
    check_pixel(picture, 30, 32, 255, 0, 0, 255);
    check_pixel(picture, 33, 32, 0, 255, 0, 255);
}

static void only_fronts_show_when_asked(void **state)
{
    (void)state;
    write_card("a.obj", "1 1 1", 10, 0);
    const char *params = "'file': 'a.obj', 'heading': '180 * t', 'sides': 'front', " FLAT_ON;
    check_pixel(render(params, 0), 32, 32, 255, 255, 255, 255);
    check_pixel(render(params, 12), 32, 32, 0, 0, 0, 0);
    check_pixel(render("'file': 'a.obj', 'heading': 180, " FLAT_ON, 0), 32, 32, 255, 255, 255, 255);
}

static void fog_grows_with_distance_and_leaves_alpha(void **state)
{
    (void)state;
    const double distances[] = {0, 100, 300, 500};
    for (size_t i = 0; i < FXB_COUNT(distances); i++) {
        write_card("a.obj", "1 0 0", 1.5, 50 - distances[i]);
        const struct test_picture picture =
            render("'file': 'a.obj', 'focus': [0.5, -0.5, 50], 'fog_density': 0.0025, " FLAT_ON, 0);
        const double k = fmin(distances[i] * 0.0025, 1);
        const double red = 255 * (1 - k + 0.39 * k), green = 255 * 0.58 * k, blue = 255 * 0.93 * k;
        check_pixel(picture, 32, 32, red, green, blue, 255);
        check_pixel_within(picture, 33, 32, red, green, blue, 128, 2);
        check_pixel(picture, 34, 32, 0, 0, 0, 0);
    }
}

static void the_world_drops_with_the_square_of_the_distance_ahead(void **state)
{
    (void)state;
    const double ahead[] = {-100, 0, 50, 100};
    for (size_t i = 0; i < FXB_COUNT(ahead); i++) {
        write_card("a.obj", "1 1 1", 2, 10 - ahead[i]);
        const struct test_patch patch = test_find_patch(
            render("'file': 'a.obj', 'focus': [0, 0, 10], 'curvature': 0.002, " FLAT_ON, 0), 3);
        check_near(patch.y, 32 + 0.002 * pow(fmax(ahead[i], 0), 2), 0.1);
    }
}

static void a_skinned_vertex_is_drawn_where_its_bone_has_taken_it(void **state)
{
    (void)state;
    test_write_rig();
    /* At 16 pixels a unit, the bar's top corners make the picture's top and left. */
    const char *params = "'file': 'rig.gltf', 'camera': 'orthographic', 'yaw': 0, 'pitch': 0, "
                         "'span': 4, 'target': [0, 2.5, 0]";
    const double c = cos(M_PI / 6), s = sin(M_PI / 6);
    const double frames[] = {4, 16};
    for (size_t i = 0; i < FXB_COUNT(frames); i++) {
        const struct test_patch patch = test_find_patch(render(params, frames[i]), 3);
        check_near(patch.left, 32 + 16 * (-0.5 * c - 2 * s), 1);
        check_near(patch.top, 32 - 16 * (2 + 0.5 * s + 2 * c - 2.5), 1);
    }
    check_near(
        test_find_patch(render(test_format("%s, 'animation_repeats': false", params), 16), 3).top,
        32, 1);
    assert_int_equal(
        test_find_patch(render(test_format("%s, 'animation': 'none'", params), 4), 3).left, 24);
    assert_int_equal(
        test_find_patch(render(test_format("%s, 'animation': 'hop'", params), 13), 3).left, 40);
}

static void in_a_loop_an_animation_plays_a_whole_number_of_times(void **state)
{
    (void)state;
    test_write_rig();
    const struct test_picture halfway =
        test_render(document("'loop': true, 'frames': 16,", "'file': 'rig.gltf'"), 8);
    check(test_compare(halfway, render("'file': 'rig.gltf'", 6)).mean < 0.02);
}

static void copies_spread_over_their_area_and_keep_the_lane_clear(void **state)
{
    (void)state;
    write_card("none.obj", "0 0 1", 1, 1000);
    test_write_text("dot.obj", "v -1 0 1 1 0 0\nv 1 0 1 1 0 0\nv 1 0 -1 1 0 0\nv -1 0 -1 1 0 0\n"
                               "f 1 2 3 4\n");
    const struct test_picture picture = render(
        "'file': 'none.obj', 'camera': 'orthographic', 'yaw': 0, 'pitch': 90, 'span': 64, "
        "'target': 0, 'shading': 'none', 'models': [{'file': 'dot.obj', 'count': 15, 'tiles': 2, "
        "'area': [56, 24], 'clearing': 12, 'vary_scale': 0}]",
        0);
    const struct test_patch patch = test_find_patch(picture, 0);
    check_near(patch.area, 30 * 4, 6);
    check_near(patch.x, 32, 5);
    check(patch.left >= 2 && patch.right <= 62 && patch.top >= 6 && patch.bottom <= 58);
    for (int y = 0; y < 64; y++)
        for (int x = 28; x < 36; x++)
            assert_int_equal(test_pixel(picture, x, y)[3], 0);
}

static void scenery_passes_at_the_travel_speed_and_wraps(void **state)
{
    (void)state;
    write_card("none.obj", "0 0 1", 1, 1000);
    write_card("a.obj", "1 0 0", 2, 0);
    /* Seen from the side, +z is to the left. */
    const char *params = "'file': 'none.obj', 'camera': 'orthographic', 'yaw': 90, 'pitch': 0, "
                         "'span': 64, 'target': 0, 'travel_speed': 12, 'models': [{'file': "
                         "'a.obj', 'heading': 90, 'area': [0, 40]}]";
    check_near(test_find_patch(render(params, 10), 3).x, 32 + 10, 0.1);
    check_near(test_find_patch(render(params, 25), 3).x, 32 + 25 - 40, 0.1);
    check_near(
        test_find_patch(test_render(document("'loop': true, 'frames': 32,", params), 8), 3).x,
        32 + 10, 0.1);
}

static void mistakes_name_their_place_and_what_exists(void **state)
{
    (void)state;
    test_write_rig();
    const char *const cases[][2] = {
        {"", "needs the parameter \"file\""},
        {"'file': 3", "params.file"},
        {"'file': 'gone.glb'", "params.file: gone.glb"},
        {"'file': 'rig.gltf', 'animation': 'run'", "params.animation: rig.gltf"},
        {"'file': 'rig.gltf', 'animation': 'run'", "bend, hop"},
        {"'file': 'rig.gltf', 'parts': [{'name': 'knee'}]", "parts[0].name: rig.gltf"},
        {"'file': 'rig.gltf', 'parts': [{'name': 'knee'}]", "bar, root, elbow"},
        {"'file': 'rig.gltf', 'models': [{'file': 'gone.x'}]", "models[0].file: gone.x"},
        {"'file': 'rig.gltf', 'z_up': 't > 1'", "\"z_up\" cannot change"},
        {"'file': 'rig.gltf', 'models': [{'file': 'rig.gltf', 'count': 1e6, 'tiles': 5}]", "limit"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(test_render_error(document("", cases[i][0]), 0), cases[i][1]);
}

static const char *own_effect(const char *manifest)
{
    write_card("a.obj", "1 0 0", 8, 0);
    test_write_text("own.json", test_json(manifest));
    test_write_text("own.vert", "out vec4 color;\nvoid main() {\n"
                                "    color = fx_mesh_color;\n"
                                "    gl_Position = fx_clip(fx_mesh_position.xy + 16.0 +\n"
                                "                          vec2(32 * gl_InstanceID, 0));\n}\n");
    test_write_text("mesh.frag", "in vec4 color;\n"
                                 "vec4 effect(vec2 p) { return fx_surface_color(p, color); }\n");
    test_write_text("own.frag", "vec4 fill(vec2 p) { return vec4(0, 0, 1, 1); }\n"
                                "vec4 effect(vec2 p) { return fx_read(t_scene, p); }\n");
    return "{'size': [64, 64], 'layers': [{'effect': 'own.json', 'params': {'shape': 'a.obj'}}]}";
}

static void a_users_manifest_draws_meshes_over_an_earlier_pass(void **state)
{
    (void)state;
    const struct test_picture picture = test_render(
        own_effect("{'params': {'shape': {'type': 'model'}},"
                   " 'targets': {'scene': {'precision': 'float'}}, 'passes': ["
                   "  {'fragment': 'own.frag', 'entry': 'fill', 'target': 'scene'},"
                   "  {'geometry': 'meshes', 'vertex': 'own.vert', 'fragment': 'mesh.frag',"
                   "   'count': 'shape_half_size.x / 4', 'target': 'scene'},"
                   "  {'fragment': 'own.frag'}]}"),
        0);
    check_pixel(picture, 16, 16, 255, 0, 0, 255);
    check_pixel(picture, 32, 16, 0, 0, 255, 255);
    check_pixel(picture, 48, 16, 255, 0, 0, 255);
}

static void a_manifest_that_misuses_models_is_refused(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"'shape': {}", "needs a parameter of type \"model\""},
        {"'shape': {'type': 'model'}, 'other': {'type': 'model'}", "a list of its own"},
        {"'shape': {'type': 'model'}, 'parts': {}", "params.parts"},
        {"'parts': {}, 'shape': {'type': 'model'}", "\"parts\""},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++)
        check_contains(
            test_render_error(own_effect(test_format("{'params': {%s}, 'passes': [{'geometry': "
                                                     "'meshes', 'vertex': 'own.vert', 'fragment': "
                                                     "'mesh.frag'}]}",
                                                     cases[i][0])),
                              0),
            cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_lone_file_stays_in_view_at_any_yaw_and_time),
        TEST(the_framing_holds_moved_parts_and_follows_the_heading),
        TEST(a_model_of_any_size_and_place_gives_the_same_picture),
        TEST(perspective_shrinks_with_distance),
        TEST(yaw_turns_a_model_clockwise_and_pitch_looks_down),
        TEST(edges_are_soft_with_no_fringe_and_hard_in_pixel_art),
        TEST(a_large_picture_is_whole),
        TEST(light_falls_by_the_cosine_in_both_colour_spaces),
        TEST(a_texture_lies_the_right_way_up_and_its_holes_show_what_is_behind),
        TEST(an_embedded_texture_equals_the_same_file_outside),
        TEST(models_share_one_depth_buffer),
        TEST(only_fronts_show_when_asked),
        TEST(fog_grows_with_distance_and_leaves_alpha),
        TEST(the_world_drops_with_the_square_of_the_distance_ahead),
        TEST(a_skinned_vertex_is_drawn_where_its_bone_has_taken_it),
        TEST(in_a_loop_an_animation_plays_a_whole_number_of_times),
        TEST(copies_spread_over_their_area_and_keep_the_lane_clear),
        TEST(scenery_passes_at_the_travel_speed_and_wraps),
        TEST(mistakes_name_their_place_and_what_exists),
        TEST(a_users_manifest_draws_meshes_over_an_earlier_pass),
        TEST(a_manifest_that_misuses_models_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

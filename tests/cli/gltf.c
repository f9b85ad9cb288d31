/* glTF as its specification says. Each file in gltf/ is a quad from -1 to 1, and a unit is 10
 * pixels. */
#include "support/cli.h"
#include "support/models.h"

#define FILES FXB_SOURCE_DIR "/tests/cli/gltf/"

static struct test_picture baked(const char *file, double seconds, const char *more)
{
    check_shell("fxbake bake model --size 80x80 --at %g --set camera=orthographic --set pitch=0 "
                "--set yaw=0 --set target=[0,0,0] --set span=8 "
                "--set shading=none --set file=%s %s -o a.png",
                seconds, file, more);
    return test_read_png("a.png");
}

static void check_span(struct test_picture picture, double left, double right)
{
    const struct test_patch patch = test_find_patch(picture, 3);
    check_near(patch.left, 40 + 10 * left, 1);
    check_near(patch.right, 40 + 10 * right, 1);
}

/* A copy of the file, with the sed script applied. */
static const char *changed(const char *file, const char *script)
{
    test_write_text("script", test_json(script));
    check_shell("sed -f script " FILES "%s > changed.gltf", file);
    return "changed.gltf";
}

static void quantised_and_normalised_accessors_are_read(void **state)
{
    (void)state;
    check_span(baked(FILES "packed.glb", 0.5, ""), -1, 1);
    check_span(baked(FILES "quantized.gltf", 0.5, ""), -1, 1);
    const struct test_picture quarters = baked(FILES "uv_u16.gltf", 0.5, "");
    check_pixel(quarters, 35, 35, 255, 0, 0, 255);
    check_pixel(quarters, 45, 35, 0, 255, 0, 255);
    check_pixel(quarters, 35, 45, 0, 0, 255, 255);
    check_pixel(quarters, 45, 45, 255, 255, 0, 255);
    check_fails(2, "requires the extension EXT_meshopt_compression",
                "fxbake bake model --set file=%s -o b.png",
                changed("same_name.gltf",
                        "s/'scene': 0/'extensionsRequired': ['EXT_meshopt_compression']/"));
}

static double encoded(double light)
{
    return 255 * (1.055 * pow(light, 1 / 2.4) - 0.055);
}

static void colours_and_emission_mix_in_linear_light(void **state)
{
    (void)state;
    check_pixel(baked(FILES "color_vec3_blend.gltf", 0.5, ""), 40, 40, encoded(0.5), 0, 0, 255);
    check_near(test_pixel(baked(FILES "color_ramp.gltf", 0.5, ""), 35, 40)[0], encoded(5.5 / 20),
               1);
    check_near(test_pixel(baked(FILES "emissive_strength.gltf", 0.5, ""), 40, 40)[0], 255, 0);
    check_near(test_pixel(baked(FILES "emission_adds.gltf", 0.5, ""), 40, 40)[0], encoded(0.5), 1);
}

static void nodes_skins_and_weights_move_what_they_name(void **state)
{
    (void)state;
    check_span(baked(FILES "same_name.gltf", 0.5, ""), -3, 3);
    check_span(baked(FILES "skin_no_ibm.gltf", 0.5, ""), 1, 3);
    check_span(baked(FILES "node_weights.gltf", 0.5, ""), 1, 3);
    check_fails(2, "nodes[0] has two parents", "fxbake bake model --set file=%s -o b.png",
                changed("same_name.gltf", "s/'translation': \\[-2/'children': [0], &/"));
}

/* From 0 to 4 with level tangents. */
static void cubic_keys_follow_the_hermite_curve(void **state)
{
    (void)state;
    const double t = 0.25;
    check_near(test_find_patch(baked(FILES "move_cubic.gltf", t, ""), 3).x,
               40 + 10 * 4 * (3 * t * t - 2 * t * t * t), 0.2);
}

/* Whichever the file lists first, and where two cross. */
static void see_through_surfaces_are_drawn_in_depth_order(void **state)
{
    (void)state;
    test_write_text("a.mtl", "newmtl red\nKd 1 0 0\nd 0.5\nnewmtl green\nKd 0 1 0\nd 0.5\nnewmtl "
                             "blue\nKd 0 0 1\nd 0.5\n");
    test_write_text("a.obj",
                    "mtllib a.mtl\n"
                    "v -2 -2 3\nv 2 -2 3\nv 2 0 3\nv -2 0 3\nusemtl blue\nf 1 2 3 4\n"
                    "v -2 -2 1\nv 2 -2 -1\nv 2 2 -1\nv -2 2 1\nusemtl red\nf 5 6 7 8\n"
                    "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nusemtl green\nf 9 10 11 12\n");
    const struct test_picture picture = baked("a.obj", 0, "--alpha premultiplied");
    for (int x = 21; x < 59; x += x == 38 ? 3 : 1) {
        const double red = x < 40 ? 127.5 : 63.75, green = 191.25 - red;
        for (int y = 21; y < 39; y++) {
            check_pixel(picture, x, y, red, green, 0, 191.25);
            check_pixel(picture, x, y + 20, red / 2, green / 2, 127.5, 223.1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(quantised_and_normalised_accessors_are_read),
        TEST(colours_and_emission_mix_in_linear_light),
        TEST(nodes_skins_and_weights_move_what_they_name),
        TEST(cubic_keys_follow_the_hermite_curve),
        TEST(see_through_surfaces_are_drawn_in_depth_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

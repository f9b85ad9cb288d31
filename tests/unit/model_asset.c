#include "asset/model/pose.h"
#include "support/models.h"

#include <cglm/cglm.h>
#include <sys/stat.h>

static const char TEXTURED[] = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                               "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

static struct fxb_load *new_load(void)
{
    struct fxb_load *load = FXB_NEW(test_arena(), struct fxb_load, 1);
    load->arena = test_arena();
    return load;
}

static const struct fxb_model *load_with(struct fxb_load *load, const char *path,
                                         struct fxb_model_options options)
{
    const struct fxb_model *model;
    struct fxb_error err;
    check_ok(fxb_model_load(load, path, options, &model, &err), &err);
    return model;
}

static const struct fxb_model *load_model(const char *path)
{
    return load_with(new_load(), path, (struct fxb_model_options){0});
}

static const char *error_of(const char *path)
{
    const struct fxb_model *model;
    struct fxb_error err;
    check(!fxb_model_load(new_load(), path, (struct fxb_model_options){0}, &model, &err));
    assert_int_equal(err.code, FXB_BAD_INPUT);
    return test_describe(&err);
}

static struct fxb_pose *begin_rig(const char *name, double seconds)
{
    test_write_rig();
    const struct fxb_model *model = load_model("rig.gltf");
    const struct fxb_animation *animation = NULL;
    struct fxb_error err;
    if (name)
        check_ok(fxb_model_find_animation(model, name, &animation, &err), &err);
    struct fxb_pose *pose = fxb_pose_create(test_arena(), model);
    fxb_pose_begin(pose, animation, seconds);
    return pose;
}

static void turn(struct fxb_pose *pose, const char *name, const float *pivot, float radians)
{
    struct fxb_part part;
    struct fxb_error err;
    check_ok(fxb_model_find_part(test_arena(), pose->model, name, &part, &err), &err);
    fxb_pose_turn(pose, part, pivot, GLM_ZUP, radians, GLM_VEC3_ZERO);
}

/* A vertex of the first mesh. */
static void check_vertex(struct fxb_pose *pose, int index, double x, double y, double z)
{
    int node = 0;
    while (!pose->model->nodes[node].mesh)
        node++;
    fxb_pose_finish(pose);
    fxb_pose_bind(pose, node);
    struct fxb_vertex vertex;
    fxb_pose_vertex(pose, node, index, &vertex);
    glm_mat4_mulv3(pose->globals[node], vertex.position, 1, vertex.position);
    check_near(vertex.position[0], x, 1e-4);
    check_near(vertex.position[1], y, 1e-4);
    check_near(vertex.position[2], z, 1e-4);
}

static void a_skinned_vertex_is_the_weighted_mean_of_its_bones(void **state)
{
    (void)state;
    struct fxb_pose *pose = begin_rig("bend", 1.0 / 3);
    const double c = cos(M_PI / 6), s = sin(M_PI / 6);
    check_vertex(pose, 1, 0.5, 0, 0);
    check_vertex(pose, 3, (0.5 + 0.5 * c) / 2, 2 + 0.5 * s / 2, 0);
    check_vertex(pose, 5, 0.5 * c - 2 * s, 2 + 0.5 * s + 2 * c, 0);
}

static void a_time_outside_the_keys_holds_the_nearest(void **state)
{
    (void)state;
    check_vertex(begin_rig("bend", -1), 5, 0.5, 4, 0);
    check_vertex(begin_rig("bend", 9), 5, -2, 2.5, 0);
}

static void a_stepped_channel_jumps(void **state)
{
    (void)state;
    check_vertex(begin_rig("hop", 0.9), 1, 0.5, 0, 0);
    check_vertex(begin_rig("hop", 1), 1, 1.5, 0, 0);
}

static void a_morph_target_adds_its_share(void **state)
{
    (void)state;
    check_vertex(begin_rig("bulge", 0.25), 3, 0.5, 2, 0.75);
}

static void a_bone_turns_on_top_of_its_animation_and_carries_its_children(void **state)
{
    (void)state;
    struct fxb_pose *pose = begin_rig("bend", 0.5);
    turn(pose, "elbow", NULL, GLM_PI_4f);
    check_vertex(pose, 5, -2, 2.5, 0);
    turn(pose, "root", (vec3){1, 0, 0}, GLM_PIf);
    check_vertex(pose, 5, 4, -2.5, 0);
}

static void a_mesh_named_like_its_node_turns_once(void **state)
{
    (void)state;
    struct fxb_pose *pose = begin_rig(NULL, 0);
    turn(pose, "bar", (vec3){0, 0, 0}, GLM_PI_2f);
    check_vertex(pose, 5, -4, 0.5, 0);
}

static void bounds_hold_every_animation(void **state)
{
    (void)state;
    const struct fxb_bounds bounds = begin_rig(NULL, 0)->model->bounds;
    /* The bend reaches left and up, the hop right, and the bulge forward. */
    const double low[] = {-hypot(0.5, 2), 0, 0}, high[] = {2.5, 2 + hypot(0.5, 2), 3};
    for (int i = 0; i < 3; i++) {
        check_near(bounds.center[i] - bounds.half_size[i], low[i], 0.01);
        check_near(bounds.center[i] + bounds.half_size[i], high[i], 0.01);
    }
    check_near(bounds.girth, hypot((high[0] - low[0]) / 2, 1.5), 0.01);
    check_near(begin_rig(NULL, 0)->model->rest_bounds.radius, hypot(0.5, 2), 1e-5);
}

static void an_unknown_name_lists_those_that_exist(void **state)
{
    (void)state;
    const struct fxb_model *model = begin_rig(NULL, 0)->model;
    struct fxb_error err;
    const struct fxb_animation *animation;
    check(!fxb_model_find_animation(model, "bent", &animation, &err));
    check_contains(test_describe(&err), "rig.gltf");
    check_contains(test_describe(&err), "bend, hop, Rig|bulge");
    struct fxb_part part;
    check(!fxb_model_find_part(test_arena(), model, "knee", &part, &err));
    check_contains(test_describe(&err), "bar, root, elbow");
}

static void write_textured(const char *texture)
{
    mkdir("art", 0777);
    test_write_text("art/a.obj", TEXTURED);
    test_write_text("art/a.mtl", test_format("newmtl a\nmap_Kd %s\n", texture));
}

static void side_files_are_inputs_however_the_model_spells_them(void **state)
{
    (void)state;
    const char *const spellings[] = {"skin 1.png", ".\\skin 1.png", "C:\\Art\\Hero\\SKIN 1.PNG",
                                     "/home/artist/skin 1.png", "skin%201.png"};
    for (size_t i = 0; i < FXB_COUNT(spellings); i++) {
        write_textured(spellings[i]);
        test_write_png("art/skin 1.png", (struct test_picture){1, 1, (uint8_t[]){1, 2, 3, 255}});
        struct fxb_load *load = new_load();
        const struct fxb_model *model = load_with(load, "art/a.obj", (struct fxb_model_options){0});
        assert_string_equal(
            model->meshes->material->maps[FXB_MAP_COLOR].texture->file->source->path,
            "art/skin 1.png");
        assert_string_equal(load->inputs[1]->path, "art/a.mtl");
        assert_string_equal(load->inputs[load->input_count - 1]->path, "art/skin 1.png");
    }
}

static void a_missing_file_is_named(void **state)
{
    (void)state;
    write_textured("gone.png");
    test_write_text("gone.png", "in the current folder, which is not the model's");
    check_contains(error_of("art/a.obj"), "art/a.obj: error: the texture \"gone.png\" is missing");
    load_with(new_load(), "art/a.obj", (struct fxb_model_options){.skips_textures = true});

    test_write_rig();
    remove("rig.bin");
    check_contains(error_of("rig.gltf"), "rig.gltf: error: the model needs \"rig.bin\"");

    remove("art/a.mtl");
    check_contains(error_of("art/a.obj"),
                   "art/a.obj: error: the material file \"a.mtl\" is missing");
    load_with(new_load(), "art/a.obj", (struct fxb_model_options){.skips_textures = true});
    test_write_text("art/a.obj", test_format("%sf 1 2 9\n", TEXTURED));
    check_contains(error_of("art/a.obj"), "out of range");
}

static void materials_are_found_or_the_model_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *path, *libraries, *missing;
    } cases[] = {
        {"b.obj", "mtllib red.mtl \r\n", NULL},
        {"b.obj", "mtllib C:\\Art\\RED.MTL\n", NULL},
        {"red.obj", "mtllib old_red.mtl\n", NULL},
        {"b.obj", "mtllib maps\\my old.mtl\n", "maps\\my old.mtl"},
        {"b.obj", "mtllib ./old.mtl\nmtllib red.mtl\n", "./old.mtl"},
        {"red.obj", "mtllib red.mtl\nmtllib more.mtl\n", "more.mtl"},
    };
    test_write_text("red.mtl", "newmtl a\nKd 1 0 0\n");
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        test_write_text(
            cases[i].path,
            test_format("%susemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", cases[i].libraries));
        if (cases[i].missing) {
            check_contains(error_of(cases[i].path),
                           test_format("file \"%s\" is missing", cases[i].missing));
            continue;
        }
        const struct fxb_model *model =
            load_with(new_load(), cases[i].path, (struct fxb_model_options){0});
        check(model->meshes->material->color[0] == 1 && model->meshes->material->color[1] == 0);
    }
}

static void a_broken_model_is_named(void **state)
{
    (void)state;
    const char *const files[][2] = {
        {"empty.obj", ""},
        {"words.fbx", "not a model at all, though it is long enough to be one"},
        {"cut.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": ["},
        {"index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"},
        {"lines.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n"},
        {"far.obj", "v 0 0 0\nv 1e60 0 0\nv 0 1 0\nf 1 2 3\n"},
    };
    for (size_t i = 0; i < FXB_COUNT(files); i++) {
        test_write_text(files[i][0], files[i][1]);
        check_contains(error_of(files[i][0]), test_format("%s: error: ", files[i][0]));
    }
}

static void a_model_cut_short_is_refused(void **state)
{
    (void)state;
    const char *const paths[] = {"glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "FBX/box.fbx",
                                 "X/test_cube_binary.x"};
    for (size_t i = 0; i < FXB_COUNT(paths); i++) {
        size_t size;
        const char *bytes = test_read(test_format(TEST_MODELS "%s", paths[i]), &size);
        const char *name = test_format("cut%s", strrchr(paths[i], '.'));
        test_write(name, bytes, size / 2);
        check_contains(error_of(name), name);
    }
}

static void z_up_stands_the_model_upright(void **state)
{
    (void)state;
    test_write_text("a.obj", "v 0 0 0\nv 2 0 0\nv 0 -4 6\nf 1 2 3\n");
    const struct fxb_bounds bounds =
        load_with(new_load(), "a.obj", (struct fxb_model_options){.is_z_up = true})->bounds;
    check_near(bounds.center[1], 3, 1e-5);
    check_near(bounds.center[2], 2, 1e-5);
}

static void gltf_colours_and_texture_transforms_follow_its_standard(void **state)
{
    (void)state;
    test_write("a.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0.5F, 0.25F, 1, 0, 0, 1}, 60);
    test_write_png("a.png", (struct test_picture){1, 1, (uint8_t[]){0, 0, 0, 255}});
    test_write_text(
        "a.gltf",
        test_json("{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
                  " 'extensionsUsed': ['KHR_texture_transform'], 'nodes': [{'mesh': 0}],"
                  " 'meshes': [{'primitives': [{'material': 0,"
                  "   'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}}]}],"
                  " 'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0, 0, 1],"
                  "   'baseColorTexture': {'index': 0, 'extensions': {'KHR_texture_transform':"
                  "     {'offset': [0.1, 0.2], 'rotation': 0.3, 'scale': [2, 3]}}}}}],"
                  " 'textures': [{'source': 0}], 'images': [{'uri': 'a.png'}],"
                  " 'buffers': [{'uri': 'a.bin', 'byteLength': 60}],"
                  " 'bufferViews': [{'buffer': 0, 'byteLength': 60}], 'accessors': ["
                  "  {'bufferView': 0, 'type': 'VEC3', 'componentType': 5126, 'count': 3},"
                  "  {'bufferView': 0, 'type': 'VEC2', 'componentType': 5126, 'count': 3,"
                  "   'byteOffset': 36}]}"));
    const struct fxb_mesh *mesh = load_model("a.gltf")->meshes;
    check_near(mesh->material->color[0], 1.055 * pow(0.5, 1 / 2.4) - 0.055, 1e-5);
    const double u = 0.5 * 2, v = 0.25 * 3;
    vec3 uv;
    glm_mat3_mulv(mesh->material->maps[FXB_MAP_COLOR].transform,
                  (vec3){mesh->vertices[0].uv[0], mesh->vertices[0].uv[1], 1}, uv);
    check_near(uv[0], 0.1 + u * cos(0.3) + v * sin(0.3), 1e-5);
    check_near(uv[1], 0.2 - u * sin(0.3) + v * cos(0.3), 1e-5);
}

static void equal_corners_are_stored_once(void **state)
{
    (void)state;
    test_write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n");
    const struct fxb_mesh *mesh = load_model("a.obj")->meshes;
    assert_int_equal(mesh->index_count, 6);
    assert_int_equal(mesh->vertex_count, 4);
}

static void faces_with_no_normals_are_smoothed_across_slight_angles_only(void **state)
{
    (void)state;
    const double degrees[] = {20, 60};
    for (size_t i = 0; i < FXB_COUNT(degrees); i++) {
        /* A tiny ridge along y, whose first face looks along +z. */
        const double angle = degrees[i] * M_PI / 180;
        test_write_text("a.obj", test_format("v 0 0 0\nv 0 1e-9 0\nv -1e-9 0 0\nv %g 0 %g\n"
                                             "f 1 2 3\nf 1 4 2\n",
                                             1e-9 * cos(angle), -1e-9 * sin(angle)));
        check_near(load_model("a.obj")->meshes->vertices[0].normal[0], i ? 0 : sin(angle / 2),
                   1e-4);
    }
}

static void a_built_in_model_finds_its_materials_and_is_no_input(void **state)
{
    (void)state;
    struct fxb_load *load = new_load();
    const struct fxb_model *model =
        load_with(load, "builtin:/presets/models/shadow.obj", (struct fxb_model_options){0});
    assert_int_equal(model->meshes->material->alpha_mode, FXB_ALPHA_BLEND);
    assert_int_equal(load->input_count + load->notice_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_skinned_vertex_is_the_weighted_mean_of_its_bones),
        TEST(a_time_outside_the_keys_holds_the_nearest),
        TEST(a_stepped_channel_jumps),
        TEST(a_morph_target_adds_its_share),
        TEST(a_bone_turns_on_top_of_its_animation_and_carries_its_children),
        TEST(a_mesh_named_like_its_node_turns_once),
        TEST(bounds_hold_every_animation),
        TEST(an_unknown_name_lists_those_that_exist),
        TEST(side_files_are_inputs_however_the_model_spells_them),
        TEST(a_missing_file_is_named),
        TEST(materials_are_found_or_the_model_is_refused),
        TEST(a_broken_model_is_named),
        TEST(a_model_cut_short_is_refused),
        TEST(z_up_stands_the_model_upright),
        TEST(gltf_colours_and_texture_transforms_follow_its_standard),
        TEST(equal_corners_are_stored_once),
        TEST(faces_with_no_normals_are_smoothed_across_slight_angles_only),
        TEST(a_built_in_model_finds_its_materials_and_is_no_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

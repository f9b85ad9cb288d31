/* What a second bake does to Unity's files and GameMaker's strips. tests/engines reads their
 * fields. */
#include "support/cli.h"

#define BAKE "fxbake bake a.json -o a.png --meta unity "

static const char *lines_of(const char *path, const char *pattern)
{
    return check_shell("grep -E '%s' %s | tr -d ' ' | xargs", pattern, path).out;
}

static void ids_and_the_users_changes_outlast_a_change_of_frames(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell(BAKE);
    const char *ids = lines_of("a.png.meta", "^      internalID");
    check_shell(
        "sed -i 's/^guid: .*/guid: 0123456789abcdef0123456789abcdef/; s/spritePixelsToUnits: "
        "100/spritePixelsToUnits: 16/;"
        "s/textureType: 8/textureType: 0\\n  laterSetting: {x: 1}/; s/name: a_0001/name: mine/;"
        "s/pivot: .*/pivot: {x: 0.125, y: 0}/; s/$/\\r/' a.png.meta");
    check_shell("sed -i 's/guid: [0-9a-f]*/guid: 0123456789abcdef0123456789abcdef/; s/m_Events: "
                ".*/m_Events:\\n  - functionName: Boom/' a.anim");
    check_shell(BAKE "--frames 3 --fps 10");
    assert_string_equal(lines_of("a.png.meta", "^guid|ToUnits|textureType|laterS| name:| pivot"),
                        "guid:0123456789abcdef0123456789abcdef spritePixelsToUnits:16 "
                        "textureType:0 laterSetting:{x:1} "
                        "name:a_0000 pivot:{x:0.125,y:0} name:mine pivot:{x:0.125,y:0} name:a_0002 "
                        "pivot:{x:0.125,y:0}\n");
    assert_string_equal(lines_of("a.anim", "Boom|StopTime"), "m_StopTime:0.3 -functionName:Boom\n");
    check_fails(3, "", BAKE "--check");
    check_shell(BAKE "--pivot 0.5,1");
    assert_string_equal(lines_of("a.png.meta", "^      internalID"), ids);
    check_contains(test_read("a.png.meta", NULL), "pivot: {x: 0.5, y: 0}");
    check_contains(test_read("a.anim", NULL), "guid: 0123456789abcdef0123456789abcdef");
    check_shell("cp a.png.meta was; " BAKE "--pivot 0.5,1 && cmp was a.png.meta && " BAKE
                "--pivot 0.5,1 --check");
}

static void sprites_that_were_sliced_by_hand_keep_their_ids(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    test_write_text(
        "a.png.meta",
        "fileFormatVersion: 2\nguid: 11112222333344445555666677778888\nTextureImporter:\n  "
        "spriteSheet:\n    sprites:\n"
        "    - serializedVersion: 2\n      name: a_1\n      internalID: -77\n"
        "    - serializedVersion: 2\n      name: 'my own: part'\n      internalID: 5\n");
    check_shell(BAKE "--frames 2");
    check_contains(test_read("a.anim", NULL),
                   "{fileID: -77, guid: 11112222333344445555666677778888, type: 3}");
    assert_string_equal(lines_of("a.png.meta", " name:"), "name:a_0000 name:a_1 name:myown:part\n");
}

static void a_file_that_cannot_be_updated_is_refused_before_rendering(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    test_write_text("a.anim", "%YAML 1.1\n---\nAnimationClip:\n  m_PPtrCurves:\n  - attribute: "
                              "m_Sprite\n    guid: anothers\n");
    check_fails(2, "a.anim", TEST_NO_DRIVER BAKE);
    test_write_text("a.png.meta", "guid: 1\nTextureImporter:\n<<<<<<< HEAD\n  a: 1\n=======\n");
    check_fails(2, "a.png.meta:4: error: cannot update", TEST_NO_DRIVER BAKE);
    test_write_text("a.png.meta",
                    test_format("guid: 1\nTextureImporter: %s", test_repeat("[", 100000)));
    check_fails(2, "nested deeper than the limit", TEST_NO_DRIVER BAKE);
    check_fails(2, "Unity cannot make sprites of a .webp",
                "fxbake bake a.json -o b.webp --meta unity");
}

static void textures_of_one_name_have_their_own_guids_wherever_the_project_lies(void **state)
{
    (void)state;
    test_write_counter("a.json", "");
    check_shell("for f in p/Assets/x p/Assets/y q/Assets/x; do fxbake bake a.json -o $f/a.png "
                "--meta unity; done");
    check_shell("cmp p/Assets/x/a.png.meta q/Assets/x/a.png.meta && ! cmp p/Assets/x/a.png.meta "
                "p/Assets/y/a.png.meta");
}

static void each_clip_has_one_strip_and_one_animation(void **state)
{
    (void)state;
    test_write_counter("a.json", "'variants': {'x': {}, 'y:z': {'level': 7}}");
    check_shell("fxbake bake a.json -o out/a.png --meta gamemaker,unity && fxbake bake a.json -o "
                "out/a.png --meta gamemaker,unity --frames 2 --fps 10");
    assert_string_equal(test_files("out"),
                        "a.png a.png.meta a_x.anim a_x_strip2.png a_y_z.anim a_y_z_strip2.png ");
    check_pixel(test_read_png("out/a_y_z_strip2.png"), 8, 7, 10, 7, 0, 255);
    check_fails(2, "wider than the limit",
                "fxbake bake a.json -o b.png --meta gamemaker --frames 3000");
}

static void a_removed_clips_files_go_unless_they_were_edited(void **state)
{
    (void)state;
    static const char bake[] = "fxbake bake a.json -o out/a.png --meta gamemaker,unity";
    test_write_counter("a.json", "'variants': {'x': {}, 'y': {}, 'z': {}}");
    /* Beside them lie another sheet's files, and an animation that the user made of this one. */
    check_shell(
        "%s && fxbake bake a.json --clip y -o out/a_b.png --meta gamemaker,unity && cd out && "
        "cp a_x.anim a_mine.anim && sed -i 's/$/\\r/' a_y.anim && "
        "sed -i 's/m_Events: .*/m_Events: [{functionName: Boom}]/' a_z.anim",
        bake);
    test_write_counter("a.json", "'variants': {'x': {}, 'w': {}}");
    const char *said = check_shell("%s", bake).err;
    check_contains(said, "a_z.anim is no longer part of");
    check(!strstr(said, "a_mine"));
    check_files(
        "out", "a.png a.png.meta a_b.anim a_b.png a_b.png.meta a_b_strip6.png a_mine.anim a_w.anim "
               "a_w_strip6.png a_x.anim a_x_strip6.png a_z.anim ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ids_and_the_users_changes_outlast_a_change_of_frames),
        TEST(sprites_that_were_sliced_by_hand_keep_their_ids),
        TEST(a_file_that_cannot_be_updated_is_refused_before_rendering),
        TEST(textures_of_one_name_have_their_own_guids_wherever_the_project_lies),
        TEST(each_clip_has_one_strip_and_one_animation),
        TEST(a_removed_clips_files_go_unless_they_were_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Baking over what version 0.1.0 wrote. Its files are in upgrade.tar.gz, from these commands. */
#include "support/cli.h"

#define BAKE "fxbake bake a.json "
#define PAGES " --max-size 16 --normal-map"

static const char *const commands[] = {
    BAKE "-o all/s.png --meta json,phaser,aseprite,godot,libgdx,starling,css,c" PAGES,
    BAKE "-o css/s.webp --meta css" PAGES,
    BAKE "-o libgdx/s.tga --meta libgdx" PAGES,
    BAKE "-o starling/s.dds --meta starling" PAGES,
    BAKE "-o none/s.webp --meta '[]'" PAGES,
    BAKE "-o small/s.png --compression small" PAGES,
    BAKE "-o frames/ --stamp st --depfile st.d",
    BAKE "-o shards/ --shard 0/2 --alpha premultiplied",
    BAKE "-o shards/ --shard 1/2 --alpha premultiplied",
    "fxbake bake mana-orb --at 0 --density 0.05 -o orb.png --depfile orb.d",
    "fxbake pack packed/a_*.png -o packed/s.webp",
    "fxbake pack packed/a_*.png -o packed/t.png --meta godot",
};

static void unpack(void)
{
    test_write_counter("a.json", "");
    check_shell("tar -xzf '" FXB_SOURCE_DIR "/tests/cli/upgrade.tar.gz'");
}

static void each_command_runs_again_without_force(void **state)
{
    (void)state;
    for (int has_crlf = 0; has_crlf < 2; has_crlf++) {
        unpack();
        const char *files = test_files(".");
        if (has_crlf)
            check_shell("find . -type f ! -name '*.png' ! -name '*.webp' ! -name '*.tga' "
                        "! -name '*.dds' | xargs sed -i 's/$/\\r/'");
        for (size_t i = 0; i < FXB_COUNT(commands); i++)
            check(!strstr(check_shell("%s", commands[i]).err, "notice"));
        check_shell("rm all/s.sprite3d.tres"); /* which 0.1.0 lacked */
        check_files(".", files);
    }
}

static void its_leftovers_are_named_and_kept(void **state)
{
    (void)state;
    unpack();
    const char *files = test_files(".");
    check_fails(0, "frames/a_0004.png is no longer part of", BAKE "-o frames/ --frames 4");
    check_fails(0, "css/s.page1.webp is no longer part of", BAKE "-o css/s.webp --meta css");
    check_files(".", files);
}

static void its_shards_still_pack(void **state)
{
    (void)state;
    unpack();
    check_shell("fxbake pack shards -o s.png --columns 6 --alpha premultiplied");
    check_pixel(test_read_png("s.png"), 5 * 8, 0, 50, 100, 0, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_command_runs_again_without_force),
        TEST(its_leftovers_are_named_and_kept),
        TEST(its_shards_still_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

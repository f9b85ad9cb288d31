/* What users kept from version 0.1.0. upgrade.tar.gz has the files that it wrote for `commands`,
 * and upgrade_sources.tar.gz its presets, its effects and the examples of its manual. */
#include "support/cli.h"

#include <cJSON.h>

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
        check_shell("rm all/s.sprite3d.tres */*.import"); /* which 0.1.0 lacked */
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

static void unpack_sources(void)
{
    check_shell("tar -xzf '" FXB_SOURCE_DIR "/tests/cli/upgrade_sources.tar.gz'");
}

static void its_documents_and_manifests_open(void **state)
{
    (void)state;
    unpack_sources();
    /* examples.json has a clip for each effect, with the parameters that it needs. */
    check_shell(
        "sed -E 's|(\"effect\": \")([a-z-]+)|\\1./effects/\\2|g' manual/examples.json > old.json");
    check_contains(test_read("old.json", NULL), "./effects/quad");
    const char *said =
        check_shell("fxbake validate old.json presets/*.json manual/*.json manual/*/*.json").err;
    check_shell("fxbake show effects/terrain/effect.json");
    check_contains(said, "validated 64 sources");
    check(!strstr(said, "notice"));
    check_shell("cd manual && fxbake validate */*.frag */*.fx */neon */pulse */radar && "
                "fxbake validate */ghost --set file=builtin:/presets/models/hero.obj");
}

static void check_layer_names(const cJSON *old, const char *today)
{
    for (const cJSON *item = old->child; item; item = item->next) {
        if (item->string && strcmp(item->string, "name") == 0)
            check_contains(today, test_format("\"name\": \"%s\"", item->valuestring));
        check_layer_names(item, today);
    }
}

static cJSON *parse_with_comments(const char *text)
{
    char *copy = test_format("%s", text);
    cJSON_Minify(copy);
    cJSON *json = cJSON_Parse(copy);
    check(json);
    return json;
}

/* --set and extends reach a preset through the names of its vars and layers. */
static void its_presets_keep_their_names(void **state)
{
    (void)state;
    unpack_sources();
    char *paths = test_format("%s", check_shell("find presets -name '*.json'").out);
    for (const char *path; *(path = strsep(&paths, "\n"));) {
        const char *text = test_read(test_format(FXB_SOURCE_DIR "/%s", path), NULL);
        cJSON *old = parse_with_comments(test_read(path, NULL)), *today = parse_with_comments(text);
        check_layer_names(old, text);
        const cJSON *vars = cJSON_GetObjectItem(old, "vars");
        for (const cJSON *var = vars ? vars->child : NULL; var; var = var->next)
            if (!cJSON_HasObjectItem(cJSON_GetObjectItem(today, "vars"), var->string))
                test_fail("the var %s is gone from %s", var->string, path);
        cJSON_Delete(old);
        cJSON_Delete(today);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_command_runs_again_without_force),
        TEST(its_leftovers_are_named_and_kept),
        TEST(its_shards_still_pack),
        TEST(its_documents_and_manifests_open),
        TEST(its_presets_keep_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What must hold for every preset, present and future. */
#include "doc/document.h"
#include "effect/effect.h"
#include "support/pictures.h"
#include "support/render.h"

#include <glob.h>

enum { LONGEST_LINE = 110 };

static bool is_blank(struct test_picture picture)
{
    const size_t size = 4 * (size_t)picture.width * (size_t)picture.height;
    return !picture.pixels[0] && memcmp(picture.pixels, picture.pixels + 1, size - 1) == 0;
}

static void check_clip(const char *name, int index)
{
    const struct test_clip clip = test_open(name, index, 1);
    const struct fxb_settings *settings = &clip.document->settings;
    const int frames = settings->frames, middle = frames * 2 / 5;
    struct test_picture *all = FXB_NEW(test_arena(), struct test_picture, frames);
    double roughest = 0;
    for (int i = 0; i < frames; i++) {
        all[i] = test_draw(clip, i, true);
        roughest = i ? fmax(roughest, test_compare(all[i - 1], all[i]).mean) : 0;
    }
    check(!is_blank(all[middle]));
    check(frames == 1 || roughest > 0);
    if (settings->loop != FXB_LOOP_OFF)
        check_near(test_compare(all[frames - 1], all[0]).mean, 0, 1.25 * roughest);

    check_same(test_draw(test_open(name, index, 1), middle, true), all[middle], 0);
    const struct test_picture reduced =
        test_reduce(test_draw(test_open(name, index, 2), middle, true), 2);
    check_near(test_compare(reduced, all[middle]).mean, 0, 1.5);
}

/* A simulation is checked on a coarse grid, since the finest take seconds each. */
static const char *quickened(const char *name)
{
    const bool is_simulated =
        fxb_json_get(test_open(name, 0, 1).document->settings.vars, "resolution");
    return is_simulated ? test_format("{'extends': '%s', 'vars': {'resolution': 20}}", name) : name;
}

static void check_preset(void **state)
{
    const char *name = *state;
    for (const char *const *effect = fxb_effect_names(test_arena()); *effect; effect++)
        assert_string_not_equal(name, *effect);
    check(test_open(name, 0, 1).document->settings.description);
    name = quickened(name);
    const struct fxb_document *document = test_open(name, 0, 1).document;
    check_clip(name, document->clip_count / 2);
    for (int i = 0; i < document->clip_count; i++)
        check(!is_blank(
            test_draw(test_open(name, i, 1), floor(document->settings.frames * 0.4), true)));
}

/* Layers also stand in vars, masks and parameters. One that changes an inherited layer may have
 * only a name, so it is known by the list that it is in. */
static void check_described(const char *path, const struct fxb_json *json, bool is_listed)
{
    const bool is_layer = (is_listed && json->type == FXB_JSON_OBJECT) ||
                          fxb_json_get(json, "effect") || fxb_json_get(json, "use") ||
                          fxb_json_get(json, "layers");
    if (is_layer && !fxb_json_get(json, "description"))
        test_fail("%s: this layer has no description: %.80s", path,
                  json->source->bytes + json->offset);
    for (int i = 0; i < json->count; i++)
        check_described(path, json->items[i], json->key && strcmp(json->key, "layers") == 0);
}

static void check_line_lengths(const char *path, const char *text)
{
    for (int line = 1; *text; line++) {
        const size_t length = strcspn(text, "\n");
        if (length > LONGEST_LINE)
            test_fail("%s:%d: the line has over %d columns", path, line, LONGEST_LINE);
        text += length + (text[length] == '\n');
    }
}

/* Presets are examples to learn from. */
static void presets_are_readable(void **state)
{
    (void)state;
    glob_t found;
    check(glob(FXB_SOURCE_DIR "/presets/{,parts/}*.json", GLOB_BRACE, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct fxb_load load = {.arena = test_arena()};
        const struct fxb_json *json;
        struct fxb_error err;
        check_ok(fxb_json_load(&load, path, &json, &err), &err);
        check_described(path, json, false);
        check_line_lengths(path, json->source->bytes);
    }
    globfree(&found);
}

int main(void)
{
    struct CMUnitTest *tests = NULL;
    size_t count = 0;
    *FXB_APPEND(test_arena(), tests, count) = (struct CMUnitTest)TEST(presets_are_readable);
    for (const char *const *name = fxb_preset_names(test_arena()); *name; name++)
        *FXB_APPEND(test_arena(), tests, count) = (struct CMUnitTest){
            .name = *name, .test_func = check_preset, .initial_state = (void *)*name};
    return count == 1 || _cmocka_run_group_tests("presets", tests, count, NULL, NULL);
}

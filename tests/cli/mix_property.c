/* Random mixes of retiming, repeats, tiles, loops, filters, particles, simulations and maps.
 * However a bake is cut up or laid out, it has the same pixels, and a loop has no seam.
 *
 * `cli_mix_property FIRST LAST` tries those seeds in place of the usual ones. */
#include "support/cli.h"
#include "support/render.h"

enum { DOCUMENTS = 5, FRAMES = 6 };

/* In these, <a|b> is a choice, and may nest. All that is animated is written so that it can loop.
 */
#define WAVE "sin(tau * progress)"
#define SPRAY "'life': <0.3|0.9>, 'size': 7, 'color': ['gold', 'red'], 'speed': 30"

static const char generators[] =
    "<'effect': 'shape', 'rect': [<3|-4|2.5>, 4, 11, 9], 'params': {'color': <'teal'|'#f808'>}"
    "|'effect': 'shape', 'params': {'kind': 'star', 'inner': '0.5 + 0.3 * " WAVE "'}"
    "|'effect': 'noise', 'opacity': 0.5, 'params': {'size': 8, 'speed': <0|1>}"
    "|'effect': 'particles', 'params': {" SPRAY ", 'rate': <20|'20 + 15 * " WAVE "'>}"
    "|'effect': 'particles', 'params': {" SPRAY ", 'sprite': 'smoke'}"
    "|'effect': './ink.json'"
    "|'use': './used.json'>";

static const char simulations[] =
    "<'effect': 'particles', 'params': {" SPRAY ", 'gravity': 90, 'floor': 14}"
    "|'effect': 'gas', 'params': {'resolution': 8, 'detail': 1, 'rate': 14, 'emitters': "
    "[{'radius': 4, 'smoke': 1, 'heat': 1}]}"
    "|'effect': 'splash', 'params': {'resolution': 12, 'rate': 14, 'emitters': [{'radius': 3}]}"
    "|'layers': [{'name': 'sparks', 'effect': 'particles', 'params': {" SPRAY ", 'rate': 8}}, "
    "{'effect': 'particles', <|'speed': 2, |'step': 2, >'params': {" SPRAY
    ", 'parent': '@sparks', 'burst': 2}}]>";

static const char filters[] = "<'effect': 'blur', 'params': {'radius': <1|'2 + " WAVE "'>}"
                              "|'effect': 'glow'"
                              "|'effect': 'displace', 'params': {'size': 8, 'strength': 2}"
                              "|'effect': 'color', 'params': {'hue': '90 * " WAVE "'}"
                              "|'effect': './echo.json'>";

static const char layer_keys[] =
    "<|||, 'speed': <2|-1|0.7|'1 + " WAVE "'>"
    "|, 'time': <0.25|'duration - t'|'t + 0.2 * " WAVE "'|'t + 0.25'>>"
    "<||||, 'step': <2|3>>"
    "<|||, 'offset': <[9, 0.5]|['9 * " WAVE "', 3]>|, 'rotation': <30|'360 * progress'>"
    "|, 'repeat': <2|3>, 'offset': ['7 * index', '2 * index * " WAVE "']>"
    "<||||||, 'begin': 0.15, 'end': 0.45|, 'visible': 'step(0.3, fract(progress + 0.6))'>"
    "<|||||, 'blend': <'add'|'multiply'|'difference'>>"
    "<|||||||, 'mask': {'effect': 'shape', 'rotation': '360 * progress'<|, 'step': 2>}>";

static const char document_keys[] =
    "'loop': <false|true|true|'crossfade'><||, 'tile': <true|'x'>><||, 'motion_blur': <2|3>>"
    "<|||, 'density': <2|0.5>><||||, 'supersample': 2><||||, 'background': '#203040'>"
    "<|||||, 'color_space': 'linear'>";

static const char options[] =
    "<|--maps motion --motion-scale 0.25|--maps <normal|six-way|emissive,depth>"
    "|--maps normal,motion --motion-scale 0.1> <--bleed 0|--alpha premultiplied><||| --bits 16>";

/* Copies text up to the end of one alternative, and returns that end. `out` may be NULL. */
static const char *expand(const char *text, uint64_t *seed, struct fxb_buffer *out)
{
    for (; *text && *text != '|' && *text != '>'; text++) {
        if (*text != '<') {
            if (out)
                fxb_buffer_add(out, text, 1);
            continue;
        }
        int count = 0;
        const char *end = text;
        for (; *end != '>'; count++)
            end = expand(end + 1, seed, NULL);
        for (int skipped = out ? test_random(seed, count) : 0; skipped > 0; skipped--)
            text = expand(text + 1, seed, NULL);
        if (out)
            expand(text + 1, seed, out);
        text = end;
    }
    return text;
}

static const char *pick(const char *choices, uint64_t *seed)
{
    struct fxb_buffer text = {0};
    expand(choices, seed, &text);
    return fxb_buffer_finish(&text, test_arena());
}

static const char *random_layers(uint64_t *seed, int depth)
{
    const char *layers = "";
    for (int i = 0, count = 1 + test_random(seed, 3 - depth); i < count; i++) {
        const int kind = test_random(seed, 4);
        const char *content = kind == 0 && depth < 2
                                  ? test_format("'layers': [%s]", random_layers(seed, depth + 1))
                                  : pick(kind > 1 && i ? filters : generators, seed);
        layers = test_format("%s{%s%s},\n", layers, content, pick(layer_keys, seed));
    }
    return layers;
}

static const char *random_document(uint64_t *seed, bool has_simulation)
{
    const char *keys = pick(document_keys, seed);
    const char *content = pick(simulations, seed), *own = pick(layer_keys, seed);
    return test_json(test_format("{'size': [24, 16], 'frames': %d, 'fps': 10, %s,\n"
                                 " 'layers': [%s%s]}\n",
                                 FRAMES, keys,
                                 has_simulation ? test_format("{%s%s},\n", content, own) : "",
                                 random_layers(seed, 0)));
}

/* A simulation that is quick to compile and closes its loop, a filter with feedback, and a loop. */
static void write_parts(void)
{
    test_write_text("ink.frag",
                    "vec4 effect(vec2 p) {\n"
                    "    float drop = step(distance(p, vec2(4 + fx_step % 5 * 4, 8)), 4.0);\n"
                    "    return mix(fx_read(t_ink, p), vec4(0, drop, drop, drop), 0.3);\n}\n"
                    "vec4 show(vec2 p) { return fx_read(t_ink, p); }\n");
    test_write_text("ink.json",
                    test_json("{'state': {'rate': 25, 'preroll': 1}, 'targets': {'ink': {'keep': "
                              "true}}, 'steps': [{'fragment': 'ink.frag', 'target': 'ink'}], "
                              "'passes': [{'fragment': 'ink.frag', 'entry': 'show'}]}"));
    test_write_text("echo.frag",
                    "vec4 effect(vec2 p) { return mix(fx_input(p), fx_read(t_echo, p), 0.5); }\n"
                    "vec4 show(vec2 p) { return fx_read(t_echo, p); }\n");
    test_write_text("echo.json",
                    test_json("{'kind': 'filter', 'targets': {'echo': {'keep': true}}, 'passes': "
                              "[{'fragment': 'echo.frag', 'target': 'echo'}, "
                              "{'fragment': 'echo.frag', 'entry': 'show'}]}"));
    test_write_text("used.json",
                    test_json("{'size': [24, 16], 'frames': 4, 'fps': 10, 'loop': true, 'layers': "
                              "[{'effect': 'shape', 'rect': ['8 + 8 * " WAVE "', 2, 6, 6]}]}"));
}

struct trial {
    uint64_t seed;
    const char *bake; /* the command, without its outputs */
    const char *documents[DOCUMENTS];
};

static void check_trial(const struct trial *trial, int index, bool holds, const char *claim)
{
    if (!holds)
        test_fail("seed %d, %s: %s\n%d.json: %s", (int)trial->seed, trial->bake, claim, index,
                  trial->documents[index]);
}

/* Each file of the folder, maps too, must have the bytes of the full bake's. */
static void check_part(const struct trial *trial, const char *folder, int frames)
{
    for (int i = 0; i < DOCUMENTS; i++) {
        const struct test_run run =
            test_shell("cd %s/%d && test $(ls | grep -c '^[0-9].png') = %d && "
                       "for f in *; do cmp $f ../../full/%d/$f || exit; done",
                       folder, i, frames, i);
        check_trial(trial, i, run.status == 0, test_format("%s: %s", folder, run.out));
    }
}

/* A sheet keeps motion only round what shows. */
static bool is_cell(struct test_picture sheet, int index, int frame, const char *ending)
{
    const struct test_picture want =
        test_read_png(test_format("full/%d/%d%s", index, frame, ending));
    const struct test_picture color = test_read_png(test_format("full/%d/%d.png", index, frame));
    bool is_same = sheet.width == FRAMES * want.width && sheet.height == want.height;
    for (int y = 0; is_same && y < want.height; y++)
        for (int x = 0; x < want.width; x++)
            is_same &=
                !memcmp(test_pixel(sheet, frame * want.width + x, y), test_pixel(want, x, y), 4) ||
                (strstr(ending, "motion") && !test_pixel(color, x, y)[3]);
    return is_same;
}

static void check_sheet(const struct trial *trial, const char *folder, int index)
{
    char *endings = test_format("%s", check_shell("ls full/%d | sed -n s/^0//p", index).out);
    check(endings[0]);
    for (const char *ending; *(ending = strsep(&endings, "\n"));) {
        const char *path = test_format("%s/%d%s", folder, index, ending);
        const struct test_picture sheet = test_read_png(path);
        for (int frame = 0; frame < FRAMES; frame++)
            check_trial(trial, index, is_cell(sheet, index, frame, ending),
                        test_format("cell %d of %s is not that frame", frame, path));
    }
}

static bool has_feedback(const struct trial *trial, int index)
{
    return strstr(trial->documents[index], "echo");
}

static double jump_into(struct test_clip clip, double before, int frame)
{
    const struct test_picture early = test_draw(clip, before - 0.02, true);
    return test_compare(early, test_draw(clip, frame, true)).mean;
}

/* Steps and cuts make jumps anywhere, so the one at the seam is measured against the others. */
static void check_seam(const struct trial *trial, int index)
{
    const struct test_clip clip = test_open(test_format("%d.json", index), 0, 1);
    double usual = 0;
    for (int frame = 1; frame < FRAMES; frame++)
        usual = fmax(usual, jump_into(clip, frame, frame));
    /* Retimed feedback may change on a frame at the seam alone. */
    const double seam = has_feedback(trial, index) ? 0 : jump_into(clip, FRAMES, 0);
    check_trial(trial, index, seam <= 0.5 + 4 * usual,
                test_format("it jumps by %.2f at its seam, and elsewhere by %.2f", seam, usual));
    const double drift = test_compare(test_draw(clip, FRAMES, true), test_draw(clip, 0, true)).mean;
    check_trial(trial, index, drift < 0.5,
                test_format("the frame after the last is %.2f from the first", drift));
}

static void any_part_or_layout_has_the_same_pixels(void **state)
{
    struct trial trial = {.seed = *(uint64_t *)*state};
    uint64_t seed = trial.seed * 7919;
    write_parts();
    /* The built-in simulations take seconds to compile. */
    for (int i = 0; i < DOCUMENTS; i++)
        test_write_text(test_format("%d.json", i),
                        trial.documents[i] = random_document(&seed, i == 0 && trial.seed % 2));
    const char *flags = pick(options, &seed);
    trial.bake = test_format("fxbake bake [0-9].json -q %s", flags);
    check_shell("%s -o 'full/{name}/%%d.png' -o 'sheets/{name}.png' --columns %d", trial.bake,
                FRAMES);

    const int first = test_random(&seed, FRAMES), count = 1 + test_random(&seed, FRAMES - first);
    check_shell("%s --range %d-%d -o 'range/{name}/%%d.png'", trial.bake, first, first + count - 1);
    check_part(&trial, "range", count);
    for (int shards = 2 + test_random(&seed, 2), i = shards; i-- > 0;)
        check_shell("%s --shard %d/%d -o 'shards/{name}/%%d.png'", trial.bake, i, shards);
    check_part(&trial, "shards", FRAMES);

    for (int i = 0; i < DOCUMENTS; i++) {
        check_sheet(&trial, "sheets", i);
        check_shell("fxbake pack shards/%d -q %s -o packed/%d.png --columns %d", i, flags, i,
                    FRAMES);
        check_sheet(&trial, "packed", i);
        /* Feedback starts from nothing, so only a crossfade closes it. */
        const char *text = trial.documents[i];
        if (strstr(text, "crossfade") ||
            (strstr(text, "\"loop\": true") && !has_feedback(&trial, i)))
            check_seam(&trial, i);
    }
}

int main(int argc, char **argv)
{
    const uint64_t last = argc > 2 ? strtoull(argv[2], NULL, 10) : 3;
    int failed = 0;
    for (uint64_t seed = argc > 2 ? strtoull(argv[1], NULL, 10) : 2; seed <= last; seed++) {
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate_setup_teardown(
            any_part_or_layout_has_the_same_pixels, test_enter_folder, NULL, &seed)};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failed != 0;
}

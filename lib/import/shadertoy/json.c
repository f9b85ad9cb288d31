/* Reads a Shadertoy shader from the site's export, or from its API's {"Shader": ...}. */
#include "import/dialects.h"

#include "base/path.h"
#include "import/shadertoy/shadertoy.h"

#include <string.h>

enum { MOST_PASSES = 16 }; /* the site has eight tabs */

/* The export is one shader, or a list of them, which may stand under "shaders". */
static const struct fxb_json *shaders_in(const struct fxb_json *json)
{
    const struct fxb_json *inner = fxb_json_get(json, "Shader");
    inner = inner ? inner : fxb_json_get(json, "shaders");
    return inner ? inner : json;
}

static const struct fxb_json *first_shader(const struct fxb_json *json)
{
    json = shaders_in(json);
    return fxb_json_is(json, FXB_JSON_ARRAY) && json->count ? json->items[0] : json;
}

bool fxb_is_shadertoy_json(const struct fxb_json *json)
{
    return fxb_json_get(first_shader(json), "renderpass") != NULL;
}

/* The two shapes differ in some keys. "" when there is no such string. */
static const char *text_of(const struct fxb_json *object, const char *key, const char *other_key)
{
    const struct fxb_json *json = fxb_json_get(object, key);
    if (!json && other_key)
        json = fxb_json_get(object, other_key);
    return json && json->type == FXB_JSON_STRING ? json->string : "";
}

/* The tab that an input's or output's id stands for; -1 for any other id. */
static int tab_with_id(const struct fxb_json *id)
{
    static const struct {
        const char *text;
        int number;
    } ids[] = {{"4dXGR8", 257}, {"XsXGR8", 258}, {"4sXGR8", 259}, {"XdfGR8", 260}, {"4dX3Rr", 41}};
    for (int i = 0; id && i < (int)FXB_COUNT(ids); i++)
        if (id->type == FXB_JSON_STRING ? strcmp(id->string, ids[i].text) == 0
                                        : id->number == ids[i].number)
            return i;
    return -1;
}

static int tab_of_pass(const struct fxb_json *pass)
{
    const char *type = text_of(pass, "type", NULL), *name = text_of(pass, "name", NULL);
    if (strcmp(type, "image") == 0)
        return FXB_TOY_IMAGE;
    if (strcmp(type, "cubemap") == 0)
        return FXB_TOY_CUBE_A;
    if (strcmp(type, "buffer") != 0)
        return -1;
    const struct fxb_json *outputs = fxb_json_get(pass, "outputs");
    const int tab =
        outputs && outputs->count ? tab_with_id(fxb_json_get(outputs->items[0], "id")) : -1;
    if (tab >= 0 || !*name)
        return tab;
    const char letter = name[strlen(name) - 1];
    return letter >= 'A' && letter <= 'D' ? letter - 'A' : -1;
}

static bool same_id(const struct fxb_json *a, const struct fxb_json *b)
{
    return a && b && a->type == b->type &&
           (a->type == FXB_JSON_STRING ? strcmp(a->string, b->string) == 0
                                       : a->number == b->number);
}

/* The pass that writes the id. A shader may also read one of the site's that it does not have. */
static int tab_of_input(const struct fxb_json *passes, const struct fxb_json *id)
{
    for (int i = 0; i < passes->count; i++) {
        const struct fxb_json *outputs = fxb_json_get(passes->items[i], "outputs");
        const int tab = tab_of_pass(passes->items[i]);
        if (outputs && outputs->count && same_id(fxb_json_get(outputs->items[0], "id"), id) &&
            tab != FXB_TOY_IMAGE)
            return tab;
    }
    return tab_with_id(id);
}

static void read_sampler(const struct fxb_json *sampler, struct fxb_toy_input *input)
{
    const char *filter = text_of(sampler, "filter", NULL);
    const struct fxb_json *flip = fxb_json_get(sampler, "vflip");
    input->sampling.filter = strcmp(filter, "nearest") == 0  ? FXB_FILTER_NEAREST
                             : strcmp(filter, "mipmap") == 0 ? FXB_FILTER_MIPMAP
                                                             : FXB_FILTER_LINEAR;
    input->sampling.wrap[0] = input->sampling.wrap[1] =
        strcmp(text_of(sampler, "wrap", NULL), "repeat") == 0 ? FXB_WRAP_REPEAT : FXB_WRAP_CLAMP;
    if (flip)
        input->flip =
            flip->type == FXB_JSON_STRING ? strcmp(flip->string, "true") == 0 : flip->number != 0;
}

/* A copy of a linked picture that the user has put beside the export. */
static const struct fxb_json *local_copy(struct fxb_load *load, const struct fxb_json *place,
                                         const char *link)
{
    struct fxb_arena *arena = load->arena;
    const struct fxb_json *file =
        fxb_json_new_string(arena, fxb_format(arena, "./%s", fxb_path_name(link)), place);
    const bool is_picture = fxb_path_ends_with(link, ".png") || fxb_path_ends_with(link, ".jpg");
    return is_picture && fxb_load_look_for(load, fxb_json_path(arena, file)) ? file : NULL;
}

static bool read_input(struct fxb_load *load, const struct fxb_json *passes,
                       const struct fxb_json *json, struct fxb_toy_tab *tab, struct fxb_error *err)
{
    const struct fxb_json *channel = fxb_json_get(json, "channel");
    if (!fxb_json_is(channel, FXB_JSON_NUMBER) || channel->number < 0 ||
        channel->number >= FXB_TOY_CHANNELS)
        return fxb_json_reject(err, json, "an input needs a \"channel\" from 0 to 3");
    struct fxb_toy_input *input = &tab->inputs[(int)channel->number];
    const char *type = text_of(json, "ctype", "type"), *link = text_of(json, "filepath", "src");
    *input = fxb_toy_picture(); /* of two for one channel, the last stands whole */
    read_sampler(fxb_json_get(json, "sampler"), input);
    input->shape = strcmp(type, "cubemap") == 0  ? FXB_TOY_CUBE
                   : strcmp(type, "volume") == 0 ? FXB_TOY_VOLUME
                                                 : FXB_TOY_FLAT;
    input->tab = tab_of_input(passes, fxb_json_get(json, "id"));

    if (strcmp(type, "buffer") == 0 ||
        (input->shape == FXB_TOY_CUBE && input->tab == FXB_TOY_CUBE_A)) {
        input->feed = FXB_TOY_TAB;
        return input->tab >= 0 || fxb_json_reject(err, json, "no pass writes this input's \"id\"");
    }
    if (strcmp(type, "keyboard") == 0) {
        input->feed = FXB_TOY_KEYBOARD;
    } else if (strncmp(type, "music", 5) == 0 || strcmp(type, "mic") == 0) {
        input->feed = FXB_TOY_SOUND;
    } else if (strcmp(type, "webcam") != 0) {
        input->link = *link ? link : NULL;
        input->file = input->shape == FXB_TOY_FLAT ? local_copy(load, json, link) : NULL;
    }
    return true;
}

/* Errors name the tab, and a line within it. */
static bool read_code(struct fxb_arena *arena, const struct fxb_json *pass, const char *tab,
                      const struct fxb_source **out, struct fxb_error *err)
{
    const struct fxb_json *code = fxb_json_get(pass, "code");
    if (!fxb_json_is(code, FXB_JSON_STRING))
        return fxb_json_reject(err, pass, "a pass needs its \"code\"");
    if (*out)
        return fxb_json_reject(err, pass, "there is already a pass for %s", tab);
    char *text = fxb_arena_alloc(arena, strlen(code->string) + 1, 1), *to = text;
    for (const char *from = code->string; *from; from++)
        if (*from != '\r')
            *to++ = *from;
    *out = fxb_source_from_text(arena, fxb_format(arena, "%s (%s)", pass->source->path, tab),
                                pass->source->folder, text);
    return true;
}

static bool read_passes(struct fxb_load *load, const struct fxb_json *passes,
                        struct fxb_toy_tab *tabs, struct fxb_error *err)
{
    const struct fxb_source *common = NULL;
    if (passes->count > MOST_PASSES)
        return fxb_json_reject(err, passes, "there are more than the limit of %d", MOST_PASSES);
    for (int i = 0; i < passes->count; i++) {
        const struct fxb_json *pass = passes->items[i], *inputs = fxb_json_get(pass, "inputs");
        const char *type = text_of(pass, "type", NULL);
        const int tab = tab_of_pass(pass);
        if (strcmp(type, "common") == 0 && !read_code(load->arena, pass, "Common", &common, err))
            return false;
        if (strcmp(type, "common") == 0 || strcmp(type, "sound") == 0)
            continue;
        if (tab < 0)
            return fxb_json_reject(
                err, pass, "this pass is none of Image, Common, Buffer A to D, Cube A and Sound");
        if (!read_code(load->arena, pass, fxb_toy_tab_names[tab], &tabs[tab].code, err))
            return false;
        for (int k = 0; k < FXB_TOY_CHANNELS; k++) {
            tabs[tab].inputs[k] = fxb_toy_picture();
            tabs[tab].inputs[k].is_empty = true;
        }
        for (int k = 0; inputs && k < inputs->count; k++)
            if (!read_input(load, passes, inputs->items[k], &tabs[tab], err))
                return false;
    }
    for (int i = 0; i < FXB_TOY_TAB_COUNT; i++)
        tabs[i].common = common;
    return tabs[FXB_TOY_IMAGE].code || fxb_json_reject(err, passes, "there is no image pass");
}

bool fxb_import_shadertoy_json(struct fxb_load *load, const struct fxb_json *json,
                               struct fxb_effect *effect, struct fxb_error *err)
{
    const struct fxb_json *all = shaders_in(json), *shader = first_shader(json);
    if (all != shader && all->count > 1) {
        fxb_json_error(err, all, false, "this export holds %d shaders", all->count);
        return fxb_hint(err, "save each in a file of its own");
    }
    const struct fxb_json *passes = fxb_json_get(shader, "renderpass");
    struct fxb_toy_tab tabs[FXB_TOY_TAB_COUNT] = {0};
    effect->description = text_of(fxb_json_get(shader, "info"), "name", NULL);
    return fxb_json_expect(passes, FXB_JSON_ARRAY, err) && read_passes(load, passes, tabs, err) &&
           fxb_toy_build(load, tabs, effect, err);
}

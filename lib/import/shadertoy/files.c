/* Reads a Shadertoy shader from a file for each tab. Such files do not say what the channels hold,
 * unless by the #iChannel lines of Visual Studio Code's Shader Toy extension. */
#include "import/dialects.h"

#include "base/path.h"
#include "base/search.h"
#include "effect/manifest.h"
#include "import/shadertoy/names.h"
#include "import/shadertoy/wiring.h"
#include "shader/glsl.h"
#include "shader/live.h"

#include <string.h>

struct reader {
    struct fxb_load *load;
    struct fxb_effect *effect;
    const char *paths[FXB_TOY_TAB_COUNT], *common;
    struct fxb_toy_tab *tabs;
};

/* The pattern of these letters with any separators after each. A space parts alternatives. */
static void add_letters(struct fxb_arena *arena, const char *letters, size_t length,
                        struct fxb_buffer *pattern)
{
    for (size_t i = 0; i < length; i++)
        if (letters[i] == ' ')
            fxb_buffer_text(pattern, "|");
        else
            fxb_buffer_printf(pattern, "%s[" FXB_TOY_SEPARATORS "]*",
                              fxb_pattern_of(arena, letters + i, 1));
}

/* The other tabs are named as the image is, with their own word after it or in place of "image". */
static void find_siblings(struct reader *reader, const struct fxb_source *image)
{
    struct fxb_arena *arena = reader->load->arena;
    const char *prefix = fxb_toy_plain_stem(arena, image->path);
    const char *extension = fxb_path_extension(image->path);
    const size_t length =
        strlen(prefix) - (fxb_path_ends_with(prefix, "image") ? strlen("image") : 0);
    struct fxb_buffer pattern = {0};
    fxb_buffer_text(&pattern, "[" FXB_TOY_SEPARATORS "]*");
    add_letters(arena, prefix, length, &pattern);
    for (int i = 0; i < FXB_TOY_SIBLING_COUNT; i++) {
        fxb_buffer_text(&pattern, i ? "|" : "(");
        add_letters(arena, fxb_toy_tab_words[i], strlen(fxb_toy_tab_words[i]), &pattern);
    }
    fxb_buffer_printf(&pattern, ")%s", fxb_pattern_of(arena, extension, strlen(extension)));
    const struct fxb_matches matches =
        fxb_load_search(reader->load, image->folder, fxb_buffer_finish(&pattern, arena));
    for (int match = 0; match < matches.count; match++) {
        const char *stem = fxb_toy_plain_stem(arena, matches.paths[match]);
        for (int i = 0; i < FXB_TOY_SIBLING_COUNT && strlen(stem) > length; i++) {
            const char **found = i == FXB_TOY_COMMON ? &reader->common : &reader->paths[i];
            if (!*found &&
                fxb_token_among(&(struct fxb_token){.text = stem + length}, fxb_toy_tab_words[i]))
                *found = matches.paths[match];
        }
    }
}

/* A shader file that is no tab yet becomes the last free buffer, so it is drawn before its reader.
 * Returns -1 when there is none. */
static int tab_of_file(struct reader *reader, const char *path)
{
    int unused = -1;
    for (int i = 0; i < FXB_TOY_IMAGE; i++) {
        if (reader->paths[i] && strcmp(fxb_path_name(reader->paths[i]), fxb_path_name(path)) == 0)
            return i;
        if (!reader->paths[i] && i <= FXB_TOY_BUFFER_D)
            unused = i;
    }
    if (unused >= 0)
        reader->paths[unused] = path;
    return unused;
}

/* These return what is wrong, or NULL. */
static const char *bind(struct reader *reader, int tab, const struct fxb_json *place,
                        const char *value, struct fxb_toy_input *input)
{
    struct fxb_arena *arena = reader->load->arena;
    const struct fxb_source *code = place->source;
    if (fxb_toy_bind_word(arena, tab, value, input))
        return fxb_toy_check_tab(input, reader->paths[input->tab]);
    input->feed = FXB_TOY_PICTURE;
    value += strncmp(value, "file://", 7) == 0 ? 7 : 0;
    if (strstr(value, "://")) {
        input->link = value;
    } else if (strcasecmp(fxb_path_extension(value), fxb_path_extension(code->path)) == 0) {
        const int buffer = tab_of_file(reader, fxb_path_join(arena, code->folder, value));
        if (buffer < 0)
            return "there are more than four buffers";
        fxb_toy_feed_from_tab(input, buffer);
    } else {
        input->file = fxb_json_new_string(arena, value, place);
    }
    return NULL;
}

/* Its place among `names`, in any letter case; or -1. */
static int index_of(const char *value, const char *const names[3])
{
    int index = 2;
    while (index >= 0 && strcasecmp(value, names[index]) != 0)
        index--;
    return index;
}

static const char *configure(const char *key, const char *value, struct fxb_toy_input *input)
{
    const int wrap = index_of(value, fxb_wrap_names);
    const int filter = index_of(strcasestr(value, "MipMap") ? "mipmap" : value, fxb_filter_names);
    const int shape = index_of(value, (const char *const[]){"Texture2D", "CubeMap", "Volume"});
    if (strcmp(key, "WrapMode") == 0 && wrap >= 0)
        input->sampling.wrap[0] = input->sampling.wrap[1] = (enum fxb_wrap)wrap;
    else if (strcmp(key, "MinFilter") == 0 && filter >= 0)
        input->sampling.filter = (enum fxb_filter)filter;
    else if (strcmp(key, "MagFilter") == 0 && filter >= 0)
        input->sampling.filter =
            filter == FXB_FILTER_NEAREST ? FXB_FILTER_NEAREST : input->sampling.filter;
    else if (strcmp(key, "Type") == 0 && shape >= 0)
        input->shape = (enum fxb_toy_shape)shape;
    else
        return "a channel's setting is WrapMode (Clamp, Repeat, Mirror), MinFilter or MagFilter "
               "(Nearest, Linear, LinearMipMapLinear), or Type (Texture2D, CubeMap, Volume)";
    input->is_filter_set |= strcmp(key, "MinFilter") == 0;
    input->is_wrap_set |= strcmp(key, "WrapMode") == 0;
    return NULL;
}

/* #iChannel0 "source", or #iChannel0::Setting "value". */
static const char *read_directive(struct reader *reader, int tab, const struct fxb_source *code,
                                  const struct fxb_token *hash, const struct fxb_token *end)
{
    const int channel = hash[1].text[strlen("iChannel")] - '0';
    struct fxb_toy_input *input = &reader->tabs[tab].inputs[channel];
    if (end[-1].kind != FXB_TOKEN_STRING || (end - hash != 3 && end - hash != 6))
        return "write #iChannel0 \"file\" or #iChannel0::Setting \"value\"";
    const char *value =
        fxb_arena_copy(reader->load->arena, end[-1].text + 1, strcspn(end[-1].text + 1, "\""));
    if (end - hash == 6)
        return configure(hash[4].text, value, input);
    const struct fxb_json place = {.source = code,
                                   .offset = (uint32_t)(end[-1].start - code->bytes)};
    return bind(reader, tab, &place, value, input);
}

/* `follows_code` finds the channels that are named only by macros or functions that go unused. */
static bool read_usage(struct reader *reader, int index, bool follows_code, struct fxb_error *err)
{
    struct fxb_toy_tab *tab = &reader->tabs[index];
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_buffer glsl = {0};
    struct fxb_macros macros = {.arena = arena, .files = &reader->effect->files};
    const struct fxb_token *expanded = NULL;
    fxb_buffer_text(&glsl, FXB_TOY_MACROS);
    const bool ok = (!tab->common || fxb_glsl_append(reader->load, &reader->effect->files,
                                                     tab->common, &glsl, err)) &&
                    fxb_glsl_append(reader->load, &reader->effect->files, tab->code, &glsl, err) &&
                    (!follows_code ||
                     fxb_preprocess_glsl(&macros, glsl.data, fxb_toy_entry(index), &expanded, err));
    const struct fxb_map live = ok && follows_code
                                    ? fxb_live_words(&macros, expanded, fxb_toy_entry(index))
                                    : (struct fxb_map){0};
    struct fxb_token *tokens = fxb_scan(arena, ok ? glsl.data : "");
    for (int i = 0; i < FXB_TOY_CHANNELS; i++) {
        struct fxb_toy_input *input = &tab->inputs[i];
        const char *name = fxb_format(arena, "iChannel%d", i);
        const int coordinates =
            fxb_token_find(tokens, name) ? fxb_toy_count_coordinates(tokens, name) : 0;
        if (coordinates == 3 && input->shape == FXB_TOY_FLAT && input->feed != FXB_TOY_TAB)
            input->shape = FXB_TOY_CUBE;
        input->is_read_flat = coordinates == 2;
        input->is_unread = follows_code && !fxb_map_get(&live, name);
        if (input->is_unread && input->feed == FXB_TOY_OPEN)
            input->feed = FXB_TOY_NOTHING;
    }
    fxb_buffer_free(&glsl);
    fxb_arena_free(arena);
    return ok;
}

static bool read_tab(struct reader *reader, int index, const struct fxb_source *code,
                     const struct fxb_source *common, struct fxb_error *err)
{
    struct fxb_arena *arena = reader->load->arena;
    struct fxb_toy_tab *tab = &reader->tabs[index];
    struct fxb_token *tokens = fxb_scan(arena, code->bytes);
    tab->common = common;
    for (int i = 0; i < FXB_TOY_CHANNELS; i++) {
        tab->inputs[i] = fxb_toy_picture();
        tab->inputs[i].feed = FXB_TOY_OPEN;
    }
    for (struct fxb_token *token = tokens; token->kind != FXB_TOKEN_END; token++) {
        if (token->kind != FXB_TOKEN_DIRECTIVE)
            continue;
        const char *included =
            fxb_token_is(token + 1, "include") ? fxb_included_name(arena, token[2].start) : NULL;
        if (common && included && strcmp(fxb_path_name(included), fxb_path_name(common->path)) == 0)
            tab->common = NULL;
        if (!fxb_token_among(token + 1, "iChannel0 iChannel1 iChannel2 iChannel3"))
            continue;
        const struct fxb_token *end = fxb_directive_end(token);
        const char *problem = read_directive(reader, index, code, token, end);
        if (problem)
            return fxb_reject_line(err, code->path, token->line, "%s", problem);
        fxb_tokens_erase(token, end);
    }
    struct fxb_buffer text = {0};
    fxb_tokens_print(tokens, &text);
    tab->code =
        fxb_source_from_text(arena, code->path, code->folder, fxb_buffer_finish(&text, arena));
    return true;
}

bool fxb_import_shadertoy_files(struct fxb_load *load, const struct fxb_source *source,
                                struct fxb_effect *effect, struct fxb_error *err)
{
    struct reader reader = {.load = load,
                            .effect = effect,
                            .tabs = FXB_NEW(load->arena, struct fxb_toy_tab, FXB_TOY_TAB_COUNT)};
    const struct fxb_source *common = NULL;
    effect->description = "A Shadertoy shader.";
    find_siblings(&reader, source);
    if ((reader.common && !fxb_load_text(load, reader.common, &common, err)) ||
        !read_tab(&reader, FXB_TOY_IMAGE, source, common, err))
        return false;
    bool has_buffers = false;
    /* Reading one buffer may name another. */
    for (int round = 0; round < FXB_TOY_IMAGE; round++) {
        for (int i = 0; i < FXB_TOY_IMAGE; i++) {
            const struct fxb_source *code;
            has_buffers |= reader.paths[i] != NULL;
            if (reader.paths[i] && !reader.tabs[i].code &&
                !(fxb_load_text(load, reader.paths[i], &code, err) &&
                  read_tab(&reader, i, code, common, err)))
                return false;
        }
    }
    for (int i = 0; i < FXB_TOY_TAB_COUNT; i++)
        if (reader.tabs[i].code && !read_usage(&reader, i, has_buffers, err))
            return false;
    effect->loose_tabs = reader.tabs;
    struct fxb_toy_tab tabs[FXB_TOY_TAB_COUNT];
    fxb_toy_settle(memcpy(tabs, reader.tabs, sizeof tabs));
    return fxb_toy_build(load, tabs, effect, err);
}

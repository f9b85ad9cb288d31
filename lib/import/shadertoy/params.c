/* Wires the loose tabs of a Shadertoy shader as one layer's parameters say. */
#include "import/import.h"

#include "base/path.h"
#include "import/shadertoy/names.h"
#include "import/shadertoy/wiring.h"

#include <string.h>

/* A parameter overrules a line. Whatever is no word and no tab's file is an image. */
static bool bind_param(struct fxb_arena *arena, struct fxb_toy_tab *tabs, int tab,
                       const struct fxb_json *value, struct fxb_toy_input *input,
                       struct fxb_error *err)
{
    const char *text = value->type == FXB_JSON_STRING ? value->string : "";
    input->feed = FXB_TOY_PICTURE;
    for (int i = 0; i < FXB_TOY_TAB_COUNT; i++)
        if (tabs[i].code && strcmp(fxb_path_name(text), fxb_path_name(tabs[i].code->path)) == 0)
            fxb_toy_feed_from_tab(input, i);
    fxb_toy_bind_word(arena, tab, text, input);
    const char *problem = fxb_toy_check_tab(input, tabs[input->tab].code);
    return !problem || fxb_json_reject(err, value, "%s", problem);
}

/* Equal for tabs of one shader that build the same effect. */
static const char *key_of(struct fxb_arena *arena, const struct fxb_toy_tab *tabs)
{
    struct fxb_buffer key = {0};
    fxb_buffer_printf(&key, "wiring %s ", tabs[FXB_TOY_IMAGE].code->path);
    for (int tab = 0; tab < FXB_TOY_TAB_COUNT; tab++)
        for (int i = 0; i < FXB_TOY_CHANNELS; i++)
            fxb_buffer_printf(&key, "%d%d", tabs[tab].inputs[i].feed, tabs[tab].inputs[i].tab);
    return fxb_buffer_finish(&key, arena);
}

bool fxb_import_wire(struct fxb_load *load, const struct fxb_json *params,
                     const struct fxb_effect **effect, struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    const struct fxb_effect *plain = *effect;
    struct fxb_toy_tab tabs[FXB_TOY_TAB_COUNT];
    fxb_toy_settle(memcpy(tabs, plain->loose_tabs, sizeof tabs));
    fxb_map_put(&load->made, arena, key_of(arena, tabs), (void *)plain);

    memcpy(tabs, plain->loose_tabs, sizeof tabs);
    for (int tab = 0; tab < FXB_TOY_TAB_COUNT; tab++) {
        for (int i = 0; tabs[tab].code && i < FXB_TOY_CHANNELS; i++) {
            const struct fxb_json *value =
                fxb_json_get(params, fxb_toy_channel_name(arena, tab, i));
            if (value && value->type != FXB_JSON_NULL &&
                !bind_param(arena, tabs, tab, value, &tabs[tab].inputs[i], err))
                return false;
        }
    }
    fxb_toy_settle(tabs);
    if (!fxb_toy_check_settled(arena, tabs, err))
        return false;
    const char *key = key_of(arena, tabs);
    if ((*effect = fxb_map_get(&load->made, key)))
        return true;
    struct fxb_effect *wired = FXB_NEW(arena, struct fxb_effect, 1);
    *wired = (struct fxb_effect){.name = plain->name,
                                 .description = plain->description,
                                 .path = plain->path,
                                 .is_imported = true,
                                 .files = {.name = plain->name},
                                 .loose_tabs = plain->loose_tabs};
    if (!fxb_toy_build(load, tabs, wired, err) || !fxb_effect_examine(wired, 0, err))
        return false;
    fxb_map_put(&load->made, arena, key, wired);
    *effect = wired;
    return true;
}

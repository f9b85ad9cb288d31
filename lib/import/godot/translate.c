/* From Godot's language to the GLSL of one stage. */
#include "import/godot/godot.h"

static struct fxb_godot_code function_named(struct fxb_token *tokens, const char *name)
{
    struct fxb_token *found = fxb_token_find_function(tokens, name);
    struct fxb_token *close =
        found ? fxb_token_close(fxb_token_next(fxb_token_close(found + 1))) : NULL;
    return (struct fxb_godot_code){found ? found - 1 : NULL,
                                   found ? close + (close->kind != FXB_TOKEN_END) : NULL};
}

/* Directives stay, since an #if may reach past it. */
static void erase(struct fxb_token *first, const struct fxb_token *end)
{
    for (; first < end; first++)
        if (!first->in_directive)
            first->replacement = "";
}

static bool reject_version_3(const struct fxb_glsl_adapter *adapter, const struct fxb_token *token,
                             struct fxb_error *err)
{
    return fxb_token_reject(&adapter->effect->files, token, err,
                            "this is a Godot 3 shader, and fxbake reads Godot 4's") ||
           fxb_hint(err, "open its project in Godot 4, which converts it");
}

static bool read_hints(struct fxb_godot *godot, struct fxb_token *keyword, struct fxb_error *err)
{
    const struct fxb_glsl_adapter *adapter = &godot->sprite.adapter;
    struct fxb_token *colon = fxb_token_until(keyword, ":=;"), *name = keyword + 1;
    struct fxb_token *end = fxb_token_is(colon, ":") ? fxb_token_until(colon, "=;") : colon;
    const struct fxb_godot_code hints = {colon, end};
    if (fxb_godot_mentions(
            hints, "hint_color hint_albedo hint_black hint_white hint_black_albedo hint_aniso"))
        return reject_version_3(adapter, colon, err);
    for (struct fxb_token *token = keyword + 1; token < colon; token++)
        name = token->kind == FXB_TOKEN_WORD && !token->depth ? token : name;
    if (!adapter->is_vertex)
        *FXB_APPEND(adapter->load->arena, godot->hints, godot->hint_count) =
            (struct fxb_godot_hints){name->text, colon, end, fxb_token_is(end, "=")};
    if (!godot->screen && fxb_godot_mentions(hints, "hint_screen_texture"))
        godot->screen = name->text;
    erase(colon, end);
    return true;
}

/* One that vertex() does not write goes only from fragment() to light(). */
static void translate_varying(struct fxb_token *keyword, struct fxb_godot_code vertex)
{
    struct fxb_token *name = fxb_token_until(keyword, ";[") - 1;
    const bool is_shared = fxb_godot_mentions(vertex, name->text);
    if (fxb_token_among(keyword + 1, "flat smooth")) {
        keyword->replacement =
            is_shared && fxb_token_is(keyword + 1, "flat") ? "flat varying" : NULL;
        keyword[1].replacement = "";
    }
    if (!is_shared)
        keyword->replacement = "";
}

/* `float a[] = {1.0, 2.0}` */
static void translate_list(struct fxb_arena *arena, struct fxb_token *open)
{
    struct fxb_token *type = open - 2, *close = fxb_token_close(open);
    for (int words = 0; type->kind != FXB_TOKEN_END &&
                        (type->depth > open->depth || type->kind != FXB_TOKEN_WORD || ++words < 2);)
        type--;
    if (type->kind == FXB_TOKEN_END || close->kind == FXB_TOKEN_END)
        return;
    open->replacement = fxb_format(arena, "%s[](", type->text);
    close->replacement = ")";
}

static bool translate_statement(struct fxb_godot *godot, struct fxb_token *token,
                                struct fxb_godot_code vertex, struct fxb_error *err)
{
    struct fxb_arena *arena = godot->sprite.adapter.load->arena;
    if (fxb_token_is(token, "{") && fxb_token_is(token - 1, "="))
        translate_list(arena, token);
    if (token->depth || token->in_directive)
        return true;
    if (fxb_token_among(token, "shader_type render_mode group_uniforms")) {
        struct fxb_token *end = fxb_token_until(token, ";");
        for (struct fxb_token *word = token + 1; fxb_token_is(token, "render_mode") && word < end;
             word++)
            fxb_map_put(&godot->modes, arena, word->text, word);
        erase(token, end + (end->kind != FXB_TOKEN_END));
    }
    if (fxb_token_among(token, "global instance") && fxb_token_is(token + 1, "uniform"))
        token->replacement = "";
    if (fxb_token_is(token, "varying") && token->line >= FXB_LINES_PER_FILE)
        translate_varying(token, vertex);
    return !fxb_token_is(token, "uniform") ||
           (token->line < FXB_LINES_PER_FILE && fxb_token_is(token + 2, "TEXTURE")) ||
           read_hints(godot, token, err);
}

bool fxb_godot_translate(struct fxb_glsl_adapter *adapter, struct fxb_token *tokens,
                         struct fxb_error *err)
{
    struct fxb_godot *godot = (struct fxb_godot *)adapter;
    const struct fxb_godot_code vertex = function_named(tokens, "vertex"),
                                fragment = function_named(tokens, "fragment"),
                                light = function_named(tokens, "light");
    for (struct fxb_token *token = tokens; token->kind != FXB_TOKEN_END; token++)
        if (!fxb_adapter_has_room(adapter, token, err) ||
            !translate_statement(godot, token, vertex, err))
            return false;
    const struct fxb_token *screen = fxb_token_find(tokens, "SCREEN_TEXTURE");
    if (screen && !godot->screen)
        return reject_version_3(adapter, screen, err);
    erase(light.first, light.end);
    erase(adapter->is_vertex ? fragment.first : vertex.first,
          adapter->is_vertex ? fragment.end : vertex.end);
    /* Functions that only fragment() calls must still compile. */
    if (adapter->is_vertex)
        fxb_tokens_replace(tokens, "discard dFdx dFdy fwidth", "");
    godot->has_fragment = fragment.first != NULL;
    godot->sprite.has_image = !godot->screen && fxb_godot_reads_sprite(fragment);
    return true;
}

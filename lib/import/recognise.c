/* Tells which dialect a shader is in, and hands it to that importer. */
#include "import/dialects.h"

#include "base/path.h"
#include "shader/glsl.h"

typedef bool importer(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_effect *effect, struct fxb_error *err);

/* NULL, with an error, when there is no such dialect. */
static importer *recognise(struct fxb_load *load, const struct fxb_source *source,
                           struct fxb_token *tokens, struct fxb_error *err)
{
    const char *path = source->path;
    if (fxb_is_gamemaker(load, source, tokens))
        return fxb_import_gamemaker;
    if (fxb_is_love(tokens))
        return fxb_import_love;
    const bool has_main = fxb_token_find_function(tokens, "main");
    if (!has_main && fxb_token_find(tokens, "transition") &&
        (fxb_token_find(tokens, "getToColor") || !fxb_token_find(tokens, "mainImage")))
        return fxb_import_transition;
    /* A main() that declares no uniform is only a wrapper, for a host that supplies the site's. */
    if (fxb_token_find(tokens, "mainImage") && !(has_main && fxb_token_find(tokens, "uniform")))
        return fxb_import_shadertoy_files;
    /* An unclosed bracket hides a definition, and the compiler says where. */
    if (fxb_token_find(tokens, "main"))
        return fxb_import_plain;
    /* A macro in the Common tab may write its mainImage. */
    if (fxb_path_ends_with(fxb_path_stem(load->arena, path), "image") &&
        !fxb_token_find_function(tokens, "effect"))
        return fxb_import_shadertoy_files;
    fxb_error_set(err, FXB_BAD_INPUT, path, 0, "this is not a shader in a known dialect");
    fxb_error_hint(err, "%s",
                   fxb_token_find_function(tokens, "effect")
                       ? "it looks like a pass of an effect; name that effect's manifest"
                       : "it needs a main, mainImage or transition function, or to be an .fx file");
    return NULL;
}

static bool import_glsl(struct fxb_load *load, const struct fxb_source *source,
                        struct fxb_effect *effect, struct fxb_error *err)
{
    if (fxb_is_isf(source))
        return fxb_import_isf(load, source, effect, err);
    /* The function that tells the dialect may be in an included file. */
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_buffer glsl = {0};
    struct fxb_token *tokens = fxb_glsl_append(load, &effect->files, source, &glsl, err)
                                   ? fxb_scan(arena, glsl.data)
                                   : NULL;
    const struct fxb_token *type = tokens ? fxb_token_find(tokens, "shader_type") : NULL;
    const bool is_godots = type && !type->depth && type[1].kind == FXB_TOKEN_WORD;
    importer *import = tokens && !is_godots ? recognise(load, source, tokens, err) : NULL;
    const bool is_done = is_godots && fxb_import_godot(load, source, tokens, effect, err);
    fxb_buffer_free(&glsl);
    fxb_arena_free(arena);
    return is_done || (import && import(load, source, effect, err));
}

bool fxb_import(struct fxb_load *load, const struct fxb_source *source, const struct fxb_json *json,
                struct fxb_effect *effect, struct fxb_error *err)
{
    if (!source->size)
        return fxb_reject(err, source->path, "the file is empty");
    if (!json && !fxb_check_not_foreign(source, err))
        return false;
    if (fxb_path_ends_with(source->path, ".fx") || fxb_path_ends_with(source->path, ".hlsl"))
        return fxb_import_hlsl(load, source, effect, err) && fxb_effect_examine(effect, 0, err);
    return (json ? fxb_import_shadertoy_json(load, json, effect, err)
                 : import_glsl(load, source, effect, err)) &&
           fxb_effect_examine(effect, FXB_EXAMINE_GROWTH, err);
}

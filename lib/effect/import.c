#include "effect/import.h"

#include "base/path.h"
#include "effect/dialects.h"
#include "effect/glsl.h"
#include "effect/scan.h"

bool fxb_import(struct fxb_load *load, const struct fxb_source *source, const struct fxb_json *json,
                struct fxb_effect *effect, struct fxb_error *err)
{
    if (json)
        return fxb_import_shadertoy_json(load, json, effect, err);
    if (!source->size)
        return fxb_reject(err, source->path, "the file is empty");
    if (fxb_path_ends_with(source->path, ".fx") || fxb_path_ends_with(source->path, ".hlsl"))
        return fxb_import_hlsl(load, source, effect, err);
    if (fxb_is_isf(source))
        return fxb_import_isf(load, source, effect, err);

    /* The function that tells the dialect may be in an included file. */
    struct fxb_buffer glsl = {0};
    const bool is_read = fxb_glsl_append(load, effect, source, &glsl, err);
    struct fxb_token *tokens = fxb_scan(load->arena, fxb_buffer_finish(&glsl, load->arena));
    if (!is_read)
        return false;
    const bool has_main = fxb_token_find_function(tokens, "main");
    if (!has_main && fxb_token_find(tokens, "transition") &&
        (fxb_token_find(tokens, "getToColor") || !fxb_token_find(tokens, "mainImage")))
        return fxb_import_transition(load, source, effect, err);
    /* A main() that declares no uniform is only a wrapper, for a host that supplies the site's. */
    if (fxb_token_find(tokens, "mainImage") && !(has_main && fxb_token_find(tokens, "uniform")))
        return fxb_import_shadertoy_files(load, source, effect, err);
    /* An unclosed bracket hides a definition, and the compiler says where. */
    if (fxb_token_find(tokens, "main"))
        return fxb_import_plain(load, source, effect, err);
    fxb_error_set(err, FXB_BAD_INPUT, source->path, 0, "this is not a shader in a known dialect");
    if (fxb_token_find_function(tokens, "effect"))
        return fxb_hint(err, "it looks like a pass of an effect; name that effect's manifest");
    return fxb_hint(err, "it needs a main, mainImage or transition function, or to be an .fx file");
}

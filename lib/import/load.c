/* Finds an effect, and reads it as a manifest or imports it. */
#include "import/import.h"

#include "base/builtin.h"
#include "base/path.h"
#include "base/suggest.h"
#include "effect/manifest.h"
#include "import/dialects.h"

#include <string.h>

bool fxb_json_is_effect(const struct fxb_json *json)
{
    return fxb_json_get(json, "passes") || fxb_is_shadertoy_json(json);
}

static bool find_builtin(struct fxb_arena *arena, const char *name, const char **path,
                         struct fxb_error *err)
{
    struct fxb_suggestion suggestion = {.typed = name};
    for (const char *const *known = fxb_effect_names(arena); *known; known++) {
        if (strcasecmp(*known, name) == 0) {
            *path = fxb_format(arena, FXB_BUILTIN "effects/%s/" FXB_MANIFEST, *known);
            return true;
        }
    }
    for (const char *const *known = fxb_effect_names(arena); *known; known++)
        fxb_suggestion_offer(&suggestion, *known);
    fxb_error_set(err, FXB_BAD_INPUT, NULL, 0, "there is no effect \"%s\"", name);
    return fxb_suggestion_hint(&suggestion, err);
}

static bool read_effect(struct fxb_load *load, const char *path, struct fxb_effect *effect,
                        struct fxb_error *err)
{
    const struct fxb_source *source;
    const struct fxb_json *json = NULL;
    if (!fxb_load_text(load, path, &source, err) ||
        ((fxb_path_ends_with(path, ".json") || strcmp(path, "-") == 0) &&
         !fxb_json_load(load, path, &json, err)))
        return false;
    const bool is_named_by_folder =
        strcmp(fxb_path_name(path), FXB_MANIFEST) == 0 && strcmp(source->folder, ".") != 0;
    effect->name = fxb_path_stem(load->arena, is_named_by_folder ? source->folder : path);
    effect->files.name = effect->name;
    if (json && !fxb_is_shadertoy_json(json))
        return fxb_manifest_parse(load, json, effect, err);
    const bool ok = fxb_import(load, source, json, effect, err);
    effect->is_imported = true;
    return ok;
}

bool fxb_effect_load(struct fxb_load *load, const char *reference, const struct fxb_effect **out,
                     struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "effect %s", reference);
    *out = fxb_map_get(&load->made, key);
    if (*out)
        return true;
    const char *path = fxb_path_join(load->arena, reference, FXB_MANIFEST);
    if (!fxb_is_path(reference) && strcmp(reference, "-") != 0) {
        if (!find_builtin(load->arena, reference, &path, err))
            return false;
    } else if (!fxb_file_exists(path)) {
        path = reference;
    }
    struct fxb_effect *effect = FXB_NEW(load->arena, struct fxb_effect, 1);
    effect->path = fxb_format(load->arena, "%s", path);
    effect->is_builtin = fxb_path_is_builtin(path);
    if (!read_effect(load, path, effect, err))
        return false;
    fxb_map_put(&load->made, load->arena, key, effect);
    *out = effect;
    return true;
}

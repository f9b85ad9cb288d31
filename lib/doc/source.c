/* From a name or a path to a document's JSON. */
#include "doc/build.h"

#include "base/builtin.h"
#include "base/limits.h"
#include "base/path.h"
#include "import/import.h"

#include <string.h>

struct chain {
    const struct chain *extender;
    const struct fxb_source *source;
    int depth;
};

const char *const *fxb_preset_names(struct fxb_arena *arena)
{
    return fxb_builtin_names(arena, "presets/", ".json");
}

static const char *find_name(const char *const *names, const char *name)
{
    while (*names && strcasecmp(*names, name) != 0)
        names++;
    return *names;
}

const char *fxb_preset_path(struct fxb_arena *arena, const char *name)
{
    const char *found = find_name(fxb_preset_names(arena), name);
    return found ? fxb_format(arena, FXB_BUILTIN "presets/%s.json", found) : NULL;
}

const char *fxb_reference_of(struct fxb_arena *arena, const struct fxb_json *json)
{
    if (!fxb_is_path(json->string) && strcmp(json->string, "-") != 0)
        return json->string;
    return fxb_json_path(arena, json);
}

bool fxb_check_builtin_name(struct fxb_arena *arena, const char *name, struct fxb_error *err)
{
    if (fxb_preset_path(arena, name) || find_name(fxb_effect_names(arena), name))
        return true;
    struct fxb_suggestion suggestion = {.typed = name};
    for (const char *const *known = fxb_preset_names(arena); *known; known++)
        fxb_suggestion_offer(&suggestion, *known);
    for (const char *const *known = fxb_effect_names(arena); *known; known++)
        fxb_suggestion_offer(&suggestion, *known);
    fxb_error_set(err, FXB_BAD_INPUT, NULL, 0, "there is no preset or effect \"%s\"", name);
    if (fxb_file_exists(name))
        return fxb_hint(err, "for the file, write ./%s", name);
    if (fxb_file_exists(fxb_format(arena, "%s.json", name)))
        return fxb_hint(err, "for the file, write %s.json", name);
    return suggestion.best[0] ? fxb_suggestion_hint(&suggestion, err)
                              : fxb_hint(err, "`fxbake list` shows them");
}

static bool wrap_effect(struct fxb_load *load, const char *reference, const struct fxb_json **out,
                        struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    const struct fxb_effect *effect;
    if (!fxb_effect_load(load, reference, &effect, err))
        return false;
    const struct fxb_json *empty = fxb_json_argument(arena, reference, "{}");
    struct fxb_json *layers = fxb_json_new(arena, FXB_JSON_ARRAY, empty);
    fxb_json_add(
        arena, layers, NULL,
        fxb_json_with(arena, empty, "effect", fxb_json_new_string(arena, reference, empty)));
    *out = fxb_json_with(arena, fxb_json_with(arena, empty, "layers", layers), "name",
                         fxb_json_new_string(arena, effect->name, empty));
    return true;
}

/* A document need not be called .json, and what starts like JSON is no shader. */
static bool is_json(const char *path, const struct fxb_source *text)
{
    return fxb_path_ends_with(path, ".json") || fxb_path_ends_with(path, ".jsonc") ||
           strcmp(path, "-") == 0 || text->bytes[strspn(text->bytes, " \t\n")] == '{';
}

static bool read_source(struct fxb_load *load, const char *source, const struct chain *extender,
                        const struct fxb_json **out, struct fxb_error *err);

static bool extend(struct fxb_load *load, const struct chain *chain, const struct fxb_json **json,
                   struct fxb_error *err)
{
    const struct fxb_json *reference = fxb_json_given(*json, "extends"), *base = NULL;
    if (!reference)
        return true;
    if (!fxb_json_expect(reference, FXB_JSON_STRING, err))
        return false;
    for (const struct chain *link = chain->extender; link; link = link->extender)
        if (strcmp(link->source->path, chain->source->path) == 0)
            return fxb_json_reject(err, reference, "this document extends itself, by way of %s",
                                   chain->extender->source->path);
    if (chain->depth == FXB_MAX_NESTING)
        return fxb_json_reject(err, reference, "documents extend each other past the limit of %d",
                               FXB_MAX_NESTING);
    if (!read_source(load, fxb_reference_of(load->arena, reference), chain, &base, err))
        return fxb_json_blame(err, reference);
    *json = fxb_document_merge(load, fxb_json_with(load->arena, base, "name", NULL), *json);
    return fxb_load_has_room(load, err);
}

static bool read_source(struct fxb_load *load, const char *source, const struct chain *extender,
                        const struct fxb_json **out, struct fxb_error *err)
{
    struct fxb_arena *arena = load->arena;
    const bool is_stdin = strcmp(source, "-") == 0;
    const char *path = is_stdin || fxb_is_path(source) ? source : fxb_preset_path(arena, source);
    if (!path && !fxb_check_builtin_name(arena, source, err))
        return false;
    if (!path || fxb_file_exists(fxb_path_join(arena, path, "effect.json")))
        return wrap_effect(load, source, out, err);

    const struct fxb_source *text;
    const struct fxb_json *json = NULL;
    if (!fxb_load_text(load, path, &text, err) ||
        (is_json(path, text) && !fxb_json_load(load, path, &json, err)))
        return false;
    if (!json || (!is_stdin && fxb_json_is_effect(json)))
        return wrap_effect(load, path, out, err);

    const struct chain chain = {extender, text, extender ? extender->depth + 1 : 0};
    if (!fxb_json_expect(json, FXB_JSON_OBJECT, err) ||
        !fxb_check_version(json, FXB_DOCUMENT_VERSION, err) || !extend(load, &chain, &json, err))
        return false;
    if (!fxb_json_given(json, "name"))
        json = fxb_json_with(
            arena, json, "name",
            fxb_json_new_string(arena, is_stdin ? "stdin" : fxb_path_stem(arena, path), json));
    *out = json;
    return true;
}

bool fxb_source_read(struct fxb_load *load, const char *source, const struct fxb_json **out,
                     struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "document %s", source);
    *out = fxb_map_get(&load->made, key);
    if (*out)
        return true;
    if (!read_source(load, fxb_format(load->arena, "%s", source), NULL, out, err))
        return false;
    fxb_map_put(&load->made, load->arena, key, (void *)*out);
    return true;
}

bool fxb_source_follow(struct fxb_load *load, const struct fxb_json *reference,
                       const struct fxb_json **out, struct fxb_error *err)
{
    return (fxb_json_expect(reference, FXB_JSON_STRING, err) &&
            fxb_source_read(load, fxb_reference_of(load->arena, reference), out, err)) ||
           fxb_json_blame(err, reference);
}

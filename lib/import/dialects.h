/* The importers of shader dialects, each with the contract of fxb_import. */
#ifndef FXB_IMPORT_DIALECTS_H
#define FXB_IMPORT_DIALECTS_H

#include "effect/effect.h"
#include "shader/scan.h"

/* Recognises the dialect and fills in `effect`, which is zeroed but for its name. `json` is the
 * parsed source when that is a JSON file, and otherwise NULL. */
bool fxb_import(struct fxb_load *load, const struct fxb_source *source, const struct fxb_json *json,
                struct fxb_effect *effect, struct fxb_error *err);

/* An XNA or MonoGame .fx file. */
bool fxb_import_hlsl(struct fxb_load *load, const struct fxb_source *source,
                     struct fxb_effect *effect, struct fxb_error *err);
bool fxb_import_plain(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_effect *effect, struct fxb_error *err);
bool fxb_import_transition(struct fxb_load *load, const struct fxb_source *source,
                           struct fxb_effect *effect, struct fxb_error *err);
/* `tokens` are the source's with its includes, here and below. */
bool fxb_import_godot(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_token *tokens, struct fxb_effect *effect, struct fxb_error *err);
bool fxb_is_gamemaker(struct fxb_load *load, const struct fxb_source *source,
                      struct fxb_token *tokens);
bool fxb_import_gamemaker(struct fxb_load *load, const struct fxb_source *source,
                          struct fxb_effect *effect, struct fxb_error *err);
bool fxb_is_love(struct fxb_token *tokens);
bool fxb_import_love(struct fxb_load *load, const struct fxb_source *source,
                     struct fxb_effect *effect, struct fxb_error *err);
/* foreign.c: false, with an error that names the dialect, if the source is in one that fxbake does
 * not read. */
bool fxb_check_not_foreign(const struct fxb_source *source, struct fxb_error *err);
/* Whether the text opens with an ISF header. */
bool fxb_is_isf(const struct fxb_source *source);
bool fxb_import_isf(struct fxb_load *load, const struct fxb_source *source,
                    struct fxb_effect *effect, struct fxb_error *err);
/* `source` is the Image tab; the others lie beside it. */
bool fxb_import_shadertoy_files(struct fxb_load *load, const struct fxb_source *source,
                                struct fxb_effect *effect, struct fxb_error *err);
/* Whether this JSON is a Shadertoy export. */
bool fxb_is_shadertoy_json(const struct fxb_json *json);
bool fxb_import_shadertoy_json(struct fxb_load *load, const struct fxb_json *json,
                               struct fxb_effect *effect, struct fxb_error *err);

#endif

/* Loading effects: manifests, and shaders in other programs' dialects. */
#ifndef FXB_IMPORT_IMPORT_H
#define FXB_IMPORT_IMPORT_H

#include "effect/effect.h"

/* `reference` is a built-in's name, or the path of a manifest, its folder or a shader. The effect
 * lives as long as load->arena. */
bool fxb_effect_load(struct fxb_load *load, const char *reference, const struct fxb_effect **out,
                     struct fxb_error *err);
/* Whether a JSON file is an effect (a manifest, a Shadertoy export) rather than a document. */
bool fxb_json_is_effect(const struct fxb_json *json);

/* Replaces an effect that has `loose_tabs` with the one that a layer's parameters wire, and refuses
 * one whose wiring is not certain. `params` holds no "$var", and may be NULL. */
bool fxb_import_wire(struct fxb_load *load, const struct fxb_json *params,
                     const struct fxb_effect **effect, struct fxb_error *err);

#endif

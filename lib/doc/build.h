/* Turning a document's JSON into a scene: what the files of doc/ share. */
#ifndef FXB_DOC_BUILD_H
#define FXB_DOC_BUILD_H

#include "anim/parse.h"
#include "doc/scene.h"

/* One clip, with all the documents that it uses. */
struct fxb_clip_build {
    struct fxb_load *load;
    int layer_count, slot_count, depth;
};

/* The size and frame count that a document is scaled and resampled to. Either may be NULL. */
struct fxb_format {
    const struct fxb_json *size, *frames;
};

/* One document. */
struct fxb_build {
    struct fxb_clip_build *clip;
    const struct fxb_build *user; /* the document that uses this one */
    const struct fxb_json *json;
    struct fxb_format format;
    struct fxb_load *load;
    struct fxb_arena *arena;
    struct fxb_scene *scene;
    const struct fxb_scope *scope;
    struct fxb_map effect_counts;
    double copy_number; /* sets apart the copies of `repeat` that are being read; 0 in the first */
};

/* source.c: a preset's name or a path, with `extends` followed. A shader or an effect becomes a
 * document of one layer. */
bool fxb_source_read(struct fxb_load *load, const char *source, const struct fxb_json **out,
                     struct fxb_error *err);
/* The same for a string in a document. */
bool fxb_source_follow(struct fxb_load *load, const struct fxb_json *reference,
                       const struct fxb_json **out, struct fxb_error *err);
/* A string in a document as a built-in's name, or as a path from its file. */
const char *fxb_reference_of(struct fxb_arena *arena, const struct fxb_json *json);

/* merge.c: `document` laid over `base`, by the rules of `extends`. It stops short if the load
 * runs out of room. */
const struct fxb_json *fxb_document_merge(struct fxb_load *load, const struct fxb_json *base,
                                          const struct fxb_json *document);
bool fxb_json_is_layer(const struct fxb_json *json);

/* set.c: changes *document, set by set. Start from {.load = ..., .document = ...}. */
struct fxb_setter {
    struct fxb_load *load;
    const struct fxb_json **document;
    struct fxb_set_index *index; /* what earlier sets found out */
};
/* Applies NAME=VALUE. *target gets a text that is equal for sets of the same thing; it is the bare
 * name for a var. `place` is where errors about the name point. */
bool fxb_set_apply(struct fxb_setter *setter, const char *name, const struct fxb_json *value,
                   const struct fxb_json *place, const char **target, struct fxb_error *err);
/* An unnamed layer answers to this: its effect's or used document's name. NULL for a group. */
const char *fxb_layer_alias(struct fxb_arena *arena, const struct fxb_json *layer);

/* format.c: lays the overrides over *document, but for those that go into the format. */
bool fxb_format_split(struct fxb_load *load, const struct fxb_overrides *overrides,
                      const struct fxb_json **document, struct fxb_format *format,
                      struct fxb_error *err);
bool fxb_format_apply(const struct fxb_format *format, const struct fxb_json *document,
                      struct fxb_settings *settings, struct fxb_error *err);

/* settings.c: reads the document's keys, and makes the scope of its vars. */
bool fxb_settings_parse(struct fxb_build *build, struct fxb_error *err);

/* measure.c: replaces a `size` or `frames` of "@name" in *keys with what that layer's file has. */
bool fxb_settings_measure(const struct fxb_build *build, const struct fxb_json **keys,
                          struct fxb_error *err);

/* scene.c: needs build->clip and build->json, and build->user for a used document. */
bool fxb_scene_build(struct fxb_build *build, struct fxb_error *err);

/* layer.c. `parent` may be NULL. */
bool fxb_layers_parse(struct fxb_build *build, const struct fxb_json *array,
                      const struct fxb_layer *parent, struct fxb_layer ***layers, int *count,
                      struct fxb_error *err);
bool fxb_layer_parse(struct fxb_build *build, const struct fxb_json *json,
                     const struct fxb_layer *parent, bool has_beneath, struct fxb_layer **out,
                     struct fxb_error *err);
/* link.c: a path, a layer object or "@name". */
bool fxb_link_parse(struct fxb_build *build, struct fxb_layer *reader, const struct fxb_json *json,
                    bool is_placed, struct fxb_link *link, struct fxb_error *err);

/* The layer that is being read. */
struct fxb_reading {
    struct fxb_build *build;
    struct fxb_layer *layer;
    const struct fxb_scope *scope; /* the document's or the manifest's, on the layer's clock */
};
/* fxb_value_parse in reading->scope, for a value that the layer's content depends on. */
bool fxb_read_value(const struct fxb_reading *reading, const struct fxb_json *json,
                    struct fxb_shape shape, struct fxb_value **out, struct fxb_error *err);

/* instance.c: the layer's effect, with its arguments, targets and passes. */
bool fxb_instance_parse(const struct fxb_reading *reading, const struct fxb_json *effect,
                        const struct fxb_json *params, bool has_beneath, struct fxb_error *err);
/* Reads them again, now that its links are resolved or its state is known to be read. */
bool fxb_instance_revise(struct fxb_layer *layer, struct fxb_error *err);

/* resources.c: the levels and sizes of the effect's targets, and when its state steps. */
bool fxb_resources_parse(const struct fxb_reading *reading, struct fxb_error *err);
/* Sums its layers' volumes and buffers, once they are final, and refuses more than would fit. */
bool fxb_scene_check_memory(struct fxb_scene *scene, struct fxb_error *err);
/* passes.c: each run of its passes. */
bool fxb_pass_instances_parse(const struct fxb_reading *reading, struct fxb_error *err);

/* analysis.c: resolves "@name", refuses cycles, and finds what never changes. */
bool fxb_scene_analyse(struct fxb_build *build, struct fxb_error *err);
/* validate_frames.c: about the latest time that the content sees in its own document's frames. */
double fxb_layer_latest_time(const struct fxb_layer *layer);
/* Refuses a clip whose retimed layers, or crossfade, would take a simulation past the limit of
 * steps. */
bool fxb_scene_check_steps(const struct fxb_scene *scene, struct fxb_error *err);

#endif

/* Adapts a whole GLSL shader, written for another host, to a pass of ours. An importer opens an
 * adapter, says what its host supplies, rewrites the text, and then makes one or more passes of it.
 *
 * Nothing here preprocesses. Each edit is made in place, so it obeys the #if around it. */
#ifndef FXB_IMPORT_GLSL_ADAPTER_ADAPTER_H
#define FXB_IMPORT_GLSL_ADAPTER_ADAPTER_H

#include "effect/effect.h"
#include "params/class.h"
#include "shader/declaration.h"
#include "shader/glsl.h"

/* GLSL for the fragment's place in its pass, from 0 to 1, with y up. */
#define FXB_ADAPTER_UV "(fx_adapter_coord.xy / fx_resolution)"
/* A date that never changes: year, month from 0, day, and seconds since midnight. */
#define FXB_ADAPTER_DATE "vec4(2000.0, 0.0, 1.0, fx_time)"

/* The most that a colour's channels may be. Lights are often brighter than white, but 255 is a
 * mistake. */
enum { FXB_ADAPTER_BRIGHTEST = 64 };

extern const uint8_t fxb_opaque_black[4], fxb_opaque_white[4];

/* Start from {.load = ..., .effect = ...}. */
struct fxb_glsl_adapter {
    struct fxb_load *load;
    struct fxb_effect *effect;
    bool is_vertex;
    bool is_y_down; /* the host's coordinates and images start at the top */
    /* May be NULL. Edits the tokens of a host's own language into GLSL. */
    bool (*translate)(struct fxb_glsl_adapter *adapter, struct fxb_token *tokens,
                      struct fxb_error *err);
    bool has_vertex_shader; /* the user's own, which gives this one its varyings */

    struct fxb_token *tokens;
    struct fxb_declaration *globals;
    int global_count;
    struct fxb_map uniforms;     /* name -> its first declaration */
    struct fxb_map mentions;     /* word -> its int count, leaving out uniforms' declarations */
    struct fxb_map macros;       /* name -> its token in the last #define */
    struct fxb_map constants;    /* name of a macro or const that is one number -> that token */
    struct fxb_map initialisers; /* a variable's name -> where it is given its value */
    struct fxb_map redefined;    /* the macros that have more than one #define */
    struct fxb_map structs;      /* name -> its members */
    struct fxb_map supplied;     /* uniform -> the GLSL of its value */
    const char **undefines;
    int undefine_count, initialiser_count;
    bool has_whole_powers; /* it calls fx_adapter_pow */
    const char *text;      /* once it is rewritten */
};

/* Reads the host's own declarations, `preamble`, and then the sources, which end with NULL. */
bool fxb_adapter_open(struct fxb_glsl_adapter *adapter, const char *preamble,
                      const struct fxb_source *const *sources, struct fxb_error *err);
bool fxb_adapter_uses(const struct fxb_glsl_adapter *adapter, const char *word);
/* The first declaration of a uniform, or NULL. */
const struct fxb_declaration *fxb_adapter_uniform(const struct fxb_glsl_adapter *adapter,
                                                  const char *name);
/* Gives a uniform the value of a GLSL expression. With "", the importer binds it itself. */
void fxb_adapter_supply(struct fxb_glsl_adapter *adapter, const char *name, const char *value);
/* Makes a used mouse uniform a parameter that grows with the density. */
void fxb_adapter_supply_mouse(struct fxb_glsl_adapter *adapter, const char *name);
/* Makes a used float of one of these names a parameter that is the time, unless it is set. */
void fxb_adapter_offer_clock(struct fxb_glsl_adapter *adapter,
                             const struct fxb_declaration *uniform, const char *names);
/* Every other uniform becomes a parameter, or the uniform of the parameter or target of its name.
 */
bool fxb_adapter_rewrite(struct fxb_glsl_adapter *adapter, struct fxb_error *err);

struct fxb_adapter_pass {
    const char *target;  /* NULL: the layer's picture. A target's row 0 is the picture's bottom */
    const char *defines; /* GLSL to go first; may be NULL */
    const char *body;    /* statements that return the colour; NULL runs the shader's main() */
};
/* The result is valid until the next pass is added. */
struct fxb_pass *fxb_adapter_add_pass(const struct fxb_glsl_adapter *adapter,
                                      struct fxb_adapter_pass pass);
/* Shows a target as the layer's picture. */
void fxb_adapter_add_copy(const struct fxb_glsl_adapter *adapter, const char *target);
/* For a vertex shader. */
const char *fxb_adapter_vertex(const struct fxb_glsl_adapter *adapter,
                               struct fxb_adapter_pass pass);
/* Makes the pass draw one quad, whose four corners go through that GLSL. */
void fxb_adapter_set_vertex(const struct fxb_glsl_adapter *adapter, struct fxb_pass *pass,
                            const char *vertex);

/* What importers add to an effect. Each result is valid until the next of its kind is added. */
struct fxb_param *fxb_adapter_add_param(const struct fxb_glsl_adapter *adapter, const char *name,
                                        const struct fxb_param_class *type, const char *help);
/* Read as a file's own bytes with y up. The first that is `may_be_beneath` is what lies beneath. */
struct fxb_param *fxb_adapter_add_image(const struct fxb_glsl_adapter *adapter, const char *name,
                                        const char *help, bool may_be_beneath);
struct fxb_target *fxb_adapter_add_target(const struct fxb_glsl_adapter *adapter, const char *name);
/* A target of a fixed size, and the pass that fills it with a GLSL colour of `position`. */
void fxb_adapter_add_pattern(const struct fxb_glsl_adapter *adapter, const char *name, int width,
                             int height, const char *color);
/* A default or a size, from a format: JSON, or else an expression. */
#define fxb_adapter_json(adapter, ...)                                                             \
    fxb_json_argument((adapter)->load->arena, (adapter)->effect->name,                             \
                      fxb_format((adapter)->load->arena, __VA_ARGS__))
#define fxb_adapter_has_room(adapter, token, err)                                                  \
    fxb_token_has_room((adapter)->load, &(adapter)->effect->files, token, err)
/* Whether a uniform of three or four floats is named as a colour. */
bool fxb_adapter_names_color(const char *name);

/* The steps of opening and rewriting, in order. */
void fxb_adapter_index_initialisers(struct fxb_glsl_adapter *adapter);
void fxb_adapter_index_structs(struct fxb_glsl_adapter *adapter);
void fxb_adapter_rename(struct fxb_glsl_adapter *adapter);
bool fxb_adapter_zero_variables(struct fxb_glsl_adapter *adapter, struct fxb_error *err);
bool fxb_adapter_rewrite_globals(struct fxb_glsl_adapter *adapter, struct fxb_error *err);
/* Part of the last: finds or adds a uniform's parameters. *is_set is false if it can have none. */
bool fxb_adapter_expose(struct fxb_glsl_adapter *adapter, const struct fxb_declaration *uniform,
                        bool *is_set, struct fxb_error *err);

/* Each is JSON: a number, or arithmetic as an expression. */
struct fxb_adapter_numbers {
    const char *items[FXB_VALUE_MAX];
    int count;
    int taken; /* by the parts of a uniform so far */
};
/* Works out a variable's initialiser as a compiler would. False if it is too complex. */
bool fxb_adapter_evaluate(const struct fxb_glsl_adapter *adapter,
                          const struct fxb_declaration *variable, struct fxb_adapter_numbers *out);
/* Whether a variable is one image, or few enough numbers. */
bool fxb_adapter_is_one_param(const struct fxb_glsl_adapter *adapter,
                              const struct fxb_declaration *variable);
/* Adds the parameter of such a variable. Its default is the next of `initial`, or for NULL what a
 * comment gives. */
struct fxb_param *fxb_adapter_add_variable(const struct fxb_glsl_adapter *adapter,
                                           const struct fxb_declaration *variable, const char *name,
                                           struct fxb_adapter_numbers *initial);
/* The same for each part of any other uniform. False if one can have no parameter. */
bool fxb_adapter_expose_parts(struct fxb_glsl_adapter *adapter,
                              const struct fxb_declaration *uniform,
                              struct fxb_adapter_numbers *initial);
/* What a macro of one word stands for, or else the token itself. */
struct fxb_token *fxb_adapter_plain_type(const struct fxb_glsl_adapter *adapter,
                                         struct fxb_token *type);
/* Given its [. 0 when that is not known, or, if it `must_be_sure`, might depend on an #if or a
 * scope. */
int64_t fxb_adapter_array_length(const struct fxb_glsl_adapter *adapter, struct fxb_token *bracket,
                                 bool must_be_sure);

/* GLSL that ends the line, says `directive`, and goes on at the token's line. */
const char *fxb_adapter_directive(const struct fxb_glsl_adapter *adapter,
                                  const struct fxb_token *token, const char *directive);
/* The effect's `repair`: what only desktop GLSL allows goes through glslang and SPIRV-Cross. */
bool fxb_adapter_repair(const struct fxb_effect *effect, bool is_vertex, const char *source,
                        struct fxb_buffer *repaired, struct fxb_error *err);

#endif

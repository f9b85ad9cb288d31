/* An .fx file on its way to an effect. The framework around the shaders (techniques, states and
 * parameters) is read here and cut from the tokens; glslang compiles the plain HLSL that is left.
 */
#ifndef FXB_IMPORT_HLSL_HLSL_H
#define FXB_IMPORT_HLSL_HLSL_H

#include "import/glsl_adapter/adapter.h"
#include "import/hlsl/syntax.h"

enum fxb_hlsl_stage { FXB_HLSL_VERTEX, FXB_HLSL_PIXEL, FXB_HLSL_STAGE_COUNT };
/* Shaders exchange a float4 for each semantic, in numbered slots. These come first. */
enum { FXB_HLSL_POSITION, FXB_HLSL_COLOR, FXB_HLSL_TEXCOORD, FXB_HLSL_MOST_SLOTS = 64 };

/* A texture, or a sampler that names none. */
struct fxb_hlsl_image {
    const struct fxb_hlsl_variable *variable;
    int slot;        /* its register, or its sampler's; -1 with neither */
    int order;       /* among images with no register, the lowest gets the sprite */
    const char *use; /* the GLSL type with which a shader reads it; NULL if none does */
    bool is_sprite;
};

struct fxb_hlsl_sampler {
    const struct fxb_hlsl_variable *variable;
    int image;
};

/* A function with the arguments that a pass compiles it with. */
struct fxb_hlsl_shader {
    const struct fxb_hlsl_function *function; /* NULL: SpriteBatch's own pixel shader */
    struct fxb_token *place;                  /* the function's name in the pass */
    uint64_t reads, writes;                   /* a bit for each slot */
};

struct fxb_hlsl_pass {
    int technique;
    int choice;                        /* its index in the `pass` parameter; 0 if it has none */
    struct fxb_token *place;           /* its name, or else its brace */
    int shaders[FXB_HLSL_STAGE_COUNT]; /* the vertex shader may be -1 */
    struct fxb_hlsl_states states;     /* with those that earlier passes left */
};

/* All of one stage's shaders are translated together, and `fx_which` picks one. */
struct fxb_hlsl_program {
    struct fxb_hlsl_shader *shaders;
    int shader_count;
    const char *glsl; /* defines fx_shade(), which reads fx_in[SLOT] and writes fx_outSLOT */
    struct fxb_channel *channels;
    int channel_count;
};

/* Tokens that glslang does not see, though a pass's arguments are copied from among them. */
struct fxb_hlsl_cut {
    const struct fxb_token *first, *end;
};

struct fxb_hlsl {
    /* Only its load and effect are used, for adding parameters and for errors. */
    struct fxb_glsl_adapter adapter;
    struct fxb_arena *arena;
    struct fxb_token *tokens;

    struct fxb_map types;     /* a struct's or typedef's name -> its fxb_hlsl_type */
    struct fxb_map functions; /* name -> fxb_hlsl_function */
    struct fxb_map named;     /* a global's name -> fxb_hlsl_variable */
    struct fxb_map constants; /* a global's name -> its initial fxb_constant */
    struct fxb_hlsl_variable **globals;
    int global_count;
    struct fxb_token **techniques; /* each one's keyword */
    int technique_count;
    struct fxb_hlsl_cut *cuts; /* in order */
    int cut_count;

    struct fxb_hlsl_pass *passes;
    int pass_count;
    struct fxb_hlsl_program programs[FXB_HLSL_STAGE_COUNT];
    const char *semantics[FXB_HLSL_MOST_SLOTS];
    int slot_count;

    struct fxb_hlsl_image *images;
    int image_count;
    struct fxb_hlsl_sampler *samplers;
    int sampler_count;
    const char *tint; /* the name of the sprite's colour parameter */
};

#define fxb_hlsl_reject(hlsl, ...) fxb_token_reject(&(hlsl)->adapter.effect->files, __VA_ARGS__)

/* The steps, in order. */
bool fxb_hlsl_preprocess(struct fxb_hlsl *hlsl, const struct fxb_source *source,
                         struct fxb_error *err);
bool fxb_hlsl_read_globals(struct fxb_hlsl *hlsl, struct fxb_error *err);
bool fxb_hlsl_read_techniques(struct fxb_hlsl *hlsl, struct fxb_error *err);
bool fxb_hlsl_modernise(struct fxb_hlsl *hlsl, struct fxb_error *err);
/* Appends the HLSL that stands for the textures and samplers. */
bool fxb_hlsl_declare_images(struct fxb_hlsl *hlsl, struct fxb_buffer *text, struct fxb_error *err);
bool fxb_hlsl_expose_uniforms(struct fxb_hlsl *hlsl, struct fxb_error *err);
/* Appends the entry point that calls the stage's shaders. */
bool fxb_hlsl_write_entry(struct fxb_hlsl *hlsl, enum fxb_hlsl_stage stage, struct fxb_buffer *text,
                          struct fxb_error *err);
bool fxb_hlsl_translate(struct fxb_hlsl *hlsl, enum fxb_hlsl_stage stage, const char *source,
                        struct fxb_token **glsl, struct fxb_error *err);
/* Notes which images the GLSL reads. */
void fxb_hlsl_find_uses(struct fxb_hlsl *hlsl, struct fxb_token *glsl);
void fxb_hlsl_expose_images(struct fxb_hlsl *hlsl);
/* Gives each of the GLSL's samplers its image and state. */
void fxb_hlsl_bind_samplers(struct fxb_hlsl *hlsl, struct fxb_hlsl_program *program,
                            struct fxb_token *glsl);
bool fxb_hlsl_add_passes(struct fxb_hlsl *hlsl, struct fxb_error *err);

/* How a pass meets what the passes before it drew. */
struct fxb_hlsl_blend {
    const char *glsl; /* statements that return the result of fx_src and fx_dst */
    /* A first pass that needs what the game has on screen. `glsl` then leaves the mixing out. */
    bool mixes_with_screen;
    enum fxb_blend layer_blend; /* that mixes alike; FXB_BLEND_NORMAL if none does */
};
bool fxb_hlsl_read_blend(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_states *states,
                         bool is_first, struct fxb_hlsl_blend *out, struct fxb_error *err);

/* The text of a file beside this one. */
const char *fxb_hlsl_builtin(struct fxb_arena *arena, const char *name);

#endif

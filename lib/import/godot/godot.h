/* Godot 4's `canvas_item` shaders. */
#ifndef FXB_IMPORT_GODOT_GODOT_H
#define FXB_IMPORT_GODOT_GODOT_H

#include "import/sprite/sprite.h"

/* What follows the colon of a uniform. */
struct fxb_godot_hints {
    const char *name;
    struct fxb_token *first, *end;
    bool has_default;
};

struct fxb_godot {
    struct fxb_sprite_shader sprite; /* first, as its own adapter is */
    struct fxb_godot_hints *hints;
    int hint_count;
    struct fxb_map modes; /* the words of `render_mode` */
    bool has_fragment;
    const char *screen; /* the first uniform that holds the screen, or NULL */
};

/* The tokens from `first` to before `end`. Both are NULL for a function that is not there. */
struct fxb_godot_code {
    struct fxb_token *first, *end;
};

/* usage.c: whether any token is one of the `words`. */
bool fxb_godot_mentions(struct fxb_godot_code code, const char *words);
/* Whether the sprite's texture can show in what fragment() draws. */
bool fxb_godot_reads_sprite(struct fxb_godot_code fragment);
/* translate.c: the adapter's `translate`. */
bool fxb_godot_translate(struct fxb_glsl_adapter *adapter, struct fxb_token *tokens,
                         struct fxb_error *err);
/* hints.c: once the uniforms are parameters. */
void fxb_godot_apply_hints(const struct fxb_godot *godot);

#endif

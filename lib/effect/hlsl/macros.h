/* The preprocessor's macros. A run of tokens is a buffer of struct fxb_token. */
#ifndef FXB_EFFECT_HLSL_MACROS_H
#define FXB_EFFECT_HLSL_MACROS_H

#include "effect/hlsl/hlsl.h"

/* Start from {.hlsl = ...}. */
struct fxb_macros {
    const struct fxb_hlsl *hlsl;
    struct fxb_map by_name;
    size_t work; /* tokens handled so far */
    int depth;
};

/* The tokens from `name` to before `end` follow a #define. They are borrowed. */
void fxb_macros_define(struct fxb_macros *macros, const struct fxb_token *name,
                       const struct fxb_token *end);
void fxb_macros_undefine(struct fxb_macros *macros, const struct fxb_token *name);
bool fxb_macros_has(const struct fxb_macros *macros, const struct fxb_token *name);
/* Appends the expansion to a run. What a macro gives has the line of its use. */
bool fxb_macros_expand(struct fxb_macros *macros, const struct fxb_token *first,
                       const struct fxb_token *end, struct fxb_buffer *run, struct fxb_error *err);
/* Counts tokens against the limit on a shader's size, which `place` is blamed for passing. */
bool fxb_macros_spend(struct fxb_macros *macros, const struct fxb_token *place, size_t count,
                      struct fxb_error *err);

#endif

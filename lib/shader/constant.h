/* Constant expressions: #if conditions, array lengths, default values and states. They are read as
 * HLSL, with GLSL's constructors too. */
#ifndef FXB_SHADER_CONSTANT_H
#define FXB_SHADER_CONSTANT_H

#include "base/hash.h"
#include "base/map.h"
#include "shader/scan.h"

/* A constant's components, row by row and element by element. */
struct fxb_constant {
    double *items;
    int count;
    int stride; /* of an array's elements; otherwise 0 */
    bool is_whole;
};

/* Works out the expression or braced list at `token`. Returns the token after it, or NULL if it is
 * not constant. `constants` maps names to fxb_constant. */
struct fxb_token *fxb_constant_evaluate(struct fxb_arena *arena, const struct fxb_map *constants,
                                        struct fxb_token *token, struct fxb_constant *out);

#endif

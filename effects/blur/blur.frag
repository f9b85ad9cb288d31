#include "common/blur.glsl"

vec4 effect(vec2 position) { return d_halvings > 0.0 ? fx_read(t_soft, position) : down(position); }

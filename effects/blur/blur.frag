#include "common/blur.glsl"

vec4 effect(vec2 position) { return fx_read(t_soft, position); }

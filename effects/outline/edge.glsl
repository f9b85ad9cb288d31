#include "common/texel.glsl"

const vec2 NONE = vec2(2000.0);

// Halves would round a long way at each jump, so its whole texels are counted apart, in z and w.
vec2 way_of(vec4 edge) { return edge.xy + edge.zw * texel_of(t_edge); }

// For an effect with the parameters `additive` and `edge_fade`: applies both to its colour.
#include "common/edge.glsl"

vec4 as_light(vec2 position, vec4 color) {
    float kept = edge_fade(position, p_edge_fade);
    return vec4(color.rgb, color.a * (1.0 - p_additive)) * (FX_PIXEL_ART ? step(0.5, kept) : kept);
}

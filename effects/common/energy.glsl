// It needs common/energy.json.
#include "common/edge.glsl"

// From the coverage of each of the three parts.
vec4 energy(vec2 position, float core, float body, float glow) {
    vec4 color = fx_over(p_color * body, p_glow_color * (FX_PIXEL_ART ? 0.0 : glow));
    color = fx_over(p_core_color * core, color);
    float kept = edge_fade(position, p_edge_fade);
    return vec4(color.rgb, color.a * (1.0 - p_additive)) * (FX_PIXEL_ART ? step(0.5, kept) : kept);
}

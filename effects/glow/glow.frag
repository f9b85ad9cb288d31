vec4 bright_part(vec4 beneath) {
    float peak = max(beneath.r, max(beneath.g, beneath.b));
    float excess = max(peak - p_threshold, 0.0) / max(1.0 - p_threshold, 1e-3);
    return vec4(beneath.rgb * min(excess / max(peak, 1e-6), 1.0), 0.0);
}

#define BLUR_SOURCE bright_part
#include "common/blur.glsl"

vec4 wide_across(vec2 position) {
    return gaussian(t_soft, position, vec2(1.0, 0.0), 2.0 * p_radius);
}

vec4 wide_down(vec2 position) {
    return gaussian(t_wide, position, vec2(0.0, 1.0), 2.0 * p_radius);
}

vec4 effect(vec2 position) {
    vec4 light = fx_read(t_soft, position);
    if (p_spread > 0.0) light = mix(light, fx_read(t_wide, position), p_spread);
    return fx_input(position) + p_strength * p_color * light;
}

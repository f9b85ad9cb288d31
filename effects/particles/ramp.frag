#include "common/edge.glsl"

vec4 effect(vec2 position) {
    float body = fx_read(t_body, position).a * edge_fade(position, p_edge_fade);
    vec4 color = p_ramp(body);
    // Nothing is drawn where there are no particles, even if the ramp does not start clear.
    return vec4(color.rgb * p_brightness, color.a * (1.0 - p_additive(body))) * min(body * 32.0, 1.0);
}

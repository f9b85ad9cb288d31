#include "common/math.glsl"

vec4 effect(vec2 position) {
    vec2 point = position - fx_size / 2.0;
    if (p_direction == p_direction_counterclockwise) point.x = -point.x;
    // From here on the tail is at the top.
    point = turned(point, -TAU * d_tail);
    float outer = max(min(fx_size.x, fx_size.y) / 2.0 - p_glow, 0.0);
    float half_width = min(p_thickness, outer) / 2.0, radius = outer - half_width;
    float ring = abs(length(point) - radius) - half_width;
    float sweep = fract(atan(point.x, 1e-9 - point.y) / TAU);
    vec2 tail = vec2(0.0, -radius), head = turned(tail, TAU * d_share);

    // How far along the ring the point lies outside the arc, in turns; negative within it.
    float beyond = abs(fract(sweep - d_share / 2.0 + 0.5) - 0.5) - d_share / 2.0;
    float coverage = fx_cover(ring), on_head = 0.0;
    if (p_caps == p_caps_round) {
        // The caps grow from nothing, so that an empty ring shows no dot.
        float cap = min(half_width, TAU * radius * d_share);
        float head_outside = distance(point, head) - cap;
        float ends = min(head_outside, distance(point, tail) - cap);
        coverage = fx_cover(beyond < 0.0 ? ring + half_width - cap : ends) * min(cap / fx_pixel, 1.0);
        if (beyond >= 0.0 || (sweep < 0.25 && d_share > 0.75)) on_head = fx_cover(head_outside);
    } else if (d_share < 1.0) {
        coverage *= fx_cover(TAU * length(point) * beyond) * min(TAU * radius * d_share / fx_pixel, 1.0);
    }
    float along = beyond < 0.0 ? sweep / max(d_share, 1e-6) : float(sweep - d_share < 1.0 - sweep);
    vec4 arc = mix(p_colors(along), p_colors(1.0), min(on_head / max(coverage, 1e-6), 1.0));
    vec4 color = fx_over(arc * coverage, p_track_color * fx_cover(ring));
    if (p_glow <= 0.0) return color;

    float nearness = max(1.0 - distance(point, head) / (p_glow + half_width), 0.0);
    float light = nearness * nearness * smoothstep(0.0, 0.03, d_share);
    vec4 head_color = p_colors(1.0);
    return color + light * vec4(head_color.rgb + head_color.a * light * 0.6, 0.0);
}

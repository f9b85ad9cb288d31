#include "common/along.glsl"
#include "common/math.glsl"
#include "common/noise.glsl"

// Distance from the middle, where 1 is the radius, and turns clockwise from the start.
vec2 polar(vec2 position) {
    vec2 unit = fx_wrap(position - p_center) / max(p_radius, 1e-6);
    return vec2(length(unit), fract(atan(unit.x, 1e-9 - unit.y) / TAU - p_angle / 360.0));
}

float band_coverage(vec2 position) {
    vec2 at = polar(position);
    bool is_spiral = p_kind == p_kind_spiral;
    float lane = min(p_radius.x, p_radius.y) / p_turns;
    float across = at.x * p_turns - (is_spiral ? at.y : 0.0);
    float along = floor(across) + (is_spiral ? at.y : 0.5);
    float outside = (abs(fract(across) - 0.5) - p_band / 2.0) * lane;
    if (along < 0.0 || along > p_turns) outside = lane;
    if (is_spiral) {
        vec2 first = vec2(0.0, -0.5 * lane), last = turned(vec2(0.0, -(p_turns + 0.5) * lane), TAU * p_turns);
        vec2 point = turned(fx_wrap(position - p_center), -radians(p_angle));
        outside = min(outside, min(distance(point, first), distance(point, last)) - p_band * lane / 2.0);
    }
    return fx_cover(outside);
}

float ramp_position(vec2 position) {
    if (p_kind == p_kind_linear) return along_rect(position, p_angle);
    vec2 at = polar(position);
    float reach = at.x, sweep = at.y;
    if (p_kind == p_kind_radial) return reach;
    if (p_kind == p_kind_angular) return sweep;
    if (p_kind == p_kind_spiral) return (floor(reach * p_turns - sweep) + sweep) / p_turns;
    return (min(floor(reach * p_turns), ceil(p_turns) - 1.0) + sweep) / p_turns;
}

vec4 color_at(vec2 position) {
    float along = clamp(ramp_position(position), 0.0, 1.0), steps = float(p_steps);
    if (p_steps > 0) along = min(floor(along * steps), steps - 1.0) / max(steps - 1.0, 1.0);
    return p_colors(along);
}

vec4 effect(vec2 position) {
    if (p_warp > 0.0) {
        vec2 period = vec2(FX_TILE) * max(round(fx_size / p_warp_size), 1.0);
        vec2 at = mix(position / p_warp_size, position / fx_size * period, FX_TILE);
        position += p_warp * (2.0 * vec2(value_noise(at, period), value_noise(at + 71.5, period)) - 1.0);
    }
    float coverage = d_gap > 0.0 && p_kind >= p_kind_spiral ? band_coverage(position) : 1.0;
    // In a map, a value between two steps would be a step of its own.
    bool has_edges = p_steps > 0 || p_kind > p_kind_radial;
    if (!has_edges || FX_MAP || FX_PIXEL_ART) return color_at(position) * coverage;
    vec2 tap = fx_pixel * vec2(0.125, 0.375), other = vec2(tap.y, -tap.x);
    return (color_at(position + tap) + color_at(position - tap) + color_at(position + other) +
            color_at(position - other)) * coverage / 4.0;
}

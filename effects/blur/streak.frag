// Three blurs of 13 taps, each about a third as wide as the next and filling its gaps, add up to one.
#include "common/math.glsl"

vec2 moved(vec2 position, float by) {
    if (p_kind == p_kind_directional) return position + turned(vec2(by, 0.0), radians(p_angle));
    // Half-way to the next tile's middle, its streaks and these would cross.
    vec2 away = fx_wrap(position - p_center), calm = vec2(FX_TILE) * smoothstep(0.3, 0.5, abs(away) / fx_size);
    float share = 2.0 * by / min(fx_size.x, fx_size.y) * (1.0 - calm.x) * (1.0 - calm.y);
    return p_center + (p_kind == p_kind_radial ? away * exp(min(share, 16.0)) : turned(away, share));
}

vec4 streak(sampler2D picture, vec2 position, float width) {
    float sigma = p_radius * width * inversesqrt(1.0 + 0.09 + 0.0081), total = 0.0;
    vec4 sum = vec4(0.0);
    for (float at = -3.0; at <= 3.0; at += 0.5) {
        sum += exp(-0.5 * at * at) * fx_read(picture, moved(position, sigma * at));
        total += exp(-0.5 * at * at);
    }
    return sum / total;
}

vec4 fine(vec2 position) { return streak(fx_beneath, position, 0.09); }
vec4 middle(vec2 position) { return streak(t_soft, position, 0.3); }
vec4 coarse(vec2 position) { return streak(t_soft, position, 1.0); }

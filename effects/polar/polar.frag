#include "common/math.glsl"
#include "common/tiles.glsl"

// In turns. `depth` is 0 at the ring's outer edge and 1 at its inner.
float start_at(float depth) { return (p_angle + p_twist * depth) / 360.0; }

vec4 on_strip(vec2 position) {
    vec2 share = position / fx_size;
    float turn = share.x / float(p_repeats) + start_at(share.y);
    return fx_input(p_center + turned(vec2(0.0, -mix(p_radius, p_inner, share.y)), TAU * turn));
}

vec4 on_ring(vec2 position) {
    vec2 away = position - p_center;
    float depth = (p_radius - length(away)) / max(p_radius - p_inner, 1e-6);
    float turn = atan(away.x + 1e-9, -away.y) / TAU - start_at(depth);
    return fx_input(vec2(fract(turn * float(p_repeats)), depth) * fx_size);
}

vec4 ring(vec2 position) {
    float reach = distance(position, p_center);
    float cover = fx_cover(reach - p_radius) * (p_inner > 0.0 ? fx_cover(p_inner - reach) : 1.0);
    if (FX_PIXEL_ART) return on_ring(position) * cover;
    // Towards the middle, many of the picture's pixels fall on one.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) sum += on_ring(position + fx_pixel * ((vec2(i, (3 * i + 2) % 8) + 0.5) / 8.0 - 0.5));
    return sum / 8.0 * cover;
}

vec4 effect(vec2 position) {
    if (p_to == p_to_strip) return on_strip(position);
    vec2 away = position - p_center, reach = vec2(p_radius + fx_pixel);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < copy_count(away, reach); i++) sum = fx_over(ring(position - copy_shift(away, reach, i)), sum);
    return sum;
}

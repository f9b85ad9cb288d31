#include "common/along.glsl"
#include "common/math.glsl"
#include "common/noise.glsl"

float tiled_noise(vec2 position, float frequency) {
    vec2 cells = max(floor(frequency * fx_size / p_size + 0.5), 1.0);
    return value_noise(position / fx_size * cells + frequency, cells);
}

// When the pixel goes, from 0 to 1.
float lifetime(vec2 position) {
    vec2 at = turned(position, 0.5) / p_size;
    float grain = 0.6 * value_noise(at, vec2(0.0)) + 0.28 * value_noise(turned(at, 1.0) * 2.3, vec2(0.0)) +
                  0.12 * value_noise(turned(at, 2.0) * 5.1, vec2(0.0));
    if (any(FX_TILE)) grain = 0.6 * tiled_noise(position, 1.0) + 0.28 * tiled_noise(position, 2.3) + 0.12 * tiled_noise(position, 5.1);
    // Summed noise crowds about its middle; this spreads it, so that the burn keeps an even pace.
    grain = smoothstep(0.1, 0.9, grain);
    if (p_map_set) grain = texture(p_map, position / fx_size).r;
    return clamp(mix(grain, along_rect(position, p_angle), p_sweep), 0.0, 1.0);
}

// With its change across a pixel, which fwidth would give differently on each device.
vec4 find_life(vec2 position) {
    float life = lifetime(position);
    vec2 beside = vec2(lifetime(position + vec2(fx_pixel, 0.0)), lifetime(position + vec2(0.0, fx_pixel)));
    return vec4(life, length(beside - life), 0.0, 0.0);
}

vec4 effect(vec2 position) {
    vec4 beneath = fx_input(position);
    vec2 life = fx_read(t_life, position).xy;
    float rim = max(p_softness, FX_PIXEL_ART ? 1e-5 : life.y + 1e-5);
    float left = life.x - mix(-p_edge - rim, 1.0, p_amount);
    float depth = left / max(p_edge, 1e-6);
    vec4 glow = FX_PLANE_IS_LIGHT ? p_edge_colors(depth) * (1.0 - smoothstep(0.9, 1.0, depth)) : vec4(0.0);
    return (beneath * (1.0 - glow.a) + glow * beneath.a) * clamp(left / rim, 0.0, 1.0);
}

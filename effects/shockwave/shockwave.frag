#include "common/bend.glsl"
#include "common/light.glsl"
#include "common/math.glsl"
#include "common/noise.glsl"
#include "common/tiles.glsl"

// From 0 to 1, with `cells` of them in a turn.
float round_noise(float turn, float cells, int row) {
    float at = turn * cells, cell = floor(at);
    vec2 ends = wrapped(vec3(cell, cell + 1.0, 0.0), vec3(cells)).xy;
    return mix(random1(hash(ivec2(ends.x, row))), random1(hash(ivec2(ends.y, row))),
               smoothstep(0.0, 1.0, at - cell));
}

// `behind` is the distance from the rim's front, and `pixel` how much that changes over a pixel.
vec4 rim(vec2 heading, float behind, float pixel) {
    float turn = atan(heading.y, heading.x + 1e-9) / TAU, rays = float(p_streak_count);
    float depth = min(p_thickness, p_radius + 0.5 * p_thickness), tail = 1.0;
    if (p_erosion > 0.0) {
        float arcs = 0.65 * round_noise(turn, 11.0, 2) + 0.35 * round_noise(turn, 27.0, 3);
        depth *= max(1.0 - p_erosion * (1.0 + 5.0 * arcs * (1.0 - p_erosion)), 0.0);
    }
    if (p_streaks > 0.0) {
        float comb = 0.6 * round_noise(turn, rays, 0) + 0.4 * round_noise(turn, 3.0 * rays, 1);
        tail -= 0.75 * p_streaks * smoothstep(0.1, 0.8, comb);
    }
    depth *= tail;
    // The mean of (1 - share)^2 over a pixel, so that a thin rim keeps its light.
    vec2 left = 1.0 - clamp((behind + vec2(-0.5, 0.5) * pixel) / max(depth, 1e-6), 0.0, 1.0);
    vec2 sums = depth * left * left * left / 3.0;
    float light = min(1.5 * (sums.x - sums.y) / pixel, 1.0);
    if (FX_PIXEL_ART) light = step(0.3, light);
    return p_rim_color(1.0 - 0.5 * (left.x + left.y)) * light * p_rim;
}

void add_ring(vec2 position, vec2 away, inout vec2 push, inout vec4 light) {
    vec2 stretch = vec2(1.0, p_aspect);
    float reach = length(away * stretch), across = (reach - p_radius) / max(0.5 * p_thickness, 1e-6);
    if (abs(across) >= 1.0) return;
    vec2 heading = away * stretch / max(reach, 1e-6);
    float swell = (1.0 - across * across) * (1.0 - across * across);
    // Held to the distance from the middle, so that a young ring does not turn inside out.
    push -= heading / stretch * clamp(p_strength * swell, -reach, reach);
    if (p_rim <= 0.0 || draws_map() || !FX_PLANE_IS_LIGHT) return;
    // The rim starts half a pixel in, so that its soft edge stays inside the ring.
    float slope = max(length(heading * stretch), 1e-3);
    float behind = p_radius + 0.5 * p_thickness - reach - 0.5 * slope * max(fx_pixel, 1.0);
    light = fx_over(as_light(position, rim(heading, behind, slope * fx_pixel)), light);
}

vec4 effect(vec2 position) {
    // Where it only draws a rim, that spills into the next tiles by itself.
    bool wraps = any(FX_TILE) && (p_strength != 0.0 || draws_map());
    vec2 away = position - p_center, reach = (p_radius + 0.5 * p_thickness) / vec2(1.0, p_aspect), push = vec2(0.0);
    vec4 light = vec4(0.0);
    for (int i = 0; i < (wraps ? copy_count(away, reach) : 1); i++)
        add_ring(position, wraps ? away - copy_shift(away, reach, i) : away, push, light);

    vec4 color = bent(position, push);
    if (p_fringe > 0.0 && !draws_map() && FX_PLANE_IS_LIGHT) {
        vec4 red = bent(position, push * (1.0 + p_fringe)), blue = bent(position, push * (1.0 - p_fringe));
        color = vec4(red.r, color.g, blue.b, max(color.a, max(red.a, blue.a)));
    }
    return fx_over(light, color);
}

// Every ray from a round source has a direction, its spoke, and passes the middle at some distance,
// its slice. `trace` follows each such ray once. `gather` then adds up, for each point of a wheel
// round the light, the one ray of each slice that arrives there. Slices lie closer than the
// occluder's edges are wide, so they merge into a smooth penumbra.
#include "varyings.glsl"

// From -1 to 1 across the source.
float side_of(float slice) { return 2.0 * (slice + 0.5) / wheel.slices - 1.0; }

float angle_of(float spoke) { return wheel.facing + (spoke - 0.5 * wheel.spokes) / wheel.spokes_a_radian; }

vec2 solid_at(vec2 uv) { return textureLod(t_solid, mix(uv, fract(uv), FX_TILE), 0.0).rg; }

// A ray may graze one thing before it meets another. This gives the ring of each, and the share that
// each stops.
vec4 trace(vec2 position) {
    vec2 ray = floor(gl_FragCoord.xy);
    float angle = angle_of(ray.x);
    vec2 heading = vec2(cos(angle), sin(angle));
    vec2 start = source.origin + r_size * side_of(ray.y) * vec2(-heading.y, heading.x);

    vec2 pace = 1.0 / mix(heading, vec2(1e-9), equal(heading, vec2(0.0)));
    vec2 low = -start * pace, high = (fx_size - start) * pace;
    // It runs on past the rect, since its neighbour within is mixed with it.
    vec2 enters = min(low, high), leaves = max(low, high) + abs(pace) * r_far / wheel.spokes_a_radian;
    enters = mix(enters, vec2(0.0), FX_TILE);
    leaves = mix(leaves, vec2(r_far), FX_TILE);
    float first = max(max(enters.x, enters.y), 0.0), span = min(min(leaves.x, leaves.y), r_far) - first;
    float texel = 1.0 / length(heading * d_grid / fx_size);
    vec2 uv = fx_uv(start + first * heading), uv_a_pixel = fx_uv(heading) - fx_uv(vec2(0.0));

    // The share stopped, and that times the distance. Steps of half a texel pass no thin wall.
    // `solid` is at most 8192 texels a side, which keeps them under llvmpipe's limit for loops.
    vec2 stopped = vec2(0.0), grazed = stopped;
    for (float along = 0.0; along < span && stopped.x < 1.0;) {
        vec2 solid = solid_at(uv + along * uv_a_pixel);
        float share = smoothstep(0.0, 0.75, solid.r);
        if (share < 0.5 * stopped.x) grazed = stopped;
        stopped += max(share - stopped.x, 0.0) * vec2(1.0, along);
        along += max(floor(solid.g * 255.0), 0.5) * texel;
    }
    vec2 met = stopped - grazed;
    return vec4(in_rings(first + grazed.y / max(grazed.x, 1e-6)), in_rings(first + met.y / max(met.x, 1e-6)), grazed.x, met.x);
}

float stopped_by(ivec2 ray, float ring, float steepness) {
    vec4 stops = texelFetch(t_rays, ray, 0);
    return dot(stops.zw, clamp((ring - stops.xy) * steepness, 0.0, 1.0));
}

vec4 gather(vec2 position) {
    vec2 point = floor(gl_FragCoord.xy);
    float away = max(wheel.near + point.y / wheel.rings_a_pixel, 1e-3), spread = wheel.size / away;
    vec2 at = source.origin + away * vec2(cos(angle_of(point.x)), sin(angle_of(point.x)));
    vec2 beyond = mix(abs(at - fx_size / 2.0) - fx_size / 2.0, vec2(0.0), FX_TILE);
    bool is_read = max(beyond.x, beyond.y) < 1.0 + 1.0 / wheel.rings_a_pixel + away / wheel.spokes_a_radian;
    // Light fades over shadow_depth within an occluder, but none of it comes out behind.
    float steepness = 1.0 / max(p_shadow_depth * wheel.rings_a_pixel * solid_at(fx_uv(at)).r, 1.0);

    float stopped = 0.0, total = 1e-9;
    for (float slice = 0.0; is_read && slice < wheel.slices; slice++) {
        float side = side_of(slice), sine = clamp(side * spread, -1.0, 1.0), square = sine * sine;
        // The start of asin's series, which is close wherever an occluder can fit in between.
        float spoke = point.x - sine * (1.0 + square * (1.0 / 6.0 + square * 0.075)) * wheel.spokes_a_radian;
        spoke += wheel.spokes * (float(spoke < 0.0) - float(spoke >= wheel.spokes));
        ivec2 ray = ivec2(clamp(spoke, 0.0, wheel.spokes - 1.0), slice);
        float ring = in_rings(away * sqrt(1.0 - square)) - 0.5, chord = sqrt(1.0 - side * side);
        stopped += chord * mix(stopped_by(ray, ring, steepness), stopped_by(ray + ivec2(1, 0), ring, steepness), spoke - float(ray.x));
        total += chord;
    }
    return vec4(1.0 - stopped / total);
}

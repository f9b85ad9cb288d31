// Every ray from a round source has a direction, its spoke, and passes the middle at some distance,
// its slice. `trace` follows each such ray once. `gather` then adds up, for each point of a wheel
// round the light, the one ray of each slice that arrives there. Slices lie closer than the
// occluder's edges are wide, so they merge into a smooth penumbra.
#include "common/math.glsl"

flat in vec2 origin;

// From -1 to 1 across the source.
float side_of(float slice) { return 2.0 * (slice + 0.5) / r_slices - 1.0; }

float in_rings(float along) { return (along - r_near) / (r_far - r_near) * r_rings; }

// A ray may graze one thing before it meets another. This gives the ring of each, and the share that
// each stops.
vec4 trace(vec2 position) {
    vec2 ray = floor(gl_FragCoord.xy);
    float angle = r_facing + (mod(ray.x, r_spokes) / r_spokes - 0.5) * r_span;
    vec2 heading = vec2(cos(angle), sin(angle));
    vec2 start = origin + r_size * side_of(ray.y) * vec2(-heading.y, heading.x);

    vec2 pace = 1.0 / mix(heading, vec2(1e-9), equal(heading, vec2(0.0)));
    vec2 enters = min(-start * pace, (fx_size - start) * pace), leaves = max(-start * pace, (fx_size - start) * pace);
    float first = max(max(enters.x, enters.y), 0.0), span = min(min(leaves.x, leaves.y), r_far) - first;
    float texel = 1.0 / length(heading * d_grid / fx_size);
    start += first * heading;

    // The share stopped, and that times the distance. Steps of half a texel pass no thin wall; in
    // 8192 texels a side there are at most 23,200 of them.
    vec2 stopped = vec2(0.0), grazed = stopped;
    for (float along = 0.0; along < span && stopped.x < 1.0;) {
        vec2 solid = fx_read(t_solid, start + along * heading).rg;
        float share = smoothstep(0.0, 0.75, solid.r);
        if (share < 0.5 * stopped.x) grazed = stopped;
        stopped += max(share - stopped.x, 0.0) * vec2(1.0, along);
        along += max(floor(solid.g * 255.0), 0.5) * texel;
    }
    vec2 met = stopped - grazed;
    return vec4(in_rings(first + grazed.y / max(grazed.x, 1e-6)), in_rings(first + met.y / max(met.x, 1e-6)), grazed.x, met.x);
}

// In the open, and within an occluder, where light fades over shadow_depth.
vec2 stopped_by(ivec2 ray, float ring, float steepness) {
    vec4 stops = texelFetch(t_rays, ray, 0);
    vec2 past = max(ring - stops.xy, 0.0);
    return vec2(dot(stops.zw, min(past, 1.0)), dot(stops.zw, min(past * steepness, 1.0)));
}

vec4 gather(vec2 position) {
    vec2 point = floor(gl_FragCoord.xy);
    float away = max(mix(r_near, r_far, point.y / r_rings), 1e-3), spokes_a_radian = r_spokes / r_span;
    float steepness = 1.0 / max(in_rings(r_near + p_shadow_depth), 1.0), spread = r_size / away;
    vec2 stopped = vec2(0.0);
    float total = 0.0;
    for (float slice = 0.0; slice < r_slices; slice++) {
        float side = side_of(slice), sine = clamp(side * spread, -1.0, 1.0), square = sine * sine;
        // The start of asin's series, which is close wherever an occluder can fit in between.
        float spoke = point.x - sine * (1.0 + square * (1.0 / 6.0 + square * 0.075)) * spokes_a_radian;
        spoke += r_spokes * (float(spoke < 0.0) - float(spoke >= r_spokes));
        ivec2 ray = ivec2(clamp(spoke, 0.0, r_spokes - 1.0), slice);
        float ring = in_rings(away * sqrt(1.0 - square)) - 0.5, chord = sqrt(1.0 - side * side);
        stopped += chord * mix(stopped_by(ray, ring, steepness), stopped_by(ray + ivec2(1, 0), ring, steepness), spoke - float(ray.x));
        total += chord;
    }
    return vec4(1.0 - stopped / total, 0.0, 0.0);
}

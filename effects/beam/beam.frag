// Points named `at` are in the beam's own axes: x along it from its start, and y across.
#include "common/band.glsl"
#include "common/bend.glsl"
#include "common/energy.glsl"
#include "common/math.glsl"
#include "common/noise.glsl"
#include "common/tiles.glsl"

vec2 in_beam(vec2 position) {
    vec2 away = position - p_from;
    return vec2(dot(away, d_heading), dot(away, vec2(-d_heading.y, d_heading.x)));
}

vec2 from_axis(vec2 at) { return vec2(at.x - clamp(at.x, 0.0, d_span), at.y); }

// Noise that streams at a whole multiple of the speed, so that it loops.
float stream(float along, float across, float pace) {
    return value_noise(vec2(along / p_energy_size - pace * d_surges, across),
                       vec2(round(abs(pace * d_surges_period)), 0.0));
}

// The coverage of the strands behind the beam, then of those in front.
vec2 coils(vec2 at, float radius) {
    float swing = p_coil_radius * smoothstep(0.0, 0.6 * p_energy_size, min(at.x, d_span - at.x));
    vec2 cover = vec2(0.0);
    for (int i = 0; i < p_coils; i++) {
        float angle = TAU * (at.x / p_energy_size - fract(d_surges) + float(i) / float(p_coils));
        float nearness = cos(angle), slope = swing * TAU / p_energy_size * nearness;
        float away = abs(at.y - swing * sin(angle)) * inversesqrt(1.0 + slope * slope);
        float weight = 1.0 + 2.0 * p_energy * (stream(at.x, float(90 + i), 2.0) - 0.6);
        float strand = band(away, min(radius, swing) * (0.08 + 0.05 * nearness) * max(weight, 0.0));
        cover = max(cover, strand * vec2(1.0, FX_PIXEL_ART ? step(0.0, nearness) : smoothstep(-0.6, 0.6, nearness)));
    }
    return cover;
}

vec4 light(vec2 position) {
    vec2 at = in_beam(position);
    float away = length(from_axis(at));
    float radius = 0.5 * p_thickness * p_taper(at.x / max(d_span, 1e-6));
    float reach = max(max(2.2 * radius, radius + p_glow), p_coils > 0 ? p_coil_radius + radius : 0.0);
    if (radius <= 0.0 || away > reach + fx_pixel) return vec4(0.0);

    float body_radius = radius, core_radius = p_core * radius, wisps = 0.0, veins = 0.0, surge = 0.0;
    if (p_energy > 0.0) {
        // The energy leans back from the middle, as the slower edge of a jet does.
        float across = at.y / max(radius, 2.0), along = at.x + sign(p_speed) * 1.5 * away;
        float coarse = stream(along, 1.3 * across, 1.0), fine = stream(along, 3.5 * across + 40.0, 2.0);
        // The tips stay round.
        float calm = smoothstep(0.0, 2.0 * radius, min(at.x, d_span - at.x) + 0.5 * radius);
        fine = mix(0.5, fine, calm);
        float fray = 0.55 * calm * (coarse - 0.5) + 0.45 * (fine - 0.5);
        surge = p_energy * (stream(at.x, 80.0, 1.0) - 0.5);
        body_radius *= 1.0 + 0.3 * surge + 1.5 * p_energy * fray;
        core_radius *= 1.0 + 0.6 * surge + 1.4 * p_energy * (fine - 0.5);
        float outside = away / radius;
        wisps = smoothstep(0.0, 0.1, fray * p_energy - 0.04 - 0.16 * (outside - 1.0)) * (1.0 - smoothstep(1.5, 2.2, outside));
        wisps *= min(radius / 3.0, 1.0) * smoothstep(0.35, 0.75, fine);
        veins = p_energy * smoothstep(0.5, 0.9, fine) * max(1.0 - outside, 0.0);
        if (FX_PIXEL_ART) wisps = step(0.5, wisps), veins = 0.0;
    }
    float body = max(soft_band(away, body_radius, 0.35), wisps);
    float core = max(soft_band(away, core_radius, 0.6), min(3.0 * p_core * veins, body));
    if (p_coils > 0) {
        vec2 strands = coils(at, radius);
        core = max(core, strands.y * (FX_PIXEL_ART ? 1.0 : 0.85));
        body = max(body, strands.x);
    }
    // A thinning beam takes its glow with it.
    float near = 1.0 - clamp((away - 0.6 * radius) / max(p_glow + 0.4 * radius, 1e-6), 0.0, 1.0);
    float glow = p_glow > 0.0 ? near * near * (0.3 + 0.7 * near) * min(0.5 * radius, 1.0) : 0.0;
    return energy(position, core, body, min(glow * (1.0 + 0.5 * surge), 1.0));
}

// For a point in a lens of radius 1. Its greatest length is 1, at 1 / sqrt(5) from the middle.
vec2 lens(vec2 point) {
    float dome = max(1.0 - dot(point, point), 0.0);
    return point * dome * dome * (25.0 * sqrt(5.0) / 16.0);
}

vec2 swell(vec2 at) {
    float radius = 0.5 * p_bend_width, spacing = p_lens_spacing * p_bend_width;
    if (p_bend_by == p_bend_by_strip)
        return lens(from_axis(at) / radius) * (1.0 - p_energy * stream(at.x, 80.0, 1.0));
    // Only the lens on either side reaches a point. They grow from the start and fade at the end.
    vec2 middles = (floor(at.x / spacing - d_lens_phase) + d_lens_phase + vec2(0.0, 1.0)) * spacing;
    vec2 weights = clamp(min(middles, d_span - middles) / radius, 0.0, 1.0);
    return weights.x * lens(vec2(at.x - middles.x, at.y) / radius) +
           weights.y * lens(vec2(at.x - middles.y, at.y) / radius);
}

vec4 effect(vec2 position) {
    // Where it bends nothing, its light spills into the next tiles by itself.
    bool wraps = any(FX_TILE) && (p_bend != 0.0 || draws_map());
    vec2 away = position - 0.5 * (p_from + p_to), push = vec2(0.0);
    vec2 reach = 0.5 * abs(p_to - p_from) + 0.5 * p_bend_width + 2.0 * p_thickness + p_glow + p_coil_radius;
    vec4 lit = vec4(0.0);
    for (int i = 0; i < (wraps ? copy_count(away, reach) : 1); i++) {
        vec2 at = wraps ? position - copy_shift(away, reach, i) : position;
        push -= p_bend * swell(in_beam(at));
        if (!draws_map()) lit = fx_over(light(at), lit);
    }
    return fx_over(lit, bent(position, push.x * d_heading + push.y * vec2(-d_heading.y, d_heading.x)));
}

// For the vertex shaders: where a light is now, and how bright.
#include "common/noise.glsl"
#include "varyings.glsl"

float waver(float curve) {
    vec2 at = vec2(r_phase, 4.0 * r_number + curve), period = vec2(abs(r_phase_period), 0.0);
    return mix(value_noise(at, period), value_noise(at * vec2(2.0, 1.0) + vec2(0.5, 20000.0), 2.0 * period), 0.3);
}

void place_source() {
    vec2 origin = r_position + r_wander * (2.0 * vec2(waver(1.0), waver(2.0)) - 1.0);
    vec3 brightness = r_color.rgb * r_level * (1.0 - r_flicker * waver(0.0));
    source = Source(origin, brightness, r_radius, r_falloff, r_elevation + 1e-3);
    wheel = Wheel(r_facing, r_spokes / r_span, r_spokes, r_near, r_rings / (r_far - r_near), r_size, r_slices, 1.0 / d_wheel);
}

// A block at the first corner of a target that is larger than this light needs.
vec4 first_texels(vec2 count) { return vec4((fx_corner + 1.0) * count / fx_resolution - 1.0, 0.0, 1.0); }

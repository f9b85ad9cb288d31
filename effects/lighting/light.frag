// Each light adds its colour to `light`, and to alpha the part of that which is in the air.
#include "common/math.glsl"
#include "common/tiles.glsl"
#include "surface.glsl"
#include "varyings.glsl"

// From -PI to PI.
float turn_from(float direction, float angle) { return TAU * (fract((angle - direction) / TAU + 0.5) - 0.5); }

float in_cone(float angle, float away) {
    float half_cone = PI - r_spare / 2.0, inside = half_cone - abs(turn_from(radians(r_direction), angle));
    float edge = r_spare > 0.0 ? fx_cover(-inside * away) : 1.0;
    return r_cone_softness > 0.0 ? edge * smoothstep(0.0, r_cone_softness * min(half_cone, r_spare / 2.0) + 1e-6, inside) : edge;
}

float unshadowed(float angle, float away) {
    vec2 point = vec2(turn_from(wheel.facing, angle) * wheel.spokes_a_radian + 0.5 * wheel.spokes, in_rings(away));
    float lit = textureLod(t_wheel, (point + 0.5) * wheel.texel, 0.0).r;
    return FX_PIXEL_ART && r_size == 0.0 ? step(0.5, lit) : lit;
}

vec4 in_air(float share) { return banded(share) * vec4(source.brightness, peak_of(source.brightness)); }

// `light` has the same pixels as what lies beneath, unless that is the one texel of a clear canvas.
vec4 own_texel(sampler2D picture) { return texelFetch(picture, min(ivec2(gl_FragCoord.xy), textureSize(picture, 0) - 1), 0); }

vec4 light_along(vec2 way, vec2 position) {
    float away = length(way), angle = atan(way.y, way.x + 1e-9);
    float share = pow(max(1.0 - away / source.radius, 1e-6), source.falloff) * fx_cover(away - source.radius);
    if (r_spare > 0.0) share *= in_cone(angle, away);
    if (p_occluder_set && !r_overhead) share *= unshadowed(angle, away);
    vec3 toward = normalize(vec3(-way, source.elevation));
    return vec4(source.brightness * reflected(own_texel(fx_beneath), normal_at(position), toward, share), 0.0) + in_air(r_haze * share);
}

vec4 shine(vec2 position) {
    vec2 way = position - source.origin, reach = vec2(source.radius + fx_pixel);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < copy_count(way, reach); i++) sum += light_along(way - copy_shift(way, reach, i), position);
    return sum;
}

vec4 halo(vec2 position) {
    vec2 way = position - source.origin, reach = vec2(r_glow_radius);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < copy_count(way, reach); i++) {
        float near = max(1.0 - length(way - copy_shift(way, reach, i)) / r_glow_radius, 0.0);
        sum += in_air(r_glow * near * near * near);
    }
    return sum;
}

// Each light adds its colour to `light`, and to alpha the part of that which is in the air.
#include "common/math.glsl"
#include "surface.glsl"

flat in vec2 origin;
flat in vec3 brightness;

// From -PI to PI.
float turn_from(float direction, float angle) { return TAU * (fract((angle - direction) / TAU + 0.5) - 0.5); }

float in_cone(float angle, float away) {
    float half_cone = PI - r_spare / 2.0, inside = half_cone - abs(turn_from(radians(r_direction), angle));
    float edge = r_spare > 0.0 ? fx_cover(-inside * away) : 1.0;
    return r_cone_softness > 0.0 ? edge * smoothstep(0.0, r_cone_softness * min(half_cone, r_spare / 2.0) + 1e-6, inside) : edge;
}

float unshadowed(vec2 position, float angle, float away) {
    vec2 share = vec2(turn_from(r_facing, angle) / r_span + 0.5, (away - r_near) / (r_far - r_near));
    vec2 texel = clamp(share, 0.0, 1.0) * vec2(r_spokes, r_rings) + 0.5;
    vec2 both = textureLod(t_wheel, texel / vec2(textureSize(t_wheel, 0)), 0.0).rg;
    float lit = mix(both.x, both.y, fx_read(t_solid, position).r);
    return FX_PIXEL_ART && r_size == 0.0 ? step(0.5, lit) : lit;
}

vec4 in_air(float share) { return banded(share) * vec4(brightness, peak_of(brightness)); }

vec4 shine(vec2 position) {
    vec2 way = position - origin;
    float away = length(way), angle = atan(way.y, way.x + 1e-9);
    float share = pow(max(1.0 - away / r_radius, 1e-6), r_falloff) * fx_cover(away - r_radius);
    if (r_spare > 0.0) share *= in_cone(angle, away);
    if (r_casts > 0.0) share *= unshadowed(position, angle, away);
    vec3 toward = normalize(vec3(-way, r_elevation + 1e-3));
    return vec4(brightness * reflected(fx_input(position), normal_at(position), toward, share), 0.0) + in_air(r_haze * share);
}

vec4 halo(vec2 position) {
    float near = max(1.0 - distance(position, origin) / r_glow_radius, 0.0);
    return in_air(r_glow * near * near * near);
}

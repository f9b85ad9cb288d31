// Turns what the march found into colour, or into a map.
#include "axis.glsl"
#include "common/tiles.glsl"
#include "tone.glsl"

vec4 effect(vec2 position) {
    vec4 smoke = read_joined(t_smoke, position), fire = read_joined(t_fire, position);
    vec3 flame = flame_color(fire.y / max(fire.x, 1e-6)), glow = exposed(flame, fire.x);
    vec3 lit = smoke.rgb / max(smoke.a, 1e-6), beyond = encoded(glow) * (1.0 - smoke.a);
    vec4 color = vec4(encoded(screened(in_range(lit), glow)) * smoke.a + beyond, smoke.a + p_flame_opacity * peak(beyond));
    if (FX_PLANE_IS_SIX_WAY) {
        color.rgb = fx_srgb_encoded(lit) * smoke.a;
    } else if (!FX_PLANE_IS_LIGHT) {
        vec3 normal = normalize(smoke.rgb + (0.05 * fire.z + 1e-6) * to_grid()[2]);
        color.rgb = shape_map(normal, smoke.r / max(fire.z, 1e-6)) * color.a;
    } else if (FX_HDR) {
        // No film stands between the fire and a file of floats.
        color.rgb = min(encoded(lit + flame * fire.x) * smoke.a + encoded(flame * fire.x) * (1.0 - smoke.a), 6e4);
    }
    return color * within_rect(position);
}

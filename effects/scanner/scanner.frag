#include "common/edge.glsl"
#include "common/math.glsl"

vec4 effect(vec2 position) {
    float place = 0.5 + dot(position - 0.5 * fx_size, d_heading) / d_span;
    float away = abs(place - p_sweep) * d_span;
    float wake = textureLod(t_wake, vec2(place, 0.5), 0.0).a;
    float near = max(1.0 - away / max(p_glow, 1e-6), 0.0);
    wake *= wake;
    near *= near * near;

    vec4 scene = fx_input(position);
    vec3 gained = p_color.rgb * (0.3 * scene.a + 1.2 * luminance(scene.rgb));
    scene.rgb += min(gained * p_light * max(wake, near), max(scene.a - scene.rgb, 0.0));

    vec4 line = p_color * (1.0 - (1.0 - p_haze * wake) * (1.0 - 0.8 * near));
    float core = fx_cover(away - 0.5 * p_thickness) - fx_cover(away + 0.5 * p_thickness);
    line = fx_over(mix(p_color, p_color.aaaa, 0.75) * core, line);
    line = fx_over(fx_read(t_fireflies, position), line);
    return fx_over(line * edge_fade(position, p_edge_fade), scene);
}

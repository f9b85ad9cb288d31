#include "common/edge.glsl"
#include "common/math.glsl"

// Under `tile`, a slanted line meets itself only if it crosses each side a whole number of times.
vec2 crossings() {
    vec2 shares = d_heading * fx_size / d_span, best = round(shares);
    for (float lines = 4.0, least = 9.0; lines > 0.5; lines--) {
        float across = round(abs(shares.x) * lines), miss = abs(across / lines - abs(shares.x));
        if (miss <= least + 1e-4) best = sign(shares) * vec2(across, lines - across);
        least = min(least, miss);
    }
    return best;
}

vec4 effect(vec2 position) {
    float place = 0.5 + dot(position - 0.5 * fx_size, d_heading) / d_span;
    float away = abs(place - p_sweep) * d_span;
    float wake = textureLod(t_wake, vec2(place, 0.5), 0.0).a;
    if (any(FX_TILE) && dot(vec2(FX_TILE), abs(crossings())) > 0.0) {
        float lines = dot(abs(crossings()), vec2(1.0));
        place = 0.5 + dot(position / fx_size - 0.5, crossings()) / lines;
        away = abs(fract((place - p_sweep) * lines + 0.5) - 0.5) / lines * d_span;
        wake = 0.0;
        for (float i = 0.0; i < lines; i++) wake = max(wake, textureLod(t_wake, vec2(fract(place + i / lines), 0.5), 0.0).a);
    }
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

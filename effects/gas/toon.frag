// Cuts what toon-surface.comp found into flat bands.
#include "tone.glsl"

// How lit, how hot and how far inside the silhouette a pixel is.
vec3 tones_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), textureSize(t_tones, 0) - 1);
    return vec3(texelFetch(t_tones, pixel, 0).xy, texelFetch(t_surface, pixel, 0).a);
}

// The gentler side's, since the other may lie on another lump. Devices differ in what fwidth() gives.
vec3 slope_at(ivec2 pixel, ivec2 axis) {
    return min(abs(tones_at(pixel + axis) - tones_at(pixel)), abs(tones_at(pixel - axis) - tones_at(pixel)));
}

// The whole numbers that lie under this pixel: the lower, and the share that has the next.
vec2 banded(float value, float width, float most) {
    width = clamp(width, 0.004, 1.0);
    float from = clamp(value - 0.5 * width, 0.0, most);
    return vec2(floor(from), from < most ? clamp((fract(from) + width - 1.0) / width, 0.0, 1.0) : 0.0);
}

vec3 band_color(float band, vec3 smoke) {
    float heat = band / float(p_toon);
    if (band < 1.0) return smoke;
    if (p_flame_set) return mix(smoke, encoded(fx_linear_light(p_flame(heat).rgb)), p_flame(heat).a);
    // Even the coolest band is bright, or it would be taken for shadow.
    return encoded(exposed(flame_color(heat), 1.0 + 2.0 * radiance(heat)));
}

vec4 color_at(ivec2 pixel) {
    vec3 tones = tones_at(pixel), width = slope_at(pixel, X.xy) + slope_at(pixel, Y.xy);
    vec4 gas = texelFetch(t_surface, min(pixel, textureSize(t_tones, 0) - 1), 0);
    float bands = float(p_toon), steps = max(bands - 2.0, 1.0);
    vec2 shade = banded(tones.x * (steps + 1.3), width.x * (steps + 1.3), steps);
    vec2 heat = banded(tones.y * (bands + 1.0), width.y * (bands + 1.0), bands), edge = banded(tones.z + 0.5, width.z, 1.0);
    float lit = (shade.x + shade.y) / steps;
    vec3 light = FX_PLANE == FX_PLANE_COLOR ? fx_linear_light(p_ambient.rgb) + key_light() * lit * lit : vec3(0.0);
    vec3 smoke = encoded(in_range(gas.rgb * (light + p_glow)));
    vec3 color = mix(band_color(heat.x, smoke), band_color(heat.x + 1.0, smoke), heat.y);
    if (!FX_PLANE_IS_LIGHT) color = gas.rgb;
    // Fire takes no light.
    if (FX_PLANE_IS_SIX_WAY) color = fx_srgb_encoded(color) * max(1.0 - heat.x - heat.y, 0.0);
    return vec4(color, 1.0) * (edge.x + edge.y);
}

// Four rays to a pixel smooth the edges where one lump hides another.
vec4 effect(vec2 position) {
    ivec2 first = ivec2(fx_uv(position) * vec2(textureSize(t_tones, 0)) - 0.5);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) sum += color_at(first + ivec2(i & 1, i >> 1));
    return 0.25 * sum * within_rect(position);
}

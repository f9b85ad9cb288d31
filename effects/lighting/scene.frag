#include "common/math.glsl"
#include "surface.glsl"

float height_at(vec2 position) {
    vec4 texel = textureLod(p_bump, 0.5 + fx_wrap(position - 0.5 * fx_size) / fx_size, 0.0);
    return p_bump_height * luminance(texel.rgb) * texel.a;
}

// With y down, like positions.
vec4 find_normals(vec2 position) {
    vec3 normal = vec3(0.0, 0.0, 1.0);
    if (p_normal_map_set) {
        vec4 texel = textureLod(p_normal_map, position / fx_size, 0.0);
        normal = mix(normal, (texel.rgb * 255.0 - 128.0) / 127.0 * vec3(1.0, p_green_down ? 1.0 : -1.0, 1.0), texel.a);
    }
    if (p_bump_set) {
        vec3 apart = vec3(max(fx_size / vec2(textureSize(p_bump, 0)), fx_pixel), 0.0);
        vec2 rise = vec2(height_at(position + apart.xz) - height_at(position - apart.xz),
                         height_at(position + apart.zy) - height_at(position - apart.zy));
        normal.xy -= normal.z * rise / (2.0 * apart.xy);
    }
    return vec4((normalize(normal + vec3(0.0, 0.0, 1e-6)) * 127.0 + 128.0) / 255.0, 0.0);
}

float emitting(vec4 beneath) {
    float bright = luminance(fx_to_srgb(beneath.rgb / max(max(beneath.a, peak_of(beneath.rgb)), 1e-6)));
    return FX_PIXEL_ART ? step(p_emission_threshold, bright)
                        : clamp((bright - p_emission_threshold) / (0.2 * (1.0 - p_emission_threshold) + 1e-4), 0.0, 1.0);
}

vec4 bright_part(vec4 beneath) { return beneath * emitting(beneath); }

#define BLUR_SOURCE bright_part
#include "common/blur.glsl"

vec4 emitted(vec2 position, vec4 beneath) {
    vec3 spread = fx_read(t_soft, position).rgb;
    float peak = max(peak_of(spread), 1e-6), share = peak / (peak + 0.05);
    vec3 color = p_emission * spread / peak, toward = vec3(0.0, 0.0, 1.0);
    if (HAS_NORMALS) {
        // A Gaussian's slope over its value points at its source.
        vec3 apart = vec3(texel_of(t_soft), 0.0);
        vec2 rise = vec2(peak_of(fx_read(t_soft, position + apart.xz).rgb) - peak_of(fx_read(t_soft, position - apart.xz).rgb),
                         peak_of(fx_read(t_soft, position + apart.zy).rgb) - peak_of(fx_read(t_soft, position - apart.zy).rgb));
        toward = normalize(vec3(d_sigma * rise / (2.0 * apart.xy * peak), 1.0));
    }
    vec3 air = color * banded(p_emission_glow * share * share);
    return vec4(color * reflected(beneath, normal_at(position), toward, share) + air, peak_of(air));
}

// A pixel on a smooth edge is part emitter, though it may be under the threshold. Its neighbours
// tell how large a part.
vec4 own_light(vec2 position, vec4 beneath) {
    if (FX_PIXEL_ART) return bright_part(beneath);
    vec4 lightest = beneath;
    float own = luminance(beneath.rgb), least = own, most = own;
    for (int i = 0; i < 4; i++) {
        vec4 beside = fx_input(position + fx_pixel * (i < 2 ? vec2(2 * i - 1, 0) : vec2(0, 2 * i - 5)));
        if (luminance(beside.rgb) > most) lightest = beside;
        least = min(least, luminance(beside.rgb));
        most = max(most, luminance(beside.rgb));
    }
    return clamp(bright_part(lightest) * (own - least) / max(most - least, 1e-4), bright_part(beneath), beneath);
}

vec4 effect(vec2 position) {
    vec4 beneath = fx_input(position), light = fx_read(t_light, position);
    vec3 paint = paint_of(beneath);
    vec4 unlit = p_emission > 0.0 ? own_light(position, vec4(paint, beneath.a)) * min(4.0 * p_emission, 1.0) : vec4(0.0);
    light.rgb *= 1.0 - unlit.a;
    light.rgb += unlit.rgb + (paint - unlit.rgb) * p_ambient.rgb;
    if (p_emission > 0.0) light += emitted(position, vec4(paint, beneath.a) - unlit);
    // Held to alpha, so that strong light does not thicken soft edges.
    return vec4(min(light.rgb, beneath.a + light.a) + beneath.rgb - paint, beneath.a);
}

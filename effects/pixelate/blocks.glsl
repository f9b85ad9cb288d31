#include "common/texel.glsl"

// Under `tile`, the rect holds whole blocks.
vec2 block_size() { return mix(vec2(p_size), fx_size / max(round(fx_size / p_size), 1.0), FX_TILE); }

vec4 block_mean(vec2 block) {
    // Each tap averages two texels each way where they divide evenly.
    float texels = ceil(p_size / texel_of(fx_beneath).x - 1e-3);
    float taps = min(mod(texels, 2.0) == 0.0 ? texels / 2.0 : texels, 128.0);
    vec4 sum = vec4(0.0);
    for (float y = 0.5; y < taps; y++)
        for (float x = 0.5; x < taps; x++) sum += fx_input((block + vec2(x, y) / taps) * block_size());
    return sum / (taps * taps);
}

// The 4x4 Bayer matrix, from -0.5 to 0.5.
float bayer(ivec2 at) {
    int mixed = at.x ^ at.y;
    return float((mixed & 1) << 3 | (at.y & 1) << 2 | (mixed & 2) | (at.y & 2) >> 1) / 16.0 - 15.0 / 32.0;
}

vec3 palette_color(int i) { return fx_to_srgb(fx_straight(p_palette_colors[i]).rgb); }

// Picks between the two nearest colours, by how far the colour lies from one toward the other.
vec3 from_palette(vec3 color, float bias) {
    vec3 best = vec3(9.0), next = best;
    for (int i = 0; i < p_palette_colors.length(); i++) {
        vec3 entry = palette_color(i);
        if (distance(entry, color) < distance(best, color)) {
            next = best;
            best = entry;
        } else if (distance(entry, color) < distance(next, color)) {
            next = entry;
        }
    }
    float share = dot(color - best, next - best) / max(dot(next - best, next - best), 1e-6);
    return share + (dot(next - best, vec3(1.0)) > 0.0 ? bias : -bias) > 0.5 ? next : best;
}

float presence_of(vec4 color) { return max(max(color.r, color.g), max(color.b, color.a)); }

// Straight, and in sRGB.
vec3 color_of(vec4 color) { return fx_to_srgb(color.rgb / max(presence_of(color), 1e-6)); }

vec3 quantized(vec3 color, float bias) {
    if (p_palette_set && FX_PLANE == FX_PLANE_COLOR) return from_palette(color, bias);
    return p_levels >= 2 && FX_PLANE_IS_LIGHT ? floor(color * float(p_levels - 1) + 0.5 + bias) / float(p_levels - 1) : color;
}

float is_opaque(float presence, float threshold, float bias) {
    return step(threshold, presence + bias * 2.0 * min(threshold, 1.0 - threshold));
}

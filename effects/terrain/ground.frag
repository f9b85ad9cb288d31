// One ground type. `form` holds the height of the land, that of its texture, specular and waves.
#include "common/math.glsl"
#include "common/noise.glsl"
#include "wrapping.glsl"

// All types share the noise, so that two which meet leave no gap.
vec2 roughened(vec2 position) {
    vec2 frequency = fitted(vec2(1.0 / p_edge_noise_size)), push = vec2(0.0);
    vec2 at = position * frequency, period = p_wrap ? round(frequency * fx_size) : vec2(0.0);
    for (float weight = 4.0; weight >= 1.0; weight /= 2.0) {
        push += weight * (2.0 * vec2(value_noise(at, period), value_noise(at + vec2(71.5, 37.5), period)) - 1.0);
        at = 2.0 * at + vec2(0.37, 0.61);
        period *= 2.0;
    }
    return position + p_edge_noise * push / 7.0;
}

vec4 texture_at(vec2 position) {
    if (!r_texture_set) return vec4(1.0);
    vec2 frequency = fitted(1.0 / (r_texture_size * r_texture_scale));
    vec2 texels = frequency * vec2(textureSize(r_texture, 0)) * fx_pixel;
    return textureLod(r_texture, position * frequency, log2(max(texels.x, texels.y)));
}

// From the texels themselves: devices round mipmaps differently, and a border would magnify that.
vec4 find_mean(vec2 position) {
    vec2 size = vec2(textureSize(r_texture, 0));
    float sum = 0.0;
    for (int i = 0; i < 1024; i++) {
        ivec2 texel = ivec2((vec2(i & 31, i >> 5) + 0.5) / 32.0 * size);
        sum += luminance(texelFetch(r_texture, texel, 0).rgb);
    }
    return vec4(sum / 1024.0);
}

// How much lighter the texture is here than on the whole.
float contrast_at(vec2 position) { return luminance(texture_at(position).rgb) - texelFetch(t_mean, ivec2(0), 0).x; }

// The filled cells' share of all the blobs that reach a point: 1 inland, and 0.5 on a straight border.
float field_at(vec2 position) {
    if (!r_cells_set) return 1.0;
    vec2 at = (p_edge_noise > 0.0 ? roughened(position) : position) / fx_size * r_cells_size - 0.5;
    float filled = 0.0, total = 0.0;
    for (int i = 0; i < 16; i++) {
        vec2 cell = floor(at) + vec2(i & 3, i >> 2) - 1.0, way = (at - cell) / p_blend;
        float near = max(1.0 - dot(way, way), 0.0), blob = near * near * near;
        filled += blob * r_cells_at(p_wrap ? wrapped(vec3(cell, 0.0), vec3(r_cells_size, 0.0)).xy : cell);
        total += blob;
    }
    float field = filled / total;
    return r_edge_texture > 0.0 ? field + r_edge_texture * contrast_at(position) * 4.0 * field * (1.0 - field) : field;
}

vec4 find_field(vec2 position) { return vec4(field_at(position)); }

// In pixels; exact near the border.
float depth_of(float field, vec2 position) {
    return (field - r_threshold) / max(length(slope_of(t_field, vec4(1.0, 0.0, 0.0, 0.0), position)), 1e-6);
}

float coverage_of(float field, float depth) {
    float fade = r_softness * min(r_threshold, 1.0 - r_threshold), edge = fx_cover(-depth);
    if (FX_PIXEL_ART || r_softness == 0.0) return edge;
    return mix(edge, smoothstep(-fade, fade, field - r_threshold), min(20.0 * r_softness, 1.0));
}

vec4 paint(vec2 position) {
    float field = fx_read(t_field, position).x, depth = depth_of(field, position);
    vec4 color = r_color * texture_at(position);
    if (r_rim > 0.0) color = fx_over(r_rim_color * fx_cover(depth - r_rim), color);
    return color * coverage_of(field, depth);
}

vec4 shape(vec2 position) {
    float field = fx_read(t_field, position).x, toward_edge = clamp((1.0 - field) / (1.0 - r_threshold), 0.0, 1.0);
    vec4 below = fx_read(t_form, position), texel = texture_at(position);
    float inland = 1.0 - toward_edge * sqrt(toward_edge);
    float share = coverage_of(field, depth_of(field, position)) * texel.a * r_color.a;
    // Bumps take over gradually, since a step in height would show as a line.
    return vec4(below.x + r_rise * inland, mix(below.y, r_bump * (luminance(texel.rgb) - 0.5), share * smoothstep(0.0, 0.6, inland)),
                mix(below.zw, vec2(r_specular, r_waves), share));
}

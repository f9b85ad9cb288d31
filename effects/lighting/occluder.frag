// `solid` gets the occluder's alpha in red, and in green how many texels a ray can safely skip, over
// 255. Those come from `gaps`, which has a texel for each block of 4x4.
const int SEARCH = 12;

vec4 resample(vec2 position) {
    vec2 finer = vec2(textureSize(p_occluder, 0)) / fx_resolution;
    return vec4(textureLod(p_occluder, position / fx_size, log2(max(finer.x, finer.y))).a);
}

float red_at(sampler2D picture, ivec2 texel) {
    ivec2 size = textureSize(picture, 0);
    if (any(FX_TILE)) texel += ivec2(FX_TILE) * ((texel + 4 * SEARCH * size) % size - texel);
    return texelFetch(picture, clamp(texel, ivec2(0), size - 1), 0).r;
}

vec4 gaps_within(vec2 position) {
    float alpha = 0.0;
    for (int i = 0; i < 16; i++) alpha += red_at(t_solid, 4 * ivec2(gl_FragCoord.xy) + ivec2(i & 3, i >> 2));
    return vec4(alpha > 0.0 ? 0.0 : 4.0 * float(SEARCH) / 255.0);
}

vec4 gaps_along(ivec2 axis) {
    float least = 1.0;
    for (int i = -SEARCH; i <= SEARCH; i++) {
        vec2 gap = vec2(4.0 * float(max(abs(i) - 1, 0)) / 255.0, red_at(t_gaps, ivec2(gl_FragCoord.xy) + i * axis));
        least = min(least, dot(gap, gap));
    }
    return vec4(sqrt(least));
}

vec4 gaps_across(vec2 position) { return gaps_along(ivec2(1, 0)); }

vec4 gaps_down(vec2 position) { return gaps_along(ivec2(0, 1)); }

// Less a margin, for rounding and for the texels that linear sampling mixes in.
vec4 join(vec2 position) {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    return vec4(red_at(t_solid, texel), red_at(t_gaps, texel >> 2) - 2.0 / 255.0, 0.0, 0.0);
}

#include "blocks.glsl"

vec4 block(vec2 position) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    if (FX_HAS_STATE && FX_PLANE == FX_PLANE_COLOR) return texelFetch(t_shown, at, 0);
    vec4 mean = min(block_mean(vec2(at)), 1.0);
    float bias = p_dither * bayer(at), presence = presence_of(mean);
    vec3 color = quantized(color_of(mean), bias);
    if (FX_HAS_STATE)
        mean.a = presence = texelFetch(t_shown, at, 0).a * float(presence > 0.0);
    else if (p_alpha_threshold > 0.0)
        mean.a = presence = is_opaque(presence, p_alpha_threshold, bias);
    return vec4(fx_from_srgb(color) * presence, mean.a);
}

vec4 effect(vec2 position) {
    ivec2 last = textureSize(t_blocks, 0) - 1;
    return texelFetch(t_blocks, clamp(ivec2(position / block_size()), ivec2(0), last), 0);
}

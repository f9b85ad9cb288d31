// A Gaussian blur in the passes shrink, across and down, through the target `soft`. An effect that
// defines BLUR_SOURCE has it applied by the shrink pass, which must then always run.
#include "common/texel.glsl"

#ifndef BLUR_SOURCE
#define BLUR_SOURCE(beneath) (beneath)
const bool ALWAYS_SHRINKS = false;
#else
const bool ALWAYS_SHRINKS = true;
#endif

// Each tap lies between two texels, so that the sampler weighs both.
vec4 gaussian(sampler2D picture, vec2 position, vec2 axis, float sigma) {
    vec2 stride = axis * texel_of(picture);
    float texels = max(sigma / length(stride), 1e-3), falloff = -0.5 / (texels * texels);
    vec4 sum = fx_read(picture, position);
    float total = 1.0;
    for (float near = 1.0; near <= 3.0 * texels + 0.5; near += 2.0) {
        vec2 weights = exp(falloff * vec2(near, near + 1.0) * vec2(near, near + 1.0));
        float weight = weights.x + weights.y;
        vec2 away = stride * (near + weights.y / max(weight, 1e-30));
        sum += weight * (fx_read(picture, position - away) + fx_read(picture, position + away));
        total += 2.0 * weight;
    }
    return sum / total;
}

vec4 shrink(vec2 position) {
    float taps = min(ceil(d_shrink / 2.0), 128.0), spacing = fx_pixel / taps;
    vec2 first = position - 0.5 * spacing * (taps - 1.0);
    vec4 sum = vec4(0.0);
    for (float y = 0.0; y < taps; y++)
        for (float x = 0.0; x < taps; x++) sum += BLUR_SOURCE(fx_input(first + spacing * vec2(x, y)));
    return sum / (taps * taps);
}

vec4 across(vec2 position) {
    if (ALWAYS_SHRINKS || d_halvings > 0.0) return gaussian(t_soft, position, vec2(1.0, 0.0), d_sigma);
    return gaussian(fx_beneath, position, vec2(1.0, 0.0), d_sigma);
}

vec4 down(vec2 position) { return gaussian(t_soft, position, vec2(0.0, 1.0), d_sigma); }

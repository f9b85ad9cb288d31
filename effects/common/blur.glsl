// A Gaussian blur in the passes shrink, across and down, through the target `soft`. The effect
// defines blur_source, and reads the result from t_soft.
#include "common/texel.glsl"

vec4 blur_source(vec4 beneath);

// Each tap lies between two texels, so that the sampler weighs both.
vec4 gaussian(sampler2D picture, bool is_raw, vec2 position, vec2 axis, float sigma) {
    vec2 stride = axis * texel_of(picture);
    float texels = max(sigma / length(stride), 1e-3), falloff = -0.5 / (texels * texels);
    vec4 sum = fx_read(picture, position);
    if (is_raw) sum = blur_source(sum);
    float total = 1.0;
    for (float near = 1.0; near <= 3.0 * texels + 0.5; near += 2.0) {
        vec2 weights = exp(falloff * vec2(near, near + 1.0) * vec2(near, near + 1.0));
        float weight = weights.x + weights.y;
        vec2 away = stride * (near + weights.y / max(weight, 1e-30));
        vec4 before = fx_read(picture, position - away), after = fx_read(picture, position + away);
        sum += weight * (is_raw ? blur_source(before) + blur_source(after) : before + after);
        total += 2.0 * weight;
    }
    return sum / total;
}

vec4 shrink(vec2 position) {
    float taps = min(ceil(d_shrink / 2.0), 128.0), spacing = fx_pixel / taps;
    vec2 first = position - 0.5 * spacing * (taps - 1.0);
    vec4 sum = vec4(0.0);
    for (float y = 0.0; y < taps; y++)
        for (float x = 0.0; x < taps; x++) sum += blur_source(fx_input(first + spacing * vec2(x, y)));
    return sum / (taps * taps);
}

vec4 across(vec2 position) {
    if (d_halvings > 0.0) return gaussian(t_soft, false, position, vec2(1.0, 0.0), d_sigma);
    return gaussian(fx_beneath, true, position, vec2(1.0, 0.0), d_sigma);
}

vec4 down(vec2 position) { return gaussian(t_soft, false, position, vec2(0.0, 1.0), d_sigma); }

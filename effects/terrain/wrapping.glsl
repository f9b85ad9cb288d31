#include "common/texel.glsl"

// How many repeats there are to a pixel. Under `wrap`, the rect holds a whole number of them.
vec2 fitted(vec2 frequency) { return p_wrap ? max(round(abs(frequency) * fx_size), 1.0) * sign(frequency) / fx_size : frequency; }

// The targets repeat, which only `wrap` wants.
vec4 read(sampler2D target, vec2 position) {
    vec2 inset = 0.5 / vec2(textureSize(target, 0)), uv = fx_uv(p_wrap ? mod(position, fx_size) : position);
    return textureLod(target, p_wrap ? uv : clamp(uv, inset, 1.0 - inset), 0.0);
}

// Of the sum of some channels, for each pixel. Unlike dFdx, it is the same on every device.
vec2 slope_of(sampler2D target, vec4 channels, vec2 position) {
    vec3 apart = vec3(texel_of(target), 0.0);
    return vec2(dot(channels, read(target, position + apart.xz) - read(target, position - apart.xz)),
                dot(channels, read(target, position + apart.zy) - read(target, position - apart.zy))) / (2.0 * apart.xy);
}

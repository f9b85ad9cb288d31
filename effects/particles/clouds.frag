// A tile of billows: their slope in red and green, their height in blue, and wisps in alpha.
#include "common/noise.glsl"

// Packed domes, joined by a smooth maximum: the slope, then the height.
vec3 billows(vec2 uv, float cells) {
    vec2 at = uv * cells;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(at) + vec2(i % 3, i / 3) - 1.0;
        vec4 random = random4(hash(ivec3(mod(cell + 0.5, cells), cells)));
        vec2 away = at - cell - 0.1 - 0.8 * random.xy;
        float height = 0.8 + 0.2 * random.z - 1.2 * dot(away, away);
        sum += exp(24.0 * height) * vec4(away, height, 1.0);
    }
    return sum.xyz / sum.w;
}

vec4 effect(vec2 position) {
    vec2 uv = position / fx_resolution;
    vec3 large = billows(uv, 6.0), medium = billows(uv, 13.0), small = billows(uv, 29.0);
    vec2 slope = large.xy + 0.55 * medium.xy + 0.25 * small.xy;
    float height = 0.66 * large.z + 0.25 * medium.z + 0.09 * small.z;
    uv += 0.035 * vec2(value_noise(uv * 9.0, vec2(9.0)), value_noise(uv * 7.0, vec2(7.0)));
    float wisps = 0.52 * value_noise(uv * 8.0, vec2(8.0)) + 0.3 * value_noise(uv * 17.0, vec2(17.0)) +
                  0.18 * value_noise(uv * 37.0, vec2(37.0));
    return vec4(0.5 + 0.5 * slope, (height - 0.2) / 0.75, (wisps - 0.5) * 1.7 + 0.5);
}

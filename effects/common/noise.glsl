// Value noise from 0 to 1. It repeats after `period` cells along each axis whose period is not 0.
#include "common/random.glsl"

// Through floats, since llvmpipe divides integers one lane at a time.
vec3 wrapped(vec3 cell, vec3 period) {
    return cell - period * floor((cell + 0.5) / max(period, 1.0));
}

float value_noise(vec2 at, vec2 period) {
    vec2 cell = floor(at), blend = smoothstep(0.0, 1.0, at - cell);
    ivec2 low = ivec2(wrapped(vec3(cell, 0.0), vec3(period, 0.0)));
    ivec2 high = ivec2(wrapped(vec3(cell + 1.0, 0.0), vec3(period, 0.0)));
    vec2 top = vec2(random1(hash(low)), random1(hash(ivec2(high.x, low.y))));
    vec2 bottom = vec2(random1(hash(ivec2(low.x, high.y))), random1(hash(high)));
    vec2 sides = mix(top, bottom, blend.y);
    return mix(sides.x, sides.y, blend.x);
}

// The four corners of a cell in one plane of z.
vec4 noise_corners(ivec3 low, ivec3 high, int z) {
    return vec4(random1(hash(ivec3(low.x, low.y, z))), random1(hash(ivec3(high.x, low.y, z))),
                random1(hash(ivec3(low.x, high.y, z))), random1(hash(ivec3(high.x, high.y, z))));
}

float value_noise(vec3 at, vec3 period) {
    vec3 cell = floor(at), blend = smoothstep(0.0, 1.0, at - cell);
    ivec3 low = ivec3(wrapped(cell, period)), high = ivec3(wrapped(cell + 1.0, period));
    vec4 corners = mix(noise_corners(low, high, low.z), noise_corners(low, high, high.z), blend.z);
    vec2 sides = mix(corners.xy, corners.zw, blend.y);
    return mix(sides.x, sides.y, blend.x);
}

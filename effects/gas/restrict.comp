// From one level of the multigrid to the next coarser.
#include "grid.glsl"

float excess(ivec3 coarse) {
    precise float sum = 0.0;
    for (int i = 0; i < 8; i++) sum += 0.5 * imageLoad(in_finer, 2 * coarse + (ivec3(i, i >> 1, i >> 2) & 1)).x;
    return flushed(sum);
}

// A coarse face is as closed as the four that it is made of.
vec4 solid(ivec3 coarse) {
    precise vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        ivec3 offset = ivec3(i, i >> 1, i >> 2) & 1;
        sum += 0.25 * imageLoad(in_finer, min(2 * coarse + offset, imageSize(in_finer) - 1)).xyz * vec3(1 - offset);
    }
    return flushed(vec4(sum, 0.0));
}

float nothing(ivec3 cell) { return 0.0; }

// For a toon: the gas, blurred until its cells no longer show. x is 1 on the surface, which is where
// 16 px of it would let 1 / e of the light through. y is its heat.
#include "ray.glsl"

vec4 effect(ivec3 cell) {
    vec4 sum = 2.0 * imageLoad(in_mean, cell);
    for (int axis = 0; axis < 3; axis++) {
        ivec3 next = ivec3(equal(ivec3(0, 1, 2), ivec3(axis)));
        sum += imageLoad(in_mean, min(cell + next, CELLS - 1)) + imageLoad(in_mean, max(cell - next, 0));
    }
    vec4 gas = faded(sum / 8.0, (vec3(cell) + 0.5) / d_cells);
    return vec4(sqrt(gas.SMOKE * p_density + gas.FLAME * p_flame_density), gas.HEAT, 0.0, 0.0);
}

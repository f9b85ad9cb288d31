// From one level of the multigrid to the next finer.
#include "grid.glsl"

DEFINE_SAMPLER(coarse_at, in_coarser, (fx_cells - 1) / 2)

float refined(ivec3 cell) {
    precise vec3 at = 0.5 * vec3(cell) - 0.25;
    // It falls to 0 at an open wall.
    precise vec3 near_wall = 1.0 - 0.5 * max(d_open_low * vec3(equal(cell, ivec3(0))), d_open_high * vec3(equal(cell, fx_cells - 1)));
    precise float error = coarse_at(at).x * near_wall.x * near_wall.y * near_wall.z;
    return flushed(error);
}

float corrected(ivec3 cell) {
    precise float sum = imageLoad(in_pressure, cell).x + refined(cell);
    return flushed(sum);
}

// Carries the velocity along itself. One way back serves the three faces of a texel, and the slopes
// make up for each face's own.
#include "cubic.glsl"

vec3 back_from(ivec3 cell) { return imageLoad(in_paths, clamp(cell, ivec3(0), CELLS - 1)).xyz; }

vec4 effect(ivec3 cell) {
    vec3 back = back_from(cell);
    precise vec3 start = vec3(cell) + back, centre = min(vec3(cell) + 0.5, d_cells - 0.5) + back;
    interpolated found = interpolate(start, CELLS);
    precise vec3 x = 0.5 * (back_from(cell - X) - back), y = 0.5 * (back_from(cell - Y) - back);
    precise vec3 z = 0.5 * (back_from(cell - Z) - back);
    precise vec3 velocity = found.value.xyz + found.slope_x.xyz * vec3(x.x, y.x, z.x) +
                            found.slope_y.xyz * vec3(x.y, y.y, z.y) + found.slope_z.xyz * vec3(x.z, y.z, z.z);
    precise float kept = exact_decay(p_drag * fx_delta) * (0.5 + 0.5 * stays_inside(centre));
    velocity = min(max(velocity, found.least.xyz), found.most.xyz) * kept;
    return flushed(vec4(velocity, 0.0));
}

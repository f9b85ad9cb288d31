// Where each cell's gas was a step ago, by the midpoint rule: xyz is the way back, in cells. w is
// how much the flow shears within the cell, or 0 where no gas can arrive.
#include "grid.glsl"

DEFINE_SAMPLER(faces_at, in_velocity, CELLS)

vec4 effect(ivec3 cell) {
    vec3 here = imageLoad(in_velocity, cell).xyz, right = imageLoad(in_velocity, cell + X).xyz;
    vec3 below = imageLoad(in_velocity, cell + Y).xyz, front = imageLoad(in_velocity, cell + Z).xyz;
    precise vec3 midway = vec3(cell) - (here + vec3(right.x, below.y, front.z)) * (0.25 * fx_delta);
    precise vec3 x_face = midway + vec3(0.5, 0.0, 0.0), y_face = midway + vec3(0.0, 0.5, 0.0);
    precise vec3 z_face = midway + vec3(0.0, 0.0, 0.5);
    precise vec3 back = vec3(faces_at(x_face).x, faces_at(y_face).y, faces_at(z_face).z) * -fx_delta;

    precise vec3 start = min(max(vec3(cell) + 0.5 + back, 0.0), vec3(CELLS) - 0.5);
    vec2 span = imageLoad(in_around, ivec3(start.xy, 0)).xy;
    precise vec3 change = abs(right - here) + abs(below - here) + abs(front - here);
    precise float shear = (change.x + change.y + change.z) * (0.1 * fx_delta) + 1e-6;
    return flushed(vec4(back, start.z >= span.x && start.z < span.y ? shear : 0.0));
}

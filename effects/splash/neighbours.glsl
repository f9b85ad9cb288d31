// Finding the drops within reach. In each substep every drop takes a place in its cell of a grid, in
// whatever order the threads come. So all that is summed over neighbours is summed as integers.
#include "solid.glsl"

// A cell has five drops at rest. One with more than it has places for is left out.
const int PLACES = 24;
const float FIXED = 262144.0, PER_FIXED = 0.000003814697265625;

struct Neighbour {
    vec2 toward; // 1 long, or 0 for the drop itself
    float near; // from 0 at the reach to 1
};

Neighbour neighbour_at(vec2 position, vec2 other) {
    precise vec2 away = (other - position) * d_per_reach;
    precise float squared = exact_dot(away, away), inverse = exact_inverse_root(max(squared, 1e-12));
    precise vec2 toward = away * inverse;
    precise float near = max(1.0 - squared * inverse, 0.0);
    return Neighbour(toward, near);
}

ivec2 cell_of(vec2 position) {
    precise vec2 cell = floor(min(max((position + d_margin) * d_per_reach, -2.0), d_cells + 1.0));
    return ivec2(cell);
}

bool is_in_grid(ivec2 cell) { return all(lessThan(uvec2(cell), uvec2(d_cells))); }

int usable(uint crowd, ivec2 cell) { return is_in_grid(cell) && crowd <= uint(PLACES) ? int(crowd) : 0; }

// Runs the statement that follows for each `place` round a cell, the drop's own among them.
#define EACH_PLACE(place, crowds, middle, substep) \
    for (ivec2 side = ivec2(-1); side.y < 2; side = side.x < 1 ? side + ivec2(1, 0) : ivec2(-1, side.y + 1)) \
        for (ivec3 place = ivec3(usable(imageLoad(crowds, ivec3(middle + side, substep)).x, middle + side) - 1, middle + side); \
             place.x >= 0; place.x--)

// The end of a substep, from the start of the step.
float time_after(int substeps) {
    precise float time = float(substeps) * d_per_substeps * fx_delta;
    return time;
}

// The drop's age then: negative until it is born.
float age_after(vec4 traits, int substeps) {
    precise float age = traits.x + time_after(substeps) + 1e-6;
    return age;
}

// Of a whole substep. It is less than 1 for a frame between two steps.
float pace() {
    precise float share = time_after(1) * d_per_substep;
    return share;
}

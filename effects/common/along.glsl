#include "common/math.glsl"

// From 0 at the corner of the rect that a front in that direction meets first, to 1 at the last.
// An angle of 0 degrees runs to the right, and 90 down.
float along_rect(vec2 position, float angle) {
    vec2 direction = turned(vec2(1.0, 0.0), radians(angle));
    return 0.5 + dot(position - fx_size / 2.0, direction) / dot(fx_size, abs(direction));
}

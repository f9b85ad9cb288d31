// What the steps share. All their arithmetic is exact.
#include "common/exact.glsl"

vec2 exact_reciprocal(vec2 v) { return vec2(exact_reciprocal(v.x), exact_reciprocal(v.y)); }

// With a further turn of Newton's method, since a bounce must find its surface to a hundredth of a pixel.
float fine_root(float x) {
    precise float y = exact_inverse_root(x);
    precise float root = x * (y * (1.5 - 0.5 * x * y * y));
    return flushed(root);
}

float fine_length(vec2 v) { return fine_root(exact_dot(v, v)); }

float fine_decay(float x) {
    precise float y = exact_decay(min(x, 16.0) * 0.125);
    y = y * y;
    y = y * y;
    y = y * y;
    return y;
}

float exact_cosine(float angle) {
    precise float later = angle + 1.5707963;
    return exact_sine(later);
}

// `turn` is a cosine and a sine.
vec2 exact_turned(vec2 v, vec2 turn) {
    precise vec2 turned = vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
    return turned;
}

// `weight` is 1 for a position, and 0 for a velocity.
vec2 exact_mapped(mat3x2 map, vec2 v, float weight) {
    precise vec2 mapped = map[0] * v.x + map[1] * v.y + map[2] * weight;
    return mapped;
}

// Keeps every product finite, whatever the parameters.
vec4 bounded(vec4 v) { return flushed(min(max(v, -1e7), 1e7)); }

#define EXACT_FLIGHT
#define DIVIDED(a, b) ((a) * exact_reciprocal(b))
#define ROOT fine_root
#define LENGTH fine_length
#define DOT exact_dot
#define SINE exact_sine
#define COSINE exact_cosine
#define DECAY fine_decay
#include "common/flight.glsl"
#include "slots.glsl"

// A cell of `strides` says what the rest of this step does with a slot: xy is the velocity that
// forces add, z the seconds for which it flies, and w is 1 unless it is to be left alone.
vec4 stride_of(float seconds) { return vec4(0.0, 0.0, seconds, 1.0); }

// Closes a loop by steering the simulation onto the course that it took one lap earlier. The flow
// is steered first, and then carries new gas the same way as before, so that little gas is left to
// be faded at the end.
#include "grid.glsl"

vec4 steered(ivec3 cell, float rate) {
    precise float last = exact_saturate(fx_closing * fx_closing * fx_closing * 2.0 - 1.0);
    precise float pull = 1.0 - exact_decay(rate * fx_delta), late = last * last * last;
    return exact_mix(imageLoad(in_now, cell), imageLoad(in_then, cell), max(pull, late));
}

vec4 flow(ivec3 cell) {
    precise float rate = 16.0 * fx_closing * d_per_blend;
    return flushed(steered(cell, rate));
}

vec4 gas(ivec3 cell) {
    precise float rate = 8.0 * fx_closing * fx_closing * fx_closing * d_per_blend;
    return exact_halves(steered(cell, rate), LEAST_GAS);
}

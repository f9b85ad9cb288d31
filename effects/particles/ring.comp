// Moves the ring's head on by this step's births.
#include "slots.glsl"

vec4 effect(ivec3 cell) {
    int size = int(d_slots) / int(d_block_size);
    return vec4((ring_of(imageLoad(in_ring, cell)).head + d_births_new) % size, min(d_births_count, size), size, 0.0);
}
